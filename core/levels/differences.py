"""Which texts have another level in one levelling of a corpus than in another."""

from dataclasses import dataclass

import numpy as np

from textstrata.core.corpus.report import counted
from textstrata.core.levels.agreement import Predictions
from textstrata.core.levels.results import Levelling
from textstrata.core.levels.study import LevelStudy


@dataclass(frozen=True, eq=False)
class LevelChanges:
    """`steps` (n,) is how far each text moved on the later scale: above 0 is harder.

    If none moved, `links` counts the links that only one of the two graphs has.
    """

    steps: np.ndarray
    links: int = 0

    @property
    def changed(self) -> np.ndarray:
        """A mask of the texts whose level changed."""
        return self.steps != 0

    def summary(self) -> str:
        count = int(self.changed.sum())
        if count:
            return f"{counted(count, 'text')} changed level"
        return "no text changed level" + f", though {counted(self.links, 'link')} came or went" * bool(self.links)


def level_changes(before: Levelling, after: Levelling) -> LevelChanges:
    """Levels are matched by name, so reordering the scale changes nothing. A text whose level is gone has changed."""
    names = after.labels.names
    if not (names and before.labels.names):
        return LevelChanges(np.zeros(len(after.score), dtype=np.int64))
    rank_now = np.array([names.index(name) if name in names else -1 for name in before.labels.names])
    steps = after.predicted - rank_now[before.predicted]
    if steps.any():
        return LevelChanges(steps)
    return LevelChanges(steps, ((before.graphs["merged"] > 0) != (after.graphs["merged"] > 0)).nnz)


def hidden_predictions(*studies: LevelStudy) -> list[Predictions]:
    """What each study predicted for the texts whose labels all of them held back."""
    given, groups = studies[0].given, studies[0].leveller.analysis.groups
    rows = np.flatnonzero(given.known & ~np.any([study.levelling.labels.known for study in studies], axis=0))
    return [Predictions(rows, given.ranks[rows], study.levelling.predicted[rows], groups[rows]) for study in studies]
