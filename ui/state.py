"""The session's view, kept in step with the URL so that a link opens the same picture.

Streamlit's own binding keeps only the current page's widgets in the URL; this keeps every page's.
"""

from collections.abc import Mapping

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from textstrata.core.errors import InputError
from textstrata.core.view import PARAMETERS, PIN, View

KEPT_ON_RESET = ("corpus", "workspace", "present")
KEPT_ACROSS_CORPORA = ("workspace", "present", "levels.method", "taxonomy.method")
# A link may go past a slider's end, but not so far that opening it ties up the server.
FURTHEST_PAST_SLIDER = 5


def arrive(page: str) -> None:
    """Start a run. The browser's Back and Forward buttons bring the view that their address holds."""
    if st.session_state.get("page") != page:
        st.session_state.page, st.session_state.arriving = page, True
    entrances = st.session_state.setdefault("entrances", {})
    if (context := get_script_run_ctx()) and context.is_history_navigation:
        st.session_state.pop("last_work", None)
        # A change of page leaves a bare address in the history, which stands for the view that it was entered with.
        replace(_from_link(st.query_params.to_dict()) if st.query_params else entrances.get(page, view()))
    elif is_arriving():
        entrances[page] = view()


def is_arriving() -> bool:
    """True until this page has been drawn once. Its widgets are new to the browser, even under a key seen before."""
    return bool(st.session_state.get("arriving"))


def view() -> View:
    if "view" not in st.session_state:
        st.session_state.view = _from_link(st.query_params.to_dict())
    return st.session_state.view


def replace(new: View) -> None:
    st.session_state.view = new


def change(changes: Mapping[str, object]) -> None:
    replace(view().changed(changes))


def reset(kept: tuple[str, ...] = KEPT_ON_RESET) -> None:
    replace(View({name: value for name, value in view().values.items() if name in kept}))


def choose_corpus(key: str | None) -> None:
    """Queries, selections and thresholds belong to a corpus, so they go with it."""
    reset(KEPT_ACROSS_CORPORA)
    change({"corpus": key})


def presenting() -> bool:
    return bool(view().get("present"))


def write_link() -> None:
    st.session_state.arriving = False
    if st.query_params.to_dict() != view().values:
        st.query_params.from_dict(view().values)


def _from_link(values: dict[str, str]) -> View:
    for name in list(values):
        if not (declared := PARAMETERS.get(name.removeprefix(PIN))):
            continue
        try:
            value = declared.parse(values[name])
            if declared.slider and value > FURTHEST_PAST_SLIDER * declared.slider[1]:
                raise InputError(name)
        except InputError:
            del values[name]
            st.toast(f"The link's value for {declared.symbol} cannot be used, so it is at its default.")
    return View(values)
