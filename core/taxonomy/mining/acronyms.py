"""Learn acronyms from "long form (LF)", so that "offline RL" has the key of "offline reinforcement learning"."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from textstrata.core.taxonomy.english import STOP_WORDS, stem
from textstrata.core.taxonomy.mining.counting import (
    Table,
    Tally,
    inner,
    kernel,
    look_up,
    merge,
    positions,
    table_of,
    take,
)
from textstrata.core.taxonomy.mining.lexicon import Lexicon
from textstrata.core.taxonomy.mining.matching import Mine
from textstrata.core.taxonomy.mining.spellings import Spellings, phrase_keys
from textstrata.core.taxonomy.mining.tokens import BRACKET, CLOSING, DASH, GAP_BITS, GAP_MASK, HYPHEN, Shard
from textstrata.core.taxonomy.packed import BASE, Rows, Strings

LONGEST_FORM = 8
_E, _X = b"ex"
_ACRONYM_ENDING = re.compile(r"(?:['’]?s|(?<=[A-Z]{2})e)$")
_TWO_FOR_TO = re.compile(r"(?<=[a-z])2(?=[a-z])")
MAIN_SENSE_SHARE = 0.6
MOST_USES_PER_DEFINITION = 60
"""What is used far more often than it is defined, such as "3D", is a word in its own right."""


class _Letters(NamedTuple):
    """By surface."""

    text: Rows
    keys: np.ndarray
    scales: np.ndarray
    minor: np.ndarray
    acronym: np.ndarray
    """One number for "GAN" and "GANs", and -1 for what does not look like an acronym."""


@dataclass(frozen=True, eq=False)
class Acronyms:
    mine: Mine
    """The corpus, with each acronym hidden where it means something else."""
    keys: np.ndarray
    scales: np.ndarray
    """By surface. An acronym has those of its long form."""
    definition: np.ndarray
    """By surface: the number of its main definition, or -1."""
    ambiguous: np.ndarray
    """By surface: it has several senses and no main one."""
    definitions: Spellings
    synonyms: np.ndarray
    """(pairs, 2): keys of long forms that word one sense of one acronym differently."""

    @property
    def expanded(self) -> np.ndarray:
        return self.definition >= 0

    def wordings(self, phrases: Spellings) -> list[list[str]]:
        """The normalised words of each phrase, with its acronyms written out."""
        lexicon, definition = self.mine.lexicon, self.definition

        @cache
        def words(surface: int) -> list[str]:
            own = definition[surface] < 0
            surfaces = [surface] if own else self.definitions.tokens.row(definition[surface]) >> GAP_BITS
            return [lexicon.words[lexicon.word_of[each]] for each in surfaces]

        pieces, limits = list(map(words, phrases.surfaces.tolist())), pairwise(phrases.tokens.offsets.tolist())
        return [[word for piece in pieces[start:end] for word in piece] for start, end in limits]

    def times_defined(self, phrases: np.ndarray, words: int | None = None) -> np.ndarray:
        """How often each phrase is a long form or, given a number of words, only the start of one."""
        forms, offsets = self.definitions, self.definitions.tokens.offsets
        ends = offsets[1:] if words is None else np.where(forms.tokens.lengths > words, offsets[:-1] + words, 0)
        found = positions(phrase_keys(forms.surfaces, offsets[:-1], ends, self.keys, self.scales)[0], phrases)
        return np.bincount(found + 1, forms.weight, len(phrases) + 1)[1:]


@inner
def _long_form_start(tokens: np.ndarray, at: int, letters: _Letters) -> int:
    """Where the words that the acronym at `at` stands for begin, or -1.

    Initials are tried first, then letters anywhere in the words (Schwartz and Hearst, 2003).
    """
    text, offsets = letters.text
    own = tokens[at] >> GAP_BITS
    for initials_only in (True, False):
        letter, start = offsets[own + 1] - 1, at
        while letter >= offsets[own] and at - start < LONGEST_FORM:
            if start < at and tokens[start] & GAP_MASK >= CLOSING:
                break
            start -= 1
            word, before = tokens[start] >> GAP_BITS, letter
            minor = letters.minor[word] and not HYPHEN <= tokens[start + 1] & GAP_MASK <= DASH
            initial = offsets[word]
            if text[initial] == _E and text[initial + 1] == _X == text[letter]:
                initial += 1  # "explainable AI (XAI)"
            for place in range(initial if initials_only else offsets[word + 1] - 1, initial - 1, -1):
                if letter >= offsets[own] and text[place] == text[letter] and offsets[word] < offsets[word + 1]:
                    letter -= letter > offsets[own] or (place == initial and not minor)
            if letter == before and initials_only and not letters.minor[word]:
                break
        if letter < offsets[own]:
            while not initials_only and HYPHEN <= tokens[start] & GAP_MASK <= DASH:
                start -= 1
            if at - start <= min(LONGEST_FORM, offsets[own + 1] - offsets[own] + 2):
                return start
    return -1


@kernel
def _definitions(shard: Shard, letters: _Letters) -> tuple[np.ndarray, np.ndarray, Rows]:
    """Each definition's place, its key, and its acronym's number followed by the long form's tokens."""
    tokens, size = shard.tokens, 0
    places, keys = np.empty(len(tokens), np.int64), np.empty(len(tokens), np.uint64)
    examples, limits = np.empty(2 * len(tokens), np.int32), np.empty(len(tokens) + 1, np.int64)
    limits[0] = 0
    for at in range(len(tokens)):
        if tokens[at] & GAP_MASK != BRACKET or (at + 1 < len(tokens) and tokens[at + 1] & GAP_MASK < CLOSING):
            continue
        acronym = letters.acronym[tokens[at] >> GAP_BITS]
        start = _long_form_start(tokens, at, letters) if acronym >= 0 else -1
        if start < 0:
            continue
        key, circular = np.uint64(acronym + 1) * BASE, False
        examples[limits[size]] = acronym
        for place in range(start, at):
            word = tokens[place] >> GAP_BITS
            key = (key ^ key >> np.uint64(31)) * BASE + letters.keys[word]
            circular |= letters.keys[word] == letters.keys[tokens[at] >> GAP_BITS]
            examples[limits[size] + 1 + place - start] = tokens[place]
        if not circular:
            places[size], keys[size], limits[size + 1] = at, key, limits[size] + 1 + at - start
            size += 1
    return places[:size].copy(), keys[:size].copy(), Rows(examples[: limits[size]].copy(), limits[: size + 1].copy())


def _count_definitions(shard: Shard, letters: _Letters) -> Tally:
    _, keys, examples = _definitions(shard, letters)
    return Tally(keys, np.ones(len(keys), np.int64), examples)


@kernel
def _hide_other_senses(shard: Shard, letters: _Letters, other_senses: Table) -> Shard:
    """Keep an acronym out of phrases in the documents that define it as something other than its main sense."""
    tokens, bounds, acronym = shard.tokens, shard.bounds, letters.acronym
    places, keys, _ = _definitions(shard, letters)
    places = places[look_up(other_senses, keys) >= 0]
    hidden, offsets, first = [np.int32(0)][:0], np.zeros_like(bounds), 0
    for field in range(len(bounds) - 1):
        while first < len(places) and places[first] < bounds[field - field % 2]:
            first += 1
        for place in places[first:]:
            if place >= bounds[field - field % 2 + 2]:
                break
            for at in range(bounds[field], bounds[field + 1]):
                if acronym[tokens[at] >> GAP_BITS] == acronym[tokens[place] >> GAP_BITS]:
                    hidden.append(np.int32(at - bounds[field]))
        offsets[field + 1] = len(hidden)
    return Shard(tokens, bounds, Rows(np.array(hidden), offsets))


def _bare(acronym: str) -> str:
    """Without the ending of "GANs", "LLM's" or "SNe"."""
    return _ACRONYM_ENDING.sub("", acronym) if acronym[-1] in "se" else acronym


def _letters_of(lexicon: Lexicon) -> _Letters:
    numbers: dict[str, int] = {}
    acronym = np.full(len(lexicon.printed), -1, np.int32)
    surfaces = np.flatnonzero((lexicon.capitals >= 2) & (lexicon.word_of >= 0) & (lexicon.printed_utf8.lengths <= 12))
    acronym[surfaces] = [numbers.setdefault(_bare(lexicon.printed[each]), each) for each in surfaces.tolist()]
    # The normal form would lose the last letter of "SDGS", so an acronym is matched as it is printed.
    short = Strings.of(
        ["", *((_TWO_FOR_TO.sub("t", bare.lower()) if "2" in bare else bare.lower()) for bare in numbers)]
    ).utf8
    place = np.zeros(len(acronym), np.int64)
    place[list(numbers.values())] = np.arange(1, len(numbers) + 1)
    vocabulary = len(lexicon.words)
    rows = np.where(
        acronym >= 0, vocabulary + place[acronym], np.where(lexicon.word_of < 0, vocabulary, lexicon.word_of)
    )
    text = take(Rows.stack([lexicon.vocabulary.utf8, short]), rows)
    text = Rows(np.append(text.values, np.zeros(2, np.uint8)), text.offsets)  # the kernel looks two letters ahead
    return _Letters(text, *lexicon.letter_keys, lexicon.among(STOP_WORDS), acronym)


def _senses(defined: Spellings, numbers: np.ndarray, letters: _Letters, lexicon: Lexicon) -> list[str]:
    """For these definitions, a text that "vision-language model" and "visual language models" have in common."""
    main = np.full(len(letters.acronym) + 1, -1)
    main[defined.phrase[::-1]] = np.arange(len(defined.phrase))[::-1]
    inner_forms = main[letters.acronym]

    @cache
    def piece(surface: int) -> str:
        """An acronym inside a long form is written out."""
        form = inner_forms[surface]
        surfaces = defined.tokens.row(form) >> GAP_BITS if form >= 0 else [surface]
        words = (lexicon.words[lexicon.word_of[each]] for each in surfaces)
        return "".join(stem(word)[:8] + " " for word in words if word not in STOP_WORDS)

    chosen = defined.take(numbers)
    pieces, limits = list(map(piece, chosen.surfaces.tolist())), pairwise(chosen.tokens.offsets.tolist())
    wordings = zip(chosen.keys_by(letters.keys, letters.scales)[0].tolist(), limits, strict=True)
    by_wording: dict[int, str] = {}
    return [by_wording.setdefault(wording, "".join(pieces[start:end])) for wording, (start, end) in wordings]


def _is_wording_of(sense: str, main: str) -> bool:
    """One only adds words to the other: "ultra-faint dwarf [galaxy]", "residual [neural] network"."""
    fewer, more = sorted((set(sense.split()), set(main.split())), key=len)
    return sense == main or (fewer <= more and len(fewer) > 1)


def learn_acronyms(mine: Mine) -> Acronyms:
    """Find each acronym's main sense."""
    lexicon, letters = mine.lexicon, _letters_of(mine.lexicon)
    defined = Spellings.of(merge(mine.workers.map(_count_definitions, mine.shards, letters)))
    defined = defined.take(np.lexsort((defined.keys, -defined.weight, defined.phrase)))
    uses = np.bincount(letters.acronym + 1, lexicon.uses, len(lexicon.uses) + 1)[1:]
    definitions = np.bincount(defined.phrase, defined.weight, len(uses))
    usable = (definitions * np.minimum(15 * definitions + 5, MOST_USES_PER_DEFINITION) >= uses)[defined.phrase]
    disputed = np.flatnonzero(usable & (np.bincount(defined.phrase)[defined.phrase] > 1))
    main, ambiguous = np.full(len(uses) + 1, -1), np.zeros(len(uses) + 1, bool)
    main[defined.phrase[usable]] = np.flatnonzero(usable)

    senses: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    acronyms, counts = defined.phrase.tolist(), defined.weight.tolist()
    for number, sense in zip(disputed.tolist(), _senses(defined, disputed, letters, lexicon), strict=True):
        senses[acronyms[number]][sense].append(number)
    others: list[int] = []
    synonyms: list[tuple[int, int]] = []
    for acronym, by_sense in senses.items():
        totals = {sense: sum(counts[each] for each in numbers) for sense, numbers in by_sense.items()}
        commonest = max(totals, key=totals.__getitem__)
        differing = [each for sense in by_sense if not _is_wording_of(sense, commonest) for each in by_sense[sense]]
        if sum(counts[each] for each in differing) <= (1 - MAIN_SENSE_SHARE) * definitions[acronym]:
            main[acronym] = by_sense[commonest][0]
            others += differing
        else:
            main[acronym], ambiguous[acronym] = -1, True
        synonyms += [(numbers[0], each) for numbers in by_sense.values() for each in numbers[1:]]
    shards = mine.workers.keep(_hide_other_senses, mine.shards, letters, table_of(defined.keys[others], len(others)))

    main = main[letters.acronym]
    expanded, keys, scales = main >= 0, letters.keys.copy(), letters.scales.copy()
    for _ in range(3):  # a long form may hold an acronym itself: "multimodal LLM (MLLM)"
        form_keys, form_scales = defined.keys_by(keys, scales)
        keys[expanded], scales[expanded] = form_keys[main[expanded]], form_scales[main[expanded]]
    pairs = form_keys[np.array(synonyms, np.int64).reshape(-1, 2)]
    return Acronyms(replace(mine, shards=shards), keys, scales, main, ambiguous[letters.acronym], defined, pairs)
