"""Nearest neighbours against brute force, and the merge on paper and against a naive version."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from textstrata.core.levels.merge import merge, trace_merge
from textstrata.core.levels.neighbours import Neighbours, nearest


@pytest.mark.parametrize(("size", "dimensions", "k"), [(2, 3, 5), (129, 1, 7), (700, 4, 30), (300, 40, 299)])
def test_neighbours_are_exact(size, dimensions, k):
    random = np.random.default_rng(size)
    points = random.normal(size=(size, dimensions)) * np.geomspace(5, 1, dimensions)
    queries = 3 * random.normal(size=(140, dimensions))
    among = cdist(points, points) + np.diag(np.full(size, np.inf))
    for asked, distances, most in (None, among, size - 1), (queries, cdist(queries, points), size):
        found = nearest(points, k, random.permutation(size), asked)
        expected = np.sort(distances)[:, : min(k, most)]
        np.testing.assert_allclose(found.distances, expected, atol=1e-4)
        np.testing.assert_allclose(np.take_along_axis(distances, found.rows, 1), expected, atol=1e-4)


def test_ties_go_by_precedence_and_identical_points_share_their_weight():
    found = nearest(np.ones((300, 3)), 2, np.arange(300)[::-1])
    assert found.rows[0].tolist() == [299, 298]
    assert found.rows[299].tolist() == [298, 297]
    assert (found.weights() == 0.5).all()


def test_weights_are_normalised_inverse_distances():
    assert Neighbours(np.array([[1, 2]]), np.array([[1.0, 3.0]])).weights()[0] == pytest.approx([0.75, 0.25], abs=1e-3)


def test_the_merge_on_paper():
    # Text 0 has k = 3. All three graphs give it 1. Of the others, 2 is heaviest but linked to 1, and 4 is linked to 3.
    others = [[2, 6, 7], [6, 7, 8], [4, 6, 7], [6, 7, 8], [6, 7, 8], [7, 8, 0], [6, 8, 0], [6, 7, 0]]
    firsts = [([2, 1, 3], [0.5, 0.3, 0.2]), ([3, 1, 4], [0.5, 0.3, 0.2]), ([2, 1, 5], [0.6, 0.3, 0.1])]
    graphs = [Neighbours(np.array([rows, *others]), 1 / np.array([weights] * 9)) for rows, weights in firsts]
    assert merge(graphs).toarray()[0] == pytest.approx([0, 0.3, 0, 0.35, 0, 0.1, 0, 0, 0], abs=2e-3)
    trace = trace_merge(graphs, 0)
    assert [each.row for each in trace.shared] == [1]
    assert [(each.row, each.graphs) for each in trace.chosen] == [(3, (0, 1)), (5, (2,))]
    assert [(each.row, each.triangles) for each in trace.rejected] == [(2, 1), (4, 1)]
    assert (trace.triangles, trace.triangles_avoided) == (0, 1)


def naive_merge(graphs, text):
    edges = [dict(zip(graph.rows[text], graph.weights()[text], strict=True)) for graph in graphs]
    weight = {other: np.mean([each[other] for each in edges if other in each]) for other in set().union(*edges)}
    chosen = [other for other in weight if all(other in each for each in edges)]

    def links(other):
        return sum(any(other in graph.rows[kept] or kept in graph.rows[other] for graph in graphs) for kept in chosen)

    while len(chosen) < len(edges[0]):
        chosen.append(min(weight.keys() - chosen, key=lambda other: (links(other), -weight[other])))
    return {other: weight[other] for other in chosen}


@pytest.mark.parametrize("k", [2, 4, 9])
def test_the_merge_agrees_with_a_naive_version(k):
    random = np.random.default_rng(k)
    points = random.normal(size=(50, 3))
    graphs = [nearest(points + 0.4 * random.normal(size=points.shape), k, np.arange(50)) for _ in range(3)]
    merged = merge(graphs)
    for text in range(50):
        row, trace = merged[[text]], trace_merge(graphs, text)
        assert dict(zip(row.indices, row.data, strict=True)) == pytest.approx(naive_merge(graphs, text))
        assert {each.row for each in trace.shared + trace.chosen} == set(row.indices)
    assert (merge(graphs, graphs) != merged).nnz == 0
