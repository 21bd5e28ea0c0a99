"""Going through a mix of files: tables and exports first, then the documents, which a table may describe."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from textstrata.core.corpus import limits
from textstrata.core.corpus.columns import ColumnError, listing, named
from textstrata.core.corpus.documents import document_text
from textstrata.core.corpus.files import File
from textstrata.core.corpus.folders import FOLDER_COLUMN, NameIndex, describe
from textstrata.core.corpus.formats import (
    BINARY_FORMATS,
    DOCUMENT_FORMATS,
    FileError,
    failures_named,
    format_of,
    sheets_in,
)
from textstrata.core.corpus.gathering import Gathering
from textstrata.core.corpus.report import FileReport, Skipped, counted
from textstrata.core.corpus.sheets import Sheet, record_batches
from textstrata.core.progress import Progress

DOCUMENTS = "Documents"
_DOCUMENTS_AT_ONCE = 256


@dataclass
class Intake:
    gathering: Gathering
    wishes: Mapping[str, str]
    wishes_by_file: Mapping[str, Mapping[str, str]]
    skip_unreadable: bool
    progress: Progress
    _listed: dict[int, dict[str, str]] = field(default_factory=dict)  # what a table says of each document
    _unsure: ColumnError | None = None

    def take(self, files: Sequence[File]) -> None:
        documents: list[tuple[File, str]] = []
        tables: list[tuple[File, str]] = []
        for file in files:
            with self._reporting(file, ""):
                format = format_of(file)
                (documents if format in DOCUMENT_FORMATS else tables).append((file, format))
        self._note_code_pages([file for file, format in tables + documents if format not in BINARY_FORMATS])
        names = NameIndex([file for file, _ in documents])
        for done, (file, format) in enumerate(tables):
            self.progress(done / len(files), f"Reading {file.name}")
            with self._reporting(file, format):
                for sheet in sheets_in(file, format):
                    self._take_sheet(file, sheet, names if documents else None, done, len(files))
        if documents:
            self._take_documents(documents, len(tables), len(files))
        self._check_wishes()

    @contextmanager
    def _reporting(self, file: File, format: str) -> Iterator[None]:
        """Skip an unreadable file, with the reason, if it is one of many. One that fails midway is not half kept."""
        before = self.gathering.count
        try:
            with failures_named(file, format):
                yield
        except FileError as error:
            if not (file.place or self.skip_unreadable) or self.gathering.count > before:
                raise
            self.gathering.skipped.append(Skipped(file.name, "", error.cause))
        except ColumnError as error:
            if not (file.place or self.skip_unreadable):
                raise
            reason = f"no column is clearly the text or the title, among {listing(error.columns)}"
            self.gathering.skipped.append(Skipped(error.file, "", reason))
            self.gathering.reports.append(FileReport(error.file, format, 0, error.columns, {}))
            self._unsure = self._unsure or error

    def _note_code_pages(self, files: Sequence[File]) -> None:
        """Unlike Unicode, a code page can only be guessed."""
        names = defaultdict(list)
        for file in files:
            if not file.encoding.startswith("utf"):
                names[file.encoding].append(file.name)
        for encoding, (first, *others) in names.items():
            which = first + (f" and {len(others):,} more" if others else "")
            self.gathering.notes.append(f"{which}: read as {encoding}; if any letters look wrong, save as UTF-8.")

    def _take_sheet(self, file: File, sheet: Sheet, names: NameIndex | None, done: int, total: int) -> None:
        name = f"{file.name} [{sheet.tab}]" if sheet.tab else file.name
        wishes = {**self.wishes, **self.wishes_by_file.get(name, {})}
        if names and (chosen := names.columns_of_list(sheet.sample, wishes)):
            self._take_list(name, sheet, chosen, names)
            return

        def tick(rows: int) -> None:
            within = min(rows / sheet.rows, 1) if sheet.rows else rows / (rows + 50_000)
            self.progress((done + within) / total, f"Reading {name}: {counted(rows, sheet.unit)}")

        self.gathering.add_sheet(name, sheet, wishes, tick)

    def _take_list(self, name: str, sheet: Sheet, chosen: Mapping[str, str], names: NameIndex) -> None:
        """A table of file names gives documents their levels, and perhaps ids, titles and groups."""
        rows = (row for batch in sheet.batches(set(chosen.values())) for row in batch.table.to_pylist())
        for number, row in enumerate(rows, sheet.first_row):
            limits.check(number, 10 * limits.FILES, f"{name} lists more than {{}} files")
            cells = {role: row[column].strip() for role, column in chosen.items()}
            wanted = cells.pop("file")
            found = sorted(names.find(wanted))
            if names.are_one_document(found):
                for document in found:
                    self._listed.setdefault(document, {}).update({role: cell for role, cell in cells.items() if cell})
            elif wanted or any(cells.values()):
                reason = f"several files are called “{wanted}”" if found else f"there is no readable file “{wanted}”"
                self.gathering.skipped.append(Skipped(name, f"{sheet.unit} {number}", reason))
        columns = tuple(sheet.sample.column_names)
        self.gathering.reports.append(FileReport(name, "list of files", len(self._listed), columns, chosen))

    def _take_documents(self, documents: Sequence[tuple[File, str]], done: int, total: int) -> None:
        described = describe([file for file, _ in documents])
        wish = {**self.wishes, **self.wishes_by_file.get(DOCUMENTS, {})}.get("level")
        # A table that gives levels has the last word, also on which documents have none.
        has_listed_levels = any("level" in each for each in self._listed.values())
        by_folder = wish == FOLDER_COLUMN or (wish is None and not has_listed_levels)
        by_folder &= any(each[FOLDER_COLUMN] for each in described)
        formats: Counter[str] = Counter()
        for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
            names, records = [], []
            for number, (file, format) in enumerate(documents[start : start + _DOCUMENTS_AT_ONCE], start):
                self.progress((done + number) / total, f"Reading {file.name}")
                with self._reporting(file, format):
                    record = described[number] | {"text": document_text(file, format)}
                    level = {"level": record[FOLDER_COLUMN]} if by_folder else {}
                    records.append(record | level | self._listed.get(number, {}))
                    names.append(file.name)
                    formats[format] += 1
            for batch in record_batches(records):
                self.gathering.add_documents(names, batch.table)
        if by_folder:
            self.gathering.notes.append("The documents' levels are the names of their folders.")
        if has_listed_levels and (unlisted := len(documents) - len(self._listed)):
            self.gathering.notes.append(f"{counted(unlisted, 'document')} not in the table of file names, kept.")
        chosen = {"level": FOLDER_COLUMN} if by_folder else {}
        self.gathering.reports.append(
            FileReport(DOCUMENTS, ", ".join(formats), formats.total(), (FOLDER_COLUMN,), chosen)
        )

    def _check_wishes(self) -> None:
        """A column that was asked for may be missing from some files, but not from all."""
        reports = self.gathering.reports
        columns = list(dict.fromkeys(name for report in reports for name in report.columns))
        for role, wish in self.wishes.items():
            lacking = [each for each in reports if named(each.columns, wish) is None]
            if reports and len(lacking) == len(reports):
                raise ColumnError(
                    f"{reports[0].name}: there is no column “{wish}” for the {role}. There are {listing(columns)}.",
                    reports[0].name,
                    columns,
                )
            self.gathering.notes += [
                f"{each.name}: there is no column “{wish}”, so the {role} was read from “{each.chosen[role]}”."
                for each in lacking
                if role in each.chosen
            ]
        if self._unsure and not self.gathering.count:
            raise self._unsure
