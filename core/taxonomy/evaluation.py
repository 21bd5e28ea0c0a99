"""How well a tree agrees with a hierarchy made by people (GraBTax, section 4.2, and two F1 scores)."""

from collections import deque
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from textstrata.core.errors import InputError

Edges = Iterable[tuple[str, str]]
Parents = Mapping[str | None, set[str | None]]  # None is the root, whatever it was called


class TreeScore(NamedTuple):
    """Each from 0 to 1. The F1 scores leave the root out, so that a flat list scores 0."""

    exact: float
    partial: float
    edge_f1: float
    ancestor_f1: float


def score_tree(edges: Edges, gold_edges: Edges) -> TreeScore:
    """Score (parent, child) names against gold ones, ignoring case. A child may have several parents.

    Topics that the gold lacks are stepped over. Gold topics that the tree lacks count as misplaced.
    """
    tallies = _tallies(edges, gold_edges)
    exact, partial = tallies[:, :2].mean(axis=0).tolist()
    totals = tallies.sum(axis=0).tolist()
    return TreeScore(exact, partial, f1(*totals[2:6]), f1(*totals[6:]))


def edge_tallies(edges: Edges, gold_edges: Edges) -> np.ndarray:
    """(gold topics, 4). The sums of the columns are the arguments of `f1` for edges, so topics can be resampled."""
    return _tallies(edges, gold_edges)[:, 2:6].astype(int)


def _tallies(edges: Edges, gold_edges: Edges) -> np.ndarray:
    """For each gold topic: its exact and partial match, then the four counts of `f1` for edges and for ancestors."""
    gold, whole = _parents_by_child(gold_edges), _parents_by_child(edges)
    if not gold:
        raise InputError("The hierarchy to score against has no parent and child pairs.")
    scored = {None, *gold}
    tree = {topic: scored & _steps_up(whole, topic, halt_at=scored).keys() for topic in gold}
    rows = []
    for topic, wanted in gold.items():
        given = tree[topic]
        above, gold_above = _steps_up(tree, topic), _steps_up(gold, topic)
        above.pop(None, None)
        gold_above.pop(None, None)
        common = above.keys() & gold_above.keys()
        exact = len(given & wanted) / max(len(given), 1)
        partial = exact or max((1 / (above[each] * gold_above[each]) for each in common), default=0)
        right = len(given & wanted - {None})
        links = right, len(given - {None}), right > 0, wanted != {None}
        rows.append((exact, partial, *links, len(common), len(above), len(common), len(gold_above)))
    return np.array(rows, float)


def _parents_by_child(edges: Edges) -> Parents:
    pairs = [(" ".join(parent.lower().split()), " ".join(child.lower().split())) for parent, child in edges]
    pairs = [(parent, child) for parent, child in pairs if child not in ("", parent)]
    parents: dict[str | None, set[str | None]] = {child: set() for _, child in pairs}
    for parent, child in pairs:
        parents[child].add(parent if parent in parents else None)
    return parents


def _steps_up(parents: Parents, topic: str | None, halt_at: Container[str | None] = ()) -> dict[str | None, int]:
    """The fewest steps from a topic to each of its ancestors. Gold hierarchies can have cycles."""
    steps, queue = {topic: 0}, deque([topic])
    while queue:
        below = queue.popleft()
        for parent in parents.get(below, set()) - steps.keys():
            steps[parent] = steps[below] + 1
            if parent not in halt_at:
                queue.append(parent)
    del steps[topic]
    return steps


def f1(right: float, given: float, found: float, wanted: float) -> float:
    """With precision right / given and recall found / wanted."""
    if not right:
        return 0.0
    precision, recall = right / given, found / wanted
    return 2 * precision * recall / (precision + recall)
