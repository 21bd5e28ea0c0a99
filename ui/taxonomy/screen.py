"""What the parts of the Taxonomy screen work on: the open index, and the tree that the view asks for."""

import streamlit as st

from textstrata.core.corpus.model import Corpus
from textstrata.core.taxonomy.index import index_for
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.ui import caches, controls, shell, state, text


def open_taxonomist(key: str, corpus: Corpus) -> Taxonomist:
    cache = shell.workspace().cache_folder(key) / "topics"

    def prepare() -> Taxonomist:
        with text.progress_bar() as progress:
            return Taxonomist(index_for(corpus, cache, progress))

    return caches.shared(("topics", str(cache), corpus.digest), prepare)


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
