import itertools
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from textstrata.core.corpus.samples import gold_edges, papers
from textstrata.core.corpus.stored import save_corpus
from textstrata.core.errors import InputError
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.evaluation import score_tree
from textstrata.core.taxonomy.index import save_index
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.settings import TaxonomySettings

QUERY = "machine learning"
both_methods = pytest.mark.parametrize("method", ["refined", "published"])
PHRASES = [
    f"{first} {second}"
    for first in ("amber", "birch", "cedar", "delta", "ember", "flint")
    for second in ("valve", "rotor", "piston", "gasket", "nozzle", "spindle")
]
DEGENERATE = {
    "no records": [],
    "one record": ["amber valve"],
    "blank records": ["", "", ""],
    "identical records": 20 * ["amber valve, birch rotor"],
    "tied weights": 4 * [", ".join(PHRASES)],
    "three equal groups": 4 * [", ".join(PHRASES[start : start + 12]) for start in (0, 12, 24)],
    "no edges": 4 * PHRASES,
}


def slider_ends(trees, method):
    ranges = {name: each.slider for name, each in TaxonomySettings.parameters().items() if each.slider}
    return {name: span[:2] for name, span in (ranges | trees.slider_ranges(method)).items()}


@both_methods
@pytest.mark.parametrize("name", DEGENERATE)
def test_every_slider_at_both_ends_on_degenerate_corpora(trees_of, well_formed, method, name, capfd):
    trees = trees_of(DEGENERATE[name])
    for slider, ends in slider_ends(trees, method).items():
        for value in ends:
            settings = TaxonomySettings(method=method, **{slider: value})
            assert sorted(well_formed(trees.build("all", settings, terms=PHRASES))) == sorted(PHRASES)
            for query in ("", "amber valve", "amber"):
                with suppress(NoTree):
                    well_formed(trees.build(query, settings))
    assert all(trees.build(query, TaxonomySettings(method=method)).topics for query in trees.suggestions(3, method))
    assert capfd.readouterr() == ("", "")


@both_methods
@pytest.mark.parametrize("name", ["tied weights", "three equal groups", "no edges"])
def test_ties_and_missing_edges_lose_no_topic(trees_of, well_formed, method, name):
    assert sorted(well_formed(trees_of(DEGENERATE[name]).build("", TaxonomySettings(method=method)))) == sorted(PHRASES)


@both_methods
def test_random_settings_give_a_tree_or_a_remedy(sample_trees, well_formed, method):
    generator = random.Random(0)
    ends = slider_ends(sample_trees, method)
    for _ in range(40):
        chosen = {
            name: generator.choice([low, generator.randint(int(low), int(high)), high])
            for name, (low, high) in ends.items()
        }
        query, settings = generator.choice(["", QUERY, "climate"]), TaxonomySettings(method=method, **chosen)
        try:
            tree = sample_trees.build(query, settings)
        except NoTree as refusal:
            tree = sample_trees.build(query, replace(settings, **refusal.remedy))
        assert len(well_formed(tree)) <= settings.max_topics


@both_methods
@pytest.mark.parametrize(
    "extreme",
    [
        {"lambda1": 1e308, "lambda2": 1e308},
        {"r_max": 10**20, "max_topics": 10**20},
        {"max_topics": 1},
        {"max_branches": 1},
        {"max_branches": 10**20},
    ],
)
def test_values_beyond_the_sliders(sample_trees, well_formed, method, extreme):
    assert well_formed(sample_trees.build(QUERY, TaxonomySettings(method=method, **extreme)))


@both_methods
@pytest.mark.parametrize("slider", ["lambda1", "lambda2", "r_max", "k_min", "s_min", "max_topics", "max_depth"])
def test_each_slider_acts_on_the_first_suggestion(sample_trees, method, slider):
    query = sample_trees.suggestions(1, method)[0]
    ends = slider_ends(sample_trees, method)[slider]
    low, high = (sample_trees.build(query, TaxonomySettings(method=method, **{slider: end})) for end in ends)
    assert set(low.edges()) != set(high.edges())
    if slider.startswith("lambda"):
        assert {topic.key for topic in low.topics} == {topic.key for topic in high.topics}


def test_a_step_of_a_slider_changes_little(sample_trees):
    tree = sample_trees.build(QUERY)
    for slider, step in {"lambda1": 0.25, "lambda2": 0.25, "r_max": 1, "k_min": 1, "s_min": 1}.items():
        moved = sample_trees.build(QUERY, replace(tree.settings, **{slider: getattr(tree.settings, slider) + step}))
        assert len(set(tree.edges()) & set(moved.edges())) >= 0.9 * len(tree.topics)


def test_row_order_changes_nothing(sample_trees, trees_of):
    records = papers().table.to_pylist()
    random.Random(0).shuffle(records)
    shuffled, terms = trees_of(records), [child for _, child in gold_edges()[:80]]
    for method, query in itertools.product(["refined", "published"], ["", QUERY, "climate"]):
        settings = TaxonomySettings(method=method)
        assert shuffled.build(query, settings).edges() == sample_trees.build(query, settings).edges()
        assert (
            shuffled.build(query, settings, terms=terms[::-1]).edges()
            == sample_trees.build(query, settings, terms=terms).edges()
        )


def test_another_hash_seed_gives_the_same_tree_and_loads_no_heavy_library(sample_trees, tmp_path):
    save_corpus(sample_trees.index.corpus, tmp_path / "corpus")
    save_index(sample_trees.index, tmp_path / "topics")
    script = f"""
import pathlib, sys
from textstrata.core.corpus.stored import open_corpus
from textstrata.core.taxonomy.index import open_index
from textstrata.core.taxonomy.pipeline import Taxonomist
folder = pathlib.Path(sys.argv[1])
print(ascii(Taxonomist(open_index(open_corpus(folder / "corpus"), folder / "topics")).build({QUERY!r}).edges()))
assert not {{"pandas", "sklearn", "numba"}} & set(sys.modules)
"""
    for seed in "12":
        output = subprocess.check_output(
            [sys.executable, "-c", script, tmp_path], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        )
        assert output.strip() == ascii(sample_trees.build(QUERY).edges())


def test_threads_can_share_a_taxonomist(sample_trees):
    shared = Taxonomist(sample_trees.index)
    settings = [
        TaxonomySettings(method=method, lambda1=value) for method in ("refined", "published") for value in range(4)
    ]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda each: shared.build(QUERY, each).edges(), settings))
    assert found == [sample_trees.build(QUERY, each).edges() for each in settings]


@pytest.mark.parametrize(("size", "columns"), [(150, ["title", "text"]), (4000, ["title"])])
def test_few_records_or_only_titles_give_a_sensible_tree(trees_of, well_formed, size, columns):
    tree = trees_of(papers().table.select(columns).slice(0, size).to_pylist()).build("")
    assert len(well_formed(tree)) >= 15
    parents = {child.lower(): parent.lower() for parent, child in gold_edges()}

    def field(label):
        return field(parents[label]) if label in parents else label

    links = [
        (parent.lower(), child.lower())
        for parent, child in tree.edges()
        if parent.lower() in {*parents, *parents.values()} and child.lower() in parents
    ]
    assert sum(field(parent) == field(child) for parent, child in links) >= 0.85 * len(links) > 0


@both_methods
def test_labels_are_spelled_as_in_the_corpus(trees_of, method):
    titles = 4 * [
        "On mixed methods and time series",
        "On time series and Bayes factors",
        "On mixed methods and Bayes factors",
    ]
    labels = {topic.label for topic in trees_of(titles).build("", TaxonomySettings(method=method)).topics}
    assert labels == {"mixed methods", "time series", "Bayes factors"}


def test_keys_are_the_same_in_both_methods(sample_trees):
    refined, published = (
        {topic.label: topic.key for topic in sample_trees.build(QUERY, TaxonomySettings(method=method)).topics}
        for method in ("refined", "published")
    )
    assert len(refined.keys() & published.keys()) > 20
    assert all(refined[label] == published[label] for label in refined.keys() & published.keys())


@both_methods
def test_given_terms_are_arranged_exactly_as_spelled(sample_trees, well_formed, method):
    terms = [
        "Deep Learning",
        "deep learning",
        "deep-learning",
        "never written",
        "C++",
        "???",
        "=1+1",
        "强化学习",
        *PHRASES,
    ]
    settings = TaxonomySettings(method=method, max_topics=5, k_min=10**6)
    tree = sample_trees.build("My list", settings, terms=[*terms, "", "C++", " my LIST"], stop_phrases=["deep"])
    assert sorted(well_formed(tree)) == sorted(terms)
    assert tree.root == "My list"
    assert "in no record" in tree.notes[0]


def test_the_query_only_names_the_root_of_given_terms(sample_trees):
    terms = [child for _, child in gold_edges()[:40]]
    trees = [sample_trees.build(query, terms=terms) for query in ("learning", "xylophone")]
    assert [topic.parent for topic in trees[0].topics] == [topic.parent for topic in trees[1].topics]


def test_an_empty_list_of_terms_is_refused(sample_trees):
    with pytest.raises(InputError, match="no terms"):
        sample_trees.build(QUERY, terms=["", " "])


def test_terms_in_no_record_are_placed_by_their_wording(sample_trees):
    tree = sample_trees.build("all", terms=["rye bread", "dark rye bread", "goat cheese", "soft goat cheese"])
    assert {("rye bread", "dark rye bread"), ("goat cheese", "soft goat cheese"), ("all", "rye bread")} < set(
        tree.edges()
    )


def test_refined_recovers_a_planted_hierarchy_better_than_published(sample_trees):
    terms = {name for edge in gold_edges() for name in edge}
    refined, published = (
        score_tree(sample_trees.build("all", TaxonomySettings(method=method), terms=terms).edges(), gold_edges())
        for method in ("refined", "published")
    )
    assert refined.edge_f1 > published.edge_f1 + 0.3


def test_every_link_has_its_counts_and_evidence(sample_trees):
    tree = sample_trees.build(QUERY)
    documents = {None: tree.query_documents} | {topic.key: topic.documents for topic in tree.topics}
    for topic in tree.topics[:30]:
        placement = tree.reasons.placement(topic.key, topic.parent)
        assert placement.shared == len(set(topic.documents) & set(documents[topic.parent]))
        assert placement.rank <= tree.settings.r_max if topic.parent is None else placement.evidence
