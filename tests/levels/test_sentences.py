"""Sentences, words, features and languages."""

import random
import sys
import textwrap

import numpy as np
import pytest
import wordfreq

from textstrata.core.errors import InputError
from textstrata.core.levels.languages import detect_language, language_code
from textstrata.core.levels.lexicon import count_syllables
from textstrata.core.levels.measurements import measure
from textstrata.core.levels.sentences import read_sentences

CLEAN = (
    'Dr. Lee paid $3.50 for the map at 9 a.m. on Monday. "Why didn\'t you wait?" asked Mrs. Okafor, who had come from '
    "New Zealand to see it. It ran. We hid. J. K. Amadi (a friend) said nothing!"
)


def sentences(text, language="en"):
    return [text[each.start : each.end] for each in read_sentences(text, language)]


def test_sentences_end_where_a_reader_would_end_them():
    assert sentences(CLEAN) == [
        "Dr. Lee paid $3.50 for the map at 9 a.m. on Monday.",
        '"Why didn\'t you wait?" asked Mrs. Okafor, who had come from New Zealand to see it.',
        "It ran.",
        "We hid.",
        "J. K. Amadi (a friend) said nothing!",
    ]


@pytest.mark.parametrize(
    "untidy",
    [
        textwrap.fill(CLEAN, 30),
        textwrap.indent(textwrap.fill(CLEAN, 72), "\t  ").replace("\n", "\r\n"),
        textwrap.fill(CLEAN, 45).replace("\n", "\n\n"),
        CLEAN.replace('"Why', "“Why").replace('?"', "?”").replace("'", "’"),
        CLEAN.replace("ran. We", "ran.We"),
        "\ufeff" + CLEAN.replace(" ", "\u00a0 "),
    ],
)
def test_layout_and_typography_change_no_measurement(untidy):
    measured = measure([CLEAN, untidy], "en")
    np.testing.assert_array_equal(*measured.values)
    assert all((each[[0]] != each[[1]]).nnz == 0 for each in (measured.counts, *measured.terms.values()))


def test_headings_verse_and_lower_case_writing():
    assert sentences("The Owl\nOwls hunt at night and sleep by day.") == [
        "The Owl",
        "Owls hunt at night and sleep by day.",
    ]
    assert len(sentences("Rain on the roof\nWind in the wall\nNobody calls")) == 3
    assert sentences("it ran. we hid.") == ["it ran.", "we hid."]
    assert sentences("") == sentences("#") == []


def test_features_on_paper():
    measured = measure(["The cat sat. The elephant ate a banana, slowly."], "en")
    expected = {
        "words": 9,
        "sentences": 2,
        "distinct_words": 8,
        "longest_sentence": 6,
        "syllables": 14 / 9,
        "syllables_3": 2 / 9,
        "flesch_kincaid": 0.39 * 4.5 + 11.8 * 14 / 9 - 15.59,
    }
    assert {name: measured.feature(name)[0] for name in expected} == pytest.approx(expected)
    described = dict(zip((each.description for each in measured.features), 9 * measured.values[0], strict=True))
    assert [described[name] for name in ("singular nouns", "adverbs", "commas per word")] == pytest.approx([3, 1, 1])


def test_words_carry_their_place_and_frequency():
    text = "We met Wanjiru’s ophthalmologist."
    words = read_sentences(text, "en")[0].words
    assert [text[word.start : word.end] for word in words] == ["We", "met", "Wanjiru’s", "ophthalmologist"]
    assert [word.ordinary for word in words] == [True, True, False, True]
    assert words[3].zipf == pytest.approx(wordfreq.zipf_frequency("ophthalmologist", "en"), abs=0.01)


def test_syllables():
    expected = {"make": 1, "table": 2, "walked": 1, "wanted": 2, "boxes": 2, "cakes": 1, "the": 1, "university": 5}
    assert {word: count_syllables(word, "en") for word in expected} == expected
    assert (count_syllables("молоко", "ru"), count_syllables("图书馆", "zh")) == (3, 3)


def test_chinese_is_split_into_words_in_either_script_however_it_is_wrapped():
    assert sentences("我喜欢学习。他说：“很好！”你呢？", "zh") == ["我喜欢学习。", "他说：“很好！”", "你呢？"]
    for text in "我喜欢学习。", "我喜欢学\n习。", "我喜歡學習。":
        assert [word.spelling for word in read_sentences(text, "zh")[0].words] == ["我", "喜欢", "学习"]


@pytest.mark.parametrize("language", ["en", "ca", "da", "nb", "sk", "mk", "fa", "he", "el", "ta", "vi"])
def test_languages_are_told_from_their_close_relatives(language):
    words = wordfreq.top_n_list(language, 1000, "small")
    drawn = random.Random(0).choices(words, [1 / rank for rank in range(3, 1003)], k=80)
    assert detect_language([" ".join(drawn)]) == language


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Die Straße ist groß. Wir gehen nach Hause."),
        ("fr", "L’enfant a faim. Qu'est-ce qu'il mange ?"),
        ("tr", "İstanbul çok güzel. Işık var."),
        ("ru", "Мы идём домой. Там тепло."),
        ("ar", "ذهب الولد إلى المدرسة. هل أنت هنا؟"),
        ("hi", "यह मेरा घर है। वह स्कूल जाता है।"),
    ],
)
def test_other_languages_find_their_words_in_their_lists(language, text):
    read = read_sentences(text, language)
    assert detect_language([text]) == language
    assert len(read) == 2
    assert min(word.zipf for sentence in read for word in sentence.words) > 3.5


@pytest.mark.parametrize(
    ("text", "module", "extra"),
    [
        ("我喜欢学习。", "rjieba", "chinese"),
        ("私は本を読みます。", "MeCab", "japanese"),
        ("나는 책을 읽는다.", "MeCab", "korean"),
    ],
)
def test_a_missing_extra_is_named(monkeypatch, text, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, "wordfreq.mecab", raising=False)
    with pytest.raises(InputError, match=rf"textstrata\[{extra}\]"):
        measure([text], detect_language([text]))


def test_language_codes():
    assert [language_code(tag) for tag in ("EN", "pt_BR", "zh-Hant", "deu", "no", "hr", "sh", "fil")] == [
        *("en", "pt", "zh", "de", "nb", "sh", "sh", "fil")
    ]
    for unknown in "xx", "not a language", "cy":
        with pytest.raises(InputError, match="Choose from ar, "):
            language_code(unknown)
