"""One line under the sliders on what the last move did, such as "r_max 3 → 5: 41 topics added"."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import streamlit as st

from textstrata.core.parameters import Settings
from textstrata.core.view import PARAMETERS, named_values
from textstrata.ui import text

R = TypeVar("R")


class Changes(Protocol):
    def summary(self) -> str: ...


@dataclass(frozen=True)
class _Last:
    subject: Hashable
    values: Mapping[str, Any]
    result: Any
    line: str


def show(subject: Hashable, result: R, compare: Callable[[R, R], Changes], *settings: Settings) -> bool:
    """Compare `result` with the one before it, and return whether a setting moved. A new `subject` starts afresh."""
    values, line, moves = named_values(*settings), "", []
    last: _Last | None = st.session_state.get("effect")
    if last and last.subject == subject:
        moves = [
            f"{PARAMETERS[name].symbol} {_spelled(last.values[name])} → {_spelled(value)}"
            for name, value in values.items()
            if value != last.values[name]
        ]
        line = f"{', '.join(moves[:3])}: {compare(last.result, result).summary()}" if moves else last.line
    st.session_state.effect = _Last(subject, values, result, line)
    with st.sidebar:
        text.show(line or "Move a slider to see what it changes.", "success" if line else "caption")
    return bool(moves)


def _spelled(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
