"""Telling what kind of file a file is, and handing it to its reader. Each library is imported only when needed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from textstrata.core.corpus import delimited, limits
from textstrata.core.corpus.files import COLLECTION_EXTENSIONS, JSON_EXTENSIONS, File, UnreadableError
from textstrata.core.corpus.sheets import Sheet
from textstrata.core.errors import InputError

_TEXT_DOCUMENTS = {".md": "Markdown", ".markdown": "Markdown", ".html": "HTML", ".htm": "HTML", ".xhtml": "HTML"}
DOCUMENT_FORMATS = frozenset({"Text", "Word", "PDF", *_TEXT_DOCUMENTS.values()})
BINARY_FORMATS = frozenset({"Parquet", "Excel", "Word", "PDF"})
EXTENSIONS = COLLECTION_EXTENSIONS | {".docx", ".pdf", ".text", *_TEXT_DOCUMENTS}
_SAVE_AS = {".doc": ".docx", ".rtf": ".docx", ".odt": ".docx", ".pages": ".docx", ".numbers": ".xlsx"}
_SAVE_AS |= {".xml": "RIS, MEDLINE or CSV", ".enw": "RIS", ".enl": "RIS"}
_SIGNS = {
    "MEDLINE": r"(?m)^PMID- ?\d",
    "RIS": r"(?m)^TY {1,3}-( ?[A-Za-z].*| *)\n(.*\n)?[A-Z][A-Z0-9] {1,3}-",
    "Web of Science": r"\AFN .*\nVR |(?m:^PT [A-Z] *\n[A-Z][A-Z0-9] )",
    "BibTeX": r"(?m)^[ \t]*@\w+\s*[{(][^,\n]*,\s*[\w-]+\s*=",
}
# Each of these would otherwise pass for one long document.
_UNREAD_EXPORTS = {
    "an EndNote export": r"\s*%0 \w.*\n%\S ",
    "a RefWorks export": r"\s*RT [A-Z].*\n[A-Z][A-Z0-9] ",
    "Scopus's plain text": r"\s*Scopus\s+EXPORT DATE:",
    "PubMed's summary or abstract text": r"(?s)\s*1[.:] .*\sPMID:\s\d+.*\n2[.:] ",
}
_UTF8_PUNCTUATION = re.compile("–|—|’|“|”".encode())
_HEADER_WORD = re.compile(r'(?i)(?:title|text|abstract|passage|\bti|file|name|level|grade)[ "]{0,3}[,;\t|\n]')


@contextmanager
def failures_named(file: File, format: str = "") -> Iterator[None]:
    """Turn whatever a reader or its library raises on a bad file into a message with the file and the cause."""
    try:
        yield
    except UnreadableError as error:
        raise FileError(file.name, str(error)) from error
    except limits.LimitError as error:
        raise error if file.name in str(error) else limits.LimitError(f"{file.name}: {error}") from None
    except InputError:
        raise
    except UnicodeError as error:
        raise FileError(file.name, "its text is in a mixture of encodings, or was cut off; save it as UTF-8") from error
    except PermissionError as error:
        raise FileError(file.name, "permission to read it was denied") from error
    except Exception as error:  # parsers of damaged files raise every kind
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        kind = f"{format} file" if format else "file"
        raise FileError(file.name, f"it is not a readable {kind}; it may be damaged or cut off ({cause})") from error


class FileError(InputError):
    """One file cannot be read."""

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(f"{file}: {cause}.")
        self.cause = cause


def format_of(file: File) -> str:
    """By content where that tells, since exports are often saved as .txt, and otherwise by extension."""
    if file.extension in _SAVE_AS:
        raise UnreadableError(f"{file.extension} files are not read; save it as {_SAVE_AS[file.extension]}")
    if file.place and file.extension not in EXTENSIONS:
        raise UnreadableError("it is not of a kind that is read")
    with file.open() as stream:
        start = stream.read(delimited.HEAD_CHARACTERS)
    if not start:
        raise UnreadableError("it is empty")
    if file.extension == ".zip":
        raise UnreadableError("it is a zip inside a zip; unpack it first")
    if start.startswith(b"PAR1\x15") or file.extension in (".parquet", ".pq"):
        return "Parquet"
    if start.startswith(b"%PDF-") or file.extension == ".pdf":
        return "PDF"
    if start.startswith(b"\xd0\xcf\x11\xe0") and "EncryptedPackage".encode("utf-16-le") in start:
        raise UnreadableError("it is encrypted; save a copy without a password")
    if file.extension == ".docx":
        return "Word"
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "Excel"
    if not file.encoding.startswith("utf") and _UTF8_PUNCTUATION.search(start):  # no one encoding would read it right
        raise UnicodeError
    return _text_format(file, file.head(delimited.HEAD_CHARACTERS))


def _text_format(file: File, head: str) -> str:
    if not head.strip():
        raise UnreadableError("it is empty")
    if file.extension in _TEXT_DOCUMENTS:
        return _TEXT_DOCUMENTS[file.extension]
    if file.extension in JSON_EXTENSIONS or re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', head):
        return "JSON"
    if file.extension in (".bib", ".bibtex"):
        return "BibTeX"
    is_table = file.extension in (".csv", ".tsv", ".tab", ".xls", ".xlsx")
    for format, sign in _SIGNS.items():
        if (re.match if is_table else re.search)(sign, head[:8192]):
            return format
    for export, sign in _UNREAD_EXPORTS.items():
        if re.match(sign, head[:8192]):
            raise UnreadableError(f"it is {export}, which is not read; export it as {_SAVE_AS['.xml']}")
    if head.startswith("{\\rtf"):
        raise UnreadableError("it is rich text (RTF); save it as plain text or .docx")
    if re.match(r"(?i)\s*<(!doctype html|html)", head):
        if file.extension in COLLECTION_EXTENSIONS - {".txt"}:
            raise UnreadableError("it is a web page, not an export; download it again")
        return "HTML"
    if is_table or _looks_like_table(head):
        return "CSV"
    if file.extension in COLLECTION_EXTENSIONS - {".txt"}:
        raise UnreadableError(f"it has no records of the kind that a {file.extension} file holds")
    return "Text"


def _looks_like_table(head: str) -> bool:
    if not _HEADER_WORD.search(head[:8192]):  # spares most documents the search for a header
        return False
    layout = delimited.find_layout(head)
    return len(layout.names) > 1 and (len(layout.roles) > 2 or (len(layout.roles) > 1 and layout.evenness >= 0.5))


def sheets_in(file: File, format: str) -> list[Sheet]:
    match format:
        case "CSV":
            return [delimited.read_delimited(file)]
        case "Parquet":
            from textstrata.core.corpus.parquet import read_parquet

            return [read_parquet(file)]
        case "JSON":
            from textstrata.core.corpus.json_records import read_json_records

            return [read_json_records(file)]
        case "BibTeX":
            from textstrata.core.corpus.bibtex import read_bibtex

            return [read_bibtex(file)]
        case "Excel":
            from textstrata.core.corpus.workbooks import read_workbook

            (first, *others), unused = read_workbook(file)
            notes = tuple(f"the sheet “{tab}” is hidden or has other columns, and was left out" for tab in unused)
            return [replace(first, notes=first.notes + notes, tab=first.tab if others else ""), *others]
    from textstrata.core.corpus.tagged import read_tagged

    return [read_tagged(file, format)]
