"""Time indexing, and querying an index, as whole processes: arxiv-cs, 5,000 abstracts, and 1.1 million records."""

import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

from textstrata.benchmarks.grown_corpus import RECORDS, grow
from textstrata.benchmarks.measure import TEXTSTRATA, Run, arguments, print_table, timed
from textstrata.core.corpus.stored import open_corpus
from textstrata.core.taxonomy.index import open_index

QUERY = "reinforcement learning"


def first_abstracts(reference: Path, folder: Path) -> Path:
    """Write the 5,000 abstracts on which a file-to-tree run is timed."""
    target = folder / "abstracts.parquet"
    pq.write_table(pq.read_table(reference / "corpora" / "arxiv-astro.parquet").slice(0, 5000), target)
    return target


def best_of(repeats: int, *command: object) -> Run:
    return min((timed([*TEXTSTRATA, *command]) for _ in range(repeats)), key=lambda run: run.seconds)


def file_to_tree(abstracts: Path) -> Run:
    """The first run compiles the kernels if need be. Nothing else is kept from one run to the next."""
    return best_of(3, "taxonomy", abstracts, "galaxy")


def _size(name: str, folder: Path) -> list[str]:
    index = open_index(open_corpus(folder), folder / "topics")
    counts = len(index.corpus), len(index.vocabulary), len(index.published), index.published.degree.sum() // 2
    stored = sum(file.stat().st_size for file in (folder / "topics").iterdir())
    return [name, *(f"{count:,}" for count in (*counts, len(index.refined))), f"{stored / 1e9:.2f}"]


def _row(work: str, run: Run, comparison: str = "") -> list[str]:
    return [work, f"{run.seconds:.2f}", f"{run.gigabytes:.2f}", comparison]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--grown", type=Path, help="where to keep the synthetic corpus between runs")
    options = parser.parse_args()
    real = options.reference / "corpora" / "arxiv-cs.parquet"
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        grown = options.grown or Path(scratch, "grown.parquet")
        if not grown.exists():
            grow(options.reference, grown)
        tree = file_to_tree(first_abstracts(options.reference, Path(scratch)))
        baseline = timed([sys.executable, options.reference / "referees" / "index_baseline.py", real])
        ours, scaled = best_of(1, "index", real, "-o", small), best_of(1, "index", grown, "-o", large)
        query, scaled_query = best_of(3, "taxonomy", small, QUERY), best_of(3, "taxonomy", large, QUERY)
        synthetic = f"{RECORDS:,} synthetic records"
        print_table(
            ["Work", "Seconds", "Peak GB", "Comparison"],
            [
                _row("Index arxiv-cs with scikit-learn", baseline),
                _row("Index arxiv-cs", ours, f"{baseline.seconds / ours.seconds:.1f}× faster"),
                _row(f"Index {synthetic}", scaled, f"{scaled.seconds / ours.seconds:.1f}× the time of arxiv-cs"),
                _row("Query on arxiv-cs", query),
                _row(f"Query on {synthetic}", scaled_query, f"{scaled_query.seconds / query.seconds:.1f}× the time"),
                _row("File to tree, 5,000 abstracts", tree),
            ],
        )
        header = ["Corpus", "Records", "Words", "Published topics", "Their pairs", "Refined topics", "Index GB"]
        print_table(header, [_size("arxiv-cs", small), _size("Synthetic", large)])


if __name__ == "__main__":
    main()
