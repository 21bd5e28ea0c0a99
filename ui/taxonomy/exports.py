"""The Export menu. A file is made only when its button is clicked."""

import re
from functools import partial

import streamlit as st

from textstrata.core.corpus.tables import table_bytes
from textstrata.core.taxonomy.export import export_taxonomy, papers_table
from textstrata.ui.taxonomy.screen import TaxonomyScreen

FORMATS = {
    ".csv": ("Parent and child table (CSV)", "text/csv"),
    ".json": ("Nested topics (JSON)", "application/json"),
    ".md": ("Outline (Markdown)", "text/markdown"),
    ".graphml": ("Graph for Gephi (GraphML)", "application/graphml+xml"),
    ".ttl": ("Thesaurus (SKOS Turtle)", "text/turtle"),
}


def export_menu(screen: TaxonomyScreen) -> None:
    menu = st.popover("Export", icon=":material/download:", key="export", on_change="rerun")
    if not menu.open:
        return
    taxonomy, corpus = screen.taxonomy, screen.corpus
    stem = "-".join(re.findall(r"\w+", taxonomy.root.lower()))[:60] or "taxonomy"
    download = partial(menu.download_button, on_click="ignore", type="tertiary", icon=":material/download:")
    for extension, (label, mime) in FORMATS.items():
        download(label, partial(export_taxonomy, taxonomy, corpus, extension), stem + extension, mime)
    download(
        "Papers by topic (CSV)",
        lambda: table_bytes(papers_table(taxonomy, corpus), ".csv"),
        f"{stem}-papers.csv",
        "text/csv",
    )
