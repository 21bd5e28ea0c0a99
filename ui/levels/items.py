"""Lists of texts or levels, drawn by web/items.js. Their names are users' text, and stay literal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from textstrata.ui import components


@dataclass(frozen=True)
class Action:
    """A small button on an item. With nothing to `run`, it is disabled."""

    label: str
    name: str
    run: Callable[[], None] | None


@dataclass(frozen=True)
class Item:
    title: str
    detail: str = ""
    level: str = ""
    colour: str = ""
    current: bool = False
    open: Callable[[], None] | None = None
    actions: Sequence[Action] = ()


def show_items(items: Sequence[Item], *, key: str) -> None:
    def clicked(event: dict[str, Any]) -> None:
        item = items[event["at"]]
        if run := item.actions[event["action"]].run if "action" in event else item.open:
            run()

    drawn = [
        vars(item)
        | {"open": bool(item.open), "actions": [(each.label, each.name, bool(each.run)) for each in item.actions]}
        for item in items
    ]
    if items:  # as a tuple, because Streamlit imports pandas to inspect a list
        components.mount("items", {"items": tuple(drawn)}, key, {"select": clicked})
