"""Precision and semantic precision of both methods, from the model-labelled topics in tree_judgements.csv.

In two separate runs, a language model read the first 50 topics of each tree, in display order and at default settings,
without being told the method. A "wrong parent" is a good topic under one that is neither broader than it nor its
natural home. The last column shows whether the labels are stale.
"""

from collections import defaultdict
from functools import cache
from pathlib import Path

from textstrata.benchmarks.measure import arguments, print_table
from textstrata.benchmarks.tree_scores import index_of, read_rows
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.settings import TaxonomySettings


@cache
def links_today(reference: Path, method: str, corpus: str, query: str) -> set[tuple[str, str]]:
    return set(Taxonomist(index_of(reference, corpus)).build(query, TaxonomySettings(method=method)).edges())


def summary(reference: Path, rows: list[dict[str, str]]) -> list[str]:
    runs = [[row[column] for row in rows] for column in ("model_label_1", "model_label_2")]
    shares = (
        " and ".join(f"{100 * sum(label in accepted for label in run) / len(run):.1f}" for run in runs)
        for accepted in ({"good", "wrong parent"}, {"good"})
    )
    built = sum(
        (row["parent"], row["topic"]) in links_today(reference, row["method"], row["corpus"], row["query"])
        for row in rows
    )
    return [str(len(rows)), *shares, f"{100 * built / len(rows):.1f}"]


def main() -> None:
    reference = arguments(__doc__).parse_args().reference
    by_method = defaultdict(list)
    for row in read_rows(Path(__file__).with_suffix(".csv")):
        by_method[row["method"]].append(row)
    print_table(
        [
            "Model-labelled",
            "Topics",
            "Real, relevant and distinct, %",
            "Also under a sensible parent, %",
            "Still built, %",
        ],
        ([f"`{method}`", *summary(reference, rows)] for method, rows in by_method.items()),
    )


if __name__ == "__main__":
    main()
