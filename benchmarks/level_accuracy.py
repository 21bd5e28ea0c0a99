"""Accuracy and calibration of reading levels, as means over ten of the referee's splits. Scores are percentages."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import numpy as np

from textstrata.benchmarks.measure import arguments, print_table, referee
from textstrata.core.corpus.model import Corpus
from textstrata.core.levels.analysis import Analysis, analyse
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.pipeline import Leveller
from textstrata.core.levels.prior import VARIANCES
from textstrata.core.levels.settings import LevelSettings

SEEDS = range(10)
COLUMNS = {
    "onestop": ("onestop", "never"),
    "onestop, versions used": ("onestop", "auto"),
    "cefr": ("cefr", "auto"),
    "clear": ("clear", "auto"),
    "hsk-zh": ("hsk-zh", "auto"),
}


@dataclass(frozen=True)
class Case:
    """A corpus whose analysis has seen only its texts: no level, and no group."""

    analysis: Analysis
    truth: np.ndarray
    groups: np.ndarray | None
    peers: ModuleType

    @classmethod
    def load(cls, path: Path, peers: ModuleType) -> "Case":
        table, truth, groups = peers.load(path)
        return cls(analyse(Corpus.from_records({"text": text} for text in table.text)), truth, groups, peers)

    def share(self, seed: int, share: float) -> np.ndarray:
        return self.peers.split(self.truth, share, seed, self.groups)

    def thirty(self, seed: int) -> np.ndarray:
        return self.share(seed, 30 / len(self.truth))

    def skewed(self, seed: int) -> np.ndarray:
        """30% of the level at one end of the scale, falling to 3% of that at the other."""
        chances = np.geomspace(1, 0.1, self.truth.max() + 1)[:: -1 if seed % 2 else 1]
        return self.share(seed, 0.3) & (np.random.default_rng(seed).random(len(self.truth)) < chances[self.truth])


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """Expected calibration error over ten bins of equal width."""
    return np.abs(np.bincount(np.minimum(10 * confidence, 9).astype(int), confidence - right)).sum() / len(right)


def evaluate(case: Case, draw: Callable[[Case, int], np.ndarray], settings: LevelSettings) -> dict[str, str]:
    leveller, names = Leveller(case.analysis), tuple(map(str, range(case.truth.max() + 1)))
    figures: dict[str, list[float]] = {}
    for seed in SEEDS:
        known = draw(case, seed)
        # A version of a labelled article is never scored.
        scored = ~known if case.groups is None else ~np.isin(case.groups, case.groups[known])
        result, truth = leveller.run(Labels(names, known, case.truth), settings), case.truth[scored]
        right, unsure = result.predicted[scored] == truth, result.unsure[scored]
        found: dict[str, Any] = {
            "accuracy": [right.mean()],
            "within one level": [(np.abs(result.predicted[scored] - truth) <= 1).mean()],
            "calibration error": [calibration_error(result.confidence[scored], right)],
            "marked unsure": unsure,
            "accuracy where unsure": right[unsure],
            "accuracy elsewhere": right[~unsure],
        }
        if result.prior is not None:
            before = result.prior[scored].argmax(axis=1)
            found["prior alone"] = [(before == truth).mean()]
            found["gain"] = [right.mean() - (before == truth).mean()]
            found["changed"] = [(before != result.predicted[scored]).mean()]
        for name, values in found.items():
            figures.setdefault(name, []).extend(values)
    return {name: f"{100 * np.mean(values):.1f}" if values else "–" for name, values in figures.items()}


def rows(cases: dict[str, Case]) -> Iterator[list[str]]:
    def measured(draw: Callable[[Case, int], np.ndarray], shown: dict[str, str], **settings: Any) -> list[list[str]]:
        results = [
            evaluate(cases[name], draw, LevelSettings(versions=use, **settings)) for name, use in COLUMNS.values()
        ]
        return [[title, *(each[figure] for each in results)] for title, figure in shown.items()]

    most = partial(Case.share, share=0.3)
    brief = {"· calibration error": "calibration error"}
    graph = {
        "· the prior alone": "prior alone",
        "· what the graph adds": "gain",
        "· levels that the graph changes": "changed",
    }
    details = {
        f"· {name}": name
        for name in ("within one level", "marked unsure", "accuracy where unsure", "accuracy elsewhere")
    }
    yield from measured(most, {"**`refined`, 30% labelled**": "accuracy"} | brief | graph | details)
    with mock.patch.dict(VARIANCES, dict.fromkeys(("company", "like company", "familiarity"), 1e-9)):
        yield from measured(most, {"· without the company and familiarity blocks": "accuracy"})
    yield from measured(partial(Case.share, share=0.1), {"**`refined`, 10% labelled**": "accuracy"} | brief | graph)
    yield from measured(Case.thirty, {"**`refined`, 30 labels**": "accuracy"} | brief)
    yield from measured(Case.skewed, {"**`refined`, labels skewed ten to one**": "accuracy"} | brief)
    yield from measured(most, {"**`published`, reinforced, 30% labelled**": "accuracy"} | brief, method="published")
    yield from measured(
        most, {"**`published`, plain, 30% labelled**": "accuracy"}, method="published", propagation="plain"
    )


def best_peer(case: Case) -> str:
    if case.analysis.language != "en":
        return "–"
    prepared, accuracies = case.peers.prepare(case.analysis.corpus.column("text")), []
    for seed in SEEDS:
        known = case.share(seed, 0.3)
        guesses = case.peers.peers(*prepared, case.truth, known)
        accuracies.append([(guess == case.truth[~known]).mean() for _, guess in guesses])
    return f"{100 * np.mean(accuracies, axis=0).max():.1f}"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--peers", action="store_true", help="also run the referee's seven classifiers")
    given = parser.parse_args()
    peers = referee(given.reference, "level_peers")
    cases = {name: Case.load(given.reference / "corpora" / f"{name}.csv.gz", peers) for name in dict(COLUMNS.values())}
    print_table(["%", *COLUMNS], rows(cases))
    if given.peers:
        print_table(["%", *cases], [["Best stock classifier, 30% labelled", *map(best_peer, cases.values())]])


if __name__ == "__main__":
    main()
