"""The taxonomy sweeps: over λ1 and λ2, over each threshold, and the methods against the baselines."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from textstrata.core.corpus.report import counted
from textstrata.core.taxonomy.curation import Curation
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.reference import reference_for
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.study import query_of, trail_of, unedited_taxonomy, uses_terms
from textstrata.core.taxonomy.sweeps import TreeSweep, contest, sweep_trees, sweep_values
from textstrata.ui import caches, state, text
from textstrata.ui.compare import parts
from textstrata.ui.compare import sweep_charts as charts
from textstrata.ui.compare.cells import Sweep, clickable, grid_cells, own_cell, spelled
from textstrata.ui.palette import ACCENT, NEUTRAL

SWEEPS = {"grid": "λ1 and λ2", "r_max": "r_max", "k_min": "k_min", "s_min": "s_min", "baselines": "Against baselines"}
# Each measure's name, what it means in a few words, and its format.
MEASURES = {
    "f1": ("F1", "parents as in your hierarchy", ".1%"),
    "selected": ("Selected", "topics that pass the thresholds", ",.0f"),
    "size": ("Size", "topics in the tree", ",.0f"),
    "coverage": ("Coverage", "papers with a topic in the tree", ".1%"),
    "branches": ("Branches", "topics at the top level", ",.0f"),
    "depth": ("Depth", "levels below the query", ",.0f"),
    "edge_cut": ("Edge cut", "link weight between branches", ".1%"),
    "balance": ("Balance", "mean branch over the largest", ".1%"),
}
CONTESTANTS = {
    "refined": "Refined method",
    "published": "Published method",
    "subsumption": "Subsumption",
    "agglomerative": "Clustering",
    "flat": "Flat list",
}
BASELINES = (
    "Subsumption puts a topic under one that is in 80% of its papers. Clustering is the paper's baseline: it joins "
    "topics that are in the same papers. A flat list has no parents."
)


def show(taxonomist: Taxonomist, curation: Curation) -> None:
    chosen = parts.switch("sweep", "Sweep", SWEEPS)
    if chosen == "baselines":
        _baselines(taxonomist, curation)
    elif chosen == "grid":
        _lambdas(taxonomist, curation)
    elif uses_terms(state.view(), curation):
        text.show(f"This tree arranges your own list of terms, so {chosen} has no effect on it.", "finding")
    else:
        _threshold(taxonomist, curation, chosen)


def _subject(taxonomist: Taxonomist, curation: Curation, swept: Sequence[str] = ()) -> tuple[str, ...]:
    """All that decides a sweep. The swept parameters are left out, so a click on a cell finds it in the cache."""
    view = state.view()
    settings = view.changed(dict.fromkeys(swept)).settings(TaxonomySettings)
    root = (trail_of(view)[:1] if uses_terms(view, curation) else None, query_of(taxonomist, view, curation))
    return taxonomist.index.corpus.digest, *swept, repr((root, settings, replace(curation, edits=())))


def _swept(taxonomist: Taxonomist, curation: Curation, *names: str) -> tuple[TreeSweep, list[Sweep]]:
    view = state.view()
    settings = taxonomist.resolve(view.settings(TaxonomySettings))
    sweeps = [
        Sweep(f"taxonomy.{name}", sweep_values(taxonomist, settings.method, name), getattr(settings, name))
        for name in names
    ]
    with text.progress_bar() as progress:
        result = caches.result(
            ("trees", *_subject(taxonomist, curation, [sweep.name for sweep in sweeps])),
            lambda: sweep_trees(taxonomist, view, grid_cells(*sweeps), curation, progress),
        )
    return result, sweeps


def _panels(result: TreeSweep, names: Sequence[str], curation: Curation) -> list[charts.Panel]:
    panels = []
    for name in filter(result.measures.__contains__, names):
        (title, meaning, spec), measure = MEASURES[name], result.measures[name]
        if name == "f1" and not curation.hierarchy:
            meaning = "synthetic, so meaningless"
        panels.append(charts.Panel(f"<b>{title}</b>: {meaning}", measure, spec, measure.margins))
    return panels


def _lambdas(taxonomist: Taxonomist, curation: Curation) -> None:
    result, (across, up) = _swept(taxonomist, curation, "lambda1", "lambda2")
    cells = grid_cells(across, up)
    text.show(lambda_finding(result, cells, own_cell(across, up)) + _caveat(result, curation), "finding")
    panels = _panels(result, ("f1", "edge_cut", "balance"), curation)
    clickable(charts.heat_maps(panels, across, up), "trees-by-lambda", cells)
    size, coverage = (_span(result, name) for name in ("size", "coverage"))
    _footnotes(
        f"Click a cell to use its λ1 and λ2. They arrange topics without choosing them: the trees hold {size} topics "
        f"and cover {coverage} of the papers. Edge cut is better when lower, and is weighed at λ1 = λ2 = 1 throughout."
        + " F1 is that of arranging the hierarchy's own terms."
        * result.terms_given,
        result,
    )


def _span(result: TreeSweep, name: str) -> str:
    values, spec = result.measures[name].values, MEASURES[name][2]
    return " to ".join(dict.fromkeys(f"{end:{spec}}" for end in (np.nanmin(values), np.nanmax(values))))


def lambda_finding(result: TreeSweep, cells: Sequence[dict[str, float]], own: int) -> str:
    name, measure = ("f1", "F1") if "f1" in result.measures else ("edge_cut", "The weight cut between branches")
    scores = result.measures[name]
    if scores.could_be_best.all():
        return f"{measure} is {_span(result, name)} across all λ1 and λ2: none is clearly better than another."
    opening = f"{measure} is {scores.values[own]:.1%} in the outlined cell"
    if not scores.gaps[own]:
        return f"{opening}, and no λ1 or λ2 does better."
    best = f"{scores.values[scores.best]:.1%} at {spelled(cells[scores.best])}"
    return f"{opening}{', within the noise of the best:' if scores.could_be_best[own] else '; the best is'} {best}."


def _threshold(taxonomist: Taxonomist, curation: Curation, name: str) -> None:
    result, (sweep,) = _swept(taxonomist, curation, name)
    text.show(threshold_finding(result, sweep), "finding")
    panels = _panels(result, ("selected", "size", "coverage", "edge_cut", "balance", "f1"), curation)
    clickable(charts.curves(panels, sweep), f"trees-by-{name}", grid_cells(sweep))
    gaps = " Values with no point leave no tree." * bool(np.isnan(result.measures["size"].values).any())
    _footnotes(f"{sweep.title}. Click a point to use its value.{gaps}", result)


def threshold_finding(result: TreeSweep, sweep: Sweep) -> str:
    selected, coverage = result.measures["selected"].values, result.measures["coverage"].values
    first, last = np.flatnonzero(~np.isnan(selected))[[0, -1]]
    if first == last:
        return f"Of these values, only {sweep.symbol} = {sweep.values[first]:g} gives a tree."
    opening = f"From {sweep.symbol} = {sweep.values[first]:g} to {sweep.values[last]:g}"
    if selected[first] == selected[last]:
        return f"{opening}, the same {counted(int(selected[first]), 'topic')} pass: it makes no difference here."
    start, end = (f"{coverage[at]:.0%}" for at in (first, last))
    covered = f"stays at {start}" if start == end else f"goes from {start} to {end}"
    passing = f"the topics that pass go from {selected[first]:,.0f} to {selected[last]:,.0f}"
    return f"{opening}, {passing}, and the share of papers covered {covered}."


def _baselines(taxonomist: Taxonomist, curation: Curation) -> None:
    tree = unedited_taxonomy(taxonomist, state.view(), curation)
    hierarchy = reference_for(tree.root, taxonomist.index.corpus, curation)
    with text.progress_bar() as progress:
        names, result = caches.result(
            ("contest", *_subject(taxonomist, curation)), lambda: contest(taxonomist, tree, hierarchy, progress)
        )
    text.show(contest_finding(names, result) + _caveat(result, curation), "finding")
    panels = _panels(result, ("f1", "branches", "depth", "edge_cut", "balance"), curation)
    colours = [ACCENT if "method" in CONTESTANTS[name] else f"{NEUTRAL}88" for name in names]
    parts.chart(charts.bars(panels, [CONTESTANTS[name] for name in names], colours), key="baselines")
    terms = "the hierarchy's terms" if hierarchy else "the topics of the current tree"
    _footnotes(f"All five arrange {terms}. {BASELINES}", result)


def contest_finding(names: Sequence[str], result: TreeSweep) -> str:
    if "f1" not in result.measures:
        size, branches, depth = (result.measures[name].values.astype(int) for name in ("size", "branches", "depth"))
        refined, clustering = (
            f"{counted(branches[at], 'branch', 'branches')}, {depth[at]} deep"
            for at in (names.index("refined"), names.index("agglomerative"))
        )
        return (
            f"From the same {counted(size[0], 'topic')}, the refined method makes {refined}; clustering, {clustering}."
        )
    scores = result.measures["f1"]
    if not scores.values.any():
        return "No arrangement gets any of the hierarchy's parents right."
    first, second = np.argsort(-scores.values, kind="stable")[:2]
    leader, runner_up = (f"{CONTESTANTS[names[at]]} ({scores.values[at]:.1%})" for at in (first, second))
    if scores.could_be_best[second]:
        return f"On F1, {leader} and {runner_up} are within the noise of each other."
    return f"{leader} has the best F1, clearly ahead of {runner_up}."


def _footnotes(explanation: str, result: TreeSweep) -> None:
    seeded = any(result.measures[name].margins.any() for name in ("edge_cut", "balance"))
    sources = ["other seeds for the published method's random splits"] * seeded
    sources += [f"resampling the hierarchy's {result.concepts:,} concepts, for F1"] * bool(result.concepts)
    noise = (
        f"Noise comes from {' and from '.join(sources)}." if sources else "These figures are exact: they have no noise."
    )
    text.show(f"{explanation} {noise}", "caption")
    if not (result.concepts or state.presenting()):
        text.show("To add F1, give a hierarchy of your own on the Taxonomy screen.", "caption")


def _caveat(result: TreeSweep, curation: Curation) -> str:
    """The sample's papers were generated from the very outline that they are scored against."""
    return parts.MEANINGLESS * bool(result.concepts and not curation.hierarchy)
