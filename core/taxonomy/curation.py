"""What a user keeps with a corpus for its taxonomies: edits, stop phrases, a term list and a hierarchy of their own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from textstrata.core.errors import InputError, StorageError

KINDS = ("rename", "hide", "prune", "merge", "move")
LONGEST_NAME = 200


@dataclass(frozen=True)
class Edit:
    """One change to every tree of the corpus that holds the topic. `prune` hides a topic with all that is under it.

    `topic` and `target` are keys; the target is the new parent, or the topic that a merge keeps. `label` and
    `target_label` are their names at the time, and for a rename `target_label` is the new one.
    """

    kind: str
    topic: str
    label: str
    target: str = ""
    target_label: str = ""

    def __str__(self) -> str:
        return {
            "rename": f"Renamed “{self.label}” to “{self.target_label}”",
            "hide": f"Hid “{self.label}”",
            "prune": f"Hid “{self.label}” and its subtopics",
            "merge": f"Merged “{self.label}” into “{self.target_label}”",
            "move": f"Moved “{self.label}” under “{self.target_label}”",
        }[self.kind]


@dataclass(frozen=True)
class Curation:
    """Each method changes one thing and keeps the rest, so that it can be applied to whatever is stored by then."""

    edits: tuple[Edit, ...] = ()
    stop_phrases: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    hierarchy: tuple[tuple[str, str], ...] = ()

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Curation":
        try:
            edits = tuple(Edit(**each) for each in _list(stored.get("edits", [])))
            for edit in edits:
                KINDS.index(_texts([*vars(edit).values()])[0])
            hierarchy = tuple((parent, child) for parent, child in map(_texts, _list(stored.get("hierarchy", []))))
            return cls(edits, _texts(stored.get("stop_phrases", [])), _texts(stored.get("terms", [])), hierarchy)
        except (TypeError, ValueError) as error:
            raise StorageError("The stored edits are damaged, and were left untouched.") from error

    def to_stored(self) -> dict[str, Any]:
        return {
            "edits": [asdict(edit) for edit in self.edits],
            "stop_phrases": list(self.stop_phrases),
            "terms": list(self.terms),
            "hierarchy": [list(pair) for pair in self.hierarchy],
        }

    def edited(self, edit: Edit) -> "Curation":
        return self if self.edits[-1:] == (edit,) else replace(self, edits=(*self.edits, edit))

    def undone(self, edit: Edit) -> "Curation":
        """Without this edit, wherever it stands: another browser may have added later ones."""
        at = max((at for at, each in enumerate(self.edits) if each == edit), default=len(self.edits))
        return replace(self, edits=self.edits[:at] + self.edits[at + 1 :])

    def stopping(self, phrases: Iterable[str]) -> "Curation":
        by_case = {phrase.casefold(): phrase for phrase in (*self.stop_phrases, *map(tidy_name, phrases)) if phrase}
        return replace(self, stop_phrases=tuple(by_case.values()))

    def allowing(self, phrase: str) -> "Curation":
        return replace(self, stop_phrases=tuple(each for each in self.stop_phrases if each != phrase))

    def relisted(self, seen: Sequence[str], wanted: Sequence[str]) -> "Curation":
        """With the term list changed from `seen` to `wanted`. What another browser has added or removed stays so."""
        known, stored = set(seen), set(self.terms)
        kept = [term for term in wanted if term in stored or term not in known]
        return replace(self, terms=tuple(dict.fromkeys([*kept, *(term for term in self.terms if term not in known)])))


def tidy_name(text: str) -> str:
    """A name on one line, or InputError if it is too long to be one."""
    name = " ".join(text.split())
    if len(name) > LONGEST_NAME:
        raise InputError(f"“{name[:40]}…” has {len(name):,} characters; a topic's name has at most {LONGEST_NAME}.")
    return name


def _list(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError(value)
    return value


def _texts(value: object) -> tuple[str, ...]:
    if not all(isinstance(each, str) for each in _list(value)):
        raise TypeError(value)
    return tuple(_list(value))
