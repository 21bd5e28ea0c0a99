"""Moving between screens, and the browser's own Back, Forward and Reload."""

from textstrata.benchmarks.browser import settle, slide


def sliders(page):
    settle(page)
    return page.get_by_test_id("stSliderThumbValue").all_inner_texts()


def test_the_sidebar_shows_the_view_on_the_next_screen_and_back_restores_the_one_before(visit, address):
    page = visit(f"{address}/?levels.k=7")
    first = sliders(page)
    assert first == ["0.50", "7", "30"]
    page.get_by_role("link", name="Compare").click()
    assert sliders(page) == first
    slide(page, "β", 0.99)
    moved = sliders(page)
    assert moved != first
    page.go_back()
    assert sliders(page) == first
    page.go_forward()
    assert sliders(page) == moved
    page.reload()
    assert sliders(page) == moved
