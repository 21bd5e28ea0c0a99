"""Word coupling and its refinement, against forms that spell everything out."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, pdist

from textstrata.core.corpus.samples import passages
from textstrata.core.levels.company import SHRINKAGE, Company
from textstrata.core.levels.coupling import VIEWS, coupling_factor, word_distributions
from textstrata.core.levels.measurements import measure
from textstrata.core.levels.space import Space


def test_a_word_is_the_spread_of_its_sentences_over_equal_bins():
    lengths = np.array([[2], [3], [8], [9], [20], [30]])
    holds = csr_array(np.array([[1, 1, 1, 0, 0, 0], [0, 0, 0, 0, 0, 1]]).T)
    np.testing.assert_allclose(word_distributions(lengths, holds)[0], [[2 / 3, 1 / 3, 0], [0, 0, 1]], atol=1e-9)


@pytest.mark.parametrize("view", VIEWS)
def test_low_rank_coupling_keeps_the_distances_and_neighbours_of_the_dense_form(view):
    measured = measure([text[:400] for text in passages().column("text")[::4]], "en")
    words = measured.lexicon.is_word
    distributions = word_distributions(measured.sentence_scores[:, VIEWS[view]], measured.sentence_words)[:, words]
    dense = sum(2 / (1 + np.exp(np.nan_to_num(cdist(each, each, "jensenshannon")) ** 2)) for each in distributions)
    counts = measured.counts.toarray()[:, words]
    exact, factored = counts @ (dense / dense.sum(axis=1, keepdims=True)), counts @ coupling_factor(distributions)
    np.testing.assert_allclose(pdist(factored), pdist(exact), rtol=0.02)
    true, found = (np.argsort(cdist(each, each))[:, 1:11] for each in (exact, factored))
    assert np.mean([len(set(one) & set(other)) for one, other in zip(true, found, strict=True)]) > 9.9


@pytest.fixture
def small():
    random = np.random.default_rng(1)
    traits = random.normal(size=(30, 2))
    return random.random((30, 25)) < np.linspace(0.05, 0.9, 25), traits - traits.mean(axis=0), np.arange(30) ** 2 // 40


def test_company_is_the_mean_of_other_articles_that_hold_each_term(small):
    holds, traits, articles = small
    expected = np.zeros_like(traits)
    for text, term in zip(*np.nonzero(holds), strict=True):
        rest = articles != articles[text]
        others = traits[rest & holds[:, term]] - traits[rest].mean(axis=0)
        if len(others) >= 2:
            expected[text] += others.sum(axis=0) / (len(others) + SHRINKAGE) / holds[text].sum()
    company = Company(Space(), "words", csr_array(holds), articles, np.ones(30, dtype=bool))
    np.testing.assert_allclose(company.profile(traits), expected, atol=1e-6)


def test_company_says_nothing_of_a_text_from_its_own_versions(small):
    holds, traits, articles = small
    changed = traits + 5 * (articles == 0)[:, None]

    def of_first_article(values):
        company = Company(Space(), "words", csr_array(holds), articles, np.ones(30, dtype=bool))
        return company.profile(values - values.mean(axis=0))[articles == 0]

    np.testing.assert_allclose(of_first_article(changed), of_first_article(traits), atol=1e-5)
