"""One set of colours for every picture, readable on light and dark backgrounds."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256

from plotly.colors import sample_colorscale

ACCENT = "#2389a8"
CONTRAST = "#e08a00"
NEUTRAL = "#8894a0"
# Paul Tol's muted and vibrant schemes, which colour-blind readers can tell apart.
BRANCHES = (
    "#0077bb",
    "#ee7733",
    "#009988",
    "#cc6677",
    "#7a6fd0",
    "#c9b030",
    "#33bbee",
    "#aa4499",
    "#3f9b47",
    "#cc3311",
    "#999933",
    "#ee3377",
    "#6699cc",
    "#a5693f",
    "#44bb99",
)


@cache
def level_colours(count: int) -> tuple[str, ...]:
    """Light for easy to dark for hard. Viridis keeps its order in greyscale and for colour-blind readers."""
    return tuple(sample_colorscale("Viridis", [0.97 - 0.8 * rank / max(count - 1, 1) for rank in range(count)]))


def branch_colours(keys: Sequence[str]) -> dict[str, str]:
    """Each branch prefers a colour picked by its name, so most keep theirs when a slider reorders them."""
    colours: dict[str, str] = {}
    free: list[str] = []
    for key in keys:
        free = free or list(BRANCHES)
        colours[key] = max(free, key=lambda colour: sha256(f"{key}{colour}".encode()).digest())
        free.remove(colours[key])
    return colours
