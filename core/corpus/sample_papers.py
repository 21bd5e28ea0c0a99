"""A seeded generator that turns an outline of topics into the titles, abstracts and years of imaginary papers."""

import random
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, TypeVar

from textstrata.core.corpus import sample_wording as wording

T = TypeVar("T")

PAPER_COUNT = 4000
PAPERS_FOR_EVERY_TOPIC = 4
YEARS = range(2008, 2026)
# Trends are otherwise random, and these would look absurd before their time. Subtopics inherit the year.
FIRST_YEARS = {
    "generative models": 2015,
    "diffusion models": 2020,
    "large language models": 2020,
    "neural radiance fields": 2020,
    "proximal policy optimization": 2017,
    "residual networks": 2016,
    "serverless computing": 2016,
    "mRNA vaccines": 2019,
}
# The chances of naming the subject's parent, grandparent and great-grandparent.
ANCESTORS_IN_TITLE = (0.6, 0.15, 0.03)
ANCESTORS_IN_ABSTRACT = (0.8, 0.5, 0.2)
# Papers of any field may borrow a method from this area.
TOOLBOX = "supervised learning"

_LINE = re.compile(r"(?P<indent> *)(?P<article>the )?(?P<name>.+?)(?: \((?P<acronym>\w+)\))?")
_SLOT = re.compile(r"\{(\w+)\}")
# Only plurals whose singular and article are beyond doubt: "random forests", but not "salt marshes" or "hot Jupiters".
_PLAIN_PLURAL = re.compile(r"[a-gi-tv-z].*[dgklmnprt]s")


@dataclass(frozen=True, eq=False)
class OutlineTopic:
    name: str
    article: str
    acronym: str | None
    ancestors: tuple["OutlineTopic", ...]  # nearest first

    @property
    def lineage(self) -> tuple["OutlineTopic", ...]:
        return (self, *self.ancestors)


def parse_outline(text: str) -> list[OutlineTopic]:
    """Read lines of the form `[the ]name[ (ACRONYM)]`, indented by two spaces a level."""
    topics: list[OutlineTopic] = []
    path: list[OutlineTopic] = []
    for line in filter(None, map(_LINE.fullmatch, text.splitlines())):
        del path[len(line["indent"]) // 2 :]
        path.append(OutlineTopic(line["name"], line["article"] or "", line["acronym"], tuple(reversed(path))))
        topics.append(path[-1])
    return topics


def generate_papers(topics: Sequence[OutlineTopic], seed: int = 1) -> Iterator[dict[str, Any]]:
    """Yield records in which every topic is the subject of a few papers, and popular topics of many."""
    dice = _Dice(seed)
    author = _Author(topics, dice)
    # Zipf's law, flattened at the head so that no subtopic outgrows its parent.
    popularity = list(accumulate(1 / (rank + 20) for rank in dice.shuffled(range(len(topics)))))
    subjects = list(topics) * PAPERS_FOR_EVERY_TOPIC
    subjects += [dice.weighted(topics, popularity) for _ in range(PAPER_COUNT - len(subjects))]
    for number, subject in enumerate(dice.shuffled(subjects), 1):
        yield {"id": f"paper-{number:04}", **author.paper(subject)}


class _Dice:
    """Draws built on `Random.random` alone, the one method whose sequence Python promises never to change."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def weighted(self, options: Sequence[T], cumulative_weights: Sequence[float]) -> T:
        return options[bisect(cumulative_weights, self.random() * cumulative_weights[-1])]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: self.random())


class _Author:
    """Writes papers, keeping to each topic's own trend and its one link to another branch."""

    def __init__(self, topics: Sequence[OutlineTopic], dice: _Dice) -> None:
        self.dice = dice
        self.titles: set[str] = set()
        self.children: dict[OutlineTopic, list[OutlineTopic]] = {topic: [] for topic in topics}
        self.descendants: dict[OutlineTopic, list[OutlineTopic]] = {topic: [] for topic in topics}
        for topic in topics:
            for ancestor in topic.ancestors[:1]:
                self.children[ancestor].append(topic)
            for ancestor in topic.ancestors:
                self.descendants[ancestor].append(topic)
        self.toolbox = next(below for topic, below in self.descendants.items() if topic.name == TOOLBOX)
        self.cross_links = {topic: self._relative(topic, generations=2) for topic in topics}
        self.first_years = {
            topic: max(FIRST_YEARS.get(member.name, YEARS[0]) for member in topic.lineage) for topic in topics
        }
        self.peaks: dict[OutlineTopic, int] = {}
        for topic in topics:
            # Only the narrowest topics follow their parent's trend: a whole field does not go out of fashion at once.
            inherits = len(topic.ancestors) > 2
            peak = self.peaks[topic.ancestors[0]] + dice.pick(range(-2, 3)) if inherits else dice.pick(YEARS)
            self.peaks[topic] = max(peak, YEARS[-1]) if self.first_years[topic] > YEARS[0] else peak

    def paper(self, subject: OutlineTopic) -> dict[str, Any]:
        year = self._year(subject)
        words = wording.COMMON_WORDS | wording.FIELD_WORDS[subject.lineage[-1].name]
        asides = [topic for topic in self._asides(subject) if self.first_years[topic] <= year]
        return {
            "title": self._title(subject, asides, words),
            "text": self._abstract(subject, asides, words),
            "year": year,
        }

    def _year(self, topic: OutlineTopic) -> int:
        years = range(self.first_years[topic], YEARS.stop)
        return self.dice.weighted(years, list(accumulate(1 / (9 + (year - self.peaks[topic]) ** 2) for year in years)))

    def _relative(self, topic: OutlineTopic, generations: int) -> OutlineTopic:
        return self.dice.pick(self.descendants[topic.lineage[min(generations, len(topic.ancestors))]])

    def _asides(self, subject: OutlineTopic) -> list[OutlineTopic]:
        """Topics that a paper touches besides its subject's ancestors, nearest first."""
        dice = self.dice
        candidates = [
            (0.4, dice.pick(self.children[subject] or [subject])),
            (0.4, dice.pick(self.children[subject.ancestors[0]]) if subject.ancestors else subject),
            (0.08, self.cross_links[subject]),
            (0.03, self._relative(subject, generations=3)),
            (0.02, dice.pick(self.toolbox)),
        ]
        chosen = [topic for probability, topic in candidates if dice.chance(probability)]
        return [topic for topic in dict.fromkeys(chosen) if topic not in subject.lineage]

    def _ancestors(self, subject: OutlineTopic, chances: Sequence[float]) -> list[OutlineTopic]:
        return [topic for topic, chance in zip(subject.ancestors, chances, strict=False) if self.dice.chance(chance)]

    def _title(self, subject: OutlineTopic, asides: list[OutlineTopic], words: dict[str, list[str]]) -> str:
        while True:
            ancestors = self._ancestors(subject, ANCESTORS_IN_TITLE)
            # A title's last topic frames the others, so only an ancestor will do.
            company = asides[:1] if ancestors and self.dice.chance(0.4) else []
            topics = [subject, *company, *ancestors][: len(wording.TITLES)]
            title = self._fill(wording.TITLES[len(topics) - 1], words, [self._mention(topic, 0.1) for topic in topics])
            if title not in self.titles:
                self.titles.add(title)
                return title

    def _abstract(self, subject: OutlineTopic, asides: list[OutlineTopic], words: dict[str, list[str]]) -> str:
        dice = self.dice
        sentences = [self._fill(wording.OPENINGS, words, [self._mention(subject, 0.7)])]
        ancestors = self._ancestors(subject, ANCESTORS_IN_ABSTRACT)
        for templates, topics in ((wording.CONTEXTS, ancestors), (wording.ASIDES, asides)):
            for template, topic in zip(dice.shuffled(templates), topics, strict=False):
                sentences.append(self._fill([template], words, [self._mention(topic, 0.2), self._mention(subject, 0)]))
        sentences.append(self._fill(wording.FINDINGS, words, []))
        sentences.append(self._fill(wording.CLOSINGS, words, [self._mention(dice.pick([subject, *ancestors]), 0)]))
        return " ".join(sentences)

    def _mention(self, topic: OutlineTopic, acronym_chance: float) -> str:
        if topic.acronym and self.dice.chance(acronym_chance):
            return f"{topic.article}{topic.name} ({topic.acronym})"
        if self.dice.chance(0.05) and _PLAIN_PLURAL.fullmatch(topic.name):
            return _with_article(topic.name[:-1])
        return topic.article + topic.name

    def _fill(self, templates: Sequence[str], words: dict[str, list[str]], mentions: list[str]) -> str:
        def word(slot: re.Match[str]) -> str:
            match slot[1]:
                case "a" | "b" | "c":
                    return mentions["abc".index(slot[1])]
                case "a_study":
                    return _with_article(self.dice.pick(words["study"]))
                case "number":
                    return str(self.dice.pick(range(12, 400)))
                case "percent":
                    return str(self.dice.pick(range(5, 60)))
            return self.dice.pick(words[slot[1]])

        text = _SLOT.sub(word, self.dice.pick(templates))
        return text if text[1].isupper() else text[0].upper() + text[1:]  # "mRNA" keeps its case


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
