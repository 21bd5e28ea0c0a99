"""Explanations, highlights and suspect labels."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_array

from textstrata.core.corpus import samples
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.corrections import Corrections
from textstrata.core.levels.explanation import explain, explain_new, pulls
from textstrata.core.levels.highlights import highlight
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.pipeline import Leveller
from textstrata.core.levels.propagation import GRAPH_SHARE
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.levels.study import study_levels
from textstrata.core.levels.suspects import find_suspects

EASY = "I have a dog. He is big. We run and play. He can sit. I like my dog. My dog likes me. " * 6
HARD = (
    "Notwithstanding considerable epistemological disagreement, contemporary historiography, whose practitioners "
    "habitually interrogate the provenance of archival testimony, presupposes an interpretative framework which "
    "subordinates institutional continuity to the contingencies of individual deliberation. "
) * 4


@pytest.fixture(scope="module")
def leveller():
    return Leveller(analyse(samples.passages()))


def test_pulls_on_a_graph_worked_out_by_hand():
    """Text 0 links to the known 1 and the unknown 2. A fifth of 2's weight leads to the known 3. Nothing reaches 4."""
    graph = csr_array(([1.0, 3, 1, 1, 1], ([0, 0, 2, 2, 1], [1, 2, 3, 5, 4])), shape=(6, 6))
    labels = Labels(("a",), np.array([0, 1, 0, 1, 1, 0]), np.zeros(6))
    levelling = SimpleNamespace(graphs={"merged": graph}, labels=labels)
    far = 3 * (GRAPH_SHARE / 5) / (1 - GRAPH_SHARE**2 / 5)  # the walk may first go to 5 and back, any number of times
    found = {pull.row: (pytest.approx(pull.share, abs=1e-3), pull.steps) for pull in pulls(levelling, 0)}
    assert found == {1: (1 / (1 + far), 1), 3: (far / (1 + far), 2)}


@pytest.mark.parametrize("method", ["refined", "published"])
@pytest.mark.parametrize("beta", [0, 0.5, 1])
def test_every_link_names_the_views_that_hold_it(leveller, method, beta):
    study = study_levels(leveller, LevelSettings(method=method, beta=beta), share=0.3)
    graphs = study.levelling.graphs
    for row in range(0, len(study.corpus), 25):
        found = explain(study, row)
        assert {link.row for link in found.links} == set(np.flatnonzero(graphs["merged"][[row]].toarray()))
        assert all(link.views and all(graphs[view][row, link.row] for view in link.views) for link in found.links)
        assert any("linguistic" in link.views for link in found.links) == (beta < 1)
        assert all(study.levelling.labels.known[pull.row] and pull.row != row for pull in found.pulls)


def test_new_texts_are_explained_in_the_right_direction(leveller):
    study = study_levels(leveller, share=0.3)
    easy, hard = explain_new(study, EASY), explain_new(study, HARD)
    assert (easy.predicted, hard.predicted) == (0, len(study.given.names) - 1)
    assert not easy.standouts[0].harder and hard.standouts[0].harder
    assert all(each.beyond > 0.5 for each in easy.standouts + hard.standouts)
    assert study.given.ranks[easy.pulls[0].row] < study.given.ranks[hard.pulls[0].row]
    assert explain_new(study, "#").unsure


def test_highlights_mark_rare_words_and_long_sentences_and_lose_nothing():
    text = "We met Zebulon.\nThe cat was “lugubrious”!  It sat on the mat all day and then it went to bed."
    pieces = highlight(text, "en", 10)
    assert "".join(piece.text for piece in pieces) == text
    assert [piece.text for piece in pieces if piece.rare] == ["lugubrious"]
    assert "".join(piece.text for piece in pieces if piece.in_long_sentence).endswith(text[text.index("It sat") :])
    assert not pieces[0].in_long_sentence
    assert highlight("", "en", 10) == ()


@pytest.mark.parametrize("method", ["refined", "published"])
def test_a_wrong_label_is_the_first_suspect(leveller, method):
    analysis = leveller.analysis
    easiest, names = int(analysis.difficulty.argmin()), study_levels(leveller).given.names
    wrong = Corrections({analysis.corpus.record(easiest)["id"]: names[-1]})
    study = study_levels(leveller, LevelSettings(method=method), corrections=wrong)
    suspects = find_suspects(study)
    assert find_suspects(study, confirmed=wrong.levels) == suspects[1:]
    assert (suspects[0].row, suspects[0].suggested) == (easiest, 0)
    assert len(suspects) < 0.1 * len(analysis.corpus)
