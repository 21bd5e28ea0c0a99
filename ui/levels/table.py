"""Every text in one table, and the same as files."""

import re
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from textstrata.core.corpus.arrays import from_numpy, strings
from textstrata.core.levels.study import LevelStudy
from textstrata.core.levels.study_export import export_levels, openings, study_table
from textstrata.ui import state, text
from textstrata.ui.levels.scene import GRAPH_NAMES
from textstrata.ui.levels.screen import LevelScreen, offer_held_back

FILES = {".csv": "CSV", ".xlsx": "Excel", ".graphml": "GraphML"}


def table_tab(screen: LevelScreen) -> None:
    table = _table(screen)

    def chosen() -> None:
        # The table selects its first cell when it gains the focus, as it does from a quick tap on a heading.
        if (cells := st.session_state["all-texts"].selection.cells) and cells[0][1] != "Id":
            screen.open(cells[0][0])

    notes = [note for note in screen.study.leveller.analysis.notes if note not in screen.study.warnings]
    text.show(" ".join(["Click a heading to sort, or a text to open it.", *notes]), "caption")
    number = st.column_config.NumberColumn
    names = dict(zip(_sort_keys(screen.study), screen.study.given.names, strict=True))
    level = st.column_config.SelectboxColumn(options=list(names), format_func=lambda key: names[str(key)])
    st.dataframe(
        table,
        key="all-texts",
        hide_index=True,
        height=min(420, 35 * len(table) + 38),
        on_select=chosen,
        selection_mode="single-cell",
        placeholder="",
        column_config={
            "Text": st.column_config.TextColumn(width=300),
            "Level": level,
            "Held-back level": level,
            "Confidence": st.column_config.ProgressColumn(min_value=0, max_value=100, format="%d%%", color="#2389a8"),
            "Difficulty": number(
                format="%.2f", help="Higher is harder. With levels, 0 is the easiest level, 1 the next."
            ),
            "Flesch-Kincaid": number(format="%.1f", help="The US school grade that the classic formula gives."),
        },
    )


def _sort_keys(study: LevelStudy) -> list[str]:
    """The table sorts by a cell's value and shows its label, so these put the levels in the order of the scale."""
    names = study.given.names
    return [f"{rank + 1:0{len(str(len(names)))}} {name}" for rank, name in enumerate(names)]


def _table(screen: LevelScreen) -> pa.Table:
    """Built on the exported table, so that the two cannot disagree."""
    study, exported = screen.study, study_table(screen.study)
    levelling, analysis, own = study.levelling, study.leveller.analysis, slice(study.size)
    ids, titles = exported["id"], exported["title"]
    are_numbers = pc.all(pc.match_substring_regex(ids, r"^[1-9][0-9]{0,14}$")).as_py()  # which must sort as such
    columns = {
        "Id": ids.cast(pa.int64()) if are_numbers else ids,
        "Text": pc.if_else(pc.equal(titles, ""), openings(study), titles),
    }

    def sortable(levels: pa.Array | pa.ChunkedArray) -> pa.Array:
        return strings(_sort_keys(study)).take(pc.index_in(levels, strings(study.given.names)))

    if study.given.names:
        columns["Level"] = sortable(exported["level"])
    if study.given.names or analysis.notes:
        columns["Status"] = strings(_statuses(screen)[own])
    if study.is_levelled:
        columns["Confidence"] = from_numpy(np.round(100 * levelling.confidence[own]))
    if len(study.hidden):
        held = np.full(len(study.corpus), "", dtype=object)
        held[study.hidden] = np.array(study.given.names, dtype=object)[study.given.ranks[study.hidden]]
        columns["Held-back level"] = sortable(strings(held[own]))
    columns["Difficulty"] = from_numpy(levelling.score[own])
    columns["Words"] = from_numpy(analysis.feature("words")[own].astype(np.int64))
    if analysis.language == "en":
        columns["Flesch-Kincaid"] = from_numpy(analysis.feature("flesch_kincaid")[own].clip(0))
    return pa.table(columns)


def _statuses(screen: LevelScreen) -> np.ndarray:
    study, analysis, known = screen.study, screen.study.leveller.analysis, screen.study.levelling.labels.known
    status = np.where(study.levelling.unsure, "cannot tell", "predicted").astype(object)
    if not study.is_levelled:
        status[:] = ""
    status[known] = "known"
    status[known & [name in screen.corrections.levels for name in study.corpus.column("id")]] = "set by you"
    for odd, remark in (analysis.foreign(analysis.views), "another language?"), (analysis.views.lengths == 0, "empty"):
        status[odd] = [f"{each}, {remark}" if each else remark for each in status[odd]]
    return status


def export_tab(screen: LevelScreen) -> None:
    study, graph = screen.study, state.view().value("graph")
    stem = re.sub(r"\W+", "-", study.corpus.name).strip("-").lower() or "texts"
    meanings = {
        ".csv": "A row for each text: its id, title, level and confidence, and whether it is known or unsure.",
        ".xlsx": "The same table as a workbook, with the opening words of each text.",
        ".graphml": f"The graph shown above ({GRAPH_NAMES[graph]}) with its levels, for Gephi or Cytoscape.",
    }
    for extension, name in FILES.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                name,
                partial(export_levels, study, extension, graph=graph, with_openings=extension == ".xlsx"),
                f"{stem}-levels{extension}",
                icon=":material/download:",
                on_click="ignore",
                width=130,
            )
            text.show(meanings[extension])
    offer_held_back(study, "Those texts are exported with their predicted level, as on this screen.")
