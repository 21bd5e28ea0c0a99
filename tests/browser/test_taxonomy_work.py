"""Browsing, curating and exporting a taxonomy in Chromium."""

import pytest
from playwright.sync_api import expect
from rdflib import SKOS, Graph

from textstrata.benchmarks.browser import server, settle, slide

MARKUP = "<img src=x onerror=alert(1)> ![a](http://127.0.0.1/a) US$5 or US$10"


@pytest.fixture(autouse=True)
def patient():
    expect.set_options(timeout=60_000)


def row(page, label):
    return page.get_by_role("treeitem", name=label, exact=True)


def focused(page):
    return page.locator("[role=treeitem]:focus")


def title(page):
    return page.locator(".ts-topic h2")


def test_keyboard_search_and_kept_expansion(visit, address):
    page = visit(f"{address}/taxonomy?query=machine+learning")
    expect(page.locator(".ts-papers mark").first).to_be_visible()
    assert page.get_by_role("tree").bounding_box()["y"] + page.get_by_role("tree").bounding_box()["height"] < 768

    page.get_by_role("button", name="Collapse all").click()
    branch = page.locator("[role=treeitem][aria-expanded=false]").first.get_attribute("aria-label")
    row(page, branch).click()
    settle(page)
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    child = focused(page).get_attribute("aria-label")
    expect(focused(page)).to_have_attribute("aria-level", "2")
    expect(title(page)).to_have_text(child)
    page.keyboard.press("ArrowLeft")
    expect(focused(page)).to_have_attribute("aria-label", branch)

    page.get_by_role("tree").evaluate("tree => tree.mark = 'same element'")
    slide(page, "λ2", 0.14)
    assert page.get_by_role("tree").evaluate("tree => tree.mark") == "same element"
    expect(page.locator("[role=treeitem][aria-expanded=true]")).to_have_count(1)
    expect(row(page, branch)).to_have_attribute("aria-expanded", "true")

    page.get_by_role("searchbox", name="Find a topic").fill("RECURRENT neural")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(title(page)).to_contain_text("recurrent neural")
    expect(page.get_by_role("treeitem").locator("mark").first).to_contain_text("recurrent neural")


def test_query_reroot_and_click_each_picture(visit, address):
    page = visit(f"{address}/taxonomy")
    box, finding = page.get_by_role("combobox", name="Query"), page.locator(".ts-finding")
    box.fill("learning")
    expect(page.get_by_role("option", name="machine learning", exact=True)).to_be_visible()
    box.press("Enter")
    expect(finding).to_contain_text("on “learning”")
    box.fill("")
    box.press("Enter")
    expect(finding).to_contain_text("of all 4,000 papers")

    settle(page)
    first = title(page).inner_text()
    page.get_by_role("button", name="Show 25 more").click()
    expect(page.get_by_role("list", name="Papers").get_by_role("listitem")).to_have_count(35)
    page.get_by_role("button", name="Make it the root").click()
    expect(finding).to_contain_text(f"on “{first}”")
    settle(page)
    other = visit(page.url)
    other.get_by_role("button", name="Back to Overview").click()
    expect(other.locator(".ts-finding")).to_contain_text("of all 4,000 papers")

    second = page.locator("[role=treeitem][aria-level='1']").nth(1).get_attribute("aria-label")
    page.get_by_text("Icicle", exact=True).click()
    page.locator(".slice").filter(has=page.get_by_text(second, exact=True)).click(force=True)
    expect(title(page)).to_have_text(second)

    page.get_by_text("Graph", exact=True).click()
    canvas = page.locator(".ts-network canvas")
    settle(page)
    place = canvas.evaluate("""canvas => {
      const { network } = canvas.getRootNode().instance;
      return network.canvasToDOM(Object.values(network.getPositions())[0]);
    }""")
    canvas.click(position=place)
    expect(title(page)).not_to_have_text(second)


def test_curate_in_two_browsers_restart_and_export(visit, tmp_path):
    link = "/taxonomy?query=machine+learning&topic_panel=Edit"
    with server(env={"TEXTSTRATA_HOME": tmp_path}) as address:
        page, other = visit(address + link), visit(address + link)
        page.get_by_role("button", name="Collapse all").click()
        _, moved, parent = (page.get_by_role("treeitem").nth(at).get_attribute("aria-label") for at in range(3))
        row(page, moved).drag_to(row(page, parent))
        expect(row(page, moved)).to_have_attribute("aria-level", "2")
        other.get_by_role("textbox", name="Name").fill(MARKUP)
        other.keyboard.press("Enter")
        expect(title(other)).to_have_text(MARKUP)
        page.close()
        other.close()

    with server(env={"TEXTSTRATA_HOME": tmp_path}) as address:
        page = visit(address + link)
        expect(row(page, MARKUP)).to_contain_text(MARKUP)
        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="SKOS").click()
        graph = Graph().parse(download.value.path(), format="turtle")
    labels = {concept: str(label) for concept, label in graph.subject_objects(SKOS.prefLabel)}
    assert MARKUP in labels.values()
    assert (moved, parent) in {(labels[below], labels[above]) for below, above in graph.subject_objects(SKOS.broader)}
