"""Packs a document graph for the canvas in web/graph.js: a JSON header followed by binary arrays."""

import json
import struct
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from textstrata.core.corpus.arrays import string
from textstrata.core.corpus.model import Corpus
from textstrata.core.levels.study import LevelStudy
from textstrata.core.topic_levels import FIFTHS
from textstrata.ui.palette import level_colours

KNOWN, UNSURE, FLAGGED = 1, 2, 4
MOST_LINKS = 150_000
TITLE_LENGTH = 70
GRAPH_NAMES = {"merged": "Merged", "coupled": "Gc", "sur": "Gsur", "lex": "Glex", "syn": "Gsyn", "linguistic": "Gl"}
GRAPH_BUTTONS = {
    "merged": "Merged",
    "coupled": "Gc: vocabulary",
    "sur": "Gsur: length",
    "lex": "Glex: words",
    "syn": "Gsyn: grammar",
    "linguistic": "Gl: structure",
}
GRAPH_MEANINGS = {
    "merged": "vocabulary and sentence structure, blended by β",
    "coupled": "vocabulary: Gsur, Glex and Gsyn merged",
    "sur": "vocabulary, judged by sentence and word length",
    "lex": "vocabulary, judged by kinds of words",
    "syn": "vocabulary, judged by grammar",
    "linguistic": "sentence structure and other measures of style",
}


@dataclass(frozen=True)
class Focus:
    """A ringed point with lines to its neighbours: the selected text, or a pasted one."""

    x: float
    y: float
    neighbours: list[int]
    label: str = ""


@dataclass(frozen=True, eq=False)
class Nodes:
    """What no slider changes."""

    identity: str
    positions: np.ndarray
    titles: np.ndarray
    title_starts: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, positions: np.ndarray) -> "Nodes":
        names = pc.if_else(pc.equal(corpus.table["title"], string("")), corpus.table["text"], corpus.table["title"])
        titles = [name.encode() for name in pc.utf8_slice_codeunits(names, 0, TITLE_LENGTH).to_pylist()]
        starts = np.cumsum([0, *map(len, titles)], dtype=np.uint32)
        return cls(corpus.digest, positions, np.frombuffer(b"".join(titles), np.uint8), starts)

    def focus(self, row: int, graph: csr_array) -> Focus:
        x, y = self.positions[row].tolist()
        return Focus(x, y, graph.indices[graph.indptr[row] : graph.indptr[row + 1]].tolist())


def level_scene(
    nodes: Nodes,
    study: LevelStudy,
    graph: str = "merged",
    *,
    height: str = "440px",
    round: int | None = None,
    focus: Sequence[Focus] = (),
    changed: np.ndarray | None = None,
    with_titles: bool = True,
) -> bytes:
    """One graph coloured by level in every round. `changed` is a mask of texts to ring.

    Titles are most of a large scene, and a canvas keeps those of its previous one.
    """
    levelling = study.levelling
    names, frames = colouring(study)
    colours = level_colours(len(names))
    levelled = study.is_levelled
    marks = (KNOWN * levelling.labels.known + UNSURE * (levelling.unsure & levelled)).astype(np.uint8)
    legend = "◆ known   ● predicted   ○ cannot tell" if levelled else "◆ known"
    if changed is not None:
        marks[changed] |= FLAGGED
        legend += "   red ring: changed"
    links, total = _strongest_links(levelling.graphs[graph]), levelling.graphs[graph].nnz
    shown = len(links["weights"])
    counted = f"{total:,} links" if shown == total else f"the strongest {shown:,} of {total:,} links"
    header = {
        "identity": nodes.identity,
        "height": height,
        "round": round,
        "levelled": levelled,
        "colours": colours,
        "legend": list(zip(names, colours, strict=True)),
        "marksLegend": legend.replace("   ", "\u2003"),
        "marksOnTop": FLAGGED | KNOWN * bool(levelling.labels.known.sum() < 300),
        "caption": f"{GRAPH_NAMES[graph]}: {GRAPH_MEANINGS[graph]} · {counted}",
        "description": f"Graph of {len(marks):,} texts, coloured by reading level",
        "focus": [asdict(each) for each in focus],
    }
    arrays = {"x": nodes.positions[:, 0], "y": nodes.positions[:, 1], "frames": frames, "marks": marks}
    if levelling.prior is not None:
        arrays["reached"] = _rounds_to_reach(levelling.graphs["merged"], levelling.labels.known, len(frames) - 1)
    if with_titles:
        arrays |= {"titles": nodes.titles, "titleStarts": nodes.title_starts}
    return _pack(header, arrays | links)


def colouring(study: LevelStudy) -> tuple[Sequence[str], np.ndarray]:
    """The legend's names, and each text's place in it by round (rounds, n). With no levels, bands of difficulty."""
    levelling = study.levelling
    if not study.is_levelled:
        place = levelling.score.argsort().argsort()
        return FIFTHS, (place * len(FIFTHS) // len(place)).astype(np.uint8)[None]
    rank_type = np.min_scalar_type(len(levelling.labels.names))
    return levelling.labels.names, study.guesses_by_round.astype(rank_type)  # -1, unreached, wraps past the legend


def _rounds_to_reach(graph: csr_array, known: np.ndarray, last: int) -> np.ndarray:
    """The round in which a known label first reaches each text. Until then it has only its prior, and is drawn pale."""
    rounds, reached = np.zeros(len(known), np.uint8), known
    for _ in range(last):
        if reached.all():
            break
        rounds += ~reached
        heard = reached.astype(graph.dtype)
        reached = reached | (graph @ heard + heard @ graph > 0)
    return rounds


def _strongest_links(graph: csr_array) -> dict[str, np.ndarray]:
    kept = np.arange(graph.nnz)
    if graph.nnz > MOST_LINKS:
        kept = np.sort(np.argpartition(graph.data, -MOST_LINKS)[-MOST_LINKS:])
    weights = graph.data[kept]
    ink = np.minimum(64 * weights / weights.mean(), 254) + 1 if weights.any() else weights
    return {
        "linkStarts": np.searchsorted(kept, graph.indptr).astype(np.uint32),
        "targets": graph.indices[kept].astype(np.uint16 if graph.shape[0] <= 2**16 else np.uint32),
        "weights": ink.astype(np.uint8),
    }


def _pack(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    """Everything is padded to four bytes, as JavaScript's typed arrays require."""
    blocks, table, offset = [], [], 0
    for name, array in arrays.items():
        table.append((name, array.dtype.name, offset, array.size))
        blocks.append(array.tobytes() + bytes(-array.nbytes % 4))
        offset += len(blocks[-1])
    text = json.dumps({**header, "arrays": table}).encode()
    text += b" " * (-len(text) % 4)
    return b"".join([struct.pack("<I", len(text)), text, *blocks])
