"""Which words may start, continue and end a refined topic, and what else is known of each."""

from dataclasses import dataclass

import numpy as np

from textstrata.core.taxonomy.acronyms import Acronyms
from textstrata.core.taxonomy.english import PREPOSITIONS, STOP_WORDS
from textstrata.core.taxonomy.lexicon import Lexicon
from textstrata.core.taxonomy.phrases import ALONE, ANYWHERE, BOUNDARY, CONTINUES, IN_COMPOUND, Grammar
from textstrata.core.taxonomy.word_classes import EMPTY_MODIFIERS, parts_of_speech, zipf_frequencies

LONGEST_TOPIC = 6
LINKS = PREPOSITIONS | {"and"}
EVERYDAY = 4.9
"""A word this common in general English, in Zipf units, is no topic on its own."""

NOUN, ADJECTIVE, ADVERB, VERB, PARTICIPLE, GERUND, NUMBER, UNKNOWN = range(8)
_CLASS_OF_TAG = {
    **dict.fromkeys(("NN", "NNS", "NNP", "NNPS", "FW"), NOUN),
    **dict.fromkeys(("JJ", "JJR", "JJS"), ADJECTIVE),
    **dict.fromkeys(("RB", "RBR", "RBS", "IN", "UH"), ADVERB),
    **dict.fromkeys(("VB", "VBP", "VBZ", "MD"), VERB),
    **dict.fromkeys(("VBD", "VBN"), PARTICIPLE),
    "VBG": GERUND,
    "CD": NUMBER,
}
_CLASS_OF_ENDING = {"ly": ADVERB, "ed": PARTICIPLE, "ng": GERUND}
_ADJECTIVE_ENDINGS = ("ous", "ical", "able", "ible", "less", "ional", "wise", "ular", "ic", "ial")


@dataclass(frozen=True, eq=False)
class WordFacts:
    """By surface."""

    part_of_speech: np.ndarray
    zipf: np.ndarray
    plural: np.ndarray
    possessive: np.ndarray
    countable: np.ndarray
    """The corpus often has it in the plural, so it is a noun here whatever it usually is ("binaries")."""


def _class_of(word: str, tags: dict[str, str]) -> int:
    if word in tags:
        return _CLASS_OF_TAG.get(tags[word], UNKNOWN)
    if word[0].isdigit() and word[-1].isdigit():
        return NUMBER
    if len(word) < 6:
        return UNKNOWN
    return ADJECTIVE if word.endswith(_ADJECTIVE_ENDINGS) else _CLASS_OF_ENDING.get(word[-2:], UNKNOWN)


def word_facts(lexicon: Lexicon) -> WordFacts:
    tags, frequencies = parts_of_speech(), zipf_frequencies()
    classes, zipf = np.full(len(lexicon.uses), UNKNOWN, np.uint8), np.zeros(len(lexicon.uses), np.float32)
    word_uses = np.bincount(lexicon.word_of + 1, lexicon.uses)[lexicon.word_of + 1]
    surfaces = np.flatnonzero((word_uses > 1) & (lexicon.word_of >= 0))
    lower = [lexicon.printed[surface].lower() for surface in surfaces.tolist()]
    normal = [lexicon.words[word] for word in lexicon.word_of[surfaces].tolist()]
    classes[surfaces] = [_class_of(word, tags) for word in lower]
    zipf[surfaces] = [max(frequencies.get(word, 0), frequencies.get(word + "s", 0)) for word in normal]
    possessive, changed, field = (np.zeros(len(classes), bool) for _ in range(3))
    possessive[surfaces] = [word.endswith(("'s", "’s")) for word in lower]
    changed[surfaces] = [word[-1] in "siae" and word[-1] != form[-1] for word, form in zip(lower, normal, strict=True)]
    field[surfaces] = [word.endswith("ics") for word in lower]
    plural = changed & ~possessive
    plural_uses = np.bincount(lexicon.word_of + 1, lexicon.uses * (plural & (classes != VERB)))[lexicon.word_of + 1]
    return WordFacts(classes, zipf, plural & ~field, possessive, plural_uses > 0.04 * word_uses)


def refined_grammar(lexicon: Lexicon, facts: WordFacts, acronyms: Acronyms) -> Grammar:
    roles = np.where(facts.zipf < EVERYDAY, ANYWHERE | ALONE, ANYWHERE).astype(np.uint8)
    usually_verb = np.isin(facts.part_of_speech, (VERB, ADVERB)) & ~facts.countable
    roles[usually_verb | lexicon.among(EMPTY_MODIFIERS)] |= BOUNDARY
    roles[lexicon.among(STOP_WORDS)] = IN_COMPOUND | BOUNDARY
    roles[lexicon.among(LINKS)] |= CONTINUES
    roles[acronyms.expanded] = ANYWHERE | ALONE
    roles[acronyms.ambiguous | (lexicon.word_of < 0)] = 0
    return Grammar(acronyms.keys, acronyms.scales, roles, LONGEST_TOPIC, weighs_spellings=True)
