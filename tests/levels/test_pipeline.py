"""Both methods end to end, on the sample and on awkward corpora."""

import random
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.reading import read_corpus
from textstrata.core.corpus.samples import LEVELS, passages
from textstrata.core.errors import InputError
from textstrata.core.levels import analysis as analysis_module
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.export import levels_table
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.pipeline import Leveller
from textstrata.core.levels.settings import LevelSettings

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
TEXTS = passages().column("text")
TRUTH = Labels.from_levels(passages().column("level"))
SOME = TRUTH.reveal(0.3)
SHOWN = [LEVELS[rank] if known else "" for rank, known in zip(SOME.ranks, SOME.known, strict=True)]
SPANISH = "Los niños fueron al mercado con su abuela para comprar frutas, pero cuando llegaron ya estaba cerrado. " * 6


@pytest.fixture(scope="module")
def leveller():
    return Leveller(analyse(passages()))


@pytest.fixture(params=["refined", "published"])
def settings(request):
    return LevelSettings(method=request.param)


def corpus_of(texts):
    return Corpus.from_records({"text": text} for text in texts)


def level(texts, levels, settings, **options):
    return Leveller(analyse(corpus_of(texts), **options)).run(Labels.from_levels(levels), settings)


def accuracy(levelling):
    return (levelling.predicted == TRUTH.ranks)[~levelling.labels.known].mean()


def test_the_contract(leveller, settings):
    result = leveller.run(SOME, settings)
    assert accuracy(result) > 0.6
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1)
    assert (result.predicted == SOME.ranks)[SOME.known].all()
    assert not result.unsure[SOME.known].any()
    assert result.history.shape == (len(result.changes) + 1, len(TEXTS), 4)
    np.testing.assert_allclose(np.abs(np.diff(result.history, axis=0)).max(axis=(1, 2)), result.changes, atol=1e-6)
    for name in "sur", "lex", "syn", "coupled", "linguistic":
        assert (np.diff(result.graphs[name].indptr) == settings.k).all()
        assert not result.graphs[name].diagonal().any()
    table = levels_table(passages(), result)
    assert table.column_names == ["id", "title", "level", "confidence", "known", "unsure"]
    assert table["level"].to_pylist() == [LEVELS[rank] for rank in result.predicted]


@pytest.mark.parametrize("change", [{"beta": 0.9}, {"k": 3}, {"k": 40}, {"propagation": "plain"}])
def test_every_setting_acts(leveller, settings, change):
    before, after = leveller.run(SOME, settings), leveller.run(SOME, replace(settings, **change))
    assert np.abs(before.probabilities - after.probabilities).max() > 0.02


def test_row_order_and_layout_change_nothing(settings):
    texts, levels = [*TEXTS, *TEXTS[:5]], SHOWN + [""] * 5
    order = np.random.default_rng(0).permutation(len(texts))
    records = [{"id": row, "text": textwrap.fill(texts[row], 70, break_on_hyphens=False)} for row in order]
    shuffled = Leveller(analyse(Corpus.from_records(records))).run(
        Labels.from_levels([levels[row] for row in order]), settings
    )
    plain = Corpus.from_records({"id": row, "text": text} for row, text in enumerate(texts))
    expected = Leveller(analyse(plain)).run(Labels.from_levels(levels), settings)
    np.testing.assert_allclose(shuffled.probabilities, expected.probabilities[order], atol=1e-6)


def test_the_analysis_never_reads_the_levels(leveller):
    np.testing.assert_array_equal(analyse(corpus_of(TEXTS)).views.basis, leveller.analysis.views.basis)


def test_threads_share_a_leveller(leveller):
    work = [(TRUTH.reveal(share), LevelSettings(k=k)) for share in (0.2, 0.4) for k in (4, 12, 4)]
    shared = Leveller(leveller.analysis)
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda job: shared.run(*job), work))
    for job, result in zip(work, results, strict=True):
        np.testing.assert_array_equal(result.probabilities, leveller.run(*job).probabilities)


@pytest.mark.parametrize(
    ("texts", "levels"),
    [
        (TEXTS[:1], ["1"]),
        (TEXTS[:1], [""]),
        (TEXTS[:2], ["1", "2"]),
        (TEXTS[:3], ["1", "2", ""]),
        (TEXTS[:1] * 20, ["1", "2"] + [""] * 18),
        (TEXTS[:1] * 40 + TEXTS[1:3], [""] * 40 + ["1", "2"]),
        (["", "#", " "], ["1", "2", ""]),
        ([""], [""]),
        (["a", "b", "7"], ["1", "2", ""]),
    ],
)
def test_degenerate_corpora_work(settings, texts, levels):
    tiny, labels = Leveller(analyse(corpus_of(texts))), Labels.from_levels(levels)
    result = tiny.run(labels, replace(settings, k=100))
    for each in result, tiny.place(["A new text.", ""], result):
        assert np.isfinite(each.score).all()
        np.testing.assert_allclose(each.probabilities.sum(axis=1), bool(labels.names))
    assert levels_table(tiny.analysis.corpus, result).num_rows == len(texts)


def test_identical_texts_with_opposite_labels_cannot_be_told():
    assert level(TEXTS[:1] * 20, ["1", "2"] + [""] * 18, LevelSettings()).unsure[2:].all()


@pytest.mark.parametrize("levels", [[""] * len(TEXTS), ["B1"] + [""] * (len(TEXTS) - 1)])
def test_without_two_levels_texts_are_only_ordered(leveller, settings, levels):
    result = leveller.run(Labels.from_levels(levels), settings)
    assert np.corrcoef(result.score, TRUTH.ranks)[0, 1] > 0.8
    assert result.unsure[1:].all()
    assert set(levels_table(passages(), result)["level"].to_pylist()) == {levels[0]}
    assert "ordered by difficulty" in result.notes[-1]


def test_one_label_per_level_and_a_level_with_none(leveller):
    single = leveller.run(TRUTH.reveal(0.001))
    assert accuracy(single) > 0.55
    assert any("One label is too few" in note for note in single.notes)
    gap = leveller.run(SOME.keep(SOME.ranks != 1))
    assert any(f"No text is labelled {LEVELS[1]}" in note for note in gap.notes)
    assert gap.probabilities[TRUTH.ranks == 1, 1].mean() > 2 * gap.probabilities[TRUTH.ranks != 1, 1].mean()


def test_a_scale_that_runs_against_difficulty_is_learned(leveller):
    reversed_scale = Labels.from_levels(SHOWN, order=LEVELS[::-1])
    assert (leveller.run(reversed_scale).predicted == 3 - TRUTH.ranks)[~SOME.known].mean() > 0.7


def test_odd_texts_get_a_level_and_are_marked_unsure(settings):
    picture_book = "See the red hen. The hen can run. Run, hen, run! " * 2 + "The hen is in the pen. Good night."
    strange = " ".join(f"zq{letter}x{other}" for letter in "abcdefghijkl" for other in "mnopqrstuvw")
    result = level([*TEXTS, "", "#", picture_book, strange, SPANISH], SHOWN + [""] * 5, settings)
    assert result.unsure[-5:].all()
    assert (result.confidence[-5:] < 0.55).all()
    assert result.predicted[-5] != 0
    assert result.predicted[-3] == 0
    assert "2 texts have no words" in result.notes[0]
    assert "2 texts have too few common words" in result.notes[1]


def test_a_text_that_no_label_reaches_gets_the_preclassifier_s_guess(leveller):
    result = leveller.run(TRUTH.reveal(0.1), LevelSettings(method="published", k=1, beta=0))
    unreached = ~result.history[-1].any(axis=1)
    assert unreached.sum() > 20
    assert result.unsure[unreached].all()
    assert (result.predicted == TRUTH.ranks)[unreached].mean() > 0.5


def test_another_language_than_the_one_chosen_is_reported():
    assert analyse(corpus_of([SPANISH])).language == "es"
    assert "another language (es) than the one chosen (en)" in analyse(corpus_of([SPANISH]), language="en").notes[0]


def test_labels_that_length_predicts_are_reported(leveller):
    lengths = leveller.analysis.feature("words")
    by_length = Labels.from_levels(["2" if each > np.median(lengths) else "1" for each in lengths])
    assert any(note.startswith("Length alone") for note in leveller.run(by_length).notes)
    assert not any(note.startswith("Length alone") for note in leveller.run(TRUTH).notes)


def test_new_texts_are_levelled_about_as_well_as_the_corpus_s_own(leveller, settings):
    new = np.flatnonzero(~SOME.known)[::2]
    rest = np.setdiff1d(np.arange(len(TEXTS)), new)
    smaller = Leveller(analyse(corpus_of([TEXTS[row] for row in rest])))
    placed = smaller.place(
        [TEXTS[row] for row in new], smaller.run(Labels.from_levels([SHOWN[row] for row in rest]), settings)
    )
    assert placed.graphs["merged"].shape == (len(new), len(rest))
    assert (placed.predicted == TRUTH.ranks[new]).mean() > accuracy(leveller.run(SOME, settings)) - 0.12


def test_a_pasted_copy_is_measured_like_its_original(leveller):
    again, views = leveller.analysis.view(TEXTS[5:7]), leveller.analysis.views
    np.testing.assert_allclose(again.basis, views.basis[5:7], atol=5e-3)
    np.testing.assert_allclose(again.sur, views.sur[5:7], atol=1e-4)


def test_a_stored_analysis_reopens_and_a_damaged_or_foreign_one_is_rebuilt(tmp_path, monkeypatch):
    corpus, labels = corpus_of(TEXTS[::4]), Labels.from_levels(passages().column("level")[::4]).reveal(0.5)

    def outcome():
        opened = Leveller(analyse(corpus, cache=tmp_path))
        result = opened.run(labels)
        return np.vstack([result.probabilities, opened.place(TEXTS[1:2], result).probabilities])

    analyse(corpus_of(TEXTS[:3]), cache=tmp_path)
    first = outcome()
    with monkeypatch.context() as patch:
        patch.delattr(analysis_module, "_compute")
        np.testing.assert_allclose(outcome(), first)
    next(tmp_path.rglob("view-basis.npy")).write_bytes(b"damaged")
    np.testing.assert_allclose(outcome(), first)


def test_limits_are_named(leveller):
    with pytest.raises(InputError, match="3 labels for"):
        leveller.run(Labels.from_levels(["1", "2", "3"]))
    with pytest.raises(InputError, match="limit is 200"):
        leveller.run(Labels(tuple(map(str, range(201))), SOME.known, SOME.ranks))
    with pytest.raises(InputError, match="no texts"):
        analyse(corpus_of([]))


@pytest.fixture(scope="module")
def abridged():
    """Sixty articles in three versions, each shorter than the next, and twenty lone texts."""
    chance, texts = random.Random(0), []
    for text in chance.sample(TEXTS, 80):
        words = text.split()
        shares = (0.6, 0.8, 1) if len(texts) < 180 else (1,)
        texts += [" ".join(words[: round(share * len(words))]) for share in shares]
    return Leveller(analyse(corpus_of(texts)))


def test_versions_are_found_without_a_group_column(abridged):
    articles = np.append(np.arange(180) // 3, np.arange(60, 80))
    groups = abridged.analysis.groups
    np.testing.assert_array_equal(groups[:, None] == groups, articles[:, None] == articles)


def test_a_given_group_is_kept():
    records = [{"text": text, "group": group} for text, group in zip(TEXTS, ["a", "a", "", ""], strict=False)]
    groups = analyse(Corpus.from_records(records)).groups
    assert groups[0] == groups[1]
    assert len(set(groups)) == 3


def test_versions_are_used_only_when_they_help_and_only_for_texts_that_have_them(abridged):
    labels = Labels.from_levels(["1", "2", "3"] * 20 + [""] * 140)
    used, unused = abridged.run(labels), abridged.run(labels, LevelSettings(versions="never"))
    with_versions, without = ((each.predicted == np.arange(200) % 3)[60:180].mean() for each in (used, unused))
    assert used.versions.helps
    assert with_versions > 0.9 > without
    assert unused.versions is None
    np.testing.assert_allclose(used.prior[180:], unused.prior[180:])
    by_topic = Labels.from_levels([str(row // 3 % 2) for row in range(90)] + [""] * 110)
    assert not abridged.run(by_topic).versions.helps


@pytest.mark.parametrize(("name", "share", "floor"), [("onestop", 0.3, 0.96), ("hsk-zh", 0.1, 0.78)])
def test_real_corpora_are_levelled_accurately_with_honest_confidence(shared, name, share, floor):
    corpus = read_corpus(shared / "corpora" / f"{name}.csv.gz")
    analysis, truth = analyse(corpus), Labels.from_levels(corpus.column("level"))
    labels = truth.reveal(share, seed=100, groups=analysis.groups)
    result = Leveller(analysis).run(labels)
    right = (result.predicted == truth.ranks)[~labels.known].mean()
    assert right > floor
    assert result.confidence[~labels.known].mean() == pytest.approx(right, abs=0.05)
