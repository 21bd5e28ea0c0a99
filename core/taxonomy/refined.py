"""The refined topics: clean phrases, one to a concept."""

import numpy as np

from textstrata.core.taxonomy.english import STOP_WORDS
from textstrata.core.taxonomy.matching import Mine
from textstrata.core.taxonomy.phrases import ANYWHERE, BOUNDARY, IN_COMPOUND, Grammar
from textstrata.core.taxonomy.survey import survey
from textstrata.core.taxonomy.topics import TopicSet


def refined_topics(mine: Mine, documents: int) -> TopicSet:
    lexicon = mine.lexicon
    roles = np.full(len(lexicon.word_of), ANYWHERE, np.uint8)
    roles[lexicon.among(STOP_WORDS)] = IN_COMPOUND | BOUNDARY
    roles[lexicon.word_of < 0] = BOUNDARY
    grammar = Grammar(*lexicon.letter_keys, roles, 6)
    keys = mine.frequent(grammar, 3, abstracts=documents < 5000)
    usage = survey(mine, grammar, keys)
    clean = (usage.closed >= 0.3 * usage.uses) & (usage.opened >= 0.15 * usage.uses)
    clean &= (usage.repeated >= 0.1 * usage.documents) & (usage.titles >= 0.04 * usage.documents)
    found = mine.find(grammar, keys[clean])
    return mine.topic_set(found, np.arange(found.width, dtype=np.int32), found.spellings.weight)
