"""What the parts of the Reading levels screen work on: the open corpus, levelled as the view says."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import pyarrow.compute as pc
import streamlit as st

from textstrata.core.corpus.arrays import string
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.scale import level_key
from textstrata.core.errors import InputError
from textstrata.core.levels.corrections import Corrections
from textstrata.core.levels.positions import positions
from textstrata.core.levels.study import LevelStudy, is_fully_labelled
from textstrata.core.levels.subject import Subject
from textstrata.core.levels.suspects import Suspect, find_suspects
from textstrata.core.view import View
from textstrata.ui import caches, controls, shell, state, text
from textstrata.ui.levels import scrolling
from textstrata.ui.levels.items import Action, Item
from textstrata.ui.levels.scene import Nodes
from textstrata.ui.palette import level_colours

LONGEST_NAME = 120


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

    @property
    def takes_labels(self) -> bool:
        """False while the corpus's own levels are set aside for those of a reference."""
        return not self.study.sets_own_levels_aside

    @cached_property
    def colours(self) -> tuple[str, ...]:
        return level_colours(len(self.study.given.names))

    @cached_property
    def suspects(self) -> tuple[Suspect, ...]:
        return find_suspects(self.study, self.corrections.confirmed)

    def select(self, row: int | None) -> None:
        state.change({"text": None if row is None else self.study.corpus.record(row)["id"]})

    def open(self, row: int) -> None:
        """Select a text from further down the page."""
        self.select(row)
        scrolling.reveal("beside")

    def name(self, row: int) -> str:
        """A text's title, or else its opening words."""
        record = self.study.corpus.record(row)
        return " ".join((record["title"] or record["text"] or record["id"])[:LONGEST_NAME].split())

    def item(self, row: int, detail: str, *actions: Action) -> Item:
        """A text for a list, with the level that the graph shows for it."""
        levelling, rank = self.study.levelling, self.study.levelling.predicted[row]
        level, colour = (levelling.labels.names[rank], self.colours[rank]) if self.study.is_levelled else ("", "")
        return Item(self.name(row), detail, level, colour, row == self.selected, partial(self.open, row), actions)

    def correct(self, change: Callable[[Corrections], Corrections]) -> None:
        """Store a change to the labels. It applies to what is stored now, which another browser may have added to."""
        with text.errors_shown():
            shell.workspace().update(
                self.key, "labels", lambda stored: change(Corrections.from_stored(stored)).to_stored()
            )

    def confirm(self, row: int) -> None:
        self.correct(lambda stored: stored.confirming(self.study.corpus.record(row)["id"]))

    def set_level(self, row: int, level: str | None) -> None:
        """Set a text's level, spelled as on the scale if it is there already, or clear it."""
        record, key = self.study.corpus.record(row), level_key(level)
        name = next((each for each in self.study.given.names if level_key(each) == key), level or "")
        if key or record["level"]:
            self.correct(lambda stored: stored.with_level(record["id"], name))
        else:
            self.correct(lambda stored: stored.without(record["id"]))


def open_screen(key: str, corpus: Corpus, view: View) -> LevelScreen:
    workspace, against = shell.workspace(), view.get("against")
    cache = workspace.cache_folder(key) / "levels"

    def prepare() -> tuple[Subject, Nodes]:
        with text.progress_bar() as progress:
            subject = Subject.open(corpus, view, workspace, cache=cache, progress=progress)
            analysis = subject.leveller.analysis
            return subject, Nodes.of(analysis.corpus, positions(analysis, None if against else cache))

    reference = (str(workspace.cache_folder(against)), json.dumps(workspace.load(against, "labels"))) if against else ()
    subject, nodes = caches.shared(("levels", str(cache), corpus.digest, view.get("language"), *reference), prepare)
    corrections = Corrections.from_stored(workspace.load(key, "labels"))
    return LevelScreen(key, subject.study(view, corrections), nodes, corrections)


def open_usable_screen(key: str, corpus: Corpus) -> LevelScreen:
    """A language or reference that cannot be used is named and dropped, as its control is on the screen itself."""
    for name in "against", "language":
        if state.view().get(name):
            try:
                return open_screen(key, corpus, state.view())
            except InputError as error:
                text.show(str(error), "error")
                state.change({name: None})
    return open_screen(key, corpus, state.view())


def offer_held_back(study: LevelStudy, consequence: str) -> None:
    """Holding labels back tests the method. Someone who came for its answers wants them all used."""
    if len(study.hidden):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Use every known level", on_click=state.change, args=({"share": 100},))
            text.show(f"{len(study.hidden):,} levels are held back, to test the method. {consequence}", "caption")


def sidebar(corpus: Corpus) -> None:
    with st.sidebar:
        controls.choice("levels.method")
        controls.slider("levels.beta")
        controls.slider("levels.k")
        if is_fully_labelled(corpus) and not state.view().get("against"):
            controls.slider("share")
        if not state.presenting():
            controls.choice("levels.propagation", labelled=True)
