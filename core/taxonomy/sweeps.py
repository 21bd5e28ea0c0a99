"""Measures of a tree over many settings, and of both methods beside the baselines, with the noise in each.

Noise has two sources. The published method's trees depend on METIS's seed, so each is built with several. F1 depends
on which concepts the hierarchy happens to hold, so those are resampled, in the same way for every tree.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textstrata.core.errors import InputError
from textstrata.core.noise import Z_95, Scores
from textstrata.core.progress import Progress, silent
from textstrata.core.taxonomy import baselines
from textstrata.core.taxonomy.curation import Curation
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.evaluation import edge_tallies, f1
from textstrata.core.taxonomy.partition import partition_tree
from textstrata.core.taxonomy.pipeline import DEFAULTS, Taxonomist
from textstrata.core.taxonomy.reference import Pairs, reference_for, respelled_edges
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.study import UNCURATED, unedited_taxonomy, uses_terms
from textstrata.core.taxonomy.tree import ROOT, Taxonomy, display_order
from textstrata.core.view import View

LAMBDAS = (0.0, 0.5, 1.0, 2.0, 5.0, 10.0)
RANKS = (1, 2, 3, 4, 5, 7, 10, 15, 20)
SLIDER_SHARES = (0, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1)
SWEEP_SEEDS = 3  # few for each tree, as a sweep pools them
CONTEST_SEEDS = 10
DRAWS = 400
MOST_TERMS = 2000  # arranged over and over, or by baselines that need memory for every pair
BASELINES = {"subsumption": baselines.subsumption, "agglomerative": baselines.agglomerative, "flat": baselines.flat}


@dataclass(frozen=True, eq=False)
class Measure(Scores):
    """`margins` are half the width of each value's 95% interval."""

    margins: np.ndarray


@dataclass(frozen=True, eq=False)
class TreeSweep:
    """By name: selected, size, coverage, branches, depth, edge_cut, balance and, given a hierarchy, f1.

    `concepts` is how many concepts F1 was scored on. With `terms_given`, its trees arrange exactly those.
    """

    measures: Mapping[str, Measure]
    concepts: int = 0
    terms_given: bool = False


def sweep_values(taxonomist: Taxonomist, method: str, name: str) -> tuple[float, ...]:
    """The values to try for one parameter. They span its slider and hold its default."""
    if name in ("lambda1", "lambda2"):
        return LAMBDAS
    default = getattr(taxonomist.resolve(TaxonomySettings(method=method)), name)
    if name == "r_max":
        return tuple(sorted({default, *RANKS}))
    _, high, step = taxonomist.slider_ranges(method)[name]
    return tuple(sorted({default, *(round(share * high / step) * step for share in SLIDER_SHARES)}))


def sweep_trees(
    taxonomist: Taxonomist,
    view: View,
    cells: Sequence[Mapping[str, object]],
    curation: Curation = UNCURATED,
    progress: Progress = silent,
) -> TreeSweep:
    """Measure the view's unedited tree after each cell's changes to the view. Raises NoTree if no cell has a tree.

    A tree seldom holds more than a few of a hierarchy's concepts. So where the cells change only λ, which arranges
    topics without choosing them, F1 is that of arranging the hierarchy's own terms.
    """
    trees = _grow(taxonomist, view, cells, curation, progress)
    root = next(filter(None, trees))[0].root
    hierarchy = reference_for(root, taxonomist.index.corpus, curation)
    terms = tuple({child for _, child in hierarchy})
    only_lambdas = all("lambda" in name for cell in cells for name in cell)
    if not (only_lambdas and 0 < len(terms) <= MOST_TERMS) or uses_terms(view, curation):
        return measure_trees(trees, hierarchy)
    given = view.changed({"query": root, "terms": None, "trail": None})
    scored = measure_trees(_grow(taxonomist, given, cells, Curation(terms=terms), progress, "Scoring"), hierarchy)
    return TreeSweep({**measure_trees(trees).measures, "f1": scored.measures["f1"]}, scored.concepts, terms_given=True)


def _grow(
    taxonomist: Taxonomist,
    view: View,
    cells: Sequence[Mapping[str, object]],
    curation: Curation,
    progress: Progress,
    activity: str = "Building",
) -> list[list[Taxonomy]]:
    trees: list[list[Taxonomy]] = []
    failures = []
    for done, changes in enumerate(cells):
        progress(done / len(cells), f"{activity} tree {done + 1} of {len(cells)}")
        try:
            trees.append(_by_seed(unedited_taxonomy(taxonomist, view.changed(changes), curation), SWEEP_SEEDS))
        except NoTree as error:
            trees.append([])
            failures.append(error)
    if not any(trees):
        raise failures[0]
    return trees


def contest(
    taxonomist: Taxonomist, tree: Taxonomy, hierarchy: Pairs = (), progress: Progress = silent
) -> tuple[tuple[str, ...], TreeSweep]:
    """The names of both methods and the baselines, and their measures when all arrange one list of terms.

    The terms are the hierarchy's, as in the paper's section 4.2, or else the tree's own.
    """
    terms = {child for _, child in hierarchy} or {topic.label for topic in tree.topics}
    if len(terms) > MOST_TERMS:
        raise InputError(f"The baselines can arrange {MOST_TERMS:,} terms at most, not {len(terms):,}.")
    progress(0, "Finding the terms in the papers")
    refined, published = (
        taxonomist.build(tree.root, replace(tree.settings, method=method), terms=terms)
        for method in ("refined", "published")
    )
    progress(0.6, "Arranging them in simpler ways")
    assert published.reasons
    trees = {"refined": [refined], "published": _by_seed(published, CONTEST_SEEDS)}
    trees |= {name: [_rearranged(published, arrange(published.reasons.graph))] for name, arrange in BASELINES.items()}
    return tuple(trees), replace(measure_trees(list(trees.values()), hierarchy), terms_given=True)


def measure_trees(candidates: Sequence[Sequence[Taxonomy]], hierarchy: Pairs = ()) -> TreeSweep:
    """Each candidate is its tree followed by the same with other seeds, or empty if it has no tree."""
    shapes = [[_shape(tree) for tree in trees] for trees in candidates]
    measures = {
        name: _measure([[shape[name] for shape in each] for each in shapes], lowest_is_best=name == "edge_cut")
        for name in next(filter(None, shapes))[0]
    }
    if not hierarchy:
        return TreeSweep(measures)
    tallies = [[edge_tallies(respelled_edges(tree, hierarchy), hierarchy) for tree in trees] for trees in candidates]
    concepts = len(next(filter(None, tallies))[0])
    draws = np.random.default_rng(0).multinomial(concepts, np.full(concepts, 1 / concepts), DRAWS)
    resampled = [[f1(*sums) for sums in (draws @ each[0]).tolist()] if each else [0] * DRAWS for each in tallies]
    scores = [[f1(*tally.sum(axis=0)) for tally in each] for each in tallies]
    return TreeSweep(measures | {"f1": _measure(scores, resampled=np.array(resampled))}, concepts)


def _shape(tree: Taxonomy) -> dict[str, float]:
    depths: dict[str | None, int] = {None: 0}
    for topic in tree.topics:
        depths[topic.key] = depths[topic.parent] + 1
    return {
        "selected": dict(tree.funnel).get("s_min", len(tree.topics)),
        "size": len(tree.topics),
        "coverage": tree.coverage,
        "branches": len(set(tree.branches.values())),
        "depth": max(depths.values()),
        "edge_cut": _edge_cut(tree),
        "balance": tree.balance,
    }


def _edge_cut(tree: Taxonomy) -> float:
    """On the weights of the default λ. On its own weights, the same tree would seem better the larger λ is."""
    assert tree.reasons
    places = {key: place for place, key in enumerate(tree.reasons.keys)}
    order = [places[topic.key] for topic in tree.topics]
    return replace(tree, graph=tree.reasons.graph.weights(DEFAULTS.lambda1, DEFAULTS.lambda2)[order][:, order]).edge_cut


def _measure(
    by_seed: Sequence[Sequence[float]], *, resampled: np.ndarray | None = None, lowest_is_best: bool = False
) -> Measure:
    """A value is that of the first seed, which is the tree that the user gets."""
    values = np.array([each[0] if each else np.nan for each in by_seed], dtype=float)
    best = int(np.nanargmin(values) if lowest_is_best else np.nanargmax(values))
    seeded = np.array([len(each) > 1 for each in by_seed])
    pooled = sum(np.var(each, ddof=1) for each in by_seed if len(each) > 1) / max(seeded.sum(), 1)
    variance = seeded * round(pooled, 15)
    draws = np.zeros((len(values), 1)) if resampled is None else resampled
    errors = np.sqrt((draws - draws[best]).var(axis=1) + variance + variance[best])
    return Measure(values, best, errors, Z_95 * np.sqrt(draws.var(axis=1) + variance))


def _by_seed(tree: Taxonomy, seeds: int) -> list[Taxonomy]:
    """The tree, and what other METIS seeds make of it. The refined method has no random step."""
    if tree.settings.method != "published":
        return [tree]
    assert tree.reasons
    graph, settings = tree.reasons.graph, tree.settings
    weights, strength = graph.weights(settings.lambda1, settings.lambda2), graph.topics.strength[graph.ids]
    others = (partition_tree(weights, strength, settings, seed=seed) for seed in range(1, seeds))
    return [tree, *(_rearranged(tree, parents) for parents in others)]


def _rearranged(tree: Taxonomy, parents: np.ndarray) -> Taxonomy:
    """The same topics under other parents, which go by position in `tree.reasons.graph`."""
    assert tree.reasons
    keys, places = tree.reasons.keys, {topic.key: place for place, topic in enumerate(tree.topics)}
    order = display_order(parents, np.zeros(len(parents)))
    shown = [places[keys[at]] for at in order]
    topics = tuple(
        replace(tree.topics[place], parent=None if parents[at] == ROOT else keys[parents[at]])
        for at, place in zip(order, shown, strict=True)
    )
    return replace(tree, topics=topics, graph=tree.graph[shown][:, shown])
