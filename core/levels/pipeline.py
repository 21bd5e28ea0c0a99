"""Both reading-level methods on one pipeline. A change of settings recomputes only the stages after it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.errors import InputError
from textstrata.core.levels.analysis import Analysis
from textstrata.core.levels.coupling import VIEWS
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.merge import MergeTrace, merge, trace_merge
from textstrata.core.levels.neighbours import Neighbours, nearest
from textstrata.core.levels.preclassifier import Preclassifier
from textstrata.core.levels.prior import Prior
from textstrata.core.levels.propagation import blend, mix, normalised, one_hot, propagate, propagate_prior, reinforce
from textstrata.core.levels.results import Levelling, Placement
from textstrata.core.levels.settings import LevelSettings

DEFAULTS = LevelSettings()


class Leveller:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._fit = lru_cache(4)(self._fit_labels)
        self._coupled = lru_cache(4)(self._merge)

    def _merge(self, k: int) -> dict[str, csr_array]:
        lists = [self.analysis.neighbours(view, k) for view in VIEWS]
        return {view: each.graph(len(each.rows)) for view, each in zip(VIEWS, lists, strict=True)} | {
            "coupled": merge(lists)
        }

    def _fit_labels(self, labels: Labels, method: str) -> tuple:
        views, known = self.analysis.views, labels.known
        if np.count_nonzero(labels.counts) < 2:
            return None, None, None
        if method == "published":
            model = Preclassifier.fit(views.linguistic[known], labels.ranks[known], len(labels.names))
            return model, model.probabilities(views.linguistic), None
        prior = Prior.fit(views.standard[known], labels.ranks[known], len(labels.names))
        return (
            prior,
            prior.probabilities(views.standard),
            nearest(prior.points(views.standard), 30, self.analysis.precedence),
        )

    def run(self, labels: Labels, settings: LevelSettings = DEFAULTS) -> Levelling:
        size, levels = len(self.analysis.precedence), len(labels.names)
        if len(labels.known) != size:
            raise InputError(f"There are {len(labels.known)} labels for {size} texts.")
        _, prior, own = self._fit(labels, settings.method)
        lists: Neighbours = own.first(settings.k) if own else self.analysis.neighbours("linguistic", settings.k)
        graphs = self._coupled(settings.k) | {"linguistic": lists.graph(size)}
        graph = graphs["merged"] = blend(graphs["coupled"], graphs["linguistic"], settings.beta)
        if prior is None:
            final = np.where(labels.known[:, None], one_hot(labels), 1 / max(levels, 1))
            return Levelling(
                probabilities=final,
                prior=None,
                score=self.analysis.difficulty,
                doubtful=~labels.known,
                graphs=graphs,
                labels=labels,
                settings=settings,
                history=final[None],
                changes=np.zeros(0),
                notes=(),
            )
        if settings.propagation == "reinforced":
            guess = np.where(labels.known, labels.ranks, prior.argmax(axis=1))
            graph = reinforce(graph, guess, guess, levels)
        published = settings.method == "published"
        rounds = propagate(graph, labels) if published else propagate_prior(graph, labels, prior)
        reached = rounds.history[-1].any(axis=1)
        final = np.where(reached[:, None], normalised(rounds.history[-1].astype(float)), prior)
        final = np.where(labels.known[:, None], one_hot(labels), final)
        return Levelling(
            probabilities=final,
            prior=None if published else prior,
            score=final @ np.arange(levels),
            doubtful=~reached,
            graphs=graphs,
            labels=labels,
            settings=settings,
            history=rounds.history,
            changes=rounds.changes,
            notes=self.analysis.notes,
        )

    def place(self, texts: Sequence[str], levelling: Levelling) -> Placement:
        analysis, settings = self.analysis, levelling.settings
        views, size = analysis.view(texts), len(analysis.precedence)
        k = min(settings.k, size - 1)
        lists = {
            view: nearest(getattr(analysis.views, view), k, analysis.precedence, getattr(views, view))
            for view in (*VIEWS, "linguistic")
        }
        graphs = {view: each.graph(size) for view, each in lists.items()}
        graphs["coupled"] = merge([analysis.neighbours(view, k) for view in VIEWS], [lists[view] for view in VIEWS])
        graph = graphs["merged"] = blend(graphs["coupled"], graphs["linguistic"], settings.beta)
        model = self._fit(levelling.labels, settings.method)[0]
        prior = model.probabilities(views.standard) if isinstance(model, Prior) else None
        final = (
            normalised(graph @ levelling.probabilities)
            if prior is None
            else mix(prior, graph @ levelling.probabilities)
        )
        score = final @ np.arange(final.shape[1]) if model else analysis.difficulty_of(views)
        return Placement(probabilities=final, prior=prior, score=score, doubtful=views.lengths == 0, graphs=graphs)

    def trace_merge(self, row: int, settings: LevelSettings = DEFAULTS) -> MergeTrace:
        """How one text's neighbours in Gc were chosen. Graphs are numbered sur, lex, syn."""
        return trace_merge([self.analysis.neighbours(view, settings.k) for view in VIEWS], row)
