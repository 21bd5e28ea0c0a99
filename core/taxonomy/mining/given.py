"""Turn a user's own terms into a topic set, whether or not they were mined."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa

from textstrata.core.taxonomy.mining.counting import transposed
from textstrata.core.taxonomy.mining.graph import associate
from textstrata.core.taxonomy.mining.lexicon import read_shards
from textstrata.core.taxonomy.mining.matching import Mine
from textstrata.core.taxonomy.mining.spans import ALONE, ANYWHERE, Grammar
from textstrata.core.taxonomy.mining.tokens import shards_of
from textstrata.core.taxonomy.mining.workers import open_workers
from textstrata.core.taxonomy.packed import Rows, Strings
from textstrata.core.taxonomy.topics import Names, TopicSet, name_keys, word_ids
from textstrata.core.taxonomy.words import normalise

LONGEST_TERM = 12


def given_topics(table: pa.Table, mined: TopicSet, terms: Sequence[str], shard_size: int) -> TopicSet:
    """A term has the documents that hold it and, if it alone names a mined topic, those of that topic's variants."""
    keys = name_keys(list(terms))
    distinct, first_term, phrase_of = np.unique(keys, return_index=True, return_inverse=True)
    wordings = [normalise(term) for term in terms]
    words = {word for wording in wordings for word in (*wording, *map("".join, pairwise(wording)))}
    with open_workers() as workers:
        shards, lexicon = read_shards(shards_of(table, shard_size), workers)
        roles = (lexicon.among(words) * (ANYWHERE | ALONE)).astype(np.uint8)
        longest = min(max(map(len, wordings), default=1) + 1, LONGEST_TERM)
        found = Mine(shards, lexicon, workers).find(Grammar(*lexicon.letter_keys, roles, longest), distinct)
        documents = transposed(found.by_document, found.width)
        rows = [documents.row(phrase) for phrase in phrase_of]
        in_titles = transposed(found.by_title, found.width)
        titles, uses = [in_titles.row(phrase) for phrase in phrase_of], found.uses[phrase_of]
        topics = [mined.find(term) for term in terms]
        claims = Counter(topics)
        for place, topic in enumerate(topics):
            if topic is not None and claims[topic] == 1:
                rows[place] = np.union1d(rows[place], mined.documents_of.row(topic))
                titles[place] = np.union1d(titles[place], mined.titles_of.row(topic))
                uses[place] = np.maximum(uses[place], (mined.uses[topic], mined.uses_after_in[topic]))
        ids = Rows.of([word_ids(mined.vocabulary, term) for term in terms])
        names = Names(np.arange(len(terms) + 1), Strings.of(terms), ids, keys)
        return associate(
            mined.vocabulary,
            names,
            transposed(Rows.of(rows), table.num_rows),
            Rows.of(titles),
            uses,
            first_term[found.sightings],
            workers,
        )
