"""Taxonomy: the tree for a query, with the selected topic's papers beside it."""

import streamlit as st

from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.ui import components, controls, shell, state
from textstrata.ui.taxonomy import pictures
from textstrata.ui.taxonomy.screen import open_taxonomist, sidebar

shell.enter()
key, corpus = shell.open_corpus("taxonomy")
with st.container():
    taxonomist = open_taxonomist(key, corpus)
sidebar(taxonomist)
view = state.view()
query = view.get("query", taxonomist.suggestions(1)[0])
taxonomy = taxonomist.build(query, view.settings(TaxonomySettings))
picture, beside = st.columns([11, 9])


def select(topic: str) -> None:
    state.change({"topic": topic})


with picture:
    identity, selected = f"{key} {taxonomy.root}", view.get("topic")
    kind = controls.choice("tree")
    if kind == "tree":
        components.tree(
            pictures.outline(taxonomy, identity=identity, selected=selected), key="outline", on_select=select
        )
    elif kind == "icicle":
        components.chart(pictures.icicle(taxonomy), key="icicle", on_select=lambda point: select(point["id"]))
    else:
        drawing = pictures.topic_graph(taxonomy, identity=identity, selected=selected)
        components.network(drawing, key="topic-graph", on_select=select)
shell.credit(corpus)
