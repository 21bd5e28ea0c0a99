"""Turn a shard's titles and abstracts into integers, straight from their Arrow buffers.

A token is `surface << GAP_BITS | gap`: which word it is, exactly as written, and what stands before it.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from textstrata.core.corpus.arrays import string_bytes, whole
from textstrata.core.corpus.stored import open_corpus
from textstrata.core.taxonomy.mining.counting import Table, Tally, empty_table, expect, inner, kernel, slot_of, table_of
from textstrata.core.taxonomy.packed import BASE, Rows, set_aside
from textstrata.core.taxonomy.words import LONGEST_FORMULA

GAP_BITS, GAP_MASK = 3, 7
SPACE, HYPHEN, DASH, CLOSING, PAUSE, BRACKET, SENTENCE, MARKUP = range(8)
"""No phrase crosses a gap from CLOSING (a bracket) up. MARKUP: in a tag, entity, address or copyright line."""

_OTHER, _LETTER, _BLANK, _HYPHEN, _DASH, _FULL_STOP, _OPENING, _CLOSING = range(8)
_DOLLAR, _BACKSLASH, _APOSTROPHE, _POINT, _PLUS, _SLASH, _COLON, _LESS, _AMPERSAND = b"$\\'.+/:<&"
_COPYRIGHT, _CURLY_APOSTROPHE = ord("©"), ord("’")
_LONGEST_COPYRIGHT_LINE = 300


class Texts(NamedTuple):
    titles: Rows
    abstracts: Rows


class Shard(NamedTuple):
    """Document d has its title from bounds[2d] and its abstract from bounds[2d + 1] to bounds[2d + 2]."""

    tokens: np.ndarray
    bounds: np.ndarray
    hidden: Rows
    """For each title and abstract, the places of words that no phrase may hold."""


class Tokenised(NamedTuple):
    """A shard in its own numbering, with the surfaces that the numbers stand for."""

    shard: Shard
    surfaces: Tally


def shards_of(table: pa.Table, size: int, stored_at: Path | None = None) -> Iterator[Texts]:
    """Views of the table's buffers. An empty table gives one empty shard.

    A stored corpus is mapped afresh for each shard, so that the pages already read do not stay in memory.
    """
    for start in range(0, max(table.num_rows, 1), size):
        part = (open_corpus(stored_at).table if stored_at else table).slice(start, size)
        yield Texts(*(Rows(*string_bytes(whole(part[column]))) for column in ("title", "text")))


@cache
def _character_kinds() -> np.ndarray:
    """By code point, for the planes that hold letters."""
    kinds = np.strings.isalnum(np.arange(0x32400, dtype=np.uint32).view("U1")).astype(np.uint8)
    kinds[0x300:0x370] = _LETTER
    for kind, characters in (
        (_LETTER, "_{}"),
        (_BLANK, " \t\r\n\xa0\u2009\u202f"),
        (_HYPHEN, "-‐‑"),
        (_DASH, "–"),
        (_FULL_STOP, ".?!"),
        (_OPENING, "(["),
        (_CLOSING, ")]"),
    ):
        kinds[[ord(character) for character in characters]] = kind
    return kinds


@inner
def _decode(text: np.ndarray, at: int) -> tuple[int, int]:
    """The code point that starts here, and its length in bytes."""
    code: Any = np.int64(text[at])
    if code < 0x80:
        return code, 1
    size = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0x7F >> size
    for step in range(1, size):
        code = code << 6 | text[min(at + step, len(text) - 1)] & 0x3F
    return min(code, 0x323FF), size


@inner
def _rare_piece(text: np.ndarray, at: int, end: int, kinds: np.ndarray, inside: int) -> int:
    """How many bytes from here belong to a word, when they are no ASCII letter. Follows words.WORD.

    `inside` is how many bytes the word has so far.
    """
    code, size = _decode(text, at)
    following = text[at + size] if at + size < end else 0
    if kinds[code] == _LETTER:
        return size
    if code == _BACKSLASH:
        return 2 if 32 < following < 127 else 0
    if code == _DOLLAR:
        for close in range(at + 1, min(at + LONGEST_FORMULA + 3, end)):
            if text[close] == _DOLLAR:
                return close - at + 1 if close > at + 1 and text[close - 1] != 32 else 0
            if not 32 <= text[close] < 127:
                break
    elif inside > 0 and code in (_APOSTROPHE, _CURLY_APOSTROPHE):
        return size if 97 <= following | 32 <= 122 else 0
    elif (inside > 0 and code == _AMPERSAND) or (inside == 1 and code == _SLASH):  # R&D, I/O
        return 1 if 65 <= text[at - 1] <= 90 and 65 <= following <= 90 else 0
    elif inside > 0 and code == _POINT:
        return 1 if 48 <= text[at - 1] <= 57 and 48 <= following <= 57 else 0
    return 0


@inner
def _scan(text: np.ndarray, at: int, end: int, kinds: np.ndarray, words: np.ndarray, keys: np.ndarray) -> int:
    """Write (start, end, gap) and a key for each word of one field, and return how many there are."""
    count, gap, markup_until, previous_end = 0, SENTENCE, 0, -1
    while at < end:
        start, key = at, np.uint64(0)
        while at < end:
            byte = text[np.uint64(at)]
            if byte < 0x80 and kinds[byte] == _LETTER:
                key = (key + np.uint64(byte)) * BASE
                at += 1
                continue
            size = 0 if byte == 32 else _rare_piece(text, at, end, kinds, at - start)
            closing = at > start and byte == _PLUS and at + 1 < end and text[at + 1] == _PLUS
            for _ in range(2 if closing else size):
                key = (key + np.uint64(text[at])) * BASE
                at += 1
            if not size:
                break
        if at > start:
            if start < markup_until:
                gap = MARKUP
            words[count, 0], words[count, 1], words[count, 2], keys[count] = start, at, gap, key
            count, gap, previous_end = count + 1, SPACE, at
            at += at < end and text[np.uint64(at)] == 32
            continue
        code, size = _decode(text, at)
        kind = kinds[code]
        if kind == _BLANK:
            gap = PAUSE if gap in (HYPHEN, DASH) else gap
        elif kind in (_HYPHEN, _DASH) and at == previous_end:
            gap = HYPHEN if kind == _HYPHEN else DASH
        elif code == _POINT and at == previous_end == words[max(count - 1, 0), 0] + 1 and 65 <= text[at - 1] <= 90:
            gap = CLOSING  # an initial, which ends nothing
        elif kind == _CLOSING or (kind == _HYPHEN and gap == CLOSING):
            gap = max(gap, CLOSING)
        elif kind == _HYPHEN and gap == HYPHEN:
            gap = DASH
        else:
            gap = max(gap, SENTENCE if kind == _FULL_STOP else BRACKET if kind == _OPENING else PAUSE)
            if code == _COPYRIGHT and end - at < _LONGEST_COPYRIGHT_LINE and count:
                markup_until = end
            elif code == _LESS or (code == _AMPERSAND and at != previous_end):
                markup_until = max(markup_until, at + 2 + (at + 1 < end and text[at + 1] == _SLASH))
            elif code == _SLASH and count and text[at - 1] == _COLON:
                markup_until = max(markup_until, at)
                while markup_until < end and text[markup_until] > 32:
                    markup_until += 1
        at += size
    return count


@inner
def _number(
    text: np.ndarray, words: np.ndarray, keys: np.ndarray, table: Table, seen: Tally, surfaces: int, tokens: np.ndarray
) -> int:
    """Write the words' tokens, add new surfaces to the so many seen, and return how many there are now."""
    (known, ids), (letters, offsets) = table, seen.examples
    for word in range(len(words)):
        expect(known, ids, keys[word])
    for word in range(len(words)):
        slot = slot_of(known, ids, keys[word])
        if ids[slot] < 0:
            known[slot], ids[slot], seen.keys[surfaces], seen.counts[surfaces] = keys[word], surfaces, keys[word], 0
            for step in range(words[word, 1] - words[word, 0]):
                letters[offsets[surfaces] + step] = text[words[word, 0] + step]
            offsets[surfaces + 1] = offsets[surfaces] + words[word, 1] - words[word, 0]
            surfaces += 1
        seen.counts[np.uint32(ids[slot])] += 1
        tokens[word] = ids[slot] << GAP_BITS | words[word, 2]
    return surfaces


@kernel
def _tokenise(texts: Texts, kinds: np.ndarray, longest_field: int) -> Tokenised:
    documents = len(texts.titles.offsets) - 1
    capacity = len(texts.titles.values) + len(texts.abstracts.values)  # pages that stay untouched cost nothing
    tokens, bounds = np.empty(capacity, np.int32), np.zeros(2 * documents + 1, np.int64)
    letters, offsets = np.empty(capacity, np.uint8), np.empty(capacity + 1, np.int64)
    surface_keys, counts = np.empty(capacity, np.uint64), np.empty(capacity, np.int64)
    words, keys = np.empty((longest_field, 3), np.int64), np.empty(longest_field, np.uint64)
    seen, table = Tally(surface_keys, counts, Rows(letters, offsets)), empty_table(1 << 16)
    surfaces = size = offsets[0] = 0
    for field in range(2 * documents):
        text, limits = texts.abstracts if field % 2 else texts.titles
        found = _scan(text, limits[field // 2], limits[field // 2 + 1], kinds, words, keys)
        if 2 * (surfaces + found) > len(table.keys):
            table = table_of(surface_keys[:surfaces], 2 * (surfaces + found))
        surfaces = _number(text, words[:found], keys, table, seen, surfaces, tokens[size:])
        size += found
        bounds[field + 1] = size
    written = Rows(letters[: offsets[surfaces]].copy(), offsets[: surfaces + 1].copy())
    tally = Tally(surface_keys[:surfaces].copy(), counts[:surfaces].copy(), written)
    return Tokenised(Shard(tokens[:size], bounds, Rows(np.zeros(0, np.int32), np.zeros_like(bounds))), tally)


def tokenise(texts: Texts) -> Tokenised:
    def read_only(field: Rows) -> Rows:  # one type of array, so one compilation
        values = field.values.view()
        values.flags.writeable = False
        return Rows(values, np.array(field.offsets))

    longest_field = max(int(field.lengths.max(initial=0)) for field in texts)
    shard, surfaces = _tokenise(Texts(*map(read_only, texts)), _character_kinds(), longest_field)
    return Tokenised(shard._replace(tokens=set_aside(shard.tokens)), surfaces)
