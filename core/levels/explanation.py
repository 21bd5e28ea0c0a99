"""Why a text got its level: the known texts that pulled it, and what stands out in it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.levels.analysis import Analysis
from textstrata.core.levels.coupling import VIEWS
from textstrata.core.levels.features import Feature
from textstrata.core.levels.propagation import GRAPH_SHARE, Undirected, normalised
from textstrata.core.levels.results import Levelling, Placement
from textstrata.core.levels.study import LevelStudy
from textstrata.core.levels.views import Views

LONGEST_WALK = 4
LEAST_RELEVANCE = 0.3
LEAST_DEVIATION = 0.75
MOST_OVERLAP = 0.7
SAMPLED_TEXTS = 3000


@dataclass(frozen=True)
class Link:
    """An edge of the merged graph, and the views (sur, lex, syn, linguistic) that it came from."""

    row: int
    weight: float
    views: tuple[str, ...]


@dataclass(frozen=True)
class Pull:
    """A known text, its share of all known texts' pull, and how many links away it is."""

    row: int
    share: float
    steps: int


@dataclass(frozen=True)
class Standout:
    """`typical` is the corpus's median, and `beyond` the share of its texts that this value lies past."""

    feature: Feature
    value: float
    typical: float
    beyond: float
    harder: bool


@dataclass(frozen=True, eq=False)
class Explanation:
    """`row` is None for a text outside the corpus. `harder_than` is the share of the corpus with a lower score."""

    row: int | None
    text: str
    predicted: int
    probabilities: np.ndarray
    prior: np.ndarray | None
    unsure: bool
    doubtful: bool
    harder_than: float
    values: Mapping[str, float]
    links: tuple[Link, ...]
    pulls: tuple[Pull, ...]
    standouts: tuple[Standout, ...]


def explain(study: LevelStudy, row: int) -> Explanation:
    """Explain a text of the corpus."""
    return _explain(study, study.levelling, study.leveller.analysis.views, row, study.corpus.record(row)["text"], row)


def explain_new(study: LevelStudy, text: str) -> Explanation:
    """Level and explain a text from outside the corpus, which stays as it is."""
    placement = study.leveller.place([text], study.levelling)
    return _explain(study, placement, study.leveller.analysis.view([text]), 0, text, None)


def _explain(study: LevelStudy, placement: Placement, views: Views, at: int, text: str, row: int | None) -> Explanation:
    analysis, levelling = study.leveller.analysis, study.levelling
    values = dict(zip((feature.name for feature in analysis.features), views.values[at].tolist(), strict=True))
    return Explanation(
        row=row,
        text=text,
        predicted=int(placement.predicted[at]),
        probabilities=placement.probabilities[at],
        prior=None if placement.prior is None else placement.prior[at],
        unsure=bool(placement.unsure[at]),
        doubtful=bool(placement.doubtful[at]),
        harder_than=float((levelling.score < placement.score[at]).mean()),
        values=values,
        links=_links(placement.graphs, at, levelling.settings.beta, analysis.precedence),
        pulls=pulls(levelling, placement.graphs["merged"] if row is None else int(row)),
        standouts=standouts(analysis, levelling.score, views.values[at], views.standard[at]) if values["words"] else (),
    )


def _links(graphs: Mapping[str, csr_array], at: int, beta: float, precedence: np.ndarray) -> tuple[Link, ...]:
    """Strongest first. A word view counts only if the merge kept its edge, and only while β gives it weight."""
    edges = {name: _edges(graph, at) for name, graph in graphs.items()}

    def views(other: int) -> tuple[str, ...]:
        coupled = [view for view in VIEWS if beta > 0 and other in edges["coupled"] and other in edges[view]]
        return (*coupled, "linguistic") if beta < 1 and other in edges["linguistic"] else tuple(coupled)

    links = [Link(other, weight, views(other)) for other, weight in edges["merged"].items() if weight > 0]
    return tuple(sorted(links, key=lambda link: (-round(link.weight, 9), precedence[link.row])))


def _edges(graph: csr_array, at: int) -> dict[int, float]:
    span = slice(graph.indptr[at], graph.indptr[at + 1])
    return dict(zip(graph.indices[span].tolist(), graph.data[span].tolist(), strict=True))


def pulls(levelling: Levelling, start: int | csr_array) -> tuple[Pull, ...]:
    """Where a walk first meets a known text, likeliest first. It starts at a row, or from a new text's edges."""
    graph, known = Undirected(levelling.graphs["merged"]), levelling.labels.known
    walking = graph @ (np.arange(len(known)) == start) if isinstance(start, int) else start.toarray()[0]
    ended, steps = np.zeros(len(known)), np.zeros(len(known), dtype=int)
    leaving = GRAPH_SHARE * ~known / np.maximum(graph @ np.ones(len(known)), 1e-30)
    for step in range(1, LONGEST_WALK + 1):
        steps[(walking > 0) & (steps == 0)] = step
        ended += walking * known
        walking = graph @ (walking * leaving)
    if isinstance(start, int):
        ended[start] = 0
    rows = np.argsort(-ended, kind="stable")[: np.count_nonzero(ended)]
    shares = normalised(ended[None])[0]
    return tuple(Pull(int(each), float(shares[each]), int(steps[each])) for each in rows)


def standouts(
    analysis: Analysis, score: np.ndarray, values: np.ndarray, standard: np.ndarray, count: int = 3
) -> tuple[Standout, ...]:
    """The text's most unusual features among those that go with `score` in this corpus, without near repeats."""
    sample = analysis.order[:SAMPLED_TEXTS]
    columns = np.column_stack([analysis.views.standard[sample], score[sample]])
    columns = columns - columns.mean(axis=0)
    columns /= np.maximum(np.linalg.norm(columns, axis=0), 1e-6)
    correlations = columns.T @ columns
    relevance = correlations[-1, :-1]
    telling = (np.abs(relevance) >= LEAST_RELEVANCE) & (np.abs(standard) >= LEAST_DEVIATION)
    telling &= [feature.name != "flesch_kincaid" for feature in analysis.features]  # it is shown anyway
    # Counts and shares can be checked against the text by eye, so they are preferred to abstract scores.
    legible = np.array([0.7 if feature.unit == "number" else 1 for feature in analysis.features])
    chosen: list[int] = []
    for index in np.argsort(-np.abs(relevance * standard) * legible, kind="stable"):
        if telling[index] and len(chosen) < count and all(np.abs(correlations[index, chosen]) < MOST_OVERLAP):
            chosen.append(index)
    return tuple(
        Standout(
            analysis.features[index],
            float(values[index]),
            float(np.median(analysis.views.values[:, index])),
            float(((values[index] - analysis.views.values[:, index]) * standard[index] > 0).mean()),
            bool(relevance[index] * standard[index] > 0),
        )
        for index in chosen
    )
