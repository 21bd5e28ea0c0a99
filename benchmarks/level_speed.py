"""How fast reading levels are: whole commands with cold data caches, then each slider's cost in the core."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from textstrata.benchmarks.level_corpus import grow
from textstrata.benchmarks.measure import TEXTSTRATA, Run, arguments, print_table, referee, timed
from textstrata.core.corpus.reading import read_corpus
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.pipeline import DEFAULTS, Leveller


def level_file(path: Path, repeats: int) -> Run:
    """The median of some runs of `textstrata levels`, each with an empty workspace."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as home:
            runs.append(timed([*TEXTSTRATA, "levels", path], env=os.environ | {"TEXTSTRATA_HOME": home}))
    return sorted(runs, key=lambda run: run.seconds)[repeats // 2]


def slider_costs(path: Path, cache: Path) -> Iterator[str]:
    corpus = read_corpus(path)
    leveller, labels = Leveller(analyse(corpus, cache=cache)), Labels.from_levels(corpus.column("level"))
    levelling = leveller.run(labels)
    moves: list[Callable[[int], object]] = [
        lambda step: analyse(corpus, cache=cache),
        lambda step: leveller.run(labels, replace(DEFAULTS, beta=step / 10)),
        lambda step: leveller.run(labels, replace(DEFAULTS, k=8 + step + (step > 1))),
        lambda step: leveller.place([corpus.record(step)["text"][::-1]], levelling),
        lambda step: leveller.run(labels.reveal(0.99 - step / 100)),
    ]
    for move in moves:
        seconds = []
        for step in range(5):
            start = time.perf_counter()
            move(step)
            seconds.append(time.perf_counter() - start)
        yield f"{1000 * median(seconds):,.0f} ms"


def main() -> None:
    reference = arguments(__doc__).parse_args().reference
    source, peers = reference / "corpora" / "clear.csv.gz", referee(reference, "level_peers")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table, ranks, _ = peers.load(source)
        clear, small, large = folder / "clear.csv", folder / "5000.csv", folder / "50000.csv"
        table.assign(level=np.where(peers.split(ranks, 0.3, 0), table.level, "")).to_csv(clear, index=False)
        words = grow(source, small, 5_000), grow(source, large, 50_000)
        level_file(clear, 1)  # compiles whatever is not compiled yet
        peer = timed([sys.executable, reference / "referees" / "level_peers.py", source, 0.3, 0])
        ours, few, many = level_file(clear, 3), level_file(small, 3), level_file(large, 1)
        rows = [
            ("level_peers.py on clear", peer, None),
            ("File to levels, clear", ours, peer),
            (f"File to levels, 5,000 synthetic texts ({words[0]:,} different words)", few, None),
            (f"File to levels, 50,000 synthetic texts ({words[1]:,} different words)", many, few),
        ]
        print_table(
            ["Whole process, 30% labelled", "Time", "Against the row above", "Peak memory"],
            (
                (
                    what,
                    f"{run.seconds:.1f} s",
                    f"{run.seconds / base.seconds:.2f}×" if base else "",
                    f"{run.gigabytes:.2f} GB",
                )
                for what, run, base in rows
            ),
        )
        print_table(
            [
                "In the core, median of 5",
                "Reopen the analysis",
                "Move β",
                "Move k",
                "Place a text",
                "Change the labels",
            ],
            (
                [what, *slider_costs(path, folder / path.stem)]
                for what, path in (("clear", clear), ("50,000 texts", large))
            ),
        )


if __name__ == "__main__":
    main()
