"""Every text in one table, and the same as files."""

import re
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from textstrata.core.corpus.arrays import from_numpy, strings
from textstrata.core.levels.study_export import export_levels, study_table
from textstrata.ui import state, text
from textstrata.ui.levels.scene import GRAPH_NAMES
from textstrata.ui.levels.screen import LONGEST_NAME, LevelScreen

FILES = {".csv": "CSV", ".xlsx": "Excel", ".graphml": "GraphML"}


def table_tab(screen: LevelScreen) -> None:
    table = _table(screen)

    def chosen() -> None:
        if cells := st.session_state["all-texts"].selection.cells:
            screen.open(cells[0][0])

    text.show("Click a heading to sort, or a row to open its text.", "caption")
    number = st.column_config.NumberColumn
    st.dataframe(
        table,
        key="all-texts",
        hide_index=True,
        height=min(420, 35 * len(table) + 38),
        on_select=chosen,
        selection_mode="single-cell",
        column_config={
            "Text": st.column_config.TextColumn(width=300),
            "Level": st.column_config.TextColumn(help="To sort in the order of your scale, sort by Difficulty."),
            "Confidence": st.column_config.ProgressColumn(min_value=0, max_value=100, format="%d%%", color="#2389a8"),
            "Difficulty": number(
                format="%.2f", help="Higher is harder. With levels, 0 is the easiest level, 1 the next."
            ),
            "Flesch-Kincaid": number(format="%.1f", help="The US school grade that the classic formula gives."),
        },
    )


def _table(screen: LevelScreen) -> pa.Table:
    """Built on the exported table, so that the two cannot disagree."""
    study, exported = screen.study, study_table(screen.study)
    levelling, analysis, own = study.levelling, study.leveller.analysis, slice(study.size)
    opening = pc.utf8_slice_codeunits(study.corpus.table["text"][own], 0, LONGEST_NAME)
    columns = {"Id": exported["id"], "Text": pc.if_else(pc.equal(exported["title"], ""), opening, exported["title"])}
    status = np.where(levelling.unsure, "cannot tell", "predicted").astype(object)
    status[levelling.labels.known] = "known"
    status[levelling.labels.known & [name in screen.corrections.levels for name in study.corpus.column("id")]] = (
        "set by you"
    )
    if study.given.names:
        columns |= {"Level": exported["level"], "Status": strings(status[own])}
    if study.is_levelled:
        columns["Confidence"] = from_numpy(np.round(100 * levelling.confidence[own]))
    if len(study.hidden):
        held = np.full(len(status), "", dtype=object)
        held[study.hidden] = np.array(study.given.names, dtype=object)[study.given.ranks[study.hidden]]
        columns["Held-back level"] = strings(held[own])
    columns["Difficulty"] = from_numpy(levelling.score[own])
    columns["Words"] = from_numpy(analysis.feature("words")[own].astype(np.int64))
    if analysis.language == "en":
        columns["Flesch-Kincaid"] = from_numpy(analysis.feature("flesch_kincaid")[own].clip(0))
    return pa.table(columns)


def export_tab(screen: LevelScreen) -> None:
    study, graph = screen.study, state.view().value("graph")
    stem = re.sub(r"\W+", "-", study.corpus.name).strip("-").lower() or "texts"
    meanings = {
        ".csv": "A row for each text: its id, title, level and confidence, and whether it is known or unsure.",
        ".xlsx": "The same table as a workbook.",
        ".graphml": f"The graph shown above ({GRAPH_NAMES[graph]}) with its levels, for Gephi or Cytoscape.",
    }
    for extension, name in FILES.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                name,
                partial(export_levels, study, extension, graph=graph),
                f"{stem}-levels{extension}",
                icon=":material/download:",
                on_click="ignore",
                width=130,
            )
            text.show(meanings[extension])
    if len(study.hidden):
        held = f"The {len(study.hidden):,} held-back texts are exported with their predicted level, as on this screen."
        text.show(held, "caption")
