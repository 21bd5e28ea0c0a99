"""Which topics one tree adds, removes and moves, compared with another."""

from dataclasses import dataclass

from textstrata.core.corpus.report import counted
from textstrata.core.taxonomy.tree import Taxonomy

THRESHOLDS = ("r_max", "k_min", "s_min")


@dataclass(frozen=True)
class TreeChanges:
    """Keys, in display order. A moved topic has another parent; those it takes with it have not moved.

    If a threshold moved and no topic did, `cause` says why.
    """

    added: tuple[str, ...]
    removed: tuple[str, ...]
    moved: tuple[str, ...]
    cause: str = ""

    def by_kind(self) -> dict[str, tuple[str, ...]]:
        return {"added": self.added, "removed": self.removed, "moved": self.moved}

    def summary(self) -> str:
        """Such as "41 topics added, 3 moved"."""
        counts = [(len(keys), kind) for kind, keys in self.by_kind().items() if keys]
        if not counts:
            return f"no topic changed, as {self.cause}" if self.cause else "no topic changed"
        (first, kind), *others = counts
        return ", ".join([f"{counted(first, 'topic')} {kind}", *(f"{n:,} {each}" for n, each in others)])


def tree_changes(before: Taxonomy, after: Taxonomy) -> TreeChanges:
    old, new = ({topic.key: topic.parent for topic in tree.topics} for tree in (before, after))
    return TreeChanges(
        added=tuple(key for key in new if key not in old),
        removed=tuple(key for key in old if key not in new),
        moved=tuple(key for key, parent in new.items() if old.get(key, parent) != parent),
        cause=_why_inert(before, after) if old == new else "",
    )


def _why_inert(before: Taxonomy, after: Taxonomy) -> str:
    moved = [name for name in THRESHOLDS if getattr(before.settings, name) != getattr(after.settings, name)]
    old, new = dict(before.funnel), dict(after.funnel)
    if len(moved) != 1 or moved[0] not in new or after.reasons is None:
        return ""
    name, last, graph = moved[0], THRESHOLDS[-1], after.reasons.graph
    if name != "r_max" and getattr(after.settings, name) > getattr(before.settings, name):
        measures = graph.topics.degree if name == "k_min" else graph.topics.strength
        return f"all in the tree pass up to {int(measures[graph.ids].min()):,}"
    if gained := new[last] - old[last]:
        return f"the {abs(gained):,} that it {'let in' if gained > 0 else 'left out'} would not make the tree"
    stages = list(new)
    if new[name] == new[stages[stages.index(name) - 1]]:
        return "every candidate passes either way"
    return "it admits the same topics either way"
