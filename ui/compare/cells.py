"""The values that a sweep tries, and the click that applies one of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from textstrata.core.view import PARAMETERS
from textstrata.ui import state
from textstrata.ui.compare import parts
from textstrata.ui.figures import axis


@dataclass(frozen=True)
class Sweep:
    """One parameter: its name in the view, the values tried and the current one."""

    name: str
    values: Sequence[float]
    current: float

    @property
    def symbol(self) -> str:
        return PARAMETERS[self.name].symbol

    @property
    def title(self) -> str:
        return f"{self.symbol}: {PARAMETERS[self.name].meaning}"

    @property
    def nearest(self) -> int:
        return int(np.abs(np.subtract(self.values, self.current)).argmin())

    @property
    def is_exact(self) -> bool:
        return self.current in self.values

    def axis(self, title: str, **options: Any) -> dict[str, Any]:
        """Values are evenly spaced, whatever their size."""
        count = len(self.values)
        ticks = {"tickvals": list(range(count)), "ticktext": [f"{value:g}" for value in self.values], "tickangle": 0}
        plain = {"showgrid": False, "zeroline": False, "range": [-0.5, count - 0.5]}
        return axis(title, **ticks | plain | options)


def grid_cells(*sweeps: Sweep) -> list[dict[str, float]]:
    """Each cell's changes to the view. The first parameter changes fastest."""
    cells: list[dict[str, float]] = [{}]
    for sweep in sweeps:
        cells = [cell | {sweep.name: value} for value in sweep.values for cell in cells]
    return cells


def own_cell(across: Sweep, up: Sweep) -> int:
    """The cell of the current setting, or the nearest."""
    return up.nearest * len(across.values) + across.nearest


def spelled(cell: Mapping[str, float]) -> str:
    return ", ".join(f"{PARAMETERS[name].symbol} = {value:g}" for name, value in cell.items())


def clickable(chart: Figure, name: str, cells: Sequence[Mapping[str, object]]) -> None:
    """Draw a chart whose points apply their cell's settings."""

    def apply(point: Mapping[str, Any]) -> None:
        state.change(cells[int(np.ravel(point["customdata"])[0])])

    # Plotly takes a second click on one point to mean "unselect", so each setting gets a chart with nothing selected.
    setting = "-".join(str(state.view().value(each)) for each in cells[0])
    parts.chart(chart, key=f"{name}-{setting}", on_select=apply)
