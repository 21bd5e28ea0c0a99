"""The user's own lists: stop phrases, terms to arrange, and a hierarchy to score against."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from textstrata.core.corpus.files import Upload
from textstrata.core.corpus.report import counted
from textstrata.core.taxonomy.lists import LARGEST_FILE, hierarchy_terms, read_hierarchy, read_terms, typed_terms
from textstrata.core.taxonomy.reference import matches, reference_for, score_against
from textstrata.core.taxonomy.study import rerooted, uses_terms
from textstrata.core.taxonomy.tree import Taxonomy
from textstrata.ui import components, controls, state, text
from textstrata.ui.taxonomy.screen import TaxonomyScreen, refusals
from textstrata.ui.taxonomy.topic import measures

SCORES = {
    "edge_f1": "Parent and child links that agree (edge F1)",
    "ancestor_f1": "Links at any depth that agree (ancestor F1)",
    "exact": "Topics under the right parent (exact match)",
    "partial": "The same, with credit for near misses (partial match)",
}


def own_lists(screen: TaxonomyScreen) -> None:
    with st.container(key="panel"):
        controls.section("Stop phrases", lambda: _stop_phrases(screen))
        controls.section("Your own terms", lambda: _terms(screen))
        controls.section("Score against your hierarchy", lambda: _hierarchy(screen))


def _stop_phrases(screen: TaxonomyScreen) -> None:
    def add(typed: str) -> None:
        screen.curate(lambda curation: curation.stopping(re.split("[,;]", typed)))

    st.text_input(
        "Leave out every topic that contains",
        placeholder="Phrases, with commas between; then Enter",
        **controls.bound("stop phrase", "", add),
    )
    components.chips(
        "",
        [(f"{phrase} ✕", phrase) for phrase in screen.curation.stop_phrases],
        key="stop-phrases",
        on_select=lambda phrase: screen.curate(lambda curation: curation.allowing(phrase)),
    )


def _terms(screen: TaxonomyScreen) -> None:
    stored = screen.curation.terms
    if st.session_state.get("terms_seen") != (screen.key, stored) or "terms_typed" not in st.session_state:
        st.session_state.terms_seen, st.session_state.terms_typed = (screen.key, stored), "\n".join(stored)

    def arrange() -> None:
        with refusals():
            _arrange(screen, typed_terms(st.session_state.terms_typed.split("\n")))

    def load(upload: Upload) -> None:
        st.session_state.terms_typed = "\n".join(read_terms(upload))

    with st.form("terms-form", border=False):
        st.text_area("One term a line. Exactly these are arranged, mined or not.", height=130, key="terms_typed")
        st.form_submit_button("Save and arrange", type="primary", on_click=arrange)
    _uploader("Or fill the box from a text, CSV or xlsx file", "terms", load)
    if stored:
        st.toggle(
            "Show my terms instead of the mined topics",
            **controls.bound("terms", uses_terms(screen.view, screen.curation), _switch),
        )


def _arrange(screen: TaxonomyScreen, terms: Sequence[str], root: str = "") -> None:
    screen.curate(lambda curation: curation.relisted(screen.curation.terms, terms))
    _switch(True, root)


def _switch(on: bool, root: str = "") -> None:
    view = state.view()
    view = rerooted(view, root) if root else view.changed({"trail": None})
    state.replace(view.changed({"terms": None if on else "off"}))


def _hierarchy(screen: TaxonomyScreen) -> None:
    def load(upload: Upload) -> None:
        pairs = read_hierarchy(upload)
        screen.curate(lambda curation: replace(curation, hierarchy=pairs))

    if screen.curation.hierarchy:
        _scores(screen)
    _uploader("A table of names, with the columns parent and child", "hierarchy", load)


def _scores(screen: TaxonomyScreen) -> None:
    hierarchy = screen.curation.hierarchy

    def arrange() -> None:
        with refusals():
            root, terms = hierarchy_terms(hierarchy)
            _arrange(screen, terms, root)

    if isinstance(screen.outcome, Taxonomy):
        reference = reference_for(screen.taxonomy.root, screen.corpus, screen.curation)
        wanted = {child.casefold() for _, child in reference}
        held = wanted & {name.casefold() for name in matches(screen.taxonomy, reference).values()}
        score = score_against(screen.taxonomy, reference)._asdict()
        st.html(measures([(title, score[name], f"{score[name]:.0%}") for name, title in SCORES.items()]))
        part = "your hierarchy" + " under this root" * (len(reference) < len(hierarchy))
        missing = " The rest count as misplaced." * (held != wanted)
        text.show(f"The tree holds {len(held):,} of the {counted(len(wanted), 'topic')} of {part}.{missing}", "caption")
    with st.container(horizontal=True):
        st.button("Use its terms instead of mine" if screen.curation.terms else "Arrange its terms", on_click=arrange)
        st.button("Remove it", on_click=screen.curate, args=(lambda curation: replace(curation, hierarchy=()),))


def _uploader(label: str, name: str, take: Callable[[Upload], None]) -> None:
    """A new widget follows each upload, so that no file lingers as if it were still to be read."""
    uploads = st.session_state.get("list_uploads", 0)
    key = f"{name}-file-{uploads}"

    def uploaded() -> None:
        if file := st.session_state[key]:
            st.session_state.list_uploads = uploads + 1
            with refusals():
                take(Upload(file.name, file.getvalue()))

    st.file_uploader(label, key=key, on_change=uploaded, max_upload_size=LARGEST_FILE // 10**6)
