"""Exports with a tag at the start of each line: RIS, Web of Science's plain text and PubMed's MEDLINE."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rispy import RisParser

from textstrata.core.corpus import limits
from textstrata.core.corpus.files import File, UnreadableError
from textstrata.core.corpus.sheets import Sheet, record_batches


@dataclass(frozen=True)
class Dialect:
    """`line` matches a tag and its value. `fields` gives each column's tags, of which the first one present is used.

    `stand_in` opens a record that has lost its first line.
    """

    line: re.Pattern[str]
    first_tag: str
    last_tag: str
    stand_in: str
    fields: dict[str, tuple[str, ...]]


def _fields(**tags: str) -> dict[str, tuple[str, ...]]:
    return {name: tuple(each.split()) for name, each in tags.items()}


DIALECTS = {
    "RIS": Dialect(
        # Two spaces by the standard. With one, only tags that could not be the start of a wrapped line.
        re.compile(r"([A-Z][A-Z0-9])(?:\s{2,3}[-–]|(?<=TY|ER|TI|T1|AB|N2|AU|PY|DO|KW)\s[-–](?!\S))(.*)"),
        "TY",
        "ER",
        "TY  - GEN",
        _fields(id="ID", title="TI T1 CT BT TT ST", abstract="AB N2", year="PY Y1 DA", doi="DO DI L3 M3 UR")
        | _fields(keywords="KW", notes="N1", source="T2 JF JO"),
    ),
    "Web of Science": Dialect(
        re.compile(r"([A-Z][A-Z0-9])(?:\s|$)(.*)"),
        "PT",
        "ER",
        "PT J",
        _fields(id="UT", title="TI", abstract="AB", year="PY EA", doi="DI", keywords="DE", source="SO"),
    ),
    "MEDLINE": Dialect(
        re.compile(r"([A-Z]{2,4})\s{0,2}[-–](?=\s|$)(.*)"),
        "PMID",
        "",
        "PMID-",
        _fields(id="PMID", title="TI BTI TT", abstract="AB OAB", year="DP", doi="AID LID", keywords="OT", source="SO"),
    ),
}


class _Parser(RisParser):
    """rispy, taught a dialect's lines, and made to keep every line of a repeated tag instead of the first."""

    def __init__(self, dialect: Dialect) -> None:
        tags = [dialect.first_tag, *(tag for tags in dialect.fields.values() for tag in tags)]
        super().__init__(
            mapping={tag: tag for tag in tags}, list_tags=tags, delimiter_tags_mapping={}, skip_unknown_tags=True
        )
        self.START_TAG, self._line = dialect.first_tag, dialect.line

    def parse_line(self, line: str) -> tuple[str, str] | tuple[None, str]:
        if line == self.END_TAG:
            return line, ""
        tagged = self._line.match(line)
        return (tagged[1], tagged[2].strip()) if tagged else (None, line.strip())


def read_tagged(file: File, format: str) -> Sheet:
    limits.check(file.size, limits.WHOLE_FILE_BYTES, f"{file.name} has more than {{}} bytes")
    return Sheet.of(format, record_batches(_records(file, DIALECTS[format])), unit="record")


def _records(file: File, dialect: Dialect) -> Iterator[dict[str, str]]:
    parser = _Parser(dialect)
    count = with_source = 0
    with file.open_text() as stream:
        for lines, is_closed in _split(stream, dialect):
            # rispy would drop an unfinished record without a word, so it is given one whole record at a time.
            tags = parser.parse_lines(iter([*lines, parser.END_TAG]))[0]
            # MEDLINE has no closing tag, but its records end with their source.
            if not is_closed and (dialect.last_tag or (with_source == count > 0 and "SO" not in tags)):
                raise UnreadableError(f"it seems to have been cut off in record {count + 1}")
            count, with_source = count + 1, with_source + ("SO" in tags)
            yield {
                name: _value(name, [tags[tag] for tag in each if tag in tags]) for name, each in dialect.fields.items()
            }


def _split(stream: Iterable[str], dialect: Dialect) -> Iterator[tuple[list[str], bool]]:
    """Each record's lines, and whether it was ended, by its closing tag or by the next record."""
    lines: list[str] = []
    edges = (dialect.first_tag, dialect.last_tag or dialect.first_tag)
    for line in _unglued(stream):
        tagged = (not lines or line.startswith(edges)) and dialect.line.match(line)
        tag = tagged[1] if tagged else ""
        if lines and (tag in edges or line == dialect.last_tag != ""):
            yield lines, True
            lines = []
        if not lines and tag in dialect.fields["title"] + dialect.fields["abstract"]:
            lines = [dialect.stand_in]
        if tag == dialect.first_tag or (lines and line):
            lines.append(line)
    if lines:
        yield lines, False


def _unglued(stream: Iterable[str]) -> Iterator[str]:
    """Files that were joined without a line break have the end of one record and the start of the next on a line."""
    for raw in stream:
        line = raw.lstrip("\ufeff").rstrip()
        yield from re.split(r"\ufeff?(?=TY +- )", line, maxsplit=1) if line.startswith("ER ") else (line,)


def _value(name: str, candidates: list[list[str] | str]) -> str:
    values = [each if isinstance(each, str) else " ".join(filter(None, each)) for each in candidates]
    if name == "doi":  # these tags also hold other identifiers and links
        values = [found[0] for value in values if (found := re.search(r"10\.\d{4,9}/\S+", value))]
    return next(filter(None, values), "")
