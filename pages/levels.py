"""Reading levels: the merged document graph, with the convergence or the selected text beside it."""

import streamlit as st

from textstrata.ui import components, controls, shell, state, text
from textstrata.ui.levels import charts
from textstrata.ui.levels.scene import GRAPH_NAMES, level_scene
from textstrata.ui.levels.screen import open_screen, sidebar

shell.enter()
key, corpus = shell.open_corpus("levels")
sidebar(corpus)
view = state.view()
with st.container():
    screen = open_screen(key, corpus, view)
    study, selected = screen.study, screen.selected
    text.show(study.finding(), "finding")
picture, beside = st.columns([13, 7])

with picture:
    graph = view.value("graph")
    focus = [] if selected is None else [screen.nodes.focus(selected, study.levelling.graphs[graph])]
    components.graph(
        level_scene(
            screen.nodes, study, graph, height="max(320px, 100vh - 290px)", round=view.number("round"), focus=focus
        ),
        key="document-graph",
        on_select=screen.select,
        on_round=lambda round: state.change({"round": round}),
    )
    if not state.presenting():
        controls.choice("graph", GRAPH_NAMES)

with beside:
    if study.is_levelled:
        components.chart(charts.convergence(study), key="convergence")
        components.chart(charts.outcome(study), key="outcome")

text.notes(study.levelling.notes)
shell.credit(corpus)
