"""How well a tree agrees with a hierarchy made by people (GraBTax, section 4.2, and two F1 scores)."""

from collections import Counter, deque
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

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
    gold, whole = _parents_by_child(gold_edges), _parents_by_child(edges)
    if not gold:
        raise InputError("The hierarchy to score against has no parent and child pairs.")
    scored = {None, *gold}
    tree = {topic: scored & _steps_up(whole, topic, halt_at=scored).keys() for topic in gold}
    exact = partial = 0.0
    tally: Counter[str] = Counter()
    for topic, wanted in gold.items():
        given = tree[topic]
        above, gold_above = _steps_up(tree, topic), _steps_up(gold, topic)
        above.pop(None, None)
        gold_above.pop(None, None)
        common = above.keys() & gold_above.keys()
        match = len(given & wanted) / max(len(given), 1)
        exact += match
        partial += match or max((1 / (above[each] * gold_above[each]) for each in common), default=0)
        right = len(given & wanted - {None})
        tally.update(right=right, linked=len(given - {None}), found=int(right > 0), wanted=int(wanted != {None}))
        tally.update(common=len(common), above=len(above), gold_above=len(gold_above))
    return TreeScore(
        exact / len(gold),
        partial / len(gold),
        _f1(tally["right"], tally["linked"], tally["found"], tally["wanted"]),
        _f1(tally["common"], tally["above"], tally["common"], tally["gold_above"]),
    )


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


def _f1(right: int, given: int, found: int, wanted: int) -> float:
    if not right:
        return 0.0
    precision, recall = right / given, found / wanted
    return 2 * precision * recall / (precision + recall)
