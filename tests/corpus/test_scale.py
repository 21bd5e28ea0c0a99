import random

import pytest

from textstrata.core.corpus.scale import clean_level, level_key, natural_order, usual_spellings


@pytest.mark.parametrize(
    "scale",
    [
        "2|10",
        "Pre-K|K|1|2|12",
        "K-1|2-3|4-5|6-8|9-10|11-12|11-CCR",
        "Pre-A1|A1|A2|A2+|A2/B1|B1|B2.1|B2.2|C1|C2",
        "easy|medium|hard",
        "Very easy|Easy|Fairly easy|Standard|Fairly difficult|Difficult|Very difficult",
        "Elementary|Intermediate|Advanced",
        "Beginner|Elementary|Pre-intermediate|Intermediate|Upper Intermediate|Advanced",
        "Ele-Txt|Int-Txt|Adv-Txt",
        "low|mid|high",
        "Elementary school|Middle school|High school|College",
        "Kindergarten|Grade 2|3rd grade|Fourth grade|grade_10",
        "HSK1|HSK2|HSK10",
        "WRLevel2|WRLevel3|WRLevel4",
        "N5|N4|N1",
        "BR100L|200L|950L|1,100L",
        "aa|A|B|Z|Z1",
        "I|II|IV|IX",
        "1 easy|2 so-so|3 tough",
        "-2|0|0.5|1.25",
        "<5|5|5+",
        "初级|中级|高级",
    ],
)
def test_natural_order_is_never_the_alphabets(scale):
    names = scale.split("|")
    assert natural_order(random.Random(0).sample(names, len(names))) == natural_order(names[::-1]) == tuple(names)


@pytest.mark.parametrize(
    "names", [["Red", "Blue"], ["Red 1", "Blue 2"], ["A1", "hard"], ["easy", "simple"], ["1", "maybe"]]
)
def test_names_with_no_known_order(names):
    assert natural_order(names) is None


@pytest.mark.parametrize(
    "spellings", [["b1", "B1 ", "B1", "Ｂ１"], ["3", "3.0", 3, 3.0, "03", "3,0"], ["2-3", "2 – 3"]]
)
def test_spellings_of_one_level(spellings):
    assert len({level_key(each) for each in spellings}) == 1


def test_different_levels_stay_apart():
    names = ["B1", "B1+", "B1-", "2-3", "23", "2.3", "2", "-2", "A", "aa"]
    assert len({level_key(name) for name in names}) == len(names)


@pytest.mark.parametrize(
    "raw",
    ["", " ", "?", "n/a", "N/A", "-1", -1.0, "unknown", "Unlabelled", "To sort", "not sure", None, float("nan"), "-"],
)
def test_unknown_levels(raw):
    assert clean_level(raw) == ""


def test_the_commonest_spelling_wins_whatever_the_order():
    assert (
        set(usual_spellings({"b1": 1, "B1": 1}).values()) == set(usual_spellings({"B1": 1, "b1": 1}).values()) == {"B1"}
    )
    assert usual_spellings({"easy": 3, "EASY": 1, "?": 9}) == {"easy": "easy", "EASY": "easy", "?": ""}
