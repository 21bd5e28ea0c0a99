"""A view is everything that decides a picture, as flat text. Links, settings files and reports all hold one."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from textstrata.core.errors import InputError
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.parameters import Parameter, Settings, parameter
from textstrata.core.storage import read_json
from textstrata.core.taxonomy.settings import TaxonomySettings

FORMAT = 1
PIN = "pin."
Purpose = Literal["levels", "taxonomy"]
SAMPLES: dict[Purpose, str] = {"levels": "sample-passages", "taxonomy": "sample-papers"}
S = TypeVar("S", bound=Settings)


@dataclass(frozen=True, kw_only=True)
class Display(Settings):
    """What is shown, as opposed to how a method works."""

    share: int = parameter(
        symbol="Labels revealed",
        meaning="percent of the known levels that the method may see",
        default=30,
        kind=int,
        limits=(1, 100),
        slider=(1, 100, 1),
    )
    graph: str = parameter(
        symbol="Graph",
        meaning="which document graph is drawn",
        default="merged",
        kind=str,
        choices=("merged", "coupled", "sur", "lex", "syn", "linguistic"),
    )
    tree: str = parameter(
        symbol="Picture",
        meaning="how the taxonomy is drawn",
        default="tree",
        kind=str,
        choices=("tree", "icicle", "graph"),
    )
    image: str = parameter(
        symbol="Charts download as",
        meaning="the format that a chart's camera button saves",
        default="png",
        kind=str,
        choices=("png", "svg"),
    )


PREFIXES: dict[type[Settings], str] = {LevelSettings: "levels.", TaxonomySettings: "taxonomy.", Display: ""}
PARAMETERS: dict[str, Parameter] = {
    prefix + name: declared for kind, prefix in PREFIXES.items() for name, declared in kind.parameters().items()
}


def named_values(*settings: Settings) -> dict[str, Any]:
    """Every parameter's value, under its name in a view."""
    return {PREFIXES[type(each)] + name: getattr(each, name) for each in settings for name in each.parameters()}


@dataclass(frozen=True)
class View:
    """Named text values. A missing name means its default."""

    values: Mapping[str, str] = field(default_factory=dict)

    def get(self, name: str, default: str = "") -> str:
        return self.values.get(name, default)

    def corpus_key(self, purpose: Purpose) -> str:
        """The chosen corpus. While a sample is chosen, each half gets the sample made for it."""
        key = self.get("corpus", SAMPLES[purpose])
        return SAMPLES[purpose] if key in SAMPLES.values() else key

    def number(self, name: str) -> int | None:
        text = self.get(name)
        return int(text) if text.isdecimal() and len(text) < 10 else None

    def value(self, name: str) -> Any:
        """A declared parameter's value, such as `levels.beta`."""
        declared = PARAMETERS[name]
        return declared.parse(self.values[name]) if name in self.values else declared.default

    def settings(self, kind: type[S]) -> S:
        return kind(**{name: self.value(PREFIXES[kind] + name) for name in kind.parameters()})

    def changed(self, changes: Mapping[str, object]) -> "View":
        """A copy with new values. None, or a parameter's default, removes the name."""
        values = dict(self.values)
        for name, value in changes.items():
            if value is None or (name in PARAMETERS and value == PARAMETERS[name].default):
                values.pop(name, None)
            else:
                values[name] = f"{value:.10g}" if isinstance(value, float) else str(value)
        return View(values)

    def pinned(self, prefix: str) -> "View | None":
        """The view with one half's pinned settings in place of its own, or None if that half has no pin."""
        if PIN + prefix + "method" not in self.values:
            return None
        names = [name for name in PARAMETERS if name.startswith(prefix) or (name, prefix) == ("share", "levels.")]
        return self.changed({name: self.values.get(PIN + name) for name in names})

    def applied(self, settings: Settings) -> "View":
        return self.changed(named_values(settings))


@dataclass(frozen=True)
class SavedView:
    """A view with the labels and edits that the user made in the dashboard, which the corpus's files lack."""

    view: View = field(default_factory=View)
    labels: Mapping[str, Any] = field(default_factory=dict)
    edits: Mapping[str, Any] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        content = {"format": FORMAT, "view": self.view.values, "labels": self.labels, "edits": self.edits}
        return json.dumps(content, ensure_ascii=False, indent=2).encode()

    @classmethod
    def load(cls, path: Path) -> "SavedView":
        content = read_json(path, version=FORMAT)
        parts = [content.get(name, {}) for name in ("view", "labels", "edits")]
        if not all(isinstance(part, dict) for part in parts):
            raise InputError(f"{path} is not a settings file: view, labels and edits must be JSON objects.")
        view = View().changed(parts[0])
        try:
            for name in view.values.keys() & PARAMETERS.keys():
                view.value(name)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        return cls(view, parts[1], parts[2])
