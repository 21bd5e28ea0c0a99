"""The paper's topics (GraBTax, section 3.1): two to four words that stand in at least three titles."""

import numpy as np

from textstrata.core.taxonomy.english import PREPOSITIONS, STOP_WORDS
from textstrata.core.taxonomy.mining.matching import NO_PHRASES, Mine
from textstrata.core.taxonomy.mining.spans import ANYWHERE, CONTINUES, Grammar
from textstrata.core.taxonomy.topics import TopicSet

LEAST_TITLES = 3
LENGTHS = (4, 3, 2)


def published_topics(mine: Mine) -> TopicSet:
    lexicon = mine.lexicon
    roles = np.full(len(lexicon.word_of), ANYWHERE, np.uint8)
    roles[lexicon.among(STOP_WORDS) | (lexicon.word_of < 0)] = 0
    roles[lexicon.among(PREPOSITIONS)] = CONTINUES
    grammar = Grammar(*lexicon.word_keys, roles, max(LENGTHS))
    keys = NO_PHRASES
    for length in LENGTHS:  # discounting: a use inside a longer topic does not count
        keys = np.concatenate([keys, mine.frequent(grammar, LEAST_TITLES, length=length, longer=keys)])
    found = mine.find(grammar, keys)
    weight = found.spellings.weight
    return mine.topic_set(found, np.arange(len(keys), dtype=np.int32), weight, np.ones(len(weight)))
