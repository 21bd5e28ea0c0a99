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
    "construction": "generation",
    "continued": "continual",
    "conversation": "dialog",
    "conversational": "dialog",
    "cooperative": "collaborative",
    "corpus": "data",
    "dataset": "data",
    "embedding": "representation",
    "erasing": "removal",
    "erasure": "removal",
    "evolving": "dynamic",
    "facial": "face",
    "forecasting": "prediction",
    "galactic": "galaxy",
    "id": "identifier",
    "imagery": "image",
    "molecular": "molecule",
    "relationship": "relation",
    "sequential": "sequence",
    "spatio": "spatial",
    "spoken": "speech",
    "stellar": "star",
    "synthesis": "generation",
    "tabular": "table",
}
TELLING_LETTERS = 8  # words that agree so far, such as "exoplanet" and "exoplanetary", are forms of one
AFTERTHOUGHTS = ("activity", "algorithm", "institution", "instrument", "radiation", "signal")
"""After a whole name these add nothing: "cosmic microwave background radiation"."""
FULLER_NAME_SHARE = 0.15
NEARLY_ALWAYS = 0.7
OFTEN = 0.4
MINOR_COUNT = 30  # documents; so slight a topic is dropped on less evidence
RELATED = 0.4  # cosine of two topics' typical words
SAME_PAPERS = 0.65
LEADING = 20  # topics that can be close to another and still both be wanted


def distinct_places(profiler: Profiler, query: Query, topics: TopicSet, ids: np.ndarray) -> list[int]:
    """The positions of the topics that say something that neither the query nor another of them says."""
    names = _Names(profiler, query, topics, ids)
    kept = names.one_for_each_sense()
    for repeats in (names.fragments, names.overqualified, names.abbreviations):
        kept -= set(repeats(kept))
    return sorted(kept) or [0]


def _meaning(word: str) -> str:
    return word if word in FILLING else stem(stem(SYNONYMS.get(word, word)))[:TELLING_LETTERS]


def _abbreviates(short: str, long: str) -> bool:
    """Its letters stand in order in the long form, from the first, but not side by side: that is a kind of it."""
    rest = iter(long)
    return short[:1] == long[:1] and short not in long and all(letter in rest for letter in short)


class _Names:
    """Topics go by position, most relevant first."""

    def __init__(self, profiler: Profiler, query: Query, topics: TopicSet, ids: np.ndarray) -> None:
        self.query, self.topics, self.ids = query, topics, ids.tolist()
        self.counts = (topics.frequency if query.counts is None else query.counts)[ids].tolist()
        self.profiles = [profiler.profile(topics, each) for each in self.ids]
        self.own_profile = None if query.topic is None else profiler.profile(topics, query.topic)
        self.labels = labels = [topics.labels[each] for each in self.ids]
        self.wordings = [wording_of(label) for label in labels]
        self._spell_out = cache(self._spell_out)  # type: ignore[method-assign]
        self.in_full = [[word for part in re.split("[ -]", each) for word in self._spell_out(part)] for each in labels]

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
            words, wording = frozenset(self.in_full[longer]), self.wordings[longer]
            for at, (word, extra) in enumerate(zip(wording, self.topics.words(self.ids[longer]), strict=False)):
                rest = words.difference([word] if word in words else self._spell_out(word.upper()))
                shorter, is_last = places.get(rest, longer), at == len(wording) - 1
                if is_last and self.labels[longer].endswith(AFTERTHOUGHTS) and (rest == own or shorter < longer):
                    yield longer
                elif is_last and len(words) <= 2:
                    continue
                elif rest == own and self.own_profile and self.own_profile.share(extra) >= NEARLY_ALWAYS:
                    yield longer
                elif shorter != longer:
                    minor = len(rest) > 1 and longer >= max(LEADING, shorter) and self.counts[longer] < MINOR_COUNT
                    is_inserted = at > 0 and not is_last  # "residual neural network"
                    needed = OFTEN if is_inserted or (minor and self.query.counts is not None) else NEARLY_ALWAYS
                    if self.profiles[shorter].share(extra) >= needed:
                        yield shorter if len(rest) == 1 else max(longer, shorter)

    def abbreviations(self, kept: set[int]) -> Iterator[int]:
        """Of a name and a short form that the text never defines ("dSph"), the lesser."""
        letters = {place: "".join(self.wordings[place]) for place in kept}
        for short in (
            place for place in kept if " " not in self.labels[place] and not self.labels[place][1:].islower()
        ):
            for long in kept:
                if (
                    _abbreviates(letters[short], letters[long])
                    and self.profiles[short].cosine(self.profiles[long]) >= SAME_PAPERS
                ):
                    yield max(short, long)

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
