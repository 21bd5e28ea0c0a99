"""Finding a table's header, and which of its columns hold the title, the text, the level and the rest."""

import re
import statistics
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import pyarrow as pa

from textstrata.core.corpus.arrays import filled
from textstrata.core.errors import InputError

HEADER_SEARCH_ROWS = 50

# Each role's headers, likeliest first, in lower case and without spaces or punctuation.
_HEADERS = {
    "text": "text abstract abstractnote ab abstracttext paperabstract abstractsummary passage excerpt fulltext body"
    " content story readingtext passagetext articletext texts abstracts n2 notesabstract summary description"
    " texte texto testo resumen resumo resume zusammenfassung 文本 正文 摘要 abstractinvertedindex",
    "title": "title documenttitle articletitle papertitle ti displayname itemtitle primarytitle t1 texttitle"
    " storytitle passagetitle passagename textname storyname nameofpassage nameoftext nameofstory headline"
    " titles titre titulo titolo titel 标题 题名 篇名",
    "level": "level readinglevel cefr cefrlevel gradelevel grade knownlevel difficulty difficultylevel label levels"
    " readability band gradeband hsk hsklevel guidedreadinglevel lexileband yeargroup keystage"
    " niveau nivel livello stufe 等级 级别",
    "id": "id docid documentid textid paperid recordid articleid passageid eid ut utuniquewosid utuniqueid lensid"
    " publicationid pui arxivid key uid identifier pmid",
    "group": "group groupid",
    "year": "year publicationyear pubyear py yearpublished publishedyear publicationdate datepublished published"
    " dateofpublication date updatedate jahr annee ano anno 年份",
    "doi": "doi di itemdoi doilink externalidsdoi",
    "file": "file filename filepath path document docname textfile",
}
_RANKS = {role: {header: rank for rank, header in enumerate(each.split())} for role, each in _HEADERS.items()}
_BIBLIOGRAPHIC = {"pt", "au", "authors", "authornames", "sourcetitle", "publicationtitle", "journal", "pmid", "issn"}
# A header that merely contains one of these words is taken when no other is, and only if it is the one such header.
_WORDS = {"text": {"abstract"}, "title": {"title"}, "level": {"level", "cefr", "grade", "band", "difficulty"}}
_OTHER_TITLES = {"source", "publication", "journal", "short", "series", "anthology", "conference"}


class ColumnError(InputError):
    """The user has to say which column holds the text. `columns` are the ones to choose from."""

    def __init__(self, message: str, file: str = "", columns: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.file, self.columns = file, tuple(columns)


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", header).casefold()))


def roles_in(cells: Iterable[str]) -> set[str]:
    """The roles that these cells name, if they are a header."""
    keys = {key for cell in cells if len(cell) < 80 for key in _keys(cell)}
    return {role for role, ranks in _RANKS.items() if not keys.isdisjoint(ranks)}


def find_header(rows: Sequence[Sequence[str]]) -> tuple[int, bool]:
    """Where the table starts among a file's first rows, and whether that row is a header or already data."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    roles = [len(roles_in(row)) for row in rows]
    usual = statistics.mode([width for width in reversed(widths) if width] or [0])
    first_full = next((at for at, width in enumerate(widths) if width >= usual), 0)
    if any(roles):
        best = max(range(len(rows)), key=lambda at: (roles[at], roles[at] > 1 or widths[at] >= usual, -at))
        # One familiar word in the midst of the data, such as a story called "Date", is not a header.
        names_text = bool(roles_in(rows[best]) & {"text", "title"})
        is_on_top = best == first_full or (best < first_full and (widths[best] > 1 or not any(widths[:best])))
        if roles[best] > 1 or is_on_top or (names_text and usual == 1):
            return best, True
    return first_full, not (rows and any(map(_is_data, rows[first_full])))


def choose_columns(sample: pa.Table, wishes: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The column for each role that has one, and notes on guesses. A wish for "" leaves a role without a column."""
    names = sample.column_names
    chosen = {role: name for role, wish in wishes.items() if (name := named(names, wish)) is not None}
    notes = []
    for role in _RANKS:
        if role in chosen:
            continue
        candidates = _candidates(sample, [name for name in names if name not in chosen.values()], role)
        if candidates:
            chosen[role] = candidates[0]
        if role in ("text", "level") and len(candidates) > 1 and filled(sample[candidates[1]]).any():
            notes.append(f"the {role} was read from “{candidates[0]}”, not from “{candidates[1]}”")
    if "text" not in chosen and not _is_export(names):
        prose = prose_columns(sample.drop_columns([name for name in set(chosen.values()) if name]))
        if len(prose) == 1:
            chosen["text"] = prose[0]
            notes.append(f"the text was read from “{prose[0]}”, the only column of running text")
        elif prose:
            return {}, []
    if chosen.get("text") and "title" not in chosen and (name := named(names, "name")) not in (None, *chosen.values()):
        chosen["title"] = str(name)
    return {role: name for role, name in chosen.items() if name}, notes


def named(names: Sequence[str], wish: str) -> str | None:
    """The column that a user means, whatever the case and spacing."""
    if wish in names or not wish:
        return wish
    return next((name for name in names if header_key(name) == header_key(wish) != ""), None)


def prose_columns(sample: pa.Table) -> list[str]:
    def is_prose(cells: list[str]) -> bool:
        passages = sum(len(cell.split()) >= 25 or (_is_sentence(cell) and len(cell) >= 15) for cell in cells)
        return passages > len(cells) / 2

    return [name for name in sample.column_names if is_prose([cell for cell in sample[name].to_pylist() if cell])]


def listing(names: Sequence[str]) -> str:
    shown = ", ".join(name[:40] for name in names[:60])
    return shown + (f" and {len(names) - 60} more" if len(names) > 60 else "")


def _candidates(sample: pa.Table, free: Sequence[str], role: str) -> list[str]:
    """The columns that could have a role, likeliest first."""
    ranks, is_export = _RANKS[role], _is_export(sample.column_names)
    ranked = {name: min(found) for name in free if (found := [ranks[key] for key in _keys(name) if key in ranks])}
    # A reference manager's labels and groups are not ours, and Web of Science's ID column holds keywords.
    foreign = {"label", "group", *(["id"] if "PT" in sample.column_names else [])} if is_export else set()
    names = sorted((name for name in ranked if header_key(name) not in foreign), key=ranked.__getitem__)
    if len(names) > 1 and not (role in ("level", "id") and ranked[names[0]] == 0):  # which may fill up further down
        prose = prose_columns(sample.select(names)) if role == "text" else []  # "Text" may name what "Passage" holds
        names.sort(key=lambda name: (name not in prose, not filled(sample[name]).any()))
    return names if names or is_export else _containing(free, role)


def _is_export(names: Sequence[str]) -> bool:
    keys = {header_key(name) for name in names}
    return "doi" in keys or len(keys & _BIBLIOGRAPHIC) > 1 or {"pt", "ti"} <= keys


def _keys(header: str) -> set[str]:
    """`Level (A1 to C2)` is a level, and JSON's `fields.title` a title, but `source.display_name` is not."""
    plain = re.sub(r"[(\[].*|^(?:meta|metadata|fields|data|attributes|_source|dc)[.:]", "", header)
    return {header_key(header), header_key(plain)}


def _containing(names: Sequence[str], role: str) -> list[str]:
    words = {name: set(re.findall(r"[a-z]+", name.lower())) for name in names if "." not in name}
    found = [name for name, each in words.items() if each & _WORDS.get(role, set()) and not each & _OTHER_TITLES]
    return found if len(found) == 1 else []


def _is_sentence(cell: str) -> bool:
    return bool(re.search(r"\w \w+ \w.*[.!?][\"'”’)]?$|[。！？]", cell.strip()[-200:], re.DOTALL))


def _is_data(cell: str) -> bool:
    return len(cell) > 100 or bool(re.search(r"(?i)\.(txt|md|html?|docx|pdf)$", cell)) or _is_sentence(cell)
