"""Texts as arrays of token ids, cut into sentences. Patterns run once per distinct string, never per token."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from textstrata.core.corpus.arrays import from_numpy, strings, to_numpy
from textstrata.core.levels.languages import spaced

BREAK = "\ue000"
"""Stands for a line break that ends a sentence, as after a heading."""

_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Messrs|Dr|Prof|St|Mt|Jr|Sr|Sra|Rev|Gen|Col|Capt|Lt|Sgt|Gov|Sen|Hon|Mme|Mlle|Fig|fig|Vol|vol|Nr"
    "|vs|cf|pp|approx|bzw|Jan|Feb|Aug|Sept|Oct|Nov|Dec|MR|MRS|DR"
)
_TOKEN = regex.compile(
    rf"(?:{_ABBREVIATIONS})\.|(?:\p{{L}}\.){{2,}}(?!\p{{Ll}})|[A-HJ-Z]\.$"
    r"|\d+(?:[.,:]\d+)+"
    r"|[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d]*"
    r"(?:(?:['’‘ʼ`´]|\.(?=(?:com|org|net|edu|gov|co|uk)\b))[\p{L}\p{M}]+)*"
    r"|\.{2,}|-{2,}|[^\s\p{Cf}\p{Cc}]"
)
_ENDING = regex.compile(rf"[\p{{Sentence_Terminal}}…{BREAK}]+")


@dataclass(frozen=True)
class Tokens:
    """Text d is `forms[i] for i in ids[starts[d]:starts[d + 1]]`. `opens` marks each sentence's first word."""

    forms: list[str]
    ids: np.ndarray
    starts: np.ndarray
    opens: np.ndarray


def is_word(form: str) -> bool:
    return form[0].isalnum()


def tokenise(texts: Sequence[str], language: str) -> Tokens:
    split = pc.utf8_split_whitespace(strings(spaced(_mark_breaks(text), language) for text in texts))
    chunks = split.flatten().dictionary_encode()
    pieces = [[chunk] if chunk.isalpha() else _TOKEN.findall(chunk) for chunk in chunks.dictionary.to_pylist()]
    forms = sorted({form for piece in pieces for form in piece})
    number = {form: index for index, form in enumerate(forms)}
    numbers = np.array([number[form] for piece in pieces for form in piece], dtype=np.int32)
    numbered = pa.LargeListArray.from_arrays(from_numpy(np.cumsum([0, *map(len, pieces)])), from_numpy(numbers))
    expanded = numbered.take(chunks.indices)
    ids, starts = to_numpy(expanded.flatten()), to_numpy(expanded.offsets)[to_numpy(split.offsets)]
    return Tokens(forms, ids, starts, _sentence_openers(forms, ids, starts))


def _mark_breaks(text: str) -> str:
    """Mark the line breaks that end a sentence. One that merely wraps a full line does not."""
    lines = [line.strip() for line in text.splitlines()]
    if len(lines) < 2:
        return text
    # Verse and lists may have no punctuation at all; then every line counts.
    short = 0.6 * min(max(map(len, lines)), 70) if _ENDING.search(text) else len(text)
    marked = [
        f"{line} {BREAK}" if len(line) < short and not line.endswith((",", ";", "，")) else line for line in lines
    ]
    return " ".join(marked)


def _sentence_openers(forms: list[str], ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A word opens a sentence if it is a text's first, or follows an ending and is not in lower case."""
    word = np.array([is_word(form) for form in forms], dtype=bool)
    ending = np.array([not is_word(form) and bool(_ENDING.fullmatch(form)) for form in forms], dtype=bool)
    lower = np.array([form[0].islower() for form in forms], dtype=bool)
    places = np.flatnonzero(word[ids])
    endings_before = np.cumsum(ending[ids], dtype=np.int32)[places]
    follows = np.diff(endings_before, prepend=np.int32(0)) > 0
    bounds = np.searchsorted(places, starts)
    in_lower = lower[ids[places]]
    opens = np.zeros(len(ids), dtype=bool)
    for first, last in pairwise(bounds):
        if first < last:
            after = first + np.flatnonzero(follows[first:last])
            # A writer who never capitalises still ends sentences.
            capitalises = not in_lower[first] or not in_lower[after].all()
            opens[places[after[~in_lower[after]] if capitalises else after]] = True
            opens[places[first]] = True
    return opens
