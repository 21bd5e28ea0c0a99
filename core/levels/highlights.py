"""The hard words and long sentences of a text."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textstrata.core.levels.analysis import Analysis
from textstrata.core.levels.sentences import read_sentences

RARE_ONCE_IN = 200_000
LONG_SENTENCE_FACTOR = 1.5
SHORTEST_LONG_SENTENCE = 12


@dataclass(frozen=True)
class Piece:
    text: str
    rare: bool
    in_long_sentence: bool


def long_sentence(analysis: Analysis) -> int:
    """The number of words past which a sentence is long for this corpus."""
    usual = float(np.median(analysis.feature("sentence_length")))
    return max(SHORTEST_LONG_SENTENCE, round(LONG_SENTENCE_FACTOR * usual))


def highlight(text: str, language: str, most_words: int) -> tuple[Piece, ...]:
    """Pieces that join up to the text again. Names and numbers are never rare words."""
    marks, rarest_common = np.zeros((len(text), 2), dtype=bool), np.log10(1e9 / RARE_ONCE_IN)
    for sentence in read_sentences(text, language):
        marks[sentence.start : sentence.end, 1] = len(sentence.words) > most_words
        for word in sentence.words:
            marks[word.start : word.end, 0] = word.ordinary and word.zipf < rarest_common
    cuts = [0, *(1 + np.flatnonzero((marks[1:] != marks[:-1]).any(axis=1))), len(text)]
    return tuple(Piece(text[start:end], *marks[start].tolist()) for start, end in pairwise(cuts) if start < end)
