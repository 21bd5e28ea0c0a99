"""Each of the seven sliders changes the picture, in both methods."""

import pytest

from textstrata.benchmarks.browser import settle, slide

METHODS = ["refined", "published"]


def canvas(page):
    return page.locator(".ts-graph canvas")


def pixels(page):
    return canvas(page).evaluate("canvas => canvas.toDataURL()")


def outline(page):
    page.get_by_role("button", name="Expand all").click()
    return page.get_by_role("treeitem").evaluate_all("rows => rows.map(row => [row.ariaLabel, row.ariaLevel])")


@pytest.mark.parametrize("method", METHODS)
def test_level_sliders_change_the_picture_but_not_the_zoom_or_the_layout(visit, address, method):
    page = visit(f"{address}/?levels.method={method}")
    page.get_by_role("button", name="Zoom in").click()
    settle(page)
    places = "frame => [...frame.parentNode.instance.xs, ...frame.parentNode.instance.ys]"
    layout = page.locator(".ts-graph").evaluate(places)
    for symbol in ("β", "k", "Labels revealed"):
        before = pixels(page)
        slide(page, symbol, 0.8)
        assert pixels(page) != before, symbol
        assert page.locator(".ts-success").inner_text().startswith(f"{symbol} ")
    assert canvas(page).get_attribute("data-zoom") == "1.5"
    assert page.locator(".ts-graph").evaluate(places) == layout


@pytest.mark.parametrize("method", METHODS)
def test_taxonomy_sliders_change_the_tree(visit, address, method):
    page = visit(f"{address}/taxonomy?query=machine+learning&taxonomy.method={method}")
    for symbol, share in {"λ1": 0.99, "λ2": 0.99, "k_min": 0.3, "s_min": 0.6, "r_max": 0.02}.items():
        before = outline(page)
        slide(page, symbol, share)
        assert before != outline(page) != [], symbol


def test_every_graph_and_round_is_drawn_and_downloads(visit, address):
    page = visit(f"{address}/?levels.method=published")
    seen = {pixels(page)}
    for name in ("Gc", "Gsur", "Glex", "Gsyn", "Gl"):
        page.locator(".st-key-graph").get_by_text(f"{name}: ").click()
        page.locator(".ts-graph").get_by_text(f"{name}: ").wait_for()
        seen.add(pixels(page))
    page.get_by_label("Round", exact=True).press("Home")
    page.wait_for_url("**round=0**")
    seen.add(pixels(page))
    assert len(seen) == 7
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
