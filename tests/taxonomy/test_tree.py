import numpy as np
import pytest
from scipy.sparse import csr_array

from textstrata.core.taxonomy.tree import ROOT, Taxonomy, Topic, display_order, limit_depth


def test_the_measures_of_a_tree():
    rows = [("a", None, [0, 1]), ("b", "a", [1]), ("c", "b", [9]), ("d", None, [2])]
    topics = tuple(Topic(key, key.upper(), parent, np.array(documents)) for key, parent, documents in rows)
    upper = np.array([[0, 4, 2, 1], [0, 0, 0, 0], [0, 0, 0, 3], [0, 0, 0, 0]])
    tree = Taxonomy("query", topics, np.arange(4), csr_array(upper + upper.T))
    assert tree.edges() == [("query", "A"), ("A", "B"), ("B", "C"), ("query", "D")]
    assert tree.branches == {"a": "a", "b": "a", "c": "a", "d": "d"}
    assert (tree.coverage, tree.edge_cut, tree.balance) == pytest.approx((3 / 4, 4 / 10, 2 / 3))


def test_display_order_is_depth_first_by_importance():
    assert display_order(np.array([ROOT, ROOT, 1, 1, 0]), [1, 2, 1, 5, 9]) == [1, 3, 2, 0, 4]


def test_deep_topics_are_lifted_to_an_ancestor():
    assert limit_depth(np.array([ROOT, 0, 1, 2, 3]), 3).tolist() == [ROOT, 0, 1, 1, 1]
