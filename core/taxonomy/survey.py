"""Measure how the corpus uses each candidate phrase: the evidence on which it is kept or dropped."""

from typing import NamedTuple

import numpy as np

from textstrata.core.taxonomy.counting import Table, kernel, slot_of, table_of
from textstrata.core.taxonomy.matching import Mine
from textstrata.core.taxonomy.phrases import BOUNDARY, Grammar, is_closed, list_spans, room_for_spans
from textstrata.core.taxonomy.tokens import CLOSING, GAP_BITS, GAP_MASK, Shard


class Usage(NamedTuple):
    """Counts by phrase."""

    uses: np.ndarray
    opened: np.ndarray
    """Uses that follow punctuation or a word that is no part of a term."""
    closed: np.ndarray
    """Uses that such a boundary follows."""
    whole: np.ndarray
    """Uses with a boundary on both sides."""
    after_in: np.ndarray
    """Those of them that follow "in"."""
    documents: np.ndarray
    titles: np.ndarray
    abstracts: np.ndarray
    repeated: np.ndarray
    """Abstracts that use it more than once."""


_USES, _OPENED, _CLOSED, _WHOLE, _AFTER_IN, _DOCUMENTS, _TITLES, _ABSTRACTS, _REPEATED, _LAST_FIELD, _RUN = range(11)


@kernel
def _survey(shard: Shard, grammar: Grammar, is_in: np.ndarray, phrases: Table, width: int) -> np.ndarray:
    counts, spans = np.zeros((width, _RUN + 1), np.int32), room_for_spans(shard, grammar)
    tokens, roles = shard.tokens, grammar.roles
    for field in range(len(shard.bounds) - 1):
        for span in range(list_spans(shard, field, grammar, spans)):
            phrase = phrases.values[slot_of(phrases.keys, phrases.values, spans.keys[span])]
            if phrase < 0:
                continue
            start, end = spans.starts[span], spans.ends[span]
            opened = tokens[start] & GAP_MASK >= CLOSING or roles[tokens[start - 1] >> GAP_BITS] & BOUNDARY != 0
            after_in = tokens[start] & GAP_MASK < CLOSING and is_in[tokens[start - 1] >> GAP_BITS]
            closed = is_closed(tokens, end, roles)
            counts[phrase, _AFTER_IN] += after_in & closed
            counts[phrase, _USES] += 1
            counts[phrase, _OPENED] += opened
            counts[phrase, _CLOSED] += closed
            counts[phrase, _WHOLE] += opened & closed
            last = counts[phrase, _LAST_FIELD] - 1
            if last != field:
                counts[phrase, _DOCUMENTS] += last >> 1 != field >> 1
                counts[phrase, _TITLES + field % 2] += 1
                counts[phrase, _LAST_FIELD], counts[phrase, _RUN] = field + 1, 0
            counts[phrase, _RUN] += 1
            counts[phrase, _REPEATED] += (counts[phrase, _RUN] == 2) & field
    return counts


def survey(mine: Mine, grammar: Grammar, keys: np.ndarray) -> Usage:
    total = np.zeros((len(keys), _RUN + 1), np.int64)
    for counts in mine.workers.map(
        _survey, mine.shards, grammar, mine.lexicon.among(["in"]), table_of(keys, 2 * len(keys)), len(keys)
    ):
        total += counts
    return Usage(*total.T[:_LAST_FIELD].copy())
