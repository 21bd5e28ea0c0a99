"""The reading-level sweeps: accuracy over β and k, and over the share of labels."""

from dataclasses import replace
from hashlib import sha256

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure

from textstrata.core.levels.labels import Labels
from textstrata.core.levels.study import LevelStudy, is_fully_labelled
from textstrata.core.levels.sweeps import AccuracyGrid, Learner, LearningCurve, sweep_beta_and_k
from textstrata.core.levels.validation import FOLDS
from textstrata.ui import caches, state, text
from textstrata.ui.compare import parts
from textstrata.ui.compare import sweep_charts as charts
from textstrata.ui.compare.cells import Sweep, clickable, grid_cells, own_cell, spelled
from textstrata.ui.figures import axis, figure
from textstrata.ui.levels.trust import BASELINES, METHODS, length_warning, validator
from textstrata.ui.palette import ACCENT, BRANCHES, NEUTRAL

NAMES = METHODS | BASELINES
LINES = {
    "refined": (ACCENT, "solid"),
    "published": (BRANCHES[7], "solid"),
    "svm": (BRANCHES[8], "dash"),
    "flesch-kincaid": (BRANCHES[13], "dash"),
    "length": (NEUTRAL, "dash"),
    "commonest": (NEUTRAL, "dot"),
}


def show(study: LevelStudy) -> None:
    if not np.count_nonzero(study.given.counts) > 1:
        text.show("A sweep measures accuracy, so it needs texts whose level is known.", "finding")
        st.page_link("pages/levels.py", label="Give some texts their level", icon=":material/edit:")
        return
    chosen = parts.switch("sweep", "Sweep", {"grid": "β and k", "labels": "Learning curve"})
    (_grid if chosen == "grid" else _learning)(study)


def _subject(study: LevelStudy, labels: Labels) -> tuple[str, ...]:
    content = sha256(repr(labels.names).encode() + labels.known.tobytes() + labels.ranks.tobytes())
    return study.corpus.digest, study.leveller.analysis.language, content.hexdigest()


def _grid(study: LevelStudy) -> None:
    labels, settings = study.levelling.labels, study.levelling.settings
    others = replace(settings, beta=0.0, k=1)
    with text.progress_bar() as progress:
        grid = caches.result(
            ("β and k", *_subject(study, labels), repr(others)),
            lambda: sweep_beta_and_k(validator(study), others, progress),
        )
    across, up = Sweep("levels.beta", grid.betas, settings.beta), Sweep("levels.k", grid.ks, settings.k)
    text.show(grid_finding(grid, across, up) + parts.MEANINGLESS * study.corpus.synthetic, "finding")
    if settings.method == "refined" and not grid.accuracy.gaps.any():
        text.show("The refined method leans on each text's own wording. Choose Published, which has only the graph.")
    title = "Match with the model's labels" if study.corpus.synthetic else "Cross-validated accuracy"
    chart = charts.heat_maps([charts.Panel(title, grid.accuracy)], across, up)
    clickable(chart, "accuracy-by-beta-and-k", grid_cells(across, up))
    text.show(
        f"Click a cell to use its β and k. The {grid.scored:,} labels that the method may see are split into {FOLDS} "
        "parts, and each part is predicted from the others. Cells are compared text by text, at 95% confidence.",
        "caption",
    )


def grid_finding(grid: AccuracyGrid, across: Sweep, up: Sweep) -> str:
    scores = grid.accuracy
    best, own = scores.values[scores.best], own_cell(across, up)
    if not scores.gaps.any():
        return f"Every β and k scores {best:.1%} here: they change too few texts to matter."
    if scores.could_be_best.all():
        return f"No β or k is clearly better than another: {scores.values.min():.1%} to {best:.1%} is within the noise."
    leader = f"{best:.1%} at {spelled(grid_cells(across, up)[scores.best])}"
    yours = "Your setting" if across.is_exact and up.is_exact else "The cell nearest to your setting"
    if not scores.gaps[own]:
        return f"{yours} has the best score, {best:.1%}."
    verdict = "within the noise of" if scores.could_be_best[own] else "clearly below"
    return f"{yours} scores {scores.values[own]:.1%}, {verdict} the best: {leader}."


def _learning(study: LevelStudy) -> None:
    subject, settings = _subject(study, study.given), study.levelling.settings
    learner = caches.shared(("learner", *subject), lambda: Learner(study.leveller.analysis, study.given))
    with text.progress_bar() as progress:
        curve = caches.result(
            ("learning curve", *subject, repr(replace(settings, method="refined"))),
            lambda: learner.curve(settings, progress),
        )
    adjustable = is_fully_labelled(study.corpus) and not study.borrowed
    sweep = Sweep("share", curve.percents, state.view().value("share") if adjustable else 100)
    text.show(
        learning_finding(curve, settings.method, sweep.nearest) + parts.MEANINGLESS * study.corpus.synthetic, "finding"
    )
    chart = _learning_chart(curve, sweep, settings.method, adjustable, study.corpus.synthetic)
    if adjustable:
        clickable(chart, "learning-curve", grid_cells(sweep))
    else:
        parts.chart(chart, key="learning-curve")
    text.show(
        f"{'Click a point to reveal that share of the labels. ' * adjustable}Every point is scored on the same "
        f"{len(curve.curves['refined'][0].rows):,} texts, each predicted without its own label.",
        "caption",
    )
    length_warning(study)


def learning_finding(curve: LearningCurve, method: str, at: int) -> str:
    others = {name: each[at] for name, each in curve.curves.items()}
    own = others.pop(method)
    rival = max(others, key=lambda name: others[name].accuracy)
    gain = own.gain_over(others[rival])
    standing = f"{100 * abs(gain.value):.1f} points {'above' if gain.value > 0 else 'below'}"
    if gain.low <= 0 <= gain.high:
        standing = "within the noise of"
    return (
        f"From {curve.labels[at]:,} labels the {method} method gets {own.accuracy:.1%} right, {standing} "
        f"the best of the rest ({NAMES[rival][0]}, {others[rival].accuracy:.1%})."
    )


def _learning_chart(curve: LearningCurve, sweep: Sweep, method: str, adjustable: bool, synthetic: bool) -> Figure:
    own = [each.estimates["accuracy"] for each in curve.curves[method]]
    traces = [charts.band(np.array([each.low for each in own]), np.array([each.high for each in own]))]
    for name, points in curve.curves.items():
        (title, meaning), (colour, dash) = NAMES[name], LINES[name]
        hints = [f"{title}: {each.accuracy:.1%}" for each in points]
        if name != method:
            gains = (ours.gain_over(each) for ours, each in zip(curve.curves[method], points, strict=True))
            hints = [
                f"{hint}<br>The {method} method gains {100 * gain.low:+.1f} to {100 * gain.high:+.1f} points on it"
                for hint, gain in zip(hints, gains, strict=True)
            ]
        style = {"color": colour, "dash": dash, "width": 3.5 if name == method else 2}
        values = np.array([each.accuracy for each in points])
        traces.append(charts.line(values, hints, colour) | {"name": f"<b>{title}</b><br>{meaning}", "line": style})
    traces.append(charts.legend_key("Noise (95% interval)", charts.BAND))
    if adjustable:
        traces.append(charts.rule_key(sweep))
    ticks = [f"{percent}%<br>{count:,} labels" for percent, count in zip(curve.percents, curve.labels, strict=True)]
    return figure(
        traces,
        height=0,
        xaxis=sweep.axis("Share of the known levels that each method learned from", ticktext=ticks),
        yaxis=axis("Match with the model's labels" if synthetic else "Accuracy", tickformat=".0%"),
        shapes=[charts.rule(sweep)] * adjustable,
        showlegend=True,
        legend={"y": 0.5, "itemwidth": 40},
        margin={"l": 4, "r": 8, "t": 24, "b": 4},
        hovermode="closest",
        hoverdistance=-1,
    )
