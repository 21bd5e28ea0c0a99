"""What proposed labels add over random ones, and how many wrong labels the suspect list finds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from textstrata.benchmarks.measure import arguments, print_table
from textstrata.core.corpus.reading import read_corpus
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.pipeline import Leveller
from textstrata.core.levels.proposals import propose
from textstrata.core.levels.results import Levelling
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.levels.study import LevelStudy
from textstrata.core.levels.suspects import find_suspects

CORPORA = ("onestop", "cefr", "clear")
BUDGETS = (15, 30, 60, 120)
COLLECTION = 500
RANDOM_DRAWS = 3
SETTINGS = LevelSettings(versions="never")


@dataclass(frozen=True)
class Trial:
    """A teacher's collection, drawn from a corpus by whole articles. The rest of the corpus is never labelled."""

    leveller: Leveller
    truth: Labels
    collection: np.ndarray
    seed: int

    @classmethod
    def draw(cls, leveller: Leveller, truth: Labels, seed: int) -> "Trial":
        groups = leveller.analysis.groups
        articles = np.random.default_rng(seed).permutation(groups.max() + 1)
        chosen = articles[: int(len(articles) * min(0.65, COLLECTION / len(groups)))]
        return cls(leveller, truth, np.isin(groups, chosen), seed)

    def mask(self, rows: np.ndarray) -> np.ndarray:
        return np.isin(np.arange(len(self.collection)), rows)

    def level(self, rows: np.ndarray) -> Levelling:
        return self.leveller.run(self.truth.keep(self.mask(rows)), SETTINGS)

    def accuracies(self, rows: np.ndarray) -> tuple[float, float]:
        """On the texts outside the collection, and on those in it whose article has no label."""
        right, groups = self.level(rows).predicted == self.truth.ranks, self.leveller.analysis.groups
        rest = self.collection & ~np.isin(groups, groups[rows])
        return 100 * right[~self.collection].mean(), 100 * right[rest].mean()

    def random(self, draw: int = 0) -> np.ndarray:
        return np.random.default_rng([self.seed, draw, 1]).permutation(np.flatnonzero(self.collection))

    def proposed(self) -> np.ndarray:
        return propose(self.leveller.analysis, np.zeros_like(self.collection), BUDGETS[-1], among=self.collection)

    def least_sure(self) -> np.ndarray:
        """The usual alternative: after a random start, batches of the texts with the lowest confidence."""
        rows = self.random()[: BUDGETS[0]]
        while len(rows) < BUDGETS[-1]:
            confidence = np.where(self.collection & ~self.mask(rows), self.level(rows).confidence, np.inf)
            rows = np.append(rows, np.argsort(confidence, kind="stable")[: BUDGETS[0]])
        return rows


def curves(trials: list[Trial], choose: Callable[[Trial], list[np.ndarray]]) -> np.ndarray:
    """(trials, budgets, 2), as the mean over each trial's orders of labelling."""
    return np.array(
        [
            np.mean([[trial.accuracies(rows[:budget]) for budget in BUDGETS] for rows in choose(trial)], axis=0)
            for trial in trials
        ]
    )


def proposal_rows(name: str, trials: list[Trial]) -> Iterator[list[str]]:
    random = curves(trials, lambda trial: [trial.random(draw) for draw in range(RANDOM_DRAWS)])
    yield [name, "Random", *(f"{each:.1f}" for each in random[..., 0].mean(axis=0)), "", ""]
    for title, choose in ("Proposed", lambda trial: [trial.proposed()]), ("Least sure", lambda t: [t.least_sure()]):
        found = curves(trials, choose)
        gains = (found - random).mean(axis=1).T
        spreads = [f"{each.mean():+.1f} ± {each.std(ddof=1) / len(each) ** 0.5:.1f}" for each in gains]
        yield ["", title, *(f"{each:.1f}" for each in found[..., 0].mean(axis=0)), *spreads]


def suspect_row(name: str, trials: list[Trial]) -> list[object]:
    """Of 100 random labels, 8 are changed to another level at random."""
    counts = np.zeros(3, dtype=int)
    for trial in trials:
        rows, levels, ranks = trial.random()[:100], len(trial.truth.names), trial.truth.ranks.copy()
        ranks[rows[:8]] += np.random.default_rng(trial.seed).integers(1, levels, 8)
        labels = replace(trial.truth, ranks=ranks % levels).keep(trial.mask(rows))
        study = LevelStudy(trial.leveller, labels, trial.leveller.run(labels, SETTINGS))
        listed = [suspect.row for suspect in find_suspects(study)]
        counts += 8, len(listed), np.isin(listed, rows[:8]).sum()
    return [name, *counts]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--first-seed", type=int, default=0, help="tune from 100 up, and report from 0")
    options, trials = parser.parse_args(), {}
    for name in CORPORA:
        corpus = read_corpus(options.reference / "corpora" / f"{name}.csv.gz")
        leveller, truth = Leveller(analyse(corpus)), Labels.from_levels(corpus.column("level"))
        trials[name] = [Trial.draw(leveller, truth, options.first_seed + seed) for seed in range(10)]
    print_table(
        ["Corpus", "Labels chosen", *map(str, BUDGETS), "Gain, other texts", "Gain, rest of the collection"],
        (row for name, each in trials.items() for row in proposal_rows(name, each)),
    )
    print_table(
        ["Corpus", "Wrong labels planted", "Listed as suspect", "Planted and listed"],
        (suspect_row(name, each) for name, each in trials.items()),
    )


if __name__ == "__main__":
    main()
