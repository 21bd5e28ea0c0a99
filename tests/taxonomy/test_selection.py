from dataclasses import replace

import pytest

from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.settings import TaxonomySettings

QUERY = "computer networks"
both_methods = pytest.mark.parametrize("method", ["refined", "published"])


def naive_selection(topics, query, r_max, k_min, s_min):
    """Section 3.3, on the whole co-occurrence matrix."""
    counts = (topics.documents @ topics.documents.T).toarray()
    counts[range(len(topics)), range(len(topics))] = 0
    strength, degree = counts.sum(axis=1), (counts > 0).sum(axis=1)
    return {
        topics.labels[each]
        for each, row in enumerate(counts)
        if row[query]
        and strength[each] < strength[query]
        and 1 + sum((strength > strength[each]) & (row > row[query])) <= r_max
        and degree[each] >= k_min
        and strength[each] >= s_min
    }


@pytest.mark.parametrize(("r_max", "k_min", "s_min"), [(1, 0, 0), (3, 10, 20), (8, 15, 0), (50, 0, 50)])
def test_published_selects_by_the_papers_formula(sample_trees, r_max, k_min, s_min):
    settings = TaxonomySettings(method="published", r_max=r_max, k_min=k_min, s_min=s_min, max_topics=10_000)
    topics = sample_trees.index.topics("published")
    expected = naive_selection(topics, topics.find(QUERY), r_max, k_min, s_min)
    assert {topic.label for topic in sample_trees.build(QUERY, settings).topics} == expected


@pytest.mark.parametrize(("r_max", "k_min", "s_min"), [(1, 0, 0), (8, 15, 0), (50, 0, 50)])
def test_refined_keeps_within_the_papers_formula(sample_trees, r_max, k_min, s_min):
    tree = sample_trees.build(QUERY, TaxonomySettings(r_max=r_max, k_min=k_min, s_min=s_min))
    topics = sample_trees.index.topics("refined")
    assert {topic.label for topic in tree.topics} <= naive_selection(topics, topics.find(QUERY), r_max, k_min, s_min)


@both_methods
@pytest.mark.parametrize("too_high", [{"k_min": 10**6}, {"s_min": 10**30}, {"k_min": 10**6, "s_min": 10**6}])
def test_thresholds_that_leave_nothing_are_named_with_values_that_work(sample_trees, method, too_high):
    settings = TaxonomySettings(method=method, **too_high)
    with pytest.raises(NoTree) as refusal:
        sample_trees.build(QUERY, settings)
    remedy = refusal.value.remedy
    assert remedy.keys() == too_high.keys()
    assert all(f"{name} = {value}" in str(refusal.value) for name, value in remedy.items())
    assert len(sample_trees.build(QUERY, replace(settings, **remedy)).topics) > 1


def test_an_r_max_that_leaves_nothing(trees_of):
    trees = trees_of(5 * ["red wine; goat cheese"] + 3 * ["rye bread; goat cheese"] + 9 * ["red wine; rye bread"])
    settings = TaxonomySettings(method="published", r_max=1)
    with pytest.raises(NoTree) as refusal:
        trees.build("rye bread", settings)
    assert refusal.value.remedy == {"r_max": 2}
    assert trees.build("rye bread", replace(settings, r_max=2)).edges() == [("rye bread", "goat cheese")]


@both_methods
def test_stop_phrases_remove_the_topics_that_contain_them(sample_trees, method):
    def wireless(**options):
        tree = sample_trees.build(QUERY, TaxonomySettings(method=method), **options)
        return [topic.label for topic in tree.topics if "wireless network" in topic.label]

    assert wireless()
    assert not wireless(stop_phrases=["Wireless Network", "not in the corpus", ""])
