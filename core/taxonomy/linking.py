"""The refined arrangement: choose the topics that head the branches, then link the rest, likeliest link first."""

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.tree import ROOT, display_order

EVEN_CHANCE = 0.07  # a link this likely to be the very best is about as often sensible as not
SURE_CHANCE = 0.3  # a topic with such a link is not made a branch
WEAKEST_CHANCE = 0.04
PATH_PARENTS = 4
PATH_STEPS = 3
HEAD_CANDIDATES = 150
WORTH_POWER = 0.75
OWN = 1.0
HEAD_POWER = 0.0


def _fit(chance: np.ndarray) -> np.ndarray:
    return chance / (chance + EVEN_CHANCE)


def _best_parents(chances: csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's likeliest parents and their chances, best first. A topic with too few is padded with zeros."""
    size = chances.shape[0]
    children = np.repeat(np.arange(size), np.diff(chances.indptr))
    order = np.lexsort((-chances.data, children))
    place = np.arange(len(order)) - chances.indptr[children]
    kept = place < count
    parents, values = np.zeros((size, count), np.int64), np.zeros((size, count))
    parents[children[kept], place[kept]] = chances.indices[order[kept]]
    values[children[kept], place[kept]] = chances.data[order[kept]]
    return parents, values


def choose_heads(chances: csr_array, relevance: np.ndarray, count: int) -> np.ndarray:
    """At most `count` topics under which the most relevance can be placed well."""
    worth = relevance**WORTH_POWER
    parents, values = _best_parents(chances, PATH_PARENTS)
    fit = _fit(values)
    eligible = values[:, 0] <= max(SURE_CHANCE, values[:, 0].min())
    promise = worth + np.bincount(parents.ravel(), (fit * worth[:, None]).ravel(), len(worth))
    options = np.flatnonzero(eligible)
    options = options[np.argsort(-promise[options], kind="stable")[: max(HEAD_CANDIDATES, count)]]
    reach = np.zeros((len(worth), len(options)), np.float32)
    reach[options, np.arange(len(options))] = 1
    for _ in range(PATH_STEPS):
        reach = np.maximum(reach, (fit[:, :, None].astype(np.float32) * reach[parents]).max(axis=1))
    stature = worth[options] ** HEAD_POWER * (1 - fit[options, 0]) ** OWN

    def best_beside(others: list[int]) -> int:
        gain = worth @ (reach - reach[:, others].max(axis=1, initial=0, keepdims=True)).clip(0) * stature
        gain[others] = -1
        return int(gain.argmax())

    chosen: list[int] = []
    for _ in range(min(count, len(options))):
        chosen.append(best_beside(chosen))
    for _ in range(len(chosen)):  # each early choice is made again, now that the later ones are known
        chosen = [*chosen[1:], best_beside(chosen[1:])]
    return options[chosen]


def link_tree(chances: csr_array, heads: np.ndarray) -> np.ndarray:
    """The parent of each topic."""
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
    return np.array(parents)


def well_placed(chances: csr_array, parents: np.ndarray, relevance: np.ndarray, least: int, most: int) -> np.ndarray:
    """The positions, ascending, of the topics that best combine relevance with a convincing place. Parents stay."""
    chance = np.where(parents == ROOT, 1, chances[np.arange(len(parents)), parents.clip(0)])
    merit, weakest = relevance * _fit(chance) ** 2, chance.copy()
    order = [each for each in display_order(parents, relevance) if parents[each] != ROOT]
    for child in order:
        weakest[child] = min(weakest[child], weakest[parents[child]])
    convincing = weakest >= WEAKEST_CHANCE
    for child in reversed(order):
        if convincing[child] == convincing[parents[child]]:
            merit[parents[child]] = max(merit[parents[child]], merit[child] * (1 + 1e-9))
    return np.sort(np.lexsort((-merit, ~convincing))[: min(max(convincing.sum(), least), most)])
