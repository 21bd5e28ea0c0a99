"""Which runs of words are phrases. A phrase is known by a 64-bit key made from its words."""

from typing import NamedTuple

import numpy as np

from textstrata.core.taxonomy.mining.counting import Table, expect, inner, kernel, slot_of, table_of
from textstrata.core.taxonomy.mining.tokens import (
    BRACKET,
    CLOSING,
    DASH,
    GAP_BITS,
    GAP_MASK,
    HYPHEN,
    MARKUP,
    PAUSE,
    Shard,
)
from textstrata.core.taxonomy.packed import BASE

STARTS, CONTINUES, ENDS, ALONE, IN_COMPOUND, BOUNDARY = (1 << bit for bit in range(6))
"""What a word may do in a phrase. IN_COMPOUND: start or continue one, if hyphenated ("in-context learning")."""
ANYWHERE = STARTS | CONTINUES | ENDS


class Grammar(NamedTuple):
    """Which runs of words count as phrases, and their keys. The arrays go by surface."""

    keys: np.ndarray
    scales: np.ndarray
    roles: np.ndarray
    longest: int


class Wanted(NamedTuple):
    """Phrases to look for. The sieve, a bit for each hash, turns most other keys away without a cache miss."""

    table: Table
    sieve: np.ndarray
    width: int


class Scratch(NamedTuple):
    """Room for one field. `mentions` has rows (start, end, phrase), ordered by start and then by end."""

    mentions: np.ndarray
    keys: np.ndarray
    roles: np.ndarray
    lengths: np.ndarray
    growing: np.ndarray
    partial: np.ndarray


@inner
def _sieve_place(sieve: np.ndarray, key: np.uint64) -> tuple[np.uint64, np.uint64]:
    mixed = key * BASE
    return mixed >> np.uint64(32) & np.uint64(len(sieve) - 1), mixed >> np.uint64(58)


@kernel
def _fill_sieve(sieve: np.ndarray, keys: np.ndarray) -> np.ndarray:
    for key in keys:
        word, bit = _sieve_place(sieve, key)
        sieve[word] |= np.uint64(1) << bit
    return sieve


def wanted(keys: np.ndarray) -> Wanted:
    table = Table(*map(np.array, table_of(keys, len(keys))))  # onto huge pages, as in counting.transposed
    return Wanted(table, _fill_sieve(np.zeros(len(table.keys) // 8, np.uint64), keys), len(keys))


@inner
def is_closed(tokens: np.ndarray, end: int, roles: np.ndarray) -> bool:
    """Whether a noun phrase can end here: at punctuation, or before a word that is no part of a term."""
    if end + 1 < len(tokens) and tokens[end] & GAP_MASK == BRACKET and tokens[end + 1] & GAP_MASK == CLOSING:
        end += 1  # "vision-language (VL) model" goes on
    return end == len(tokens) or (tokens[end] & GAP_MASK >= PAUSE) | (roles[tokens[end] >> GAP_BITS] & BOUNDARY != 0)


@kernel
def scratch_for(shard: Shard, grammar: Grammar) -> Scratch:
    words = 1
    for field in range(len(shard.bounds) - 1):
        words = max(words, shard.bounds[field + 1] - shard.bounds[field] + 1)
    spans = words * grammar.longest
    return Scratch(
        np.empty((spans, 3), np.int64),
        np.empty(spans, np.uint64),
        np.empty(words, np.uint8),
        np.empty(words, np.uint32),
        np.empty(words, np.uint32),
        np.empty((grammar.longest + 1, words), np.uint64),
    )


@inner
def _roles_in_context(shard: Shard, field: int, by_surface: np.ndarray, roles: np.ndarray) -> None:
    """Narrow each word's roles by the gaps around it. No phrase starts or ends inside a hyphenated compound."""
    first, after = shard.bounds[field], CLOSING
    for at in range(shard.bounds[field + 1] - first - 1, -1, -1):
        token = shard.tokens[np.uint64(first + at)]
        role, gap = by_surface[np.uint32(token >> GAP_BITS)], token & GAP_MASK
        tied_before, tied_after = (gap >= HYPHEN) & (gap <= DASH), (after >= HYPHEN) & (after <= DASH)
        role |= (STARTS | CONTINUES) * ((role & IN_COMPOUND != 0) & (tied_before | tied_after))
        barred = (STARTS | ALONE) * (tied_before | (gap == MARKUP)) | (ENDS | ALONE) * tied_after
        roles[np.uint64(at)] = role & ~(barred | (STARTS | CONTINUES) * (after >= CLOSING))
        after = gap
    for hidden in shard.hidden.values[shard.hidden.offsets[field] : shard.hidden.offsets[field + 1]]:
        roles[hidden] = 0


@inner
def list_spans(shard: Shard, field: int, grammar: Grammar, sieve: np.ndarray, scratch: Scratch) -> int:
    """Write the start, end and key of each phrase that passes the sieve, and return their number.

    All phrases grow by a word at a time, with no branch on the text: mispredicting those took most of the time.
    """
    mentions, keys, roles, lengths, growing, partial = scratch
    first, size = shard.bounds[field], shard.bounds[field + 1] - shard.bounds[field]
    _roles_in_context(shard, field, grammar.roles, roles)
    alive = 0
    for at in range(size):
        growing[np.uint64(alive)], lengths[at], partial[0, at] = at, 0, 0
        alive += roles[at] & (STARTS | ALONE) != 0
    for length in range(grammar.longest):
        ending, going_on = (ENDS, CONTINUES) if length else (ALONE, STARTS)
        before, alive = alive, 0
        for place in range(before):
            start = growing[place]
            role = roles[np.uint64(start + length)]
            surface = np.uint32(shard.tokens[np.uint64(first + start + length)] >> GAP_BITS)
            key = partial[length, start] * grammar.scales[surface] + grammar.keys[surface]
            word, bit = _sieve_place(sieve, key)
            lengths[start] |= (np.int64(sieve[word] >> bit) & (role & ending != 0)) << length
            partial[length + 1, start], growing[np.uint64(alive)] = key, start
            alive += role & going_on != 0
    alive = count = 0
    for at in range(size):
        growing[np.uint64(alive)] = at
        alive += lengths[at] != 0
    for start in growing[:alive]:
        left, length = np.int64(lengths[start]), 1
        while left:
            row = np.uint64(count)
            mentions[row, 0], mentions[row, 1], keys[row] = (
                first + start,
                first + start + length,
                partial[length, start],
            )
            count, left, length = count + int(left & 1), left >> 1, length + 1
    return count


@inner
def list_mentions(shard: Shard, field: int, grammar: Grammar, phrases: Wanted, scratch: Scratch) -> int:
    """Write the field's mentions of the phrases, and return their number."""
    mentions, (known, ids), count = scratch.mentions, phrases.table, 0
    spans = list_spans(shard, field, grammar, phrases.sieve, scratch)
    for span in range(spans):
        expect(known, ids, scratch.keys[span])
    for span in range(spans):
        phrase, row = ids[slot_of(known, ids, scratch.keys[span])], np.uint64(count)
        mentions[row, 0], mentions[row, 1], mentions[row, 2] = mentions[span, 0], mentions[span, 1], phrase
        count += phrase >= 0
    return count
