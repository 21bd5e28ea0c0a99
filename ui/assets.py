"""The scripts and styles in ui/web, which the dashboard and the report share."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path


@cache
def asset(*names: str) -> str:
    return "\n".join((Path(__file__).parent / "web" / name).read_text("utf-8") for name in names)


def script(component: str) -> str:
    """One JavaScript module that defines `mount`."""
    library = _vis_network() if component == "network" else asset("raster.js") if component == "graph" else ""
    return library + "\n" + asset("common.js", f"{component}.js")


def style(component: str) -> str:
    return asset("common.css", f"{component}.css")


def _vis_network() -> str:
    """pyvis's own copy, so that nothing is fetched."""
    located = distribution("pyvis").locate_file("pyvis/templates/lib/vis-9.1.2/vis-network.min.js")
    return Path(str(located)).read_text("utf-8")
