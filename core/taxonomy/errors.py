"""Why a query has no tree."""

from collections.abc import Iterable, Mapping

from textstrata.core.errors import InputError


class NoTree(InputError):
    """Nothing to arrange. The message is complete; the attributes let a screen offer the fixes as buttons.

    `cause` is the message without the fixes. `suggestions` are topics to ask for instead.
    `remedy` maps thresholds to values that, set together, give a tree.
    """

    def __init__(self, cause: str, *, suggestions: Iterable[str] = (), remedy: Mapping[str, int] | None = None) -> None:
        self.cause = cause
        self.suggestions = tuple(suggestions)
        self.remedy = dict(remedy or {})
        fixes = " and ".join(f"{name} = {value}" for name, value in self.remedy.items())
        advice = f" Try {fixes}." if fixes else ""
        nearest = f" Topics to try: {', '.join(self.suggestions)}." if self.suggestions else ""
        super().__init__(cause + advice + nearest)
