"""The Corpus screen, without a browser."""

import csv
import re
import socket
from html import escape, unescape
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from textstrata.core.corpus import downloads, network
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.report import Reading
from textstrata.core.corpus.workspace import Workspace

APP = str(Path(__file__).parents[2] / "app.py")
MARKUP = "<img src=x onerror=alert(1)> ![a](a.png) **US$5 or US$10**"
TEXTS = b"name,body,grade,band\nCat,A cat sat.,10,Red\nDog,A dog ran.,2,Blue\nHen,,,\n"


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("no_proxy", "*")
        for service in (network.GITHUB, network.ARXIV, network.OPENALEX):
            monkeypatch.setenv(service.variable, f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield


def checked(app):
    assert not app.exception
    return app


def visit(**view):
    app = AppTest.from_file(APP, default_timeout=60).switch_page("pages/corpus.py")
    app.query_params.update(view)
    return checked(app.run())


def upload(app, files):
    return checked(app.file_uploader[0].set_value([(name, data, "text/plain") for name, data in files.items()]).run())


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def click(app, label):
    return checked(labelled(app.button, label).click().run())


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


def words(app):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html(app))).split())


def stored():
    return [entry for entry in Workspace.default().entries() if entry.origin == "stored"]


@pytest.mark.parametrize(
    ("sample", "offer", "onward"),
    [("sample-passages", "cefr", "Find reading levels"), ("sample-papers", "arxiv", "Build a taxonomy")],
)
def test_it_opens_on_the_loaded_sample_and_offers_the_matching_real_corpus(sample, offer, onward):
    app = visit(corpus=sample)
    assert "model-written" in words(app) and "Licence:" in words(app) and len(app.dataframe[0].value) > 100
    assert labelled(app.selectbox, "Corpus to download").value == offer and labelled(app.button, onward)


def test_every_real_export_can_be_uploaded(shared):
    app = visit()
    with (shared / "exports" / "expected.csv").open(encoding="utf-8") as listing:
        for export in csv.DictReader(listing):
            upload(app, {export["file"]: (shared / "exports" / export["file"]).read_bytes()})
            missing = int(export["records"]) - int(export["records_with_abstract"])
            assert f"{export['records']} records {missing} without a text" in words(app)
            click(app, "Use this corpus")
            table = app.dataframe[0].value
            assert (len(table), table["title"][0]) == (int(export["records"]), export["first_title"])
    assert len(stored()) == 12


def test_the_preview_stores_nothing_and_its_columns_can_be_changed():
    app = upload(visit(), {"class.csv": TEXTS})
    assert "3 records 1 without a text 2 with a level" in words(app) and "2 1 10 1 (easiest first)" in words(app)
    assert "Suits reading levels" in words(app) and not stored()
    checked(labelled(app.selectbox, "Level column").set_value("band").run())
    assert "no known order" in words(app)
    click(app, "Use this corpus")
    (entry,) = stored()
    assert (entry.name, Workspace.default().open(entry.key).column("level")) == ("class", ["Red", "Blue", ""])
    assert app.session_state.view.get("corpus") == entry.key and "level from “band”" in words(app)


def test_mixed_files_are_merged_and_what_is_left_out_is_listed():
    app = upload(visit(), {"class.csv": TEXTS, "Cat.txt": b"A cat sat.", "Owl.md": b"An *owl*.", "empty.csv": b""})
    assert "4 records" in words(app) and "1 skipped 1 duplicates merged" in words(app)
    assert list(app.dataframe[1].value["Why"]) == ["it is empty", "it is a duplicate of class.csv, row 2"]
    assert "Sample passages" in words(click(app, "Cancel")) and not stored()


def test_an_unclear_table_asks_for_its_text_column():
    app = upload(visit(), {"a.csv": b"before,after\nThe cat sat on the mat.,The dog lay on the rug.\n"})
    assert "before, after" in words(app) and "--text-column" not in words(app)
    checked(labelled(app.selectbox, "Text column").set_value("after").run())
    assert list(app.dataframe[0].value["text"]) == ["The dog lay on the rug."]


def test_a_bad_file_is_named_and_what_was_loaded_stays():
    app = upload(visit(), {"scan.pdf": b"%PDF-1.4 and no more"})
    assert "scan.pdf: it is not a readable PDF" in words(app) and "Sample passages" in words(app)


def test_rename_and_delete():
    app = click(upload(visit(), {"class.csv": TEXTS}), "Use this corpus")
    labelled(app.text_input, "New name").set_value("Spring")
    click(app, "Save the name")
    assert [entry.name for entry in stored()] == ["Spring"] and "Spring" in words(checked(app.run()))
    assert "Sample passages" in words(click(app, "Delete for good")) and not stored()


def test_a_damaged_corpus_is_reported_and_can_be_deleted():
    key = Workspace.default().add(Corpus.from_records([{"text": "One."}])).key
    (Workspace.default().cache_folder(key) / "corpus.json").write_text("{")
    app = visit(corpus=key)
    assert "damaged" in words(app) and app.file_uploader
    assert not click(app, "Delete for good").exception and not stored()


def test_users_text_is_never_markdown_or_html():
    content = f'title,text,level,{MARKUP}\n"{MARKUP}",One.,{MARKUP[:28]},\n,,,x\n'.encode()
    app = upload(visit(), {f"{MARKUP}.csv": content, f"{MARKUP}.pdf": b""})
    for _ in ("preview", "loaded"):
        assert escape(MARKUP) in html(app) and "<img" not in html(app)
        rendered = [*app.markdown, *app.caption, *app.toast, *app.error, *app.warning]
        labels = [each.label for each in (*app.button, *app.selectbox, *app.text_input, *app.tabs)]
        assert not any("onerror" in text for text in labels + [each.value for each in rendered])
        if not stored():
            click(app, "Use this corpus")


def test_offline_is_said_plainly():
    assert "seems to be offline" in words(click(visit(), "Download")) and not stored()


def test_a_download_is_stored_with_its_credit_and_loaded(monkeypatch):
    def download(name, query, *, records, api_key, progress):
        progress(0.5, "Halfway")
        return Reading(
            Corpus.from_records([{"title": query}] * records, name=name, credit="Their credit."), ("A note.",)
        )

    monkeypatch.setattr(downloads, "download", download)
    app = visit(corpus="sample-papers")
    labelled(app.text_input, "Search for").set_value("cats")
    labelled(app.number_input, "At most").set_value(3)
    click(app, "Download")
    assert all(part in words(app) for part in ("Their credit.", "3 records", "A note."))
    assert [entry.name for entry in stored()] == ["arxiv"]


def test_the_preview_asks_about_levels_that_it_cannot_recognise():
    rows = zip(["cat", "dog", "hen", "owl"], ["B1", "A2", "Ask Jo", ""], strict=True)
    table = "text,shelf\n" + "".join(f"The {animal} sat on the mat.,{shelf}\n" for animal, shelf in rows)
    app = upload(visit(), {"class.csv": table.encode()})
    assert "No levels were found" in words(app)
    checked(labelled(app.selectbox, "Level column").set_value("shelf").run())
    assert "No levels were found" not in words(app) and "no known order" in words(app)
    checked(app.multiselect[0].select("Ask Jo").run())
    assert "A2 1 B1 1 (easiest first)" in words(app)
    click(app, "Use this corpus")
    assert Workspace.default().open(stored()[0].key).column("level") == ["B1", "A2", "", ""]
