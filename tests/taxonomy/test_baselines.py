import numpy as np
import pytest

from textstrata.core.taxonomy import baselines
from textstrata.core.taxonomy.weights import Subgraph

TERMS = ["fruit", "apple", "pippin", "tool", "saw"]
TITLES = 2 * ["fruit, apple, pippin"] + 2 * ["fruit, apple"] + 3 * ["fruit"] + 3 * ["tool, saw"] + 2 * ["tool"]


@pytest.fixture(scope="module")
def graph(trees_of):
    return Subgraph.of(trees_of(TITLES).index.given_topics(TERMS), np.arange(5))


def parents_by_name(graph, parents):
    return [parent for parent, _ in baselines.edges_of(graph, parents, "root")]


def test_subsumption_takes_the_closest_topic_that_covers_the_child(graph):
    assert parents_by_name(graph, baselines.subsumption(graph)) == ["root", "fruit", "apple", "root", "tool"]


def test_agglomerative_clustering_joins_correlated_topics_first(graph):
    assert parents_by_name(graph, baselines.agglomerative(graph)) == ["root", "fruit", "apple", "fruit", "tool"]


def test_the_nearest_embedding_must_be_commoner(graph):
    angles = np.array([2, 0, 0.3, 0.4, 1.5, 1.4])
    parents = baselines.nearest_embedding(
        graph, lambda labels: np.stack([np.cos(angles), np.sin(angles)], axis=1), "root"
    )
    assert parents_by_name(graph, parents) == ["root", "fruit", "apple", "root", "tool"]
