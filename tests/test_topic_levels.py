"""The reading level of a topic's documents."""

from types import SimpleNamespace

import numpy as np

from textstrata.core.corpus.model import Corpus
from textstrata.core.levels.labels import Labels
from textstrata.core.taxonomy.tree import Topic
from textstrata.core.topic_levels import FIFTHS, NO_LEVEL, DocumentLevels, can_be_levelled

CORPUS = Corpus.from_records({"title": "A title", "text": text} for text in [*"abcde", ""])
DIFFICULTY = np.array([5.0, 4, 3, 2, 1, 0])


def topic(*rows):
    return Topic("key", "label", None, np.array(rows, int))


def levels_from(known, predicted):
    levelling = SimpleNamespace(labels=Labels.from_levels(known), predicted=np.array(predicted))
    return DocumentLevels.of(CORPUS, levelling, DIFFICULTY)


def test_known_levels_order_the_documents_and_difficulty_settles_ties():
    levels = levels_from(["A1", "B1", "", "", "", ""], [0, 1, 0, 1, 1, 0])
    assert levels.names == ("A1", "B1")
    assert np.argsort(levels.places).tolist() == [2, 0, 4, 3, 1, 5]
    assert [levels.rank_of(each) for each in (topic(0, 1, 2), topic(0, 1, 3, 5), topic(5), topic())] == [
        0,
        1,
        NO_LEVEL,
        NO_LEVEL,
    ]


def test_without_levels_the_texts_fall_into_fifths():
    levels = levels_from([""] * 6, [0] * 6)
    assert (levels.names, levels.ranks.tolist()) == (FIFTHS, [4, 3, 2, 1, 0, NO_LEVEL])


def test_titles_alone_cannot_be_levelled():
    assert can_be_levelled(CORPUS)
    assert not can_be_levelled(Corpus.from_records([{"title": "A title"}] * 5))
