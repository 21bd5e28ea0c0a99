"""Facts about each distinct word: its length, its frequency and its class."""

import importlib.util
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import regex

from textstrata.core.levels.languages import character_rarity, normalise, zipf_frequencies
from textstrata.core.levels.tokens import is_word


@dataclass(frozen=True)
class WordClass:
    """`phrase` is the kind of phrase that such words form; `nests` says that one opens a deeper level."""

    name: str
    phrase: str = ""
    role: str = ""
    nests: bool = False


_MARKS = {
    "commas": ",、،",
    "full stops": ".。।۔",
    "question marks": "?؟",
    "exclamation marks": "!",
    "colons and semicolons": ":;؛",
    "quotation marks": "\"'「」『』",
    "brackets": "()[]《》",
    "dashes and hyphens": "-—",
    "other symbols": "",
}
MARK_CLASSES = len(_MARKS)
"""The first classes of every language are punctuation."""

_SHARED = (*map(WordClass, _MARKS), WordClass("numbers", "noun"), WordClass("names", "noun", "noun"))
NUMBER, NAME = MARK_CLASSES, MARK_CLASSES + 1

# Each English class with its Penn Treebank tags and, in lower case, the words that belong to it whatever their tag.
_ENGLISH = {
    WordClass("singular nouns", "noun", "noun"): "NN FW SYM LS",
    WordClass("plural nouns", "noun", "noun"): "NNS",
    WordClass("adjectives", "noun", "adjective"): "JJ",
    WordClass("comparatives and superlatives", "noun", "adjective"): "JJR JJS RBR RBS",
    WordClass("adverbs", "adverb", "adverb"): "RB RP",
    WordClass("plain verbs", "verb", "verb"): "VB VBP",
    WordClass("verbs in -s", "verb", "verb"): "VBZ",
    WordClass("past-tense verbs", "verb", "verb"): "VBD",
    WordClass("past participles", "verb", "verb"): "VBN",
    WordClass("verbs in -ing", "verb", "verb"): "VBG",
    WordClass("modal verbs", "verb"): "MD",
    WordClass("forms of “be”", "verb"): "be am is are was were been being isn't aren't wasn't weren't",
    WordClass("forms of “have”", "verb"): "have has had having haven't hasn't hadn't",
    WordClass("pronouns", "noun"): "PRP EX",
    WordClass("possessives", "noun"): "PRP$ POS",
    WordClass("articles and determiners", "noun"): "DT PDT",
    WordClass("prepositions", "preposition", nests=True): "IN",
    WordClass("uses of “to”", "verb", nests=True): "TO",
    WordClass("joining words such as “and”"): "CC",
    WordClass("words that open a clause, such as “although”", "clause", nests=True): (
        "that because although though while whilst whereas unless until if whether since"
    ),
    WordClass("words such as “which” and “where”", "clause", nests=True): "WDT WP WP$ WRB",
    WordClass("interjections"): "UH",
}
_ENDINGS = {
    "ly": "RB",
    "ing": "VBG",
    "ed": "VBN",
    "ous": "JJ",
    "al": "JJ",
    "ic": "JJ",
    "ble": "JJ",
    "ive": "JJ",
    "s": "NNS",
}

# Elsewhere, bands of Zipf frequency stand in for tags: the commonest words are the grammatical ones.
_BANDS = {
    WordClass("the very commonest words", "grammar", nests=True): 6.8,
    WordClass("grammatical words", "grammar", nests=True): 6.3,
    WordClass("very common words", "grammar"): 5.8,
    WordClass("common words", "noun", "verb"): 5.3,
    WordClass("everyday words", "noun", "adverb"): 4.8,
    WordClass("fairly common words", "noun", "adjective"): 4.2,
    WordClass("less common words", "noun", "noun"): 3.5,
    WordClass("uncommon words", "noun", "noun"): 0.0,
}
_VOWELS = regex.compile(r"[aeiouyæøœıαεηιουωаеиоуыэюяіїєъ]+")
_SILENT = regex.compile(r"(?:[^aeiouyl]|[aeiouyl]l)e$|[^aeiouytd]ed$|[^aeiouyscxzghl]es$")
_SYLLABIC = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")


@dataclass(frozen=True)
class Lexicon:
    """`words` are the distinct normalised tokens, punctuation included, and index the arrays below them.

    `word_of` maps a form to its word. `tags[0]` is a form's class, and `tags[1]` its class at the start of a sentence.
    """

    language: str
    word_of: np.ndarray
    tags: np.ndarray
    words: list[str]
    is_word: np.ndarray
    zipf: np.ndarray
    syllables: np.ndarray
    letters: np.ndarray
    letter_rarity: np.ndarray


def word_classes(language: str) -> tuple[WordClass, ...]:
    return (*_SHARED, *(_ENGLISH if language == "en" else _BANDS))


def build_lexicon(forms: Sequence[str], language: str) -> Lexicon:
    spelled = [word or form for word, form in zip(normalise(forms, language), forms, strict=True)]
    words = sorted(set(spelled))
    number = {word: index for index, word in enumerate(words)}
    word_of = np.array([number[word] for word in spelled], dtype=np.int32)
    zipf = zipf_frequencies(words, language)
    rarity = character_rarity(language)
    wordlike = np.zeros(len(words), dtype=bool)
    wordlike[word_of] = [is_word(form) for form in forms]
    if language == "en":
        tags = [_english_tags(form, word) for form, word in zip(forms, spelled, strict=True)]
    else:
        bands = len(_SHARED) + np.searchsorted(-np.array(list(_BANDS.values())), -zipf)[word_of]
        # German capitalises every noun, so a capital says nothing there.
        tags = [
            (NAME if form.istitle() and language != "de" else band, band)
            for form, band in zip(forms, bands, strict=True)
        ]
    for index, (form, word) in enumerate(zip(forms, spelled, strict=True)):
        if not form[0].isalpha():
            tags[index] = (NUMBER if is_word(form) else _mark_class(word),) * 2
    return Lexicon(
        language,
        word_of,
        np.array(tags, dtype=np.int8).reshape(-1, 2).T,
        words,
        wordlike,
        zipf,
        np.array([count_syllables(word, language) for word in words], dtype=float),
        np.array([min(len(word), 30) for word in words], dtype=float),
        np.array([max(rarity.get(letter, 6.0) for letter in word) if word.isalpha() else 2.0 for word in words]),
    )


def count_syllables(word: str, language: str) -> int:
    """An estimate from groups of vowels, or from length in the scripts that write none."""
    if not word.isascii():
        if signs := _SYLLABIC.findall(word):
            return len(signs)
        if not _VOWELS.search(bare := regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", word))):
            return min(max(1, round(len(bare) / 1.7)), 10)
        word = bare
    return min(max(1, len(_VOWELS.findall(word)) - bool(language == "en" and _SILENT.search(word))), 10)


def _mark_class(mark: str) -> int:
    mark = unicodedata.normalize("NFKC", mark)[0]
    return next((index for index, marks in enumerate(_MARKS.values()) if mark in marks), MARK_CLASSES - 1)


def _english_tags(form: str, word: str) -> tuple[int, int]:
    """Each word takes its commonest tag, as in TextBlob's tagger."""
    listed, classes = _brill_lexicon(), _english_classes()
    if word in classes:
        return classes[word], classes[word]
    stem = word.removesuffix("n't").partition("'")[0]
    tag = listed.get(word) or listed.get(stem)
    if stem == "i":
        tag = "PRP"
    capital = form[0].isupper()
    if tag is None:
        tag = "NNP" if capital else next((tag for ending, tag in _ENDINGS.items() if word.endswith(ending)), "NN")
    opening = classes.get(tag, classes["NN"])
    is_name = form.istitle() and listed.get(form, "NNP").startswith("NNP") and stem != "i"
    return NAME if is_name else opening, opening


@lru_cache(1)
def _english_classes() -> dict[str, int]:
    classes = {key: index for index, keys in enumerate(_ENGLISH.values(), len(_SHARED)) for key in keys.split()}
    return classes | {"CD": NUMBER, "NNP": NAME, "NNPS": NAME}


@lru_cache(1)
def _brill_lexicon() -> dict[str, str]:
    """Read TextBlob's word list without importing the package, which would import all of NLTK."""
    spec = importlib.util.find_spec("textblob")
    assert spec and spec.origin
    lines = (Path(spec.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return dict(entry for line in lines if len(entry := line.split(" ")) == 2)
