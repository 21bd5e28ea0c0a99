"""Parameters are declared once, on a settings class. Sliders, flags and validation derive from that."""

import math
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from textstrata.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """One setting. `limits` bound what is meaningful; `slider` is the useful (low, high, step) within them."""

    symbol: str
    meaning: str
    default: Any
    kind: type = float
    limits: tuple[float, float] = (0, math.inf)
    slider: tuple[float, float, float] | None = None
    choices: tuple[str, ...] = ()

    def parse(self, text: str) -> Any:
        """The checked value that `text` spells."""
        try:
            value = self.kind(text)
        except ValueError:
            value = text
        self.check(value)
        return value

    def check(self, value: object) -> None:
        """Raise InputError unless the value is meaningful. A default of None stands for "suit the corpus"."""
        if value is None and self.default is None:
            return
        if self.choices:
            if value not in self.choices:
                raise InputError(f"{self.symbol} must be one of {', '.join(self.choices)}, not {value!r}.")
            return
        low, high = self.limits
        number, noun = (Integral, "a whole number") if self.kind is int else (Real, "a number")
        if not (isinstance(value, number) and math.isfinite(value) and low <= float(value) <= high):
            span = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
            raise InputError(f"{self.symbol} must be {noun} {span}, not {value!r}.")


def parameter(**declaration: Any) -> Any:
    """A dataclass field that carries a `Parameter`."""
    declared = Parameter(**declaration)
    return field(default=declared.default, metadata={"parameter": declared})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Base of the two methods' settings: frozen, hashable and checked on creation."""

    def __post_init__(self) -> None:
        for name, declared in self.parameters().items():
            declared.check(getattr(self, name))

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {each.name: each.metadata["parameter"] for each in fields(cls) if "parameter" in each.metadata}
