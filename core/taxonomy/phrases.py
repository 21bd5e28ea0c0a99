"""Find, count and match the phrases of one shard. A phrase is known by a 64-bit key made from its words."""

from typing import NamedTuple

import numpy as np

from textstrata.core.taxonomy.counting import Table, Tally, empty_table, inlined, kernel, slot_of, table_of, take
from textstrata.core.taxonomy.cues import Cues, read_cues
from textstrata.core.taxonomy.packed import BASE, Rows
from textstrata.core.taxonomy.tokens import (
    BRACKET,
    CLOSING,
    DASH,
    GAP_BITS,
    GAP_MASK,
    HYPHEN,
    MARKUP,
    PAUSE,
    SENTENCE,
    Shard,
)

STARTS, CONTINUES, ENDS, ALONE, IN_COMPOUND, BOUNDARY = (1 << bit for bit in range(6))
"""What a word may do in a phrase. IN_COMPOUND: start or continue one, if hyphenated ("in-context learning")."""
ANYWHERE = STARTS | CONTINUES | ENDS

RUNNING_TEXT_WEIGHT = 8
"""A spelling in mid-sentence says more about a phrase's natural case than one in a title or after a full stop."""
NOUN_WEIGHT = 6
"""And one that ends a noun phrase says more than a modifier's: "cosmic rays", not "cosmic-ray flux"."""


class Grammar(NamedTuple):
    """Which runs of words count as phrases, and their keys. The arrays go by surface."""

    keys: np.ndarray
    scales: np.ndarray
    roles: np.ndarray
    longest: int
    weighs_spellings: bool = False


class Spans(NamedTuple):
    """The phrases of one field, ordered by start and then by end."""

    starts: np.ndarray
    ends: np.ndarray
    keys: np.ndarray


class Matches(NamedTuple):
    by_document: Rows
    by_title: Rows
    uses: np.ndarray
    """(phrases, 2): all uses, and those that follow the word "in"."""
    sightings: np.ndarray
    """(pairs, 2): a phrase, and one that the text calls broader."""
    spellings: Tally
    """Each example is a phrase's number followed by its tokens."""


@inlined
def _hyphenated(token: int) -> bool:
    return HYPHEN <= token & GAP_MASK <= DASH


@inlined
def is_closed(tokens: np.ndarray, end: int, roles: np.ndarray) -> bool:
    """Whether a noun phrase can end here: at punctuation, or before a word that is no part of a term."""
    if end + 1 < len(tokens) and tokens[end] & GAP_MASK == BRACKET and tokens[end + 1] & GAP_MASK == CLOSING:
        end += 1  # "vision-language (VL) model" goes on
    return end == len(tokens) or tokens[end] & GAP_MASK >= PAUSE or roles[tokens[end] >> GAP_BITS] & BOUNDARY != 0


@kernel
def room_for_spans(shard: Shard, grammar: Grammar) -> Spans:
    size = 0
    for field in range(len(shard.bounds) - 1):
        size = max(size, (shard.bounds[field + 1] - shard.bounds[field]) * grammar.longest)
    return Spans(np.empty(size + 1, np.int64), np.empty(size + 1, np.int64), np.empty(size + 1, np.uint64))


@kernel
def list_spans(shard: Shard, field: int, grammar: Grammar, spans: Spans) -> int:
    """Fill in the field's phrases and return their number. None starts or ends inside a hyphenated compound."""
    tokens, limit, count = shard.tokens, shard.bounds[field + 1], 0
    word_keys, scales, roles, longest, _ = grammar
    starts, ends, keys = spans
    for start in range(shard.bounds[field], limit):
        token = tokens[np.uint64(start)]
        surface = np.uint64(token >> GAP_BITS)
        role = roles[surface]
        if not role & (STARTS | ALONE | IN_COMPOUND) or _hyphenated(token) or token & GAP_MASK == MARKUP:
            continue
        key, end = word_keys[surface], start + 1
        may_end = role & ALONE != 0
        while True:
            following = tokens[np.uint64(end)] if end < limit else CLOSING
            joined = _hyphenated(following)
            starts[np.uint64(count)], ends[np.uint64(count)], keys[np.uint64(count)] = start, end, key
            count += may_end & (not joined)
            if following & GAP_MASK >= CLOSING or end - start == longest:
                break
            in_compound = role & IN_COMPOUND != 0 and (joined or _hyphenated(token))
            if not (role & (STARTS if end == start + 1 else CONTINUES) or in_compound):
                break
            token, surface = following, np.uint64(following >> GAP_BITS)
            role, key, end = roles[surface], key * scales[surface] + word_keys[surface], end + 1
            may_end = role & ENDS != 0
    return count


@kernel
def _keys_by_document(shard: Shard, grammar: Grammar, fields: int, length: int, longer: Table) -> np.ndarray:
    spans, size = room_for_spans(shard, grammar), 0
    found = np.empty(len(shard.tokens) * grammar.longest, np.uint64)
    known, last_document = empty_table(2 * len(spans.keys))
    used = np.empty(2 * len(spans.keys), np.uint64)
    for document in range(len(shard.bounds) // 2):
        first = size
        for field in range(2 * document, 2 * document + fields):
            covered_until = 0
            count = list_spans(shard, field, grammar, spans)
            ahead = 0
            for span in range(count):
                start, end, key = spans.starts[span], spans.ends[span], spans.keys[span]
                if length and end - start != length:
                    continue
                while length and ahead < count and spans.starts[ahead] <= start:
                    if longer.values[slot_of(longer.keys, longer.values, spans.keys[ahead])] >= 0:
                        covered_until = max(covered_until, spans.ends[ahead])
                    ahead += 1
                slot = slot_of(known, last_document, key)
                if end > covered_until and last_document[slot] < 0:
                    known[slot], last_document[slot], used[size - first], found[size] = key, document, slot, key
                    size += 1
        for slot in used[: size - first]:
            last_document[slot] = -1
    return found[:size]


def count_phrases(shard: Shard, grammar: Grammar, abstracts: bool, length: int, longer: Table) -> Tally:
    """In how many titles, or whole documents, each phrase stands.

    With a length other than 0, only phrases of that many words count, and only where no `longer` one covers them.
    """
    keys, counts = np.unique(_keys_by_document(shard, grammar, 1 + abstracts, length, longer), return_counts=True)
    return Tally(keys, counts, Rows(np.zeros(0, np.int32), np.zeros(len(keys) + 1, np.int64)))


@kernel
def match_phrases(shard: Shard, grammar: Grammar, cues: Cues, phrases: Table, width: int) -> Matches:
    """Which of the phrases each document holds, in its title or abstract, and how they are spelled."""
    tokens, documents = shard.tokens, len(shard.bounds) // 2
    spans, capacity = room_for_spans(shard, grammar), len(tokens) * grammar.longest
    values, offsets = np.empty(capacity, np.int32), np.zeros(documents + 1, np.int64)
    last_document, by_field = np.full(width, -1, np.int32), np.zeros(2 * documents + 1, np.int64)
    keys, weights = np.empty(capacity, np.uint64), np.empty(capacity, np.int64)
    examples, limits = np.empty(capacity * (grammar.longest + 1), np.int32), np.zeros(capacity + 1, np.int64)
    known, ids = empty_table(1 << 14)
    mentions, pairs, sighted = np.empty((len(spans.keys), 3), np.int64), np.empty((capacity, 2), np.int32), 0
    uses, size, spellings = np.zeros((width, 2), np.int32), 0, 0
    for field in range(2 * documents):
        count, mentioned = list_spans(shard, field, grammar, spans), 0
        if 2 * (spellings + count) > len(known):
            known, ids = table_of(keys[:spellings], 2 * (spellings + count))
        for span in range(count):
            phrase = phrases.values[slot_of(phrases.keys, phrases.values, spans.keys[span])]
            if phrase < 0:
                continue
            if last_document[phrase] != field // 2:
                last_document[phrase], values[size] = field // 2, phrase
                size += 1
            start, end = spans.starts[span], spans.ends[span]
            mentions[mentioned, 0], mentions[mentioned, 1], mentions[mentioned, 2] = start, end, phrase
            mentioned += 1
            key = np.uint64(tokens[start] | GAP_MASK) * BASE
            for at in range(start + 1, end):
                key = ((key ^ key >> np.uint64(31)) + np.uint64(tokens[at])) * BASE
            slot = slot_of(known, ids, key)
            if ids[slot] < 0:
                known[slot], ids[slot], keys[spellings], weights[spellings] = key, spellings, key, 0
                examples[limits[spellings]] = phrase
                for at in range(start, end):
                    examples[limits[spellings] + 1 + at - start] = tokens[at]
                examples[limits[spellings] + 1] &= ~GAP_MASK
                spellings += 1
                limits[spellings] = limits[spellings - 1] + 1 + end - start
            running = field % 2 == 1 and tokens[start] & GAP_MASK != SENTENCE
            closed = is_closed(tokens, end, grammar.roles)
            weight = (RUNNING_TEXT_WEIGHT if running else 1) * (NOUN_WEIGHT if closed else 1)
            weights[ids[slot]] += weight if grammar.weighs_spellings else 1
        sighted += read_cues(tokens, mentions[:mentioned], cues, uses, pairs[sighted:])
        offsets[field // 2 + 1] = by_field[field + 1] = size
    written = Rows(examples[: limits[spellings]].copy(), limits[: spellings + 1].copy())
    tally = Tally(keys[:spellings].copy(), weights[:spellings].copy(), written)
    titles = take(Rows(values, by_field), np.arange(0, 2 * documents, 2))
    return Matches(Rows(values[:size].copy(), offsets), titles, uses, pairs[:sighted].copy(), tally)
