"""Decide which phrases are topics.

A subject is what a paper keeps returning to: its abstract repeats it, or its title and abstract share it. Filler is
said once and passed over. That rate, a phrase's *focus*, must reach a bar that rises with each suspicious trait.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from textstrata.core.taxonomy.mining.grammar import (
    ADJECTIVE,
    ADVERB,
    GERUND,
    LINKS,
    NUMBER,
    PARTICIPLE,
    VERB,
    WordFacts,
)
from textstrata.core.taxonomy.mining.lexicon import Lexicon
from textstrata.core.taxonomy.mining.spellings import Spellings
from textstrata.core.taxonomy.mining.survey import Usage
from textstrata.core.taxonomy.mining.tokens import GAP_MASK, SPACE
from textstrata.core.taxonomy.mining.word_classes import (
    EMPTY_HEADS,
    EMPTY_MODIFIERS,
    GENERIC_WORDS,
    NUMERALS,
    WEAK_HEADS,
)

LEAST_FOCUS = 0.135
DOUBT = 2
"""Documents added to every denominator, so that a rate from few of them counts for less."""
FOCUS_OF_A_BARE_TITLE = 0.6
NEVER = np.inf


@dataclass(frozen=True, eq=False)
class Evidence:
    """By phrase."""

    usage: Usage
    defined: np.ndarray
    """How often it was given an acronym."""
    corpus_size: int
    titled: float
    """The share of the corpus that has a title, and below, an abstract."""
    abstracted: float

    def take(self, phrases: np.ndarray) -> "Evidence":
        usage = Usage(*(counts[phrases] for counts in self.usage))
        return replace(self, usage=usage, defined=self.defined[phrases])

    @property
    def focus(self) -> np.ndarray:
        usage = self.usage
        echoed = usage.titles + usage.abstracts - usage.documents
        unknown = usage.titles * (1 - self.abstracted) * FOCUS_OF_A_BARE_TITLE
        return (usage.repeated * (2 - self.titled) + echoed + unknown) / (usage.documents + DOUBT)

    @property
    def title_rate(self) -> np.ndarray:
        return (self.usage.titles + 1) / (self.usage.documents + 10) + (1 - self.titled)

    @property
    def names_a_field(self) -> np.ndarray:
        """Broad fields are mentioned in passing, but in a telling way: "in computer graphics"."""
        return (self.usage.after_in >= 3) & (self.usage.after_in >= 0.1 * self.usage.uses) & (self.usage.titles > 0)

    @property
    def established(self) -> np.ndarray:
        """Authors give it an acronym, and not just once."""
        return self.defined >= np.maximum(2, 0.01 * self.usage.documents)

    @property
    def stands_alone(self) -> np.ndarray:
        """It is clearly a subject and often a whole noun phrase, though mostly a modifier: "time series"."""
        return (self.focus >= 0.5) & (self.usage.whole >= np.maximum(6, 0.085 * self.usage.uses))

    def share(self, uses: np.ndarray) -> np.ndarray:
        return uses / np.maximum(self.usage.uses, 1)


def plausible(evidence: Evidence, english_word: np.ndarray) -> np.ndarray:
    """A loose test that needs no spellings, to keep most phrases out of the costlier pass that finds those."""
    focused = np.where(english_word, evidence.focus >= 0.3, (evidence.focus >= LEAST_FOCUS) | evidence.names_a_field)
    return focused & ((evidence.share(evidence.usage.closed) >= 0.28) | evidence.stands_alone)


@dataclass(frozen=True, eq=False)
class _Judged:
    """Phrases, each in its usual spelling with acronyms written out, and all that is known of them."""

    labels: Spellings
    evidence: Evidence
    lexicon: Lexicon
    facts: WordFacts
    counted: np.ndarray
    """It is often in the plural."""

    @cached_property
    def unhyphenated(self) -> np.ndarray:
        """By token."""
        spaced = self.labels.tokens.values & GAP_MASK == SPACE
        return spaced & np.append(spaced[1:], True)

    @cached_property
    def doubtful(self) -> np.ndarray:
        return ~self.evidence.established

    @cached_property
    def unproven(self) -> np.ndarray:
        """Doubtful, and not a proper name such as "Standard Model" either."""
        labels, usage = self.labels, self.evidence.usage
        capitalised = labels.total(self.lexicon.capitals[labels.surfaces] > 0) == labels.tokens.lengths
        return self.doubtful & ~(capitalised & (usage.abstracts >= 0.5 * usage.documents))

    @cached_property
    def luck(self) -> np.ndarray:
        return 0.5 / (self.evidence.usage.documents + 5)

    def ends_in(self, words: frozenset[str]) -> np.ndarray:
        return self.lexicon.among(words)[self.labels.heads]

    def holds(self, words: frozenset[str]) -> np.ndarray:
        return self.labels.total(self.lexicon.among(words)[self.labels.surfaces] & self.unhyphenated) > 0


Trait = tuple[np.ndarray, np.ndarray | float]
"""Which phrases have it, and the focus that they then need."""


def _traits_of_openers(judged: _Judged) -> Iterator[Trait]:
    lexicon, facts, first = judged.lexicon, judged.facts, judged.labels.openers
    kind, capitals = facts.part_of_speech[first], lexicon.capitals[first]
    free = judged.unhyphenated[judged.labels.tokens.offsets[:-1]]
    suspect, numeral = free & judged.doubtful, lexicon.among(NUMERALS)[first]
    process = facts.part_of_speech[judged.labels.heads] == GERUND
    yield suspect & ((kind == GERUND) | ((kind == PARTICIPLE) & ~process)), 0.25 + 2 * judged.luck  # generated text
    yield suspect & (kind == GERUND) & (capitals > 0) & (judged.evidence.abstracted > 0.5), NEVER  # Governing AI
    yield suspect & (kind == VERB) & ~facts.countable[first], 0.33  # mitigate bias
    yield suspect & facts.plural[first], 0.4  # systems need
    yield free & judged.unproven & lexicon.among(EMPTY_MODIFIERS)[first], 0.6  # strong baseline
    yield free & (kind == NUMBER), 0.5
    yield free & (numeral | (kind == NUMBER)) & (judged.labels.tokens.lengths < 3), NEVER  # two birds
    yield free & numeral & (capitals > 1), NEVER  # II emission
    yield free & (lexicon.printed_utf8.lengths[first] == 1) & (capitals == 0), NEVER  # n agents
    yield judged.doubtful & facts.possessive[first] & (capitals != 1), NEVER  # model's reasoning


def _traits_of_heads(judged: _Judged) -> Iterator[Trait]:
    lexicon, facts, labels = judged.lexicon, judged.facts, judged.labels
    kind, closed = facts.part_of_speech[labels.heads], judged.evidence.share(judged.evidence.usage.closed)
    no_noun = ~facts.countable[labels.heads] & np.isin(kind, (ADJECTIVE, ADVERB, VERB, PARTICIPLE))
    after_generic = lexicon.among(GENERIC_WORDS)[labels.surfaces[labels.tokens.offsets[1:] - 2]]
    one_compound = labels.total(labels.tokens.values & GAP_MASK == SPACE) == 1
    noun_as_modifier = judged.evidence.stands_alone & ~no_noun & (judged.counted | ~one_compound)
    yield judged.ends_in(WEAK_HEADS) & judged.doubtful, 0.25 + 2 * judged.luck  # sample size
    yield judged.ends_in(EMPTY_HEADS) & judged.doubtful, 0.58  # hybrid approach
    yield judged.ends_in(EMPTY_HEADS) & after_generic & (labels.tokens.lengths == 2), NEVER  # case study
    yield no_noun & judged.unproven, np.where((kind == ADJECTIVE) & (closed < 0.7), NEVER, 0.5)
    yield no_noun & ((closed < 0.55) | np.isin(kind, (ADVERB, PARTICIPLE))), NEVER  # weakly supervised
    yield kind == NUMBER, np.where((lexicon.capitals[labels.openers] > 0) & ~after_generic, 0.4, NEVER)  # Task 5
    yield (judged.ends_in(NUMERALS) & judged.unproven) | facts.possessive[labels.heads], NEVER
    yield one_compound & (kind != GERUND), np.where(closed < 0.55, 0.6, 0.28)  # real-time
    yield (closed < np.where(judged.doubtful, 0.36, 0.28)) & ~noun_as_modifier, NEVER  # large language
    yield closed < 0.45, 0.3


def _traits_of_links(judged: _Judged) -> Iterator[Trait]:
    linked = judged.holds(LINKS) & judged.doubtful
    generic_opener = judged.lexicon.among(EMPTY_HEADS | WEAK_HEADS - {"quality"})[judged.labels.openers]
    yield linked, 0.4
    yield linked & judged.holds(LINKS - {"of"}), 0.7  # reasoning in language models
    yield linked & (judged.holds(frozenset({"and"})) | generic_opener), NEVER  # gas and dust, role of mergers
    yield linked & (judged.evidence.usage.documents == 1), NEVER


def _traits_of_use(judged: _Judged) -> Iterator[Trait]:
    evidence, usage = judged.evidence, judged.evidence.usage
    opened, generic_head = evidence.share(usage.opened), judged.ends_in(WEAK_HEADS | EMPTY_HEADS)
    in_no_title = (usage.titles == 0) & (evidence.titled > 0.5)
    yield judged.doubtful & (opened < np.where(generic_head, 0.2, 0.1)), NEVER  # learning framework
    yield opened < 0.2, 0.3
    yield usage.whole < np.maximum(1, 0.04 * usage.uses), NEVER
    yield evidence.title_rate < np.where(evidence.names_a_field, 0.02, 0.028), NEVER  # success rate
    yield in_no_title & judged.doubtful, np.where(usage.repeated < 2, NEVER, 0.28)
    yield in_no_title & generic_head & (usage.documents >= 5), NEVER  # confidence interval
    yield usage.documents == 1, 0.6


def _bar_for_phrases(judged: _Judged) -> np.ndarray:
    evidence, sources = judged.evidence, (_traits_of_openers, _traits_of_heads, _traits_of_links, _traits_of_use)
    bar = np.max([np.where(applies, needed, 0) for traits in sources for applies, needed in traits(judged)], axis=0)
    field = evidence.names_a_field & ~judged.facts.plural[judged.labels.heads] & (bar == 0)
    ordinary = np.where(evidence.title_rate < 0.045, 0.19, LEAST_FOCUS + judged.luck)
    return np.maximum(bar, np.where(field, 0.04, ordinary))


def _bar_for_words(judged: _Judged) -> np.ndarray:
    """The commoner a word is in general English, the more it must prove."""
    evidence, lexicon, facts = judged.evidence, judged.lexicon, judged.facts
    usage, word = evidence.usage, judged.labels.heads
    zipf, word_class = facts.zipf[word], facts.part_of_speech[word]
    name = (lexicon.capitals[word] > 0) & (usage.abstracts >= 0.5 * usage.documents)
    letters = np.array([len(lexicon.printed[surface]) for surface in word.tolist()])
    rare_name = name & (usage.documents < evidence.corpus_size / 4000)  # may be unrelated systems of one name
    titles = usage.titles / np.maximum(usage.documents, 1)
    bar = np.interp(zipf, [0, 3, 3.5, 4.1, 4.9], [0.42, 0.44, 0.47, 0.57, 0.75]) - 0.1 * name
    bar += np.interp(evidence.share(usage.whole), [0.12, 0.2, 0.3, 0.45], [0.2, 0.04, 0, -0.09])
    bar += 0.15 * ((word_class == GERUND) & (zipf >= 3.5))  # rotating
    bar -= 0.08 * ((titles >= 0.28) & (usage.documents >= 100))
    discipline = lexicon.matching("^...+(?:ology|onomy|ics|metry|scopy)$")[word] & (usage.documents >= 10)
    bar = np.where(discipline, np.minimum(bar, 0.3), bar)
    barred = [
        np.isin(word_class, (ADVERB, PARTICIPLE, NUMBER)) & ~name,
        np.isin(word_class, (ADJECTIVE, VERB)) & ~name & ~(facts.countable[word] & (zipf < 3.5)),
        letters < 3 + (lexicon.capitals[word] == 1),
        evidence.share(usage.whole) < np.interp(zipf, [3, 4.1], [0.12, 0.14]),
        evidence.share(usage.closed) < np.where(evidence.stands_alone, 0.24, 0.36),
        usage.documents < 3,
        evidence.title_rate < 0.07,
        rare_name & (titles > np.where(zipf > 0, 0.42, 0.6)),
        (lexicon.capitals[word] > 3) & (zipf > 0) & (titles > 0.2) & (usage.documents < evidence.corpus_size / 1000),
        ~name & (zipf >= 3.5) & (titles < 0.25) & (evidence.share(usage.whole) < 0.3),
    ]
    return np.where(np.any(barred, axis=0), NEVER, bar)


def are_topics(
    labels: Spellings, spellings: Spellings, evidence: Evidence, lexicon: Lexicon, facts: WordFacts
) -> np.ndarray:
    """Judge each phrase by its use and by its usual spelling, with acronyms written out."""
    in_plural = np.bincount(spellings.phrase, spellings.weight * facts.plural[spellings.heads])
    counted = in_plural > 0.1 * np.bincount(spellings.phrase, spellings.weight)
    judged = _Judged(labels, evidence, lexicon, facts, counted)
    bar = np.where(labels.tokens.lengths == 1, _bar_for_words(judged), _bar_for_phrases(judged))
    return evidence.focus >= bar
