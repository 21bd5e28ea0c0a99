import importlib.util
import random

import pytest

from textstrata.core.errors import InputError
from textstrata.core.taxonomy.evaluation import score_tree

GOLD = [("R", "A"), ("A", "B"), ("A", "C")]


def test_the_papers_partial_match_example():
    """R > A > B > C against R > A > C earns C 1 / (2 × 1)."""
    score = score_tree([("R", "A"), ("A", "B"), ("B", "C")], GOLD)
    assert score.exact == pytest.approx(2 / 3)
    assert score.partial == pytest.approx((1 + 1 + 0.5) / 3)
    assert score.edge_f1 == pytest.approx(0.5)
    assert score.ancestor_f1 == pytest.approx(0.8)  # precision 2/3, recall 1


def test_case_spacing_and_the_roots_name_do_not_matter():
    assert score_tree([("other", " a"), ("a", "b "), ("A", "c")], GOLD) == (1, 1, 1, 1)


def test_a_flat_list_has_no_f1():
    assert score_tree([("R", name) for name in "ABC"], GOLD) == pytest.approx((1 / 3, 1 / 3, 0, 0))


def test_unknown_topics_are_stepped_over_and_missing_ones_are_wrong():
    assert score_tree([("R", "A"), ("A", "X"), ("X", "B")], GOLD) == pytest.approx((2 / 3, 2 / 3, 2 / 3, 2 / 3))


def test_an_empty_gold_is_refused():
    with pytest.raises(InputError, match="no parent and child"):
        score_tree(GOLD, [("A", "a")])


def test_agrees_with_the_referee_on_graphs_with_cycles_and_several_parents(shared):
    spec = importlib.util.spec_from_file_location("referee", shared / "referees" / "tree_score.py")
    referee = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(referee)
    generator = random.Random(0)
    for _ in range(300):
        edges, gold = (
            [tuple(generator.sample("rabcdefghi", 2)) for _ in range(generator.randint(1, 14))] for _ in "ab"
        )
        score, expected = score_tree(edges, gold), referee.score(edges, gold)
        assert score == pytest.approx([expected[name] for name in score._fields])
