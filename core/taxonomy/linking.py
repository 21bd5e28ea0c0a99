"""The refined arrangement: choose the topics that head the branches, then link the rest, likeliest link first."""

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.tree import ROOT, display_order

EVEN_CHANCE = 0.07  # a link this likely to be the very best is about as often sensible as not
SURE_CHANCE = 0.3  # a topic with such a link is not made a branch
WEAKEST_CHANCE = 0.13
LEADING_CHANCE = 0.04
NEARLY = 0.5
INHERIT = 0.5
FIT_POWER = 3
FEW_TOPICS = 40
PATH_PARENTS = 4
PATH_STEPS = 3
HEAD_CANDIDATES = 150
WORTH_POWER = 0.75
OWN = 1.0
LARGEST_SHARE = 0.3
SMALLEST_OFFSHOOT = 4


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
    # A topic need not give way to a parent that matters less than it does.
    claim = values[:, 0] * np.minimum(relevance[parents[:, 0]] / relevance, 1)
    eligible = claim <= max(SURE_CHANCE, claim.min())
    promise = worth + np.bincount(parents.ravel(), (fit * worth[:, None]).ravel(), len(worth))
    options = np.flatnonzero(eligible)
    options = options[np.argsort(-promise[options], kind="stable")[: max(HEAD_CANDIDATES, count)]]
    reach = np.zeros((len(worth), len(options)), np.float32)
    reach[options, np.arange(len(options))] = 1
    for _ in range(PATH_STEPS):
        reach = np.maximum(reach, (fit[:, :, None].astype(np.float32) * reach[parents]).max(axis=1))
    stature = (1 - _fit(claim[options])) ** OWN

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
    return _lifted(chances, np.array(parents))


def _lifted(chances: csr_array, parents: np.ndarray) -> np.ndarray:
    """Move a weakly linked topic up to its grandparent if that is nearly as likely: the broader claim is safer."""
    while True:
        children = np.flatnonzero((parents != ROOT) & (parents[parents] != ROOT))
        if not len(children):
            return parents
        own, higher = chances[children, parents[children]], chances[children, parents[parents[children]]]
        moved = children[(own < SURE_CHANCE) & (higher > NEARLY * own)]
        if not len(moved):
            return parents
        parents[moved] = parents[parents[moved]]


def balanced(chances: csr_array, heads: np.ndarray, count: int) -> np.ndarray:
    """Heads without a lopsided branch: its largest subtree becomes a branch, in place of the smallest if need be."""
    for _ in range(count):
        parents = link_tree(chances, heads)
        sizes = np.ones(len(parents), int)
        for child in reversed(display_order(parents, sizes)):
            sizes[parents[child]] += sizes[child] * (parents[child] != ROOT)
        heads = heads[np.argsort(-sizes[heads], kind="stable")]
        offshoots = sizes * (parents == heads[0])
        to_beat = max(SMALLEST_OFFSHOOT - 1, sizes[heads[-1]] * (len(heads) == count))
        if sizes[heads[0]] <= LARGEST_SHARE * len(parents) or offshoots.max() <= to_beat:
            break
        heads = np.append(heads[: count - 1], offshoots.argmax())
    return heads


def confidence(chances: csr_array, parents: np.ndarray) -> np.ndarray:
    """For each topic, the chance that its parent is one of its ancestors, given that it is not a descendant."""
    children = np.flatnonzero(parents != ROOT)
    above, below, ancestors = (parents == ROOT).astype(float), np.zeros(len(parents)), parents[children]
    while len(children):
        above[children] += chances[children, ancestors]
        np.add.at(below, ancestors, chances[ancestors, children])
        higher = parents[ancestors]
        children, ancestors = children[higher != ROOT], higher[higher != ROOT]
    return (above / (1 - below).clip(1e-9)).clip(0, 1)


def well_placed(chances: csr_array, parents: np.ndarray, relevance: np.ndarray, most: int) -> np.ndarray:
    """The positions, ascending, of the topics that best combine relevance with a convincing place. Parents stay."""
    sure = confidence(chances, parents)
    needed = np.where(np.arange(len(parents)) < FEW_TOPICS, LEADING_CHANCE, WEAKEST_CHANCE)
    fit, convincing = _fit(sure), sure >= needed
    order = [each for each in display_order(parents, relevance) if parents[each] != ROOT]
    for child in order:
        convincing[child] &= convincing[parents[child]]
        fit[child] *= fit[parents[child]] ** INHERIT
    merit = relevance * fit ** np.where(np.arange(len(parents)) < FEW_TOPICS, 1, FIT_POWER)
    for child in reversed(order):
        if convincing[child] == convincing[parents[child]]:
            merit[parents[child]] = max(merit[parents[child]], merit[child] * (1 + 1e-9))
    return np.sort(np.lexsort((-merit, ~convincing))[: min(max(convincing.sum(), FEW_TOPICS), most)])
