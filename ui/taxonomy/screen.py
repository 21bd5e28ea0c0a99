"""What the parts of the Taxonomy screen work on: the open index, and the tree that the view asks for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from textstrata.core.corpus.model import Corpus
from textstrata.core.errors import InputError
from textstrata.core.taxonomy.browsing import Catalogue, find_topic
from textstrata.core.taxonomy.curation import Curation, Edit
from textstrata.core.taxonomy.embeddings import chosen_embedder
from textstrata.core.taxonomy.index import index_for
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.study import curated_taxonomy, query_of, uses_terms
from textstrata.core.taxonomy.tree import Taxonomy, Topic
from textstrata.core.topic_levels import DocumentLevels, can_be_levelled
from textstrata.core.view import View
from textstrata.ui import caches, controls, shell, state, text

MESSAGE = "taxonomy-message"


@dataclass(frozen=True, eq=False)
class TaxonomyScreen:
    """`outcome` is the tree, or the reason why there is none."""

    key: str
    taxonomist: Taxonomist
    view: View
    curation: Curation
    outcome: Taxonomy | InputError
    levels: DocumentLevels | None

    @property
    def taxonomy(self) -> Taxonomy:
        assert isinstance(self.outcome, Taxonomy)
        return self.outcome

    @property
    def corpus(self) -> Corpus:
        return self.taxonomist.index.corpus

    @property
    def catalogue(self) -> Catalogue:
        return caches.shared(("catalogue", self.key, self.corpus.digest), lambda: Catalogue(self.corpus))

    @cached_property
    def query(self) -> str:
        return query_of(self.taxonomist, self.view, self.curation)

    @cached_property
    def selected(self) -> Topic:
        """The view's topic or, while the tree lacks that, the first."""
        return find_topic(self.taxonomy, self.view.get("topic")) or self.taxonomy.topics[0]

    def curate(self, change: Callable[[Curation], Curation]) -> None:
        """Store a change. It applies to what is stored now, which another browser may have added to."""
        with refusals():
            shell.workspace().update(self.key, "edits", lambda stored: change(Curation.from_stored(stored)).to_stored())

    def edit(self, edit: Edit, then_select: str | None) -> None:
        self.curate(lambda curation: curation.edited(edit))
        select(then_select)


def select(key: str | None) -> None:
    state.change({"topic": key})


def tell(message: str, style: text.Style) -> None:
    """Keep a callback's message for the headline. Drawn at once, it would move every element, and remount the tree."""
    st.session_state[MESSAGE] = (style, message)


@contextmanager
def refusals() -> Iterator[None]:
    """Turn bad input inside the block into its message."""
    try:
        yield
    except InputError as error:
        tell(str(error), "error")


def open_taxonomist(key: str, corpus: Corpus) -> Taxonomist:
    cache = shell.workspace().cache_folder(key) / "topics"

    def prepare() -> Taxonomist:
        with text.progress_bar() as progress:
            return Taxonomist(index_for(corpus, cache, progress), embedder=chosen_embedder())

    return caches.shared(("topics", str(cache), corpus.digest), prepare)


def open_curation(key: str) -> Curation:
    return Curation.from_stored(shell.workspace().load(key, "edits"))


def open_screen(key: str, corpus: Corpus, view: View) -> TaxonomyScreen:
    taxonomist, curation = open_taxonomist(key, corpus), open_curation(key)
    outcome: Taxonomy | InputError
    try:
        with st.spinner("Looking for your terms in every record") if uses_terms(view, curation) else nullcontext():
            outcome = curated_taxonomy(taxonomist, view, curation)
    except InputError as error:
        outcome = error
    levels = None
    if (view.get("colour") == "level" or view.get("papers") == "easiest") and can_be_levelled(corpus):
        with refusals():
            levels = _open_levels(key, corpus, view)
    return TaxonomyScreen(key, taxonomist, view, curation, outcome, levels)


def _open_levels(key: str, corpus: Corpus, view: View) -> DocumentLevels:
    from textstrata.ui.levels import screen  # slow to import, and most taxonomies never need it

    study = screen.open_screen(key, corpus, view.changed({"share": 100})).study
    return DocumentLevels.of(corpus, study.levelling, study.leveller.analysis.difficulty)


def sidebar(taxonomist: Taxonomist) -> None:
    settings = taxonomist.resolve(state.view().settings(TaxonomySettings))
    ranges = taxonomist.slider_ranges(settings.method)
    with st.sidebar:
        controls.choice("taxonomy.method")
        for name in ("lambda1", "lambda2", "r_max", "k_min", "s_min"):
            controls.slider(f"taxonomy.{name}", value=getattr(settings, name), span=ranges.get(name))
        if not state.presenting():
            controls.section("Size and shape", lambda: _shape_sliders(settings))


def _shape_sliders(settings: TaxonomySettings) -> None:
    for name in ("max_topics", "max_branches", "max_depth"):
        controls.slider(f"taxonomy.{name}")
    if settings.method == "published":
        controls.slider("taxonomy.topics_per_branch")
