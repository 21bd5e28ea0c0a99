import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from textstrata.core.layout import embed


def test_cliques_gather_from_a_random_start():
    random = np.random.default_rng(0)
    clique = np.repeat(np.arange(6), 25)
    together = clique[:, None] == clique
    places = embed(csr_array(together * (1 - np.eye(150))), random.normal(size=(150, 2)))
    nearest = (cdist(places, places) + 9 * np.eye(150)).argmin(axis=1)
    assert (clique[nearest] == clique).mean() > 0.95


@pytest.mark.parametrize("count", [1, 2, 3, 40])
@pytest.mark.parametrize("weight", [0, 1])
def test_degenerate_graphs_stay_inside_the_frame_and_repeat(count, weight):
    graph, start = csr_array(weight * (1 - np.eye(count))), np.zeros((count, 2))
    places = embed(graph, start)
    assert np.abs(places).max() <= 1
    assert np.array_equal(places, embed(graph, start))
