"""One topic for each sense. The index merges what is always the same; this drops what is the same given a query."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from textstrata.core.taxonomy.english import stem
from textstrata.core.taxonomy.profiles import Profiler
from textstrata.core.taxonomy.query import Query
from textstrata.core.taxonomy.topics import TopicSet
from textstrata.core.taxonomy.weights import wording_of

FILLING = ("automated", "automatic", "based", "driven", "for", "level", "of", "system")
CARRIERS = ("candidate", "image", "imagery", "language", "scan", "text")
"""At the end of a name these add little: "ultrasound images" is "ultrasound"."""
SYNONYMS = {
    "assessment": "evaluation",
    "assignment": "allocation",
    "comprehension": "understanding",
    "continued": "continual",
    "corpus": "data",
    "dataset": "data",
    "evolving": "dynamic",
    "forecasting": "prediction",
    "galactic": "galaxy",
    "imagery": "image",
    "molecular": "molecule",
    "stellar": "star",
    "synthesis": "generation",
}
FULLER_NAME_SHARE = 0.15
NEARLY_ALWAYS = 0.7
OFTEN = 0.4
MINOR_COUNT = 30  # documents; so slight a topic is dropped on less evidence
RELATED = 0.4  # cosine of two topics' typical words
LEADING = 20  # topics that can be close to another and still both be wanted


def distinct_places(profiler: Profiler, query: Query, topics: TopicSet, ids: np.ndarray) -> list[int]:
    """The positions of the topics that say something that neither the query nor another of them says."""
    names = _Names(profiler, query, topics, ids)
    kept = names.one_for_each_sense()
    for repeats in (names.fragments, names.overqualified):
        kept -= set(repeats(kept))
    return sorted(kept) or [0]


def _meaning(word: str) -> str:
    return word if word in FILLING else stem(stem(SYNONYMS.get(word, word)))


class _Names:
    """Topics go by position, most relevant first."""

    def __init__(self, profiler: Profiler, query: Query, topics: TopicSet, ids: np.ndarray) -> None:
        self.query, self.topics, self.ids = query, topics, ids.tolist()
        self.counts = (topics.frequency if query.counts is None else query.counts)[ids].tolist()
        self.profiles = [profiler.profile(topics, each) for each in self.ids]
        self.own_profile = None if query.topic is None else profiler.profile(topics, query.topic)
        labels = [topics.labels[each] for each in self.ids]
        self.wordings = [wording_of(label) for label in labels]
        spelled_out = cache(self._spell_out)
        self.in_full = [[word for part in re.split("[ -]", label) for word in spelled_out(part)] for label in labels]

    def one_for_each_sense(self) -> set[int]:
        """Under "object detection", "small objects" is "small object detection", and "object detector" is nothing."""
        implied = {*map(_meaning, self.query.words), *FILLING}
        senses: defaultdict[frozenset[str], list[int]] = defaultdict(list)
        for place, words in enumerate(self.in_full):
            carried = len(words) > 1 and words[-1] in CARRIERS
            named = senses[frozenset(map(_meaning, words[:-1] if carried else words)) - implied]
            rival = next((other for other in named if self._alike(place, other)), None)
            if rival is None:
                named.append(place)
            elif self._completes(place, rival):
                named[named.index(rival)] = place
        return {place for sense, named in senses.items() if sense for place in named}

    def fragments(self, kept: set[int]) -> Iterator[int]:
        """Topics that are nearly always part of one longer name and, for single words, of several."""
        places = {wording: place for place, wording in enumerate(self.wordings)}
        wholes: defaultdict[int, list[int]] = defaultdict(list)
        for whole in sorted(kept):
            for start, end in combinations(range(len(self.wordings[whole]) + 1), 2):
                part = places.get(self.wordings[whole][start:end], whole)
                if part != whole:
                    wholes[part].append(whole)
        for part, longer in wholes.items():
            lone = len(self.in_full[part]) == 1
            if any(self._account_for(some, part) for some in ([longer] if lone else ([each] for each in longer))):
                yield part

    def overqualified(self, kept: set[int]) -> Iterator[int]:
        """Of two names that differ by a word which goes without saying ("3D point cloud"), the lesser."""
        places = {frozenset(self.in_full[place]): place for place in sorted(kept, reverse=True)}
        own = None if self.query.topic is None else set(wording_of(self.topics.labels[self.query.topic]))
        for longer in kept:
            words, ids = frozenset(self.in_full[longer]), self.topics.words(self.ids[longer])
            for word, extra in zip(self.wordings[longer], ids if len(words) > 2 else ids[:-1], strict=False):
                rest = words - {word}
                shorter = places.get(rest, longer)
                if rest == own and self.own_profile and self.own_profile.share(extra) >= NEARLY_ALWAYS:
                    yield longer
                elif shorter != longer:
                    minor = len(rest) > 1 and longer >= max(LEADING, shorter) and self.counts[longer] < MINOR_COUNT
                    share = self.profiles[shorter].share(extra)
                    if share >= (OFTEN if minor and self.query.counts is not None else NEARLY_ALWAYS):
                        yield shorter if len(rest) == 1 else max(longer, shorter)

    def _spell_out(self, part: str) -> tuple[str, ...]:
        topic = self.topics.find(part) if len(part) > 1 and part.removesuffix("s").isupper() else None
        return wording_of(part if topic is None else self.topics.labels[topic])

    def _completes(self, place: int, other: int) -> bool:
        """Whether the first name is the other with words of the query added, and is in common use."""
        fuller, shorter = set(self.wordings[place]), set(self.wordings[other])
        common = self.counts[place] >= FULLER_NAME_SHARE * self.counts[other]
        return common and shorter < fuller and fuller - shorter <= self.query.words

    def _account_for(self, wholes: list[int], part: int) -> bool:
        if sum(self.counts[whole] for whole in wholes) < NEARLY_ALWAYS * self.counts[part]:
            return False
        rows = self.topics.documents_of
        own = rows.row(self.ids[part])
        own = own[np.isin(own, self.query.documents, kind="table")]
        others = rows.take(np.array([self.ids[whole] for whole in wholes])).values
        return bool(np.isin(own, others, kind="table").mean() >= NEARLY_ALWAYS)

    def _alike(self, place: int, other: int) -> bool:
        """Stems can mislead: "star-forming galaxy" is not "star formation", nor "clustering" always "cluster"."""
        one, two = self.in_full[place], self.in_full[other]
        if set(one) <= set(two) or set(two) <= set(one):
            return True
        related = self.profiles[place].cosine(self.profiles[other]) >= RELATED
        if _meaning(one[-1]) != _meaning(two[-1]):
            return related and place >= LEADING
        return related or one[-1].endswith("ing") == two[-1].endswith("ing")
