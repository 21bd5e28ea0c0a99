"""Why a topic sits under its parent, in plain sentences."""

from dataclasses import dataclass

import numpy as np

from textstrata.core.corpus.report import counted
from textstrata.core.taxonomy.browsing import find_topic, shared_papers, spans_corpus
from textstrata.core.taxonomy.study import percent
from textstrata.core.taxonomy.tree import Taxonomy, Topic


@dataclass(frozen=True)
class Explanation:
    """`evidence` is what spoke for this parent in the refined method, strongest first, each with its points."""

    sentences: tuple[str, ...]
    evidence: tuple[tuple[str, float], ...] = ()


def explain(taxonomy: Taxonomy, topic: Topic, unedited: Taxonomy) -> Explanation:
    """`unedited` is the method's own tree, which tells its choices from the user's."""
    assert taxonomy.reasons
    parent, original = find_topic(taxonomy, topic.parent or ""), find_topic(unedited, topic.key)
    # In one branch of a term list, the root stands for a topic of the whole tree.
    chosen = find_topic(unedited, original.parent or "") if original else None
    is_root = parent is None and chosen is not None and np.array_equal(chosen.documents, taxonomy.query_documents)
    is_moved = not is_root and (original is None or original.parent != topic.parent)
    name, rows = (parent.label, parent.documents) if parent else (taxonomy.root, taxonomy.query_documents)
    placement = taxonomy.reasons.placement(topic.key, chosen.key if chosen and is_root else topic.parent)

    sentences = []
    if is_moved:
        before = chosen.label if chosen else unedited.root
        sentences.append(f"Your edits put it here; the method had it under “{before}”.")
    elif parent is None and not is_root:
        sentences.append("It heads one of the top-level branches.")
    elif taxonomy.settings.method == "published":
        sentences.append("The two fell in one part when the topic graph was split, and the parent names that part.")
    if not len(topic.documents):
        sentences.append("No paper mentions it, so only its wording places it.")
    elif parent or not spans_corpus(taxonomy):
        shared = shared_papers(topic.documents, rows)
        sentences.append(
            f"Of its {counted(len(topic.documents), 'paper')}, {shared:,} ({percent(shared / len(topic.documents))}) "
            f"{'is' if shared == 1 else 'are'} among the {len(rows):,} on “{name}”."
        )
        if placement.rank:
            rivals = placement.rank - 1
            ahead = (
                f"{counted(rivals, 'larger topic')} share{'s' * (rivals == 1)}" if rivals else "no larger topic shares"
            )
            sentences.append(f"That is rank {placement.rank}: {ahead} more papers with it.")
    return Explanation(tuple(sentences), () if is_moved else placement.evidence)
