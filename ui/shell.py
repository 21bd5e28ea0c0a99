"""What surrounds every screen: the workspace, the chosen corpus and the sidebar's fixed parts."""

import os
import runpy
from pathlib import Path

import streamlit as st

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.suitability import against_levels, against_taxonomy
from textstrata.core.corpus.workspace import Workspace, new_visitor_id
from textstrata.core.errors import InputError
from textstrata.core.view import SAMPLES, Purpose
from textstrata.ui import caches, controls, state, text
from textstrata.ui.server import APP, LOOPBACK

OBJECTIONS = {"levels": against_levels, "taxonomy": against_taxonomy}
MATERIAL = {"levels": "texts to level", "taxonomy": "material for a taxonomy"}
INVITATIONS = {"levels": "Find reading levels", "taxonomy": "Build a taxonomy"}


def enter() -> None:
    """Every page calls this first. On a fresh server, a deep link runs the page without app.py."""
    if "navigated" not in st.session_state:
        runpy.run_path(str(APP), run_name="__main__")
        st.stop()


def is_shared() -> bool:
    """Whether people other than the owner can reach this server, directly or through a proxy."""
    hosts = {host.strip("[]") for host in st.get_option("server.allowedHosts")}
    return st.get_option("server.address") not in LOOPBACK or not hosts or not hosts <= set(LOOPBACK)


def workspace() -> Workspace:
    library = Path(folder) if (folder := os.environ.get("TEXTSTRATA_LIBRARY")) else None
    if not is_shared():
        return Workspace.default(library=library)
    try:
        return Workspace.for_visitor(state.view().get("workspace"), library=library)
    except InputError:
        state.change({"workspace": new_visitor_id()})
        return Workspace.for_visitor(state.view().get("workspace"), library=library)


def corpus_key(purpose: Purpose | None = None) -> str:
    view = state.view()
    return view.corpus_key(purpose) if purpose else view.get("corpus", SAMPLES["levels"])


def open_corpus(purpose: Purpose | None = None) -> tuple[str, Corpus]:
    """Draw the corpus picker and return the corpus. Stops the page if the corpus does not suit `purpose`."""
    key = corpus_key(purpose)
    elsewhere = {sample for half, sample in SAMPLES.items() if purpose not in (None, half)}
    names = {entry.key: entry.name for entry in workspace().entries() if entry.key not in elsewhere}
    st.sidebar.selectbox(
        "Corpus",
        list(names),
        format_func=names.__getitem__,
        label_visibility="collapsed",
        # A select box answers with its label, which a rename makes stale; so new names get a new box.
        **controls.bound(f"corpus-{hash(tuple(names.items()))}", key if key in names else None, state.choose_corpus),
    )
    if key not in names:
        _stop_with("The corpus in this link is not here: it was deleted, or the server has another library.")
    with text.progress_bar() as progress:
        corpus = caches.corpus(workspace(), key, progress)
    if purpose and state.view().get("anyway") != purpose and (objection := OBJECTIONS[purpose](corpus)):
        _stop_with(f"This corpus does not look like {MATERIAL[purpose]}: {objection}.", corpus, purpose)
    if purpose:
        st.session_state.last_work = corpus_key(), purpose
    return key, corpus


def onward(corpus: Corpus) -> bool:
    """A button to each analysis that the corpus suits. False if there is none."""
    suited = [purpose for purpose, objection in OBJECTIONS.items() if not objection(corpus)]
    for purpose in suited:
        if st.button(INVITATIONS[purpose], type="primary", icon=":material/arrow_forward:", icon_position="right"):
            st.switch_page(f"pages/{purpose}.py")
    return bool(suited)


def _stop_with(message: str, corpus: Corpus | None = None, anyway: Purpose | None = None) -> None:
    text.show(message, "note")
    with st.container(horizontal=True):
        has_way_on = corpus is not None and onward(corpus)
        st.button(
            "Show the sample instead",
            type="secondary" if has_way_on else "primary",
            on_click=state.reset,
            args=((*state.KEPT_ACROSS_CORPORA, "half"),),
        )
        if anyway:
            st.button("Use this corpus anyway", on_click=state.change, args=({"anyway": anyway},))
    state.write_link()
    st.stop()


def credit(corpus: Corpus) -> None:
    if corpus.credit:
        text.show(corpus.credit, "caption")
    if corpus.synthetic:
        st.page_link("pages/corpus.py", label="Get a real corpus, or open your own files", icon=":material/download:")
