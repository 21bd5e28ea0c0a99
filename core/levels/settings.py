"""The parameters of the reading-level methods."""

from dataclasses import dataclass

from textstrata.core.parameters import Settings, parameter


@dataclass(frozen=True, kw_only=True)
class LevelSettings(Settings):
    method: str = parameter(
        symbol="Method",
        meaning="our refinement, or GRAW+ as published",
        default="refined",
        kind=str,
        choices=("refined", "published"),
    )
    propagation: str = parameter(
        symbol="Propagation",
        meaning="reinforced favours links between texts of a similar level",
        default="reinforced",
        kind=str,
        choices=("reinforced", "plain"),
    )
    beta: float = parameter(
        symbol="β",
        meaning="trust sentence structure (0) or vocabulary (1)",
        default=0.5,
        limits=(0, 1),
        slider=(0.0, 1.0, 0.05),
    )
    k: int = parameter(
        symbol="k",
        meaning="how many similar texts each text listens to",
        default=10,
        kind=int,
        limits=(1, float("inf")),
        slider=(1, 30, 1),
    )
    versions: str = parameter(
        symbol="Versions",
        meaning="compare versions of one article with each other, if your labels show that it helps",
        default="auto",
        kind=str,
        choices=("auto", "never"),
    )
