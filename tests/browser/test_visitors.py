"""Many browsers on one server: together in one workspace, and apart when the server is open to others."""

import csv
import io
import sys
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from textstrata.benchmarks.browser import IDLE, server, settle
from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.tables import table_bytes
from textstrata.core.corpus.workspace import Workspace
from textstrata.core.levels.corrections import Corrections
from textstrata.core.levels.study_export import export_levels
from textstrata.core.levels.subject import Subject
from textstrata.core.taxonomy.curation import Curation
from textstrata.core.taxonomy.index import index_for
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.study import curated_taxonomy
from textstrata.core.view import View

TEXTS = Corpus.from_records(
    record | {"id": f"t{at}", "level": "" if at % 2 else record["level"]}
    for at, record in enumerate(samples.passages().table.to_pylist()[::3])
)
PAPERS = Corpus(samples.papers().table.slice(0, 1000))
MEGABYTE = 10**6


@pytest.fixture(autouse=True)
def patient():
    expect.set_options(timeout=60_000)


def link_values(page):
    return {name: value for name, (value,) in parse_qs(urlsplit(page.url).query).items()}


def memory(address):
    port = str(urlsplit(address).port)
    servers = (each for each in psutil.Process().children() if "streamlit" in each.cmdline())
    return next(each for each in servers if each.environ()["STREAMLIT_SERVER_PORT"] == port).memory_info().rss


def type_level(page, level):
    box = page.locator(".st-key-text-panel").get_by_role("combobox", name="Level")
    box.click()
    box.fill(level)


def type_name(page, name):
    page.get_by_role("textbox", name="Name").fill(name)


def rerun(page):
    """Any change redraws the page from what is stored now."""
    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Settings (JSON)").wait_for()
    page.keyboard.press("Escape")
    page.wait_for_selector(IDLE, state="attached")


def table(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def test_eight_browsers_at_once_lose_nothing_and_each_gets_its_own_result(visit, tmp_path):
    workspace = Workspace(tmp_path)
    texts, papers = workspace.add(TEXTS).key, workspace.add(PAPERS).key
    taxonomist = Taxonomist(index_for(PAPERS, workspace.cache_folder(papers) / "topics"))
    topics = [topic.key for topic in curated_taxonomy(taxonomist, View({"query": ""}), Curation()).topics[:4]]
    levels = {f"t{2 * at + 1}": level for at, level in enumerate(samples.LEVELS[:4])}
    names = {topic: f"Name {at}" for at, topic in enumerate(topics)}
    links = []
    for at, (text, topic) in enumerate(zip(levels, names, strict=True)):
        links.append(f"/?corpus={texts}&text={text}&levels.k={3 + 5 * at}&tab=Export")
        links.append(f"/taxonomy?corpus={papers}&query=&topic={topic}&taxonomy.lambda2={2 * at}&topic_panel=Edit")

    with server(env={"TEXTSTRATA_HOME": tmp_path}) as address:
        pages = [visit(address + link) for link in links[:2]]
        with_two = memory(address)
        pages += [visit(address + link) for link in links[2:]]
        teachers, curators = pages[::2], pages[1::2]
        for page in teachers:
            type_level(page, levels[link_values(page)["text"]])
        for page in curators:
            type_name(page, names[link_values(page)["topic"]])
        for page in pages:
            page.keyboard.press("Enter")
        for page in teachers:
            page.get_by_text("set by you").first.wait_for()
        for page, name in zip(curators, names.values(), strict=True):
            page.get_by_role("treeitem", name=name, exact=True).wait_for()
        corrections = Corrections.from_stored(workspace.load(texts, "labels"))
        curation = Curation.from_stored(workspace.load(papers, "edits"))
        assert corrections.levels == levels
        assert {edit.topic: edit.target_label for edit in curation.edits} == names

        for page in pages:
            rerun(page)
        subject = Subject.open(TEXTS, View(), workspace)
        for page in teachers:
            with page.expect_download() as download:
                page.get_by_role("button", name="CSV").click()
            alone = export_levels(subject.study(View(link_values(page)), corrections), ".csv")
            assert table(download.value.path().read_bytes()) == table(alone)
        for page in curators:
            page.get_by_role("button", name="Expand all").click()
            alone = curated_taxonomy(taxonomist, View(link_values(page) | {"query": ""}), curation)
            shown = page.get_by_role("treeitem").evaluate_all("rows => rows.map(row => row.ariaLabel)")
            assert shown and shown == [topic.label for topic in alone.topics][: len(shown)]
        assert memory(address) - with_two < 200 * MEGABYTE


def test_a_visitors_uploads_labels_and_edits_are_private(visit, tmp_path):
    (library := tmp_path / "library").mkdir()
    for name, corpus in {"texts": TEXTS, "papers": PAPERS}.items():
        (library / f"{name}.csv").write_bytes(table_bytes(corpus.table, ".csv"))
    command = [sys.executable, "-m", "textstrata.cli", "serve", "--allow-host", "strata.test", "--library", library]
    upload = {"name": "Secret file.csv", "mimeType": "text/csv", "buffer": b"title,text\nSecret title,Secret text.\n"}

    with server(command, {"TEXTSTRATA_HOME": tmp_path / "home"}) as address:
        owner = visit(f"{address}/corpus")
        owner.locator("input[type=file]").set_input_files(upload)
        owner.get_by_role("button", name="Use this corpus").click()
        owner.get_by_role("button", name="Delete", exact=True).wait_for()
        settle(owner)
        mine = link_values(owner)
        links = {
            "/?corpus=library-texts&text=t1": type_level,
            "/taxonomy?corpus=library-papers&query=&topic_panel=Edit": type_name,
        }
        for link, type_into in links.items():
            owner.goto(f"{address}{link}&workspace={mine['workspace']}")
            settle(owner)
            type_into(owner, "Secret")
            owner.keyboard.press("Enter")
            expect(owner.locator(".ts-graph, [role=tree]").first).to_contain_text("Secret")

        # The same pictures again, now that the server's caches have served the owner.
        for link in links:
            stranger = visit(address + link)
            expect(stranger.locator(".ts-graph, [role=tree]").first).to_be_visible()
            assert link_values(stranger)["workspace"] != mine["workspace"]
            assert not stranger.get_by_text("Secret").count()
        stranger.goto(f"{address}/corpus?corpus={mine['corpus']}")
        expect(stranger.get_by_text("is not here")).to_be_visible()
        assert not stranger.get_by_text("Secret").count() + stranger.get_by_role("button", name="Delete").count()

    private = tmp_path / "home" / "visitors" / mine["workspace"]
    holders = [path for path in tmp_path.rglob("*") if path.is_file() and b"Secret" in path.read_bytes()]
    assert {path.name for path in holders} == {"corpus.json", "texts.arrow", "labels.json", "edits.json"}
    assert all(private in path.parents for path in holders)
