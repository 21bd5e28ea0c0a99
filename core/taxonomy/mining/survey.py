"""Measure how the corpus uses each candidate phrase: the evidence on which it is kept or dropped."""

from typing import NamedTuple

import numpy as np

from textstrata.core.prefetch import prefetch
from textstrata.core.taxonomy.mining.counting import inner, kernel
from textstrata.core.taxonomy.mining.matching import Mine
from textstrata.core.taxonomy.mining.spans import (
    BOUNDARY,
    Grammar,
    Wanted,
    is_closed,
    list_mentions,
    scratch_for,
    wanted,
)
from textstrata.core.taxonomy.mining.tokens import CLOSING, GAP_BITS, GAP_MASK, Shard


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


@inner
def _survey_field(
    tokens: np.ndarray, field: int, mentions: np.ndarray, roles: np.ndarray, is_in: np.ndarray, counts: np.ndarray
) -> None:
    for mention in range(len(mentions)):
        prefetch(counts, mentions[mention, 2] * counts.shape[1])
    for mention in range(len(mentions)):
        start, end, phrase = np.uint64(mentions[mention, 0]), mentions[mention, 1], np.uint64(mentions[mention, 2])
        after_gap, previous = tokens[start] & GAP_MASK >= CLOSING, np.uint32(tokens[np.int64(start) - 1] >> GAP_BITS)
        opened, after_in = after_gap | (roles[previous] & BOUNDARY != 0), is_in[previous] & ~after_gap
        closed = is_closed(tokens, end, roles)
        counts[phrase, _AFTER_IN] += after_in & closed
        counts[phrase, _USES] += 1
        counts[phrase, _OPENED] += opened
        counts[phrase, _CLOSED] += closed
        counts[phrase, _WHOLE] += opened & closed
        last = counts[phrase, _LAST_FIELD] - 1
        counts[phrase, _DOCUMENTS] += last >> 1 != field >> 1
        counts[phrase, _TITLES + field % 2] += last != field
        counts[phrase, _LAST_FIELD], counts[phrase, _RUN] = field + 1, counts[phrase, _RUN] * (last == field) + 1
        counts[phrase, _REPEATED] += (counts[phrase, _RUN] == 2) & field


@kernel
def _survey_into(shard: Shard, grammar: Grammar, is_in: np.ndarray, phrases: Wanted, counts: np.ndarray) -> None:
    scratch = scratch_for(shard, grammar)
    for field in range(len(shard.bounds) - 1):
        mentions = scratch.mentions[: list_mentions(shard, field, grammar, phrases, scratch)]
        _survey_field(shard.tokens, field, mentions, grammar.roles, is_in, counts)


def _survey(shard: Shard, grammar: Grammar, is_in: np.ndarray, phrases: Wanted) -> tuple[np.ndarray, np.ndarray]:
    """The phrases that the shard uses, and their counts."""
    counts = np.zeros((phrases.width, _RUN + 1), np.int32)
    _survey_into(shard, grammar, is_in, phrases, counts)
    used = np.flatnonzero(counts[:, _USES] > 0)
    return used, counts.take(used, axis=0)


@kernel
def _add_rows(total: np.ndarray, rows: np.ndarray, counts: np.ndarray) -> None:
    for place, row in enumerate(rows):
        for column in range(total.shape[1]):
            total[row, column] += counts[place, column]


def survey(mine: Mine, grammar: Grammar, keys: np.ndarray) -> Usage:
    total = np.zeros((len(keys), _LAST_FIELD), np.int64)
    for used, counts in mine.workers.map(_survey, mine.shards, grammar, mine.lexicon.among(["in"]), wanted(keys)):
        _add_rows(total, used, counts)
    return Usage(*total.T)
