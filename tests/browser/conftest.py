"""A real server and a real browser."""

import pytest

from textstrata.benchmarks import browser


@pytest.fixture(scope="session")
def chromium():
    with browser.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """A server that tests share. Those that store labels or edits use a corpus of their own."""
    with browser.server(env={"TEXTSTRATA_HOME": tmp_path_factory.mktemp("served")}) as found:
        yield found


@pytest.fixture
def visit(chromium):
    """Open an address in a new browser profile. Any script error, or request to another host, fails the test."""
    contexts, faults = [], []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(url, **options):
        contexts.append(chromium.new_context(**{"viewport": {"width": 1366, "height": 768}} | options))
        contexts[-1].route(lambda wanted: not wanted.startswith(("http://127.0.0.1:", "file:", "blob:")), refuse)
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(url)
        if url.startswith("http"):
            browser.settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
