"""Small widgets that several parts of the Compare screen use."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure

from textstrata.core.corpus.arrays import values_at
from textstrata.core.corpus.model import Corpus
from textstrata.ui import components, controls, state

TITLE_LENGTH = 70
ROW_HEIGHT = 28
MEANINGLESS = " On a model-written sample, this means nothing."


def switch(name: str, label: str, options: Mapping[str, str], chosen: str = "", *, wide: bool = False) -> str:
    """A row of buttons whose choice is part of the view. Unless one is `chosen`, the first is the default."""
    wanted = chosen or state.view().get(name)
    chosen = wanted if wanted in options else next(iter(options))
    st.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch" if wide else "content",
        **controls.bound(name, chosen),
    )
    return chosen


def chart(figure: Figure, *, key: str, on_select: components.Handler | None = None) -> None:
    """A chart as tall as the window leaves room for; see web/compare.css."""
    with st.container(key="tall-chart"):
        components.chart(figure, key=key, on_select=on_select)


def listing(columns: Mapping[str, Any], *, key: str, on_select: Callable[[int], None]) -> None:
    """A short table. A click in a row gives `on_select` that row's number."""

    def selected() -> None:
        if cells := st.session_state[key].selection.cells:
            on_select(cells[0][0])

    rows = len(next(iter(columns.values())))
    st.dataframe(
        columns,
        key=key,
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=270 if rows > 8 else "content",
        on_select=selected,
        selection_mode="single-cell",
    )


def text_names(corpus: Corpus, rows: Sequence[int]) -> list[str]:
    """Each text's title or, failing that, how it starts."""
    columns = (values_at(corpus.table[name], rows) for name in ("title", "text", "id"))
    return [(title or body or name)[:TITLE_LENGTH] for title, body, name in zip(*columns, strict=True)]
