"""Collects the parts of a report into one HTML file that needs nothing else."""

import json
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs
from plotly.utils import PlotlyJSONEncoder

from textstrata.ui.assets import asset, script, style
from textstrata.ui.figures import chart_config

# The browser itself then refuses any request, whatever a title may hold.
POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


class Page:
    """Its methods return HTML for the body, and remember what the scripts must then draw there."""

    def __init__(self) -> None:
        self._pictures: list[dict[str, Any]] = []

    def component(self, name: str, data: bytes | Mapping[str, Any], details: Mapping[str, str] | None = None) -> str:
        """`details` holds the text to show below the picture when a row or topic is clicked."""
        packed = b64encode(data).decode() if isinstance(data, bytes) else data
        return self._place({"kind": name, "data": packed, "details": details or {}})

    def chart(self, figure: Figure, name: str) -> str:
        return self._place({"kind": "chart", "data": figure.to_dict(), "config": chart_config(name, "png")})

    def _place(self, picture: dict[str, Any]) -> str:
        self._pictures.append(picture)
        return f'<div class="picture" id="picture-{len(self._pictures) - 1}"></div>'

    def html(self, title: str, body: str) -> str:
        kinds = dict.fromkeys(picture["kind"] for picture in self._pictures)
        components = [kind for kind in kinds if kind != "chart"]
        data = json.dumps(self._pictures, cls=PlotlyJSONEncoder).replace("<", "\\u003c")
        styles = "\n".join([*map(style, components), asset("text.css", "report.css")])
        modules = [f"{script(name)}\n(globalThis.mounters ??= {{}}).{name} = mount;" for name in components]
        scripts = "".join(f'<script type="module">{code}</script>' for code in [*modules, asset("report.js")])
        plotly = f"<script>{get_plotlyjs()}</script>" if "chart" in kinds else ""
        return (
            f'<!doctype html><html lang="en"><head><meta charset="utf-8">'
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
            f'<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{escape(title)}</title><style>{styles}</style></head><body><main>{body}</main>"
            f'<script type="application/json" id="pictures">{data}</script>{plotly}{scripts}</body></html>'
        )


def tag(name: str, text: str, kind: str = "plain") -> str:
    """An element that holds text, or nothing if there is no text."""
    return f'<{name} class="ts-{kind}">{escape(text)}</{name}>' if text else ""


def columns(*parts: str, kind: str = "even") -> str:
    return f'<div class="columns {kind}">' + "".join(f"<div>{part}</div>" for part in parts) + "</div>"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object], name: str) -> str:
        return "<tr>" + "".join(f"<{name}>{escape(str(cell))}</{name}>" for cell in cells) + "</tr>"

    return "<table>" + line(header, "th") + "".join(line(row, "td") for row in rows) + "</table>"
