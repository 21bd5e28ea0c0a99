"""Levels as people write them become ranks."""

import numpy as np
import pytest

from textstrata.core.errors import InputError
from textstrata.core.levels.labels import Labels


@pytest.mark.parametrize(
    "names", ["2 10", "K 1", "2-3 11-12", "A2 B1", "easy medium hard", "Elementary Intermediate Advanced"]
)
def test_levels_take_their_natural_order(names):
    labels = Labels.from_levels(names.split()[::-1])
    assert labels.names == tuple(names.split())
    assert not labels.order_is_measured


def test_spellings_of_one_level_are_one_and_blanks_are_unknown():
    labels = Labels.from_levels(["b1", "B1 ", "B1", "A2", "", "?", "n/a", "-1", "unknown"])
    assert labels.names == ("A2", "B1")
    assert labels.ranks[labels.known].tolist() == [1, 1, 1, 0]
    assert Labels.from_levels(["3", "3.0"]).names == ("3",)


def test_names_with_no_known_order_go_by_difficulty_unless_one_is_given():
    levels, difficulty = ["Blue", "Red", "Blue"], np.array([2.0, 0, 1])
    measured = Labels.from_levels(levels, difficulty=difficulty)
    assert (measured.names, measured.order_is_measured) == (("Red", "Blue"), True)
    given = Labels.from_levels(levels, order=["blue", "Green", "red"], difficulty=difficulty)
    assert (given.names, given.ranks.tolist(), given.order_is_measured) == (("Blue", "Green", "Red"), [0, 2, 0], False)


@pytest.mark.parametrize(("order", "cause"), [(["Red"], "Blue"), (["Red", "red", "Blue"], "once"), (None, "no known")])
def test_a_bad_order_is_refused(order, cause):
    with pytest.raises(InputError, match=cause):
        Labels.from_levels(["Red", "Blue"], order=order)


def test_a_hidden_label_is_really_gone():
    mask = np.array([True, True, False])
    one, other = Labels.from_levels(["1", "2", "1"]).keep(mask), Labels.from_levels(["1", "2", "2"]).keep(mask)
    assert len({one, other}) == 1
    assert other.ranks.tolist() == [0, 1, 0]


def test_revealing_is_stratified_and_nested_and_keeps_groups_whole():
    labels = Labels.from_levels(["1"] * 50 + ["2"] * 20 + ["3"])
    few, more = labels.reveal(0.1), labels.reveal(0.5)
    assert few.counts.tolist() == [5, 2, 1]
    assert more.known[few.known].all()
    assert not labels.reveal(0).known.any()
    by_article = Labels.from_levels(["1", "2", "3"] * 20).reveal(0.3, groups=np.arange(60) // 3).known.reshape(20, 3)
    assert sorted(by_article.sum(axis=1)) == [0] * 14 + [3] * 6
