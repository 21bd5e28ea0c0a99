"""The scale of levels, the language, and levelling against another corpus."""

from functools import partial

import numpy as np
import streamlit as st

from textstrata.core.corpus.report import counted
from textstrata.core.levels.corrections import LONGEST_LEVEL
from textstrata.core.levels.languages import available_languages
from textstrata.ui import controls, shell, state
from textstrata.ui.levels import markup
from textstrata.ui.levels.items import Action, Item, show_items
from textstrata.ui.levels.screen import LevelScreen

_NAMED = (
    "ar Arabic|bg Bulgarian|bn Bengali|ca Catalan|cs Czech|da Danish|de German|el Greek|en English|es Spanish"
    "|fa Persian|fi Finnish|fil Filipino|fr French|he Hebrew|hi Hindi|hu Hungarian|id Indonesian|is Icelandic"
    "|it Italian|ja Japanese|ko Korean|lt Lithuanian|lv Latvian|mk Macedonian|ms Malay|nb Norwegian|nl Dutch|pl Polish"
    "|pt Portuguese|ro Romanian|ru Russian|sh Serbo-Croatian|sk Slovak|sl Slovenian|sv Swedish|ta Tamil|tr Turkish"
    "|uk Ukrainian|ur Urdu|vi Vietnamese|zh Chinese"
)
LANGUAGES = dict(entry.split() for entry in _NAMED.split("|"))


def scale_tab(screen: LevelScreen) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        _scale(screen)
    with right:
        _reference(screen)
        _language(screen)
        groups = screen.study.leveller.analysis.groups
        if related := int((np.bincount(groups)[groups] > 1).sum()):
            found = f"{related:,} of the {len(groups):,} texts have another version here."
            st.html(markup.heading("Versions of one article", f"{found} Comparing them can sharpen their levels."))
            controls.choice("levels.versions", {"auto": "Use them if it helps", "never": "Never use them"})


def _scale(screen: LevelScreen) -> None:
    labels, editable = screen.study.given, not screen.study.borrowed
    names = list(labels.names)
    if not editable:
        origin = "The scale is the reference corpus's."
    elif not names:
        origin = "There are no levels yet. Add them here in order, or type them as you label texts."
    elif screen.corrections.order:
        origin = "The order is yours."
    elif labels.order_is_measured:
        origin = (
            "These names have no known order, so they are ordered by how hard their texts measure. Please check it."
        )
    else:
        origin = "The order comes from the names."
    st.html(markup.heading("Levels, easiest first", origin))

    def store(order: list[str]) -> None:
        screen.correct(lambda stored: stored.with_order(order))

    def actions(rank: int) -> list[Action]:
        name, rest = names[rank], names[:rank] + names[rank + 1 :]
        up, down = (partial(store, [*rest[:to], name, *rest[to:]]) for to in (rank - 1, rank + 1))
        return [
            Action("↑", f"Make {name} easier", up if rank else None),
            Action("↓", f"Make {name} harder", down if rank < len(rest) else None),
            Action("✕", f"Remove {name}, if no text has it", None if labels.counts[rank] else partial(store, rest)),
        ]

    items = [
        Item(name, _use(int(labels.counts[rank])), " ", screen.colours[rank], actions=actions(rank) if editable else ())
        for rank, name in enumerate(names)
    ]
    show_items(items, key="scale")
    if not editable:
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.text_input(
            "New level",
            max_chars=LONGEST_LEVEL,
            placeholder="Add a level, and press Enter",
            label_visibility="collapsed",
            **controls.bound("new-level", "", lambda name: store([*names, name])),
        )
        if screen.corrections.order:
            st.button("Automatic order", on_click=partial(store, []), help="Also drops the levels that no text has.")
        elif labels.order_is_measured and len(names) > 1:
            st.button("This order is right", on_click=partial(store, names), help="Keeps it as you add labels.")


def _use(count: int) -> str:
    return counted(count, "known text") if count else "no known texts yet, so it cannot be recognised"


def _reference(screen: LevelScreen) -> None:
    names = {entry.key: entry.name for entry in shell.workspace().entries() if entry.key != screen.key}
    st.html(markup.heading("Level against another corpus", "Borrow the scale and known levels of a labelled corpus."))
    chosen = state.view().get("against")
    st.selectbox(
        "Reference corpus",
        list(names),
        index=None,
        format_func=names.__getitem__,
        placeholder="None: use this corpus's own levels",
        label_visibility="collapsed",
        **controls.bound("against", chosen if chosen in names else None),
    )


def _language(screen: LevelScreen) -> None:
    names = {code: LANGUAGES.get(code, code) for code in available_languages()}
    code = screen.study.leveller.analysis.language
    st.html(markup.heading("Language", "It decides how words are split, and which of them are rare."))
    st.selectbox(
        "Language",
        sorted(names, key=names.__getitem__),
        index=None,
        format_func=names.__getitem__,
        placeholder=f"Detected: {names[code]}",
        label_visibility="collapsed",
        **controls.bound("language", code if state.view().get("language") else None),
    )
