"""Where a teacher's time is best spent: texts to label next, and known levels to check."""

from functools import lru_cache, partial

import numpy as np
import streamlit as st

from textstrata.core.levels.analysis import Analysis
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.proposals import propose
from textstrata.ui.levels import markup
from textstrata.ui.levels.items import Action, show_items
from textstrata.ui.levels.screen import LevelScreen

LISTED = 8
EXTREMES = 3


def proposed(screen: LevelScreen) -> tuple[int, ...]:
    study = screen.study
    return _proposed(study.leveller.analysis, study.levelling.labels, study.size) if screen.takes_labels else ()


@lru_cache(4)
def _proposed(analysis: Analysis, labels: Labels, size: int) -> tuple[int, ...]:
    return tuple(propose(analysis, labels.known, LISTED, among=np.arange(len(labels.known)) < size).tolist())


def labelling_tab(screen: LevelScreen) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        _proposals(screen)
    with right:
        _suspects(screen)


def _proposals(screen: LevelScreen) -> None:
    rows, levelling = proposed(screen), screen.study.levelling
    reason = "Their levels would say most about the others. Click one to read it and set its level."
    if len(screen.study.hidden):
        reason = "Of the held-back levels, these would say most about the others. Click a text to read it."
    if not rows:
        reason = "Every text has a level." if screen.takes_labels else "Stop using the reference to set levels again."
    st.html(markup.heading("Texts that would help most", reason))

    def detail(row: int) -> str:
        words = f"{screen.study.leveller.analysis.feature('words')[row]:,.0f} words"
        if not screen.study.is_levelled:
            return f"{words} · harder than {(levelling.score < levelling.score[row]).mean():.0%} of your texts"
        sureness = "cannot tell" if levelling.unsure[row] else f"{markup.percent(levelling.confidence[row])} likely"
        return f"{words} · {sureness}"

    show_items([screen.item(row, detail(row)) for row in rows], key="proposals")


def _suspects(screen: LevelScreen) -> None:
    study, suspects = screen.study, screen.suspects
    if not study.is_levelled:
        reason = "Once two levels have texts, known levels that look wrong are listed here."
    elif not suspects:
        reason = "None to check. A known level is listed here if its text's wording and neighbours contradict it."
    else:
        shown = f"the {LISTED} most doubtful of {len(suspects):,}" if len(suspects) > LISTED else "worth a second look"
        reason = f"Their wording and neighbours point to another level: {shown}."
    st.html(markup.heading("Suspect levels", reason))
    items = []
    for suspect in suspects[:LISTED]:
        name = study.given.names[suspect.suggested]
        accept = Action("Change", f"Change its level to {name}", partial(_change, screen, suspect.row, name))
        keep = Action("Keep", "Keep its level, and take it off this list", partial(screen.confirm, suspect.row))
        items.append(screen.item(suspect.row, f"reads like {name}", accept, keep))
    show_items(items, key="suspects")


def _change(screen: LevelScreen, row: int, level: str) -> None:
    screen.set_level(row, level)
    screen.select(row)
    st.toast("Changed. The text is open beside the graph, where you can change it back.")


def first_steps(screen: LevelScreen) -> None:
    """What stands beside the graph until two levels have a text."""
    st.html(markup.heading("Give a few texts a level", "Use any scale. With two levels known, every text gets one."))
    if rows := proposed(screen):
        st.button("Start labelling", type="primary", on_click=partial(screen.select, rows[0]))
    analysis = screen.study.leveller.analysis
    words, lengths = analysis.feature("words"), analysis.feature("sentence_length")
    order = [int(row) for row in np.lexsort((analysis.precedence, screen.study.levelling.score)) if words[row]]
    count = min(EXTREMES, len(order) // 2)
    for title, ends in ("Easiest", order[:count]), ("Hardest", order[::-1][:count]):
        if ends:
            st.html(markup.heading(title))
        details = [f"{words[row]:,.0f} words, {lengths[row]:.0f} to a sentence" for row in ends]
        show_items([screen.item(row, detail) for row, detail in zip(ends, details, strict=True)], key=title.lower())
