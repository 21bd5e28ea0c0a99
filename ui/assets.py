"""The scripts and styles in ui/web, which the dashboard and the report share."""

from functools import cache
from pathlib import Path


@cache
def asset(*names: str) -> str:
    return "\n".join((Path(__file__).parent / "web" / name).read_text("utf-8") for name in names)
