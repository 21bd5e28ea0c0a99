"""Drives the dashboard in Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from textstrata.ui.server import APP

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]'


@contextmanager
def server(
    command: Sequence[object] = (), env: Mapping[str, object] | None = None, folder: Path | None = None
) -> Iterator[str]:
    """Start a server on a free loopback port and yield its address. By default it is `streamlit run app.py`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {"STREAMLIT_SERVER_PORT": port, "STREAMLIT_SERVER_HEADLESS": "true", **(env or {})}
    process = subprocess.Popen(
        [str(part) for part in command or (sys.executable, "-m", "streamlit", "run", APP)],
        env=os.environ | {name: str(value) for name, value in settings.items()},
        stdout=subprocess.DEVNULL,
        cwd=folder,
    )
    try:
        deadline = time.monotonic() + 120
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The server did not start.")
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        raise RuntimeError("Chromium is not on the PATH. Install it, or set CHROMIUM to a Chrome or Chromium program.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def settle(page: Page) -> None:
    """Wait until the script has finished and stays finished."""
    page.wait_for_selector('[data-testid="stMain"] [data-testid="stElementContainer"]', state="attached")
    while True:
        page.wait_for_selector(IDLE, state="attached")
        page.wait_for_timeout(400)
        if page.locator(IDLE).count():
            return


def slider(page: Page, symbol: str) -> Locator:
    return page.get_by_test_id("stSlider").filter(has=page.get_by_text(symbol, exact=True))


def drag(page: Page, symbol: str, share: float) -> None:
    """Drag a slider to a share of its range, leaving the mouse button down."""
    widget = slider(page, symbol)
    widget.scroll_into_view_if_needed()
    track, label = widget.bounding_box(), widget.get_by_test_id("stSliderThumbValue").locator("..").bounding_box()
    assert track and label
    height = label["y"] + label["height"] / 2
    page.mouse.move(label["x"] + label["width"] / 2, height)
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], height, steps=2)


def slide(page: Page, symbol: str, share: float) -> None:
    drag(page, symbol, share)
    page.mouse.up()
    settle(page)
