"""Heat maps, curves and bars of a sweep. The points of the first two carry their cell's number, for clicks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from textstrata.core.noise import Scores
from textstrata.ui.compare.cells import Sweep, grid_cells, spelled
from textstrata.ui.figures import axis, figure
from textstrata.ui.palette import ACCENT, CONTRAST

BEST, CLOSE, FAR = "#17708d", "rgba(35, 137, 168, 0.38)", "rgba(35, 137, 168, 0.06)"
LEAST_SPAN = 0.05  # shades are never stretched over less than 5 points
LEGEND = {
    "orientation": "h",
    "x": 0,
    "y": 1,
    "yref": "container",
    "yanchor": "top",
    "itemclick": False,
    "itemdoubleclick": False,
}
BAND = "rgba(35, 137, 168, 0.24)"


@dataclass(frozen=True, eq=False)
class Panel:
    """One measure. `spec` formats its values, in Python and in Plotly alike."""

    title: str
    scores: Scores
    spec: str = ".1%"
    margins: np.ndarray = field(default_factory=lambda: np.zeros(1))

    @property
    def is_noisy(self) -> bool:
        return bool(self.margins.any())


def heat_maps(panels: Sequence[Panel], across: Sweep, up: Sweep) -> Figure:
    """Cells that cannot be told from the best are all solid, so that noise is not drawn as a pattern."""
    width, height = len(across.values), len(up.values)
    ys, xs = np.divmod(np.arange(width * height), width)
    hints = [spelled(cell) for cell in grid_cells(across, up)]

    def traces(panel: Panel) -> list[dict[str, Any]]:
        scores = panel.scores
        behind = scores.gaps / max(scores.gaps.max(), LEAST_SPAN)
        shades = np.where(scores.could_be_best, 1 - 0.15 * behind, 0.5 - 0.5 * behind)
        texts = [f"{value:{panel.spec}}" for value in scores.values]
        cells = {
            "type": "heatmap",
            "z": shades.reshape(height, width).round(3).tolist(),
            "colorscale": [[0, FAR], [0.5, CLOSE], [1, BEST]],
            "zmin": 0,
            "zmax": 1,
            "showscale": False,
            "xgap": 2,
            "ygap": 2,
            "hoverinfo": "skip",
        }
        # Plotly reports no selection on a heat map, so an unseen point lies on each cell.
        targets = {
            "type": "scatter",
            "mode": "markers",
            "x": xs.tolist(),
            "y": ys.tolist(),
            "customdata": list(range(len(xs))),
            "marker": {"color": "rgba(0, 0, 0, 0)"},
            "hovertext": [
                f"{hint}: {text}<br>{_standing(scores, cell)}<br>Click to use this setting"
                for cell, (hint, text) in enumerate(zip(hints, texts, strict=True))
            ],
            "hoverinfo": "text",
        }
        size = {"size": 13 if len(panels) < 3 else 11}
        labels = [
            {"type": "scatter", "mode": "text", "x": xs.tolist(), "y": ys.tolist(), "hoverinfo": "skip"}
            | {"text": np.where(shown, texts, "").tolist(), "textfont": font, "unselected": {"textfont": font}}
            for shown, font in ((scores.could_be_best, size | {"color": "white"}), (~scores.could_be_best, size))
        ]
        return [cells, *labels, targets]

    exact = across.is_exact and up.is_exact
    outline = {
        "type": "rect",
        "x0": across.nearest - 0.46,
        "x1": across.nearest + 0.46,
        "y0": up.nearest - 0.46,
        "y1": up.nearest + 0.46,
        "line": {"color": CONTRAST, "width": 4, "dash": "solid" if exact else "dot"},
    }
    keys = [
        legend_key("Best, or within the noise of it", BEST),
        legend_key("Clearly worse: the fainter, the more", CLOSE),
        own_key(exact, "square-open"),
    ]

    def axes(at: int, _: Panel) -> tuple[dict[str, Any], dict[str, Any]]:
        return across.axis(across.title), up.axis("" if at else up.title)

    return _small_multiples(panels, traces, axes, keys, outline)


def _standing(scores: Scores, cell: int) -> str:
    if not scores.gaps[cell]:
        return "The best"
    verdict = ", within the noise" if scores.could_be_best[cell] else ""
    return f"{100 * scores.gaps[cell]:.1f} points from the best{verdict}"


def curves(panels: Sequence[Panel], sweep: Sweep) -> Figure:
    """A small chart for each measure over one parameter."""

    def traces(panel: Panel) -> list[dict[str, Any]]:
        values = panel.scores.values
        hints = [
            f"{sweep.symbol} = {at:g}: {value:{panel.spec}}" for at, value in zip(sweep.values, values, strict=True)
        ]
        drawn = [line(values, hints, ACCENT, "<br>Click to use this setting")]
        if panel.is_noisy:
            return [band((values - panel.margins).clip(0), values + panel.margins), *drawn]
        return drawn

    def axes(at: int, panel: Panel) -> tuple[dict[str, Any], dict[str, Any]]:
        lowest = at >= len(panels) - _columns(panels)
        across = sweep.axis(sweep.symbol * lowest, tickfont={"size": 11})
        return across, axis(tickformat=panel.spec.replace(".1%", ".1~%"), rangemode="tozero", nticks=5)

    keys = [rule_key(sweep)]
    if any(panel.is_noisy for panel in panels):
        keys.append(legend_key("Noise (95% interval)", BAND))
    return _small_multiples(panels, traces, axes, keys, rule(sweep))


def bars(panels: Sequence[Panel], names: Sequence[str], colours: Sequence[str]) -> Figure:
    """A small chart for each measure, with a bar for each candidate."""

    def traces(panel: Panel) -> list[dict[str, Any]]:
        values, margins = panel.scores.values, panel.margins
        shared = {"y": list(names), "hoverinfo": "skip"}
        whiskers = {"array": _listed(margins), "arrayminus": _listed(np.minimum(margins, values)), "width": 0}
        drawn = {"type": "bar", "orientation": "h", "x": _listed(values), "marker": {"color": list(colours)}}
        labels = {"type": "scatter", "mode": "text", "x": _listed(values + margins), "textposition": "middle right"}
        texts = [f"\u2002{value:{panel.spec}}" for value in values]
        return [shared | drawn | {"error_x": whiskers | {"color": CONTRAST}}, shared | labels | {"text": texts}]

    def axes(at: int, panel: Panel) -> tuple[dict[str, Any], dict[str, Any]]:
        longest = np.max(panel.scores.values + panel.margins)
        across = axis(visible=False, range=[0, 1.35 * float(longest) or 1])
        return across, axis(
            type="category", autorange="reversed", showgrid=False, showticklabels=not at % _columns(panels)
        )

    keys = [legend_key("Noise (95% interval)", CONTRAST, "line-ew-open")] * any(each.is_noisy for each in panels)
    return _small_multiples(panels, traces, axes, keys)


def line(values: np.ndarray, hints: Sequence[str], colour: str, action: str = "") -> dict[str, Any]:
    marker = {"color": colour, "size": 7}
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "y": _listed(values),
        "customdata": list(range(len(values))),
        "line": {"color": colour},
        "marker": marker,
        "unselected": {"marker": {"opacity": 1}},
        "hovertext": [hint + action for hint in hints],
        "hoverinfo": "text",
    }


def band(lows: np.ndarray, highs: np.ndarray) -> dict[str, Any]:
    places = np.flatnonzero(~np.isnan(lows))
    outline = {"x": [*places.tolist(), *places[::-1].tolist()], "y": _listed(np.r_[lows[places], highs[places][::-1]])}
    return outline | {
        "type": "scatter",
        "mode": "none",
        "fill": "toself",
        "fillcolor": BAND,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def rule(sweep: Sweep) -> dict[str, Any]:
    """An upright line at the current value, which may lie between two of those tried."""
    place = float(np.interp(sweep.current, sweep.values, range(len(sweep.values))))
    upright = {"type": "line", "x0": place, "x1": place, "y0": 0, "y1": 1, "yref": "y domain", "layer": "below"}
    return upright | {"line": {"color": CONTRAST, "width": 2}}


def rule_key(sweep: Sweep) -> dict[str, Any]:
    return own_key(sweep.values[0] <= sweep.current <= sweep.values[-1], "line-ns-open")


def own_key(exact: bool, symbol: str) -> dict[str, Any]:
    return legend_key("Your setting" if exact else "Nearest to your setting", CONTRAST, symbol)


def legend_key(name: str, colour: str, symbol: str = "square") -> dict[str, Any]:
    """An entry for the legend alone."""
    marker = {"color": colour, "symbol": symbol, "size": 13, "line": {"width": 2.5 * symbol.endswith("open")}}
    return {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "name": name, "marker": marker}


def _listed(values: np.ndarray) -> list[float | None]:
    return [None if np.isnan(value) else round(value, 5) for value in values.tolist()]


def _columns(panels: Sequence[Panel]) -> int:
    return 2 if len(panels) == 4 else min(len(panels), 3)


def _small_multiples(
    panels: Sequence[Panel],
    traces: Callable[[Panel], list[dict[str, Any]]],
    axes: Callable[[int, Panel], tuple[dict[str, Any], dict[str, Any]]],
    keys: Sequence[dict[str, Any]],
    mark: Mapping[str, Any] | None = None,
) -> Figure:
    columns = _columns(panels)
    rows = -(-len(panels) // columns)
    gap_x, gap_y = 0.06, 0.2
    drawn: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"annotations": [], "shapes": []}
    for at, panel in enumerate(panels):
        number, (row, column) = str(at + 1) if at else "", divmod(at, columns)
        left, top = column * (1 + gap_x) / columns, 1 - row * (1 + gap_y) / rows
        x, y, (across, up) = f"x{number}", f"y{number}", axes(at, panel)
        layout[f"xaxis{number}"] = across | {
            "anchor": y,
            "domain": [left, min(left + (1 + gap_x) / columns - gap_x, 1)],
        }
        layout[f"yaxis{number}"] = up | {"anchor": x, "domain": [max(top - (1 + gap_y) / rows + gap_y, 0), top]}
        place = {"xref": "paper", "yref": "paper", "x": left, "y": top, "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append(place | {"text": panel.title, "showarrow": False, "font": {"size": 13}})
        if mark:
            layout["shapes"].append({**mark, "xref": x, "yref": mark.get("yref", "y").replace("y", y, 1)})
        drawn += [trace | {"xaxis": x, "yaxis": y, "showlegend": False} for trace in traces(panel)]
    return figure(
        [*drawn, *keys],
        height=0,
        showlegend=True,
        legend=LEGEND,
        margin={"l": 4, "r": 8, "t": 56, "b": 4},
        hovermode="closest",
        hoverdistance=-1,
        **layout,
    )
