"""Differences between levellings, sweeps, and the merge step by step."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.levels import sweeps
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.differences import hidden_predictions, level_changes
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.merge_steps import merge_steps, telling_text
from textstrata.core.levels.pipeline import Leveller
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.levels.study import study_levels
from textstrata.core.levels.sweeps import Learner, sweep_beta_and_k
from textstrata.core.levels.validation import Validator

PUBLISHED = LevelSettings(method="published")


@pytest.fixture(scope="module")
def study():
    return study_levels(Leveller(analyse(Corpus(samples.passages().table[::2].combine_chunks()))), share=0.5)


def levelled(study, names, levels):
    """The study's levelling with these levels, one letter a text, in place of its own."""
    ranks = np.array([names.index(level) for level in levels], dtype=int)
    labels = Labels(tuple(names), np.zeros(len(ranks), bool), ranks)
    return replace(study.levelling, labels=labels, probabilities=np.eye(len(names))[ranks], score=ranks)


@pytest.mark.parametrize(
    ("after", "steps", "summary"),
    [
        (("abc", "abca"), [0, 0, 0, 0], "no text changed level"),
        (("abc", "cbca"), [2, 0, 0, 0], "1 text changed level"),
        (("abc", "aaab"), [0, -1, -2, 1], "3 texts changed level"),
        (("cba", "abca"), [0, 0, 0, 0], "no text changed level"),
        (("ab", "abaa"), [0, 0, 1, 0], "1 text changed level"),
    ],
)
def test_changes_go_by_the_names_of_levels(study, after, steps, summary):
    changes = level_changes(levelled(study, "abc", "abca"), levelled(study, *after))
    assert (changes.steps.tolist(), changes.summary()) == (steps, summary)
    assert changes.changed.tolist() == list(map(bool, steps))


def test_where_no_level_changes_the_links_that_did_are_counted(study):
    graphs = ({"merged": csr_array(np.array(links))} for links in ([[0, 0.5], [0, 0]], [[0, 0.9], [1, 0]]))
    before, after = (replace(study.levelling, graphs=each) for each in graphs)
    assert level_changes(before, after).summary() == "no text changed level, though 1 link came or went"


def test_without_levels_nothing_changes(study):
    unlevelled = study.leveller.run(Labels.from_levels([""] * len(study.corpus)))
    assert not level_changes(unlevelled, unlevelled).changed.any()


def test_two_studies_are_scored_only_where_neither_saw_the_label(study):
    fewer = study_levels(study.leveller, PUBLISHED, share=0.2)
    old, new = hidden_predictions(fewer, study)
    assert old.rows.tolist() == new.rows.tolist() == sorted(set(fewer.hidden) & set(study.hidden))
    assert new.accuracy == np.trace(study.confusion) / study.confusion.sum()


def test_a_cell_of_the_grid_is_a_cross_validation_of_its_setting(study, monkeypatch):
    monkeypatch.setattr(sweeps, "KS", (1, 5, 1000))
    analysis, labels, reports = study.leveller.analysis, study.levelling.labels, []
    validator = Validator(analysis, labels)
    grid = sweep_beta_and_k(validator, PUBLISHED, lambda share, _: reports.append(share))
    assert (grid.ks, grid.scored, reports) == ((1, 5), labels.known.sum(), [0, 0.5])
    for beta, k in (0.1, 5), (1.0, 1):
        right = 0
        for fold in range(5):
            held = validator.folds == fold
            found = Leveller(analysis).run(labels.keep(~held), replace(PUBLISHED, beta=beta, k=k))
            right += (found.predicted == labels.ranks)[held].sum()
        assert grid.accuracy.values.reshape(2, -1)[grid.ks.index(k), grid.betas.index(beta)] == right / grid.scored
    assert grid.accuracy.values[grid.accuracy.best] == grid.accuracy.values.max()


@pytest.mark.parametrize(("enough", "folds"), [(800, 5), (20, 2)])
def test_the_learning_curve_never_shows_a_model_the_labels_that_it_is_scored_on(study, monkeypatch, enough, folds):
    monkeypatch.setattr(sweeps, "ENOUGH_SCORED", enough)
    monkeypatch.setattr(sweeps, "PERCENTS", (1, 20, 80))
    # A baseline that is right exactly where it was shown the label.
    cheat = {"cheat": lambda _, labels, asked: np.where(labels.known, labels.ranks, -1)[asked]}
    monkeypatch.setattr(sweeps, "BASELINES", cheat)
    learner = Learner(study.leveller.analysis, study.given)
    curve = learner.curve(LevelSettings())
    assert curve.percents == (20, 80), "1% would be less than a label for each level"
    assert curve.labels == pytest.approx([0.2 * len(study.corpus), 0.8 * len(study.corpus)], abs=2)
    assert [each.accuracy for each in curve.curves["cheat"]] == [0, 0]
    assert curve.curves["refined"][-1].accuracy > 0.5
    (rows,) = {tuple(each.rows) for points in curve.curves.values() for each in points}
    assert len(rows) == pytest.approx(len(study.corpus) * folds / 5, abs=2)
    for few, many in zip(*learner.training.values(), strict=True):
        assert not (few.known & ~many.known).any()


@pytest.mark.parametrize("settings", [LevelSettings(k=1), LevelSettings(), replace(PUBLISHED, k=6)])
def test_each_step_of_a_merge_keeps_the_candidate_with_the_fewest_triangles(study, settings):
    study = study_levels(study.leveller, settings, share=0.5)
    graphs = {name: graph.toarray() > 0 for name, graph in study.levelling.graphs.items()}
    votes = sum(graphs[name].astype(int) for name in ("sur", "lex", "syn"))
    linked = votes + votes.T > 0
    for row in range(0, len(study.corpus), 9):
        merge = merge_steps(study, row)
        rows = np.array([each.row for each in merge.candidates])
        assert sorted(rows) == np.flatnonzero(votes[row]).tolist()
        assert set(rows[list(merge.steps[1].kept)]) == set(np.flatnonzero(votes[row] == 3))
        for earlier, step in zip(merge.steps[1:-2], merge.steps[2:-1], strict=True):
            waiting = [place for place in range(len(rows)) if place not in earlier.kept]
            costs = {place: linked[rows[place], rows[list(earlier.kept)]].sum() for place in waiting}
            assert costs[step.newest[0]] == min(costs.values())
            assert merge.links_to(earlier.kept)[waiting].tolist() == list(costs.values())
            assert step.passed_over == (None if costs[waiting[0]] == min(costs.values()) else waiting[0])
        kept = rows[list(merge.steps[-1].kept)]
        assert set(kept) == set(np.flatnonzero(graphs["coupled"][row]))
        assert sum(linked[pair] for pair in combinations(kept, 2)) == merge.trace.triangles


def test_the_text_to_step_through_avoids_triangles_and_stays_when_a_slider_moves(study):
    row = telling_text(study)
    assert merge_steps(study, row).trace.triangles_avoided > 0
    assert telling_text(study_levels(study.leveller, replace(PUBLISHED, k=3))) == row
