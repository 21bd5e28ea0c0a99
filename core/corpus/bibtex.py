"""BibTeX, as plain text."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import bibtexparser
from bibtexparser.model import Entry, ParsingFailedBlock, String
from pylatexenc.latex2text import LatexNodes2Text

from textstrata.core.corpus.files import File, UnreadableError
from textstrata.core.corpus.sheets import Sheet, record_batches

# What the two libraries would print is reported as skipped records instead.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())

_FIELDS = ("title", "abstract", "year", "date", "doi", "keywords", "note", "annote", "journal", "level")
_LATEX = re.compile(
    r"""(?P<maths>\$(?=[^\s\d$]|\d+[\^_\\$])[^$]{0,200}(?<![\s\\])\$(?!\d))
      | \\(?:cite[a-z]*|(?:eq)?ref|label|href)\{[^{}]*\}
      | \\url\{(?P<address>[^{}]*)\}
      | (?P<macro>\\[`'^"~=.]\s?(?:\{\\?[A-Za-z]?\}|\\[ij]\b\ ?|[A-Za-z])
                | \\[uvHcdbkrt](?:\{\\?[A-Za-z]{1,2}\}|\ [A-Za-z])
                | \\[A-Za-z]+(?:\{\}|\ (?=[a-z]))?)
      | \\(?P<escaped>[^A-Za-z])
      | (?P<mark>[{}]|(?<=\S)~(?=\S)|---?|``|'')""",
    re.VERBOSE,
)
_MARKS = {"{": "", "}": "", "~": " ", "--": "–", "---": "—", "``": "“", "''": "”"}
_SYMBOLS = {"\\textless": "<", "\\textgreater": ">", "\\LaTeX": "LaTeX", "\\TeX": "TeX", "\\textbar": "|"}
_SIMPLE_MATHS = re.compile(r"\$(?:\{?\\[A-Za-z]+\}?|[_^]\{?[\d+-]+\}?|[<>=+-])\$")


def read_bibtex(file: File) -> Sheet:
    return Sheet.of("BibTeX", record_batches(_records(file.read_text())), unit="record")


def plain_text(latex: str) -> str:
    """Accents, escapes and braces as text. Formulas stay as typed, and so do the bare % and & of exports."""

    def plain(found: re.Match[str]) -> str:
        if found["maths"]:
            return _macro(found[0]).lstrip("_^") if _SIMPLE_MATHS.fullmatch(found[0]) else found[0]
        if found["escaped"]:
            return " " if found["escaped"] in "\\,; " else "" if found["escaped"] in "-/!" else found["escaped"]
        return _macro(found[0]) if found["macro"] else found["address"] or _MARKS.get(found[0], "")

    return unicodedata.normalize("NFC", " ".join(_LATEX.sub(plain, " ".join(latex.split())).split()))


@lru_cache(maxsize=4096)
def _macro(latex: str) -> str:
    """One command at a time: converting whole abstracts is a hundred times slower, and reads % as a comment."""
    name = latex.removesuffix("{}").strip()
    try:
        text = _SYMBOLS.get(name) or LatexNodes2Text().latex_to_text(name)
    except (IndexError, KeyError, TypeError, AttributeError, ValueError):  # a command without its arguments
        return ""
    # A space after a letter such as \ss only ends the command; after a symbol the writer meant it.
    return text.replace("%s", "") + (" " if latex.endswith(" ") and not re.fullmatch("[À-ž]?", text) else "")


def _records(text: str) -> Iterator[dict[str, str] | str]:
    blocks = bibtexparser.parse_string(text, parse_stack=[]).blocks
    names = {block.key.lower(): _unenclosed(block.value, {}) for block in blocks if isinstance(block, String)}
    for block in blocks:
        # An entry with a repeated key or field counts as failed, but is all there.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if isinstance(entry, Entry):
            fields = {field.key.lower(): str(field.value) for field in reversed(entry.fields)}
            values = {name: plain_text(_unenclosed(fields[name], names)) for name in _FIELDS if name in fields}
            year = values.pop("date", "") if "year" not in values else values["year"]
            yield {"id": entry.key.strip(), "title": "", "abstract": "", "doi": "", **values, "year": year}
        elif entry is None:
            line = (block.start_line or 0) + 1
            if block is blocks[-1] and not text.rstrip().endswith("}"):
                raise UnreadableError(f"it seems to have been cut off in the entry at line {line}")
            yield f"the entry at line {line} is malformed; check its braces and commas"


def _unenclosed(value: str, names: dict[str, str]) -> str:
    """A field's value without its quotes, and with `@string` names and `#` resolved. Braces go with the LaTeX."""
    if value.startswith("{") and not re.search(r"\}\s*#\s*[\w{\"]", value):
        return value
    parts = re.split(r'(?<=[}"\w])\s*#\s*(?=[{"])|(?<=[}"])\s*#\s*(?=\w)', value.strip())
    return "".join(part[1:-1] if part.startswith('"') else names.get(part.lower(), part) for part in parts)
