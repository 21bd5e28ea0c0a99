"""Uploading files, and the preview of what was read from them. Nothing is stored until the user says so."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from textstrata.core.corpus.arrays import strings
from textstrata.core.corpus.columns import ColumnError
from textstrata.core.corpus.files import folder_order
from textstrata.core.corpus.intake import DOCUMENTS
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.reading import Reading, Upload, read
from textstrata.core.corpus.report import CHOOSABLE, FileReport, level_counts
from textstrata.core.corpus.suitability import suits_levels
from textstrata.core.corpus.workspace import LONGEST_NAME
from textstrata.core.errors import InputError
from textstrata.ui import corpus_loaded, corpus_summary, text

SHOWN_SKIPPED = 10_000
MOST_LEVELS_OFFERED = 200


@dataclass
class _Draft:
    """One set of uploads, the columns that the user has chosen for each file, and what that gave."""

    file_ids: tuple[str, ...]
    choices: dict[str, dict[str, str]] = field(default_factory=dict)
    outcome: Reading | InputError | None = None
    files: tuple[FileReport, ...] = ()


def box() -> Sequence[UploadedFile]:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.show("Open your own", "title")
        kind = st.segmented_control(
            "What to open", ["Files", "Folder"], default="Files", required=True, label_visibility="collapsed"
        )
    uploads = st.file_uploader(
        "Your files",
        accept_multiple_files="directory" if kind == "Folder" else True,
        key=f"uploads-{kind}-{st.session_state.get('uploads_done', 0)}",
        label_visibility="collapsed",
    )
    if not uploads:
        st.session_state.pop("draft", None)
        st.caption(
            "Spreadsheets and tables; exports from Scopus, Web of Science, PubMed, Zotero and others; "
            "Word, PDF and text documents. Mix them, or zip them with a folder for each level."
        )
    return uploads or []


def preview(uploads: Sequence[UploadedFile]) -> bool:
    """Show what the uploads hold. False if they cannot be read, which leaves the loaded corpus on the page."""
    draft = _draft(uploads)
    if not isinstance(reading := draft.outcome, Reading):
        text.show(str(reading).replace(" (--text-column)", " below"), "error")
        if draft.files:
            _columns(draft)
        st.space("small")
        return False
    corpus = _without_levels(reading.corpus, st.session_state.get(_not_levels_key(draft), []))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Preview. It will be kept under this name:", corpus.name, max_chars=LONGEST_NAME)
        is_wanted = st.button("Use this corpus", type="primary")
        st.button("Cancel", on_click=_finish)
    if is_wanted:
        with text.errors_shown():
            corpus_loaded.keep(reading, replace(corpus, name=" ".join(name.split()) or corpus.name))
            _finish()
            st.rerun()
    _columns(draft)
    others = {"skipped": len(reading.skipped) - reading.duplicates, "duplicates merged": reading.duplicates}
    corpus_summary.counts(corpus, others | {"repeats kept": reading.repeats})
    corpus_summary.levels(corpus)
    _check_levels(draft, reading)
    unread = [each for each in reading.skipped if not each.place and not each.is_duplicate]
    if unread:
        text.show(str(unread[0]) + (f" So were {len(unread) - 1:,} more files." if unread[1:] else ""), "note")
    text.show(corpus_summary.suitability(corpus))
    _details(replace(reading, corpus=corpus))
    return True


def _draft(uploads: Sequence[UploadedFile]) -> _Draft:
    file_ids = tuple(upload.file_id for upload in uploads)
    draft = st.session_state.get("draft")
    if draft is None or draft.file_ids != file_ids:
        draft = st.session_state.draft = _Draft(file_ids, draft.choices if draft else {})
    if draft.outcome is None:
        # Browsers hand files over in no fixed order, and the same files should make the same corpus.
        sources = [Upload(each.name, each.getvalue()) for each in sorted(uploads, key=lambda f: folder_order(f.name))]
        try:
            with text.progress_bar() as progress:
                reading = read(sources, columns_by_file=draft.choices, skip_unreadable=True, progress=progress)
            draft.outcome, draft.files = reading, reading.files
        except InputError as error:
            draft.outcome = error.with_traceback(None)
            if isinstance(error, ColumnError):
                draft.files = (FileReport(error.file, "", 0, error.columns, {}),)
    return draft


def _columns(draft: _Draft) -> None:
    """The columns of one file. A change applies to every file with the same columns, such as an export's parts."""
    files = {file.name: file for file in draft.files}
    with st.container(horizontal=True):
        file = files[st.selectbox("Columns of", list(files)) if len(files) > 1 else draft.files[0].name]
        for role in ("level",) if file.name == DOCUMENTS else CHOOSABLE:
            current = draft.choices.get(file.name, {}).get(role, file.chosen.get(role, ""))
            options = ["", *file.columns]
            chosen = st.selectbox(
                f"{role.capitalize()} column",
                options,
                index=options.index(current) if current in options else 0,
                format_func=lambda name: name or "(none)",
                key=f"column-{role}-{hash((draft.file_ids, file.name, current))}",
            )
            if chosen != current and current in options:
                for alike in (each for each in draft.files if each.columns == file.columns):
                    draft.choices.setdefault(alike.name, {})[role] = chosen
                draft.outcome = None
    if draft.outcome is None:
        st.rerun()


def _check_levels(draft: _Draft, reading: Reading) -> None:
    """Ask about what no header or name can settle: levels in an unknown column, and names that are no level."""
    found, is_ordered = level_counts(reading.corpus)
    if len(found) > 1 and not is_ordered:
        st.multiselect(
            "Names that are not levels",
            list(found)[:MOST_LEVELS_OFFERED],
            key=_not_levels_key(draft),
            placeholder="Does one of these names mean “no level yet”? Choose it here.",
            label_visibility="collapsed",
        )
    elif not found and any(map(_may_hold_levels, reading.files)) and suits_levels(reading.corpus):
        text.show("No levels were found. If a column holds them, choose it under “Level column”.", "note")


def _may_hold_levels(file: FileReport) -> bool:
    """A teacher's “Year” is a school year."""
    used = {column for role, column in file.chosen.items() if role != "year"}
    return "doi" not in file.chosen and bool(set(file.columns) - used)


def _not_levels_key(draft: _Draft) -> str:
    return f"not-levels-{hash((draft.file_ids, repr(draft.choices)))}"


def _without_levels(corpus: Corpus, names: Sequence[str]) -> Corpus:
    if not names:
        return corpus
    levels = strings("" if level in names else level for level in corpus.column("level"))
    return replace(corpus, table=corpus.table.set_column(corpus.table.column_names.index("level"), "level", levels))


def _details(reading: Reading) -> None:
    listed = {str(each) for each in reading.skipped[:SHOWN_SKIPPED]}
    notes = [*map(str, reading.files), *(note for note in reading.notes if note not in listed)]
    titles = ["Records", f"What was read ({len(notes):,})", f"Left out ({len(reading.skipped):,})"]
    records, account, left_out = st.tabs(titles)
    with records:
        corpus_summary.records(reading.corpus, height=265)
    with account:
        corpus_summary.notes(notes)
    with left_out:
        rows = [
            {"File": each.file, "Where": each.place, "Why": each.reason} for each in reading.skipped[:SHOWN_SKIPPED]
        ]
        if rows:
            st.dataframe(rows, hide_index=True, height=265)
        else:
            text.show("Nothing was left out.", "caption")


def _finish() -> None:
    """An uploader is emptied by giving it a new key."""
    st.session_state.uploads_done = st.session_state.get("uploads_done", 0) + 1
    st.session_state.pop("draft", None)
