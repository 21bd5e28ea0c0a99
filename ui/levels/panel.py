"""The panel beside the graph: one text, its level, the reasons, and the control that sets it."""

from functools import partial

import numpy as np
import regex
import streamlit as st

from textstrata.core.levels.explanation import Explanation
from textstrata.core.levels.highlights import highlight, long_sentence
from textstrata.ui import components, controls, text
from textstrata.ui.levels import markup, pasting
from textstrata.ui.levels.items import show_items
from textstrata.ui.levels.labelling import proposed
from textstrata.ui.levels.neighbourhood import CENTRE, neighbourhood
from textstrata.ui.levels.screen import LevelScreen

MOST_PULLS = 5
MOST_CHARACTERS = 20_000
WRAPPED_LINE = regex.compile(r"(?<=\S) *\r?\n *(?=\p{Ll})")


def panel(screen: LevelScreen, found: Explanation) -> None:
    with st.container(key="text-panel"):
        _navigation(screen, found.row)
        st.html(_verdict(screen, found))
        if found.row is not None and found.row < screen.study.size and screen.takes_labels:
            _level_control(screen, found.row)
        parts = {"Text": _text, "Why": _reasons, "Neighbours": _neighbours}
        controls.tabs("part", {title: partial(part, screen, found) for title, part in parts.items()})


def _navigation(screen: LevelScreen, row: int | None) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        back = pasting.forget if row is None else partial(screen.select, None)
        st.button("Back", icon=":material/arrow_back:", type="tertiary", on_click=back)
        if row is not None and len(rows := proposed(screen)) > (row in rows):
            following = rows[(rows.index(row) + 1) % len(rows)] if row in rows else rows[0]
            st.button(
                "Next text to label",
                icon=":material/arrow_forward:",
                icon_position="right",
                type="tertiary",
                on_click=partial(screen.select, following),
            )


def _verdict(screen: LevelScreen, found: Explanation) -> str:
    study, row, rank = screen.study, found.row, found.predicted
    names, title = study.given.names, "The text you pasted" if row is None else screen.name(row)
    if row is not None and study.levelling.labels.known[row]:
        doubts = "".join(
            markup.caption(f"Check this level: its wording and neighbours point to {names[suspect.suggested]}.")
            for suspect in screen.suspects
            if suspect.row == row
        )
        return markup.verdict(title, names[rank], _source(screen, row), screen.colours[rank]) + doubts
    if not found.values["words"]:
        return markup.verdict(title, "Cannot tell", "it has no words")
    if not study.is_levelled:
        return markup.verdict(title, f"Harder than {found.harder_than:.0%}", "of your texts")
    held = f" · held-back level: {names[study.given.ranks[row]]}" if row is not None and study.given.known[row] else ""
    bars = markup.chances(names, screen.colours, found.probabilities)
    if found.unsure:
        cause = _doubt(screen, found) if found.doubtful else "No level is clearly ahead."
        return markup.verdict(title, "Cannot tell", f"best guess {names[rank]}{held}") + bars + markup.caption(cause)
    likely = f"{markup.percent(found.probabilities[rank])} likely{held}"
    return markup.verdict(title, names[rank], likely, screen.colours[rank]) + bars


def _doubt(screen: LevelScreen, found: Explanation) -> str:
    typical = np.median(screen.study.leveller.analysis.feature("words")[screen.study.levelling.labels.known])
    if found.values["words"] < typical / 2:
        return f"It is short for a safe answer: the typical known text has {typical:,.0f} words."
    return "It is too unlike the known texts, and may be in another language."


def _source(screen: LevelScreen, row: int) -> str:
    record = screen.study.corpus.record(row)
    if row >= screen.study.size:
        return "known, from the reference corpus"
    if record["id"] not in screen.corrections.levels:
        return "known, from the file"
    return f"set by you; the file says {record['level']}" if record["level"] else "set by you"


def _level_control(screen: LevelScreen, row: int) -> None:
    labels, record = screen.study.levelling.labels, screen.study.corpus.record(row)
    level = labels.names[labels.ranks[row]] if labels.known[row] else None
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.selectbox(
            "Level",
            labels.names,
            index=None,
            placeholder="Set its level: choose or type one" if labels.names else "Type its level, such as B1 or 3",
            accept_new_options=not screen.study.borrowed,
            label_visibility="collapsed",
            **controls.bound(f"level-of-{row}", level, partial(screen.set_level, row)),
        )
        if record["level"] and record["id"] in screen.corrections.levels:
            restore = partial(screen.correct, lambda stored: stored.without(record["id"]))
            st.button("Undo", help="Go back to the level in the file.", on_click=restore)


def _text(screen: LevelScreen, found: Explanation) -> None:
    analysis, values = screen.study.leveller.analysis, found.values
    most_words = long_sentence(analysis)
    shown = WRAPPED_LINE.sub(" ", found.text[:MOST_CHARACTERS])
    st.html(markup.passage(highlight(shown, analysis.language, most_words), most_words))
    facts = [f"{values['words']:,.0f} words"]
    if len(found.text) > MOST_CHARACTERS:
        facts.append("only the opening is shown")
    if found.row is not None and found.row < screen.study.size:
        facts.append(f"id {screen.study.corpus.record(found.row)['id']}")
    text.show(" · ".join(facts), "caption")


def _reasons(screen: LevelScreen, found: Explanation) -> None:
    study = screen.study
    if found.standouts:
        st.html(markup.heading("What stands out") + markup.standouts(found.standouts))
    else:
        st.html(markup.heading("What stands out", "Nothing: it is close to your typical text on every measure."))
    if found.values["words"]:
        grade = f"Flesch-Kincaid, for reference: US grade {max(found.values['flesch_kincaid'], 0):.1f}."
        english = study.leveller.analysis.language == "en"
        text.show(grade if english else "Flesch-Kincaid grades are defined for English only.", "caption")
    if not study.is_levelled:
        return
    if found.prior is not None:
        best = int(np.argmax(found.prior))
        alone = f"Its own wording suggests {study.given.names[best]} ({markup.percent(found.prior[best])})."
    else:
        alone = "The published method listens to the graph alone."
    reach = "These pull on it most:" if found.pulls else "No known text is within its reach in the graph."
    st.html(markup.heading("Known texts that pull it", f"{alone} {reach}"))
    items = [
        screen.item(
            pull.row,
            f"{pull.share:.0%} of the pull · {'linked directly' if pull.steps == 1 else f'{pull.steps} links away'}",
        )
        for pull in found.pulls[:MOST_PULLS]
    ]
    show_items(items, key="pulls")


def _neighbours(screen: LevelScreen, found: Explanation) -> None:
    components.network(
        neighbourhood(screen, found),
        key="neighbourhood",
        on_select=lambda row: None if row == CENTRE else screen.select(row),
    )
    text.show("A line's colour says how the texts are alike. ◆ is a known text.", "caption")
