"""Choose each topic's label and alternatives from the spellings that the corpus uses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textstrata.core.taxonomy.mining.counting import Tally, kernel, positions, sum_by_key, take
from textstrata.core.taxonomy.mining.lexicon import Lexicon
from textstrata.core.taxonomy.mining.tokens import GAP_BITS, GAP_MASK, SPACE
from textstrata.core.taxonomy.packed import BASE, Rows, Strings, offsets_of
from textstrata.core.taxonomy.topics import Names

RARE_SHARE = 0.02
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
    def openers(self) -> np.ndarray:
        return self.surfaces[self.tokens.offsets[:-1]]

    @cached_property
    def heads(self) -> np.ndarray:
        """The surface of each spelling's last word."""
        return self.surfaces[self.tokens.offsets[1:] - 1]

    def keys_by(self, keys: np.ndarray, scales: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each spelling's key and scale, given those of the surfaces."""
        return phrase_keys(self.surfaces, self.tokens.offsets[:-1], self.tokens.offsets[1:], keys, scales)

    def total(self, by_token: np.ndarray) -> np.ndarray:
        """Sum over each spelling's words."""
        return np.diff(offsets_of(by_token)[self.tokens.offsets])


@kernel
def phrase_keys(
    surfaces: np.ndarray, starts: np.ndarray, ends: np.ndarray, keys: np.ndarray, scales: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The key and scale of each run of words."""
    found, scale = np.zeros(len(starts), np.uint64), np.ones(len(starts), np.uint64)
    for run in range(len(starts)):
        for at in range(starts[run], ends[run]):
            found[run] = found[run] * scales[surfaces[at]] + keys[surfaces[at]]
            scale[run] *= scales[surfaces[at]]
    return found, scale


def _written_out(spellings: Spellings, lexicon: Lexicon) -> Rows:
    pieces = Rows.stack([Strings.of([*_JOINERS, ""]).utf8, lexicon.printed_utf8])
    joiners = spellings.tokens.values & GAP_MASK
    joiners[spellings.tokens.offsets[:-1]] = len(_JOINERS)
    order = np.column_stack([joiners, spellings.surfaces + len(_JOINERS) + 1]).astype(np.int64)
    text = take(pieces, order.ravel())
    return Rows(text.values, text.offsets[2 * spellings.tokens.offsets])


def _best_first(groups: np.ndarray, merit: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """An order by group and falling merit. Ties are broken by content, so that row order has no say."""
    rank = ~merit.astype(np.float32).view(np.uint32)
    by_content = np.argsort(keys)
    return by_content[np.argsort((groups.astype(np.int64) << 32 | rank)[by_content], kind="stable")]


def _firsts(keys: np.ndarray) -> np.ndarray:
    """Where each key first occurs, in order."""
    return sum_by_key(keys, np.zeros(len(keys), np.int64))[0]


def natural_weights(spellings: Spellings, lexicon: Lexicon) -> np.ndarray:
    """Uses, discounted for Title Case, which marks a definition, and for a last hyphen, which marks a modifier."""
    hyphenated = spellings.tokens.values[spellings.tokens.offsets[1:] - 1] & GAP_MASK != SPACE
    capitalised = spellings.total(
        (lexicon.capitals == 1)[spellings.surfaces] + 4 * lexicon.eccentric[spellings.surfaces]
    )
    return spellings.weight / (1 + capitalised) ** 2.5 / (1 + 2 * hyphenated)


def best_spellings(spellings: Spellings, merit: np.ndarray) -> Spellings:
    """One for each phrase, in the order of the phrases."""
    order = _best_first(spellings.phrase, merit, spellings.keys)
    return spellings.take(order[_firsts(spellings.phrase[order].astype(np.uint64))])


def name_topics(
    spellings: Spellings, topic: np.ndarray, natural: np.ndarray, preference: np.ndarray, width: int, lexicon: Lexicon
) -> Names:
    """Order each topic's wordings by uses × `preference`, and the spellings of a wording by `natural`.

    All three arrays go by spelling. Those of topic -1, rare slips, and mere changes of case are left out.
    """
    kept = np.flatnonzero(topic >= 0)
    kept = kept[_best_first(topic[kept], natural[kept], spellings.keys[kept])]
    spellings, topic, preference = spellings.take(kept), topic[kept], preference[kept]
    wordings = spellings.keys_by(*lexicon.word_keys)[0] * BASE + topic.astype(np.uint64)
    first, uses = sum_by_key(wordings, spellings.weight)
    wording = positions(wordings, wordings[first])
    order = _best_first(topic, (uses * preference[first])[wording], np.arange(len(topic), dtype=np.uint64))

    letters = spellings.keys_by(*lexicon.letter_keys)[0]
    usual = spellings.weight >= RARE_SHARE * np.bincount(topic, spellings.weight, width)[topic]
    usual[order[_firsts((letters * BASE + topic.astype(np.uint64))[order])]] = True
    order = order[usual[order]]
    text = _written_out(spellings.take(order), lexicon)
    caseless = Strings(Rows(text.values | np.uint8(0x20), text.offsets)).fingerprints()[0]
    distinct = _firsts(caseless * BASE + topic[order].astype(np.uint64))
    order = order[distinct]
    chosen = spellings.take(order)
    return Names(
        offsets_of(np.bincount(topic[order], minlength=width)),
        Strings(take(text, distinct)),
        Rows(lexicon.word_of[chosen.surfaces], chosen.tokens.offsets),
        letters[order],
    )
