"""Which topics one tree adds, removes and moves, compared with another."""

from dataclasses import dataclass

from textstrata.core.taxonomy.tree import Taxonomy


@dataclass(frozen=True)
class TreeChanges:
    """Keys, in display order. A moved topic has another parent; those it takes with it have not moved."""

    added: tuple[str, ...]
    removed: tuple[str, ...]
    moved: tuple[str, ...]

    def by_kind(self) -> dict[str, tuple[str, ...]]:
        return {"added": self.added, "removed": self.removed, "moved": self.moved}

    def summary(self) -> str:
        """Such as "41 topics added, 3 moved"."""
        counts = [(len(keys), kind) for kind, keys in self.by_kind().items() if keys]
        if not counts:
            return "no topic changed"
        (first, kind), *others = counts
        return ", ".join([f"{first:,} topic{'s' * (first > 1)} {kind}", *(f"{n:,} {each}" for n, each in others)])


def tree_changes(before: Taxonomy, after: Taxonomy) -> TreeChanges:
    old, new = ({topic.key: topic.parent for topic in tree.topics} for tree in (before, after))
    return TreeChanges(
        added=tuple(key for key in new if key not in old),
        removed=tuple(key for key in old if key not in new),
        moved=tuple(key for key, parent in new.items() if old.get(key, parent) != parent),
    )
