"""Reading levels: the merged document graph, with the convergence or the selected text beside it."""

import time
from functools import partial

import streamlit as st

from textstrata.core.levels.differences import level_changes
from textstrata.core.levels.explanation import explain, explain_new
from textstrata.core.view import Display
from textstrata.ui import components, controls, effects, shell, state, text
from textstrata.ui.assets import asset
from textstrata.ui.compare.pins import pin_button
from textstrata.ui.levels import charts, markup, pasting, scrolling
from textstrata.ui.levels.labelling import first_steps, labelling_tab
from textstrata.ui.levels.panel import panel
from textstrata.ui.levels.scale import scale_tab
from textstrata.ui.levels.scene import GRAPH_BUTTONS, level_scene
from textstrata.ui.levels.screen import open_usable_screen, sidebar
from textstrata.ui.levels.table import export_tab, table_tab
from textstrata.ui.levels.trust import trust_tab

TABS = {
    "Label these next": labelling_tab,
    "All texts": table_tab,
    "Level a new text": pasting.paste_tab,
    "How far can I trust this?": trust_tab,
    "Scale and language": scale_tab,
    "Export": export_tab,
}
EXPERT_TABS = ("Scale and language", "Export")
GRAPH_HEAD_START = 0.1  # seconds; Plotly would hold up the graph's paint if the charts arrived with it

shell.enter()
st.html(f"<style>{asset('levels.css')}</style>")
key, corpus = shell.open_corpus("levels")
sidebar(corpus)
with st.container():
    screen = open_usable_screen(key, corpus)
    view, study, selected = state.view(), screen.study, screen.selected
    text.show(study.finding(), "finding")
    if notes := study.warnings:
        st.html(markup.notes(notes))
picture, beside = st.columns([13, 7])
pasted = explain_new(study, pasting.pasted()) if pasting.pasted() else None
subject, settings = ("levels", screen.nodes.identity), (study.levelling.settings, view.settings(Display))
moved = effects.show(subject, study.levelling, level_changes, *settings) and not state.is_arriving()

with picture:
    graph = view.value("graph")
    focus = [] if selected is None else [screen.nodes.focus(selected, study.levelling.graphs[graph])]
    focus += pasting.focus(screen, pasted) if pasted else []
    around = 260 + 35 * bool(notes) + 35 * study.is_levelled  # pixels; the notes and the replay bar take a line each
    height = f"max(300px, 100vh - {around}px)"
    components.graph(
        level_scene(
            screen.nodes, study, graph, height=height, round=view.number("round"), focus=focus, with_titles=not moved
        ),
        key="document-graph",
        on_select=screen.select,
        on_round=lambda round: state.change({"round": round}),
    )
    if not state.presenting():
        controls.choice("graph", GRAPH_BUTTONS)

with st.sidebar:
    pin_button("levels")
hidden = EXPERT_TABS if state.presenting() else ()
with st.container(key="work"):
    controls.tabs("tab", {title: partial(tab, screen) for title, tab in TABS.items() if title not in hidden})
shell.credit(study.corpus)

if moved or state.is_arriving():
    time.sleep(GRAPH_HEAD_START)
with beside, st.container(key="beside"):
    if found := pasted if selected is None else explain(study, selected):
        panel(screen, found)
    elif study.is_levelled:
        components.chart(charts.convergence(study), key="convergence")
        components.chart(charts.outcome(study), key="outcome")
    else:
        first_steps(screen)
scrolling.reveal_on_change("work", view.get("tab"))
scrolling.scroll()
