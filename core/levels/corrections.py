"""What a user adds to a corpus's levels in the dashboard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.scale import clean_level, level_key, natural_order
from textstrata.core.errors import InputError, StorageError
from textstrata.core.levels.labels import Labels

LONGEST_LEVEL = 40


@dataclass(frozen=True)
class Corrections:
    """A level by id, where "" takes the file's level away, and the scale's order if the user chose one.

    `confirmed` holds the ids of suspect levels that the user has checked and kept.
    """

    levels: Mapping[str, str] = field(default_factory=dict)
    order: tuple[str, ...] = ()
    confirmed: frozenset[str] = frozenset()

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Corrections":
        levels, order, confirmed = stored.get("levels", {}), stored.get("order", []), stored.get("confirmed", [])
        shaped = isinstance(levels, dict) and isinstance(order, list) and isinstance(confirmed, list)
        if not (shaped and all(isinstance(name, str) for name in [*levels.values(), *order, *confirmed])):
            raise StorageError("The stored labels are damaged, and were left untouched.")
        return cls(levels, tuple(order), frozenset(confirmed))

    def to_stored(self) -> dict[str, Any]:
        return {"levels": dict(self.levels), "order": list(self.order), "confirmed": sorted(self.confirmed)}

    def with_level(self, text_id: str, level: str) -> "Corrections":
        return replace(self, levels={**self.levels, text_id: _checked(level)}, confirmed=self.confirmed - {text_id})

    def confirming(self, text_id: str) -> "Corrections":
        return replace(self, confirmed=self.confirmed | {text_id})

    def without(self, text_id: str) -> "Corrections":
        """Go back to what the file says of a text."""
        return replace(self, levels={name: level for name, level in self.levels.items() if name != text_id})

    def with_order(self, order: Sequence[str]) -> "Corrections":
        return replace(self, order=_distinct([_checked(name) for name in order]))

    def levels_of(self, corpus: Corpus) -> Sequence[str]:
        in_file = corpus.column("level")
        if not self.levels:
            return in_file
        return [self.levels.get(name, level) for name, level in zip(corpus.column("id"), in_file, strict=True)]


def rank_levels(
    levels: Sequence[str], difficulty: np.ndarray, *, order: Sequence[str] | None = None, hint: Sequence[str] = ()
) -> Labels:
    """`order` must name every level. A stored order, the `hint`, need not: newer levels are slotted into it."""
    if order or not hint:
        return Labels.from_levels(levels, order=order, difficulty=difficulty)
    found = Labels.from_levels(levels, difficulty=difficulty).names
    return Labels.from_levels(levels, order=_completed(_distinct(hint), found))


def _checked(level: str) -> str:
    if len(name := clean_level(level)) > LONGEST_LEVEL:
        raise InputError(f"A level's name can have at most {LONGEST_LEVEL} characters.")
    return name


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    return tuple({level_key(name): name for name in names if clean_level(name)}.values())


def _completed(order: Sequence[str], found: Sequence[str]) -> list[str]:
    """Add the levels that `order` lacks, each where it contradicts the natural order, or that of `found`, least."""
    result = list(order)
    guide = [level_key(name) for name in natural_order(_distinct([*order, *found])) or found]
    for name in found:
        keys = [level_key(each) for each in result]
        if level_key(name) not in keys:
            easier = guide[: guide.index(level_key(name))]
            votes = [(key in easier) - (key in guide and key not in easier) for key in keys]
            result.insert(int(np.cumsum([0, *votes]).argmax()), name)
    return result
