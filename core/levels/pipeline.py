"""Both reading-level methods on one pipeline. A change of settings recomputes only the stages after it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.errors import InputError
from textstrata.core.levels.analysis import STORED_K, Analysis
from textstrata.core.levels.calibration import sharpening
from textstrata.core.levels.coupling import VIEWS
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.merge import MergeTrace, merge, trace_merge
from textstrata.core.levels.neighbours import Graphs, Neighbours, nearest
from textstrata.core.levels.notes import label_notes
from textstrata.core.levels.preclassifier import Preclassifier
from textstrata.core.levels.prior import Prior, fit_prior
from textstrata.core.levels.propagation import (
    Rounds,
    Undirected,
    blend,
    mix,
    normalised,
    one_hot,
    propagate,
    propagate_prior,
    reinforce,
)
from textstrata.core.levels.results import Levelling, Placement
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.levels.threads import serial_blas
from textstrata.core.levels.views import COUPLED_VIEWS, Views

DEFAULTS = LevelSettings()
MOST_PAIRS = 2 * 10**10
"""The merge examines texts × (3k)² pairs of candidates, about a billion a second."""

MOST_LEVELS = 200


@dataclass(frozen=True)
class _Fit:
    """What one set of labels teaches. `guesses` (n, m) are the model's own, and `levels` the paper's z."""

    model: Prior | Preclassifier | None
    guesses: np.ndarray
    levels: np.ndarray
    enough_words: float
    notes: tuple[str, ...]


class Leveller:
    """Levels one analysed corpus under any labels and settings. It can be shared between threads."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._fit = lru_cache(6)(self._fit)  # type: ignore[method-assign]
        self._coupled = lru_cache(6)(self._coupled)  # type: ignore[method-assign]
        self._label_aware = lru_cache(6)(self._label_aware)  # type: ignore[method-assign]

    @serial_blas()
    def run(self, labels: Labels, settings: LevelSettings = DEFAULTS) -> Levelling:
        analysis, size, levels = self.analysis, len(self.analysis.precedence), len(labels.names)
        if len(labels.known) != size:
            raise InputError(f"There are {len(labels.known):,} labels for {size:,} texts.")
        if levels > MOST_LEVELS:
            raise InputError(
                f"There are {levels:,} different levels, and the limit is {MOST_LEVELS}. Group them into bands."
            )
        k, key = self._k(settings), (labels, settings.method, settings.versions)
        fit = self._fit(*key)
        if isinstance(fit.model, Prior):
            linguistic = self._label_aware(*key, DEFAULTS.k if k <= DEFAULTS.k else max(k, STORED_K)).first(k)
        else:
            linguistic = analysis.neighbours("linguistic", k)
        graphs = _blended(*self._coupled(settings.method, k), linguistic.graph(size), settings)
        graph, power = Undirected(_weighted(graphs["merged"], fit.levels, fit, settings)), 1.0
        if fit.model is None:
            rounds = Rounds(one_hot(labels)[None], np.zeros(0))
        elif isinstance(fit.model, Prior):
            rounds = propagate_prior(graph, labels, fit.guesses)
            # Averaging blurs probabilities, so they are brought back to the prior's calibrated confidence.
            sample = analysis.order[~labels.known[analysis.order]][:2000]
            if len(sample):
                power = sharpening(rounds.history[-1][sample], fit.guesses[sample].max(axis=1).mean())
        else:
            rounds = propagate(graph, labels)
        probabilities, doubtful = self._finish(rounds.history[-1], fit.guesses, power, analysis.views, fit)
        probabilities = np.where(labels.known[:, None], one_hot(labels), probabilities)
        return Levelling(
            probabilities=probabilities,
            prior=fit.guesses if isinstance(fit.model, Prior) else None,
            score=probabilities @ np.arange(levels) if fit.model else analysis.difficulty,
            doubtful=doubtful,
            graphs=graphs,
            labels=labels,
            settings=settings,
            history=rounds.history,
            changes=rounds.changes,
            sharpening=power,
            versions=fit.model.versions if isinstance(fit.model, Prior) else None,
            notes=fit.notes,
        )

    @serial_blas()
    def place(self, texts: Sequence[str], levelling: Levelling) -> Placement:
        """Level new texts from their neighbours in the corpus, which stays as it is."""
        if not texts:
            raise InputError("There is no text to place.")
        analysis, settings, levels = self.analysis, levelling.settings, len(levelling.labels.names)
        views, size, k = analysis.view(texts), len(analysis.precedence), self._k(settings)
        fit = self._fit(levelling.labels, settings.method, settings.versions)
        known_points, points = analysis.views.linguistic, views.linguistic
        if isinstance(fit.model, Prior):
            known_points, (guesses, points) = fit.model.points, fit.model.apply(views)
        else:
            guesses = fit.model.probabilities(points) if fit.model else np.tile(fit.guesses[0], (len(texts), 1))
        names = COUPLED_VIEWS[settings.method]
        lists = [nearest(getattr(analysis.views, name), k, analysis.precedence, getattr(views, name)) for name in names]
        coupled = merge([analysis.neighbours(name, k) for name in names], lists)
        graphs = _blended(lists, coupled, nearest(known_points, k, analysis.precedence, points).graph(size), settings)
        heard = np.zeros_like(guesses)
        if fit.model:
            heard = _weighted(graphs["merged"], guesses.argmax(axis=1), fit, settings) @ levelling.history[-1]
        prior = guesses if isinstance(fit.model, Prior) else None
        reached = heard if prior is None else mix(prior, heard)
        probabilities, doubtful = self._finish(reached, guesses, levelling.sharpening, views, fit)
        score = probabilities @ np.arange(levels) if fit.model else views.difficulty
        return Placement(probabilities=probabilities, prior=prior, score=score, doubtful=doubtful, graphs=graphs)

    def trace_merge(self, row: int, settings: LevelSettings = DEFAULTS) -> MergeTrace:
        """How one text's neighbours in Gc were chosen. Graphs are numbered sur, lex, syn."""
        return trace_merge(
            [self.analysis.neighbours(view, self._k(settings)) for view in COUPLED_VIEWS[settings.method]], row
        )

    def _k(self, settings: LevelSettings) -> int:
        size = len(self.analysis.precedence)
        k = min(settings.k, size - 1)
        if size * 3 * k * min(3 * k, size) > MOST_PAIRS:
            raise InputError(
                f"k = {settings.k} is too large for {size:,} texts. Use at most {int((MOST_PAIRS / size) ** 0.5 / 3)}."
            )
        return k

    def _coupled(self, method: str, k: int) -> tuple[list[Neighbours], csr_array]:
        lists = [self.analysis.neighbours(view, k) for view in COUPLED_VIEWS[method]]
        return lists, merge(lists)

    def _label_aware(self, labels: Labels, method: str, versions: str, k: int) -> Neighbours:
        prior = self._fit(labels, method, versions).model
        assert isinstance(prior, Prior)
        return nearest(prior.points, k, self.analysis.precedence)

    def _fit(self, labels: Labels, method: str, versions: str) -> _Fit:
        analysis, views, rows = self.analysis, self.analysis.views, self.analysis.teachers(labels)
        notes = analysis.notes + label_notes(labels.keep(views.lengths > 0), views.lengths)
        if len(np.unique(labels.ranks[rows])) < 2:
            # Any one level that has labels is the best guess, however weak.
            even = normalised(1 + 1e-3 * (labels.counts[None] > 0))
            return _Fit(None, np.repeat(even, len(labels.known), axis=0), labels.ranks, 1, notes)
        model: Prior | Preclassifier
        if method == "published":
            model = Preclassifier.fit(views.linguistic[rows], labels.ranks[rows], len(labels.names))
            guesses = model.probabilities(views.linguistic)
        else:
            model = fit_prior(analysis, labels, try_versions=versions == "auto")
            guesses = model.probabilities
            notes += (model.versions.note,) if model.versions else ()
        enough_words = min(100, float(np.quantile(views.lengths[rows], 0.05)))
        return _Fit(model, guesses, np.where(labels.known, labels.ranks, guesses.argmax(axis=1)), enough_words, notes)

    def _finish(
        self, reached: np.ndarray, guesses: np.ndarray, power: float, views: Views, fit: _Fit
    ) -> tuple[np.ndarray, np.ndarray]:
        """Final probabilities, and which texts are doubtful whatever those say.

        A text that no label reached gets the model's own guess. One much shorter than the labelled texts, or in
        another language than theirs, is outside what they can vouch for, so it moves towards an even spread.
        """
        if fit.model is None:
            return guesses, np.ones(len(guesses), dtype=bool)
        unreached = reached.sum(axis=1) == 0
        probabilities = normalised(np.where(unreached[:, None], guesses, reached.astype(float) ** power))
        trust = np.minimum(views.lengths / fit.enough_words, 1)
        if self.analysis.foreign(self.analysis.views).mean() < 0.5:
            trust[self.analysis.foreign(views)] *= 0.3
        probabilities = trust[:, None] * probabilities + (1 - trust[:, None]) / probabilities.shape[1]
        return probabilities, unreached | (trust < 0.7)


def _blended(lists: Sequence[Neighbours], coupled: csr_array, linguistic: csr_array, settings: LevelSettings) -> Graphs:
    built = {"coupled": coupled, "linguistic": linguistic, "merged": blend(coupled, linguistic, settings.beta)}
    return Graphs(dict(zip(VIEWS, lists, strict=True)) | built, coupled.shape[1])


def _weighted(graph: csr_array, own_levels: np.ndarray, fit: _Fit, settings: LevelSettings) -> csr_array:
    plain = settings.propagation == "plain"
    return graph if plain else reinforce(graph, own_levels, fit.levels, fit.guesses.shape[1])
