"""A text from outside the corpus, levelled without rebuilding anything."""

from urllib.parse import quote

import numpy as np
import streamlit as st

from textstrata.core.levels.explanation import Explanation
from textstrata.ui import state, text
from textstrata.ui.levels import scrolling
from textstrata.ui.levels.scene import Focus
from textstrata.ui.levels.screen import LevelScreen, offer_held_back

MOST_CHARACTERS = 200_000
# Servers and proxies refuse longer addresses, so a longer text stays in the session and the view only points to it.
LONGEST_IN_LINK = 5000
PLACED_AMONG = 5


def pasted() -> str:
    view = state.view()
    return st.session_state.get("long_paste", "") if view.get("long_paste") else view.get("paste")


def forget() -> None:
    state.change({"paste": None, "long_paste": None})


def focus(screen: LevelScreen, found: Explanation) -> list[Focus]:
    """The text's place: at the median of its strongest neighbours, which one far-off neighbour cannot drag away."""
    rows = [link.row for link in found.links]
    if not rows:
        return []
    x, y = np.median(screen.nodes.positions[rows[:PLACED_AMONG]], axis=0).tolist()
    return [Focus(x, y, rows, "Pasted text")]


def paste_tab(screen: LevelScreen) -> None:
    with st.form("paste", border=False):
        st.text_area(
            "Text to level",
            pasted(),
            key="paste-box",
            height=170,
            placeholder="Paste or type a text here.",
            label_visibility="collapsed",
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button("Level this text", type="primary", on_click=_submit)
            text.show(
                "Its level appears beside the graph, and its place in the graph. The corpus stays as it is.", "caption"
            )
    offer_held_back(screen.study, "With them, a new text is levelled more accurately.")


def _submit() -> None:
    typed = st.session_state["paste-box"].strip()
    if not 0 < len(typed) <= MOST_CHARACTERS:
        st.toast(f"Paste a text of up to {MOST_CHARACTERS:,} characters first.")
        return
    forget()
    if len(quote(typed, errors="replace")) > LONGEST_IN_LINK:
        st.session_state.long_paste = typed
        state.change({"long_paste": 1, "text": None})
    else:
        state.change({"paste": typed, "text": None})
    scrolling.reveal("beside")
