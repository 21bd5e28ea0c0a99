"""Which of the two analyses a corpus suits. Either can still be run on any corpus."""

import numpy as np

from textstrata.core.corpus.arrays import filled, values_at
from textstrata.core.corpus.model import Corpus

MOST_LEVELLED_TEXTS = 100_000
FEWEST_TAXONOMY_RECORDS = 100


def suits_levels(corpus: Corpus) -> bool:
    return not against_levels(corpus)


def suits_taxonomy(corpus: Corpus) -> bool:
    return not against_taxonomy(corpus)


def against_levels(corpus: Corpus) -> str:
    """Why it does not look like texts to level, or ""."""
    texts = int(filled(corpus.table["text"]).sum())
    if not 2 <= texts <= MOST_LEVELLED_TEXTS:
        return "it has fewer than two texts" if texts < 2 else f"it has more than {MOST_LEVELLED_TEXTS:,} texts"
    is_bibliography = _is_dated(corpus) and not filled(corpus.table["level"]).any()
    return "it has years and no levels, as a bibliography does" if is_bibliography else ""


def against_taxonomy(corpus: Corpus) -> str:
    """Why it does not look like material for a taxonomy, or ""."""
    if filled(corpus.table["level"]).any():
        return "it has levels, as reading texts do"
    if len(corpus) < (20 if _is_dated(corpus) else FEWEST_TAXONOMY_RECORDS):
        return "it has too few records for topics to recur"
    rows = np.linspace(0, len(corpus) - 1, 20).astype(int)
    sample = "".join(text[:200] for name in ("title", "text") for text in values_at(corpus.table[name], rows))
    return "" if sample.count(" ") > len(sample) / 25 else "its words are not set apart by spaces"


def _is_dated(corpus: Corpus) -> bool:
    return corpus.table["year"].null_count < len(corpus) / 2
