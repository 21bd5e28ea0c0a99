"""Slider release to paint, and server start to first picture, beside an empty Streamlit app on its defaults."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page

from textstrata.benchmarks.browser import chromium, drag, server, settle
from textstrata.benchmarks.measure import TEXTSTRATA, arguments, print_table

EMPTY_APP = """import streamlit as st
st.html(f'<p class="ts-success">{st.slider("**x**", 0, 100)}</p>')
"""
# Each is a new value, so no cache has seen it. Thresholds stay low, where there is a tree to draw.
WHOLE_RANGE = (0.18, 0.82, 0.42, 0.64, 0.24, 0.93, 0.73)
LOW_RANGE = (0.3, 0.16, 0.42, 0.21, 0.36, 0.11, 0.47)
LEVEL_SLIDERS = {"β": WHOLE_RANGE, "k": WHOLE_RANGE, "Labels revealed": WHOLE_RANGE}
TAXONOMY_SLIDERS = {"λ1": WHOLE_RANGE, "λ2": WHOLE_RANGE, "r_max": WHOLE_RANGE, "k_min": LOW_RANGE, "s_min": LOW_RANGE}
# A move that leaves the picture as it was ends when the line about its effect is painted.
STOPWATCH = """
window.marks = {};
const afterFrame = (then) => requestAnimationFrame(() => setTimeout(() => then(performance.now())));
addEventListener("pointerup", () => { window.marks = { start: performance.now() }; }, true);
addEventListener("painted", () => afterFrame((now) => { marks.picture ??= now; }));
let line;
new MutationObserver((changes) => {
  const shown = document.querySelector(".ts-success")?.textContent;
  if (shown !== line) afterFrame((now) => { marks.line ??= now; });
  line = shown;
  const inChart = changes.some(({ target }) => target.closest?.(".js-plotly-plot"));
  if (inChart) afterFrame((now) => { marks.charts = now; });
}).observe(document, { subtree: true, childList: true, characterData: true });
"""


def open_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(600_000)
    page.add_init_script(STOPWATCH)
    return page


def slider_seconds(page: Page, address: str, symbol: str, shares: Sequence[float]) -> tuple[float, float]:
    """Median seconds until the main picture is painted, and until the charts beside it are too."""
    page.goto(address)
    page.wait_for_function("marks.picture ?? marks.line")
    settle(page)
    pictures, wholes = [], []
    for share in shares:
        drag(page, symbol, share)
        page.mouse.up()
        page.wait_for_function("marks.picture ?? marks.line", polling=250)
        settle(page)
        marks = page.evaluate("marks")
        pictures.append(marks.get("picture", marks.get("line")) - marks["start"])
        wholes.append(max(marks.values()) - marks["start"])
    return median(pictures) / 1000, median(wholes) / 1000


def start_seconds(browser: Browser, starting: AbstractContextManager[str], path: str) -> tuple[float, float]:
    """Seconds to the main picture, and to the charts. The page keeps the time: a poll would wait for Plotly to load."""
    page = open_page(browser)
    start = time.time()
    with starting as address:
        page.goto(address + path)
        page.wait_for_function("marks.picture ?? marks.line", polling=250)
        settle(page)
        page.wait_for_function("marks.charts || !document.querySelector('.st-key-beside')", polling=250)
        marks, origin = page.evaluate("[marks, performance.timeOrigin]")
    page.close()
    picture, whole = marks.get("picture", marks.get("line")), max(marks.values())
    return (origin + picture) / 1000 - start, (origin + whole) / 1000 - start


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--large", type=Path, help="also time β and k on this file, such as level_speed's 50,000 texts")
    options = parser.parse_args()
    screens = {
        "clear": ("/?corpus=library-clear", LEVEL_SLIDERS),
        "arxiv-cs": ("/taxonomy?corpus=library-arxiv-cs&query=reinforcement+learning", TAXONOMY_SLIDERS),
    }
    with TemporaryDirectory() as scratch, chromium() as browser:
        library, empty = Path(scratch, "library"), Path(scratch, "empty.py")
        library.mkdir()
        empty.write_text(EMPTY_APP)
        for name in ("clear.csv.gz", "arxiv-cs.parquet"):
            (library / name).symlink_to((options.reference / "corpora" / name).resolve())
        if options.large:
            (library / f"large{''.join(options.large.suffixes)}").symlink_to(options.large.resolve())
            screens["large"] = "/?corpus=library-large", {"β": WHOLE_RANGE, "k": WHOLE_RANGE}

        def product() -> AbstractContextManager[str]:
            return server([*TEXTSTRATA, "serve", "--library", library], {"TEXTSTRATA_HOME": Path(scratch, "home")})

        def yardstick() -> AbstractContextManager[str]:
            # Run from its own folder, so that it gets none of our configuration, and kept off the network.
            private = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
            return server([sys.executable, "-m", "streamlit", "run", empty, *private], folder=Path(scratch))

        def sliders() -> Iterator[Sequence[object]]:
            page = open_page(browser)
            with yardstick() as address:
                base = slider_seconds(page, address, "x", WHOLE_RANGE + LOW_RANGE)[0]
            yield "empty page", "", f"{base:.3f}", "1", "1"
            with product() as address:
                for name, (path, moves) in screens.items():
                    for symbol, shares in moves.items():
                        picture, whole = slider_seconds(page, address + path, symbol, shares)
                        yield name, symbol, f"{picture:.3f}", f"{picture / base:.1f}×", f"{whole / base:.1f}×"
            page.close()

        def starts() -> Iterator[Sequence[object]]:
            base = median(start_seconds(browser, yardstick(), "")[0] for _ in range(3))
            yield "empty app", f"{base:.2f}", "1", "1"
            for name, (path, _) in screens.items():
                runs = [start_seconds(browser, product(), path) for _ in range(3)]
                picture, whole = map(median, zip(*runs, strict=True))
                yield name, f"{picture:.2f}", f"{picture / base:.1f}×", f"{whole / base:.1f}×"

        print_table(["Corpus", "Slider", "Seconds", "Picture / empty page", "With the charts"], sliders())
        print_table(
            ["First picture, server start included", "Seconds", "Picture / empty app", "With the charts"], starts()
        )


if __name__ == "__main__":
    main()
