"""The refined arrangement: link each topic to a parent, likeliest link first."""

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.tree import ROOT

SURE_CHANCE = 0.3  # among hundreds of candidates, a parent this likely is seldom absurd
NEARLY = 0.5


def link_tree(chances: csr_array, heads: np.ndarray) -> np.ndarray:
    """The parent of each topic, without cycles. Exactly the `heads` stay at the top level."""
    links = chances.tocoo()
    order = np.argsort(-links.data, kind="stable")
    parents, tops = [ROOT] * chances.shape[0], list(range(chances.shape[0]))
    unplaced = set(tops) - set(heads.tolist())

    def top_of(topic: int) -> int:
        while tops[topic] != topic:
            tops[topic] = tops[tops[topic]]
            topic = tops[topic]
        return topic

    for child, parent in zip(links.row[order].tolist(), links.col[order].tolist(), strict=True):
        if child in unplaced and top_of(parent) != child:
            parents[child] = tops[child] = parent
            unplaced.remove(child)
    for child in unplaced:  # all its candidates lie below it
        parents[child] = int(heads[0])
    return _lifted(chances, np.array(parents))


def _lifted(chances: csr_array, parents: np.ndarray) -> np.ndarray:
    """Move a weakly linked topic up to its grandparent if that is nearly as likely: the broader claim is safer."""
    deep = np.flatnonzero((parents != ROOT) & (parents[parents] != ROOT))
    while len(deep):
        own, higher = chances[deep, parents[deep]], chances[deep, parents[parents[deep]]]
        moved = deep[(own < SURE_CHANCE) & (higher > NEARLY * own)]
        parents[moved] = parents[parents[moved]]
        deep = moved[parents[parents[moved]] != ROOT]
    return parents


def confidence(chances: csr_array, parents: np.ndarray) -> np.ndarray:
    """For each topic, the chance that its true parent is its parent here or, at half the value, a higher ancestor.

    Its own descendants are ruled out first.
    """
    children = np.flatnonzero(parents != ROOT)
    above, below, ancestors = (parents == ROOT).astype(float), np.zeros(len(parents)), parents[children]
    while len(children):
        above[children] += chances[children, ancestors] * np.where(ancestors == parents[children], 1, 0.5)
        np.add.at(below, ancestors, chances[ancestors, children])
        higher = parents[ancestors]
        children, ancestors = children[higher != ROOT], higher[higher != ROOT]
    return (above / (1 - below).clip(1e-9)).clip(0, 1)
