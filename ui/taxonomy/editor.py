"""Rename, move, merge and hide the selected topic, and undo any edit."""

from collections.abc import Callable, Mapping

import streamlit as st

from textstrata.core.taxonomy.browsing import next_to, subtopics
from textstrata.core.taxonomy.curation import Edit
from textstrata.core.taxonomy.editing import renaming, root_key
from textstrata.ui import components, controls, text
from textstrata.ui.taxonomy.screen import TaxonomyScreen, refusals, select, tell
from textstrata.ui.taxonomy.topic import heading


def editor(screen: TaxonomyScreen) -> None:
    taxonomy, topic = screen.taxonomy, screen.selected
    below = {each.key for each in subtopics(taxonomy, topic)}
    by_name = sorted(taxonomy.topics, key=lambda each: each.label.casefold())
    others = {each.key: each.label for each in by_name if each is not topic}
    parents = {key: label for key, label in others.items() if key not in below and key != topic.parent}
    if topic.parent is not None:
        parents = {root_key(taxonomy): taxonomy.root} | parents

    def rename(name: str) -> None:
        with refusals():
            screen.edit(renaming(taxonomy, topic, name), topic.key)

    def move(key: str) -> None:
        screen.edit(Edit("move", topic.key, topic.label, key, parents[key]), topic.key)

    def merge(key: str) -> None:
        screen.edit(Edit("merge", topic.key, topic.label, key, others[key]), key)

    with st.container(key="panel"):
        heading(screen, "topic-edit")
        # A widget for each topic: a name that is still being typed must not land on the next one clicked.
        st.text_input("Name", **controls.bound(f"name {topic.key}", topic.label, rename))
        left, right = st.columns(2)
        with left:
            _picker("Move under", parents, move)
        with right:
            _picker("Merge into", others, merge)
        with st.container(horizontal=True):
            for label, kind in [("Hide", "hide"), *[("Hide with its subtopics", "prune")] * bool(below)]:
                args = Edit(kind, topic.key, topic.label), next_to(taxonomy, topic)
                st.button(label, icon=":material/visibility_off:", on_click=screen.edit, args=args)
        text.show("You can also drag a topic onto its new parent. Edits hold in every tree of this corpus.", "caption")
        _history(screen)


def _picker(title: str, labels: Mapping[str, str], act: Callable[[str], None]) -> None:
    """A list of topics that acts on a choice at once, and is then empty again."""

    def chosen(key: str | None) -> None:
        if key is not None and key in labels:
            act(key)

    binding = controls.bound(title, None, chosen)
    st.selectbox(title, list(labels), None, labels.__getitem__, placeholder="Type or choose a topic", **binding)


def _history(screen: TaxonomyScreen) -> None:
    if edits := screen.curation.edits:
        st.html('<p class="ts-heading">Your edits, latest first. Click one to undo it.</p>')
        choices = [(f"↶ {edit}", edit) for edit in reversed(edits)]
        components.chips("", choices, key="history", on_select=lambda edit: _undo(screen, edit))


def undo_button(screen: TaxonomyScreen) -> None:
    if edits := screen.curation.edits:
        st.button(
            "Undo", icon=":material/undo:", help="Undo the latest edit.", on_click=_undo, args=(screen, edits[-1])
        )


def _undo(screen: TaxonomyScreen, edit: Edit) -> None:
    tell(f"Undone: {edit}.", "success")
    screen.curate(lambda curation: curation.undone(edit))
    select(edit.topic)
