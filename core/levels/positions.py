"""Where each text is drawn. The places depend on no label and no slider, so the picture holds still."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from textstrata.core.errors import StorageError
from textstrata.core.layout import embed
from textstrata.core.levels.analysis import Analysis
from textstrata.core.storage import read_arrays, write_arrays

FORMAT = 1
NEIGHBOURS = 10


def positions(analysis: Analysis, cache: Path | None = None) -> np.ndarray:
    """(texts, 2) within [-1, 1]: similar texts lie together, and harder ones lie to the right."""
    if cache is None:
        return _compute(analysis)
    folder = cache / f"{analysis.language}-positions"
    with suppress(StorageError, KeyError):
        return read_arrays(folder, version=FORMAT)[0]["positions"]
    places = _compute(analysis)
    with suppress(StorageError):
        write_arrays(folder, {"positions": places}, {}, version=FORMAT)
    return places


def _compute(analysis: Analysis) -> np.ndarray:
    order = np.argsort(analysis.precedence)  # by content, so that row order moves nothing
    difficulty = analysis.difficulty[order] - analysis.difficulty.mean()
    features = analysis.views.linguistic[order].astype(float)
    features -= features.mean(axis=0)
    # The vertical axis starts as the main way in which texts of one difficulty differ.
    features -= np.outer(difficulty, difficulty @ features) / max(difficulty @ difficulty, 1e-9)
    style = features @ np.linalg.eigh(features.T @ features)[1][:, -1]
    graph = analysis.neighbours("linguistic", NEIGHBOURS).graph(len(order))[order][:, order].sorted_indices()
    return embed(graph, np.column_stack([difficulty, style]))[analysis.precedence]
