"""The Compare screen in Chromium: clicks on sweeps, and comparisons."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from textstrata.benchmarks.browser import settle, slide, slider

PAPERS = "corpus=sample-papers&query=machine+learning"
PATIENCE = 120_000


def view(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def wait_for_view(page, name, value):
    page.wait_for_url(lambda _: view(page).get(name) == value)
    settle(page)


def click_point(page, at, *, panel="xy", off=0):
    """Click at, or a little off, a point of a chart's last trace, as a person would."""
    point = page.locator(f".subplot.{panel} .scatterlayer .trace:has(.point)").last.locator(".point").nth(at)
    point.wait_for(state="attached")
    settle(page)
    box = point.bounding_box()
    x, y = box["x"] + box["width"] / 2 + off, box["y"] + box["height"] / 2 + off / 3
    page.mouse.move(x, y)  # in one step: Plotly clicks what it last hovered, and hovers only so often
    page.locator(".hovertext").wait_for()
    page.mouse.click(x, y)


def test_a_click_on_a_cell_applies_its_beta_and_k(visit, address):
    page = visit(f"{address}/compare?compare=Sweeps")
    cell = 2 * 11 + 2
    click_point(page, cell, off=30)
    wait_for_view(page, "levels.k", "5")
    assert view(page)["levels.beta"] == "0.2"
    expect(slider(page, "β")).to_contain_text("0.20")
    outline = page.locator(".shapelayer path").first.bounding_box()
    point = page.locator(".scatterlayer .trace:has(.point) .point").nth(cell).bounding_box()
    assert 0 < point["x"] - outline["x"] < outline["width"] and 0 < point["y"] - outline["y"] < outline["height"]

    slide(page, "β", 0.9)
    assert view(page)["levels.beta"] != "0.2"
    click_point(page, cell)
    wait_for_view(page, "levels.beta", "0.2")


@pytest.mark.parametrize(
    ("link", "panel", "at", "changes"),
    [
        (PAPERS, "x2y2", 4 * 6 + 1, {"taxonomy.lambda1": "0.5", "taxonomy.lambda2": "5"}),
        (f"{PAPERS}&sweep=r_max", "x3y3", 1, {"taxonomy.r_max": "2"}),
        ("sweep=labels", "xy", 1, {"share": "10"}),
    ],
)
def test_the_other_sweeps_apply_their_settings_too(visit, address, link, panel, at, changes):
    page = visit(f"{address}/compare?compare=Sweeps&{link}")
    click_point(page, at, panel=panel)
    for name, value in changes.items():
        wait_for_view(page, name, value)
    assert view(page).items() >= changes.items()


def red_pixels(canvas):
    return canvas.evaluate("""canvas => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((red, at) => at % 4 === 0 && red > 220 && data[at + 1] < 90 && data[at + 3] > 200).length;
    }""")


def test_two_graphs_ring_the_texts_that_changed_and_a_link_keeps_the_pin(visit, address):
    page = visit(f"{address}/compare?levels.method=published")
    canvases, finding = page.locator(".ts-graph canvas"), page.locator(".ts-finding")
    page.get_by_role("button", name="Pin this setting").click()
    expect(finding).to_contain_text("This setting is pinned", timeout=PATIENCE)
    settle(page)
    assert [red_pixels(each) for each in canvases.all()] == [0, 0]

    slide(page, "k", 0)
    expect(finding).to_contain_text("texts changed level", timeout=PATIENCE)
    assert all(red_pixels(each) > 100 for each in canvases.all())
    expect(visit(page.url).locator(".ts-finding")).to_have_text(finding.inner_text(), timeout=PATIENCE)

    page.get_by_test_id("stDataFrame").click(position={"x": 80, "y": 50})
    page.wait_for_url(lambda _: "text" in view(page))
    page.get_by_role("button", name="Published against refined").click()
    expect(finding).to_contain_text("From the published method to the refined one", timeout=PATIENCE)


def test_two_trees_mark_the_topics_added(visit, address):
    page = visit(f"{address}/compare?{PAPERS}&pin.taxonomy.method=refined&pin.taxonomy.max_topics=20")
    before, after = (page.locator(f".st-key-tree-{side}") for side in ("before", "after"))
    for tree in before, after:
        tree.get_by_role("button", name="Expand all").click()
    labels = [
        {each.get_attribute("aria-label") for each in tree.get_by_role("treeitem").all()} for tree in (before, after)
    ]
    added = after.get_by_role("treeitem").filter(has_text="+ added")
    assert {each.get_attribute("aria-label") for each in added.all()} == labels[1] - labels[0]
    expect(page.locator(".ts-finding")).to_contain_text(f"Since the pin, {added.count()} topics added")

    name = min(labels[0] & labels[1])
    before.get_by_role("treeitem", name=name, exact=True).click()
    expect(after.get_by_role("treeitem", selected=True)).to_have_attribute("aria-label", name, timeout=PATIENCE)


def test_a_click_on_a_bar_explains_that_link(visit, address):
    page = visit(f"{address}/compare?{PAPERS}&compare=Step+by+step")
    name = page.locator(".ytick").nth(2).text_content().removesuffix("…")
    box = page.locator(".barlayer .trace").first.locator(".point").nth(2).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.locator(".hovertext").wait_for()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".ts-finding")).to_contain_text(f"and “{name}", timeout=PATIENCE)
