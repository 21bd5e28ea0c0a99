"""One numbering of the words of all shards, and what each way of writing a word means."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textstrata.core.corpus.arrays import to_numpy
from textstrata.core.taxonomy.english import MAY_CHANGE
from textstrata.core.taxonomy.mining.counting import Table, Tally, kernel, look_up, merge, renumbered, table_of
from textstrata.core.taxonomy.mining.tokens import GAP_BITS, GAP_MASK, Shard, Texts, Tokenised, tokenise
from textstrata.core.taxonomy.mining.workers import Workers, released
from textstrata.core.taxonomy.packed import BASE, Rows, Strings, offsets_of, returnable, set_aside
from textstrata.core.taxonomy.words import normal_form, plain

_READABLE = re.compile(r"[^\W_]+(?:['’.&/][^\W_]+)*(?:\+\+)?")
LONGEST_WORD = 40


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A surface is a word exactly as written ("Networks"). Surfaces are numbered commonest first, words sorted."""

    printed: list[str]
    uses: np.ndarray
    word_of: np.ndarray
    """By surface. Debris, such as a formula, has -1."""
    words: list[str]
    word_ids: dict[str, int]

    def among(self, words: Iterable[str]) -> np.ndarray:
        """By surface: whether it spells one of these normalised words."""
        marked = np.zeros(len(self.words) + 1, bool)
        marked[[self.word_ids[word] for word in words if word in self.word_ids]] = True
        return marked[self.word_of]

    def matching(self, pattern: str) -> np.ndarray:
        """By surface: whether it holds the pattern, in any case."""
        return _matching(self.printed_utf8, pattern)

    @cached_property
    def letter_keys(self) -> tuple[np.ndarray, np.ndarray]:
        """The key and scale of each surface's word, under which "data set" and "dataset" are one phrase."""
        keys, scales = self.vocabulary.fingerprints()
        return np.append(keys, BASE)[self.word_of], np.append(scales, BASE)[self.word_of]

    @cached_property
    def word_keys(self) -> tuple[np.ndarray, np.ndarray]:
        """The same with a space after each word, which keeps those two apart."""
        keys, scales = self.letter_keys
        space, scale = Strings.of([" "]).fingerprints()
        return keys * scale + space, scales * scale

    @cached_property
    def vocabulary(self) -> Strings:
        return Strings.of(self.words)

    @cached_property
    def printed_utf8(self) -> Rows:
        return Strings.of(self.printed).utf8

    @cached_property
    def eccentric(self) -> np.ndarray:
        """By surface: capitals where the word hardly ever has them, as in the "sUbgraph" of a punning acronym."""
        letters, offsets = self.printed_utf8
        initial = np.append(letters, 0)[offsets[:-1]] <= ord("Z")
        word_uses = np.bincount(self.word_of + 1, self.uses)[self.word_of + 1]
        return (self.capitals > initial) & (self.uses < 0.02 * word_uses)

    @cached_property
    def capitals(self) -> np.ndarray:
        """By surface: how many of its letters are A to Z."""
        letters, offsets = self.printed_utf8
        return np.diff(offsets_of((letters >= ord("A")) & (letters <= ord("Z")))[offsets])


def _matching(strings: Rows, pattern: str) -> np.ndarray:
    """Which strings hold the pattern, in any case."""
    array = pa.LargeStringArray.from_buffers(len(strings.offsets) - 1, *map(pa.py_buffer, strings[::-1]))
    return to_numpy(pc.match_substring_regex(array, pattern, ignore_case=True)).astype(bool)


def _lexicon(surfaces: Tally) -> Lexicon:
    printed = list(Strings(surfaces.examples))
    forms = [word.lower() for word in printed]
    for surface in np.flatnonzero(
        _matching(surfaces.examples, MAY_CHANGE) | (surfaces.examples.lengths > LONGEST_WORD)
    ).tolist():
        word = printed[surface] = plain(printed[surface])
        forms[surface] = normal_form(word) if len(word) <= LONGEST_WORD and _READABLE.fullmatch(word) else ""
    words = sorted(set(forms) - {""})
    ids = dict(zip(words, range(len(words)), strict=True))
    return Lexicon(printed, surfaces.counts, np.array([ids.get(form, -1) for form in forms], np.int32), words, ids)


@kernel
def _relabel(tokens: np.ndarray, new_ids: np.ndarray, relabelled: np.ndarray) -> np.ndarray:
    for at, token in enumerate(tokens):
        relabelled[at] = new_ids[np.uint32(token >> GAP_BITS)] << GAP_BITS | token & GAP_MASK
    return relabelled


def _surfaces_of(part: Tokenised) -> Tally:
    return part.surfaces


def _in_common_numbering(part: Tokenised, surfaces: Table) -> Shard:
    tokens = part.shard.tokens
    return part.shard._replace(tokens=_relabel(tokens, look_up(surfaces, part.surfaces.keys), returnable(len(tokens))))


def read_shards(texts: Iterable[Texts], workers: Workers) -> tuple[list[Any], Lexicon]:
    """Tokenise everything. The shards stay with the workers; what comes back are their handles and the lexicon."""
    parts = workers.keep(tokenise, texts)
    surfaces = merge(workers.map(_surfaces_of, parts))
    surfaces = surfaces.take(np.lexsort((surfaces.keys, -surfaces.counts)))
    shards = workers.keep(_in_common_numbering, released(parts), table_of(surfaces.keys, len(surfaces.keys)))
    return shards, _lexicon(surfaces)


def words_by_document(shard: Shard, word_of: np.ndarray, words: int) -> Rows:
    values, offsets = renumbered(Rows(shard.tokens >> GAP_BITS, shard.bounds[::2].copy()), word_of, words)
    return Rows(set_aside(values), offsets)
