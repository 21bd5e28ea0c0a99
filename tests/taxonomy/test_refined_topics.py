"""The refined topics: one to a concept, clean, and naturally spelled."""

import pytest

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.taxonomy.index import build_index

FILLER = (
    "We beat a strong baseline with a high success rate, for $M_{\\rm BH}$ and <sub>2</sub> &amp; more, at "
    "https://example.org/deep-code. © 2020 Acme Press. Acme Press keeps all rights"
)
PAPERS = {
    ("Reinforcement Learning for Chess", "We use reinforcement learning (RL). With RL, it wins."): 4,
    ("Offline RL in Practice", "We turn to offline RL, as offline RL is safe."): 3,
    ("On Offline Reinforcement Learning", "We like offline reinforcement learning, and it works."): 3,
    ("Radio Lobes", "We map radio lobes (RL). The RL is wide, as radio lobes are."): 1,
    ("Wide Lobes", "A random lattice (RL) is built. The RL is small."): 1,
    ("Accretion Discs", "The accretion disc is hot, as an accretion disc is."): 2,
    ("Accretion Disks", "The accretion disk is thin, as an accretion disk is."): 4,
    ("Active Galactic Nuclei", "We see active galactic nuclei, and an active galactic nucleus is bright."): 3,
    ("Fine-Tuning and BERT", "We try fine-tuning on it, as fine-tuning is cheap with BERT, and BERT is too."): 4,
    ("Tricks", "With finetuning, it is cheap, and BERT is too."): 3,
    ("More Tricks", "It was fine-tuned, as usual."): 3,
    ("Named Entity Recognition", "We do named entity recognition, as named entity recognition is hard."): 4,
    ("Q-Learning for Time Series", "We apply Q-learning to time series, and Q-learning is good at time series."): 4,
    ("Mixed Methods", "We use mixed methods, since mixed methods are rich."): 3,
    ("Sjögren Syndrome", "We treat Sjögren syndrome, as Sjögren syndrome is rare."): 3,
    ("Self-Supervised Learning", "We use self-supervised learning (SSL), and SSL is good."): 3,
    ("Semi-Supervised Learning", "We use semi-supervised learning (SSL), and SSL is good."): 3,
    ("Galaxy Clusters", "A galaxy cluster is big, as a galaxy cluster is."): 3,
    ("Galaxy Clustering", "We fit galaxy clustering, as galaxy clustering is known."): 3,
    ("Quasars", "The quasar is far, as a quasar is."): 3,
    ("No One Left Behind", "Nothing."): 4,
}
RECORDS = [
    {"title": title, "text": f"{text} {FILLER}"} for (title, text), count in PAPERS.items() for _ in range(count)
]


@pytest.fixture(scope="module")
def index():
    return build_index(Corpus.from_records(RECORDS))


def test_the_topics_are_the_concepts_in_their_natural_spelling(index):
    topics = index.refined
    assert {label for label, count in zip(topics.labels, topics.frequency, strict=True) if count > 1} == {
        *("reinforcement learning", "offline reinforcement learning", "accretion disk", "active galactic nucleus"),
        *("fine-tuning", "BERT", "named entity recognition", "Q-learning", "time series", "mixed methods", "quasar"),
        *("Sjögren syndrome", "self-supervised learning", "semi-supervised learning"),
        *("galaxy cluster", "galaxy clustering"),
    }


@pytest.mark.parametrize(
    ("label", "variants", "documents"),
    [
        ("reinforcement learning", ["RL"], 10),  # not the two papers in which RL is something else
        ("offline reinforcement learning", ["offline RL"], 6),
        ("accretion disk", ["accretion disc"], 6),
        ("fine-tuning", ["finetuning", "fine-tuned"], 10),
        ("self-supervised learning", [], 3),
    ],
)
def test_variants_count_for_their_topic_and_find_it(index, label, variants, documents):
    topic = index.refined.find(label)
    assert index.refined.frequency[topic] == documents
    assert set(variants) <= set(index.refined.alternatives(topic))
    assert {index.refined.find(variant.lower()) for variant in variants} <= {topic}


def test_searching(index):
    topics = index.refined
    assert topics.find("SSL") is None
    assert topics.find("SJOGREN SYNDROMES") == topics.find("Sjögren syndrome") is not None
    assert topics.find("") is None
    assert {topics.labels[each] for each in topics.containing("galaxies")} == {"galaxy cluster", "galaxy clustering"}
    assert not len(topics.containing("cluster galaxy"))
    assert topics.labels[topics.nearest("acretion disck", 3)[0]] == "accretion disk"
    assert not len(topics.nearest("zzzzzz", 3))
    assert [index.vocabulary[word] for word in topics.words(topics.find("mixed methods"))] == ["mixed", "method"]
    assert index.word_ids("quasars zzz")[1] == -1
    assert [RECORDS[row]["title"] for row in index.documents_with_words("far quasars")] == ["Quasars"] * 3


def test_given_terms_are_kept_as_they_are(index):
    terms = ["Strong Baselines", "never said", "chess", "offline RL", "?", "chess"]
    topics = index.given_topics(terms)
    assert list(topics.labels) == terms
    assert topics.frequency.tolist() == [len(RECORDS), 0, 4, 6, 0, 4]
    assert len(index.given_topics([])) == 0


def test_titles_alone_give_topics_and_their_acronyms():
    titles = ["Support Vector Machines for Heart Failure", "Heart Failure: A Novel Approach", "On the SVM"] * 6
    topics = build_index(Corpus.from_records({"title": title} for title in titles)).refined
    assert sorted(topics.labels) == ["Heart Failure", "Support Vector Machines"]
    assert topics.find("SVM") == topics.find("support vector machine")


def test_the_sample_gives_back_the_topics_it_was_written_from():
    topics = build_index(samples.papers()).refined
    planted = {term for edge in samples.gold_edges() for term in edge}
    found = {topics.find(term) for term in planted} - {None}
    assert len(found) > 0.9 * len(planted)
    assert len(found) > 0.9 * len(topics)
