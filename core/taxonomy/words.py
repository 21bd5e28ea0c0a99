"""What a word is, and the one form under which it is indexed and searched."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from textstrata.core.taxonomy.english import american, singular

LONGEST_FORMULA = 80

# Inline LaTeX belongs to the word it touches, so that "Ly$\alpha$" and "$k$-means" survive and "\rm" is seen for what
# it is. tokens.py finds the same words in bulk.
_PIECE = rf"(?:[\w\u0300-\u036f{{}}]|\\[!-~]|\$[ -#%-~]{{0,{LONGEST_FORMULA}}}[!-#%-~]\$)"
WORD = re.compile(
    rf"(?:[A-Z]/(?=[A-Z]))?{_PIECE}(?:{_PIECE}|['’](?=[a-zA-Z])|(?<=[A-Z])&(?=[A-Z])|(?<=[0-9])\.(?=[0-9]))*(?:\+\+)?"
)
_BETWEEN_WORDS = re.compile(r"\s+|[-‐‑–]|--")

_ACCENTS = {"'": "\u0301", "`": "\u0300", '"': "\u0308", "^": "\u0302", "~": "\u0303", "c{": "\u0327", "v{": "\u030c"}
_ACCENTED = re.compile(r"""\\(['`"^~]|[cv]\{)\{?([a-zA-Z])""")
_STYLE = re.compile(r"\\(?:text[a-z]*|emph|math[a-z]+|underline)\{")
_COMMAND = re.compile(r"\\([a-zA-Z]+)")
_GROUPING = str.maketrans("", "", "${}")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "’": "'"})
_LONE_GREEK = re.compile(r"(?<![α-ω])[α-ω](?![α-ω])")


def _letter_name(letter: re.Match[str]) -> str:
    """So that "γ-ray" is "gamma-ray"."""
    return unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lambda")


def _greek(command: re.Match[str]) -> str:
    name = command[1].upper().removeprefix("VAR").replace("LAMBDA", "LAMDA")
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if command[1][0].isupper() else 'SMALL'} LETTER {name}")
    except KeyError:
        return command[0]


def plain(written: str) -> str:
    """A word as it would be printed: LaTeX accents, Greek letters and styles are rendered, other commands stay."""
    if written.isalnum():
        return written
    if "\\" in written:
        written = _ACCENTED.sub(lambda accent: accent[2] + _ACCENTS[accent[1]], written)
        written = _COMMAND.sub(_greek, _STYLE.sub("", written))
    if "$" in written:
        written = re.sub(r"(?<=\$)_(?=\{?\d)", "", written)  # CO$_2$
    return unicodedata.normalize("NFC", written.translate(_GROUPING))


def normal_form(printed: str) -> str:
    """Lower case, without accents or a possessive, singular, and in American spelling."""
    word = printed.casefold()
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word.translate(_UNACCENTED))
        word = unicodedata.normalize("NFC", re.sub(r"[\u0300-\u036f]", "", letters)).lower()
        word = _LONE_GREEK.sub(_letter_name, word)
    if printed[-1:] == "s" and len(printed) > 2 and printed[-3:-1].isupper() and printed[-2].isalpha():
        return word[:-1]  # GPs, APIs
    return american(singular(word.removesuffix("'s")))


@lru_cache(maxsize=1 << 16)
def _normalised(written: str) -> str:
    return normal_form(plain(written))


def normalise(text: str) -> tuple[str, ...]:
    return tuple(_normalised(written) for written in WORD.findall(text))


def find_spans(text: str, phrases: Iterable[str]) -> list[tuple[int, int]]:
    """Where the phrases stand in the text, in any case, number or hyphenation. In order, and never overlapping."""
    wanted = {"".join(normalise(phrase)) for phrase in phrases} - {""}
    longest = max(map(len, wanted), default=0)
    words = list(WORD.finditer(text))
    spans: list[tuple[int, int]] = []
    for first, opening in enumerate(words):
        letters, end = "", opening.start()
        for last in range(first, len(words)):
            word = words[last]
            if len(letters) >= longest or (last > first and not _BETWEEN_WORDS.fullmatch(text, end, word.start())):
                break
            letters, end = letters + _normalised(word[0]), word.end()
            if letters in wanted:
                start, reached = spans.pop() if spans and spans[-1][1] > opening.start() else (opening.start(), end)
                spans.append((start, max(end, reached)))
    return spans
