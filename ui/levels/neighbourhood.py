"""One text and its links in the merged graph, as a small pyvis network."""

from typing import Any

import numpy as np

from textstrata.core.levels.explanation import Explanation
from textstrata.ui.levels.scene import colouring
from textstrata.ui.levels.screen import LevelScreen
from textstrata.ui.networks import network
from textstrata.ui.palette import BRANCHES, NEUTRAL, level_colours

CENTRE = -1
MOST_LINKS = 40
ORIGINS = {
    "linguistic": ("Sentence structure (Gl)", BRANCHES[0]),
    "sur": ("Vocabulary, by length (Gsur)", BRANCHES[1]),
    "lex": ("by kind of word (Glex)", BRANCHES[7]),
    "syn": ("by grammar (Gsyn)", BRANCHES[2]),
}


def neighbourhood(screen: LevelScreen, found: Explanation) -> dict[str, Any]:
    """Neighbours go round from easiest to hardest. Stronger links are shorter, with a line for each of their views."""
    levelling = screen.study.levelling
    names, frames = colouring(screen.study)
    colours, places = level_colours(len(names)), frames[-1]
    links = sorted(found.links[:MOST_LINKS], key=lambda link: levelling.score[link.row])
    own = colours[found.predicted] if screen.study.is_levelled else NEUTRAL
    nodes = [{"id": CENTRE, "x": 0, "y": 0, "size": 13, "color": _colour(own), "title": "This text"}]
    edges = []
    for link, angle in zip(links, np.linspace(0, 2 * np.pi, len(links), endpoint=False), strict=True):
        known, name = bool(levelling.labels.known[link.row]), names[places[link.row]]
        reach = 1 - 0.35 * link.weight / found.links[0].weight
        nodes.append(
            {
                "id": link.row,
                "x": -190 * reach * np.cos(angle),
                "y": -110 * reach * np.sin(angle),
                "size": 10 if known else 7,
                "shape": "diamond" if known else "dot",
                "color": _colour(colours[places[link.row]]),
                "label": name[:14] if known and screen.study.is_levelled else "",
                "title": f"{screen.name(link.row)}\n{name}{' (known)' * known}",
                "priority": link.weight,
            }
        )
        for at, view in enumerate(link.views):
            bend = 0.12 * (at - (len(link.views) - 1) / 2)
            curve = {"enabled": True, "type": "curvedCW" if bend > 0 else "curvedCCW", "roundness": abs(bend)}
            edges.append(
                {"source": CENTRE, "target": link.row, "color": ORIGINS[view][1], "width": 1.6, "smooth": curve}
            )
    used = {view for link in links for view in link.views}
    legend = [entry for view, entry in ORIGINS.items() if view in used]
    return network(nodes, edges, identity=f"{found.row} {len(links)}", legend=legend, height="200px")


def _colour(fill: str) -> dict[str, Any]:
    look = {"background": fill, "border": NEUTRAL}
    return look | {"hover": look, "highlight": look}
