import pytest

from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.settings import TaxonomySettings

both_methods = pytest.mark.parametrize("method", ["refined", "published"])
RL_TITLES = 4 * [
    "Reinforcement learning (RL) with policy gradients",
    "Reinforcement learning (RL) with reward shaping",
    "Policy gradients and reward shaping in RL algorithms",
    "RL algorithms and value functions",
    "Value functions in reinforcement learning",
    *["Coral reefs and ocean warming", "Soil erosion and crop rotation"] * 4,
]


def shape(tree):
    return [(topic.parent, topic.label) for topic in tree.topics]


@both_methods
def test_case_number_hyphens_and_spaces_do_not_matter(sample_trees, method):
    queries = ["Computer Networks", "computer-network", " computer  network "]
    trees = [sample_trees.build(query, TaxonomySettings(method=method)) for query in queries]
    assert [tree.root for tree in trees] == ["Computer Networks", "computer-network", "computer network"]
    assert len(trees[0].topics) > 5
    assert shape(trees[0]) == shape(trees[1]) == shape(trees[2])


@both_methods
def test_a_single_word_has_a_tree(sample_trees, method):
    labels = [topic.label for topic in sample_trees.build("learning", TaxonomySettings(method=method)).topics]
    assert "deep learning" in labels
    assert "coral reefs" not in labels


def test_published_expands_a_word_to_its_three_commonest_topics(trees_of):
    kinds = {
        "relational": ("query plan", 6),
        "graph": ("path index", 5),
        "large": ("disk cache", 4),
        "toy": ("unit test", 3),
    }
    titles = [f"{kind} database: {topic}" for kind, (topic, count) in kinds.items() for _ in range(count)]
    titles += [f"{kind} database: case {kind}" for kind in kinds]
    titles += ["relational database, graph database, large database, toy database"]
    tree = trees_of(titles).build("database", TaxonomySettings(method="published"))
    assert tree.notes[0].endswith("relational database, graph database, large database.")
    labels = {topic.label for topic in tree.topics}
    assert {"query plan", "path index", "disk cache"} <= labels
    assert "unit test" not in labels


@both_methods
def test_an_acronym_has_a_tree(trees_of, method):
    tree = trees_of(RL_TITLES).build("RL", TaxonomySettings(method=method))
    labels = {topic.label.lower() for topic in tree.topics}
    assert "value functions" in labels
    assert "coral reefs" not in labels


@both_methods
@pytest.mark.parametrize(("typed", "meant"), [("machine lerning", "machine learning"), ("learnnig", "learning")])
def test_a_slip_is_corrected_and_reported(sample_trees, method, typed, meant):
    settings = TaxonomySettings(method=method)
    tree = sample_trees.build(typed, settings)
    assert tree.edges() == sample_trees.build(meant, settings).edges()
    assert typed in tree.notes[0]


@both_methods
@pytest.mark.parametrize("query", ["xylophone", "coral xylophone", "?!", "x" * 5000])
def test_an_unknown_query_gets_suggestions(sample_trees, method, query):
    with pytest.raises(NoTree) as refusal:
        sample_trees.build(query, TaxonomySettings(method=method))
    assert refusal.value.suggestions[0] in str(refusal.value)
    assert any("coral" in each for each in refusal.value.suggestions) or "coral" not in query


@both_methods
def test_suggested_queries_have_trees(sample_trees, method):
    suggestions = sample_trees.suggestions(5, method)
    assert len(set(suggestions)) == 5
    assert all(len(sample_trees.build(each, TaxonomySettings(method=method)).topics) >= 20 for each in suggestions)


def test_the_overview_spans_the_corpus(sample_trees):
    tree = sample_trees.build("")
    assert {"machine learning", "clinical medicine", "climate change"} <= {topic.label for topic in tree.topics}
    assert tree.coverage > 0.9
