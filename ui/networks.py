"""Small graphs, built with pyvis and drawn by web/network.js."""

from collections.abc import Sequence
from typing import Any

OPTIONS = {
    "physics": {"enabled": False},
    "layout": {"improvedLayout": False},
    "interaction": {"hover": True, "tooltipDelay": 80, "zoomSpeed": 0.5},
    "nodes": {"shape": "dot", "borderWidth": 1},
    "edges": {"smooth": False, "color": {"inherit": False}},
}


def network(
    nodes: Sequence[dict[str, Any]],
    edges: Sequence[dict[str, Any]],
    *,
    identity: str,
    legend: Sequence[tuple[str, str]] = (),
    height: str = "260px",
) -> dict[str, Any]:
    """Nodes have an id, x, y and size, and edges a source and target, beside any vis-network options.

    The zoom is kept until `identity` changes. Labels and titles are drawn as plain text; where labels would
    overlap, that of the node with the higher `priority` is shown.
    """
    from pyvis.network import Edge, Node  # slow to import, and most screens never need it

    # pyvis's own `add_node` and `add_edge` search all earlier ones, and its page runs titles as HTML.
    drawn_nodes = [Node(node["id"], **{"shape": "dot", "label": ""} | _without(node, "id")).options for node in nodes]
    drawn_edges = [Edge(edge["source"], edge["target"], **_without(edge, "source", "target")).options for edge in edges]
    return {
        "identity": identity,
        "nodes": drawn_nodes,
        "edges": drawn_edges,
        "options": OPTIONS,
        "legend": list(legend),
        "height": height,
    }


def _without(options: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in names}
