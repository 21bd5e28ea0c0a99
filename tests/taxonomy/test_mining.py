"""The published topics and their association graph, worked on paper and against a naive oracle."""

import random
from collections import Counter

import numpy as np
import pytest

from textstrata.core.corpus.model import Corpus
from textstrata.core.taxonomy.association import cooccurrence, counts_within, first_ranked, rank
from textstrata.core.taxonomy.index import build_index
from textstrata.core.taxonomy.mining.graph import RANK_DEPTH
from textstrata.core.taxonomy.query import Query
from textstrata.core.taxonomy.selection import query_ranks


def ranks_of(topics, query, r_max):
    """The weaker topics for which a topic ranks within r_max, and its rank for each."""
    documents = topics.documents_of.row(query)
    meetings = counts_within(topics, documents) * (topics.strength < topics.strength[query])
    ranks = query_ranks(topics, Query("", documents, meetings), np.arange(len(topics)), r_max)
    return np.flatnonzero(ranks <= r_max), ranks[ranks <= r_max]


def mined(titles):
    return set(build_index(Corpus.from_records({"title": title} for title in titles)).published.labels)


def test_a_use_inside_a_longer_topic_is_discounted():
    longer = ["support vector machine"] * 3
    assert mined(longer + ["vector machine"] * 2) == {"support vector machine"}
    assert mined(longer + ["vector machine"] * 3) == {"support vector machine", "vector machine"}
    assert mined([*longer[:2], "vector machine"]) == {"vector machine"}


def test_discounting_goes_by_position_and_a_title_counts_once():
    assert mined(["hidden state model, state model"] * 3) == {"hidden state model", "state model"}
    assert mined(["state model, state model, state model"] * 2) == set()


def test_stop_words_punctuation_and_compounds_bound_a_phrase():
    assert mined(["the bag of words and trees: forests"] * 3) == {"bag of words"}
    assert mined([f"{word}-shot learning" for word in ("zero", "multi", "low")]) == set()


def test_association_on_paper():
    """Documents: ABC, ABC, AB, AD, CD. So AB = 3, AC = BC = 2, AD = CD = 1 and BD = 0."""
    texts = ["aa, bb, cc", "aa, bb, cc", "aa, bb", "aa, dd", "cc, dd"]
    topics = build_index(Corpus.from_records({"text": text} for text in texts)).given_topics(["aa", "bb", "cc", "dd"])
    assert cooccurrence(topics, range(4)).toarray().tolist() == [[0, 3, 2, 1], [3, 0, 2, 0], [2, 2, 0, 1], [1, 0, 1, 0]]
    assert topics.strength.tolist() == [6, 5, 5, 2]
    assert topics.degree.tolist() == [3, 2, 3, 2]
    assert [rank(topics, topic, given=3) for topic in range(3)] == [1, 3, 1]  # A and C tie; B never meets D
    assert [rank(topics, topic, given=1) for topic in (0, 2)] == [1, 2]
    assert ranks_of(topics, 0, 1)[0].tolist() == [1, 2, 3]
    assert ranks_of(topics, 2, 5)[0].tolist() == [3]  # A is stronger than C, and B as strong


def naive_topics(titles):
    kept = set()
    for length in (4, 3, 2):
        counts = Counter()
        for words in titles:
            spans = {(i, j): tuple(words[i:j]) for i in range(len(words)) for j in range(i + 2, len(words) + 1)}
            covers = [span for span, phrase in spans.items() if phrase in kept]
            counts.update(
                {
                    phrase
                    for (i, j), phrase in spans.items()
                    if j - i == length
                    and "the" not in phrase
                    and "of" not in (phrase[0], phrase[-1])
                    and not any(start <= i and j <= end for start, end in covers)
                }
            )
        kept |= {phrase for phrase, count in counts.items() if count >= 3}
    return {" ".join(phrase) for phrase in kept}


@pytest.mark.parametrize("seed", range(3))
def test_everything_agrees_with_a_naive_oracle(seed):
    draw = random.Random(seed)
    words = ["of", "the", *(f"w{number}x" for number in range(9))]
    records = [
        {"title": " ".join(draw.choices(words, k=6)), "text": " ".join(draw.choices(words, k=draw.randrange(60)))}
        for _ in range(250)
    ]
    topics = build_index(Corpus.from_records(records), shard_size=37).published
    assert set(topics.labels) == naive_topics([record["title"].split() for record in records])

    holds = np.array([[f" {label} " in " {title} | {text} ".format(**r) for r in records] for label in topics.labels])
    counts = holds.astype(int) @ holds.T
    np.fill_diagonal(counts, 0)
    strength, everything = counts.sum(axis=1), range(len(topics))
    ranks = np.array([1 + ((counts > counts[i][:, None]) & (strength > strength[:, None])).sum(1) for i in everything])
    assert (topics.documents.toarray() == holds).all()
    assert (topics.by_document.toarray() == holds.T).all()
    assert topics.title_frequency.tolist() == [
        sum(f" {t} " in f" {r['title']} " for r in records) for t in topics.labels
    ]
    assert (cooccurrence(topics, everything).toarray() == counts).all()
    assert (topics.strength == strength).all()
    assert (topics.degree == (counts > 0).sum(axis=1)).all()
    assert (first_ranked(topics, everything).toarray() == (ranks == 1) & (counts > 0)).all()
    assert ranks[counts > 0].max() > RANK_DEPTH + 10  # so that ranks beyond the stored ones are tested
    for query in range(0, len(topics), 7):
        assert rank(topics, query, given=len(topics) - 1) == ranks[query, -1] or query == len(topics) - 1
        for r_max in (1, 3, RANK_DEPTH, RANK_DEPTH + 10, 10**9):
            expected = np.flatnonzero((ranks[query] <= r_max) & (counts[query] > 0) & (strength < strength[query]))
            ids, found = ranks_of(topics, query, r_max)
            assert ids.tolist() == expected.tolist()
            assert found.tolist() == ranks[query, expected].tolist()


def test_cues_of_breadth():
    texts = [
        "We work in computer vision. Tasks of computer vision, such as tracking and parsing, are hard.",
        "Tracking is a problem within computer vision.",
        "Parsing matters, especially. Tracking does too.",
    ]
    index = build_index(Corpus.from_records({"text": text} for text in texts))
    topics = index.given_topics(["computer vision", "tracking", "parsing"])
    assert topics.uses.tolist() == [3, 3, 2]
    assert topics.uses_after_in.tolist() == [2, 0, 0]
    assert [topics.broader.row(topic).tolist() for topic in range(3)] == [[], [0, 0], [0]]
