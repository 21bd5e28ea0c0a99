"""Texts to label next."""

import numpy as np
import pytest

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.levels import proposals
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.proposals import BANDS, NOISE, propose

TEXTS = samples.passages().column("text")[::2][:60]
NONE = np.zeros(len(TEXTS), dtype=bool)


def analysed(texts):
    return analyse(Corpus.from_records({"text": text} for text in texts))


@pytest.fixture(scope="module")
def analysis():
    return analysed(TEXTS)


def test_each_choice_leaves_the_least_variance(analysis, monkeypatch):
    """Against refitting the regression for every candidate."""
    monkeypatch.setattr(proposals, "BANDS", 1)
    points = proposals._points(analysis, np.arange(len(TEXTS)))
    kernel, known = points @ points.T, [0, 1, 2]

    def variance_left(rows):
        seen = kernel[rows]
        left = kernel - seen.T @ np.linalg.inv(seen[:, rows] + NOISE * np.eye(len(rows))) @ seen
        return left.diagonal()[3:].sum()

    for _ in range(4):
        known.append(min(set(range(len(TEXTS))) - set(known), key=lambda row: variance_left([*known, row])))
    assert propose(analysis, np.arange(len(TEXTS)) < 3, 4).tolist() == known[3:]


def test_proposals_cover_every_band_of_difficulty(analysis):
    band = analysis.difficulty.argsort().argsort() * BANDS // len(TEXTS)
    assert sorted(band[propose(analysis, NONE, BANDS)]) == list(range(BANDS))
    assert (band[propose(analysis, band < 20, 10)] >= 20).all()


def test_row_order_changes_nothing(analysis):
    assert (len(TEXTS) - 1 - propose(analysed(TEXTS[::-1]), NONE) == propose(analysis, NONE)).all()


def test_known_empty_and_excluded_texts_are_never_proposed():
    analysis, rows = analysed([TEXTS[0], "", "#", TEXTS[1], TEXTS[1], TEXTS[2]]), np.arange(6)
    assert sorted(propose(analysis, rows == 0, among=rows < 5)) == [3, 4]
    assert not len(propose(analysis, rows >= 0))
