"""The Compare screen's sidebar and tabs for each half. A half's modules load only when it is shown, to start faster."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.suitability import suits_taxonomy
from textstrata.core.errors import InputError
from textstrata.core.view import Display, Purpose
from textstrata.ui import caches, controls, effects, shell, state, text

NAMES = {"levels": "Reading levels", "taxonomy": "Taxonomy"}
TABS = ("Side by side", "Sweeps", "Step by step")


def chosen() -> Purpose:
    """The half that the user comes from, if they have just worked on this corpus. Otherwise that of the view."""
    key, half = st.session_state.get("last_work", (None, None))
    if state.is_arriving() and key == shell.corpus_key() and half != _of_view():
        state.change({"half": half})
    return _of_view()


def _of_view() -> Purpose:
    """The view's half, or else the one that the corpus suits. Labels given in the dashboard count, too."""
    half, key, workspace = state.view().get("half"), shell.corpus_key(), shell.workspace()
    if half in NAMES:
        return "levels" if half == "levels" else "taxonomy"
    with suppress(InputError), text.progress_bar() as progress:  # the corpus picker says what is wrong
        corpus = caches.corpus(workspace, key, progress)
        if suits_taxonomy(corpus) and not workspace.load(key, "labels").get("levels"):
            return "taxonomy"
    return "levels"


def levels(key: str, corpus: Corpus) -> None:
    from textstrata.core.levels.differences import level_changes
    from textstrata.ui.compare import level_pair, level_sweeps, merge
    from textstrata.ui.levels.screen import open_screen, open_usable_screen, sidebar

    sidebar(corpus)
    with st.container(key="opening"):
        screen = open_usable_screen(key, corpus)
    _tabs(
        lambda: level_pair.show(partial(open_screen, key, corpus)),
        lambda: level_sweeps.show(screen.study),
        lambda: merge.show(screen),
    )
    levelling, display = screen.study.levelling, state.view().settings(Display)
    effects.show(("levels", screen.nodes.identity), levelling, level_changes, levelling.settings, display)


def taxonomy(key: str, corpus: Corpus) -> None:
    from textstrata.core.taxonomy.differences import tree_changes
    from textstrata.core.taxonomy.study import curated_taxonomy, query_of, unedited_taxonomy
    from textstrata.ui.compare import tree_pair, tree_sweeps, weight
    from textstrata.ui.taxonomy.query_box import query_box
    from textstrata.ui.taxonomy.screen import open_curation, open_taxonomist, sidebar

    with st.container(key="opening"):
        taxonomist, curation, view = open_taxonomist(key, corpus), open_curation(key), state.view()
    sidebar(taxonomist)
    query_box(taxonomist, curation)
    _tabs(
        lambda: tree_pair.show(key, taxonomist, curation),
        lambda: tree_sweeps.show(taxonomist, curation),
        lambda: weight.show(unedited_taxonomy(taxonomist, view, curation)),
    )
    with suppress(InputError):  # the open tab has said why there is no tree
        tree = curated_taxonomy(taxonomist, view, curation)
        effects.show(("taxonomy", key, query_of(taxonomist, view, curation)), tree, tree_changes, tree.settings)


def _tabs(*panels: Callable[[], None]) -> None:
    controls.tabs("compare", {title: partial(_guarded, panel) for title, panel in zip(TABS, panels, strict=True)})


def _guarded(panel: Callable[[], None]) -> None:
    """Too few labels or topics is no mistake of the user's, so it is said calmly."""
    try:
        panel()
    except InputError as error:
        text.show(str(error), "note")
