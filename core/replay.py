"""Recomputes what a saved view shows, for the report."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.suitability import suits_levels, suits_taxonomy
from textstrata.core.corpus.workspace import Workspace
from textstrata.core.errors import InputError
from textstrata.core.levels.corrections import Corrections
from textstrata.core.levels.positions import positions
from textstrata.core.levels.study import LevelStudy
from textstrata.core.levels.subject import Subject
from textstrata.core.progress import Progress, silent
from textstrata.core.taxonomy.curation import Curation
from textstrata.core.taxonomy.embeddings import chosen_embedder
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.index import index_for
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.study import curated_taxonomy
from textstrata.core.taxonomy.tree import Taxonomy
from textstrata.core.topic_levels import DocumentLevels, can_be_levelled
from textstrata.core.view import SAMPLES, SavedView, View


@dataclass(frozen=True, eq=False)
class LevelResults:
    study: LevelStudy
    positions: np.ndarray
    pinned: LevelStudy | None


@dataclass(frozen=True, eq=False)
class TaxonomyResults:
    corpus: Corpus
    taxonomy: Taxonomy
    pinned: Taxonomy | None
    levels: DocumentLevels | None


@dataclass(frozen=True, eq=False)
class Results:
    """A half is None if the corpus does not suit it. `notes` say why a half that does suit it is missing."""

    view: View
    levels: LevelResults | None = None
    topics: TaxonomyResults | None = None
    notes: tuple[str, ...] = ()


def save_view(view: View, workspace: Workspace) -> SavedView:
    """Without the workspace's id, which would give every reader of the file the right to change it."""
    texts, papers = map(view.corpus_key, SAMPLES)
    return SavedView(
        view.changed({"workspace": None}), workspace.load(texts, "labels"), workspace.load(papers, "edits")
    )


def replay(
    corpus: Corpus, saved: SavedView, workspace: Workspace, *, cache: Path | None = None, progress: Progress = silent
) -> Results:
    """Each half that the corpus suits, or that the view asks for anyway. Stages are reused from `cache`."""
    view, results = saved.view, Results(saved.view)
    if suits_levels(corpus) or view.get("anyway") == "levels":
        results = replace(results, levels=_levels(corpus, saved, workspace, cache, progress))
    if suits_taxonomy(corpus) or view.get("anyway") == "taxonomy" or not results.levels:
        try:
            results = replace(results, topics=_topics(corpus, saved, workspace, cache, progress))
        except NoTree as error:
            if not results.levels:
                raise
            results = replace(results, notes=(f"There is no taxonomy. {error}",))
    return results


def replay_stored(saved: SavedView, workspace: Workspace, *, progress: Progress = silent) -> Results:
    """The same for the workspace's corpus that the view names."""
    keys = dict.fromkeys(map(saved.view.corpus_key, SAMPLES))
    if not keys.keys() <= {entry.key for entry in workspace.entries()}:
        raise InputError("The corpus of these settings is not stored here. Name its files, or its --library folder.")
    results = [
        replay(workspace.open(key, progress), saved, workspace, cache=workspace.cache_folder(key), progress=progress)
        for key in keys
    ]
    return replace(results[0], topics=results[-1].topics)


def _levels(
    corpus: Corpus, saved: SavedView, workspace: Workspace, cache: Path | None, progress: Progress
) -> LevelResults:
    cache = cache and cache / "levels"
    subject = Subject.open(corpus, saved.view, workspace, cache=cache, progress=progress)
    corrections, pinned = Corrections.from_stored(saved.labels), saved.view.pinned("levels.")
    return LevelResults(
        subject.study(saved.view, corrections),
        positions(subject.leveller.analysis, None if subject.transfer else cache),
        subject.study(pinned, corrections) if pinned else None,
    )


def _topics(
    corpus: Corpus, saved: SavedView, workspace: Workspace, cache: Path | None, progress: Progress
) -> TaxonomyResults:
    taxonomist = Taxonomist(index_for(corpus, cache and cache / "topics", progress), embedder=chosen_embedder())
    curation, pinned, levels = Curation.from_stored(saved.edits), saved.view.pinned("taxonomy."), None
    if saved.view.get("colour") == "level" and can_be_levelled(corpus):
        every_label = replace(saved, view=saved.view.changed({"share": 100}))
        study = _levels(corpus, every_label, workspace, cache, progress).study
        levels = DocumentLevels.of(corpus, study.levelling, study.leveller.analysis.difficulty)
    return TaxonomyResults(
        corpus,
        curated_taxonomy(taxonomist, saved.view, curation),
        curated_taxonomy(taxonomist, pinned, curation) if pinned else None,
        levels,
    )
