"""A set of topics: their names, their documents and their place in the association graph."""

import difflib
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.packed import Rows, Strings
from textstrata.core.taxonomy.words import normalise

CLOSE_SPELLING = 0.78


def word_ids(vocabulary: Strings, text: str) -> tuple[int, ...]:
    """Look words up in a sorted vocabulary. One that is not there gets -1."""
    places = ((word, bisect_left(vocabulary, word)) for word in normalise(text))
    return tuple(place if place < len(vocabulary) and vocabulary[place] == word else -1 for word, place in places)


def name_keys(texts: list[str]) -> np.ndarray:
    """Equal for texts that differ only in case, accents, number, spaces and hyphens."""
    return Strings.of("".join(normalise(text)) for text in texts).fingerprints()[0]


@dataclass(frozen=True, eq=False)
class Names:
    """Every topic's spellings. Those of topic i are first[i] to first[i + 1], starting with its label."""

    first: np.ndarray
    spellings: Strings
    words: Rows
    keys: np.ndarray


@dataclass(frozen=True, eq=False)
class TopicSet:
    """Mined topics are numbered commonest first; given ones keep their order. Arrays go by topic."""

    vocabulary: Strings
    labels: Strings
    names: Names
    documents_of: Rows
    topics_of: Rows
    titles_of: Rows
    uses: np.ndarray
    uses_after_in: np.ndarray
    """Mentions such as "in computer vision", the mark of a broad field."""
    broader: Rows
    """For each topic, those that the text calls broader ("A such as B"), once for each sighting."""
    strength: np.ndarray
    degree: np.ndarray
    leading_counts: np.ndarray
    """(topics, depth): the largest co-occurrence counts with stronger topics, descending. Ranks are read from it."""

    def __len__(self) -> int:
        return len(self.strength)

    @cached_property
    def _ones(self) -> np.ndarray:
        return np.ones(len(self.topics_of.values), np.int32)

    @cached_property
    def documents(self) -> csr_array:
        """(topics, documents), binary."""
        return self.documents_of.matrix(len(self.topics_of.offsets) - 1, self._ones)

    @cached_property
    def by_document(self) -> csr_array:
        """(documents, topics), binary."""
        return self.topics_of.matrix(len(self), self._ones)

    @cached_property
    def frequency(self) -> np.ndarray:
        return self.documents_of.lengths

    @cached_property
    def title_frequency(self) -> np.ndarray:
        return self.titles_of.lengths

    @cached_property
    def endings(self) -> np.ndarray:
        """For each word, how many labels end in it."""
        words = self.names.words
        last = words.values[words.offsets[self.names.first[:-1] + 1] - 1]
        return np.bincount(last[last >= 0], minlength=len(self.vocabulary))

    def alternatives(self, topic: int) -> tuple[str, ...]:
        """Its other spellings, commonest first."""
        return tuple(self.names.spellings[self.names.first[topic] + 1 : self.names.first[topic + 1]])

    def words(self, topic: int) -> tuple[int, ...]:
        """The word ids of its label."""
        return tuple(self.names.words.row(self.names.first[topic]).tolist())

    def _topics_spelled(self, spellings: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.names.first, spellings, side="right") - 1

    def _spellings_at(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.names.words.offsets, places, side="right") - 1

    def find(self, text: str) -> int | None:
        """The topic that has this label or alternative, in any case, number or hyphenation."""
        words = word_ids(self.vocabulary, text)
        found = np.flatnonzero(self.names.keys == name_keys([text])[0]).tolist()
        if not words or not found:
            return None
        best = min(
            found,
            key=lambda each: (self.names.spellings[each] != text, tuple(self.names.words.row(each)) != words),
        )
        return int(self._topics_spelled(np.array(best)))

    def containing(self, text: str) -> np.ndarray:
        """The topics with these words in a row in one of their spellings, commonest first."""
        words = word_ids(self.vocabulary, text)
        if not words or -1 in words:
            return np.zeros(0, np.int64)
        values, offsets = self.names.words
        places = np.flatnonzero(values == words[0])
        places = places[places + len(words) <= offsets[self._spellings_at(places) + 1]]
        for step, word in enumerate(words):
            places = places[values[places + step] == word]
        topics = np.unique(self._topics_spelled(self._spellings_at(places)))
        return topics[np.argsort(-self.frequency[topics], kind="stable")]

    @cached_property
    def _ids_of_words(self) -> dict[str, int]:
        used = np.unique(self.names.words.values[self.names.words.values >= 0])
        return dict(zip(Strings(self.vocabulary.utf8.take(used)), used.tolist(), strict=True))

    def _similar_words(self, word: str) -> dict[int, float]:
        """Word ids with their likeness: the word itself, or else what it may be a slip for or the start of."""
        known = self._ids_of_words
        if word in known:
            return {known[word]: 1.0}
        near = [other for other in known if abs(len(other) - len(word)) <= 3 and {*other[:2]} & {*word[:2]}]
        close = difflib.get_close_matches(word, near, 5, CLOSE_SPELLING)
        close += [other for other in known if len(word) > 3 and other.startswith(word)][:20]
        return {known[other]: difflib.SequenceMatcher(None, word, other).ratio() for other in close}

    def nearest(self, text: str, count: int) -> np.ndarray:
        """The topics whose spellings come closest to the text, typing slips allowed. Best first."""
        words = list(dict.fromkeys(normalise(text)))[:12]
        lengths = self.names.words.lengths
        shared, gain = np.zeros(len(lengths)), np.zeros(len(lengths))
        for word in words:
            likeness = np.zeros(len(lengths))
            for similar, ratio in self._similar_words(word).items():
                holders = self._spellings_at(np.flatnonzero(self.names.words.values == similar))
                likeness[holders] = np.maximum(likeness[holders], ratio)
            shared += likeness > 0
            gain += likeness * np.log(2 + len(lengths) / (1 + np.count_nonzero(likeness))) ** 0.5
        spellings = np.flatnonzero(shared)
        topics = self._topics_spelled(spellings)
        unasked = np.maximum(lengths[spellings] - shared[spellings], 0)
        score = gain[spellings] / (1 + 0.3 * unasked) * (1 + 0.03 * np.log1p(self.frequency[topics]))
        return np.array(list(dict.fromkeys(topics[np.argsort(-score, kind="stable")].tolist()))[:count], np.int64)
