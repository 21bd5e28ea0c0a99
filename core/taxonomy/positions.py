"""Where each topic is drawn in the icicle and the topic graph, and which of its many links are."""

import zlib
from collections import Counter, defaultdict

import numpy as np
from scipy.sparse import csr_array, triu

from textstrata.core.layout import embed
from textstrata.core.taxonomy.tree import Taxonomy

LINKS_PER_TOPIC = 2


def block_shares(taxonomy: Taxonomy) -> dict[str | None, float]:
    """Each topic's share of the icicle's height. Siblings divide their parent's by the topics that they hold.

    The counts are damped, or small branches would have no room for their names.
    """
    held: Counter[str | None] = Counter()
    weights: dict[str, float] = {}
    totals: dict[str | None, float] = defaultdict(float)
    for topic in reversed(taxonomy.topics):
        held[topic.parent] += held[topic.key] + 1
        weights[topic.key] = 4 + held[topic.key] ** 0.5
        totals[topic.parent] += weights[topic.key]
    shares: dict[str | None, float] = {None: 1.0}
    for topic in taxonomy.topics:
        shares[topic.key] = shares[topic.parent] * weights[topic.key] / totals[topic.parent]
    return shares


def strongest_links(taxonomy: Taxonomy) -> csr_array:
    """Each topic's heaviest λ weights, relative to the two topics' sizes; each pair once, in the upper triangle."""
    edges = taxonomy.graph.tocoo()
    sizes = np.sqrt([len(topic.documents) + 1 for topic in taxonomy.topics])
    order = np.lexsort((-edges.data / sizes[edges.col], edges.row))
    rows = edges.row[order]
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < LINKS_PER_TOPIC]
    links = csr_array((edges.data[kept], (edges.row[kept], edges.col[kept])), shape=edges.shape)
    return csr_array(triu(links.maximum(links.T), 1))


def positions(taxonomy: Taxonomy, links: csr_array) -> np.ndarray:
    """(topics, 2) within [-1, 1]. A branch starts at a place picked by its name, so it stays put between settings."""
    count = len(taxonomy.topics)
    place = {topic.key: at for at, topic in enumerate(taxonomy.topics)}
    start = [divmod(zlib.crc32(taxonomy.branches[key].encode()), 2**16) for key in place]
    parents = [place[topic.parent or topic.key] for topic in taxonomy.topics]
    tree = csr_array((np.ones(count), (np.arange(count), parents)), shape=(count, count))
    return embed(links + tree, np.array(start, dtype=float), repulsion=4)
