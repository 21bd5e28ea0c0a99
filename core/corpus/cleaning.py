"""Cells as plain text. Publishers' markup is taken out; anything else that a user typed stays."""

import html
import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textstrata.core.corpus.arrays import replaced, string, string_bytes, to_numpy, values_at
from textstrata.core.corpus.tables import FORMULA_START

_INLINE = "i b u em strong sub sup inf italic bold sc scp small span underline monospace tt named-content ext-link"
_BLOCK = "p br sec div h1 h2 h3 h4 h5 h6 ul ol li list list-item abstract abstracttext abstractsection title label"
_FORMULAS = "inline-formula formula tex-math tex math mi mo mn mrow msub msup mtext alternatives"
# Headings such as "Abstract" or "Findings", the copyright line and a formula's second rendering are not the text.
_DROPPED = re.compile(
    r"<((?:jats|ns\d):title|CopyrightInformation|mml:annotation)(?:\s[^<>]*)?>[^<]{0,400}</\1>;?", re.IGNORECASE
)
_TAG = re.compile(r"""<(/?)((?:jats|mml|ns\d|ce):)?([A-Za-z][\w-]*)(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>""")
_KINDS = dict.fromkeys(_INLINE.split(), "") | dict.fromkeys(_FORMULAS.split(), "") | dict.fromkeys(_BLOCK.split(), "\0")
_ENTITY = re.compile(r"&(?:amp;)*(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_NO_ABSTRACT = re.compile(
    r"(?i)\W*(no abstract( is)?( available| provided| found)?|abstract( is)? (not |un)available)"
    r"( for this (article|item|paper|record))?\W*"
)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = rf"^(20\d\d-\d\d-\d\d|\d\d?-({_MONTHS})|({_MONTHS})-\d\d?)$"


def clean_titles(column: pa.Array) -> pa.Array:
    rows = _rows_with(column, b"\0\r\n\t")
    return trimmed(_rewritten(column, rows, lambda title: _one_line(without_markup(title))))


def clean_texts(column: pa.Array) -> pa.Array:
    column = trimmed(_rewritten(column, _rows_with(column, b"\0\r"), without_markup))
    lengths = np.diff(string_bytes(column)[1])
    short = np.flatnonzero((lengths > 10) & (lengths < 50))
    return _rewritten(column, short, lambda text: "" if _NO_ABSTRACT.fullmatch(text) else text)


def without_markup(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").replace("\0", "")
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "<" not in text:
        return text
    closed = {tag[3].lower() for tag in _TAG.finditer(text) if tag[1]}

    def replacement(tag: re.Match[str]) -> str:
        name = tag[3].lower()
        # <p> and <B> are also how physicists write an average, so a plain tag has to be closed somewhere.
        is_markup = name in _KINDS and (name in closed or name == "br" or (name == "p" and tag.start() == 0))
        return _KINDS.get(name, "") if tag[2] or is_markup or name == "abstracttext" else tag[0]

    plain = _TAG.sub(replacement, _DROPPED.sub("\0", text))
    # Lens writes a line break between two tags as a semicolon.
    return (
        "\n".join(filter(None, (part.lstrip("; \n\t").rstrip() for part in plain.split("\0"))))
        if plain != text
        else text
    )


def trimmed(column: pa.Array) -> pa.Array:
    data, offsets = string_bytes(column)
    if not len(data):
        return column
    ends = np.concatenate([data.take(offsets[:-1], mode="clip"), data.take(offsets[1:] - 1, mode="clip")])
    return pc.utf8_trim_whitespace(column) if ((ends <= ord(" ")) | (ends >= 0x80)).any() else column


def unguarded(column: pa.Array) -> pa.Array:
    """Take off the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    data, offsets = string_bytes(column)
    rows = np.flatnonzero(data.take(offsets[:-1], mode="clip") == ord("'")) if len(data) else np.zeros(0, int)
    return _rewritten(column, rows, lambda cell: cell[1:] if re.match("'" + FORMULA_START, cell) else cell)


def ranges_from_dates(levels: pa.Array) -> dict[int, str]:
    """By row, the grade ranges that a spreadsheet took for dates. A range ascends, so either order of day will do."""
    rows = np.flatnonzero(to_numpy(pc.match_substring_regex(levels, _DATE, ignore_case=True)))
    ranges = {}
    for row, cell in zip(rows.tolist(), values_at(levels, rows), strict=True):
        parts = cell.lower().split("-")[-2:]
        low, high = sorted(int(part) if part.isdecimal() else _MONTHS.split("|").index(part) + 1 for part in parts)
        if 0 < low < high <= 13:
            ranges[row] = f"{low}-{high}"
    return ranges


def years(column: pa.Array) -> np.ndarray:
    """The year in each date, or 0."""
    found = pc.extract_regex(column, r"(?:^|\D)(?P<year>1[0-9]{3}|20[0-9]{2})(?:\D|$|[01][0-9][0-3][0-9]$)")
    return to_numpy(pc.coalesce(found.flatten()[0], string("0")).cast(pa.int32()))


def dois(column: pa.Array) -> pa.Array:
    """Each DOI in one spelling, or "" for anything else."""
    found = pc.extract_regex(pc.utf8_lower(column), r"(?P<doi>10\.[0-9]{1,9}/\S*[^\s.,;])")
    return pc.coalesce(found.flatten()[0], string(""))


def _one_line(text: str) -> str:
    return " ".join(filter(None, map(str.strip, re.split("[\n\t]", text))))


def _character(entity: re.Match[str]) -> str:
    once = re.sub("^&(amp;)+(?=.)", "&", entity[0])
    character = html.unescape(once)
    return character if len(character) <= 2 else once  # `unescape` would also read the start of "&notice;"


def _rows_with(column: pa.Array, controls: bytes) -> np.ndarray:
    """The rows that may hold markup, a byte order mark or one of `controls`. The rest never leave Arrow."""
    data, offsets = string_bytes(column)
    low = np.flatnonzero(data < ord(" "))
    places = [low[np.isin(data[low], list(controls))], *(np.flatnonzero(data == code) for code in b"<&\xef")]
    rows = np.searchsorted(offsets, np.concatenate(places), side="right") - 1
    return np.flatnonzero(np.bincount(rows))


def _rewritten(column: pa.Array, rows: np.ndarray, rewrite: Callable[[str], str]) -> pa.Array:
    cells = zip(rows.tolist(), values_at(column, rows), strict=True)
    return replaced(column, {row: new for row, cell in cells if (new := rewrite(cell)) != cell})
