"""A pinned setting: a copy of one half's parameters, kept in the view under names such as `pin.levels.beta`."""

from dataclasses import dataclass

import streamlit as st

from textstrata.core.view import PARAMETERS, PIN, Purpose, View
from textstrata.ui import state, text

NAMES: dict[Purpose, tuple[str, ...]] = {
    "levels": (*(name for name in PARAMETERS if name.startswith("levels.")), "share"),
    "taxonomy": tuple(name for name in PARAMETERS if name.startswith("taxonomy.")),
}


@dataclass(frozen=True)
class Pair:
    """The two views to compare. With nothing pinned they are the current one under each method."""

    half: Purpose
    before: View
    after: View
    pinned: bool

    @classmethod
    def of(cls, view: View, half: Purpose) -> "Pair":
        if pinned := view.pinned(f"{half}."):
            return cls(half, pinned, view, True)
        method = f"{half}.method"
        return cls(half, view.changed({method: "published"}), view.changed({method: "refined"}), False)

    @property
    def differing(self) -> list[str]:
        return [name for name in NAMES[self.half] if self.before.value(name) != self.after.value(name)]

    @property
    def titles(self) -> tuple[str, str]:
        if not self.pinned:
            return "As published", "Refined"
        before, after = (
            ", ".join(_spelled(view, name) for name in self.differing) for view in (self.before, self.after)
        )
        return (f"Pinned: {before}", f"Now: {after}") if self.differing else ("Pinned", "Now: the same")

    def finding(self, changes: str) -> str:
        if not self.differing:
            return "This setting is pinned. Move a slider to see what it changes."
        return f"{'Since the pin' if self.pinned else 'From the published method to the refined one'}, {changes}."


def _spelled(view: View, name: str) -> str:
    declared, value = PARAMETERS[name], view.value(name)
    if declared.choices:
        return f"{value} {declared.symbol.lower()}"
    return f"{declared.symbol} = {value:g}{'%' * (name == 'share')}"


def pin(half: Purpose) -> None:
    # The method is written even at its default, so that a pin of nothing but defaults leaves a mark.
    values = {PIN + name: state.view().values.get(name) for name in NAMES[half]}
    state.change(values | {f"{PIN}{half}.method": state.view().value(f"{half}.method"), "half": half, "compare": None})


def unpin(half: Purpose) -> None:
    state.change(dict.fromkeys(PIN + name for name in NAMES[half]))


def pin_button(half: Purpose) -> None:
    """Pins the current setting for the Compare screen."""
    pair = Pair.of(state.view(), half)
    is_pinned = pair.pinned and not pair.differing
    st.button(
        "Pinned" if is_pinned else "Pin this setting",
        icon=":material/keep:",
        help="Keep this setting, to see it beside another on the Compare screen.",
        disabled=is_pinned,
        on_click=pin,
        args=(half,),
    )


def heading(pair: Pair, finding: str) -> None:
    """The finding, with the buttons that choose what is compared."""
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            text.show(finding, "finding")
        pin_button(pair.half)
        if pair.pinned:
            st.button("Published against refined", help="This drops the pin.", on_click=unpin, args=(pair.half,))
