"""What the reading-level methods return."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.levels.labels import Labels
from textstrata.core.levels.settings import LevelSettings

MARGIN, ODDS = 0.2, 4 / 3
"""A level is "cannot tell" unless it beats a blind guess by this margin, and the runner-up by these odds."""


@dataclass(frozen=True)
class VersionCheck:
    """Mean absolute error in levels, with each article held out in turn."""

    error_with: float
    error_without: float

    @property
    def helps(self) -> bool:
        return self.error_with < 0.9 * self.error_without

    @property
    def note(self) -> str:
        use = "and were compared with each other" if self.helps else "but comparing them did not help enough"
        return (
            f"Some texts are versions of one article, {use}: the cross-validated error is "
            f"{self.error_with:.2f} levels with that, and {self.error_without:.2f} without."
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Placement:
    """Levels for some texts, which `graphs` join to the corpus: a row for each text, a column for each corpus text.

    `probabilities` and `prior` are (texts, levels). `score` is the expected rank or, with fewer than two levels
    labelled, the label-free difficulty. `doubtful` marks texts that the evidence does not cover, such as empty ones.
    """

    probabilities: np.ndarray
    prior: np.ndarray | None
    score: np.ndarray
    doubtful: np.ndarray
    graphs: Mapping[str, csr_array]

    @cached_property
    def predicted(self) -> np.ndarray:
        """The likeliest rank. Among equals it is the one nearest the middle, never the first by default."""
        levels = self.probabilities.shape[1]
        if not levels:
            return np.zeros(len(self.score), dtype=np.int64)
        return (self.probabilities - 1e-9 * np.abs(np.arange(levels) - levels / 2 + 0.25)).argmax(axis=1)

    @cached_property
    def confidence(self) -> np.ndarray:
        """The probability of the predicted level; 0 where there is no other level to compare it with."""
        return self.probabilities.max(axis=1) if self.probabilities.shape[1] > 1 else np.zeros(len(self.score))

    @cached_property
    def unsure(self) -> np.ndarray:
        levels = self.probabilities.shape[1]
        if levels < 2:
            return self.doubtful
        runner_up = np.sort(self.probabilities, axis=1)[:, -2]
        return self.doubtful | (self.confidence < np.maximum(1 / levels + MARGIN, ODDS * runner_up))


@dataclass(frozen=True, eq=False, kw_only=True)
class Levelling(Placement):
    """Levels for a whole corpus. Known texts keep their label, with probability 1.

    `history` is (rounds + 1, texts, levels), with zeros for a text not reached yet, and `changes` is (rounds,).
    For known texts, `prior` is what the other labels say of them. `probabilities` are the last round raised to the
    power `sharpening`. `versions` is set if comparing versions of one article was tried.
    """

    labels: Labels
    settings: LevelSettings
    history: np.ndarray
    changes: np.ndarray
    sharpening: float
    versions: VersionCheck | None
    notes: tuple[str, ...]

    @cached_property
    def confidence(self) -> np.ndarray:
        return np.where(self.labels.known, 1.0, super().confidence)

    @cached_property
    def unsure(self) -> np.ndarray:
        return super().unsure & ~self.labels.known
