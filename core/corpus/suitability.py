"""Which of the two analyses a corpus suits. Either can still be run on any corpus."""

import numpy as np

from textstrata.core.corpus.arrays import filled, values_at
from textstrata.core.corpus.model import Corpus

MOST_LEVELLED_TEXTS = 100_000
FEWEST_TAXONOMY_RECORDS = 100


def suits_levels(corpus: Corpus) -> bool:
    """It has texts, and either some levels or no sign of being a bibliography."""
    texts = int(filled(corpus.table["text"]).sum())
    if not 2 <= texts <= MOST_LEVELLED_TEXTS:
        return False
    return bool(filled(corpus.table["level"]).any()) or not _is_dated(corpus)


def suits_taxonomy(corpus: Corpus) -> bool:
    """It is a bibliography, or has enough unlevelled records for topics to recur, in a script that spaces its words."""
    if filled(corpus.table["level"]).any() or len(corpus) < (20 if _is_dated(corpus) else FEWEST_TAXONOMY_RECORDS):
        return False
    rows = np.linspace(0, len(corpus) - 1, 20).astype(int)
    sample = "".join(text[:200] for name in ("title", "text") for text in values_at(corpus.table[name], rows))
    return sample.count(" ") > len(sample) / 25


def _is_dated(corpus: Corpus) -> bool:
    return corpus.table["year"].null_count < len(corpus) / 2
