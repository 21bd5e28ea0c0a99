"""Fit the weights of the refined method's cues on the tuning hierarchies, and print them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from textstrata.benchmarks.measure import arguments, print_table
from textstrata.benchmarks.tree_scores import TUNING, Gold, read_golds
from textstrata.core.taxonomy.chances import bonus_score, no_parent_odds
from textstrata.core.taxonomy.embeddings import Embedder, load_embedder
from textstrata.core.taxonomy.evidence import Evidence
from textstrata.core.taxonomy.pipeline import Taxonomist

RIDGE = 0.002
FLOORS = {"contains": 0.5, "mentions": 0.0, "together": 0.0, "prominent": 0.0}
"""These overlap with other cues. Left free they can turn negative, which readers of a tree would not accept."""


class Example(NamedTuple):
    """One hierarchy, as (children, parents). The last parent is the root."""

    cues: np.ndarray
    offsets: np.ndarray
    right: np.ndarray


def _stacked(cues: Iterable[np.ndarray], root_cues: Iterable[np.ndarray]) -> np.ndarray:
    """Cues for links, then cues for the root, each 0 in the other's columns."""
    links = [np.pad(cue, ((0, 0), (0, 1))) for cue in cues]
    return np.stack(
        [*links, *(np.pad(cue[:, None], ((0, 0), (len(cue), 0))) for cue in root_cues)], axis=2, dtype=float
    )


def evidence_of(gold: Gold, embedder: Embedder | None) -> Evidence:
    reasons = Taxonomist(gold.index, embedder=embedder).build(gold.query, terms=gold.terms).reasons
    assert reasons and reasons.evidence
    return reasons.evidence


def example_of(gold: Gold, evidence: Evidence) -> tuple[list[str], Example]:
    graph, size = evidence.graph, len(evidence.graph)
    cues, bonus = evidence.cues(np.arange(size)), graph.bonus(1, 1).toarray()
    offsets = np.column_stack([bonus_score(bonus, bonus), np.log(no_parent_odds(np.zeros(size)))])
    np.fill_diagonal(offsets, -np.inf)
    places = {label: place for place, label in enumerate(graph.labels)}
    right = np.zeros((size, size + 1), bool)
    for parent, child in gold.edges:
        right[places[child], places.get(parent, size)] = True
    return [*cues, "no parent"], Example(_stacked(cues.values(), [np.ones(size)]), offsets, right)


def fit(names: Sequence[str], examples: Sequence[Example]) -> np.ndarray:
    """Maximise the likelihood that each topic picks one of its gold parents. A large hierarchy counts as √size."""
    scale = np.mean([np.abs(each.cues).max(axis=1).mean(axis=0) for each in examples], axis=0) / 2
    scale[np.array(names) == "no parent"] = 0.1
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


def weights_for(golds: Sequence[Gold], embedder: Embedder | None) -> dict[str, float]:
    """First the cues that every tree uses, then, with those fixed, the ones for given terms alone."""
    evidence = [evidence_of(gold, embedder) for gold in golds]
    (names, *_), examples = zip(*map(example_of, golds, evidence), strict=True)
    weights, top_names = fit(names, examples), list(evidence[0].top_cues)
    rest = [
        Example(_stacked([], each.top_cues.values()), cues @ weights + offsets, right)
        for each, (cues, offsets, right) in zip(evidence, examples, strict=True)
    ]
    return dict(zip([*names, *top_names], [*weights, *fit(top_names, rest)], strict=True))


def main() -> None:
    golds = [gold for gold in read_golds(arguments(__doc__).parse_args().reference) if gold.name in TUNING]
    columns = [weights_for(golds, embedder) for embedder in (None, load_embedder())]
    rows = ([name, *(f"{column.get(name, 0):.2f}" for column in columns)] for name in columns[-1])
    print_table(["Cue", "Weight", "With the model"], rows)


if __name__ == "__main__":
    main()
