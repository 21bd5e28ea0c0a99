"""Texts as arrays of token ids, cut into sentences. Patterns run once per distinct string, never per token."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from textstrata.core.corpus.arrays import from_numpy, strings, to_numpy
from textstrata.core.levels.languages import spaced
from textstrata.core.levels.threads import spans

BREAK = "\ue000"
"""Stands for a line break that ends a sentence, as after a heading."""

_BATCH = 2500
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
_CLOSED = regex.compile(r"(?r)[\p{Sentence_Terminal}…,;，]\W*$")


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
    number: dict[str, int] = {}

    @cache
    def numbers_of(chunk: str) -> bytes:
        forms = [chunk] if chunk.isalpha() else _TOKEN.findall(chunk)
        return array("i", [number.setdefault(form, len(number)) for form in forms]).tobytes()

    ids, sizes = [], []
    for span in spans(len(texts), _BATCH):
        split = pc.utf8_split_whitespace(strings(spaced(_mark_breaks(text), language) for text in texts[span]))
        chunks = split.flatten().dictionary_encode()
        pieces = [numbers_of(chunk) for chunk in chunks.dictionary.to_pylist()]
        offsets, numbers = np.cumsum([0, *map(len, pieces)]) // 4, np.frombuffer(b"".join(pieces), dtype=np.int32)
        expanded = pa.LargeListArray.from_arrays(from_numpy(offsets), from_numpy(numbers)).take(chunks.indices)
        ids.append(to_numpy(expanded.flatten()).astype(np.int32))
        sizes.append(np.diff(to_numpy(expanded.offsets)[to_numpy(split.offsets)]))
    forms, joined, starts = list(number), np.concatenate(ids), np.append(0, np.cumsum(np.concatenate(sizes)))
    return Tokens(forms, joined, starts, _sentence_openers(forms, joined, starts))


def _mark_breaks(text: str) -> str:
    """Mark the line breaks that end a sentence. One that merely wraps a full line does not."""
    lines = text.strip().splitlines()
    if len(lines) < 2:
        return text
    lines = [line.strip() for line in lines]
    # Verse and lists may have no punctuation at all; then every line counts.
    short = 0.6 * min(max(map(len, lines)), 70) if _ENDING.search(text) else len(text)
    marked = [f"{line} {BREAK}" if 0 < len(line) < short and not _CLOSED.match(line) else line for line in lines[:-1]]
    return " ".join([*marked, lines[-1]])


def _sentence_openers(forms: list[str], ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A word opens a sentence if it is a text's first, or follows an ending and is not in lower case."""
    word = np.array([is_word(form) for form in forms], dtype=bool)
    ending = np.array([not is_word(form) and bool(_ENDING.fullmatch(form)) for form in forms], dtype=bool)
    lower = np.array([form[0].islower() for form in forms], dtype=bool)
    opens = np.zeros(len(ids), dtype=bool)
    for span in spans(len(starts) - 1, _BATCH):
        bounds = starts[span.start : span.stop + 1]
        batch = ids[bounds[0] : bounds[-1]]
        places = np.flatnonzero(word[batch])
        text = np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))[places]
        first = np.diff(text, prepend=np.int32(-1)) > 0
        possible = np.flatnonzero(first | (np.diff(np.cumsum(ending[batch], dtype=np.int32)[places], prepend=0) > 0))
        in_lower = lower[batch[places[possible]]]
        # A writer who never capitalises still ends sentences.
        capitalises = np.bincount(text[possible], ~in_lower, len(bounds))[text[possible]] > 0
        opens[bounds[0] + places[possible[first[possible] | ~(in_lower & capitalises)]]] = True
    return opens
