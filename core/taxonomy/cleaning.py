"""Decide which phrases are topics.

A subject is what a paper keeps returning to: its abstract repeats it, or its title and abstract share it. Filler is
said once and passed over. That rate, a phrase's *focus*, must reach a bar that rises with each suspicious trait.
"""

from dataclasses import dataclass, replace

import numpy as np

from textstrata.core.taxonomy.english import STOP_WORDS
from textstrata.core.taxonomy.grammar import ADJECTIVE, ADVERB, GERUND, NUMBER, PARTICIPLE, VERB, WordFacts
from textstrata.core.taxonomy.lexicon import Lexicon
from textstrata.core.taxonomy.spellings import Spellings
from textstrata.core.taxonomy.survey import Usage
from textstrata.core.taxonomy.tokens import GAP_MASK, SPACE
from textstrata.core.taxonomy.word_classes import EMPTY_HEADS, EMPTY_MODIFIERS, GENERIC_WORDS, NUMERALS, WEAK_HEADS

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


def _bar_for_phrases(
    labels: Spellings, evidence: Evidence, lexicon: Lexicon, facts: WordFacts, counted: np.ndarray
) -> np.ndarray:
    usage, first, head = evidence.usage, labels.openers, labels.heads
    opened, closed = evidence.share(usage.opened), evidence.share(usage.closed)
    opener_class, head_class = facts.part_of_speech[first], facts.part_of_speech[head]
    proper = labels.total(lexicon.capitals[labels.surfaces] > 0) == labels.tokens.lengths
    proper &= usage.abstracts >= 0.5 * usage.documents
    spaced = labels.tokens.values & GAP_MASK == SPACE
    one_compound = labels.total(spaced) == 1
    free_standing = spaced & np.append(spaced[1:], True)
    linked = labels.total(lexicon.among(STOP_WORDS)[labels.surfaces] & free_standing) > 0
    joined_otherwise = labels.total(lexicon.among(STOP_WORDS - {"of"})[labels.surfaces] & free_standing) > 0
    listed = labels.total(lexicon.among(["and"])[labels.surfaces] & free_standing) > 0
    opener_is_free = free_standing[labels.tokens.offsets[:-1]]
    empty_head, weak_head = lexicon.among(EMPTY_HEADS)[head], lexicon.among(WEAK_HEADS)[head]
    no_noun = ~facts.countable[head] & np.isin(head_class, (ADJECTIVE, ADVERB, VERB, PARTICIPLE))
    doubtful, luck = ~evidence.established, 0.5 / (usage.documents + 5)
    noun_as_modifier = evidence.stands_alone & ~no_noun & (counted | ~one_compound)
    numbered_thing = lexicon.among(GENERIC_WORDS)[labels.surfaces[labels.tokens.offsets[1:] - 2]]  # "Task 5"
    never_in_a_title = (usage.titles == 0) & (evidence.titled > 0.5)

    traits = [
        (weak_head & doubtful, 0.25 + 2 * luck),
        (empty_head & doubtful, 0.58),
        (opener_is_free & (opener_class == GERUND) & doubtful, 0.25 + 2 * luck),
        (opener_is_free & facts.plural[first] & doubtful, 0.4),
        (opener_is_free & (opener_class == VERB) & ~facts.countable[first] & doubtful, 0.33),
        (opener_is_free & (opener_class == PARTICIPLE) & (head_class != GERUND) & doubtful, 0.25 + 2 * luck),
        (lexicon.among(EMPTY_MODIFIERS)[first] & opener_is_free & doubtful & ~proper, 0.6),
        (
            opener_is_free & (lexicon.among(NUMERALS)[first] | (opener_class == NUMBER)) & (labels.tokens.lengths < 3),
            NEVER,
        ),
        (opener_is_free & (opener_class == NUMBER), 0.5),
        (linked & doubtful, 0.4),
        (joined_otherwise & doubtful, 0.7),
        (listed & doubtful, NEVER),
        (linked & doubtful & lexicon.among(EMPTY_HEADS | WEAK_HEADS - {"quality"})[first], NEVER),
        (no_noun & doubtful & ~proper, np.where((head_class == ADJECTIVE) & (closed < 0.7), NEVER, 0.5)),
        (no_noun & ((closed < 0.55) | np.isin(head_class, (ADVERB, PARTICIPLE))), NEVER),
        (head_class == NUMBER, np.where((lexicon.capitals[first] > 0) & ~numbered_thing, 0.4, NEVER)),
        (lexicon.among(NUMERALS)[head] & ~proper, NEVER),
        (one_compound & (head_class != GERUND), np.where(closed < 0.55, 0.6, 0.28)),
        ((closed < np.where(doubtful, 0.36, 0.28)) & ~noun_as_modifier, NEVER),
        (closed < 0.45, 0.3),
        (opened < np.where(weak_head | empty_head, 0.2, 0.1) * doubtful, NEVER),
        (opened < 0.2, 0.3),
        (usage.whole < np.maximum(1, 0.04 * usage.uses), NEVER),
        (evidence.title_rate < np.where(evidence.names_a_field, 0.02, 0.028), NEVER),
        (never_in_a_title & doubtful, np.where(usage.repeated < 2, NEVER, 0.28)),
        (empty_head & (labels.tokens.lengths == 2) & lexicon.among(GENERIC_WORDS)[first], NEVER),
        (never_in_a_title & (weak_head | empty_head) & (usage.documents >= 5), NEVER),
        (usage.documents == 1, np.where(linked & doubtful, NEVER, 0.6)),
        (facts.possessive[head], NEVER),
        (opener_is_free & (lexicon.printed_utf8.lengths[first] == 1) & (lexicon.capitals[first] == 0), NEVER),
        (
            opener_is_free
            & (opener_class == GERUND)
            & (lexicon.capitals[first] > 0)
            & doubtful
            & (evidence.abstracted > 0.5),
            NEVER,
        ),
        (facts.possessive[first] & (lexicon.capitals[first] != 1) & doubtful, NEVER),
    ]
    bar = np.max([np.where(applies, needed, 0) for applies, needed in traits], axis=0)
    field = evidence.names_a_field & ~facts.plural[head] & (closed >= 0.45) & (bar == 0)
    return np.maximum(bar, np.where(field, 0.04, np.where(evidence.title_rate < 0.045, 0.19, LEAST_FOCUS + luck)))


def _bar_for_words(labels: Spellings, evidence: Evidence, lexicon: Lexicon, facts: WordFacts) -> np.ndarray:
    """The commoner a word is in general English, the more it must prove."""
    usage, word = evidence.usage, labels.heads
    zipf, word_class = facts.zipf[word], facts.part_of_speech[word]
    name = (lexicon.capitals[word] > 0) & (usage.abstracts >= 0.5 * usage.documents)
    letters = lexicon.printed_utf8.lengths[word]
    rare_name = name & (usage.documents < evidence.corpus_size / 4000)  # may be unrelated systems of one name
    titles = usage.titles / np.maximum(usage.documents, 1)
    bar = np.interp(zipf, [0, 3, 3.5, 4.1, 4.9], [0.42, 0.44, 0.47, 0.57, 0.75]) - 0.1 * name
    bar += np.interp(evidence.share(usage.whole), [0.12, 0.2, 0.3, 0.45], [0.2, 0.04, 0, -0.09])
    bar -= 0.08 * ((titles >= 0.28) & (usage.documents >= 100))
    discipline = lexicon.matching("^...+(?:ology|onomy|ics|metry|scopy)$")[word] & (usage.documents >= 10)
    bar = np.where(discipline, np.minimum(bar, 0.3), bar)
    barred = [
        np.isin(word_class, (ADVERB, PARTICIPLE, NUMBER)) & ~name,
        np.isin(word_class, (ADJECTIVE, VERB)) & ~name & ~(facts.countable[word] & (zipf < 3.5)),
        letters < 3,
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
    judged = labels, evidence, lexicon, facts
    bar = np.where(labels.tokens.lengths == 1, _bar_for_words(*judged), _bar_for_phrases(*judged, counted))
    return evidence.focus >= bar
