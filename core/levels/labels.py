"""The known levels of a corpus, as ranks on an ordered scale."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from textstrata.core.corpus.scale import clean_level, level_key, natural_order, usual_spellings
from textstrata.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Labels:
    """`names` runs from easiest to hardest. `ranks` (n,) indexes it where `known` (n,), and is 0 elsewhere."""

    names: tuple[str, ...]
    known: np.ndarray
    ranks: np.ndarray
    order_is_measured: bool = False

    def __post_init__(self) -> None:
        known = np.array(self.known, dtype=bool)
        for name, array in ("known", known), ("ranks", np.where(known, self.ranks, 0).astype(np.int64)):
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    @classmethod
    def from_levels(
        cls, levels: Sequence[str], *, order: Sequence[str] | None = None, difficulty: np.ndarray | None = None
    ) -> "Labels":
        """Rank one level per text by `order`, else by the names' natural order, else by mean `difficulty`."""
        shown = usual_spellings(Counter(levels))
        found = sorted(set(shown.values()) - {""})
        names = _checked(order, found) if order else natural_order(found)
        measured = names is None
        if names is None:
            if difficulty is None:
                raise InputError(f"The levels {', '.join(found)} have no known order. Give one, easiest first.")
            column = np.array([shown[raw] for raw in levels])
            names = tuple(sorted(found, key=lambda name: round(float(difficulty[column == name].mean()), 6)))
        position = {level_key(name): rank for rank, name in enumerate(names)}
        rank_of = {raw: position[level_key(name)] if name else -1 for raw, name in shown.items()}
        ranks = np.array([rank_of[raw] for raw in levels], dtype=np.int64)
        return cls(names, ranks >= 0, ranks, measured)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many texts are known to have each level."""
        return np.bincount(self.ranks[self.known], minlength=len(self.names))

    def keep(self, mask: np.ndarray) -> "Labels":
        """Forget the labels outside the mask. The scale stays whole."""
        return replace(self, known=self.known & np.asarray(mask, dtype=bool))

    def reveal(self, share: float, *, seed: int = 0, groups: np.ndarray | None = None) -> "Labels":
        """Keep a share of each level's labels, at least one. A larger share keeps all that a smaller one does.

        Texts of one group are kept or forgotten together.
        """
        if share <= 0 or not self.known.any():
            return self.keep(np.zeros_like(self.known))
        group = np.unique(np.arange(len(self.known)) if groups is None else groups, return_inverse=True)[1]
        lots = np.random.default_rng(seed).permutation(group.max() + 1)[group]
        kept = np.zeros_like(self.known)
        for rank in np.flatnonzero(self.counts):
            drawn = np.sort(lots[self.known & (self.ranks == rank)])
            kept |= np.isin(lots, drawn[: max(1, round(share * len(drawn)))])
        return self.keep(kept)

    @cached_property
    def _content(self) -> tuple[object, ...]:
        return self.names, self.known.tobytes(), self.ranks.tobytes(), self.order_is_measured

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Labels) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)


def _checked(order: Sequence[str], found: Sequence[str]) -> tuple[str, ...]:
    """The user's order, with each level spelled as in the corpus."""
    names = [clean_level(name) for name in order]
    keys = [level_key(name) for name in names]
    if not all(names) or len(set(keys)) < len(keys):
        raise InputError(f"The order {', '.join(order)} must name each level once, with no blanks.")
    if missing := [name for name in found if level_key(name) not in keys]:
        raise InputError(f"The order {', '.join(order)} leaves out levels that texts have: {', '.join(missing)}.")
    spelling = {level_key(name): name for name in found}
    return tuple(spelling.get(key, name) for key, name in zip(keys, names, strict=True))
