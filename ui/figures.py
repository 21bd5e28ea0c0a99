"""What every Plotly chart shares."""

from collections.abc import Sequence
from html import escape
from typing import Any

from plotly.graph_objects import Figure


def figure(traces: Sequence[dict[str, Any]], *, title: str = "", height: int = 240, **layout: Any) -> Figure:
    """A figure from plain dictionaries, in Plotly's nested form. Validating them would cost more than the levelling."""
    frame = {
        "title": {"text": title, "font": {"size": 14}, "x": 0, "xref": "container", "pad": {"l": 4}},
        "height": height,
        "margin": {"l": 4, "r": 8, "t": 30 if title else 4, "b": 4},
        "showlegend": False,
        "dragmode": False,
        "template": {},
    }
    return Figure({"data": list(traces), "layout": frame | layout}, _validate=False)


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 6}, "automargin": True, "fixedrange": True} | options


def literal(text: str) -> str:
    """Users' text for a label. Plotly reads tags there."""
    return escape(text, quote=False)


def chart_config(name: str, image_format: str) -> dict[str, Any]:
    """The only tool is the camera; Plotly's others include links to its own site."""
    return {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": image_format, "filename": name, "scale": 2},
    }
