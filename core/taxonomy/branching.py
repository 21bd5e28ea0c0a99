"""The outline of a refined tree: which topics head its branches, and which are worth showing under them.

Topics go by position, most relevant first.
"""

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.linking import SURE_CHANCE, confidence, link_tree
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.tree import ROOT, display_order

EVEN_CHANCE = 0.15  # a link with this chance of being the very best counts as half convincing
WORTH_POWER = 0.75  # of relevance, so that a few giants do not choose all the branches
HEAD_OPTIONS = 150
PATH_PARENTS = 4
PATH_STEPS = 3

LARGEST_SHARE = 0.3
SMALLEST_OFFSHOOT = 4

LEADING = 40  # so many topics are shown in any case, and the most relevant need less confidence
LEADING_CONFIDENCE = 0.07
LEAST_CONFIDENCE = 0.17
SLIGHT_TIE = 1.2  # a topic tied so slightly to the query needs twice the confidence


def _fit(chance: np.ndarray) -> np.ndarray:
    return chance / (chance + EVEN_CHANCE)


def _likeliest_parents(chances: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's best few parents and their chances, best first. All rows of `chances` are equally long."""
    parents, values = (each.reshape(chances.shape[0], -1) for each in (chances.indices, chances.data))
    best = np.argsort(-values, axis=1, kind="stable")[:, :PATH_PARENTS]
    return np.take_along_axis(parents, best, axis=1), np.take_along_axis(values, best, axis=1)


def choose_heads(chances: csr_array, relevance: np.ndarray, count: int) -> np.ndarray:
    """At most `count` topics, from which the most relevance can be reached by convincing links (facility location)."""
    worth = relevance**WORTH_POWER
    parents, values = _likeliest_parents(chances)
    fit = _fit(values).astype(np.float32)
    # A topic with a good parent makes a poor head, unless that parent matters less than it does.
    claim = values[:, 0] * np.minimum(relevance[parents[:, 0]] / relevance, 1)
    options = np.flatnonzero(claim <= max(SURE_CHANCE, claim.min()))
    promise = worth + np.bincount(parents.ravel(), (fit * worth[:, None]).ravel(), len(worth))
    options = options[np.argsort(-promise[options], kind="stable")[: max(HEAD_OPTIONS, count)]]
    if len(options) <= count:
        return options
    reach = np.zeros((len(worth), len(options)), np.float32)
    reach[options, np.arange(len(options))] = 1
    for _ in range(PATH_STEPS):
        reach = np.maximum(reach, (fit[:, :, None] * reach[parents]).max(axis=1))

    def best_beside(others: list[int]) -> int:
        reached = reach[:, others].max(axis=1, initial=0, keepdims=True)
        gain = worth @ (reach - reached).clip(0) * (1 - _fit(claim[options]))
        gain[others] = -1
        return int(gain.argmax())

    chosen: list[int] = []
    for _ in range(count):
        chosen.append(best_beside(chosen))
    for _ in range(count):  # each early choice is made again, now that the later ones are known
        chosen = [*chosen[1:], best_beside(chosen[1:])]
    return options[chosen]


def balanced(chances: csr_array, heads: np.ndarray, count: int) -> np.ndarray:
    """Heads without a lopsided branch: its largest subtree becomes a branch, in place of the smallest if need be."""
    for _ in range(min(count, chances.shape[0])):
        parents = link_tree(chances, heads)
        sizes = np.ones(len(parents), int)
        for child in _below_the_top(parents)[::-1]:
            sizes[parents[child]] += sizes[child]
        heads = heads[np.argsort(-sizes[heads], kind="stable")]
        offshoots = sizes * (parents == heads[0])
        to_beat = max(SMALLEST_OFFSHOOT - 1, sizes[heads[-1]] * (len(heads) == count))
        if sizes[heads[0]] <= LARGEST_SHARE * len(parents) or offshoots.max() <= to_beat:
            break
        heads = np.append(heads[: count - 1], offshoots.argmax())
    return heads


def well_placed(
    chances: csr_array, heads: np.ndarray, relevance: np.ndarray, ties: np.ndarray, size: int
) -> np.ndarray:
    """Up to `size` positions, ascending, that best combine relevance with a convincing place. None lacks its parent."""
    parents = link_tree(chances, heads)
    sure, leading = confidence(chances, parents), np.arange(len(parents)) < LEADING
    needed = np.where(leading, LEADING_CONFIDENCE, LEAST_CONFIDENCE) * (1 + SLIGHT_TIE / ties)
    fit, convincing, order = _fit(sure), sure >= needed, _below_the_top(parents)
    for child in order:
        convincing[child] &= convincing[parents[child]]
        fit[child] *= fit[parents[child]] ** 0.5
    merit = relevance * fit ** np.where(leading, 1, 2)
    for child in order[::-1]:
        if convincing[child] == convincing[parents[child]]:
            merit[parents[child]] = max(merit[parents[child]], np.nextafter(merit[child], np.inf))
    least = LEADING + 2 * max(size - TaxonomySettings.max_topics, 0)  # who asks for a large tree wants the doubtful too
    return np.sort(np.lexsort((-merit, ~convincing))[: min(max(int(convincing.sum()), least), size)])


def _below_the_top(parents: np.ndarray) -> list[int]:
    """The topics that have a parent, each after it."""
    return [each for each in display_order(parents, np.zeros(len(parents))) if parents[each] != ROOT]
