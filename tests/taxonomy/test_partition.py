import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from textstrata.core.taxonomy.partition import part_count, partition_tree, split
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.tree import ROOT

CLIQUE = np.ones((12, 12)) - np.eye(12)
STAR = np.pad(np.ones((1, 11)), ((0, 11), (1, 0)))
GRAPHS = {
    "no edges": 0 * CLIQUE,
    "tied": CLIQUE,
    "only loops": np.eye(12),
    "asymmetric": STAR,
    "negative": -CLIQUE,
    "huge": 2.0**70 * CLIQUE,
    "tiny": 1e-30 * CLIQUE,
    "huge and tiny": 1e200 * STAR + 1e-200 * CLIQUE,
    "infinite": np.where(CLIQUE, np.inf, np.nan),
}
STRENGTHS = [np.ones(12), np.zeros(12), 10.0 ** np.arange(0, 24, 2), np.eye(12)[0] * 2.0**62]


@pytest.mark.parametrize("name", GRAPHS)
def test_degenerate_graphs_are_split_quietly(name, capfd):
    for strength in STRENGTHS:
        for count in (1, 2, 3, 7, 11, 12, 50):
            parts = split(csr_array(GRAPHS[name]), strength, count)
            assert sorted(np.concatenate(parts)) == list(range(12))
            assert min(count, 2) <= len(parts) <= count
    assert capfd.readouterr() == ("", "")


def test_three_disjoint_groups_are_found():
    parts = split(csr_array(block_diag(CLIQUE, CLIQUE, CLIQUE)), np.ones(36), 3)
    assert sorted(part.tolist() for part in parts) == np.arange(36).reshape(3, 12).tolist()


def test_parts_balance_strength_rather_than_number():
    path = csr_array(np.eye(12, k=1))
    assert sorted(map(len, split(path, np.array([2] * 4 + [1] * 8), 2))) == [4, 8]


@pytest.mark.parametrize(("size", "count"), [(20, 2), (59, 2), (60, 3), (199, 9), (200, 10), (5000, 10)])
def test_the_number_of_parts_follows_the_paper(size, count):
    assert part_count(size, 20) == count


def test_the_best_connected_topic_labels_its_part():
    wheel = CLIQUE.copy()
    wheel[5] *= 3
    wheel[:, 5] *= 3
    parents = partition_tree(csr_array(block_diag(wheel, wheel)), np.ones(24), TaxonomySettings())
    assert parents.tolist() == [5] * 5 + [ROOT] + [5] * 6 + [17] * 5 + [ROOT] + [17] * 6
