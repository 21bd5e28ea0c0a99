"""From a view and a curation to the tree on the screen, its explanation and its score."""

from dataclasses import replace

import numpy as np
import pytest

from textstrata.core.taxonomy.browsing import find_topic, subtopics
from textstrata.core.taxonomy.curation import Curation, Edit
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.explanation import explain
from textstrata.core.taxonomy.reference import reference_for, score_against
from textstrata.core.taxonomy.study import curated_taxonomy, finding, gone_back, percent, query_of, rerooted
from textstrata.core.taxonomy.tree import Taxonomy, Topic
from textstrata.core.view import View

VIEW = View({"query": "machine learning"})
TERMS = ("Neural Networks", "convolutional neural networks", "recurrent neural networks", "never written")


def small_tree(root, *rows):
    topics = tuple(Topic(label, label, parent, np.array([at]), also) for at, (label, parent, *also) in enumerate(rows))
    return Taxonomy(root, topics, np.arange(4), None)


def test_no_query_is_a_suggestion_for_both_methods_and_an_empty_one_the_overview(sample_trees):
    suggested = query_of(sample_trees, View())
    assert suggested in sample_trees.suggestions(8)
    assert curated_taxonomy(sample_trees, View({"taxonomy.method": "published"})).root == suggested
    assert len(curated_taxonomy(sample_trees, View({"query": ""})).query_documents) == len(sample_trees.index.corpus)


def test_the_finding_counts_topics_branches_and_papers():
    tree = small_tree("x", ("a", None), ("b", "a"), ("c", None))
    assert finding(tree) == "3 topics in 2 branches cover 75% of the 4 papers on “x”."
    assert finding(small_tree("x", ("a", None))).startswith("1 topic in 1 branch covers 25%")
    assert (percent(0.9999), percent(1)) == ("99%", "100%")


def test_edits_outlive_sliders_and_the_method(sample_trees):
    changes = [{}, {"taxonomy.lambda1": 8.0}, {"taxonomy.r_max": 4}, {"taxonomy.method": "published"}]
    trees = [curated_taxonomy(sample_trees, VIEW.changed(change)) for change in changes]
    a, b, c, d, e = [each for each in trees[0].topics if all(find_topic(tree, each.key) for tree in trees)][:5]
    edits = (
        Edit("rename", a.key, a.label, target_label="Mine"),
        Edit("move", a.key, a.label, b.key, b.label),
        Edit("hide", c.key, c.label),
        Edit("merge", d.key, d.label, e.key, e.label),
    )
    for change, before in zip(changes, trees, strict=True):
        tree = curated_taxonomy(sample_trees, VIEW.changed(change), Curation(edits))
        assert (find_topic(tree, a.key).label, find_topic(tree, a.key).parent) == ("Mine", b.key)
        assert {each.key for each in before.topics} - {each.key for each in tree.topics} == {c.key, d.key}
        assert set(find_topic(before, d.key).documents) <= set(find_topic(tree, e.key).documents)
        assert explain(tree, find_topic(tree, b.key), before).sentences


def test_a_merged_topic_keeps_its_papers_when_one_part_leaves_the_tree(sample_trees):
    kept, outside = curated_taxonomy(sample_trees, VIEW).topics[0], sample_trees.build("space science").topics[0]
    merge = Edit("merge", outside.key, outside.label, kept.key, kept.label)
    merged = curated_taxonomy(sample_trees, VIEW, Curation((merge,))).topics[0]
    assert set(merged.documents) == {*kept.documents, *outside.documents}


def test_hiding_everything_says_so(sample_trees):
    edits = tuple(Edit("hide", each.key, each.label) for each in curated_taxonomy(sample_trees, VIEW).topics)
    with pytest.raises(NoTree, match="Your edits"):
        curated_taxonomy(sample_trees, VIEW, Curation(edits))


def test_stop_phrases_and_terms(sample_trees):
    def labels(view, curation):
        return {topic.label for topic in curated_taxonomy(sample_trees, view, curation).topics}

    assert any("neural" in label for label in labels(VIEW, Curation()))
    assert not any("neural" in label for label in labels(VIEW, Curation().stopping([" Neural ", ""])))
    assert labels(VIEW, Curation(terms=TERMS)) == set(TERMS)
    assert "of all 4,000 papers" in finding(curated_taxonomy(sample_trees, VIEW, Curation(terms=TERMS)))
    assert labels(VIEW.changed({"terms": "off"}), Curation(terms=TERMS)) == labels(VIEW, Curation())


def test_rerooting_a_term_list_shows_one_branch(sample_trees):
    tree = curated_taxonomy(sample_trees, VIEW, Curation(terms=TERMS))
    top, leaf = tree.topics[0], tree.topics[-1]
    curation = Curation((Edit("move", leaf.key, leaf.label, top.key, top.label),), terms=TERMS)
    whole = curated_taxonomy(sample_trees, VIEW, curation)
    branch = curated_taxonomy(sample_trees, rerooted(VIEW, top.label, ["machine learning"]), curation)
    assert branch.root == top.label
    assert [each.key for each in branch.topics] == [each.key for each in subtopics(whole, whole.topics[0])]
    assert all(explain(branch, each, tree).sentences for each in branch.topics)


def test_going_back_selects_the_topic_that_was_left():
    deep = rerooted(View(), "Neural Networks", ["", "machine learning"])
    assert gone_back(deep, 1).values == {"query": "machine learning", "trail": "\n", "topic": "neural network"}
    assert gone_back(deep, 0).values == {"query": "", "topic": "machine learning"}


def test_the_explanation_gives_the_counts_and_owns_up_to_edits(sample_trees):
    tree = curated_taxonomy(sample_trees, VIEW)
    topic = next(each for each in tree.topics if each.parent)
    parent = find_topic(tree, topic.parent)
    shared = len({*topic.documents} & {*parent.documents})
    why = explain(tree, topic, tree)
    assert f"Of its {len(topic.documents)} papers, {shared} (" in why.sentences[0]
    assert f"the {len(parent.documents)} on “{parent.label}”" in why.sentences[0]
    assert "rank" in why.sentences[1] and why.evidence

    lift = Edit("move", topic.key, topic.label, "machine learning", "machine learning")
    moved = curated_taxonomy(sample_trees, VIEW, Curation((lift,)))
    why = explain(moved, find_topic(moved, topic.key), tree)
    assert why.sentences[0] == f"Your edits put it here; the method had it under “{parent.label}”."
    assert not why.evidence


def test_a_score_allows_for_plurals_hyphens_and_acronyms():
    tree = small_tree("AI", ("neural network", None), ("CNN", "neural network", "convolutional networks"))
    hierarchy = [("ai", "Neural-Networks"), ("Neural-Networks", "Convolutional network")]
    assert score_against(tree, hierarchy) == (1, 1, 1, 1)
    flat = replace(tree, topics=tuple(replace(topic, parent=None) for topic in tree.topics))
    assert score_against(flat, hierarchy)[::2] == (0.5, 0)


def test_the_reference_is_the_part_under_the_root(sample_trees):
    corpus, pairs = sample_trees.index.corpus, (("top", "Bs"), ("Bs", "c"), ("c", "d"), ("d", "Bs"), ("top", "e"))
    own = Curation(hierarchy=tuple((a.replace("Bs", "Birds"), b.replace("Bs", "Birds")) for a, b in pairs))
    assert reference_for("bird", corpus, own) == [("Birds", "c"), ("c", "d")]
    assert reference_for("elsewhere", corpus, own) == own.hierarchy
    assert reference_for("machine learning", corpus, Curation())[0][0] == "machine learning"
    assert not reference_for("machine learning", replace(corpus, synthetic=False), Curation())
