"""The selected topic: its path and names, its papers, and its place among the others."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import streamlit as st

from textstrata.core.corpus.report import counted
from textstrata.core.taxonomy.browsing import own_label, path_to, related, shared_papers, spans_corpus, subtopics
from textstrata.core.taxonomy.explanation import explain
from textstrata.core.taxonomy.study import rerooted, trail_of, unedited_taxonomy, uses_terms
from textstrata.core.topic_levels import can_be_levelled
from textstrata.ui import components, state, text
from textstrata.ui.taxonomy import charts
from textstrata.ui.taxonomy.pictures import level_legend
from textstrata.ui.taxonomy.screen import TaxonomyScreen, select

HEIGHT = "max(340px, var(--ts-room) - 4px)"
FIRST_PAPERS = 10
MORE_PAPERS = 25
RELATED = 8
REASONS = 5
ORDERS = (("best", "Best match first"), ("easiest", "Easiest to read first"))


def heading(screen: TaxonomyScreen, key: str, listing: Mapping[str, Any] | None = None) -> None:
    taxonomy, topic = screen.taxonomy, screen.selected
    facts = counted(len(topic.documents), "paper")
    if not spans_corpus(taxonomy):
        facts += f", {shared_papers(topic.documents, taxonomy.query_documents):,} of them on the query"
    data = {
        "key": topic.key,
        "root": taxonomy.root,
        "path": tuple((each.key, each.label) for each in path_to(taxonomy, topic)),
        "label": topic.label,
        "alternatives": topic.alternatives,
        "facts": facts,
        "rootable": not uses_terms(screen.view, screen.curation) or bool(subtopics(taxonomy, topic)),
    }

    def reroot(_: object) -> None:
        trail = [*trail_of(screen.view), screen.query]
        state.replace(rerooted(state.view(), own_label(taxonomy, topic), trail))

    def more(_: object) -> None:
        st.session_state.papers_shown = {topic.key: _papers_shown(topic.key) + MORE_PAPERS}

    handlers = {
        "select": lambda event: select(event["key"]),
        "order": lambda event: state.change({"papers": "easiest" if event["order"] == "easiest" else None}),
        "reroot": reroot,
        "more": more,
    }
    components.mount("topic", data | dict(listing or {}), key, handlers)


def _papers_shown(key: str) -> int:
    return st.session_state.get("papers_shown", {}).get(key, FIRST_PAPERS)


def papers(screen: TaxonomyScreen) -> None:
    topic, levels, catalogue = screen.selected, screen.levels, screen.catalogue
    count, order = _papers_shown(topic.key), "best"
    if levels and screen.view.get("papers") == "easiest":
        rows, order = catalogue.first_rows(topic.documents, levels.places[topic.documents], count), "easiest"
    else:
        rows = catalogue.best_rows(screen.taxonomy, topic, count)
    phrases = (topic.label, *topic.alternatives)
    listed = [vars(catalogue.paper(row, phrases)) for row in rows]
    if levels:
        legend = level_legend(levels)
        listed = [paper | {"level": legend[levels.ranks[row]]} for paper, row in zip(listed, rows, strict=True)]
    left = len(topic.documents) - len(rows)
    listing = {
        "papers": tuple(listed),
        "more": f"Show {min(left, MORE_PAPERS)} more" if left else "",
        "order": order,
        "orders": ORDERS if can_be_levelled(screen.corpus) else None,
        "height": HEIGHT,
    }
    heading(screen, "topic-papers", listing)


def context(screen: TaxonomyScreen) -> None:
    taxonomy, topic = screen.taxonomy, screen.selected
    with st.container(key="panel"):
        heading(screen, "topic-context")
        trend = screen.catalogue.trend(topic)
        if len(trend.years):
            components.chart(charts.trend(trend), key="trend")
        else:
            text.show("This corpus gives no years, so there is no trend to show.", "caption")
        why = explain(taxonomy, topic, unedited_taxonomy(screen.taxonomist, screen.view, screen.curation))
        evidence = [(reason, points / why.evidence[0][1], "") for reason, points in why.evidence[:REASONS]]
        st.html(
            f'<p class="ts-heading">Why it is here</p><p class="ts-reasons">{escape(" ".join(why.sentences))}</p>'
            + measures(evidence)
        )
        if nearby := related(taxonomy, topic, RELATED):
            st.html('<p class="ts-heading">Related topics, with the papers that they share</p>')
            choices = [(f"{each.label} · {shared:,}", each.key) for each, shared in nearby]
            components.chips("", choices, key="related", on_select=select)


def measures(rows: Sequence[tuple[str, float, str]]) -> str:
    """Markup for small bars: (name, share of the full length, figure)."""
    cells = "".join(
        f'<span>{escape(name)}</span><i style="background-size: {share:.0%} 100%"></i><b>{escape(figure)}</b>'
        for name, share, figure in rows
    )
    return f'<div class="ts-measures">{cells}</div>'
