"""The loaded corpus: what it holds, where to go with it, and renaming and deleting it."""

import streamlit as st

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.report import Reading
from textstrata.core.corpus.workspace import LONGEST_NAME, Entry
from textstrata.ui import corpus_summary, shell, state, text


def show(key: str, corpus: Corpus | None) -> None:
    """`corpus` is None if it could not be opened; it can still be deleted."""
    entry = next((each for each in shell.workspace().entries() if each.key == key), None)
    if entry is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        corpus_summary.heading(entry.name)
        if entry.origin == "stored":
            _rename(entry)
            _delete(entry)
    if corpus is None:
        return
    if corpus.credit:
        text.show(corpus.credit, "caption")
    with st.container(horizontal=True, vertical_alignment="center"):
        corpus_summary.counts(corpus)
        if not shell.onward(corpus):
            text.show(corpus_summary.suitability(corpus), "caption")
    corpus_summary.levels(corpus)
    notes = shell.workspace().notes(key)
    if len(notes) <= 2:
        if notes:
            corpus_summary.notes(notes)
        corpus_summary.records(corpus, height=422)
        return
    records, account = st.tabs(["Records", f"What was read ({len(notes):,})"])
    with records:
        corpus_summary.records(corpus, height=387)
    with account:
        corpus_summary.notes(notes)


def keep(reading: Reading, corpus: Corpus) -> None:
    """Store a corpus with the account of its reading, and make it the loaded one."""
    workspace = shell.workspace()
    before = workspace.entries()
    entry = workspace.add(corpus, notes=(*map(str, reading.files[:20]), *reading.notes))
    if entry in before:
        st.toast("You already had these records, so they were opened with their labels and edits.")
    state.choose_corpus(entry.key)


def _rename(entry: Entry) -> None:
    # A new key closes the popover once the name has changed.
    popover = st.popover("Rename", disabled=bool(entry.problem), key=f"rename-{hash(entry)}")
    with popover, st.form(f"name-{entry.key}", border=False):
        name = st.text_input("New name", entry.name, max_chars=LONGEST_NAME)
        if st.form_submit_button("Save the name", type="primary"):
            with text.errors_shown():
                shell.workspace().rename(entry.key, name)
                st.session_state.pop("corpus", None)  # or the sidebar's picker would send back the old name
                st.rerun()


def _delete(entry: Entry) -> None:
    with st.popover("Delete", key=f"delete-{entry.key}"):
        text.show(f"Delete “{entry.name}” with its labels and edits? Your own files stay where they are.")
        if st.button("Delete for good", type="primary"):
            with text.errors_shown():
                shell.workspace().delete(entry.key)
                state.choose_corpus(None)
                st.rerun()
