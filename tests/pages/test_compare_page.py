"""The Compare screen, without a browser."""

import json
from html import unescape
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.workspace import Workspace
from textstrata.core.levels import sweeps
from textstrata.core.levels.pipeline import Leveller
from textstrata.core.taxonomy.curation import Curation
from textstrata.ui.compare import level_sweeps, tree_sweeps

APP = str(Path(__file__).parents[2] / "app.py")
PASSAGES = samples.passages().table.to_pylist()[::4]
PAPERS = {"corpus": "sample-papers", "query": "machine learning"}
MARKUP = "<img src=x> ![a](http://127.0.0.1/a)"
PARTS = {
    "levels": [("Side by side", ""), ("Sweeps", "grid"), ("Sweeps", "labels"), ("Step by step", "")],
    "taxonomy": [("Side by side", ""), *(("Sweeps", each) for each in tree_sweeps.SWEEPS), ("Step by step", "")],
}


@pytest.fixture(autouse=True)
def short_sweeps(shared_home, monkeypatch):
    monkeypatch.setattr(sweeps, "BETAS", (0.0, 0.5, 1.0))
    monkeypatch.setattr(sweeps, "KS", (1, 10))
    monkeypatch.setattr(sweeps, "PERCENTS", (30, 80))
    monkeypatch.setattr("textstrata.core.taxonomy.sweeps.LAMBDAS", (0.0, 1.0))


def stored(records):
    return Workspace.default().add(Corpus.from_records(records)).key


def visit(**view):
    app = AppTest.from_file(APP, default_timeout=120)
    app.query_params.update(view)
    app.session_state.navigated = True
    return app.switch_page("pages/compare.py").run()


def page(app):
    assert not app.exception
    return unescape("\n".join(each.proto.body for each in app.get("html") if "<style>" not in each.proto.body))


def press(app, label):
    return next(each for each in app.button if each.label == label).click().run()


def chart(app):
    assert not app.exception
    (found,) = app.get("plotly_chart")
    return json.loads(found.proto.spec)


def test_it_opens_on_published_against_refined_for_the_half_that_the_corpus_suits():
    app = visit()
    assert "From the published method to the refined one" in page(app) and "means nothing" in page(app)
    assert f"{len(app.dataframe[0].value)} texts changed level" in page(app)
    assert (app.dataframe[0].value["As published"] != app.dataframe[0].value["Refined"]).all()
    assert "branches cover" in page(visit(corpus="sample-papers")) and "branches cover" in page(visit(half="taxonomy"))


def test_a_pin_lives_in_the_view_until_it_is_dropped():
    app = press(visit(**{"levels.k": "5"}), "Pin this setting")
    assert "This setting is pinned" in page(app) and not app.dataframe
    app.slider(key="levels-k").set_value(1).run()
    assert "Pinned: k = 5" in page(app) and "Now: k = 1" in page(app)
    assert "k 5 → 1: " in page(app)
    assert [each.proto.body for each in visit(**app.session_state.view.values).main.get("html")] == [
        each.proto.body for each in app.main.get("html")
    ]
    press(app, "Published against refined")
    assert "As published" in page(app) and not any(name.startswith("pin.") for name in app.session_state.view.values)


@pytest.mark.parametrize("value", ["x", "-1", "nan", "1000000"])
def test_an_unusable_pinned_value_is_at_its_default(value):
    app = visit(**{"pin.levels.method": "refined", "pin.levels.k": value, "levels.k": "3"})
    assert "Pinned: k = 10" in page(app) and app.toast


def test_real_labels_get_a_paired_interval():
    assert "hidden labels, accuracy goes from" in page(visit(corpus=stored(PASSAGES)))


def test_the_changed_topics_are_listed():
    app = visit(**PAPERS, **{"pin.taxonomy.method": "refined", "pin.taxonomy.max_topics": "10"})
    listed = app.dataframe[0].value
    added = listed[listed["Change"] == "+ added"]
    assert f"Since the pin, {len(added)} topics added" in page(app) and "Pinned: Size = 10" in page(app)
    assert (added["Parent on the left"] == "").all() and (added["Parent on the right"] != "").all()


def test_a_side_without_a_tree_says_why_and_offers_the_remedy():
    app = visit(**PAPERS, **{"pin.taxonomy.method": "refined", "taxonomy.k_min": "99999"})
    assert "is left with k_min = 99999" in page(app)
    assert "Since the pin" in page(next(each for each in app.button if "Set k_min" in each.label).click().run())


@pytest.mark.parametrize(
    ("module", "sweep", "view", "swept", "other"),
    [
        (level_sweeps, "sweep_beta_and_k", {}, "levels-beta", "share"),
        (tree_sweeps, "sweep_trees", PAPERS, "taxonomy-lambda1", "taxonomy-r_max"),
    ],
)
def test_a_sweep_is_redone_only_for_what_it_does_not_sweep(monkeypatch, module, sweep, view, swept, other):
    app, calls, real = visit(compare="Sweeps", **view), [], getattr(module, sweep)
    assert "this means nothing" in page(app)
    monkeypatch.setattr(module, sweep, lambda *arguments: calls.append(1) or real(*arguments))
    app.slider(key=swept).set_value(0.0).run()
    outline = chart(app)["layout"]["shapes"][0]
    assert not calls and outline["x0"] < 0 < outline["x1"]
    app.slider(key=other).set_value(19).run()
    assert len(calls) == 1


def test_hidden_labels_have_no_say_in_the_heat_map(monkeypatch):
    key, shown, run = stored(record | {"id": f"h{at}"} for at, record in enumerate(PASSAGES)), [], Leveller.run
    monkeypatch.setattr(
        Leveller, "run", lambda self, labels, *rest: shown.append(labels.known) or run(self, labels, *rest)
    )
    assert chart(visit(corpus=key, compare="Sweeps"))
    revealed, *folds = shown
    assert revealed.mean() == pytest.approx(0.3, abs=0.05) and len(folds) == 5 * 6
    assert not any((known & ~revealed).any() for known in folds)


def test_a_hierarchy_of_ones_own_is_scored_and_not_called_meaningless():
    key = stored(samples.papers().table.to_pylist()[::4])
    view = {"corpus": key, "query": "", "compare": "Sweeps", "sweep": "baselines"}
    assert "To add F1" in page(visit(**view))
    Workspace.default().update(key, "edits", lambda _: Curation(hierarchy=samples.gold_edges()[:30]).to_stored())
    shown = page(visit(**view))
    assert "the hierarchy's 30 concepts" in shown and "means nothing" not in shown


def test_the_merge_is_stepped_through():
    app = visit(compare="Step by step")
    assert "Simply keeping the closest" in page(app)
    assert set(press(app, "Start over").dataframe[0].value["Status"]) == {"Waiting"}
    table = press(app, "Next").dataframe[0].value
    assert ((table["Status"] == "Shared") == (table["Named by"] == "all three")).all()
    assert list(press(app, "Next").dataframe[0].value["Status"]).count("Chosen") == 1
    assert app.session_state.view.get("step") == "2"
    assert "Simply keeping" in page(visit(compare="Step by step", step="999", text="no such text"))


def test_the_terms_of_a_weight_add_up():
    app = visit(**PAPERS, compare="Step by step", **{"taxonomy.lambda1": "3", "taxonomy.lambda2": "0"})
    count, first, second = (trace["x"][0] for trace in chart(app)["data"])
    assert (first, second) == (3 * count, 0)
    assert f"(1 + 3 + 0) × {count:g} papers" in page(app) and f"4. Weight: {4 * count:g}<" in page(app)
    other = app.selectbox(key="weighed-other")
    assert "share no paper" in page(other.select_index(len(other.options) - 1).run())


def test_a_link_to_a_corpus_that_is_gone_says_so():
    assert "is not here" in page(visit(corpus="0" * 16))


def test_a_presenter_can_pin():
    assert "Pin this setting" in [each.label for each in visit(present="1").button]


SMALL = {
    "one text": PASSAGES[:1],
    "three texts": PASSAGES[:3],
    "no labels": [record | {"level": ""} for record in PASSAGES[:12]],
    "one level": [record | {"level": "B1" * (at < 6)} for at, record in enumerate(PASSAGES[:12])],
    "six labels": [record | {"level": f"B{at % 2 + 1}" * (at < 6)} for at, record in enumerate(PASSAGES[:12])],
    "all alike": [{"id": str(at), "title": MARKUP, "text": "Same words.", "level": "AB"[at % 2]} for at in range(30)],
    "one topic": [{"title": "Neural networks", "text": f"On {at}."} for at in range(30)],
    "two topics": [{"title": "Neural networks for image segmentation"[: 38 - 23 * (at % 2)]} for at in range(30)],
}


@pytest.mark.parametrize("half", PARTS)
@pytest.mark.parametrize("name", SMALL)
def test_a_tiny_corpus_gets_a_result_or_a_message(name, half):
    key = stored(SMALL[name])
    for tab, sweep in PARTS[half]:
        app = visit(corpus=key, half=half, anyway=half, compare=tab, sweep=sweep)
        shown = page(app)
        assert "ts-finding" in shown or "ts-note" in shown
        assert "nan" not in shown.split() and "nan%" not in shown and not app.markdown
        assert all("<img" not in each.proto.spec for each in app.get("plotly_chart"))
