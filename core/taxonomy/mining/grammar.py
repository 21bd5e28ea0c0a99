"""Which words may start, continue and end a refined topic, and what else is known of each."""

from dataclasses import dataclass

import numpy as np

from textstrata.core.taxonomy.english import PREPOSITIONS, STOP_WORDS
from textstrata.core.taxonomy.mining.acronyms import Acronyms
from textstrata.core.taxonomy.mining.lexicon import Lexicon
from textstrata.core.taxonomy.mining.spans import ALONE, ANYWHERE, BOUNDARY, CONTINUES, ENDS, IN_COMPOUND, Grammar
from textstrata.core.taxonomy.mining.word_classes import (
    EMPTY_MODIFIERS,
    GENERIC_WORDS,
    LINKING_VERBS,
    parts_of_speech,
    zipf_frequencies,
)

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
_CLASS_BY_SHAPE = {
    r"^....+ly$": ADVERB,
    r"^....+ed$": PARTICIPLE,
    r"^...+ing$": GERUND,
    r"^...+(?:ous|ical|able|ible|less|ional|wise|ular|.ic|ial)$": ADJECTIVE,
    r"^\d(?:.*\d)?$": NUMBER,
}


@dataclass(frozen=True, eq=False)
class WordFacts:
    """By surface."""

    part_of_speech: np.ndarray
    zipf: np.ndarray
    plural: np.ndarray
    possessive: np.ndarray
    countable: np.ndarray
    """The corpus often has it in the plural, so it is a noun here whatever it usually is ("binaries")."""


def _parts_of_speech(lexicon: Lexicon) -> np.ndarray:
    known = {word: _CLASS_OF_TAG.get(tag, UNKNOWN) for word, tag in parts_of_speech().items()}
    listed = np.array([known.get(word.lower(), -1) for word in lexicon.printed], np.int8)
    guessed = np.select([lexicon.matching(shape) for shape in _CLASS_BY_SHAPE], list(_CLASS_BY_SHAPE.values()), UNKNOWN)
    return np.where(lexicon.among(["a", "i"]), UNKNOWN, np.where(listed >= 0, listed, guessed))


def word_facts(lexicon: Lexicon) -> WordFacts:
    classes, zipf = _parts_of_speech(lexicon), np.zeros(len(lexicon.words) + 1)
    for word, frequency in zipf_frequencies().items():
        number = lexicon.word_ids.get(word) or lexicon.word_ids.get(word.removesuffix("s"), -1)
        zipf[number] = max(zipf[number], frequency)
    printed, words = lexicon.printed_utf8, lexicon.vocabulary.utf8
    last_printed = np.append(printed.values, 0)[printed.offsets[1:] - 1] | 0x20
    last_normal = np.append(words.values[words.offsets[1:] - 1], 0)[lexicon.word_of]
    possessive = lexicon.matching("['’]s$")
    plural = (
        np.isin(last_printed, list(b"siae")) & ((last_printed != last_normal) | lexicon.matching("ses$")) & ~possessive
    )
    uses, plural_uses = (
        np.bincount(lexicon.word_of + 1, lexicon.uses * counted)[lexicon.word_of + 1]
        for counted in (1, plural & (classes != VERB))
    )
    field = lexicon.matching("ics$")  # "robotics" is not several of anything
    return WordFacts(classes, zipf[lexicon.word_of], plural & ~field, possessive, plural_uses > 0.04 * uses)


def refined_grammar(lexicon: Lexicon, facts: WordFacts, acronyms: Acronyms, running_text: bool) -> Grammar:
    common_non_noun = np.isin(facts.part_of_speech, (ADJECTIVE, ADVERB, VERB, PARTICIPLE)) & (facts.zipf > 3.5)
    never_alone = (facts.zipf >= EVERYDAY) | lexicon.among(GENERIC_WORDS) | (common_non_noun & (lexicon.capitals < 2))
    roles = np.where(never_alone, ANYWHERE, ANYWHERE | ALONE).astype(np.uint8)
    usually_verb = np.isin(facts.part_of_speech, (VERB, ADVERB)) & ~facts.countable
    in_a_name = (lexicon.capitals > 0) & running_text  # "Ursa Major"
    roles[(usually_verb | lexicon.among(EMPTY_MODIFIERS)) & ~in_a_name] |= BOUNDARY
    roles[lexicon.among(STOP_WORDS | LINKING_VERBS)] = IN_COMPOUND | BOUNDARY
    roles[lexicon.among(LINKS)] |= CONTINUES
    roles[lexicon.among(["a", "i"]) & in_a_name] = CONTINUES | ENDS | IN_COMPOUND  # "hepatitis A", "type I error"
    roles[acronyms.expanded] = ANYWHERE | ALONE
    roles[acronyms.ambiguous | (lexicon.word_of < 0)] = 0
    return Grammar(acronyms.keys, acronyms.scales, roles, LONGEST_TOPIC)
