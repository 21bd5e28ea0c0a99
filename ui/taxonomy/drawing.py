"""The picture that the view asks for, and the controls above it."""

from html import escape
from typing import Any

import streamlit as st

from textstrata.core.taxonomy.browsing import find_topic
from textstrata.core.taxonomy.curation import Edit
from textstrata.core.topic_levels import can_be_levelled
from textstrata.ui import components, controls, state, text
from textstrata.ui.taxonomy import pictures
from textstrata.ui.taxonomy.screen import TaxonomyScreen, select

TREE_HEIGHT = "max(280px, var(--ts-room) - 42px)"
GRAPH_HEIGHT = "max(280px, var(--ts-room) - 100px)"


def picture(screen: TaxonomyScreen) -> None:
    taxonomy, kind, selected = screen.taxonomy, screen.view.value("tree"), screen.selected.key
    identity = f"{screen.key} {taxonomy.settings.method} {screen.query}"
    levels = screen.levels if screen.view.get("colour") == "level" else None
    colouring = pictures.by_level(taxonomy, levels) if levels else None

    def move(event: dict[str, Any]) -> None:
        topic, parent = find_topic(taxonomy, event["key"]), find_topic(taxonomy, event["parent"])
        if topic and parent:
            screen.edit(Edit("move", topic.key, topic.label, parent.key, parent.label), topic.key)

    def zoom(point: dict[str, Any]) -> None:
        select(None if point["id"] == pictures.ROOT_ID else point["id"])

    if kind == "tree":
        data = pictures.outline(taxonomy, identity=identity, selected=selected, height=TREE_HEIGHT, colouring=colouring)
        handlers = {"select": lambda event: select(event["key"]), "move": move}
        components.mount("tree", data | {"movable": not state.presenting()}, "outline", handlers)
    elif kind == "icicle":
        with st.container(key="icicle-frame"):
            icicle = pictures.icicle(taxonomy, height=0, selected=screen.view.get("topic"), colouring=colouring)
            components.chart(icicle, key="icicle", on_select=zoom)
            if colouring:
                entry = '<span><i style="background: {1}"></i>{0}</span>'
                entries = "".join(entry.format(escape(name), colour) for name, colour in colouring.legend)
                st.html(f'<div class="ts-legend">{entries}</div>')
            else:
                text.show("Click a block to zoom in and read the names under it.", "caption")
    else:
        drawing = pictures.topic_graph(
            taxonomy, identity=identity, selected=selected, height=GRAPH_HEIGHT, colouring=colouring
        )
        components.network(drawing, key="topic-graph", on_select=select)


def picture_controls(screen: TaxonomyScreen) -> None:
    controls.choice("tree")
    if can_be_levelled(screen.corpus):
        st.toggle(
            "Reading level",
            help="Colour each topic by how hard its middle paper is to read. The first time, every text is analysed.",
            **controls.bound(
                "colour",
                screen.view.get("colour") == "level",
                lambda on: state.change({"colour": "level" if on else None}),
            ),
        )
