"""One levelling as a user sees it: their corrections, the labels held back, and how well those were recovered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from textstrata.core.corpus.arrays import filled
from textstrata.core.corpus.model import Corpus
from textstrata.core.errors import StorageError
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.pipeline import DEFAULTS, Leveller
from textstrata.core.levels.results import Levelling
from textstrata.core.levels.settings import LevelSettings


@dataclass(frozen=True)
class Corrections:
    """What a user added to the file's levels: a level by id ("" takes one away), and the scale's order."""

    levels: Mapping[str, str] = field(default_factory=dict)
    order: tuple[str, ...] = ()

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Corrections":
        levels, order = stored.get("levels", {}), stored.get("order", [])
        shaped = isinstance(levels, dict) and isinstance(order, list)
        if not (shaped and all(isinstance(name, str) for name in [*levels.values(), *order])):
            raise StorageError("The stored labels are damaged, and were left untouched.")
        return cls(levels, tuple(order))

    def to_stored(self) -> dict[str, Any]:
        return {"levels": dict(self.levels), "order": list(self.order)}

    def levels_of(self, corpus: Corpus) -> Sequence[str]:
        in_file = corpus.column("level")
        if not self.levels:
            return in_file
        return [self.levels.get(name, level) for name, level in zip(corpus.column("id"), in_file, strict=True)]


@dataclass(frozen=True, eq=False)
class LevelStudy:
    """`given` holds every label that the user has; the method saw only `levelling.labels`."""

    leveller: Leveller
    given: Labels
    levelling: Levelling

    @property
    def corpus(self) -> Corpus:
        return self.leveller.analysis.corpus

    @property
    def is_levelled(self) -> bool:
        """False while fewer than two levels have a label: texts are then only ordered by difficulty."""
        return bool(np.count_nonzero(self.levelling.labels.counts) > 1)

    @cached_property
    def hidden(self) -> np.ndarray:
        """The rows whose labels were held back."""
        return np.flatnonzero(self.given.known & ~self.levelling.labels.known)

    @cached_property
    def confusion(self) -> np.ndarray:
        """Counts of hidden texts, by true level (rows) and predicted level (columns)."""
        levels = len(self.given.names)
        cells = self.given.ranks[self.hidden] * levels + self.levelling.predicted[self.hidden]
        return np.bincount(cells, minlength=levels**2).reshape(levels, levels)

    @cached_property
    def guesses_by_round(self) -> np.ndarray:
        """Each text's rank in each round (rounds + 1, texts), or -1 while no label has reached it."""
        history, labels = self.levelling.history, self.levelling.labels
        guesses = history.argmax(axis=2).astype(np.int16)
        guesses[history @ np.ones(history.shape[2], history.dtype) == 0] = -1
        guesses[-1] = self.levelling.predicted
        guesses[:, labels.known] = labels.ranks[labels.known]
        return guesses

    def accuracy_by_round(self) -> np.ndarray:
        return (self.guesses_by_round[:, self.hidden] == self.given.ranks[self.hidden]).mean(axis=1)

    def finding(self) -> str:
        """The result in one plain sentence."""
        total, labels = len(self.corpus), self.levelling.labels
        known, unsure = int(labels.known.sum()), int(self.levelling.unsure.sum())
        if not self.is_levelled:
            return f"With fewer than two levels known, the {total:,} texts are ordered by difficulty."
        if known == total:
            return f"All {total:,} texts have a known level, so there is nothing left to predict."
        opening = f"From {known:,} known levels, the other {total - known:,} texts were levelled"
        if self.corpus.synthetic or not len(self.hidden):
            return f"{opening}; {unsure:,} of them {'is' if unsure == 1 else 'are'} too close to call."
        misses = np.abs(self.given.ranks - self.levelling.predicted)[self.hidden]
        return f"{opening}: {(misses == 0).mean():.0%} exactly right, {(misses <= 1).mean():.0%} within one level."


def is_fully_labelled(corpus: Corpus) -> bool:
    return bool(filled(corpus.table["level"]).all())


def study_levels(
    leveller: Leveller,
    settings: LevelSettings = DEFAULTS,
    *,
    corrections: Corrections | None = None,
    share: float | None = None,
) -> LevelStudy:
    """Level a corpus. If its file gives every level, the method sees only `share` of them, and the corrections."""
    analysis, corrections = leveller.analysis, corrections or Corrections()
    corpus = analysis.corpus
    shown = given = Labels.from_levels(
        corrections.levels_of(corpus), order=corrections.order, difficulty=analysis.difficulty
    )
    if share is not None and is_fully_labelled(corpus):
        shown = given.reveal(share, groups=analysis.groups)
        if corrections.levels:
            shown = given.keep(shown.known | [name in corrections.levels for name in corpus.column("id")])
    return LevelStudy(leveller, given, leveller.run(shown, settings))
