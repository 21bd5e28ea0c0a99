"""Heavy objects, shared by all sessions and keyed on content.

Streamlit's cache decorators replay any element drawn inside them, which rules out a progress bar; so the cache holds
an empty slot, and the first session to need it fills it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar

import streamlit as st

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.workspace import Workspace
from textstrata.core.progress import Progress

T = TypeVar("T")


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    value: Any = None


@st.cache_resource(max_entries=24, show_spinner=False)
def _slot(key: tuple[str, ...]) -> _Slot:
    return _Slot()


@st.cache_resource(max_entries=48, show_spinner=False)
def _result_slot(key: tuple[str, ...]) -> _Slot:
    return _Slot()


def shared(key: tuple[str, ...], build: Callable[[], T]) -> T:
    """Build once for everyone who asks with this key."""
    return _filled(_slot(key), build)


def result(key: tuple[str, ...], build: Callable[[], T]) -> T:
    """The same for small results, such as sweeps, which must not push corpora out of the cache."""
    return _filled(_result_slot(key), build)


def _filled(slot: _Slot, build: Callable[[], T]) -> T:
    with slot.lock:
        if slot.value is None:
            slot.value = build()
        return slot.value


def corpus(workspace: Workspace, key: str, progress: Progress) -> Corpus:
    name = next((entry.name for entry in workspace.entries() if entry.key == key), "")  # a rename is a new corpus
    return shared(("corpus", key, name, str(workspace.cache_folder(key))), lambda: workspace.open(key, progress))
