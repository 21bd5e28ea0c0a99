"""What texts share besides whole words: pairs of words, parts of words, and patterns of word classes.

These are too many to list by spelling, so each is known by a hash.
"""

from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.levels.lexicon import Lexicon
from textstrata.core.levels.passages import Passages, tally

_BITS = 22
BUCKETS = 2**_BITS


class TermFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._hashes = np.array([crc32(word.encode()) for word in lexicon.words], dtype=np.uint64)
        by_character = lexicon.language in ("zh", "ja", "ko")
        parts = [
            (index, crc32(part.encode()) % BUCKETS)
            for index in np.flatnonzero(lexicon.is_word).tolist()
            for word in [lexicon.words[index]]
            for part in (word if by_character else (f"{word[:4]}-", f"-{word[-3:]}"))
        ]
        words, buckets = np.array(parts, dtype=np.int64).reshape(-1, 2).T
        self._part_buckets, columns = np.unique(buckets.astype(np.int32), return_inverse=True)
        self._parts = tally(words, columns, (len(lexicon.words), len(self._part_buckets)))

    def find(self, texts: Passages, word_counts: csr_array) -> dict[str, csr_array]:
        """For each kind of term, (texts, BUCKETS): which texts hold which."""
        parts = word_counts @ self._parts
        found = {
            "parts": csr_array((parts.data, self._part_buckets[parts.indices], parts.indptr), (texts.size, BUCKETS)),
            "pairs": _runs(texts, self._hashes[texts.token_word], 2),
            "patterns": _runs(texts, texts.token_tag.astype(np.uint64), 3),
        }
        return {kind: each.astype(bool) for kind, each in found.items()}


def _runs(texts: Passages, symbols: np.ndarray, length: int) -> csr_array:
    """Count the runs of `length` tokens, by a multiplicative hash."""
    count = max(len(symbols) - length + 1, 0)
    keys = np.zeros(count, dtype=np.uint64)
    for offset in range(length):
        keys = (keys + symbols[offset : offset + count] + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    inside = texts.token_text[:count] == texts.token_text[length - 1 :]
    return tally(texts.token_text[:count][inside], keys[inside] >> np.uint64(64 - _BITS), (texts.size, BUCKETS))
