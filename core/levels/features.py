"""The named measurements of a text. Each depends on that text alone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textstrata.core.levels.lexicon import MARK_CLASSES, NAME, NUMBER
from textstrata.core.levels.passages import Passages


@dataclass(frozen=True)
class Feature:
    """`description` is a noun phrase in plain words. `unit` is "share" (0 to 1), "count" or "number".

    The published method uses the families "length", "surface" and "grammar".
    """

    name: str
    description: str
    unit: str
    family: str


PUBLISHED_FAMILIES = ("length", "surface", "grammar")
Measured = Iterator[tuple[str, str, str, np.ndarray]]


def measure_features(passages: Passages) -> tuple[tuple[Feature, ...], np.ndarray]:
    """The features, and their raw values (texts, features)."""
    families = {
        "length": _length,
        "surface": _surface,
        "grammar": _grammar,
        "classes": _classes,
        "frequency": _frequency,
        "cohesion": _cohesion,
    }
    measured = [
        (Feature(name, description, unit, family), values)
        for family, measure in families.items()
        for name, description, unit, values in measure(passages)
    ]
    return tuple(feature for feature, _ in measured), np.column_stack([values for _, values in measured])


def column_of(features: tuple[Feature, ...], name: str) -> int:
    return [feature.name for feature in features].index(name)


def flesch_kincaid(words_per_sentence: np.ndarray, syllables_per_word: np.ndarray) -> np.ndarray:
    return 0.39 * words_per_sentence + 11.8 * syllables_per_word - 15.59


def _length(texts: Passages) -> Measured:
    yield "words", "number of words", "count", texts.lengths
    yield "sentences", "number of sentences", "count", texts.sentence_counts
    yield "distinct_words", "number of different words", "count", texts.total(texts.previous_use < 0)


def _surface(texts: Passages) -> Measured:
    lengths = texts.sentence_lengths
    syllables, letters = texts.lexicon.syllables[texts.word], texts.lexicon.letters[texts.word]
    mean_length = texts.over_sentences(lengths)
    spread = np.sqrt(np.maximum(texts.over_sentences(lengths**2) - mean_length**2, 0))
    longest = np.zeros(texts.size)
    np.maximum.at(longest, texts.sentence_text, lengths)
    yield "sentence_length", "words per sentence", "count", mean_length
    yield "sentence_spread", "variation in sentence length", "count", spread
    yield "longest_sentence", "words in the longest sentence", "count", longest
    yield "short_sentences", "sentences of under 8 words", "share", texts.over_sentences(lengths < 8)
    for limit in 15, 25:
        yield (
            f"sentences_over_{limit}",
            f"sentences of over {limit} words",
            "share",
            texts.over_sentences(lengths > limit),
        )
    between_marks = texts.lengths / np.maximum(texts.total(texts.after_mark), 1)
    yield "clause_length", "words between punctuation marks", "count", between_marks
    yield "syllables", "syllables per word", "number", texts.mean(syllables)
    for limit in 2, 3, 4:
        yield f"syllables_{limit}", f"words of {limit} or more syllables", "share", texts.mean(syllables >= limit)
    yield "letters", "characters per word", "number", texts.mean(letters)
    for limit in 6, 9:
        yield f"letters_over_{limit}", f"words of over {limit} characters", "share", texts.mean(letters > limit)
    first = texts.previous_use < 0
    yield "distinct_letters", "characters per different word", "number", texts.mean(letters, first)
    yield "distinct_share", "words used for the first time in the text", "share", texts.mean(first)
    yield "variety", "variety of words for the text's length", "number", texts.mean(first) * np.sqrt(texts.lengths)
    yield "flesch_kincaid", "Flesch-Kincaid grade", "number", flesch_kincaid(mean_length, texts.mean(syllables))


def _grammar(texts: Passages) -> Measured:
    tagged = texts.lexicon.language == "en"
    for role, band in ("noun", "names and rarer words"), ("verb", "words of high frequency"):
        yield f"{role}s", f"{role}s" if tagged else band, "share", texts.mean(texts.having("role", role))
    yield "linking_words", "words that open a phrase or clause", "share", texts.mean(texts.having("nests", True))
    scores = texts.sentence_scores
    yield "sentence_tags", "kinds of word per sentence", "count", texts.over_sentences(scores[:, 3])
    yield "depth", "depth of nesting in a sentence", "count", texts.over_sentences(scores[:, 6])
    yield "phrases", "phrases per sentence", "count", texts.over_sentences(scores[:, 7])
    for kind in sorted({each.phrase for each in texts.classes} - {""}) if tagged else ():
        inside = texts.having("phrase", kind)
        opened = texts.total(inside & texts.opens_phrase)
        yield f"{kind}_phrases", f"{kind} phrases per sentence", "count", opened / np.maximum(texts.sentence_counts, 1)
        if kind in ("noun", "verb"):
            yield (
                f"{kind}_phrase_length",
                f"words per {kind} phrase",
                "count",
                texts.total(inside) / np.maximum(opened, 1),
            )


def _classes(texts: Passages) -> Measured:
    for index, each in enumerate(texts.classes):
        if index != MARK_CLASSES - 1:  # stray symbols say more about a file than about its text
            description = f"{each.name} per word" if index < MARK_CLASSES else each.name
            yield f"class_{index}", description, "share", texts.class_shares[:, index]


def _frequency(texts: Passages) -> Measured:
    zipf = texts.lexicon.zipf[texts.word]
    rarity = 8 - zipf
    ordinary = (texts.tag != NAME) & (texts.tag != NUMBER)
    first = ordinary & (texts.previous_use < 0)
    mean = texts.mean(rarity, first)
    yield "rarity", "rarity of the words", "number", texts.mean(rarity, ordinary)
    yield "distinct_rarity", "rarity of the different words", "number", mean
    spread = np.sqrt(np.maximum(texts.mean(rarity**2, first) - mean**2, 0))
    yield "rarity_spread", "variation in word rarity", "number", spread
    for limit in 2.5, 3, 3.5, 4, 4.5, 5, 5.5:
        words = f"words met less than once in {float(f'{10 ** (9 - limit):.0g}'):,.0f}"
        yield f"under_{limit}", words, "share", texts.mean(zipf < limit, ordinary)
        yield f"distinct_under_{limit}", f"different {words}", "share", texts.mean(zipf < limit, first)
    for role in ("noun", "verb", "adjective", "adverb") if texts.lexicon.language == "en" else ():
        among = first & texts.having("role", role)
        yield f"{role}_rarity", f"rarity of the {role}s", "number", 3 + texts.mean(rarity - 3, among)
        yield f"uncommon_{role}s", f"uncommon {role}s", "share", texts.mean(among & (zipf < 4), first)
    letter_rarity = texts.lexicon.letter_rarity[texts.word]
    yield "letter_rarity", "rarity of the characters", "number", texts.mean(letter_rarity, first)


def _cohesion(texts: Passages) -> Measured:
    content = texts.lexicon.zipf[texts.word] < 5.8
    repeated = texts.previous_use >= 0
    back = np.arange(len(repeated)) - texts.previous_use
    sentences_back = texts.sentence - texts.sentence[texts.previous_use]
    yield "recent", "words already used in the last 50", "share", texts.mean(repeated & (back <= 50))
    yield "repeated", "content words used before", "share", texts.mean(repeated, content)
    carried = texts.mean(repeated & (sentences_back == 1), content)
    yield "carried_over", "content words carried over from the sentence before", "share", carried
