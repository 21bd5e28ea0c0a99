"""A user's levels, and their order."""

import numpy as np
import pytest

from textstrata.core.corpus.model import Corpus
from textstrata.core.errors import InputError, StorageError
from textstrata.core.levels.corrections import Corrections, rank_levels


def test_levels_are_set_cleared_and_restored_by_id():
    corpus = Corpus.from_records({"id": name, "text": "Hello.", "level": "A1"} for name in ("007", "7", "x"))
    changed = Corrections().with_level("007", " B1 ").with_level("x", "n/a").with_order(["A1", "B1", "b1", ""])
    assert Corrections.from_stored(changed.confirming("7").to_stored()) == changed.confirming("7")
    assert not changed.confirming("7").with_level("7", "A2").confirmed
    assert (changed.levels_of(corpus), len(changed.order)) == (["B1", "A1", ""], 2)
    assert changed.without("x").levels_of(corpus) == ["B1", "A1", "A1"]


def test_bad_input_is_refused():
    with pytest.raises(InputError, match="at most 40"):
        Corrections().with_level("1", "x" * 41)
    with pytest.raises(StorageError):
        Corrections.from_stored({"levels": {"1": 3}})


@pytest.mark.parametrize(
    ("levels", "stored", "expected"),
    [
        ("A1 B1 C1", "A1 C1", "A1 B1 C1"),
        ("B1 A1", "B1 C2", "A1 B1 C2"),
        ("2 10 11", "2 10", "2 10 11"),
        ("Red Green Blue", "Red Blue", "Red Green Blue"),
        ("Red Blue Gold", "Blue Red", "Blue Red Gold"),
        ("Red Blue", "blue Blue RED Grey", "Blue Red Grey"),
    ],
)
def test_a_stored_order_takes_in_new_levels(levels, stored, expected):
    """The texts are listed from easiest to hardest."""
    levels = levels.split()
    assert rank_levels(levels, np.arange(len(levels)), hint=stored.split()).names == tuple(expected.split())


def test_an_order_given_outright_must_be_complete():
    with pytest.raises(InputError, match="leaves out"):
        rank_levels(["A", "B", "C"], np.arange(3), order=["A", "B"])
