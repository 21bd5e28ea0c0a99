"""Small enough for paper. The strengths are 5, 4 and 3, so only "neural network" ranks first for the others."""

import pytest

from textstrata.core.taxonomy.reasons import PairWeight
from textstrata.core.taxonomy.settings import TaxonomySettings

NEURAL, DEEP, SOCIAL = TERMS = ["neural network", "deep learning", "social network"]
TITLES = 3 * [f"{NEURAL}; {DEEP}"] + 2 * [f"{NEURAL}; {SOCIAL}"] + [f"{DEEP}; {SOCIAL}"]


@pytest.fixture(scope="module")
def trees(trees_of):
    return trees_of(TITLES)


@pytest.mark.parametrize("method", ["published", "refined"])
@pytest.mark.parametrize(
    ("lambda1", "lambda2", "expected"), [(0, 0, (3, 2, 1)), (1, 0, (6, 4, 1)), (0, 3, (3, 4, 1)), (2, 3, (9, 8, 1))]
)
def test_the_edge_weight(trees, method, lambda1, lambda2, expected):
    tree = trees.build("all", TaxonomySettings(method=method, lambda1=lambda1, lambda2=lambda2), terms=TERMS)
    place = {topic.label: position for position, topic in enumerate(tree.topics)}
    pairs = [(NEURAL, DEEP), (NEURAL, SOCIAL), (DEEP, SOCIAL)]
    assert [tree.graph[place[one], place[other]] for one, other in pairs] == pytest.approx(expected)
    assert [tree.reasons.weight(one, other).total for one, other in pairs] == pytest.approx(expected)


def test_the_terms_of_a_weight(trees):
    reasons = trees.build("all", TaxonomySettings(lambda1=2, lambda2=3), terms=TERMS).reasons
    assert reasons.weight(SOCIAL, NEURAL) == PairWeight(2, 1, 1, 1 / 3, 2, 1, 8)
    assert reasons.weight(SOCIAL, DEEP) == PairWeight(1, 2, 2, 0, 0, 0, 1)


def test_the_counts_behind_a_placement(trees):
    placement = trees.build("all", terms=TERMS).reasons.placement(SOCIAL, DEEP)
    assert (placement.documents, placement.parent_documents, placement.shared, placement.rank) == (3, 4, 1, 2)
