"""One taxonomy as a user sees it: the tree that a view asks for, with their curation applied."""

from collections.abc import Sequence
from dataclasses import replace

from textstrata.core.corpus.report import counted
from textstrata.core.taxonomy.browsing import spans_corpus, subtopics
from textstrata.core.taxonomy.curation import Curation
from textstrata.core.taxonomy.editing import apply_edits
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.tree import Taxonomy
from textstrata.core.taxonomy.words import normalise
from textstrata.core.view import View

SUGGESTIONS = 8
LARGEST_SEARCH = 3_000  # records; a corpus this small is usually one literature search, and has its subject already
UNCURATED = Curation()


def uses_terms(view: View, curation: Curation) -> bool:
    return bool(curation.terms) and view.get("terms") != "off"


def query_of(taxonomist: Taxonomist, view: View, curation: Curation = UNCURATED) -> str:
    """The view's query, where "" is the overview. Without one, a large corpus gets one that suits both methods."""
    if "query" in view.values or uses_terms(view, curation) or len(taxonomist.index.corpus) <= LARGEST_SEARCH:
        return view.get("query")
    suggested, published = taxonomist.suggestions(SUGGESTIONS), taxonomist.index.topics("published")
    return next((each for each in suggested if published.find(each) is not None), "")


def trail_of(view: View) -> list[str]:
    """The queries from which the user re-rooted, first to last."""
    return view.get("trail").splitlines()


def rerooted(view: View, query: str, trail: Sequence[str] = ()) -> View:
    steps = "".join(f"{step}\n" for step in trail)
    return view.changed({"query": " ".join(query.split()), "trail": steps or None, "topic": None})


def gone_back(view: View, step: int) -> View:
    """The view at a step of its trail, with the topic selected from which the user went on."""
    queries = [*trail_of(view), view.get("query")]
    return rerooted(view, queries[step], queries[:step]).changed({"topic": " ".join(normalise(queries[step + 1]))})


def unedited_taxonomy(taxonomist: Taxonomist, view: View, curation: Curation = UNCURATED) -> Taxonomy:
    """The method's own tree, from the user's terms or without their stop phrases."""
    settings, query = view.settings(TaxonomySettings), query_of(taxonomist, view, curation)
    if uses_terms(view, curation):
        return taxonomist.build([*trail_of(view), query][0], settings, terms=curation.terms)
    renamed = [edit for edit in curation.edits if edit.kind == "rename"]
    if keys := [edit.topic for edit in renamed if normalise(edit.target_label) == normalise(query) and query.strip()]:
        mined = taxonomist.index.topics(settings.method)
        if mined.find(query) is None and (found := mined.find(keys[-1])) is not None:
            query = mined.labels[found]  # a topic also answers to the name that the user gave it
    return taxonomist.build(query, settings, stop_phrases=curation.stop_phrases)


def curated_taxonomy(taxonomist: Taxonomist, view: View, curation: Curation = UNCURATED) -> Taxonomy:
    """The tree that the Taxonomy screen shows. Raises NoTree if there is none."""
    tree = unedited_taxonomy(taxonomist, view, curation)
    if uses_terms(view, curation):
        tree = apply_edits(tree, curation.edits)
        tree = _branch(tree, view.get("query")) if trail_of(view) else tree
    else:
        tree = apply_edits(tree, curation.edits, taxonomist.index.topics(tree.settings.method))
    if not tree.topics:
        raise NoTree(f"Your edits and settings leave no topic under “{tree.root}”.")
    return tree


def _branch(tree: Taxonomy, name: str) -> Taxonomy:
    """A term list cannot grow new topics, so re-rooting it shows one of its branches."""
    top = next((topic for topic in tree.topics if name in (topic.label, *topic.alternatives)), None)
    if top is None:
        raise NoTree(f"“{name}” is not in the tree of your terms.")
    places = [tree.topics.index(topic) for topic in subtopics(tree, top)]
    topics = [tree.topics[at] for at in places]
    return replace(
        tree,
        root=top.label,
        topics=tuple(replace(topic, parent=None) if topic.parent == top.key else topic for topic in topics),
        query_documents=top.documents,
        graph=tree.graph[places][:, places],
    )


def percent(share: float) -> str:
    """Only all is 100%."""
    return f"{min(share, 0.99) if share < 1 else 1:.0%}"


def finding(taxonomy: Taxonomy) -> str:
    """The result in one plain sentence."""
    branches = sum(topic.parent is None for topic in taxonomy.topics)
    papers, share = counted(len(taxonomy.query_documents), "paper"), taxonomy.coverage
    scope = f"all {papers}" if spans_corpus(taxonomy) else f"the {papers} on “{taxonomy.root}”"
    return (
        f"{counted(len(taxonomy.topics), 'topic')} in {counted(branches, 'branch', 'branches')} "
        f"cover{'s' * (len(taxonomy.topics) == 1)} {percent(share)} of {scope}."
    )
