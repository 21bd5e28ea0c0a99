"""Widgets that read and write the view."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from textstrata.core.view import PARAMETERS
from textstrata.ui import state


def bound(name: str, value: object, store: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """Keyword arguments that make any widget show `value` and write its changes to the view under `name`."""
    key = name.replace(".", "-")
    # Assigning on every run would pull a slider back while it is being dragged.
    if state.is_arriving() or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        if store:
            store(st.session_state[key])
        else:
            state.change({name: st.session_state[key]})

    return {"key": key, "on_change": changed}


def slider(name: str, *, value: float | None = None, span: tuple[float, float, float] | None = None) -> None:
    """The slider of a declared parameter. `value` and `span` are for those that depend on the corpus."""
    declared = PARAMETERS[name]
    shown = declared.kind(state.view().value(name) if value is None else value)
    low, high, step = map(declared.kind, span or declared.slider or ())
    st.slider(
        f"**{declared.symbol}**: {declared.meaning}",
        min(low, shown),
        max(high, shown, low + step),
        step=step,
        **bound(name, shown),
    )


def choice(name: str, labels: Mapping[str, str] | None = None, *, labelled: bool = False, explain: str = "") -> str:
    """A row of buttons for a declared choice."""
    declared = PARAMETERS[name]
    st.segmented_control(
        declared.symbol,
        declared.choices,
        format_func=labels.__getitem__ if labels else str.capitalize,
        required=True,
        help=explain or f"{declared.meaning.capitalize()}." if labelled else None,
        label_visibility="visible" if labelled else "collapsed",
        width="stretch",
        **bound(name, state.view().value(name)),
    )
    return state.view().value(name)


def tabs(name: str, panels: Mapping[str, Callable[[], None]]) -> None:
    """Tabs whose choice is part of the view. Only the open one runs."""
    titles = list(panels)
    chosen = state.view().get(name)
    containers = st.tabs(titles, **bound(name, chosen if chosen in panels else titles[0]))
    for container, panel in zip(containers, panels.values(), strict=True):
        if container.open:
            with container:
                panel()


def section(title: str, panel: Callable[[], None]) -> None:
    """An expander that runs its content only while it is open."""
    expander = st.expander(title, key=f"section-{title}", on_change="rerun")
    if expander.open:
        with expander:
            panel()
