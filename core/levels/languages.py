"""What differs between languages: where words end, how they are spelled in word lists, and how common they are."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import langcodes
import msgpack
import numpy as np
import regex
import wordfreq
from wordfreq.preprocess import preprocess_text
from wordfreq.util import data_path

from textstrata.core.errors import InputError

UNLISTED = 1.0
"""The Zipf frequency given to a word that no list holds. 3 is once per million words, 6 once per thousand."""

_EXTRAS = {"zh": "chinese", "ja": "japanese", "ko": "korean"}
_ALIASES = {"no": "nb", "nn": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil", "cmn": "zh", "yue": "zh"}
_PLAIN = str.maketrans("’‘ʼ`´“”„«»–―", "'''''\"\"\"\"\"——", "\u00ad")
_GAP = regex.compile(r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}])\s+(?=[\p{Han}\p{Hiragana}\p{Katakana}])")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


def available_languages() -> tuple[str, ...]:
    return tuple(sorted(wordfreq.available_languages()))


def language_code(given: str) -> str:
    """The word list's code for a tag such as `en-GB`, `ZH` or `deu`."""
    tag = given.strip().replace("_", "-")
    code = langcodes.Language.get(tag, normalize=True).language if langcodes.tag_is_valid(tag) else None
    code = _ALIASES.get(code or "", code)
    if code not in available_languages():
        raise InputError(
            f"There is no word list for the language {given!r}. Choose from {', '.join(available_languages())}."
        )
    return str(code)


def detect_language(texts: Sequence[str]) -> str | None:
    """The language that most of a sample of texts is in, or None if they hold no listed word."""
    openings = [text[:600] for text in texts]
    scripts = Counter(_language_of_script(text) for text in openings if _LETTERS.search(text))
    if scripts and (commonest := scripts.most_common(1)[0][0]):
        return commonest
    words = Counter(_LETTERS.findall(" ".join(openings).casefold()))
    # Loading every list takes longer than analysing a small corpus, and no other language comes near this share.
    if sum(words[word] for word in wordfreq.top_n_list("en", 100, "small")) > 0.36 * words.total():
        return "en"
    fits = {code: _fit(words, code) for code in ("en", *available_languages()) if code not in _EXTRAS}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] else None


def _language_of_script(text: str) -> str | None:
    han, kana, hangul, letters = (
        len(regex.findall(script, text))
        for script in (r"\p{Han}", r"[\p{Hiragana}\p{Katakana}]", r"\p{Hangul}", r"\p{L}")
    )
    if han + kana + hangul < 0.3 * letters:
        return None
    return "ko" if hangul > han + kana else "ja" if kana > 0.1 * han else "zh"


def _fit(words: Counter[str], language: str) -> float:
    """The summed log frequency of the words above a floor. List i holds the words i centibels below certainty."""
    spelled = dict(zip(normalise(list(words), language), words.values(), strict=True))
    lists = wordfreq.read_cBpack(wordfreq.available_languages("small")[language])
    return sum(
        (650 - rarity) * spelled[word] for rarity, listed in enumerate(lists) for word in spelled.keys() & listed
    )


def spaced(text: str, language: str) -> str:
    """The text with spaces between its words, for the languages that are written without."""
    if language not in _EXTRAS:
        return text
    text = _GAP.sub("", text)
    try:
        if language == "zh":
            import rjieba

            # The splitter knows simplified characters, which stand one for one for traditional ones.
            ends = accumulate(map(len, rjieba.cut(text.translate(_simplified()), False)), initial=0)
            return " ".join(text[start:end] for start, end in pairwise(ends))
        from wordfreq.mecab import mecab_tokenize

        return " ".join(mecab_tokenize(text, language))
    except ImportError as error:
        extra = _EXTRAS[language]
        raise InputError(f'{extra.title()} needs a word splitter: pip install "textstrata[{extra}]"') from error


def normalise(forms: Sequence[str], language: str) -> list[str]:
    """Spell tokens as the language's word list does: case folded, quotes straight, Chinese simplified."""
    joined = preprocess_text("\n".join(forms).translate(_PLAIN).replace("…", "..."), langcodes.get(language))
    return (joined.translate(_simplified()) if language == "zh" else joined).split("\n") if forms else []


@lru_cache(1)
def _simplified() -> dict[int, str]:
    # wordfreq.chinese holds this table too, but importing it needs the slower jieba package.
    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as packed:
        return msgpack.load(packed, strict_map_key=False)


def zipf_frequencies(words: Sequence[str], language: str) -> np.ndarray:
    """log10 of each normalised word's uses per billion. An unlisted compound is a little rarer than its rarest part."""
    listed = wordfreq.get_frequency_dict(language)

    def estimate(word: str) -> float:
        if word[:1].isdigit():
            return 1e-4
        if language == "zh":
            return min(listed.get(character, 0) for character in word or " ") / 30
        return min(listed.get(part, 0) for part in word.rstrip(".").split("'")) / 2

    shares = np.array([listed.get(word) or estimate(word) for word in words], dtype=float)
    return np.log10(np.maximum(shares * 1e9, 10**UNLISTED))


@lru_cache(4)
def character_rarity(language: str) -> dict[str, float]:
    """-log10 of each character's share of running text. It matters most where characters are learned one by one."""
    shares: defaultdict[str, float] = defaultdict(float)
    for rarity, words in enumerate(wordfreq.get_frequency_list(language)[:600]):
        for character, count in Counter("".join(words)).items():
            shares[character] += count * 10 ** (-rarity / 100)
    total = sum(shares.values())
    return {character: float(-np.log10(share / total)) for character, share in shares.items()}


@lru_cache(4)
def common_share(language: str, zipf: float) -> float:
    """The share of ordinary running text that is made of words at least this frequent."""
    lists = wordfreq.get_frequency_list(language)[: round(100 * (9 - zipf)) + 1]
    return sum(len(words) * 10 ** (-rarity / 100) for rarity, words in enumerate(lists))
