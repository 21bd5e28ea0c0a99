"""The HTML of an explanation. Everything that comes from the user is escaped here."""

from collections.abc import Sequence
from html import escape
from itertools import groupby

import numpy as np

from textstrata.core.levels.explanation import Standout
from textstrata.core.levels.highlights import RARE_ONCE_IN, Piece

MOST_CHANCES = 7


def notes(texts: Sequence[str]) -> str:
    """Notes in one line, which opens to show them all."""
    count = f"<b>{len(texts)} notes.</b> " if len(texts) > 1 else ""
    rest = "".join(f"<p>{escape(each)}</p>" for each in texts[1:])
    return f'<details class="ts-notes"><summary>{count}{escape(texts[0])}</summary>{rest}</details>'


def caption(text: str) -> str:
    return f'<p class="ts-caption">{escape(text)}</p>'


def heading(title: str, explanation: str = "") -> str:
    return f'<p class="ts-heading">{escape(title)}</p>{caption(explanation)}'


def verdict(title: str, level: str, detail: str, colour: str = "") -> str:
    dot = f'<i class="ts-dot" style="background:{colour}"></i>' if colour else ""
    return (
        f'<p class="ts-heading ts-clamped" dir="auto">{escape(title)}</p>'
        f'<p class="ts-verdict"><b>{dot}{escape(level)}</b> <span>{escape(detail)}</span></p>'
    )


def chances(names: Sequence[str], colours: Sequence[str], probabilities: np.ndarray) -> str:
    """A bar for each level, easiest first. A long scale shows only its likeliest levels."""
    bars = "".join(
        f'<div title="{escape(names[rank])}"><span>{escape(names[rank])}</span><span class="ts-track">'
        f'<i style="width:{probabilities[rank]:.1%};background:{colours[rank]}"></i></span>'
        f"<span>{percent(probabilities[rank])}</span></div>"
        for rank in np.sort(np.argsort(-probabilities, kind="stable")[:MOST_CHANCES])
    )
    return f'<div class="ts-chances">{bars}</div>'


def percent(probability: float) -> str:
    """Never 100%, which would claim certainty."""
    return f"{min(probability, 0.99):.0%}"


def passage(pieces: Sequence[Piece], most_words: int) -> str:
    parts = []
    for is_long, run in groupby(pieces, key=lambda piece: piece.in_long_sentence):
        inner = "".join(f"<mark>{escape(each.text)}</mark>" if each.rare else escape(each.text) for each in run)
        parts.append(f'<span class="ts-long">{inner}</span>' if is_long else inner)
    return (
        f'<p class="ts-caption"><mark>Rare word</mark>: under 1 in {RARE_ONCE_IN:,}.&ensp;'
        f'<span class="ts-long">Long sentence</span>: over {most_words} words.</p>'
        f'<p class="ts-reading" dir="auto">{"".join(parts)}</p>'
    )


def standouts(found: Sequence[Standout]) -> str:
    return f'<div class="ts-standouts">{"".join(map(_standout, found))}</div>'


def _standout(each: Standout) -> str:
    def spelled(value: float) -> str:
        if each.feature.unit == "share":
            return f"{value:.1%}" if 0 < value < 0.1 else f"{value:.0%}"
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    way, name = "harder" if each.harder else "easier", each.feature.description
    place = f"{'Higher' if each.value > each.typical else 'Lower'} than in {percent(each.beyond)} of the texts"
    return (
        f'<span class="ts-{way}">{way}</span><div>{escape(name[0].upper() + name[1:])}: <b>{spelled(each.value)}</b>'
        f"<small>{place}; {spelled(each.typical)} is typical.</small></div>"
    )
