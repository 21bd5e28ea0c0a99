"""Taxonomy: the tree for a query, with the selected topic's papers beside it."""

import streamlit as st

from textstrata.core.errors import InputError
from textstrata.core.taxonomy.differences import tree_changes
from textstrata.ui import effects, shell, state
from textstrata.ui.assets import asset
from textstrata.ui.compare.pins import pin_button
from textstrata.ui.taxonomy.drawing import picture, picture_controls
from textstrata.ui.taxonomy.editor import undo_button
from textstrata.ui.taxonomy.exports import export_menu
from textstrata.ui.taxonomy.headline import fixes, headline
from textstrata.ui.taxonomy.own_lists import own_lists
from textstrata.ui.taxonomy.panels import panels
from textstrata.ui.taxonomy.query_box import query_box
from textstrata.ui.taxonomy.screen import open_screen, sidebar

shell.enter()
key, corpus = shell.open_corpus("taxonomy")
st.html(f"<style>{asset('taxonomy.css')}</style>")
with st.container(key="opening"):
    screen = open_screen(key, corpus, state.view())

# The places come first, so that the picture can be sent before all that surrounds it.
top = st.container(horizontal=True, wrap=False, vertical_alignment="center")
headline(screen)
left, right = st.columns([11, 9])

if isinstance(screen.outcome, InputError):
    with left:
        fixes(screen.outcome)
    if not state.presenting() and (screen.curation.terms or screen.curation.stop_phrases):
        with right:
            own_lists(screen)
else:
    with left:
        above = st.container(horizontal=True, wrap=False, vertical_alignment="center")
        picture(screen)
    with above:
        picture_controls(screen)
    with right:
        panels(screen)

with top:
    query_box(screen.taxonomist, screen.curation)
    if not state.presenting():
        undo_button(screen)
        if not isinstance(screen.outcome, InputError):
            export_menu(screen)
sidebar(screen.taxonomist)
if not isinstance(screen.outcome, InputError):
    effects.show(("taxonomy", key, screen.query), screen.taxonomy, tree_changes, screen.taxonomy.settings)
    with st.sidebar:
        pin_button("taxonomy")
shell.credit(corpus)
