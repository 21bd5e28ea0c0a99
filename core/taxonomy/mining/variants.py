"""One topic to a concept: drop fragments and paddings of other topics, and merge variants of one another."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from textstrata.core.taxonomy.english import stem, uninflected
from textstrata.core.taxonomy.mining.counting import positions, transposed
from textstrata.core.taxonomy.mining.lexicon import Lexicon
from textstrata.core.taxonomy.mining.matching import Found
from textstrata.core.taxonomy.mining.spans import Grammar
from textstrata.core.taxonomy.mining.spellings import Spellings, phrase_keys
from textstrata.core.taxonomy.mining.word_classes import CARRIERS, GENERIC_WORDS
from textstrata.core.taxonomy.packed import Strings

FRAGMENT_SHARE = 0.55
VARIANT_OVERLAP = 0.2
VARIANT_LIFT = 3
_GLUE = ("and", "based", "for", "from", "in", "of", "with")


def inflections(keys: np.ndarray) -> np.ndarray:
    """The keys of "fine-tuned" and "fine-tune" from that of "fine-tuning". For other endings, keys of nothing."""
    endings, scales = Strings.of(["ing", "ed", "e", ""]).fingerprints()
    stems = (keys - endings[0]) * np.uint64(pow(int(scales[0]), -1, 2**64))
    return np.concatenate([stems * scale + ending for ending, scale in zip(endings[1:], scales[1:], strict=True)])


def _shortened(spellings: Spellings, left: int, right: int, grammar: Grammar, keys: np.ndarray) -> np.ndarray:
    """The phrase that remains of each spelling without so many of its first and last words, or -1."""
    starts, ends = spellings.tokens.offsets[:-1] + left, spellings.tokens.offsets[1:] - right
    found = positions(phrase_keys(spellings.surfaces, starts, ends, grammar.keys, grammar.scales)[0], keys)
    return np.where(starts < ends, found, -1)


def fragments(spellings: Spellings, grammar: Grammar, keys: np.ndarray) -> np.ndarray:
    """Phrases whose uses are mostly inside one longer phrase: "entity recognition", "galactic nuclei"."""
    inside = np.zeros(len(keys))
    for left, right in ((1, 0), (2, 0), (0, 1)):
        shorter = _shortened(spellings, left, right, grammar, keys).astype(np.int64)
        has = shorter >= 0
        pairs, pair = np.unique(shorter[has] << 32 | spellings.phrase[has], return_inverse=True)
        np.maximum.at(inside, pairs >> 32, np.bincount(pair, spellings.weight[has]))
    return inside >= FRAGMENT_SHARE * np.bincount(spellings.phrase, spellings.weight, len(keys))


def paddings(labels: Spellings, kept: np.ndarray, lexicon: Lexicon, grammar: Grammar, keys: np.ndarray) -> np.ndarray:
    """A topic of several words, plus a noun that adds nothing: "machine learning methods"."""
    core = _shortened(labels, 0, 1, grammar, keys)
    return lexicon.among(CARRIERS)[labels.heads] & (core >= 0) & kept[core] & (labels.tokens.lengths[core] > 1)


def undefined_acronyms(
    labels: Spellings, wording: list[list[str]], kept: np.ndarray, frequency: np.ndarray, lexicon: Lexicon
) -> np.ndarray:
    """(long form, acronym) pairs for corpora of titles, which define nothing: the initials fit one common topic."""
    by_initials = defaultdict(list)
    for phrase in np.flatnonzero(kept & (labels.tokens.lengths > 2)).tolist():
        by_initials["".join(word[0] for word in wording[phrase])].append(phrase)
    pairs = []
    for phrase in np.flatnonzero((labels.tokens.lengths == 1) & (lexicon.capitals[labels.heads] > 2)).tolist():
        fitting = [each for each in by_initials[wording[phrase][0]] if 3 * frequency[each] >= frequency[phrase]]
        pairs += [(fitting[0], phrase)] if len(fitting) == 1 else []
    return np.array(pairs, np.int64).reshape(-1, 2)


def _content(words: list[str]) -> list[str]:
    """Without linking words, and with "cluster of galaxies" turned into "galaxy cluster"."""
    if "of" in words[1:-1]:
        place = words.index("of", 1)
        words = words[place + 1 :] + words[:place]
    return [words[0], *(word for word in words[1:] if word not in _GLUE)]


def _plainly_the_same(one: list[str], other: list[str]) -> bool:
    """They differ only in order, in a modifier's ending ("convolution[al] network"), or in -ed and -ing."""
    if len(one) > 2 and sorted(one) == sorted(other):
        return True
    if len(one) != len(other):
        one, other = ["".join(one)], ["".join(other)]
    elif len(one) == 1:
        return False
    pairs = [(a, b) for a, b in zip(one, other, strict=True) if a != b]
    participles = all(uninflected(a) == uninflected(b) and {a[-2:], b[-2:]} == {"ed", "ng"} for a, b in pairs)
    return participles or (one[-1] == other[-1] and all(len(stem(a)) >= 8 and stem(a) == stem(b) for a, b in pairs))


def _used_together(one: np.ndarray, other: np.ndarray, documents: int) -> bool:
    """Authors switch between two forms of one concept, but not between "galaxy cluster" and "galaxy clustering"."""
    fewer, more = sorted((one, other), key=len)
    shared = np.count_nonzero(more[np.searchsorted(more, fewer) % len(more)] == fewer)
    return int(shared) >= len(fewer) * max(VARIANT_OVERLAP, min(VARIANT_LIFT * len(more) / documents, 0.8))


def _families(wording: list[list[str]], content: list[list[str]], order: list[int]) -> dict[str, list[int]]:
    """Phrases that may be variants, in the given order. One phrase can be in several families."""
    families: dict[str, list[int]] = defaultdict(list)
    for phrase in order:
        families["".join(map(stem, content[phrase]))].append(phrase)
        if len(content[phrase]) <= 2 and content[phrase][-1].endswith(("ed", "ing")):  # "finetuning", "fine-tuned"
            families["-" + "".join(content[phrase][:-1]) + uninflected(content[phrase][-1])].append(phrase)
        if len(wording[phrase]) > 2 and "to" not in wording[phrase]:  # "binary black hole", "black hole binary"
            families[" ".join(sorted(wording[phrase]))].append(phrase)
    return families


def concepts(
    found: Found, wording: list[list[str]], kept: np.ndarray, synonyms: np.ndarray, frequency: np.ndarray
) -> np.ndarray:
    """For each phrase, the kept phrase that stands for its concept, or -1. `synonyms` holds (main, other) pairs."""
    content = [_content(words) for words in wording]
    families = _families(wording, content, np.lexsort((-frequency, ~kept)).tolist())
    documents, total = transposed(found.by_document, found.width), len(found.by_document.offsets) - 1
    stands_for = {phrase: phrase for phrase in np.flatnonzero(kept).tolist()}

    def leader(phrase: int) -> int:
        while stands_for.get(phrase, phrase) != phrase:
            phrase = stands_for[phrase]
        return phrase

    def merge(main: int, other: int) -> None:
        main = leader(main)
        if main in stands_for and leader(other) == other and frequency[other] <= 3 * frequency[main]:
            stands_for[other] = main

    def together(one: int, other: int) -> bool:
        return _used_together(documents.row(one), documents.row(other), total)

    for family in families.values():
        for main, other in combinations(family, 2):
            if kept[main] and (_plainly_the_same(content[main], content[other]) or together(main, other)):
                merge(main, other)
    for main, other in synonyms.tolist():
        merge(main, other)
    for phrase in np.flatnonzero(kept).tolist():
        if len(content[phrase]) == 3:  # "convolutional [neural] network", and "supernova Ia" for "type Ia supernova"
            first, middle, head = map(stem, content[phrase])
            for clipped, most in ((first + head, 0.5), (head + middle, 3 * (content[phrase][0] in GENERIC_WORDS))):
                for short in families.get(clipped, [])[:1]:
                    if frequency[short] < most * frequency[phrase] and together(phrase, short):
                        merge(phrase, short)
    concept = np.full(found.width, -1, np.int32)
    concept[list(stands_for)] = [leader(phrase) for phrase in stands_for]
    return concept
