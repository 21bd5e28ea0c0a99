"""A study's results as files: a table of the user's texts, or their graph."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textstrata.core.corpus.arrays import from_numpy, whole
from textstrata.core.corpus.tables import table_bytes
from textstrata.core.graphml import graphml_bytes
from textstrata.core.levels.export import levels_table
from textstrata.core.levels.study import LevelStudy

OPENING_LENGTH = 120


def study_table(study: LevelStudy) -> pa.Table:
    """The user's own texts. While they have no levels, a `difficulty` column gives their order."""
    table = levels_table(study.corpus, study.levelling)
    if not study.is_levelled and "difficulty" not in table.column_names:
        table = table.append_column("difficulty", _scores(study))
    return table.slice(0, study.size)


def openings(study: LevelStudy) -> pa.ChunkedArray:
    """How each of the user's texts starts. Without titles, nothing else tells a reader which is which."""
    starts = pc.utf8_slice_codeunits(study.corpus.table["text"][: study.size], 0, OPENING_LENGTH)
    return pc.replace_substring_regex(starts, r"\s+", " ")


def export_levels(
    study: LevelStudy, extension: str, *, graph: str = "merged", guard: bool = True, with_openings: bool = False
) -> bytes:
    """A file in any table format, or ".graphml" for one of the graphs. `guard` is that of `table_bytes`."""
    if extension.lower() != ".graphml":
        table = study_table(study)
        if with_openings:
            table = table.append_column("opening", openings(study))
        return table_bytes(table, extension, guard=guard)
    nodes = levels_table(study.corpus, study.levelling).append_column("score", _scores(study))
    if study.borrowed:
        nodes = nodes.append_column("reference", from_numpy(np.arange(len(nodes)) >= study.size))
    links, ids = study.levelling.graphs[graph].tocoo(), whole(nodes["id"])
    edges = {
        "source": ids.take(from_numpy(links.row)),
        "target": ids.take(from_numpy(links.col)),
        "weight": from_numpy(links.data.astype(float).round(6)),
    }
    return graphml_bytes(nodes, pa.table(edges), directed=True)


def _scores(study: LevelStudy) -> pa.Array:
    return from_numpy(study.levelling.score.astype(float).round(3))
