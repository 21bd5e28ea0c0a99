"""Fixtures for the taxonomy tests."""

import pytest


@pytest.fixture(scope="session")
def sample_trees():
    """A Taxonomist for the built-in papers."""
    from textstrata.core.corpus.samples import papers
    from textstrata.core.taxonomy.index import build_index
    from textstrata.core.taxonomy.pipeline import Taxonomist

    return Taxonomist(build_index(papers(), jobs=1))


@pytest.fixture(scope="session")
def trees_of():
    """Make a Taxonomist from titles, or from records."""
    from textstrata.core.corpus.model import Corpus
    from textstrata.core.taxonomy.index import build_index
    from textstrata.core.taxonomy.pipeline import Taxonomist

    def make(records, **options):
        corpus = Corpus.from_records({"title": each} if isinstance(each, str) else each for each in records)
        return Taxonomist(build_index(corpus, jobs=1), **options)

    return make


@pytest.fixture(scope="session")
def well_formed():
    """Assert what holds for every tree, and return each topic's depth by label."""

    def check(tree):
        depths = {None: 0}
        for topic in tree.topics:
            assert topic.key not in depths, "a topic appears twice"
            depths[topic.key] = depths[topic.parent] + 1  # parents come first, so there is no cycle
        assert 1 <= list(depths.values()).count(1) <= tree.settings.max_branches
        assert max(depths.values()) <= tree.settings.max_depth
        assert tree.graph.shape == (len(tree.topics),) * 2
        assert (tree.graph != tree.graph.T).nnz == 0
        assert all(0 <= share <= 1 + 1e-9 for share in (tree.coverage, tree.edge_cut, tree.balance))
        assert tree.funnel[-1][1] == len(tree.topics)
        return {topic.label: depths[topic.key] for topic in tree.topics}

    return check
