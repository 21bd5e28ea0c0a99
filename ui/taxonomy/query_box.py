"""The query box, with suggestions from the corpus and the way back from a re-rooted tree."""

from textstrata.core.taxonomy.curation import Curation
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.study import SUGGESTIONS, gone_back, query_of, rerooted, trail_of, uses_terms
from textstrata.ui import caches, components, state

COMPLETIONS = 1500  # the commonest topics; any other can still be typed


def run_query(query: str) -> None:
    state.replace(rerooted(state.view(), query))


def query_box(taxonomist: Taxonomist, curation: Curation) -> None:
    view = state.view()
    method, trail, index = view.value("taxonomy.method"), trail_of(view), taxonomist.index
    data = {"query": query_of(taxonomist, view, curation), "trail": tuple(trail), "suggestions": (), "topics": ()}
    if not uses_terms(view, curation):  # where the query only names the root
        data["suggestions"] = ("", *taxonomist.suggestions(SUGGESTIONS, method))
        data["topics"] = caches.result(
            ("completions", index.corpus.digest, method), lambda: tuple(index.topics(method).labels[:COMPLETIONS])
        )

    def back(event: dict[str, int]) -> None:
        state.replace(gone_back(view, event["at"]))

    components.mount("query", data, "query-box", {"run": lambda event: run_query(event["query"]), "back": back})
