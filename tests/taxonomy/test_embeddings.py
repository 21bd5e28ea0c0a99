import numpy as np
import pytest

from textstrata.core.errors import InputError
from textstrata.core.taxonomy.embeddings import DEFAULT_MODEL, load_embedder
from textstrata.core.taxonomy.settings import TaxonomySettings

hub = pytest.importorskip("huggingface_hub")


@pytest.fixture(scope="module")
def embedder():
    """From the folder that an earlier download left, so that the tests need no network."""
    network = hub.try_to_load_from_cache(DEFAULT_MODEL, "tokenizer.json")
    if not isinstance(network, str):
        pytest.skip("the embedding model has not been downloaded")
    return load_embedder(network.removesuffix("tokenizer.json"))


def test_synonyms_are_closer_than_strangers(embedder):
    vectors = embedder(["car", "automobile", "galaxy", "word " * 2000])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


def test_the_model_links_terms_that_share_no_word_and_no_document(embedder, trees_of):
    trees = trees_of(20 * ["Trends in music", "Trends in astronomy"], embedder=embedder)
    kinds = {"music": ["jazz", "opera", "guitar"], "astronomy": ["telescope", "comet", "nebula"]}
    terms = [*kinds, *kinds["music"], *kinds["astronomy"]]
    tree = trees.build("all", TaxonomySettings(max_branches=2), terms=terms)
    assert all(term in [tree.branches[term], *kinds[tree.branches[term]]] for term in terms)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no onnx/model"):
        load_embedder(tmp_path)
