"""Two trees side by side, with the topics added, removed and moved."""

from dataclasses import replace

import streamlit as st

from textstrata.core.taxonomy.curation import Curation
from textstrata.core.taxonomy.differences import TreeChanges, tree_changes
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.study import curated_taxonomy, finding
from textstrata.core.taxonomy.tree import Taxonomy
from textstrata.core.view import View
from textstrata.ui import components, state, text
from textstrata.ui.compare import parts, pins
from textstrata.ui.taxonomy import pictures
from textstrata.ui.taxonomy.headline import fixes
from textstrata.ui.taxonomy.screen import select


def show(key: str, taxonomist: Taxonomist, curation: Curation) -> None:
    def resolved(view: View) -> View:
        return view.applied(taxonomist.resolve(view.settings(TaxonomySettings)))

    def attempt(view: View) -> Taxonomy | NoTree:
        try:
            return curated_taxonomy(taxonomist, view, curation)
        except NoTree as error:
            return error

    pair = pins.Pair.of(state.view(), "taxonomy")
    pair = replace(pair, before=resolved(pair.before), after=resolved(pair.after))
    sides = before, after = attempt(pair.before), attempt(pair.after)
    changes = TreeChanges((), (), ())
    if isinstance(before, Taxonomy) and isinstance(after, Taxonomy):
        changes = tree_changes(before, after)
        pins.heading(pair, pair.finding(changes.summary()))
    else:
        pins.heading(pair, "A comparison needs a tree on both sides.")
    for column, side, title, tree in zip(st.columns(2), ("before", "after"), pair.titles, sides, strict=True):
        with column:
            text.show(title, "title")
            if isinstance(tree, NoTree):
                text.show(str(tree), "note")
                if side == "after":
                    fixes(tree)
                continue
            outline = pictures.outline(
                tree,
                identity=f"{key} {tree.root} {side}",
                selected=state.view().get("topic"),
                height="max(280px, 100vh - 450px)",
                badges=pictures.change_badges(tree, changes),
            )
            components.tree(outline, key=f"tree-{side}", on_select=select)
            text.show(finding(tree), "caption")
    if isinstance(before, Taxonomy) and isinstance(after, Taxonomy) and any(changes.by_kind().values()):
        _changed_topics(before, after, changes)


def _changed_topics(before: Taxonomy, after: Taxonomy, changes: TreeChanges) -> None:
    topics = {topic.key: topic for topic in (*before.topics, *after.topics)}
    old, new = (
        {topic.key: parent for topic, (parent, _) in zip(tree.topics, tree.edges(), strict=True)}
        for tree in (before, after)
    )
    kinds = {key: kind for kind, keys in changes.by_kind().items() for key in keys}
    keys = sorted(kinds, key=lambda key: -len(topics[key].documents))
    columns = {
        "Topic": [topics[key].label for key in keys],
        "Change": [pictures.BADGES[kinds[key]] for key in keys],
        "Parent on the left": [old.get(key, "") for key in keys],
        "Parent on the right": [new.get(key, "") for key in keys],
        "Papers": [len(topics[key].documents) for key in keys],
    }
    text.show("The changes, commonest topic first. Click one to find it in the trees.", "caption")
    parts.listing(columns, key="changed-topics", on_select=lambda at: select(keys[at]))
