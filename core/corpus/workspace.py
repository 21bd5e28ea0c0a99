"""The workspace: the corpora on offer, their caches, and what the user has added to them."""

import hashlib
import os
import re
import secrets
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Any, Literal

from textstrata.core.corpus.library import library_paths, library_signature
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.stored import is_stored, open_corpus, read_manifest, rename_corpus, save_corpus
from textstrata.core.errors import InputError, StorageError
from textstrata.core.progress import Progress, silent
from textstrata.core.storage import discard, locked, read_json, sweep, write_json

USER_DATA_FORMAT = 1
LONGEST_NAME = 120
SAMPLES = {"sample-passages": "Sample passages (model-written)", "sample-papers": "Sample papers (synthetic)"}
_STORED_KEY = re.compile(r"[0-9a-f]{16}")
_VISITOR_ID = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True)
class Entry:
    """A corpus on offer. `problem` says why a stored one cannot be opened."""

    key: str
    name: str
    origin: Literal["sample", "library", "stored"]
    problem: str = ""


def new_visitor_id() -> str:
    return secrets.token_hex(16)


class Workspace:
    """One user's stored corpora, beside the samples and a read-only library folder, which are common to all."""

    def __init__(self, root: Path, *, library: Path | None = None, common: Path | None = None) -> None:
        self.root = Path(root)
        self.library = Path(library) if library else None
        self._common_cache = (common or self.root) / "cache"

    @classmethod
    def default(cls, library: Path | None = None) -> "Workspace":
        return cls(_home(), library=library)

    @classmethod
    def for_visitor(cls, id: str, library: Path | None = None) -> "Workspace":
        if not _VISITOR_ID.fullmatch(id):
            raise InputError("The workspace in this link is not valid.")
        return cls(_home() / "visitors" / id, library=library, common=_home())

    def entries(self) -> list[Entry]:
        """The samples, then the library, then stored corpora by name. No two have the same name."""
        sweep(self.root / "corpora")
        folders = [each for each in (self.root / "corpora").glob("*") if _STORED_KEY.fullmatch(each.name)]
        found = [
            *(Entry(key, name, "sample") for key, name in SAMPLES.items()),
            *(Entry(key, name, "library") for key, (name, _) in library_paths(self.library).items()),
            *sorted(map(_stored_entry, folders), key=lambda entry: (entry.name.casefold(), entry.key)),
        ]
        named: dict[str, Entry] = {}
        for entry in found:
            name = _free_name(entry.name, named)
            named[name] = replace(entry, name=name)
        return list(named.values())

    def open(self, key: str, progress: Progress = silent) -> Corpus:
        if key in SAMPLES:
            from textstrata.core.corpus import samples

            return samples.passages() if key == "sample-passages" else samples.papers()
        return open_corpus(self._corpus_folder(key, progress))

    def notes(self, key: str) -> tuple[str, ...]:
        """What was noted when the corpus was read from its files."""
        return () if key in SAMPLES else tuple(read_manifest(self._corpus_folder(key))["notes"])

    def add(self, corpus: Corpus, *, notes: tuple[str, ...] = ()) -> Entry:
        """Store a corpus. The same content is the same entry, with its name, labels and edits; damage is repaired."""
        folder = self.root / "corpora" / corpus.digest[:16]
        with locked(self.root / "workspace.lock"):
            if not _opens(folder):
                name = _free_name(corpus.name, [each.name for each in self.entries() if each.key != folder.name])
                discard(folder)
                save_corpus(
                    replace(corpus, name=name, stored_digest=(corpus.table, corpus.digest)), folder, notes=notes
                )
        return _stored_entry(folder)

    def rename(self, key: str, name: str) -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"A name needs 1 to {LONGEST_NAME} characters.")
        with locked(self.root / "workspace.lock"):
            if any(each.name == name and each.key != key for each in self.entries()):
                raise InputError(f"There is already a corpus called “{name}”.")
            rename_corpus(self._stored_folder(key), name)

    def delete(self, key: str) -> None:
        """Remove a stored corpus with its caches, labels and edits."""
        folder = self._stored_folder(key)
        with locked(self.root / "workspace.lock"):
            discard(folder)
            discard(self.root / "user" / key)

    def cache_folder(self, key: str) -> Path:
        """Where results that can be rebuilt are kept. It changes with the corpus's content."""
        if key in SAMPLES:
            return self._common_cache / self.open(key).digest
        _, path = library_paths(self.library).get(key, ("", None))
        if path is None:
            return self._stored_folder(key)
        if not is_stored(path):
            return (
                self._common_cache / "library" / _short_hash(str(path.resolve())) / _short_hash(library_signature(path))
            )
        return path if (path / "topics").is_dir() else self._common_cache / read_manifest(path)["digest"]

    def load(self, key: str, kind: str) -> dict[str, Any]:
        """The user's data of one kind, such as "labels" or "edits"."""
        path = self._user_file(key, kind)
        if not path.exists():
            return {}
        data = read_json(path, version=USER_DATA_FORMAT).get("data")
        if not isinstance(data, dict):
            raise StorageError(f"{path} is damaged, and was left untouched.")
        return data

    def update(self, key: str, kind: str, change: Callable[[dict[str, Any]], dict[str, Any]]) -> dict[str, Any]:
        """Store `change(the data as it is now)`. Updates from other threads and processes wait their turn."""
        with locked(self.root / "workspace.lock"):
            data = change(self.load(key, kind))
            write_json(self._user_file(key, kind), {"data": data}, version=USER_DATA_FORMAT)
        return data

    def _user_file(self, key: str, kind: str) -> Path:
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", kind):
            raise ValueError(f"{kind!r} is not a kind of user data")
        if key not in SAMPLES and not (key.startswith("library-") and key in library_paths(self.library)):
            self._stored_folder(key)
        return self.root / "user" / key / f"{kind}.json"

    def _stored_folder(self, key: str) -> Path:
        if key in SAMPLES or key in library_paths(self.library):
            raise InputError("Samples and library corpora are read-only.")
        if not (_STORED_KEY.fullmatch(key) and (self.root / "corpora" / key).is_dir()):
            raise InputError("That corpus is not in this workspace. It may have been deleted.")
        return self.root / "corpora" / key

    def _corpus_folder(self, key: str, progress: Progress = silent) -> Path:
        """The stored form of a corpus. A library file is read once, and again whenever it changes."""
        _, path = library_paths(self.library).get(key, ("", None))
        if path is None:
            return self._stored_folder(key)
        if is_stored(path):
            return path
        folder = self.cache_folder(key) / "corpus"
        if not _opens(folder):
            from textstrata.core.corpus.reading import read_into

            versions = folder.parents[1]
            with locked(versions.with_suffix(".lock")):
                if not _opens(folder):
                    discard(versions)
                    read_into(path, folder, progress=progress)
        return folder


def _home() -> Path:
    if home := os.environ.get("TEXTSTRATA_HOME"):
        return Path(home).expanduser()
    import platformdirs

    return platformdirs.user_data_path("textstrata", appauthor=False)


def _stored_entry(folder: Path) -> Entry:
    try:
        return Entry(folder.name, read_manifest(folder)["name"], "stored")
    except StorageError as error:
        return Entry(folder.name, f"Unreadable corpus {folder.name[:6]}", "stored", str(error))


def _free_name(name: str, taken: Container[str]) -> str:
    return next(each for each in chain([name], (f"{name} ({number})" for number in count(2))) if each not in taken)


def _opens(folder: Path) -> bool:
    with suppress(StorageError):
        return open_corpus(folder) is not None
    return False


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
