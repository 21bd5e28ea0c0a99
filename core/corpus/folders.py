"""The ids, titles and levels of loose documents: from their paths, or from a table of file names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import PurePosixPath

import pyarrow as pa

from textstrata.core.corpus.columns import choose_columns
from textstrata.core.corpus.files import File, stem_of
from textstrata.core.corpus.scale import clean_level, natural_order, usual_spellings

FOLDER_COLUMN = "folder"


def describe(documents: Sequence[File]) -> list[dict[str, str]]:
    """Each document's id (its path below what they all share), title (its name) and folder (its level, if any)."""
    places = [file.place or (PurePosixPath(file.name).name,) for file in documents]
    folders = zip(*(place[:-1] for place in places), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
    paths = [place[shared:] for place in places]
    depths = [[path[depth] if depth < len(path) - 1 else "" for path in paths] for depth in range(max(map(len, paths)))]
    origins = [file.origin for file in documents]
    # In topic/level/file as in level/topic/file, the level is the part with an order. Failing that, the outer one.
    levels = next(filter(_is_scale, [*depths, origins]), depths[0])
    if levels is origins:
        paths = [(origin, *path) for origin, path in zip(origins, paths, strict=True)]
    return [
        {"id": "/".join(path), "title": stem_of(path[-1]), FOLDER_COLUMN: level}
        for path, level in zip(paths, levels, strict=True)
    ]


class NameIndex:
    """Finds documents by a path, a file name or a name without its extension, in any case."""

    def __init__(self, documents: Sequence[File]) -> None:
        self._found: dict[str, set[int]] = defaultdict(set)
        self._paths = [file.name for file in documents]
        for number, file in enumerate(documents):
            *folders, name = _parts(file.name)
            for depth in range(min(len(folders), 4) + 1):
                for last in (name, stem_of(name)):
                    self._found["/".join([*folders[len(folders) - depth :], last])].add(number)

    def find(self, name: str) -> set[int]:
        """By the longest tail of the name that fits, since a table may hold paths from another computer."""
        parts = _parts(name)
        tails = ("/".join(parts[start:]) for start in range(max(len(parts) - 5, 0), len(parts)))
        return next((self._found[tail] for tail in tails if tail in self._found), set())

    def are_one_document(self, found: Sequence[int]) -> bool:
        """A single file, or the same one in several formats."""
        return len({self._paths[number].rpartition(".")[0] for number in found}) == 1

    def columns_of_list(self, sample: pa.Table, wishes: Mapping[str, str]) -> dict[str, str]:
        """The columns of a table that lists these documents, with the names as "file"; empty for any other table."""
        chosen, _ = choose_columns(sample, {"level": wishes["level"]} if "level" in wishes else {})
        hits = {name: sum(bool(self.find(cell)) for cell in sample[name].to_pylist()) for name in sample.column_names}
        names = max(hits, key=lambda name: (hits[name], name == chosen.get("file")))
        has_texts = "text" in chosen and chosen["text"] != names and "file" not in chosen
        if has_texts or not hits[names] or (names != chosen.get("file") and 2 * hits[names] < sample.num_rows):
            return {}
        others = [name for name in sample.column_names if name != names]
        if (
            "level" not in chosen
            and len(others) == 1
            and others[0] not in chosen.values()
            and wishes.get("level") != ""
        ):
            chosen["level"] = others[0]
        kept = {role: name for role, name in chosen.items() if name != names and role not in ("text", "doi")}
        return kept | {"file": names}


def _parts(path: str) -> list[str]:
    return [part for part in path.strip().casefold().replace("\\", "/").split("/") if part not in ("", ".")]


def _is_scale(folders: list[str]) -> bool:
    names = set(usual_spellings(dict.fromkeys(filter(clean_level, folders), 1)).values())
    return len(names) > 1 and natural_order(names) is not None
