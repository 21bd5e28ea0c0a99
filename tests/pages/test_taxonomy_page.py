"""The Taxonomy screen, without a browser."""

import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.workspace import Workspace
from textstrata.core.taxonomy.curation import Curation, Edit
from textstrata.core.taxonomy.words import normalise

APP = str(Path(__file__).parents[2] / "app.py")
PANELS = ["Papers", "Context", "Edit", "Funnel", "Your lists"]
SECTIONS = ["Stop phrases", "Your own terms", "Score against your hierarchy"]
MARKUP = "<img src=x onerror=alert(1)> ![a](http://127.0.0.1/a)"


@pytest.fixture(autouse=True)
def uncurated(shared_home):
    store(Curation())


def store(curation):
    Workspace.default().update("sample-papers", "edits", lambda _: curation.to_stored())


def stored():
    return Curation.from_stored(Workspace.default().load("sample-papers", "edits"))


def run(app):
    for title in SECTIONS:
        app.session_state[f"section-{title}"] = True
    app.run()
    assert not app.exception
    return app


def visit(**view):
    app = AppTest.from_file(APP, default_timeout=120)
    asked = {"query": "machine learning"} | view
    app.query_params.update({name: value for name, value in asked.items() if value is not None})
    return run(app.switch_page("pages/taxonomy.py"))


def component(app, name):
    found = [each.proto for each in app.get("bidi_component") if each.proto.component_name == f"textstrata_{name}"]
    return json.loads(found[0].json) if found else None


def tree(app):
    """(label, parent) by key."""
    return {key: (label, parent) for key, label, parent, *_ in component(app, "tree")["topics"]}


def words(app):
    return " ".join(each.proto.body for each in app.get("html"))


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click()
    return run(app)


def test_it_opens_on_a_tree_with_the_first_topics_papers():
    app = visit()
    card, topics = component(app, "topic"), tree(app)
    assert card["key"] == next(iter(topics)) == component(app, "tree")["selected"]
    assert len(card["papers"]) == 10 and all(len(paper["title"]) > 1 for paper in card["papers"])
    assert f"{len(topics)} topics in" in words(app)


@pytest.mark.parametrize("method", ["refined", "published"])
@pytest.mark.parametrize("query", ["machine learning", ""])
def test_every_panel_and_picture_opens(method, query):
    for panel, picture in zip(PANELS, ["tree", "icicle", "graph", "tree", "tree"], strict=True):
        app = visit(query=query, topic_panel=panel, tree=picture, **{"taxonomy.method": method})
        assert "ts-finding" in words(app) and '"ts-error"' not in words(app)
        assert component(app, "tree") or component(app, "network") or app.get("plotly_chart")


def test_a_remedy_is_one_click():
    app = visit(**{"taxonomy.s_min": "900000"})
    assert component(app, "tree") is None and "s_min = 900000" in words(app)
    assert tree(press(app, "Set s_min to"))


def test_an_unknown_query_offers_others_and_stays_text():
    app = visit(query="<b>qqzz</b>")
    assert "No topic matches “&lt;b&gt;qqzz&lt;/b&gt;”" in words(app)
    assert len(component(app, "chips")["labels"]) > 1


def test_edit_reopen_and_undo():
    app = visit(topic_panel="Edit")
    before = tree(app)
    first, second, third = [key for key, (_, parent) in before.items() if parent is None][:3]
    app.text_input[0].set_value(MARKUP)
    run(app).selectbox(key="Move under").set_value(second)
    assert tree(run(app))[first] == (MARKUP, second) and MARKUP not in words(app)
    app.selectbox(key="Merge into").set_value(third)
    assert first not in tree(run(app))
    assert third not in tree(press(app, "Hide"))
    assert tree(visit()) == tree(app)
    for _ in range(4):
        press(app, "Undo")
    assert tree(app) == before and stored() == Curation()


def test_a_name_that_is_taken_is_refused():
    app = visit(topic_panel="Edit")
    app.text_input[0].set_value(list(tree(app).values())[1][0].upper())
    assert "already in the tree" in words(run(app)) and not stored().edits


def test_an_edit_from_another_browser_is_kept():
    app = visit(topic_panel="Edit")
    theirs = Edit("hide", "elsewhere", "elsewhere")
    store(Curation((theirs,)))
    press(app, "Hide")
    assert len(stored().edits) == 2 and stored().edits[0] == theirs


def test_stop_phrases_and_own_terms():
    app = visit(topic_panel="Your lists")
    app.text_input[0].set_value("neural, learning")
    assert not any("neural" in key or "learning" in key for key in tree(run(app)))
    app.text_area[0].set_value("Neural Networks\n\nnever written\n")
    assert {label for label, _ in tree(press(app, "Save and arrange")).values()} == {"Neural Networks", "never written"}
    app.toggle(key="terms").set_value(False)
    assert len(tree(run(app))) > 2 and len(stored().terms) == 2


def test_a_hierarchy_is_scored_and_its_terms_arranged():
    app = visit(topic_panel="Your lists")
    app.file_uploader[1].set_value(("own.csv", b"one column\n", "text/csv"))
    assert "own.csv: it needs two columns" in words(run(app))
    table = b"parent;child\nAI;neural networks\nneural networks;recurrent neural networks\n"
    app.file_uploader[1].set_value(("own.csv", table, "text/csv"))
    assert "edge F1" in words(run(app))
    assert "holds 2 of the 2 topics" in words(press(app, "Arrange its terms"))
    assert component(app, "tree")["root"] == "AI"


def test_the_presentation_view_hides_the_expert_controls():
    store(Curation((Edit("hide", "elsewhere", "elsewhere"),)))
    app = visit(present="1", topic_panel="Edit")
    assert [tab.label for tab in app.tabs] == PANELS[:2]
    assert not component(app, "tree")["movable"] and "Undo" not in [button.label for button in app.button]


def test_reading_levels_colour_the_tree_and_order_the_papers():
    key = Workspace.default().add(Corpus(samples.papers().table.slice(0, 400))).key
    app = visit(corpus=key, query="", colour="level", papers="easiest")
    outline = component(app, "tree")
    legend = outline["legend"]
    assert len(legend) == 5 and {row[4] for row in outline["topics"]} <= {colour for _, colour in legend}
    ranks = [legend.index(paper["level"]) for paper in component(app, "topic")["papers"]]
    assert ranks == sorted(ranks) and ranks[0] < ranks[-1]


def test_a_corpus_without_topics_says_so():
    key = Workspace.default().add(Corpus.from_records([{"title": "One"}, {"title": "Two"}])).key
    assert "has no topics" in words(visit(corpus=key, anyway="taxonomy"))


def test_hiding_goes_on_to_the_next_topic_beside_it():
    branches = [key for key, (_, parent) in tree(visit()).items() if parent is None]
    app = visit(topic_panel="Edit", topic=branches[-2])
    assert component(press(app, "Hide with"), "tree")["selected"] == branches[-1]
    assert component(press(app, "Hide with"), "tree")["selected"] == branches[-3]


def test_a_renamed_topic_answers_to_its_new_name():
    before = tree(visit())
    store(Curation((Edit("rename", " ".join(normalise("machine learning")), "ML", target_label="Zzz things"),)))
    assert tree(visit(query="zzz things")) == before


def test_a_bibliography_leads_from_reading_levels_to_its_taxonomy():
    key = Workspace.default().add(Corpus(samples.papers().table.slice(0, 400))).key
    app = run(visit(corpus=key, query="").switch_page("pages/levels.py"))
    assert "it has years and no levels" in words(app)
    assert tree(press(app, "Build a taxonomy"))


def test_a_literature_search_opens_on_its_overview():
    key = Workspace.default().add(Corpus(samples.papers().table.slice(0, 400))).key
    assert "of all 400 papers" in words(visit(corpus=key, query=None))


def test_compare_opens_on_the_half_that_the_user_comes_from():
    app = visit()
    app.session_state.arriving = True  # AppTest changes page without app.py
    assert component(run(app.switch_page("pages/compare.py")), "tree")
