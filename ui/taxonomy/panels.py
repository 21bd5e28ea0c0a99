"""The tabs beside the picture. Only the open one runs."""

from functools import partial

import streamlit as st

from textstrata.ui import components, controls, state
from textstrata.ui.taxonomy import charts, topic
from textstrata.ui.taxonomy.editor import editor
from textstrata.ui.taxonomy.own_lists import own_lists
from textstrata.ui.taxonomy.screen import TaxonomyScreen

STEPS = {
    "Narrower than the query": "smaller than it, and in one of its papers",
    "Typical of the query": "much commoner in its papers than elsewhere",
    "r_max": "the query is among the r_max larger topics that it meets most",
    "k_min": "it meets (shares a paper with) at least k_min other topics",
    "s_min": "it has at least s_min such meetings in all",
    "Leading and distinct": "among the most relevant, and no near copy of another",
    "Sound": "unlikely to be filler, or a stray from another subject",
    "In the tree": "at most this many of the best; in the refined method, only with a convincing parent",
}


def panels(screen: TaxonomyScreen) -> None:
    shown = {"Papers": topic.papers, "Context": topic.context}
    if not state.presenting():
        shown |= {"Edit": editor, "Funnel": _funnel, "Your lists": own_lists}
    with st.container(key="panels"):
        controls.tabs("topic_panel", {title: partial(panel, screen) for title, panel in shown.items()})


def _funnel(screen: TaxonomyScreen) -> None:
    with st.container(key="panel"):
        components.chart(charts.funnel(screen.taxonomy), key="funnel")
        stages = [stage for stage, _ in screen.taxonomy.funnel if stage in STEPS]
        lines = "".join(f"<b>{stage.replace('In the tree', 'Size')}:</b> {STEPS[stage]}.<br>" for stage in stages)
        st.html(f'<p class="ts-caption">{lines}</p>')
