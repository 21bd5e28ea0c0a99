"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done, from 0 to 1, and what is happening now."""


def silent(share: float, activity: str) -> None:
    """Report nothing."""
