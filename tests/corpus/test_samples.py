"""The built-in samples are what their descriptions say, and are fair to both methods."""

import os
import re
import subprocess
import sys
from itertools import combinations
from statistics import mean, median

import pytest

from textstrata.core.corpus.sample_papers import FIRST_YEARS, parse_outline
from textstrata.core.corpus.samples import LEVELS, gold_edges, papers, passages
from textstrata.core.corpus.scale import natural_order
from textstrata.core.corpus.suitability import suits_levels, suits_taxonomy


@pytest.fixture(scope="module")
def texts_by_level():
    records = passages().table.to_pylist()
    return {level: [record["text"] for record in records if record["level"] == level] for level in LEVELS}


@pytest.fixture(scope="module")
def titles_naming():
    """For each topic of the outline, the rows whose title names it, in the singular or the plural."""
    titles = [title.lower() for title in papers().column("title")]
    stems = {name: name.lower().removesuffix("s") for edge in gold_edges() for name in edge}
    return {name: {row for row, title in enumerate(titles) if stem in title} for name, stem in stems.items()}


@pytest.mark.parametrize(("sample", "mark"), [(passages, "model-written"), (papers, "synthetic")])
def test_samples_say_what_they_are(sample, mark):
    corpus = sample()
    assert corpus.synthetic
    assert mark in corpus.name
    assert mark in corpus.credit
    assert "accuracy on them means nothing" in corpus.credit


@pytest.mark.parametrize("sample", [passages, papers])
def test_ids_titles_and_texts_are_present_and_distinct(sample):
    for column in ("id", "title", "text"):
        assert len(set(sample().column(column)) - {""}) == len(sample())


def test_each_sample_suits_its_method():
    assert suits_levels(passages())
    assert suits_taxonomy(papers())
    assert natural_order(sorted(LEVELS)) == LEVELS


def test_levels_have_equally_many_passages(texts_by_level):
    assert len(passages()) >= 160
    assert {len(texts) for texts in texts_by_level.values()} == {len(passages()) / 4}


def test_passages_have_100_to_300_words():
    assert all(100 <= len(text.split()) <= 300 for text in passages().column("text"))


def test_length_does_not_give_the_level_away(texts_by_level):
    lengths = [[len(text.split()) for text in texts] for texts in texts_by_level.values()]
    for easier, harder in combinations(lengths, 2):
        harder_is_longer = mean((b > a) + (b == a) / 2 for a in easier for b in harder)
        assert 0.38 < harder_is_longer < 0.62


def test_row_does_not_give_the_level_away():
    levels = passages().column("level")
    assert all(set(levels[start : start + 42]) == set(LEVELS) for start in range(0, len(levels), 42))


def test_words_and_sentences_lengthen_with_the_level(texts_by_level):
    joined = [" ".join(texts) for texts in texts_by_level.values()]
    word_lengths = [mean(map(len, re.findall(r"\w+", text))) for text in joined]
    sentence_lengths = [len(text.split()) / len(re.findall(r"[.!?]", text)) for text in joined]
    assert word_lengths == sorted(word_lengths)
    assert sentence_lengths == sorted(sentence_lengths)


def test_outline_lines_give_name_article_acronym_and_ancestors():
    topics = parse_outline("space\n  the solar wind (SW)\n    theory of shocks\n\n  comets\nmedicine\n")
    assert [(t.name, t.article, t.acronym, [a.name for a in t.ancestors]) for t in topics] == [
        ("space", "", None, []),
        ("solar wind", "the ", "SW", ["space"]),
        ("theory of shocks", "", None, ["solar wind", "space"]),
        ("comets", "", None, ["space"]),
        ("medicine", "", None, []),
    ]


def test_gold_edges_form_one_tree_for_each_field():
    parents, children = zip(*gold_edges(), strict=True)
    assert len({child.lower() for child in children}) == len(children) >= 500
    assert len(set(parents) - set(children)) == 5
    assert ("machine learning", "deep learning") in gold_edges()


def test_every_topic_is_in_enough_titles_to_be_mined(titles_naming):
    assert min(map(len, titles_naming.values())) >= 3


def test_parents_are_commoner_than_their_children_and_often_beside_them(titles_naming):
    pairs = [(titles_naming[parent], titles_naming[child]) for parent, child in gold_edges()]
    assert mean(len(parent) > len(child) for parent, child in pairs) > 0.9
    assert 0.3 < median(len(parent & child) / len(child) for parent, child in pairs) < 0.8


def test_a_few_abstracts_link_different_fields():
    fields = {}
    for parent, child in gold_edges():
        fields[child] = fields.get(parent, parent)
    linking = sum(len({fields[name] for name in fields if name in text}) > 1 for text in papers().column("text"))
    assert 0.005 < linking / len(papers()) < 0.05


def test_every_slot_is_filled():
    assert not re.search(r"[{}|]|  ", " ".join(papers().column("title") + papers().column("text")))


def test_new_topics_do_not_appear_before_their_time():
    for name, first_year in FIRST_YEARS.items():
        years = [r["year"] for r in papers().table.to_pylist() if name.lower() in f"{r['title']} {r['text']}".lower()]
        assert min(years) >= first_year


def test_papers_are_the_same_in_another_process():
    command = [sys.executable, "-c", "from textstrata.core.corpus.samples import papers; print(papers().digest)"]
    digest = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "12345"}, text=True)
    assert digest.strip() == papers().digest
