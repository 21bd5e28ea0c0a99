"""Fit the weights of the refined method's cues on the tuning hierarchies, and print them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from textstrata.benchmarks.measure import arguments, print_table
from textstrata.benchmarks.tree_scores import TUNING, Gold, read_golds
from textstrata.core.taxonomy.chances import bonus_score, no_parent_odds
from textstrata.core.taxonomy.embeddings import Embedder, load_embedder
from textstrata.core.taxonomy.pipeline import Taxonomist

RIDGE = 0.002
FLOORS = {"contains": 0.5, "mentions": 0.0, "together": 0.0}
"""These overlap with other cues. Left free they can turn negative, which readers of a tree would not accept."""


class Example(NamedTuple):
    """One hierarchy, as (children, parents). The last parent is the root."""

    cues: np.ndarray
    offsets: np.ndarray
    right: np.ndarray


def example_of(gold: Gold, embedder: Embedder | None) -> tuple[list[str], Example]:
    reasons = Taxonomist(gold.index, embedder=embedder).build(gold.query, terms=gold.terms).reasons
    assert reasons and reasons.evidence
    graph = reasons.evidence.graph
    size, cues = len(graph), reasons.evidence.cues(np.arange(len(graph)))
    stacked = np.zeros((size, size + 1, len(cues) + 1))
    stacked[:, :size, :-1], stacked[:, size, -1] = np.stack(list(cues.values()), axis=2), 1
    offsets = np.full((size, size + 1), np.log(no_parent_odds(size, 0)))
    bonus = graph.bonus(1, 1).toarray()
    offsets[:, :size] = bonus_score(bonus, bonus)
    np.fill_diagonal(offsets, -np.inf)
    places = {label: place for place, label in enumerate(graph.labels)}
    right = np.zeros((size, size + 1), bool)
    for parent, child in gold.edges:
        right[places[child], places.get(parent, size)] = True
    return [*cues, "no parent"], Example(stacked, offsets, right)


def fit(names: Sequence[str], examples: Sequence[Example]) -> np.ndarray:
    """Maximise the likelihood that each topic picks one of its gold parents. A large hierarchy counts as √size."""
    scale = np.mean([np.abs(each.cues).max(axis=1).mean(axis=0) for each in examples], axis=0) / 2
    scale[-1] = 0.1
    total = sum(len(each.right) ** 0.5 for each in examples)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = RIDGE * ((weights * scale) ** 2).sum(), 2 * RIDGE * weights * scale**2
        for cues, offsets, right in examples:
            chances = softmax(cues @ weights + offsets, axis=1)
            hit, share = (chances * right).sum(axis=1, keepdims=True), len(right) ** -0.5 / total
            value -= share * np.log(hit).sum()
            slope += share * np.tensordot(chances - chances * right / hit, cues)
        return value, slope

    bounds = [(FLOORS.get(name), None) for name in names]
    return minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", bounds=bounds).x


def main() -> None:
    golds = [gold for gold in read_golds(arguments(__doc__).parse_args().reference) if gold.name in TUNING]
    columns = []
    for embedder in (None, load_embedder()):
        names, examples = zip(*(example_of(gold, embedder) for gold in golds), strict=True)
        columns.append(dict(zip(names[0], fit(names[0], examples), strict=True)))
    rows = ([name, *(f"{column.get(name, 0):.2f}" for column in columns)] for name in columns[-1])
    print_table(["Cue", "Weight", "With the model"], rows)


if __name__ == "__main__":
    main()
