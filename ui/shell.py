"""What surrounds every screen: the workspace, the chosen corpus and the sidebar's fixed parts."""

import os
import runpy
from pathlib import Path

import streamlit as st

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.suitability import suits_levels, suits_taxonomy
from textstrata.core.corpus.workspace import Workspace, new_visitor_id
from textstrata.core.errors import InputError
from textstrata.core.view import SAMPLES, Purpose
from textstrata.ui import caches, controls, state, text
from textstrata.ui.server import APP, LOOPBACK

SUITS = {"levels": suits_levels, "taxonomy": suits_taxonomy}
UNSUITED: dict[Purpose, str] = {
    "levels": "This corpus does not look like texts to level: that needs running text, in tens of thousands of "
    "documents at most.",
    "taxonomy": "This corpus does not look like material for a taxonomy: that needs many titles or abstracts on "
    "related subjects.",
}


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
    names = {entry.key: entry.name for entry in workspace().entries()}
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
    if purpose and state.view().get("anyway") != purpose and not SUITS[purpose](corpus):
        _stop_with(UNSUITED[purpose], anyway=purpose)
    return key, corpus


def _stop_with(message: str, anyway: Purpose | None = None) -> None:
    text.show(message, "note")
    with st.container(horizontal=True):
        st.button(
            "Show the sample instead",
            type="primary",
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
