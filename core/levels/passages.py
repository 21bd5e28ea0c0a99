"""A batch of tokenised texts, with the sums and counts that measurements are made from."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.levels.lexicon import MARK_CLASSES, Lexicon, word_classes
from textstrata.core.levels.tokens import Tokens

_BATCH_TOKENS = 120_000


class Passages:
    """Texts `first` to `last` of some tokens. Arrays named `token_*` include punctuation; the others hold words."""

    def __init__(self, tokens: Tokens, lexicon: Lexicon, first: int, last: int) -> None:
        span = slice(tokens.starts[first], tokens.starts[last])
        forms, opens = tokens.ids[span], tokens.opens[span]
        self.lexicon, self.size = lexicon, last - first
        self.classes = word_classes(lexicon.language)
        self.token_word = lexicon.word_of[forms]
        self.token_tag = lexicon.tags[opens.astype(np.intp), forms].astype(np.intp)
        self.token_text = np.repeat(np.arange(self.size), np.diff(tokens.starts[first : last + 1]))
        self.places = np.flatnonzero(self.token_tag >= MARK_CLASSES)
        self.word, self.tag = self.token_word[self.places], self.token_tag[self.places]
        self.text, self.opens = self.token_text[self.places], opens[self.places]
        self.sentence = np.cumsum(self.opens) - 1
        self.sentence_text = self.text[self.opens]
        self.sentence_lengths = np.bincount(self.sentence).astype(float)
        self.lengths = np.bincount(self.text, minlength=self.size)

    def mean(self, values: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
        """Each text's mean of a value per word, over all its words or those in a mask."""
        if among is None:
            return self.total(values) / np.maximum(self.lengths, 1)
        return self.total(values * among) / np.maximum(self.total(among), 1)

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.text, values, self.size)

    def in_sentence(self, values: np.ndarray) -> np.ndarray:
        """Each sentence's sum of a value per word."""
        return np.bincount(self.sentence, values, len(self.sentence_text))

    def over_sentences(self, values: np.ndarray) -> np.ndarray:
        """Each text's mean of a value per sentence."""
        return np.bincount(self.sentence_text, values, self.size) / np.maximum(self.sentence_counts, 1)

    def having(self, attribute: str, *values: object) -> np.ndarray:
        """The words whose class has one of these values of an attribute."""
        return np.array([getattr(each, attribute) in values for each in self.classes])[self.tag]

    @cached_property
    def sentence_counts(self) -> np.ndarray:
        return np.bincount(self.sentence_text, minlength=self.size)

    @cached_property
    def class_shares(self) -> np.ndarray:
        """(texts, classes): tokens of each class per word."""
        width = len(self.classes)
        counts = np.bincount(self.token_text * width + self.token_tag, minlength=self.size * width)
        return counts.reshape(-1, width) / np.maximum(self.lengths, 1)[:, None]

    @cached_property
    def after_mark(self) -> np.ndarray:
        """The words that open a sentence or follow punctuation."""
        return self.opens | (np.diff(self.places, prepend=0) > 1)

    @cached_property
    def opens_phrase(self) -> np.ndarray:
        """A phrase is a run of words whose classes form the same kind of phrase."""
        kind = np.unique([each.phrase for each in self.classes], return_inverse=True)[1][self.tag]
        return self.after_mark | (np.diff(kind, prepend=-1) != 0)

    @cached_property
    def previous_use(self) -> np.ndarray:
        """Where each word last occurred in its text, or -1."""
        keys = self.text * len(self.lexicon.words) + self.word
        order = np.argsort(keys, kind="stable")
        previous = np.full(len(keys), -1)
        repeats = np.flatnonzero(np.diff(keys[order]) == 0)
        previous[order[repeats + 1]] = order[repeats]
        return previous

    @cached_property
    def sentence_scores(self) -> np.ndarray:
        """(sentences, 8): the paper's three surface, three lexical and two syntactic scores."""
        lengths = self.sentence_lengths
        tags = np.zeros((len(lengths), len(self.classes)), dtype=bool)
        tags[self.sentence, self.tag] = True
        return np.column_stack(
            [
                lengths,
                self.in_sentence(self.lexicon.syllables[self.word]) / lengths,
                self.in_sentence(self.lexicon.letters[self.word]) / lengths,
                tags.sum(axis=1),
                self.in_sentence(self.having("role", "adjective")) / lengths,
                self.in_sentence(self.having("role", "noun")) / lengths,
                1 + self.in_sentence(self.having("nests", True)),
                self.in_sentence(self.opens_phrase),
            ]
        )

    def word_counts(self) -> csr_array:
        return tally(self.text, self.word, (self.size, len(self.lexicon.words)))

    def sentence_words(self) -> csr_array:
        """Which words each sentence holds."""
        return tally(self.sentence, self.word, (len(self.sentence_text), len(self.lexicon.words))).astype(bool)


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """How often each (row, column) pair occurs."""
    # Sorting packed integers is several times faster than letting SciPy sum the duplicates.
    keys, counts = np.unique(rows.astype(np.int64) << 32 | columns.astype(np.int64), return_counts=True)
    starts = np.searchsorted(keys, np.arange(shape[0] + 1) << 32).astype(np.int32)
    return csr_array((counts.astype(np.float32), keys.astype(np.int32), starts), shape=shape)


def batches(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Bounds of runs of whole texts, small enough that their working arrays stay in the processor's cache."""
    cuts = np.flatnonzero(np.diff(tokens.starts[:-1] // _BATCH_TOKENS)) + 1
    return pairwise([0, *cuts.tolist(), len(tokens.starts) - 1])
