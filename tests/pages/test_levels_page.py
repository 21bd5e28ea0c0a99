"""The Reading levels screen, without a browser."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.workspace import Workspace

APP = str(Path(__file__).parents[2] / "app.py")
TABS = [
    "Label these next",
    "All texts",
    "Level a new text",
    "How far can I trust this?",
    "Scale and language",
    "Export",
]
RECORDS = samples.passages().table.to_pylist()[::3]
MARKUP = "<img src=x onerror=alert(1)> ![a](http://127.0.0.1/a)"


def stored(records):
    return Workspace.default().add(Corpus.from_records(records)).key


def partly_labelled():
    return stored(record | {"id": f"t{at}"} | ({"level": ""} if at % 2 else {}) for at, record in enumerate(RECORDS))


def visit(**view):
    app = AppTest.from_file(APP, default_timeout=120)
    app.query_params.update(view)
    app.run()
    assert not app.exception
    return app


def page(app):
    assert not app.exception
    return "\n".join(each.proto.body for each in app.get("html"))


def box(app, label):
    return next(each for each in app.selectbox if each.label == label)


def press(app, label):
    return next(each for each in app.button if each.label == label).click().run()


def test_a_level_is_set_survives_a_restart_and_is_cleared():
    key, level = partly_labelled(), samples.LEVELS[-1]
    app = visit(corpus=key, text="t1")
    assert "From 28 known" in page(app) and not app.get("plotly_chart")
    box(app, "Level").select(level).run()
    assert "From 29 known" in page(app) and "set by you" in page(app)
    app = visit(corpus=key, text="t1", tab="All texts")
    assert app.dataframe[0].value.set_index("Id").loc["t1", ["Level", "Status"]].tolist() == [
        f"4 {level}",
        "set by you",
    ]
    box(app, "Level").set_value(None).run()
    assert "From 28 known" in page(app)
    assert len(press(app, "Back").get("plotly_chart")) == 2


def test_a_correction_can_be_undone():
    app = visit(corpus=partly_labelled(), text="t0")
    box(app, "Level").set_value(None).run()
    assert "From 27 known" in page(app)
    assert "known, from the file" in page(press(app, "Undo"))


def test_a_stored_order_does_not_lock_out_a_new_level():
    key = partly_labelled()
    app = visit(corpus=key, tab="Scale and language")
    app.text_input(key="new-level").input("Expert").run()
    assert Workspace.default().load(key, "labels")["order"] == [*samples.LEVELS, "Expert"]
    Workspace.default().update(key, "labels", lambda labels: labels | {"levels": {"t1": "Purple"}})
    assert set(box(visit(corpus=key, text="t1"), "Level").options) == {*samples.LEVELS, "Expert", "Purple"}


def test_with_no_labels_the_page_leads_to_a_text_to_label():
    app = visit(corpus=stored(record | {"level": ""} for record in RECORDS))
    assert "ordered by difficulty" in page(app)
    first = press(app, "Start labelling").session_state.view.get("text")
    assert "Harder than" in page(app)
    assert press(app, "Next text to label").session_state.view.get("text") not in ("", first)


@pytest.mark.parametrize("repeats", [1, 400])
def test_a_pasted_text_is_levelled_and_only_a_short_one_joins_the_link(repeats):
    app, text = visit(tab="Level a new text"), " ".join(["I like my dog. He is big."] * repeats)
    app.text_area(key="paste-box").input(text)
    assert "The text you pasted" in page(press(app, "Level this text"))
    assert app.session_state.view.get("paste") == (text if repeats == 1 else "")
    assert "The text you pasted" not in page(press(app, "Back"))


def test_trust_compares_the_methods_and_disowns_the_sample():
    shown = page(visit(tab="How far can I trust this?"))
    assert all(name in shown for name in ("Published", "Prior alone", "SVM", "Flesch-Kincaid", "mean nothing"))


def test_levelling_against_another_corpus_lists_only_the_own_texts():
    key = stored(record | {"level": ""} for record in RECORDS[:12])
    app = visit(corpus=key, against="sample-passages", tab="All texts")
    levels = [each.partition(" ")[2] for each in app.dataframe[0].value["Level"]]
    assert len(levels) == 12 and set(levels) <= set(samples.LEVELS)


@pytest.mark.parametrize("view", [{"language": "klingon"}, {"against": "gone"}, {"against": "sample-papers"}])
def test_an_unusable_language_or_reference_is_named_and_dropped(view):
    app = visit(**view)
    assert "ts-error" in page(app) and "known levels" in page(app)
    assert not view.keys() & app.session_state.view.values.keys()


@pytest.mark.parametrize(
    "levels",
    [["", ""], ["A", ""], ["A", "B"], ["A", "B", "", ""], [MARKUP, "B"] * 4 + [""]],
    ids=["none", "one level", "all known", "one each", "markup"],
)
def test_every_part_opens_on_a_tiny_corpus_and_shows_its_text_literally(levels):
    records = [{"title": MARKUP, "text": f"{MARKUP} {each['text']}"} for each in RECORDS[: len(levels)]]
    key = stored([*(record | {"level": level} for record, level in zip(records, levels, strict=True)), {"text": "#"}])
    for at, tab in enumerate(TABS):
        app = visit(corpus=key, tab=tab, text=str(len(levels) + at % 2), part=["Text", "Why", "Neighbours"][at // 2])
        assert "<img" not in page(app) and "ts-verdict" in page(app) and 'role="alert"' not in page(app)
        assert not any("![a]" in each.value for each in app.markdown)


def test_presenting_hides_the_expert_tabs():
    assert [tab.label for tab in visit(present="1").tabs] == TABS[:4]


def test_one_odd_text_is_flagged_in_the_table_and_not_above_the_graph():
    key = stored([*RECORDS, {"id": "blank", "text": "#"}])
    assert "no words" not in page(visit(corpus=key))
    app = visit(corpus=key, tab="All texts")
    assert "1 text has no words" in page(app)
    assert app.dataframe[0].value.set_index("Id").loc["blank", "Status"] == "cannot tell, empty"
    assert "1 text has no words" in page(visit(corpus=stored([*RECORDS[:5], {"text": "#"}])))


def test_a_measured_order_can_be_confirmed():
    names = dict(zip(samples.LEVELS, ["Red", "Blue", "Green", "Gold"], strict=True))
    app = visit(corpus=stored(each | {"level": names[each["level"]]} for each in RECORDS), tab="Scale and language")
    assert "no known order" in page(app)
    assert "no known order" not in page(press(app, "This order is right"))


def test_held_back_levels_are_named_and_one_click_uses_them():
    app = visit(tab="Export")
    assert "116 held-back ones were predicted" in page(app)
    assert "All 168 texts have a known level" in page(press(app, "Use every known level"))


def test_an_unlikely_level_is_queried_beside_its_text():
    at = next(at for at, record in enumerate(RECORDS) if at % 2 and record["level"] == samples.LEVELS[0])
    app = visit(corpus=partly_labelled(), text=f"t{at}")
    assert "Check this level" in page(box(app, "Level").select(samples.LEVELS[-1]).run())
    assert "Check this level" not in page(box(app, "Level").select(samples.LEVELS[0]).run())
