"""Score a tree against a hierarchy whose spelling, and whose root, need not be the tree's."""

from collections.abc import Sequence
from dataclasses import replace

from textstrata.core.corpus.model import Corpus
from textstrata.core.taxonomy.curation import Curation
from textstrata.core.taxonomy.evaluation import TreeScore, score_tree
from textstrata.core.taxonomy.tree import Taxonomy
from textstrata.core.taxonomy.words import normalise

Pairs = Sequence[tuple[str, str]]


def reference_for(root: str, corpus: Corpus, curation: Curation) -> Pairs:
    """The user's hierarchy, or else the sample's outline. If it holds the root, only the part under that."""
    hierarchy: Pairs = curation.hierarchy
    if not hierarchy and corpus.synthetic:
        from textstrata.core.corpus import samples

        hierarchy = samples.gold_edges() if corpus.digest == samples.papers().digest else ()
    return _under(root, hierarchy) or hierarchy


def _letters(name: str) -> str:
    return "".join(normalise(name)) or name


def _under(root: str, hierarchy: Pairs) -> Pairs:
    children: dict[str, list[tuple[str, str]]] = {}
    for pair in hierarchy:
        children.setdefault(_letters(pair[0]), []).append(pair)
    pairs = children.pop(_letters(root), [])
    for _, child in pairs:  # the list grows as it is read
        pairs += children.pop(_letters(child), [])
    return [pair for pair in pairs if _letters(pair[1]) != _letters(root)]


def matches(taxonomy: Taxonomy, hierarchy: Pairs) -> dict[str, str]:
    """By key, the hierarchy's name for each topic that it has, in any case, number or alternative spelling."""
    exact = {name.casefold(): name for pair in sorted(hierarchy) for name in pair}
    found = {each.key: exact.pop(each.label.casefold()) for each in taxonomy.topics if each.label.casefold() in exact}
    free = {_letters(name): name for name in exact.values()}
    for topic in taxonomy.topics:
        for letters in map(_letters, (topic.label, *topic.alternatives)):
            if topic.key not in found and letters in free:
                found[topic.key] = free.pop(letters)
    return found


def respelled_edges(taxonomy: Taxonomy, hierarchy: Pairs) -> list[tuple[str, str]]:
    names = matches(taxonomy, hierarchy)
    topics = tuple(replace(topic, label=names.get(topic.key, topic.label)) for topic in taxonomy.topics)
    return replace(taxonomy, topics=topics).edges()


def score_against(taxonomy: Taxonomy, hierarchy: Pairs) -> TreeScore:
    return score_tree(respelled_edges(taxonomy, hierarchy), hierarchy)
