"""Charts of one levelling."""

import numpy as np
from plotly.graph_objects import Figure

from textstrata.core.levels.study import LevelStudy
from textstrata.ui.figures import axis, figure, literal
from textstrata.ui.palette import ACCENT, CONTRAST, level_colours


def convergence(study: LevelStudy) -> Figure:
    """The largest change in each round and, if labels were held back, the accuracy on those."""
    changes = study.levelling.changes
    line = {"type": "scatter", "mode": "lines+markers", "marker": {"size": 5}}
    traces = [
        line
        | {
            "name": "Largest change",
            "x": list(range(1, len(changes) + 1)),
            "y": changes.round(5).tolist(),
            "line": {"color": CONTRAST},
        }
    ]
    if len(study.hidden):
        name = "Match (model-written)" if study.corpus.synthetic else "Accuracy"
        traces.append(
            line | {"name": name, "y": study.accuracy_by_round().round(4).tolist(), "line": {"color": ACCENT}}
        )
    return figure(
        traces,
        title="Convergence",
        height=260,
        xaxis=axis("Round", dtick=max(1, len(changes) // 6), automargin=False),
        yaxis=axis(range=[-0.03, 1.03], tickformat=".0%", automargin=False),
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 11}},
        margin={"l": 42, "r": 8, "t": 64, "b": 42, "autoexpand": False},  # fitting them takes a second drawing
        hovermode="x unified",
    )


def outcome(study: LevelStudy) -> Figure:
    """The confusion matrix if labels were held back, otherwise the number of texts at each level."""
    names = [literal(name) for name in study.given.names]
    if not len(study.hidden):
        counts = np.bincount(study.levelling.predicted[: study.size], minlength=len(names)).tolist()
        bars = {"type": "bar", "x": names, "y": counts, "marker": {"color": level_colours(len(names))}}
        return figure([bars], title="Texts at each level", xaxis=axis(type="category"), yaxis=axis())
    cells = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": study.confusion.tolist(),
        "texttemplate": "%{z}",
        "colorscale": [[0, "#e3eff3"], [1, "#17647d"]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertemplate": "%{z} texts of level %{y} were given %{x}<extra></extra>",
    }
    return figure(
        [cells],
        title="Confusion matrix" + (" (model-written sample)" if study.corpus.synthetic else ""),
        xaxis=axis("Predicted", type="category", showgrid=False),
        yaxis=axis("True", type="category", autorange="reversed", showgrid=False),
    )
