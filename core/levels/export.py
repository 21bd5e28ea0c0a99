"""Reading levels as a table."""

import numpy as np
import pyarrow as pa

from textstrata.core.corpus.arrays import from_numpy, strings
from textstrata.core.corpus.model import Corpus
from textstrata.core.levels.results import Levelling


def levels_table(corpus: Corpus, levelling: Levelling) -> pa.Table:
    """A row for each text. `level` is always the best guess, and blank only if the corpus has no levels at all."""
    names = levelling.labels.names or ("",)
    return pa.table(
        {
            "id": corpus.table["id"],
            "title": corpus.table["title"],
            "level": strings(names[rank] for rank in levelling.predicted),
            "confidence": from_numpy(np.round(levelling.confidence, 3)),
            "known": from_numpy(levelling.labels.known),
            "unsure": from_numpy(levelling.unsure),
        }
    )
