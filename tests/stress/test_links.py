"""On a server that is open to others, no value in a link reads a path, reaches another visitor or breaks a screen."""

import re
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.stored import save_corpus
from textstrata.core.corpus.workspace import Workspace, new_visitor_id
from textstrata.ui import shell

APP = str(Path(__file__).parents[2] / "app.py")
TEXTS = samples.passages().table.to_pylist()[::6]
SECRET = Corpus.from_records(
    ({**each, "title": "Secret", "level": f"Secret {each['level']}"} for each in TEXTS), name="Secret"
)
OWN = {"levels": Corpus.from_records(TEXTS), "taxonomy": Corpus(samples.papers().table.slice(0, 200))}
PLACES = ["corpus", "workspace", "against", "language"]
OTHERS = (
    "text paste long_paste round replay tab part query topic trail terms topic_panel colour papers half compare sweep "
    "step other anyway share"
)


@pytest.fixture
def visitor(home, tmp_path, monkeypatch):
    """A visitor's id, and ways to name corpora that are not theirs. None of those corpora may change."""
    monkeypatch.setattr(shell, "is_shared", lambda: True)
    monkeypatch.setenv("TEXTSTRATA_LIBRARY", str(tmp_path / "library"))
    (tmp_path / "library").mkdir()
    save_corpus(SECRET, tmp_path / "outside")
    me, other = new_visitor_id(), new_visitor_id()
    key = Workspace.for_visitor(other).add(SECRET).key
    Workspace.default().add(SECRET)

    def foreign():
        paths = [*tmp_path.rglob("*"), *(home / "corpora").rglob("*"), *(home / "visitors" / other).rglob("*")]
        return {path: path.is_file() and path.read_bytes() for path in paths}

    before = foreign()
    outside = str(tmp_path / "outside")
    yield (
        me,
        [
            key,
            f"../../{other}/corpora/{key}",
            f"../visitors/{other}",
            "..",
            outside,
            "library-../outside",
            f"en-{outside}",
        ],
    )
    assert foreign() == before


def shown(screen, view):
    app = AppTest.from_file(APP, default_timeout=120)
    app.query_params.update(view)
    app.switch_page(f"pages/{screen}.py").run()
    assert not app.exception, view
    return app, " ".join(str(each.proto) for each in app if hasattr(each, "proto"))


@pytest.mark.parametrize("name", PLACES)
def test_a_link_names_no_path_and_no_other_visitors_corpus(visitor, name):
    me, values = visitor
    own = Workspace.for_visitor(me).add(OWN["levels"]).key
    for value in values:
        for screen in ["levels", *["corpus"] * (name in ("corpus", "workspace"))]:
            view = {"workspace": me, "corpus": values[0] if name == "workspace" else own, name: value}
            app, everything = shown(screen, view)
            assert "Secret" not in everything and "Delete" not in everything, view
            assert re.fullmatch("[0-9a-f]{32}", app.session_state.view.get("workspace"))


@pytest.mark.parametrize("screen", ["levels", "taxonomy", "compare"])
@pytest.mark.parametrize("junk", ["-1", "999999999", "²", '[["\0", {}]]', "../" * 2000], ids=range(5))
def test_junk_in_every_other_value_breaks_no_screen(visitor, screen, junk):
    me, _ = visitor
    own = Workspace.for_visitor(me).add(OWN.get(screen, OWN["levels"])).key
    pins = ["pin.levels.method", "pin.taxonomy.method", "pin.levels.k"]
    _, everything = shown(screen, {"workspace": me, "corpus": own} | dict.fromkeys([*OTHERS.split(), *pins], junk))
    assert re.search("ts-(finding|note|error)", everything)


def test_the_owner_of_a_corpus_does_see_it(visitor):
    me, (key, *_) = visitor
    assert Workspace.for_visitor(me).add(SECRET).key == key
    _, everything = shown("corpus", {"workspace": me, "corpus": key})
    assert "Secret" in everything and "Delete" in everything
