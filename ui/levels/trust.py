"""How far the levels can be trusted: cross-validation on the user's own labels, beside simpler methods."""

from dataclasses import astuple, replace
from functools import lru_cache

import streamlit as st

from textstrata.core.errors import InputError
from textstrata.core.levels.agreement import MEASURES, Estimate, Predictions, as_percent
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.levels.study import LevelStudy
from textstrata.core.levels.validation import FOLDS, Validator
from textstrata.ui import text
from textstrata.ui.levels.screen import LevelScreen

METHODS = {"refined": ("Refined", "our method"), "published": ("Published", "GRAW+, as in the paper")}
BASELINES = {
    "svm": ("SVM", "a standard classifier on the same measures"),
    "flesch-kincaid": ("Flesch-Kincaid", "the classic formula, fitted to your scale"),
    "length": ("Length alone", "only counts the words"),
    "commonest": ("Commonest level", "the same guess for every text"),
}
COLUMNS = {
    "accuracy": ("Accuracy", "exactly right"),
    "within_one": ("Within one", "at most one level off"),
    "macro_f1": ("Macro-F1", "each level counts equally"),
    "kappa": ("Weighted kappa", "0 is chance, 1 is perfect"),
}

_validator = lru_cache(4)(Validator)


def validator(study: LevelStudy) -> Validator:
    """Shared, so that the folds are fitted once for these labels."""
    return _validator(study.leveller.analysis, study.levelling.labels)


def trust_tab(screen: LevelScreen) -> None:
    study, settings = screen.study, screen.study.levelling.settings
    try:
        checker = validator(study)
    except InputError as error:
        text.show(f"{error} “Label these next” says where to start.", "note")
        return
    with st.spinner("Hiding each known level in turn, and predicting it from the others"):
        found = checker.predictions(settings)
        table = score_table(checker, settings)
    if study.corpus.synthetic:
        text.show("These levels are model-written, so the figures below mean nothing. Try a real corpus.", "note")
    if study.borrowed:
        text.show("This tests the reference's levels. On texts of another kind, expect to do worse.", "note")
    accuracy = found.estimates["accuracy"]
    text.show(
        f"{as_percent(accuracy.value)} of the {len(found.rows):,} known levels are predicted exactly when hidden. "
        f"On more texts like them, expect {accuracy.low:.0%} to {as_percent(accuracy.high)}.",
        "title",
    )
    length_warning(study)
    st.html(table)
    text.show(f"{_graph_gain(checker, settings)} {_cannot_tell(checker, settings)}".strip())
    text.show(
        f"The known levels are split into {FOLDS} parts, and each part is predicted from the others. Versions of one "
        "article stay in one part. The small figures are 95% intervals: more known levels make them narrower.",
        "caption",
    )


def length_warning(study: LevelStudy) -> None:
    """For a place that shows length's own score, which the study's note would contradict by a point or two."""
    if study.length_caveat():
        risk = "Texts that are unusually long or short for their level may be misjudged."
        text.show(f"Length alone goes far in predicting these labels. {risk}", "note")


def score_table(checker: Validator, settings: LevelSettings) -> str:
    """An HTML table of every method's scores, with the one in use first."""
    methods = sorted(METHODS, key=lambda method: method != settings.method)
    rows: dict[tuple[str, str], Predictions] = {
        **{METHODS[method]: checker.predictions(replace(settings, method=method)) for method in methods},
        ("Prior alone", "refined, without the graph"): checker.prior_alone(settings),
        **{title: checker.baseline(name) for name, title in BASELINES.items()},
    }
    head = "".join(f"<th>{COLUMNS[name][0]}<small>{COLUMNS[name][1]}</small></th>" for name in MEASURES)
    body = "".join(
        f"<tr><th>{name} <small>{meaning}</small></th>"
        + "".join(_cell(found.estimates[measure], measure) for measure in MEASURES)
        + "</tr>"
        for (name, meaning), found in rows.items()
    )
    return f'<table class="ts-scores"><thead><tr><td></td>{head}</tr></thead><tbody>{body}</tbody></table>'


def _cell(estimate: Estimate, measure: str) -> str:
    value, low, high = (f"{each:z.2f}" if measure == "kappa" else as_percent(each) for each in astuple(estimate))
    return f"<td>{value} <small>{low} to {high}</small></td>"


def _graph_gain(checker: Validator, settings: LevelSettings) -> str:
    gain = checker.predictions(replace(settings, method="refined")).gain_over(checker.prior_alone(settings))
    if not gain.value:
        return "On these labels, the refined method is as accurate with the graph as without."
    doubt = "" if gain.low > 0 or gain.high < 0 else ", which could be chance"
    return f"The graph changes the refined method's accuracy by {100 * gain.value:+z.1f} points{doubt}."


def _cannot_tell(checker: Validator, settings: LevelSettings) -> str:
    right, unsure = checker.predictions(settings).right, checker.unsure(settings)
    if unsure.all() or not unsure.any():
        return ""
    return (
        f"“Cannot tell” was said of {unsure.sum():,} of these texts: its best guess was right for "
        f"{right[unsure].mean():.0%} of them, against {right[~unsure].mean():.0%} of the rest."
    )
