"""One text's merge as a sequence of pictures: the paper's figure 4, a choice at a time."""

from dataclasses import dataclass

import numpy as np

from textstrata.core.levels.coupling import VIEWS
from textstrata.core.levels.merge import Candidate, MergeTrace
from textstrata.core.levels.study import LevelStudy

TEXTS_TRIED = 20


@dataclass(frozen=True)
class MergeStep:
    """Positions among the candidates. `passed_over` is the heaviest one waiting, if it lost to a lighter one."""

    kept: tuple[int, ...]
    newest: tuple[int, ...] = ()
    passed_over: int | None = None


@dataclass(frozen=True, eq=False)
class MergeSteps:
    """`candidates` are heaviest first, and `linked` says which two of them any of the three graphs joins.

    The steps are: the candidates, the shared ones, each choice, and the result.
    """

    trace: MergeTrace
    candidates: tuple[Candidate, ...]
    linked: np.ndarray
    steps: tuple[MergeStep, ...]

    def links_to(self, kept: tuple[int, ...]) -> np.ndarray:
        """For each candidate, the triangles that it makes with the text and one of `kept`."""
        return self.linked[:, list(kept)].sum(axis=1)


def merge_steps(study: LevelStudy, row: int) -> MergeSteps:
    trace = study.leveller.trace_merge(row, study.levelling.settings)
    candidates = tuple(sorted((*trace.shared, *trace.chosen, *trace.rejected), key=lambda each: -each.weight))
    rows = [each.row for each in candidates]
    linked = np.any([study.levelling.graphs[view][rows][:, rows].toarray() for view in VIEWS], axis=0)
    kept = tuple(map(candidates.index, trace.shared))
    steps = [MergeStep(()), MergeStep(kept, kept)]
    for pick in map(candidates.index, trace.chosen):
        heaviest = next(place for place in range(len(candidates)) if place not in kept)
        kept = (*kept, pick)
        steps.append(MergeStep(kept, (pick,), None if heaviest == pick else heaviest))
    return MergeSteps(trace, candidates, linked | linked.T, (*steps, MergeStep(kept)))


def telling_text(study: LevelStudy) -> int:
    """A row whose merge shows the method at work. It does not depend on the settings, so a slider keeps the text."""
    rows = np.argsort(study.leveller.analysis.precedence)[:TEXTS_TRIED].tolist()
    traces = {row: study.leveller.trace_merge(row) for row in rows}
    return max(rows, key=lambda row: (min(len(traces[row].shared), 2), traces[row].triangles_avoided))
