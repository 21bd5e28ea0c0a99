"""What the wording says about breadth: "in computer vision", "tasks such as parsing", "parsing is a task"."""

from typing import NamedTuple

import numpy as np

from textstrata.core.taxonomy.mining.counting import inner
from textstrata.core.taxonomy.mining.lexicon import Lexicon
from textstrata.core.taxonomy.mining.tokens import CLOSING, GAP_BITS, GAP_MASK, SENTENCE

WITHIN, NARROWS, WIDENS = 1, 2, 4
_CUES = {
    WITHIN: "in|within",
    NARROWS: "such as|including|like|especially|particularly|specifically",
    WIDENS: "is a|is an|is one|are a|and other|type of|class of|task in|subfield",
}
MOST_WORDS_BETWEEN = 14
MOST_MENTIONS_BETWEEN = 3


class Cues(NamedTuple):
    codes: np.ndarray
    """By surface: a small number for the words of cues, 0 for all others."""
    kinds: np.ndarray
    """By the codes of two words in a row: the cues that end at the second."""


def cues_in(lexicon: Lexicon) -> Cues:
    words = ["", *sorted({word for cues in _CUES.values() for word in cues.replace("|", " ").split()})]
    codes, kinds = np.zeros(len(lexicon.words) + 1, np.uint8), np.zeros((len(words), len(words)), np.uint8)
    for code, word in enumerate(words):
        codes[lexicon.word_ids.get(word, -1)] = code * (word in lexicon.word_ids)
    for kind, cues in _CUES.items():
        for cue in cues.split("|"):
            first, _, last = cue.rpartition(" ")
            kinds[words.index(first) if first else slice(None), words.index(last)] |= kind
    return Cues(codes[lexicon.word_of], kinds)


@inner
def _cue_ending_at(tokens: np.ndarray, at: int, cues: Cues) -> int:
    return cues.kinds[cues.codes[np.uint32(tokens[at - 1] >> GAP_BITS)], cues.codes[np.uint32(tokens[at] >> GAP_BITS)]]


@inner
def read_cues(tokens: np.ndarray, mentions: np.ndarray, cues: Cues, uses: np.ndarray, pairs: np.ndarray) -> int:
    """Count one field's mentions (start, end, phrase) into `uses`, and write (narrower, broader) pairs.

    Returns the number of pairs. A pair is two nearby mentions in one sentence with a cue between them.
    """
    codes, kinds, size, next_cue = cues.codes, cues.kinds, 0, 0
    for first in range(len(mentions)):
        start, end, phrase = mentions[first, 0], mentions[first, 1], mentions[first, 2]
        uses[phrase, 0] += 1
        if tokens[start] & GAP_MASK < CLOSING:
            uses[phrase, 1] += _cue_ending_at(tokens, start - 1, cues) & WITHIN
        next_cue = max(next_cue, start)
        while next_cue < mentions[-1, 0] and not _cue_ending_at(tokens, next_cue, cues) & (NARROWS | WIDENS):
            next_cue += 1
        if next_cue - end >= MOST_WORDS_BETWEEN or next_cue >= mentions[-1, 0]:
            continue
        at, seen, previous, passed, reached = end, 0, 0, 0, end
        for second in range(first + 1, len(mentions)):
            begins, other = mentions[second, 0], mentions[second, 2]
            if begins < end:
                continue
            passed += begins >= reached
            reached = max(reached, mentions[second, 1])
            if begins - end > MOST_WORDS_BETWEEN or passed > MOST_MENTIONS_BETWEEN + 1:
                break
            while at < begins and tokens[at] & GAP_MASK != SENTENCE:
                code = codes[tokens[at] >> GAP_BITS]
                seen, previous, at = seen | kinds[previous, code], code, at + 1
            if tokens[at] & GAP_MASK == SENTENCE:
                break
            if seen & (NARROWS | WIDENS) and other != phrase and size < len(pairs):
                pairs[size, 0], pairs[size, 1] = (other, phrase) if seen & NARROWS else (phrase, other)
                size += 1
    return size
