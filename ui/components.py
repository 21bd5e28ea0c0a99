"""Mounts the browser components in ui/web on the page, and passes their clicks to callbacks."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure

from textstrata.ui import state
from textstrata.ui.assets import script, style
from textstrata.ui.figures import chart_config

Handler = Callable[[Any], None]


def graph(scene: bytes, *, key: str, on_select: Handler | None = None, on_round: Handler | None = None) -> None:
    """The canvas. `on_select` gets a row or None; `on_round` gets a round, or None for the last."""
    handlers = {
        "select": lambda event: on_select and on_select(event.get("row")),
        "round": lambda event: on_round and on_round(None if event["last"] else event["round"]),
    }
    mount("graph", scene, key, handlers)


def tree(outline: Mapping[str, Any], *, key: str, on_select: Handler | None = None) -> None:
    """The expandable tree. `on_select` gets a topic's key."""
    mount("tree", outline, key, {"select": lambda event: on_select and on_select(event["key"])})


def network(drawing: Mapping[str, Any], *, key: str, on_select: Handler | None = None) -> None:
    """A pyvis network. `on_select` gets a node's id."""
    mount("network", drawing, key, {"select": lambda event: on_select and on_select(event["id"])})


def chips(lead: str, choices: Sequence[tuple[str, Any]], *, key: str, on_select: Handler) -> None:
    """Buttons for (label, value) pairs, whose labels may be users' text. `on_select` gets the value."""
    if choices:
        data = {"lead": lead, "labels": [label for label, _ in choices]}
        mount("chips", data, key, {"select": lambda event: on_select(choices[event["at"]][1])})


def chart(figure: Figure, *, key: str, on_select: Handler | None = None) -> None:
    """A Plotly chart that downloads as PNG or SVG. `on_select` gets the clicked point."""

    def selected() -> None:
        if on_select and (points := st.session_state[key].selection.points):
            on_select(points[0])

    st.plotly_chart(
        figure,
        key=key,
        height=figure.layout.height or "stretch",
        config=chart_config(key, state.view().value("image")),
        on_select=selected if on_select else "ignore",
        selection_mode="points",
    )


def mount(name: str, data: object, key: str, handlers: Mapping[str, Handler]) -> None:
    """Any component in ui/web, with a handler for each kind of event that it reports."""

    def dispatch(event: str) -> None:
        if (details := st.session_state[key].get(event)) is not None:
            handlers[event](details)

    callbacks: dict[str, Any] = {f"on_{event}_change": partial(dispatch, event) for event in handlers}
    if isinstance(data, Mapping):  # Streamlit imports pandas to ask whether a list is a table
        data = {field: tuple(value) if isinstance(value, list) else value for field, value in data.items()}
    _component(name)(data=data, key=key, **callbacks)


@cache
def _component(name: str) -> Callable[..., object]:
    return st.components.v2.component(f"textstrata_{name}", js=script(name), css=style(name))
