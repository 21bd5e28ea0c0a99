"""A teacher's work on the Reading levels screen, in Chromium."""

import csv
from urllib.parse import parse_qs, urlsplit
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from textstrata.benchmarks import browser
from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.workspace import Workspace

MARKUP = "<img src=x onerror=alert(1)> ![a](http://127.0.0.1/a) US$5 or US$10"
RECORDS = [
    record
    | {"id": f"t{at:02}", "title": f"{'=+-@'[at % 4]}{at:02} {MARKUP}", "level": "" if at % 2 else record["level"]}
    for at, record in enumerate(samples.passages().table.to_pylist()[::3])
]


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    home = tmp_path_factory.mktemp("teacher")
    key = Workspace(home).add(Corpus.from_records(RECORDS)).key
    with browser.server(env={"TEXTSTRATA_HOME": home}) as address:
        yield f"{address}/?corpus={key}"


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    browser.settle(page)


def selected(page):
    browser.settle(page)
    return parse_qs(urlsplit(page.url).query)["text"][0]


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.path()


def exported_csv(page):
    with download(page, "CSV").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_proposed_text_gets_a_new_level_that_another_browser_exports(visit, link):
    page = visit(link)
    page.locator(".st-key-proposals").get_by_role("button").last.click()
    chosen, panel = selected(page), page.locator(".st-key-text-panel")
    expect(panel.get_by_text(f"{chosen[1:]} {MARKUP}")).to_be_in_viewport()
    level = panel.get_by_role("combobox", name="Level")
    level.click()
    level.fill("Purple")
    level.press("Enter")
    browser.settle(page)
    expect(page.locator(".st-key-document-graph .ts-bar").first).to_contain_text("Purple")
    open_tab(page, "Why")
    page.locator(".st-key-pulls").get_by_role("button").first.click()
    assert selected(page) != chosen
    assert not page.locator("[data-testid=stMain] img").count()

    other = visit(f"{link}&tab=Export")
    assert [row["level"] for row in exported_csv(other) if row["id"] == chosen] == ["Purple"]


def test_the_sorted_table_the_graph_and_the_exports_agree_and_no_title_is_a_formula(visit, link):
    page = visit(f"{link}&part=Neighbours&tab=Export")
    rows = exported_csv(page)
    exported = {row["id"]: row["level"] for row in rows}
    assert [row["title"] for row in rows] == [f"'{record['title']}" for record in RECORDS]
    workbook = download(page, "Excel")
    with workbook.open("rb") as file:
        cells = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]
    with ZipFile(workbook) as parts:
        assert b"<f>" not in parts.read("xl/worksheets/sheet1.xml")
    assert [row[1] for row in cells] == [record["title"] for record in RECORDS]
    assert {row[0]: row[2] for row in cells} == exported
    assert cells[0][-1].split()[:5] == RECORDS[0]["text"].split()[:5]

    open_tab(page, "All texts")
    table = page.get_by_test_id("stDataFrame")
    page.wait_for_timeout(600)  # the page scrolls to the tab
    table.click(position={"x": 400, "y": 17})  # Level; alphabetically, Advanced would come first
    expect(table.locator("tbody td").nth(2)).to_contain_text("Beginner")
    table.click(position={"x": 400, "y": 17})
    expect(table.locator("tbody td").nth(2)).not_to_contain_text("Beginner")
    browser.settle(page)
    assert "text=" not in page.url
    shown = [row.locator("td").all_text_contents() for row in table.locator("tbody tr").all()]
    levels = {row[0]: row[2].partition(" ")[2] for row in shown}
    assert len(levels) > 8 and levels.items() <= exported.items() and "Advanced" in levels.values()

    table.click(position={"x": 150, "y": 50})
    assert selected(page) == shown[0][0]
    expect(page.locator(".st-key-neighbourhood canvas")).to_be_in_viewport()
    graph = page.locator(".st-key-document-graph .ts-graph")
    x, y = graph.evaluate(
        "(frame, row) => [frame.parentNode.instance.xs[row], frame.parentNode.instance.ys[row]]", int(shown[0][0][1:])
    )
    graph.locator("canvas").hover(position={"x": x, "y": y})
    expect(graph.locator(".ts-tip")).to_contain_text(shown[0][1][:30])
    expect(graph.locator(".ts-tip")).to_contain_text(levels[shown[0][0]])
