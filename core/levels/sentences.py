"""One text's sentences and words with their places in it, exactly as the analysis sees them."""

from dataclasses import dataclass

from textstrata.core.levels.lexicon import NAME, NUMBER, build_lexicon
from textstrata.core.levels.passages import Passages
from textstrata.core.levels.tokens import tokenise


@dataclass(frozen=True)
class Word:
    """`text[start:end]`. `zipf` is log10 of its uses per billion words. `ordinary` is false for names and numbers."""

    start: int
    end: int
    spelling: str
    zipf: float
    syllables: int
    ordinary: bool


@dataclass(frozen=True)
class Sentence:
    """`text[start:end]`, with its punctuation."""

    start: int
    end: int
    words: tuple[Word, ...]


def read_sentences(text: str, language: str) -> tuple[Sentence, ...]:
    tokens = tokenise([text], language)
    lexicon = build_lexicon(tokens.forms, language)
    passage = Passages(tokens, lexicon, 0, 1)
    sentences: list[list[Word]] = []
    end = 0
    for place, word, tag, opens in zip(passage.places, passage.word, passage.tag, passage.opens, strict=True):
        form = tokens.forms[tokens.ids[place]]
        found = text.find(form, end)  # MeCab respells a few words, which then get an empty span
        start, end = (found, found + len(form)) if found >= 0 else (end, end)
        if opens:
            sentences.append([])
        zipf, syllables = float(lexicon.zipf[word]), int(lexicon.syllables[word])
        sentences[-1].append(Word(start, end, lexicon.words[word], zipf, syllables, tag not in (NAME, NUMBER)))
    starts = [_opening(text, words[0].start) for words in sentences]
    return tuple(
        Sentence(start, start + len(text[start:limit].rstrip()), tuple(words))
        for words, start, limit in zip(sentences, starts, [*starts[1:], len(text)], strict=False)
    )


def _opening(text: str, first_word: int) -> int:
    """Step back over the quotes and brackets that open a sentence. A straight quote opens only after a space."""
    start = first_word
    while start and text[start - 1] in "\"'“‘„«‹([¿¡「『（《":
        start -= 1
    closes = 0 < start < first_word and text[start] in "\"'" and not text[start - 1].isspace()
    return start + closes
