"""A topic's path, papers, trend and related topics."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from textstrata.core.corpus.model import Corpus
from textstrata.core.taxonomy.browsing import Catalogue, path_to, related, subtopics
from textstrata.core.taxonomy.positions import block_shares, positions, strongest_links
from textstrata.core.taxonomy.tree import Taxonomy, Topic

RECORDS = [
    {"id": "in text", "title": "Bats", "text": "On sea birds.", "year": 2020},
    {"id": "long title", "title": "A long account of the sea birds of the north", "year": 2020},
    {"id": "older", "title": "Sea birds", "year": 2001},
    {"id": "newer b", "title": "Sea-birds", "year": 2020},
    {"id": "newer a", "title": "SEA BIRDS", "year": 2020},
    {"id": "other", "title": "Fish"},
]


@pytest.mark.parametrize("step", [1, -1])
def test_the_best_papers_come_first_in_any_row_order(trees_of, step):
    taxonomist = trees_of(RECORDS[::step])
    tree, corpus = taxonomist.build("", terms=["sea birds"]), taxonomist.index.corpus
    for count in (1, 3, 9):
        rows = Catalogue(corpus).best_rows(tree, tree.topics[0], count)
        expected = ["newer a", "newer b", "older", "long title", "in text"]
        assert [corpus.record(row)["id"] for row in rows] == expected[:count]


def test_a_paper_is_cut_at_its_mentions_and_loses_nothing():
    text = "Filler words. " * 30 + "We count Sea-Birds (SB) here. " + "More filler. " * 30
    corpus = Corpus.from_records([{"title": "<b>sea bird</b>", "text": text}])
    paper = Catalogue(corpus).paper(0, ("sea birds", "SB"))
    assert paper.title == ("<b>", "sea bird", "</b>")
    assert "".join(paper.text) == text
    assert paper.text[1::2] == paper.excerpt[1::2] == ("Sea-Birds", "SB")
    excerpt = "".join(paper.excerpt)
    assert excerpt[:2] + excerpt[-2:] == "…  …" and f" {excerpt[2:-2]} " in text and len(excerpt) < 200


def test_the_trend_has_every_year_and_shares_only_of_full_years():
    corpus = Corpus.from_records({"year": year} for year in [2000] * 10 + [2002] * 2 + [None])
    trend = Catalogue(corpus).trend(Topic("a", "a", None, np.array([0, 1, 10, 12])))
    assert (trend.years.tolist(), trend.counts.tolist()) == ([2000, 2001, 2002], [2, 0, 1])
    np.testing.assert_equal(trend.shares, [0.2, np.nan, np.nan])
    assert not len(Catalogue(Corpus.from_records([{}])).trend(Topic("a", "a", None, np.array([0]))).years)


def test_path_subtopics_and_related_topics():
    rows = {"a": (None, [0, 1, 2]), "b": ("a", [0, 1, 2]), "c": ("b", [0]), "d": (None, range(2, 40)), "e": ("d", [1])}
    topics = tuple(Topic(key, key, parent, np.array(held)) for key, (parent, held) in rows.items())
    shared = [[len({*one.documents} & {*other.documents}) * (one is not other) for other in topics] for one in topics]
    tree = Taxonomy("root", topics, np.arange(40), csr_array(np.array(shared, float)))
    a, b, c, d, e = topics
    assert (path_to(tree, c), path_to(tree, d), subtopics(tree, a), subtopics(tree, e)) == ([a, b], [], [b, c], [])
    assert related(tree, b, 5) == [(e, 1), (d, 1)]


def test_the_blocks_of_the_icicle_fill_their_parents():
    parents = {"a": None, "b": "a", "c": "a", "d": "a", "e": "a", "f": None}
    tree = Taxonomy("root", tuple(Topic(key, key, parent, None) for key, parent in parents.items()), None, None)
    assert block_shares(tree) == pytest.approx({None: 1, "a": 0.6, "f": 0.4} | dict.fromkeys("bcde", 0.15))


def test_the_topic_graph_keeps_each_topics_strongest_links_and_a_branch_together(sample_trees):
    tree = sample_trees.build("machine learning")
    links = strongest_links(tree)
    assert (links + links.T).count_nonzero(axis=1).min() >= 1 and links.nnz <= 2 * len(tree.topics)
    places = positions(tree, links)
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    branches = np.array([tree.branches[topic.key] for topic in tree.topics])
    together = branches[:, None] == branches
    assert abs(places).max() <= 1 and distances[together].mean() < 0.7 * distances[~together].mean()
