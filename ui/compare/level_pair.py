"""Two levellings side by side: both graphs on one layout, and the texts whose level changed."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from textstrata.core.levels.differences import LevelChanges, hidden_predictions, level_changes
from textstrata.core.levels.study import LevelStudy
from textstrata.core.view import View
from textstrata.ui import components, state, text
from textstrata.ui.compare import parts, pins
from textstrata.ui.levels.scene import level_scene
from textstrata.ui.levels.screen import LevelScreen

MOST_LISTED = 2000
HEIGHT = "max(260px, 100vh - 460px)"


def show(open_screen: Callable[[View], LevelScreen]) -> None:
    pair = pins.Pair.of(state.view(), "levels")
    before, after = open_screen(pair.before), open_screen(pair.after)
    changes = level_changes(before.study.levelling, after.study.levelling)
    if not after.study.is_levelled:
        pins.heading(pair, "No text can change level until two levels are known.")
        text.show("Give a few texts their level on the Reading levels screen.", "caption")
    else:
        pins.heading(pair, pair.finding(changes.summary()))
        text.show(f"{_directions(changes)}{_accuracies(before.study, after.study)}")
    selected, replay = after.selected, state.view().number("replay")
    for column, side, title, screen in zip(
        st.columns(2), ("before", "after"), pair.titles, (before, after), strict=True
    ):
        study, nodes = screen.study, screen.nodes
        focus = [] if selected is None else [nodes.focus(selected, study.levelling.graphs["merged"])]
        scene = level_scene(nodes, study, height=HEIGHT, round=replay, focus=focus, changed=changes.changed)
        with column:
            text.show(title, "title")
            components.graph(scene, key=f"graph-{side}", on_select=after.select, on_round=_replay)
    if changes.changed.any():
        _changed_texts(pair, before.study, after, changes)


def _replay(round: int | None) -> None:
    state.change({"replay": round})


def _directions(changes: LevelChanges) -> str:
    harder, easier = (changes.steps > 0).sum(), (changes.steps < 0).sum()
    return f"{harder:,} harder and {easier:,} easier. " if harder + easier else ""


def _accuracies(before: LevelStudy, after: LevelStudy) -> str:
    old, new = hidden_predictions(before, after)
    if not len(new.rows) or (old.predicted == new.predicted).all():
        return ""
    if after.corpus.synthetic:
        return "Accuracy on this model-written sample means nothing, so it is left out."
    gain = new.gain_over(old)
    verdict = "within the noise" if gain.low <= 0 <= gain.high else f"a real {'gain' if gain.value > 0 else 'loss'}"
    return (
        f"On {len(new.rows):,} hidden labels, accuracy goes from {old.accuracy:.1%} to {new.accuracy:.1%}: "
        f"{verdict} (95% interval {100 * gain.low:+.1f} to {100 * gain.high:+.1f} points)."
    )


def _changed_texts(pair: pins.Pair, before: LevelStudy, screen: LevelScreen, changes: LevelChanges) -> None:
    after, changed = screen.study, np.flatnonzero(changes.changed)
    order = np.lexsort((-after.levelling.confidence[changed], -np.abs(changes.steps[changed])))
    rows = changed[order[:MOST_LISTED]].tolist()
    names = np.array(after.given.names)
    old, new = ("Pinned", "Now") if pair.pinned else pair.titles
    columns = {
        "Text": parts.text_names(after.corpus, rows),
        old: names[before.levelling.predicted[rows]].tolist(),
        new: names[after.levelling.predicted[rows]].tolist(),
    }
    if (known := after.given.known[rows]).any():
        columns["Its own label"] = np.where(known, names[after.given.ranks[rows]], "").tolist()
    listed = f"The {len(rows):,} largest changes" if len(rows) < len(changed) else "The changes, largest first"
    text.show(f"{listed}. Click one to find it in both graphs.", "caption")
    parts.listing(columns, key="changed-texts", on_select=lambda at: screen.select(rows[at]))
