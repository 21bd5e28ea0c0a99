"""Text on the page. Streamlit's captions, alerts and labels render Markdown and fetch images; these never do."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from textstrata.core.errors import InputError
from textstrata.core.progress import Progress

Style = Literal["plain", "title", "finding", "caption", "note", "success", "error"]


def show(text: str, style: Style = "plain") -> None:
    role = ' role="alert"' if style == "error" else ""
    st.html(f'<p class="ts-{style}"{role}>{escape(text)}</p>')


def notes(texts: Iterable[str]) -> None:
    for text in texts:
        show(text, "note")


@contextmanager
def errors_shown() -> Iterator[None]:
    """Turn bad input inside the block into its message."""
    try:
        yield
    except InputError as error:
        show(str(error), "error")


@contextmanager
def faults_shown() -> Iterator[None]:
    """Log a bug and say so. Unlike Streamlit's own handling, this leaves the sidebar's Reset within reach."""
    try:
        yield
    except Exception:
        logging.getLogger("textstrata").exception("A screen could not be drawn")
        advice = "This is a fault in TextStrata; the server's log has the details. Your data is safe. Try Reset."
        st.exception(RuntimeError(advice))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that appears only if the block reports, and goes when it ends."""
    place = st.empty()

    def report(share: float, activity: str) -> None:
        with place.container():
            show(activity, "caption")
            st.progress(min(max(share, 0.0), 1.0))

    try:
        yield report
    finally:
        place.empty()
