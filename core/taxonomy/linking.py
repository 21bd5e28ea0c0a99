"""The refined arrangement: choose the branches, then link each topic to its likeliest parent."""

from dataclasses import dataclass

import numpy as np

from textstrata.core.taxonomy.evidence import Evidence
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.tree import ROOT
from textstrata.core.taxonomy.weights import Subgraph

ROOT_SCORE = 3.7


def chances(scores: np.ndarray, graph: Subgraph, settings: TaxonomySettings) -> np.ndarray:
    odds = np.exp(scores) * (1 + graph.bonus(settings.lambda1, settings.lambda2).toarray())
    np.fill_diagonal(odds, 0)
    return odds / (odds.sum(axis=1, keepdims=True) + np.exp(ROOT_SCORE) * len(odds) ** 0.5)


def link_tree(chance: np.ndarray, max_branches: int) -> np.ndarray:
    size = len(chance)
    parents, top, branches = np.full(size, ROOT), np.arange(size), size
    for cell in np.argsort(-chance, axis=None, kind="stable").tolist():
        child, parent = divmod(cell, size)
        if branches <= max_branches and chance[child, parent] < 0.2:
            break
        if parents[child] == ROOT and top[parent] != child:
            parents[child], branches = parent, branches - 1
            top[top == child] = top[parent]
    return parents
