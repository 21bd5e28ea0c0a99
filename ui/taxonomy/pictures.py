"""Three pictures of one taxonomy: an outline for the tree component, an icicle and the topic graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from textstrata.core.taxonomy.positions import positions, strongest_links
from textstrata.core.taxonomy.tree import Taxonomy
from textstrata.ui.figures import figure, literal
from textstrata.ui.networks import network
from textstrata.ui.palette import NEUTRAL, branch_colours

ROOT_ID = " root"  # no topic's key starts with a space


def topic_colours(taxonomy: Taxonomy) -> dict[str, str]:
    colours = branch_colours([topic.key for topic in taxonomy.topics if topic.parent is None])
    return {key: colours[branch] for key, branch in taxonomy.branches.items()}


def outline(
    taxonomy: Taxonomy,
    *,
    identity: str,
    selected: str = "",
    height: str = "460px",
    badges: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Trees with the same `identity` share their expansion. `badges` are short marks by key, such as "added"."""
    colours, badges = topic_colours(taxonomy), badges or {}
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
    return {"identity": identity, "root": taxonomy.root, "topics": rows, "selected": selected, "height": height}


def icicle(taxonomy: Taxonomy, *, height: int = 500) -> Figure:
    """Each topic takes one share of the height, so a branch's size is its number of topics."""
    topics, colours = taxonomy.topics, topic_colours(taxonomy)
    trace = {
        "type": "icicle",
        "ids": [ROOT_ID, *(topic.key for topic in topics)],
        "parents": ["", *(topic.parent or ROOT_ID for topic in topics)],
        "labels": [literal(taxonomy.root), *(literal(topic.label) for topic in topics)],
        "values": [0] + [1] * len(topics),
        "customdata": [len(taxonomy.query_documents), *(len(topic.documents) for topic in topics)],
        "marker": {"colors": [NEUTRAL, *(colours[topic.key] for topic in topics)], "line": {"width": 0.5}},
        "hovertemplate": "%{label}<br>%{customdata:,} documents<extra></extra>",
        "leaf": {"opacity": 1},
        "maxdepth": 3,
        "sort": False,
    }
    return figure([trace], height=height, uniformtext={"minsize": 11, "mode": "hide"})


def topic_graph(taxonomy: Taxonomy, *, identity: str, selected: str = "", height: str = "460px") -> dict[str, Any]:
    """Each topic's strongest links, coloured by branch. Labels appear as the zoom makes room for them."""
    topics, colours = taxonomy.topics, topic_colours(taxonomy)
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
            "title": f"{topic.label}\n{len(topic.documents):,} documents",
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
            "width": 0.5 + 4 * weight**0.5,
            "color": {"color": NEUTRAL, "opacity": 0.3, "highlight": NEUTRAL, "hover": NEUTRAL},
        }
        for row, column, weight in zip(
            pairs.row, pairs.col, (pairs.data / pairs.data.max(initial=1)).tolist(), strict=True
        )
    ]
    legend = [(topic.label, colours[topic.key]) for topic in topics if topic.parent is None]
    return network(nodes, edges, identity=identity, legend=legend, height=height)
