"""Grow a large synthetic corpus from the real arXiv ones: python -m textstrata.benchmarks.grown_corpus REFERENCE OUT

Copies would add no word, phrase or pair of phrases. So after the real records come generations of altered ones:
- in each, a share of the words is respelled, the same way throughout it: most of the rare words, and a few of the
  middling ones. That makes new vocabulary and new phrases, as a new year of research does;
- the second half of each abstract comes from a paper near it in category and year, which makes new pairs.
The share is set so that vocabulary goes on growing by Heaps' law as it does within the real corpus.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from textstrata.benchmarks.measure import arguments

RECORDS = 1_100_000
RESPELLED = ((1, 0.45), (10, 0.45), (300, 0.15), (10_000, 0.02), (30_000, 0.0))
"""(uses of a word, the chance that a generation respells it)."""
NEIGHBOURHOOD = 200
CONSONANTS = "bdfgklmnprtvz"


def _respelled(word: str, generation: int) -> str:
    mark = CONSONANTS[generation % len(CONSONANTS)] + "o" * (generation // len(CONSONANTS))
    return word[:2] + (mark.upper() if word[:2].isupper() else mark) + word[2:]


def _generations(real: pa.Table, seed: int) -> Iterator[pa.Table]:
    random, count = np.random.default_rng(seed), len(real)
    fields = pc.split_pattern(pa.concat_arrays([real[name].combine_chunks() for name in ("title", "abstract")]), " ")
    encoded, bounds = fields.flatten().dictionary_encode(), fields.offsets.to_numpy()
    tokens, written = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    bare = [word.lower().strip(".,:;?()").removesuffix("s") for word in written]
    word_of = pa.array(bare).dictionary_encode().indices.to_numpy()
    uses = np.bincount(word_of[tokens])
    chance = np.interp(np.log(uses), np.log([point[0] for point in RESPELLED]), [point[1] for point in RESPELLED])
    alterable = np.array([len(word) > 3 and word.lstrip("(")[:3].isalpha() and word[0] != "(" for word in written])
    starts, ends = bounds[count:-1], bounds[count + 1 :]
    middles = (starts + ends) // 2
    for generation in range(10_000):
        changed = alterable & (random.random(len(uses)) < chance)[word_of]
        words = [
            _respelled(word, generation) if change else word for word, change in zip(written, changed, strict=True)
        ]
        texts = pa.array(words, pa.large_string()).take(tokens)

        def joined(limits: np.ndarray, texts: pa.Array = texts) -> pa.Array:
            return pc.binary_join(pa.LargeListArray.from_arrays(limits, texts), pa.scalar(" ", pa.large_string()))

        halves = joined(np.append(np.column_stack([starts, middles]).ravel(), ends[-1]).astype(np.int64))
        partner = (np.arange(count) + random.integers(1, NEIGHBOURHOOD, count)) % count
        abstracts = pc.binary_join_element_wise(
            halves.take(2 * np.arange(count)), halves.take(2 * partner + 1), pa.scalar(" ", pa.large_string())
        )
        ids = pa.array([f"synthetic-{generation}-{row}" for row in range(count)])
        columns = [ids, joined(bounds[: count + 1].astype(np.int64)), abstracts, real["year"], real["category"]]
        yield pa.table(columns, names=real.column_names).cast(real.schema)


def grow(reference: Path, target: Path, records: int = RECORDS, seed: int = 0) -> None:
    real = pa.concat_tables(pq.read_table(reference / "corpora" / f"arxiv-{name}.parquet") for name in ("cs", "astro"))
    real = real.sort_by([("category", "ascending"), ("id", "ascending")])
    real = real.set_column(0, "id", pa.array([f"real-{row}" for row in range(len(real))]).cast(real["id"].type))
    generations, part = _generations(real, seed), real
    with pq.ParquetWriter(target, real.schema, compression="zstd") as writer:
        while True:
            writer.write_table(part.slice(0, records), row_group_size=10_000)
            records -= len(part)
            if records <= 0:
                return
            part = next(generations)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("target", type=Path, help="the Parquet file to write")
    parser.add_argument("--records", type=int, default=RECORDS)
    options = parser.parse_args()
    grow(options.reference, options.target, options.records)
