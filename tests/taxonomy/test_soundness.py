import numpy as np
import pytest

from textstrata.core.corpus.reading import read_corpus
from textstrata.core.taxonomy import soundness
from textstrata.core.taxonomy.index import build_index
from textstrata.core.taxonomy.profiles import Profiler
from textstrata.core.taxonomy.query import resolve_query


def test_the_traits_agree_with_counting_one_topic_at_a_time(sample_trees):
    index, profiler = sample_trees.index, Profiler(sample_trees.index)
    topics, query = index.refined, resolve_query(index, "refined", "machine learning")
    ids = np.flatnonzero(query.counts)[:25]
    found = soundness.traits(profiler, query, ids)
    profiles = [profiler.profile(topics, each) for each in ids.tolist()]
    counts = [len(set(topics.documents_of.row(each)) & set(query.documents)) for each in ids]
    for at, topic in enumerate(ids):
        words, papers = topics.words(topic), len(topics.documents_of.row(topic))
        others = sum(counts[each] * profiles[at].cosine(profiles[each]) for each in range(len(ids)) if each != at)
        kinds = sum(topics.words(each)[-1] == words[-1] for each in range(len(topics)))
        assert found["central"][at] == pytest.approx(others / sum(counts), abs=1e-5)
        assert found["kinds"][at] == pytest.approx(np.log1p(kinds))
        assert found["share"][at] == pytest.approx(np.log(counts[at] / papers))
        assert found["cohesion"][at] == pytest.approx(min(np.log(papers / index.word_frequency[[words]].min()), 0))


def test_filler_goes_and_most_stays(shared):
    index = build_index(read_corpus(shared / "corpora" / "arxiv-astro.parquet"))
    query = resolve_query(index, "refined", "dark matter")
    ids = np.argsort(-query.counts, kind="stable")[1:400]
    kept = ids[soundness.sound_places(Profiler(index), query, ids)]
    labels = {index.refined.labels[each] for each in kept.tolist()}
    assert {"dark matter halo", "weakly interacting massive particle", "direct detection"} <= labels
    assert index.refined.find("recoil") in set(ids) - set(kept)
    assert len(kept) >= 0.7 * len(ids) - 1
