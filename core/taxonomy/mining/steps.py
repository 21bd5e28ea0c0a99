"""Index a corpus: stream over its shards, merge their counts, and mine both methods' topics."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa

from textstrata.core.corpus.arrays import filled
from textstrata.core.progress import Progress
from textstrata.core.taxonomy.mining.counting import transposed
from textstrata.core.taxonomy.mining.lexicon import read_shards, words_by_document
from textstrata.core.taxonomy.mining.matching import Mine
from textstrata.core.taxonomy.mining.published import published_topics
from textstrata.core.taxonomy.mining.refined import refined_topics
from textstrata.core.taxonomy.mining.tokens import shards_of
from textstrata.core.taxonomy.mining.workers import Workers, released
from textstrata.core.taxonomy.packed import Rows
from textstrata.core.taxonomy.topics import TopicSet


def mine_corpus(
    table: pa.Table, stored_at: Path | None, shard_size: int, workers: Workers, progress: Progress
) -> tuple[Rows, Rows, TopicSet, TopicSet]:
    """The words of each document, the documents of each word, and the published and the refined topics."""
    progress(0.0, "Splitting texts into words")
    shards, lexicon = read_shards(shards_of(table, shard_size, stored_at), workers)
    mine, vocabulary = Mine(shards, lexicon, workers), lexicon.vocabulary
    progress(0.3, "Mining, cleaning and merging topics")
    titles, abstracts = (int(filled(table[column]).sum()) for column in ("title", "text"))
    with ThreadPoolExecutor(min(2, workers.slots)) as methods:  # one keeps the workers busy while the other decides
        mined = (
            methods.submit(refined_topics, mine, table.num_rows, titles, abstracts),
            methods.submit(published_topics, mine),
        )
    refined, published = (future.result() for future in mined)
    progress(0.9, "Indexing words")
    words_of = Rows.stack(list(workers.map(words_by_document, released(shards), lexicon.word_of, len(vocabulary))))
    return words_of, transposed(words_of, len(vocabulary)), published, refined
