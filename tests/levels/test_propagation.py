"""Equations 10 to 12, on examples small enough to work out on paper."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from textstrata.core.levels.labels import Labels
from textstrata.core.levels.propagation import GRAPH_SHARE, blend, propagate, propagate_prior, reinforce

# An easy text, an unknown one and a hard one in a row. The unknown one leans to the easy one.
PATH = csr_array([[0, 1, 0], [0.75, 0, 0.25], [0, 1, 0]])
ENDS = Labels.from_levels(["1", "", "2"])


def test_equation_10_keeps_every_edge_and_weights_the_views():
    coupled, linguistic = csr_array([[0, 0.6, 0.4, 0]]), csr_array([[0, 0, 0.2, 0.8]])
    assert blend(coupled, linguistic, 0.25).toarray()[0] == pytest.approx([0, 0.15, 0.25, 0.6])
    assert blend(coupled, linguistic, 1).indices.tolist() == [1, 2]
    assert blend(coupled, linguistic, 0).indices.tolist() == [2, 3]


def test_equation_11_round_by_round():
    rounds = propagate(PATH, ENDS)
    np.testing.assert_allclose(rounds.history[0], [[1, 0], [0, 0], [0, 1]])
    np.testing.assert_allclose(rounds.history[1], [[1, 0], [0.75, 0.25], [0, 1]])
    # Labelled texts are not clamped: ([1, 0] + [0.75, 0.25]) / 2.
    np.testing.assert_allclose(rounds.history[2], [[0.875, 0.125], [0.75, 0.25], [0.375, 0.625]])
    # 0.75 × 0.875 + 0.25 × 0.375 is 0.75 again, so the third round changes nothing and is the last.
    np.testing.assert_allclose(rounds.changes, [0.75, 0.375, 0], atol=1e-12)


def test_equation_12_multiplies_by_closeness_of_levels():
    levels = np.array([0, 0, 2])
    reinforced = reinforce(PATH, levels, levels, 3)
    np.testing.assert_allclose(reinforced.toarray(), [[0, 3, 0], [2.25, 0, 0.25], [0, 1, 0]])
    labels = Labels.from_levels(["1", "", "3"], order=["1", "2", "3"])
    np.testing.assert_allclose(propagate(reinforced, labels).history[1, 1], [0.9, 0, 0.1], rtol=1e-6)


def test_propagation_stops_after_30_rounds():
    chain = csr_array(np.eye(40, k=-1))
    rounds = propagate(chain, Labels.from_levels(["1"] + [""] * 39))
    assert rounds.history[-1, :, 0].tolist() == [1] * 31 + [0] * 9


def test_refined_propagation_reaches_the_closed_form():
    random = np.random.default_rng(0)
    graph, prior = random.random((12, 12)), random.dirichlet(np.ones(3), 12)
    labels = Labels.from_levels(["1", "2", "3"] + [""] * 9)
    walk = graph / graph.sum(axis=1, keepdims=True)
    unknown = np.linalg.solve(
        np.eye(9) - GRAPH_SHARE * walk[3:, 3:], (1 - GRAPH_SHARE) * prior[3:] + GRAPH_SHARE * walk[3:, :3]
    )
    rounds = propagate_prior(csr_array(graph), labels, prior, tolerance=1e-9)
    np.testing.assert_allclose(rounds.history[-1], np.vstack([np.eye(3), unknown]), atol=1e-6)
    assert (np.diff(rounds.changes) < 0).all()
