"""Three pictures of one taxonomy: an outline for the tree component, an icicle and the topic graph."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from plotly.colors import hex_to_rgb, unlabel_rgb
from plotly.graph_objects import Figure

from textstrata.core.corpus.report import counted
from textstrata.core.taxonomy.differences import TreeChanges
from textstrata.core.taxonomy.positions import block_shares, positions, strongest_links
from textstrata.core.taxonomy.tree import Taxonomy
from textstrata.ui.figures import figure, literal
from textstrata.ui.networks import network
from textstrata.ui.palette import NEUTRAL, branch_colours, level_colours

if TYPE_CHECKING:
    from textstrata.core.topic_levels import DocumentLevels

ROOT_ID = " root"  # no topic's key starts with a space
ROOT_COLOUR = "#56626e"
BADGES = {"added": "+ added", "removed": "− removed", "moved": "→ moved"}


@dataclass(frozen=True)
class Colouring:
    """A colour for each key, and (name, colour) pairs that say what the colours mean."""

    colours: Mapping[str, str]
    legend: Sequence[tuple[str, str]]


def by_branch(taxonomy: Taxonomy) -> Colouring:
    heads = [topic for topic in taxonomy.topics if topic.parent is None]
    colours = branch_colours([topic.key for topic in heads])
    legend = [(topic.label, colours[topic.key]) for topic in heads]
    return Colouring({key: colours[branch] for key, branch in taxonomy.branches.items()}, legend)


def by_level(taxonomy: Taxonomy, levels: "DocumentLevels") -> Colouring:
    """Each topic in the colour of its middle document's reading level."""
    legend = level_legend(levels)
    ranks = {topic.key: levels.rank_of(topic) for topic in taxonomy.topics}
    shown = legend if min(ranks.values()) < 0 else legend[:-1]
    return Colouring({key: legend[rank][1] for key, rank in ranks.items()}, shown)


def level_legend(levels: "DocumentLevels") -> list[tuple[str, str]]:
    """By rank. The last entry, at -1, is for what has no level."""
    return [*zip(levels.names, level_colours(len(levels.names)), strict=True), ("No text", NEUTRAL)]


def outline(
    taxonomy: Taxonomy,
    *,
    identity: str,
    selected: str = "",
    height: str = "460px",
    badges: Mapping[str, str] | None = None,
    colouring: Colouring | None = None,
) -> dict[str, Any]:
    """Trees with the same `identity` share their expansion. `badges` are short marks by key, such as "added"."""
    colours, badges = (colouring or by_branch(taxonomy)).colours, badges or {}
    rows = [
        (
            each.key,
            each.label,
            each.parent,
            len(each.documents),
            colours[each.key],
            each.alternatives,
            badges.get(each.key),
        )
        for each in taxonomy.topics
    ]
    frame = {"identity": identity, "root": taxonomy.root, "selected": selected, "height": height}
    # Streamlit imports pandas, half a second's work, to inspect any list or dict among these values; tuples it spares.
    return frame | {"topics": rows, "legend": colouring.legend if colouring else ()}


def change_badges(tree: Taxonomy, changes: TreeChanges) -> Mapping[str, str]:
    """An unchanged branch says how much changed under it, as it may be collapsed."""
    marks = {key: BADGES[kind] for kind, keys in changes.by_kind().items() for key in keys if key in tree.branches}
    inside = Counter(tree.branches[key] for key in marks)
    return {branch: f"{counted(count, 'change')} inside" for branch, count in inside.items()} | marks


def icicle(taxonomy: Taxonomy, *, height: int = 500, selected: str = "", colouring: Colouring | None = None) -> Figure:
    """Zoomed in on the `selected` topic or, if that has nothing under it, on its parent."""
    topics, colours = taxonomy.topics, (colouring or by_branch(taxonomy)).colours
    parents = {topic.key: topic.parent or ROOT_ID for topic in topics}
    inner, shares = set(parents.values()), block_shares(taxonomy)
    fills = [ROOT_COLOUR, *(colours[key] for key in parents)]
    labels = [("<b>{}</b>" if each.key == selected else "{}").format(literal(each.label)) for each in topics]
    trace = {
        "type": "icicle",
        "ids": [ROOT_ID, *parents],
        "parents": ["", *parents.values()],
        "labels": [literal(taxonomy.root), *labels],
        "values": [0, *(0 if key in inner else shares[key] for key in parents)],
        "customdata": [len(taxonomy.query_documents), *(len(topic.documents) for topic in topics)],
        "level": selected if selected in inner else parents.get(selected, ROOT_ID),
        "marker": {"colors": fills, "line": {"width": 0.5}},
        "textfont": {"color": list(map(_ink, fills)), "size": 12},
        "textposition": "middle left",
        "pathbar": {"thickness": 22},
        "hovertemplate": "%{label}<br>%{customdata:,} papers<extra></extra>",
        "leaf": {"opacity": 1},
        "maxdepth": 3,
        "sort": False,
    }
    margin = {"l": 0, "r": 0, "t": 26, "b": 0}
    return figure([trace], height=height, uniformtext={"minsize": 10, "mode": "hide"}, margin=margin)


def _ink(fill: str) -> str:
    """Black or white, whichever is easier to read on a colour."""
    channels = np.array(hex_to_rgb(fill) if fill.startswith("#") else unlabel_rgb(fill)) / 255
    return "black" if channels**2.2 @ (0.2126, 0.7152, 0.0722) > 0.2 else "white"


def topic_graph(
    taxonomy: Taxonomy, *, identity: str, selected: str = "", height: str = "460px", colouring: Colouring | None = None
) -> dict[str, Any]:
    """Each topic's strongest links, coloured by branch. Labels appear as the zoom makes room for them."""
    colouring = colouring or by_branch(taxonomy)
    topics, colours = taxonomy.topics, colouring.colours
    links = strongest_links(taxonomy)
    places = positions(taxonomy, links) * (45, 32) * max(len(topics), 50) ** 0.5
    sizes = np.sqrt([len(topic.documents) + 1 for topic in topics])
    nodes = [
        {
            "id": topic.key,
            "label": topic.label,
            "x": x,
            "y": y,
            "color": colours[topic.key],
            "title": f"{topic.label}\n{len(topic.documents):,} papers",
            "size": 5 + 16 * size + 8 * (topic.key == selected),
            "priority": size + (topic.parent is None) + 2 * (topic.key == selected),
        }
        for topic, (x, y), size in zip(topics, places.tolist(), (sizes / sizes.max()).tolist(), strict=True)
    ]
    pairs = links.tocoo()
    edges = [
        {
            "source": topics[row].key,
            "target": topics[column].key,
            "width": 1 + 4 * weight**0.5,
            "color": {"color": NEUTRAL, "opacity": 0.5, "highlight": NEUTRAL, "hover": NEUTRAL},
        }
        for row, column, weight in zip(
            pairs.row, pairs.col, (pairs.data / pairs.data.max(initial=1)).tolist(), strict=True
        )
    ]
    return network(nodes, edges, identity=identity, legend=colouring.legend, height=height)
