"""What the parts of the Reading levels screen work on: the open corpus, levelled as the view says."""

from collections.abc import Callable
from dataclasses import dataclass

import pyarrow.compute as pc
import streamlit as st

from textstrata.core.corpus.arrays import string
from textstrata.core.corpus.model import Corpus
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.pipeline import Leveller
from textstrata.core.levels.positions import positions
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.levels.study import Corrections, LevelStudy, is_fully_labelled, study_levels
from textstrata.core.view import View
from textstrata.ui import caches, controls, shell, state, text
from textstrata.ui.levels.scene import Nodes


@dataclass(frozen=True, eq=False)
class LevelScreen:
    key: str
    study: LevelStudy
    nodes: Nodes
    corrections: Corrections

    @property
    def selected(self) -> int | None:
        """The row of the selected text."""
        wanted = state.view().get("text")
        row = pc.index(self.study.corpus.table["id"], string(wanted)).as_py() if wanted else -1
        return row if row >= 0 else None

    def select(self, row: int | None) -> None:
        state.change({"text": None if row is None else self.study.corpus.record(row)["id"]})

    def correct(self, change: Callable[[Corrections], Corrections]) -> None:
        """Store a change to the labels. It applies to what is stored now, which another browser may have added to."""
        with text.errors_shown():
            shell.workspace().update(
                self.key, "labels", lambda stored: change(Corrections.from_stored(stored)).to_stored()
            )


def open_screen(key: str, corpus: Corpus, view: View) -> LevelScreen:
    workspace, language = shell.workspace(), view.get("language") or None
    cache = workspace.cache_folder(key) / "levels"

    def prepare() -> tuple[Leveller, Nodes]:
        with text.progress_bar() as progress:
            analysis = analyse(corpus, language=language, cache=cache, progress=progress)
            return Leveller(analysis), Nodes.of(corpus, positions(analysis, cache))

    leveller, nodes = caches.shared(("levels", str(cache), corpus.digest, language or ""), prepare)
    corrections = Corrections.from_stored(workspace.load(key, "labels"))
    study = study_levels(
        leveller, view.settings(LevelSettings), corrections=corrections, share=view.value("share") / 100
    )
    return LevelScreen(key, study, nodes, corrections)


def sidebar(corpus: Corpus) -> None:
    with st.sidebar:
        controls.choice("levels.method")
        controls.slider("levels.beta")
        controls.slider("levels.k")
        if is_fully_labelled(corpus):
            controls.slider("share")
        if not state.presenting():
            controls.choice("levels.propagation", labelled=True)
