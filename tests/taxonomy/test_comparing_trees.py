"""Differences between trees, sweeps, and the methods against the baselines."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from textstrata.core.errors import InputError
from textstrata.core.taxonomy.curation import Curation
from textstrata.core.taxonomy.differences import tree_changes
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.reference import reference_for, score_against
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.sweeps import MOST_TERMS, contest, measure_trees, sweep_trees, sweep_values
from textstrata.core.taxonomy.tree import Taxonomy, Topic
from textstrata.core.view import View

QUERY = "machine learning"
VIEW = View({"query": QUERY})


def tree_of(**parents):
    topics = tuple(Topic(key, key, parent, np.zeros(0, int)) for key, parent in parents.items())
    return Taxonomy("root", topics, np.zeros(0, int), csr_array((len(topics),) * 2))


def cells(name, *values):
    return [{f"taxonomy.{name}": value} for value in values]


@pytest.fixture(scope="module")
def outline(sample_trees):
    return reference_for(QUERY, sample_trees.index.corpus, Curation())


def test_a_worked_comparison():
    before = tree_of(a=None, b="a", c="b", d=None, e="d")
    after = tree_of(a=None, f="a", g="a", b=None, c="b", e="a")
    changes = tree_changes(before, after)
    assert changes.by_kind() == {"added": ("f", "g"), "removed": ("d",), "moved": ("b", "e")}
    assert changes.summary() == "2 topics added, 1 removed, 2 moved"
    assert tree_changes(after, after).summary() == "no topic changed"
    assert tree_changes(tree_of(a=None, b=None), tree_of(a=None, b="a")).summary() == "1 topic moved"


@pytest.mark.parametrize("name", ["k_min", "s_min"])
def test_a_threshold_that_changes_nothing_says_where_it_will(sample_trees, name):
    def summary(value):
        trees = (sample_trees.build(QUERY, TaxonomySettings(**{name: each})) for each in (0, value))
        return tree_changes(*trees).summary()

    cause, _, limit = summary(1).rpartition(" ")
    assert cause == "no topic changed, as all in the tree pass up to"
    assert "removed" in summary(int(limit) + 1)


@pytest.mark.parametrize("method", ["refined", "published"])
def test_a_cell_measures_the_tree_that_a_click_on_it_gives(sample_trees, outline, method):
    view = VIEW.changed({"taxonomy.method": method})
    measures = sweep_trees(sample_trees, view, cells("r_max", 1, 4)).measures
    for at, r_max in enumerate((1, 4)):
        tree = sample_trees.build(QUERY, TaxonomySettings(method=method, r_max=r_max))
        wanted = {
            "selected": dict(tree.funnel)["s_min"],
            "size": len(tree.topics),
            "coverage": tree.coverage,
            "edge_cut": tree.edge_cut,
            "balance": tree.balance,
            "f1": score_against(tree, outline).edge_f1,
        }
        assert {name: measures[name].values[at] for name in wanted} == pytest.approx(wanted)
    assert measures["f1"].margins[1] > 0 and not measures["coverage"].margins.any()
    assert measures["edge_cut"].margins.any() == (method == "published"), "only METIS has a seed"


def test_the_weights_alone_do_not_move_the_edge_cut(sample_trees):
    tree = sample_trees.build(QUERY)
    heavier = replace(tree, graph=tree.graph.power(2))
    assert heavier.edge_cut != pytest.approx(tree.edge_cut)
    assert measure_trees([[tree], [heavier]]).measures["edge_cut"].values == pytest.approx([tree.edge_cut] * 2)


def test_over_lambda_f1_is_that_of_the_hierarchys_own_terms(sample_trees):
    hierarchy = (("root", "neural network"), ("neural network", "convolutional neural network"), ("root", "zebra"))
    result = sweep_trees(sample_trees, VIEW, cells("lambda1", 0.0, 5.0), Curation(hierarchy=hierarchy))
    assert result.terms_given and result.concepts == 3
    given = sample_trees.build(QUERY, TaxonomySettings(lambda1=5.0), terms=[child for _, child in hierarchy])
    assert result.measures["f1"].values[1] == score_against(given, hierarchy).edge_f1
    assert result.measures["size"].values[1] == len(sample_trees.build(QUERY).topics)


def test_one_concept_is_within_the_noise_and_a_flat_list_is_not(sample_trees, outline):
    tree = sample_trees.build(QUERY, terms=[child for _, child in outline])
    edges = {(parent.lower(), child.lower()) for parent, child in outline}
    right = next(each for each, edge in zip(tree.topics, tree.edges(), strict=True) if each.parent and edge in edges)
    slipped = replace(tree, topics=tuple(replace(t, parent=None) if t is right else t for t in tree.topics))
    flat = replace(tree, topics=tuple(replace(topic, parent=None) for topic in tree.topics))
    scores = measure_trees([[tree], [slipped], [flat]], outline).measures["f1"]
    assert scores.values[0] > scores.values[1] > scores.values[2] == 0
    assert scores.could_be_best.tolist() == [True, True, False]
    assert scores.errors[1] < scores.margins[0] / 4, "the same concepts are drawn for both trees"


def test_a_value_that_leaves_no_tree_is_a_gap(sample_trees):
    sizes = sweep_trees(sample_trees, VIEW, cells("k_min", 0, 10**6)).measures["size"].values
    assert sizes[0] > 0 and np.isnan(sizes[1])
    with pytest.raises(NoTree, match="k_min"):
        sweep_trees(sample_trees, VIEW, cells("k_min", 10**6))


@pytest.mark.parametrize("name", ["k_min", "s_min"])
def test_the_values_tried_are_on_the_slider_and_hold_the_default(sample_trees, name):
    values, (low, high, step) = sweep_values(sample_trees, "refined", name), sample_trees.slider_ranges()[name]
    assert getattr(sample_trees.resolve(TaxonomySettings()), name) in values
    assert (values[0], values[-1]) == (low, high) and not any(value % step for value in values)


def test_the_methods_and_baselines_arrange_the_same_terms(sample_trees, outline):
    tree = sample_trees.build(QUERY)
    names, result = contest(sample_trees, tree, outline)
    of = {name: dict(zip(names, measure.values, strict=True)) for name, measure in result.measures.items()}
    assert set(of["size"].values()) == {len(outline)}
    assert (of["f1"]["flat"], of["depth"]["flat"], of["edge_cut"]["flat"]) == (0, 1, pytest.approx(1))
    assert (of["branches"]["agglomerative"], of["edge_cut"]["agglomerative"]) == (1, 0)
    assert of["f1"]["refined"] > of["f1"]["agglomerative"]
    _, unscored = contest(sample_trees, tree)
    assert "f1" not in unscored.measures and set(unscored.measures["size"].values) == {len(tree.topics)}
    with pytest.raises(InputError, match="at most"):
        contest(sample_trees, tree, [("root", f"term {at}") for at in range(MOST_TERMS + 1)])
