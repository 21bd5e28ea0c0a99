"""Known levels that the rest of the evidence contradicts."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from textstrata.core.corpus.arrays import values_at
from textstrata.core.levels.propagation import mix
from textstrata.core.levels.study import LevelStudy

MOST_CHANCE = 0.1
LEAST_ODDS = 5


@dataclass(frozen=True)
class Suspect:
    """`suggested` is the rank that the evidence favours, and `chance` what it gives the text's own label."""

    row: int
    suggested: int
    chance: float


def find_suspects(study: LevelStudy, confirmed: Collection[str] = ()) -> tuple[Suspect, ...]:
    """Most doubtful first, without the `confirmed` ids.

    The evidence is a text's neighbours and its prior, which leaves its own label out.
    """
    levelling = study.levelling
    if not study.is_levelled:
        return ()
    if levelling.prior is None:
        levelling = study.leveller.run(levelling.labels, replace(levelling.settings, method="refined"))
    if levelling.prior is None:  # the only labels are on empty texts
        return ()
    labels = levelling.labels
    # A level's only example has nothing to be compared with.
    rows = np.flatnonzero((labels.known & (labels.counts[labels.ranks] > 1))[: study.size])
    opinion = mix(levelling.prior[rows], levelling.graphs["merged"][rows] @ levelling.probabilities)
    chance = opinion[np.arange(len(rows)), labels.ranks[rows]]
    doubted = (chance < MOST_CHANCE) & (opinion.max(axis=1) > LEAST_ODDS * chance)
    if confirmed:
        doubted &= [name not in confirmed for name in values_at(study.corpus.table["id"], rows)]
    order = np.lexsort((study.leveller.analysis.precedence[rows], chance.round(6)))
    return tuple(Suspect(int(rows[at]), int(opinion[at].argmax()), float(chance[at])) for at in order if doubted[at])
