"""Charts of one taxonomy: a topic's trend, and the selection funnel."""

from itertools import pairwise

import numpy as np
from plotly.graph_objects import Figure

from textstrata.core.taxonomy.browsing import Trend
from textstrata.core.taxonomy.tree import Taxonomy
from textstrata.ui.figures import axis, figure
from textstrata.ui.palette import ACCENT, CONTRAST

_LEGEND = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom", "font": {"size": 11}}


def trend(by_year: Trend) -> Figure:
    """Counts rise with a growing corpus, so the topic's share of each year is drawn over them."""
    years = by_year.years.tolist()
    shares = [None if np.isnan(share) else round(100 * share, 3) for share in by_year.shares.tolist()]
    bars = {"type": "bar", "name": "Papers", "x": years, "y": by_year.counts.tolist(), "marker": {"color": ACCENT}}
    line = {"type": "scatter", "name": "Share of the year", "x": years, "y": shares, "yaxis": "y2"}
    return figure(
        [bars, line | {"mode": "lines+markers", "marker": {"size": 4}, "line": {"color": CONTRAST, "width": 2}}],
        title="Papers by year",
        height=160,
        xaxis=axis(dtick=max(1, -(-len(years) // 7)), tickformat="d"),
        yaxis=axis(rangemode="tozero", nticks=4),
        yaxis2=axis(
            overlaying="y", side="right", rangemode="tozero", ticksuffix="%", nticks=4, showgrid=False, tickmode="auto"
        ),
        showlegend=True,
        legend=_LEGEND,
        hovermode="x unified",
    )


def funnel(taxonomy: Taxonomy) -> Figure:
    """The topics that each stage of selection leaves, beside those that it removes."""
    settings = taxonomy.settings
    thresholds = {name: f"{name} = {getattr(settings, name)}" for name in ("r_max", "k_min", "s_min")}
    titles = thresholds | {
        "Topics": "In the corpus",
        "Given": "Your terms",
        "In the tree": f"Size = {settings.max_topics}",
    }
    stages = [titles.get(stage, stage) for stage, _ in taxonomy.funnel]
    left = [count for _, count in taxonomy.funnel]
    removed = [0, *(before - after for before, after in pairwise(left))]
    bars = {"type": "bar", "orientation": "h", "y": stages, "hovertemplate": "%{x:,}"}
    figures = [f"<b>{count:,}</b>" + f"  −{fewer:,}" * (fewer > 0) for count, fewer in zip(left, removed, strict=True)]
    label = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False, "font": {"size": 12}}
    return figure(
        [
            bars | {"name": "Left", "x": left, "marker": {"color": ACCENT}},
            bars | {"name": "Removed", "x": removed, "marker": {"color": CONTRAST, "opacity": 0.55}},
        ],
        title="Topics after each step",
        height=50 + 27 * len(stages),
        barmode="stack",
        xaxis=axis(visible=False),
        yaxis=axis(autorange="reversed", type="category"),
        annotations=[label | {"y": at, "text": text} for at, text in enumerate(figures)],
        margin={"l": 4, "r": 105, "t": 46, "b": 4},
        showlegend=True,
        legend=_LEGEND | {"traceorder": "normal"},
    )
