"""The parameters of the taxonomy methods."""

from dataclasses import dataclass

from textstrata.core.parameters import Settings, parameter

AT_LEAST_ONE = (1, float("inf"))


@dataclass(frozen=True, kw_only=True)
class TaxonomySettings(Settings):
    """A threshold left at None is chosen to suit the method and the corpus; see `Taxonomist.resolve`."""

    method: str = parameter(
        symbol="Method",
        meaning="our refinement, or GraBTax as published",
        default="refined",
        kind=str,
        choices=("refined", "published"),
    )
    lambda1: float = parameter(
        symbol="λ1", meaning="keep a topic with its closest companion", default=1.0, slider=(0.0, 10.0, 0.25)
    )
    lambda2: float = parameter(
        symbol="λ2", meaning="keep topics that share words together", default=1.0, slider=(0.0, 10.0, 0.25)
    )
    r_max: int | None = parameter(
        symbol="r_max",
        meaning="how loosely a topic may relate to the query",
        default=None,
        kind=int,
        limits=AT_LEAST_ONE,
        slider=(1, 20, 1),
    )
    k_min: int | None = parameter(
        symbol="k_min", meaning="fewest other topics that a topic must meet", default=None, kind=int
    )
    s_min: int | None = parameter(
        symbol="s_min", meaning="fewest meetings with other topics, in all", default=None, kind=int
    )
    max_topics: int = parameter(
        symbol="Size",
        meaning="most topics in the tree",
        default=200,
        kind=int,
        limits=AT_LEAST_ONE,
        slider=(10, 2000, 10),
    )
    max_branches: int = parameter(
        symbol="Branches",
        meaning="most topics at the top level",
        default=15,
        kind=int,
        limits=AT_LEAST_ONE,
        slider=(2, 40, 1),
    )
    max_depth: int = parameter(
        symbol="Depth",
        meaning="most levels below the query",
        default=6,
        kind=int,
        limits=(2, float("inf")),  # one level could not hold more topics than there are branches
        slider=(2, 10, 1),
    )
    topics_per_branch: int = parameter(
        symbol="β (GraBTax)",
        meaning="topics to each part of a split, in the published method",
        default=20,
        kind=int,
        limits=(2, float("inf")),
        slider=(4, 50, 1),
    )
