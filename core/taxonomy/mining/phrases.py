"""Count and match the phrases of one shard."""

from typing import NamedTuple

import numpy as np

from textstrata.core.taxonomy.mining.counting import (
    Table,
    Tally,
    empty_table,
    expect,
    inner,
    kernel,
    slot_of,
    table_of,
    take,
)
from textstrata.core.taxonomy.mining.cues import Cues, read_cues
from textstrata.core.taxonomy.mining.spans import Grammar, Wanted, is_closed, list_mentions, list_spans, scratch_for
from textstrata.core.taxonomy.mining.tokens import (
    GAP_MASK,
    SENTENCE,
    Shard,
)
from textstrata.core.taxonomy.packed import BASE, Rows

RUNNING_TEXT_WEIGHT = 8
"""A spelling in mid-sentence says more about a phrase's natural case than one in a title or after a full stop."""
NOUN_WEIGHT = 10
"""And one that ends a noun phrase says more than a modifier's: "cosmic rays", not "cosmic-ray flux"."""


class Matches(NamedTuple):
    by_document: Rows
    by_title: Rows
    uses: np.ndarray
    """(phrases, 2): all uses, and those that follow the word "in"."""
    sightings: np.ndarray
    """(pairs, 2): a phrase, and one that the text calls broader."""
    spellings: Tally
    """Each example is a phrase's number followed by its tokens."""


@kernel
def _keys_by_document(shard: Shard, grammar: Grammar, fields: int, length: int, longer: Wanted) -> np.ndarray:
    scratch, everything = scratch_for(shard, grammar), np.full(1, ~np.uint64(0))
    found, size = np.empty(len(shard.tokens) * grammar.longest, np.uint64), 0
    known, seen = empty_table(2 * len(scratch.keys))
    used, covered_until = np.empty(2 * len(scratch.keys), np.uint64), np.zeros(len(scratch.roles), np.int64)
    for document in range(len(shard.bounds) // 2):
        earlier = size
        for field in range(2 * document, 2 * document + fields):
            first = shard.bounds[field]
            for mention in range(list_mentions(shard, field, grammar, longer, scratch) if longer.width else 0):
                for at in range(scratch.mentions[mention, 0], scratch.mentions[mention, 1]):
                    covered_until[at - first] = max(covered_until[at - first], scratch.mentions[mention, 1])
            for span in range(list_spans(shard, field, grammar, everything, scratch)):
                start, end, key = scratch.mentions[span, 0], scratch.mentions[span, 1], scratch.keys[span]
                slot = slot_of(known, seen, key)
                if length in (0, end - start) and end > covered_until[start - first] and seen[slot] < 0:
                    known[slot], seen[slot], used[size - earlier], found[size] = key, 0, slot, key
                    size += 1
        for slot in used[: size - earlier]:
            seen[slot] = -1
    return found[:size]


def count_phrases(shard: Shard, grammar: Grammar, abstracts: bool, length: int, longer: Wanted) -> Tally:
    """In how many titles, or whole documents, each phrase stands where no `longer` one covers it.

    With a length other than 0, only phrases of that many words count.
    """
    keys, counts = np.unique(_keys_by_document(shard, grammar, 1 + abstracts, length, longer), return_counts=True)
    return Tally(keys, counts, Rows(np.zeros(0, np.int32), np.zeros(len(keys) + 1, np.int64)))


@inner
def _tally_spellings(
    tokens: np.ndarray, mentions: np.ndarray, roles: np.ndarray, in_title: bool, table: Table, tally: Tally, size: int
) -> int:
    """Add to a tally that has `size` entries so far, and return its new size."""
    (known, ids), (keys, weights, (examples, limits)) = table, tally
    for mention in range(len(mentions)):
        key = np.uint64(tokens[mentions[mention, 0]] | GAP_MASK) * BASE
        for at in range(mentions[mention, 0] + 1, mentions[mention, 1]):
            key = ((key ^ key >> np.uint64(31)) + np.uint64(tokens[at])) * BASE
        keys[size + mention] = key  # the tally's free end serves as scratch
        expect(known, ids, key)
    for mention, key in enumerate(keys[size : size + len(mentions)]):
        start, end = mentions[mention, 0], mentions[mention, 1]
        slot = slot_of(known, ids, key)
        if ids[slot] < 0:
            known[slot], ids[slot], keys[size], weights[size] = key, size, key, 0
            examples[limits[size]] = mentions[mention, 2]
            for at in range(start, end):
                examples[limits[size] + 1 + at - start] = tokens[at]
            examples[limits[size] + 1] &= ~GAP_MASK
            limits[size + 1] = limits[size] + 1 + end - start
            size += 1
        weight = 1 if in_title or tokens[start] & GAP_MASK == SENTENCE else RUNNING_TEXT_WEIGHT
        weights[ids[slot]] += weight * (NOUN_WEIGHT if is_closed(tokens, end, roles) else 1)
    return size


@kernel
def match_phrases(shard: Shard, grammar: Grammar, cues: Cues, phrases: Wanted) -> Matches:
    """Which of the phrases each document holds, in its title or abstract, and how they are spelled."""
    fields, scratch = len(shard.bounds) - 1, scratch_for(shard, grammar)
    capacity = len(shard.tokens) * grammar.longest + 1  # pages that stay untouched cost nothing
    values, by_field = np.empty(capacity, np.int32), np.zeros(fields + 1, np.int64)
    last_document, uses = np.full(phrases.width, -1, np.int32), np.zeros((phrases.width, 2), np.int32)
    examples = Rows(np.empty(capacity * (grammar.longest + 1), np.int32), np.empty(capacity, np.int64))
    tally, table = (
        Tally(np.empty(capacity, np.uint64), np.empty(capacity, np.int64), examples),
        empty_table(min(len(shard.tokens) // 32, 1 << 17)),
    )
    pairs = np.empty((capacity, 2), np.int32)
    size = spellings = sighted = examples.offsets[0] = 0
    for field in range(fields):
        mentions = scratch.mentions[: list_mentions(shard, field, grammar, phrases, scratch)]
        for mention in range(len(mentions)):
            phrase = values[size] = mentions[mention, 2]
            size += last_document[phrase] != field // 2
            last_document[phrase] = field // 2
        by_field[field + 1] = size
        if 2 * (spellings + len(mentions)) > len(table.keys):
            table = table_of(tally.keys[:spellings], 2 * (spellings + len(mentions)))
        spellings = _tally_spellings(shard.tokens, mentions, grammar.roles, field % 2 == 0, table, tally, spellings)
        sighted += read_cues(shard.tokens, mentions, cues, uses, pairs[sighted:])
    return Matches(
        Rows(values[:size].copy(), by_field[::2].copy()),
        take(Rows(values, by_field), np.arange(0, fields, 2)),
        uses,
        pairs[:sighted].copy(),
        Tally(tally.keys[:spellings].copy(), tally.counts[:spellings].copy(), take(examples, np.arange(spellings))),
    )
