"""Links, the report, and titles that try to be markup."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from textstrata.benchmarks.browser import server, settle, slide, slider
from textstrata.cli import main
from textstrata.core.corpus import samples

HOSTILE = "</script><img src=x onerror=alert(1)> href ![a](http://127.0.0.1:9/a) US$5 or US$10"


def rows(page):
    return page.get_by_role("treeitem").all_inner_texts()


def go(page, screen):
    page.get_by_role("link", name=screen).first.click()
    settle(page)


def value(page, symbol):
    return slider(page, symbol).get_by_test_id("stSliderThumbValue").inner_text()


def test_settings_survive_other_pages_and_open_on_a_cold_server(visit, address, tmp_path):
    page = visit(address)
    slide(page, "k", 0.8)
    k, picture = value(page, "k"), page.locator(".ts-graph canvas").evaluate("canvas => canvas.toDataURL()")
    go(page, "Taxonomy")
    slide(page, "r_max", 0.04)
    page.get_by_role("treeitem").nth(1).click()
    settle(page)
    link, tree = page.url, rows(page)
    assert {"levels.k", "taxonomy.r_max", "topic"} <= parse_qs(urlsplit(link).query).keys()

    with server(env={"TEXTSTRATA_HOME": tmp_path}) as cold:
        other = visit(link.replace(address, cold))
        assert rows(other) == tree
        assert other.get_by_role("treeitem", selected=True).inner_text() == tree[1]
        go(other, "Reading levels")
        assert value(other, "k") == k != "10"
        assert other.locator(".ts-graph canvas").evaluate("canvas => canvas.toDataURL()") == picture
        other.get_by_role("button", name="Reset").first.click()
        settle(other)
        assert (value(other, "k"), urlsplit(other.url).query) == ("10", "")


def test_a_mangled_link_falls_back_and_presenting_hides_expert_controls(visit, address):
    page = visit(f"{address}/?levels.k=999999&levels.beta=high&round=-1&text=none&tab=none&present=1")
    assert (value(page, "k"), value(page, "β")) == ("10", "0.50")
    assert page.locator(".ts-finding").count() == 1
    assert page.get_by_text("Reinforced", exact=True).count() == 0


def test_the_report_works_offline_and_its_settings_file_reproduces_it(visit, address, tmp_path):
    page = visit(f"{address}/taxonomy?query=computer+networks&levels.k=4&pin.taxonomy.method=published")
    page.get_by_role("button", name="Share").click()
    for label, name in (("Report (HTML)", "page.html"), ("Settings (JSON)", "settings.json")):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        download.value.save_as(tmp_path / name)
    assert main(["report", "--settings", str(tmp_path / "settings.json"), "-o", str(tmp_path / "cli.html")]) == 0
    assert (tmp_path / "cli.html").read_bytes() == (tmp_path / "page.html").read_bytes()

    report = visit((tmp_path / "page.html").as_uri(), offline=True)
    assert report.evaluate("performance.getEntriesByType('resource').length") == 0
    assert report.get_by_role("heading", name="Taxonomy: computer networks").is_visible()
    assert report.get_by_role("heading", name="Against the pinned settings").is_visible()
    assert samples.papers().credit in report.inner_text("main")
    shown = len(rows(report))
    report.get_by_role("button", name="Collapse all").first.click()
    assert 0 < len(rows(report)) < shown
    report.locator(".js-plotly-plot").first.hover()
    with report.expect_download() as download:
        report.locator('[data-title="Download as SVG"]').first.click()
    assert "Convergence" in download.value.path().read_text("utf-8")


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """Both samples, with markup for every title and in the level names."""
    library = tmp_path_factory.mktemp("library")
    texts = [
        record | {"title": HOSTILE, "level": f"<b>{record['level']}</b>"}
        for record in samples.passages().table.to_pylist()
    ]
    papers = [record | {"title": f"{record['title']} {HOSTILE}"} for record in samples.papers().table.to_pylist()]
    for name, records in (("texts", texts), ("papers", papers)):
        (library / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    with server(env={"TEXTSTRATA_HOME": tmp_path_factory.mktemp("home"), "TEXTSTRATA_LIBRARY": library}) as address:
        yield address, library


def click_a_text(page):
    canvas = page.locator(".ts-graph canvas").first
    x, y = page.locator(".ts-graph").first.evaluate(
        """frame => {
            const { xs, ys } = frame.parentNode.instance, node = ys.indexOf(ys.toSorted()[ys.length >> 1]);
            return [xs[node], ys[node]];
        }"""
    )
    canvas.hover(position={"x": x, "y": y})
    tip = page.locator(".ts-tip").first.inner_text()
    canvas.click(position={"x": x, "y": y})
    return tip


def assert_literal(page):
    page.get_by_text(HOSTILE).first.wait_for()
    assert page.locator('img[src="x"], img[src$="/a"], .katex').count() == 0


def test_titles_stay_text_on_every_screen(visit, hostile):
    address, _ = hostile
    page = visit(f"{address}/?corpus=library-texts")
    assert click_a_text(page).startswith(HOSTILE[:60])
    settle(page)
    assert_literal(page)
    assert page.locator(".js-plotly-plot").count() == 0
    assert "<b>Beginner</b>" in page.locator(".ts-graph").inner_text()
    assert_literal(visit(f"{address}/taxonomy?corpus=library-papers&query=machine+learning"))


@pytest.mark.parametrize("name", ["texts", "papers"])
def test_titles_stay_text_in_the_report(visit, hostile, tmp_path, name):
    assert main(["report", str(hostile[1] / f"{name}.jsonl"), "-o", str(tmp_path / "report.html")]) == 0
    report = visit((tmp_path / "report.html").as_uri(), offline=True)
    if name == "texts":
        click_a_text(report)
        assert "<b>Beginner</b>" in report.locator(".xtick").all_text_contents()
    else:
        report.get_by_role("treeitem").first.click()
    assert_literal(report)
