"""One levelling as a user sees it: their corrections, the labels held back, and how well those were recovered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textstrata.core.corpus.arrays import filled
from textstrata.core.corpus.model import Corpus
from textstrata.core.levels.agreement import as_percent
from textstrata.core.levels.corrections import Corrections, rank_levels
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.pipeline import DEFAULTS, Leveller
from textstrata.core.levels.results import Levelling
from textstrata.core.levels.settings import LevelSettings

FEW_TEXTS = 0.05


@dataclass(frozen=True, eq=False)
class LevelStudy:
    """`given` holds every label that the user has; the method saw only `levelling.labels`.

    The last `borrowed` texts of the corpus are not the user's: they come from the corpus it is levelled against.
    """

    leveller: Leveller
    given: Labels
    levelling: Levelling
    borrowed: int = 0
    sets_own_levels_aside: bool = False

    @property
    def corpus(self) -> Corpus:
        return self.leveller.analysis.corpus

    @property
    def size(self) -> int:
        """How many texts are the user's own."""
        return len(self.corpus) - self.borrowed

    @property
    def notes(self) -> tuple[str, ...]:
        """Every note but `length_caveat`."""
        notes = [note for note in self.levelling.notes if note != self.length_caveat()]
        aside = "Your own levels are on another scale than the reference corpus's, so they are set aside."
        return (aside, *notes) if self.sets_own_levels_aside else tuple(notes)

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """The notes that bear on the whole result: not those on a few odd texts, nor what the finding says already."""
        analysis = self.leveller.analysis
        on_texts, odd = analysis.notes, analysis.foreign(analysis.views) | (analysis.views.lengths == 0)
        is_minor = odd.mean() < FEW_TEXTS and analysis.detected in (None, analysis.language)
        notes = (self.length_caveat(), *self.notes) if self.levelling.labels.known.any() else on_texts
        return tuple(note for note in notes if note and not (is_minor and note in on_texts))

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
            return f"All {self.size:,} texts have a known level, so there is nothing left to predict."
        verb = "were" if total - known > 1 else "was"
        opening = f"From {known:,} known levels, {total - known:,} more {verb} predicted"
        if len(self.hidden) == total - known > 1:
            opening = f"From {known:,} known levels, {total - known:,} held-back ones were predicted"
        if self.borrowed:
            opening = f"Your {self.size:,} texts were levelled against {self.borrowed:,} from another corpus"
        if self.corpus.synthetic or not len(self.hidden):
            return f"{opening}; {unsure:,} of them marked “cannot tell”." if unsure else f"{opening}."
        misses = np.abs(self.given.ranks - self.levelling.predicted)[self.hidden]
        exact, near = (as_percent((misses <= most).mean()) for most in (0, 1))
        return f"{opening}: {exact} exactly right, {near} within one level."

    def length_caveat(self) -> str:
        """The note that length alone predicts the labels, or "". It belongs right beside the finding's accuracy."""
        return next((note for note in self.levelling.notes if note.startswith("Length alone")), "")


def is_fully_labelled(corpus: Corpus) -> bool:
    return bool(filled(corpus.table["level"]).all())


def study_levels(
    leveller: Leveller,
    settings: LevelSettings = DEFAULTS,
    *,
    corrections: Corrections | None = None,
    share: float | None = None,
    order: Sequence[str] | None = None,
) -> LevelStudy:
    """Level a corpus. If its file gives every level, the method sees only `share` of them, and the corrections."""
    analysis, corrections = leveller.analysis, corrections or Corrections()
    corpus = analysis.corpus
    shown = given = rank_levels(corrections.levels_of(corpus), analysis.difficulty, order=order, hint=corrections.order)
    if share is not None and is_fully_labelled(corpus):
        # Drawn from the file's own levels, so that one correction does not change which others are revealed.
        in_file = rank_levels(corpus.column("level"), analysis.difficulty) if corrections != Corrections() else given
        revealed = in_file.reveal(share, groups=analysis.groups).known
        if corrections.levels:
            revealed = revealed | [name in corrections.levels for name in corpus.column("id")]
        shown = given.keep(revealed)
    return LevelStudy(leveller, given, leveller.run(shown, settings))
