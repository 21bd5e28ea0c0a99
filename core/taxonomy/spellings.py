"""Choose each topic's label and alternatives from the spellings that the corpus uses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textstrata.core.taxonomy.counting import Tally, kernel, take
from textstrata.core.taxonomy.lexicon import Lexicon
from textstrata.core.taxonomy.packed import BASE, Rows, Strings, offsets_of
from textstrata.core.taxonomy.tokens import GAP_BITS, GAP_MASK
from textstrata.core.taxonomy.topics import Names

_JOINERS = (" ", "-", "–")  # by gap


@dataclass(frozen=True, eq=False)
class Spellings:
    """The ways in which phrases are written. Arrays go by spelling."""

    phrase: np.ndarray
    weight: np.ndarray
    keys: np.ndarray
    tokens: Rows

    @classmethod
    def of(cls, tally: Tally) -> "Spellings":
        values, offsets = tally.examples
        tokens = Rows(np.delete(values, offsets[:-1]), offsets - np.arange(len(offsets)))
        return cls(values[offsets[:-1]], tally.counts, tally.keys, tokens)

    def take(self, numbers: np.ndarray) -> "Spellings":
        return Spellings(self.phrase[numbers], self.weight[numbers], self.keys[numbers], take(self.tokens, numbers))

    @cached_property
    def surfaces(self) -> np.ndarray:
        return self.tokens.values >> GAP_BITS

    @cached_property
    def heads(self) -> np.ndarray:
        """The surface of each spelling's last word."""
        return self.surfaces[self.tokens.offsets[1:] - 1]

    def total(self, by_token: np.ndarray) -> np.ndarray:
        """Sum over each spelling's words."""
        return np.diff(offsets_of(by_token)[self.tokens.offsets])


@kernel
def phrase_keys(surfaces: Rows, keys: np.ndarray, scales: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The key and scale of each row of words."""
    found, scale = np.zeros(len(surfaces.offsets) - 1, np.uint64), np.ones(len(surfaces.offsets) - 1, np.uint64)
    for row in range(len(found)):
        for surface in surfaces.values[surfaces.offsets[row] : surfaces.offsets[row + 1]]:
            found[row] = found[row] * scales[surface] + keys[surface]
            scale[row] *= scales[surface]
    return found, scale


def _written_out(spellings: Spellings, lexicon: Lexicon) -> Strings:
    used, places = np.unique(spellings.surfaces, return_inverse=True)
    pieces = Strings.of([*_JOINERS, "", *(lexicon.printed[surface] for surface in used.tolist())])
    joiners = spellings.tokens.values & GAP_MASK
    joiners[spellings.tokens.offsets[:-1]] = len(_JOINERS)
    text = take(pieces.utf8, np.column_stack([joiners, places + len(_JOINERS) + 1]).ravel())
    return Strings(Rows(text.values, text.offsets[2 * spellings.tokens.offsets]))


def best_first(groups: np.ndarray, merit: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """An order by group and falling merit, with ties broken by content, so that row order has no say."""
    order = np.argsort(keys)
    rank_key = groups[order].astype(np.uint64) << np.uint64(32) | ~merit[order].astype(np.float32).view(np.uint32)
    return order[np.argsort(rank_key, kind="stable")]


def name_topics(spellings: Spellings, topic: np.ndarray, merit: np.ndarray, width: int, lexicon: Lexicon) -> Names:
    """Name topics by their spellings of most merit. Of those that differ only in case or number, one is kept.

    `topic` goes by spelling, and is -1 for a spelling to leave out.
    """
    kept = np.flatnonzero(topic >= 0)
    order = kept[best_first(topic[kept], merit[kept], spellings.keys[kept])]
    spellings, topic = spellings.take(order), topic[order]
    surfaces = Rows(spellings.surfaces, spellings.tokens.offsets)
    wording = phrase_keys(surfaces, *lexicon.word_keys)[0] * BASE + topic.astype(np.uint64)
    distinct = np.sort(np.unique(wording, return_index=True)[1])
    spellings, topic = spellings.take(distinct), topic[distinct]
    surfaces = Rows(spellings.surfaces, spellings.tokens.offsets)
    return Names(
        offsets_of(np.bincount(topic, minlength=width)),
        _written_out(spellings, lexicon),
        Rows(lexicon.word_of[surfaces.values], surfaces.offsets),
        phrase_keys(surfaces, *lexicon.letter_keys)[0],
    )
