"""A corpus at a glance, the same for one that is loaded and for a preview. All of the user's text is escaped."""

from collections.abc import Iterable, Mapping
from html import escape

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from textstrata.core.corpus.arrays import filled
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.report import level_counts, missing_texts
from textstrata.core.corpus.suitability import FEWEST_TAXONOMY_RECORDS, suits_levels, suits_taxonomy
from textstrata.ui import palette

SHOWN_RECORDS = 500
SHOWN_CHARACTERS = 1500
SHOWN_LEVELS = 20


def heading(name: str) -> None:
    st.html(f'<p class="ts-name">{escape(name)}</p>')


def counts(corpus: Corpus, others: Mapping[str, int] | None = None) -> None:
    levelled = int(filled(corpus.table["level"]).sum())
    figures = {"records": len(corpus), "without a text": missing_texts(corpus), "with a level": levelled}
    cells = (f"<div><b>{n:,}</b><span>{label}</span></div>" for label, n in {**figures, **(others or {})}.items())
    st.html(f'<div class="corpus-counts">{"".join(cells)}</div>')


def levels(corpus: Corpus) -> None:
    """The levels in order, each as wide as its share of the corpus."""
    found, is_ordered = level_counts(corpus)
    if not found:
        return
    shown = list(found.items())[:SHOWN_LEVELS]
    colours = palette.level_colours(len(found)) if is_ordered else [palette.NEUTRAL] * len(shown)
    parts = [(escape(name[:40]), count, colour) for (name, count), colour in zip(shown, colours, strict=False)]
    if unknown := len(corpus) - sum(found.values()):
        parts.append(("no level", unknown, f"{palette.NEUTRAL}44"))
    strip = "".join(f'<div style="flex:{count};background:{colour}"></div>' for _, count, colour in parts)
    legend = [f'<i style="background:{colour}"></i><b>{name}</b> <small>{n:,}</small>' for name, n, colour in parts]
    if len(found) > len(shown):
        legend.append(f"<small>and {len(found) - len(shown):,} more levels</small>")
    if len(found) > 1:
        order = "easiest first" if is_ordered else "no known order: Reading levels will order them by difficulty"
        legend.insert(len(shown), f"<small>({order})</small>")
    entries = "".join(f"<span>{entry}</span>" for entry in legend)
    st.html(f'<div class="corpus-strip">{strip}</div><div class="corpus-legend">{entries}</div>')


def records(corpus: Corpus, height: int) -> None:
    first = corpus.table.slice(0, SHOWN_RECORDS)
    columns = {name: first[name] for name in ("id", "title", "level", "group", "year", "text")}
    columns["text"] = pc.utf8_slice_codeunits(columns["text"], 0, SHOWN_CHARACTERS)
    used = {name: column for name, column in columns.items() if any(column.to_pylist())}
    widths = {"id": 90, "title": 300 if "year" in used else 220, "level": 100, "group": 80, "year": 55, "text": None}
    config = {name: st.column_config.Column(name.capitalize(), width=widths[name]) for name in used}
    config["year"] = st.column_config.NumberColumn("Year", width=widths["year"], format="%d")
    st.dataframe(pa.table(used), hide_index=True, height=height, column_config=config, placeholder="")
    if len(corpus) > SHOWN_RECORDS:
        st.caption(f"The first {SHOWN_RECORDS} records. Double-click a cell to read it.")


def notes(sentences: Iterable[str]) -> None:
    st.html(f'<ul class="corpus-notes">{"".join(f"<li>{escape(each)}</li>" for each in sentences)}</ul>')


def suitability(corpus: Corpus) -> str:
    match suits_levels(corpus), suits_taxonomy(corpus):
        case True, True:
            return "Suits both analyses: reading levels and a taxonomy."
        case True, False:
            return "Suits reading levels."
        case False, True:
            return "Suits a taxonomy."
    return (
        "Suits neither analysis as it is: reading levels need texts, and a taxonomy needs about "
        f"{FEWEST_TAXONOMY_RECORDS} papers or more."
    )
