"""A teacher's work on the Reading levels screen, in Chromium."""

import csv
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from textstrata.benchmarks import browser
from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.workspace import Workspace

MARKUP = "<img src=x onerror=alert(1)> ![a](http://127.0.0.1/a) US$5 or US$10"
RECORDS = [
    record | {"id": f"t{at:02}", "title": f"{at:02} {MARKUP}", "level": "" if at % 2 else record["level"]}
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
    with other.expect_download() as download:
        other.get_by_role("button", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [row["level"] for row in csv.DictReader(file) if row["id"] == chosen] == ["Purple"]


def test_a_row_of_the_sorted_table_opens_its_own_text(visit, link):
    page = visit(f"{link}&part=Neighbours")
    open_tab(page, "All texts")
    table = page.get_by_test_id("stDataFrame")
    for _ in range(2):  # up, then down
        table.click(position={"x": 20, "y": 17})
        page.wait_for_timeout(600)
    table.click(position={"x": 150, "y": 50})
    assert selected(page) == "t55"
    expect(page.locator(".st-key-neighbourhood canvas")).to_be_in_viewport()
