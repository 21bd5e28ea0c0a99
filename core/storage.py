"""Atomic, versioned writes. Nothing is ever stored as a pickle."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from textstrata.core.errors import StorageError

_SCRATCH = "." + "[0-9a-f]" * 16


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which takes the target's place only if the block finishes."""
    sweep(target.parent)
    with _staging(target) as staging:
        scratch = staging / "new" / target.name
        yield scratch
        for path in scratch.rglob("*") if scratch.is_dir() else [scratch]:
            if path.is_file():
                with path.open("rb+") as written:
                    os.fsync(written.fileno())
        if scratch.is_dir() and target.is_dir():
            (staging / "old").mkdir()
            target.rename(staging / "old" / target.name)  # a folder cannot be renamed over a full one
        scratch.replace(target)


def discard(target: Path) -> None:
    """Delete a folder, if it is there, so that it is never seen half gone. This works on a full disk."""
    if target.exists():
        try:
            target.rename(target.with_name(f".{secrets.token_hex(8)}.deleted"))
        except OSError as error:
            raise StorageError(f"{target}: could not be deleted ({error.strerror or error}).") from error
        sweep(target.parent)


def sweep(folder: Path) -> None:
    """Clear up after writers that were killed. A live writer holds its lock, and is left alone."""
    for deleted in folder.glob(f"{_SCRATCH}.deleted"):
        shutil.rmtree(deleted, ignore_errors=True)
    for staging in folder.glob(f"{_SCRATCH}.partial"):
        if (staging / "new").is_dir():
            from filelock import FileLock

            with suppress(OSError):  # which includes finding the lock held
                with FileLock(staging / "lock", blocking=False):
                    _restore(staging)
                shutil.rmtree(staging)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other threads and processes out. The system frees the lock if its holder dies."""
    from filelock import FileLock

    with ExitStack() as held:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path, poll_interval=0.005))
        except OSError as error:
            raise StorageError(f"{path.parent}: could not be written to ({error.strerror or error}).") from error
        yield


@contextmanager
def _staging(target: Path) -> Iterator[Path]:
    """A locked scratch folder beside the target, gone when the block ends."""
    staging = target.parent / f".{secrets.token_hex(8)}.partial"
    try:
        staging.mkdir(parents=True)
        with locked(staging / "lock"):
            (staging / "new").mkdir()
            try:
                yield staging
            finally:
                _restore(staging)
    except OSError as error:
        raise StorageError(f"{target}: could not be saved ({error.strerror or error}).") from error
    finally:
        if not any((staging / "old").glob("*")) or target.exists():
            shutil.rmtree(staging, ignore_errors=True)


def _restore(staging: Path) -> None:
    """Put back a folder that was moved aside for a successor that never arrived."""
    for old in (staging / "old").glob("*"):
        if not (staging.parent / old.name).exists():
            old.rename(staging.parent / old.name)


def write_json(path: Path, content: Mapping[str, Any], *, version: int) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps({"format": version, **content}, ensure_ascii=False, indent=1), "utf-8")


def read_json(path: Path, *, version: int) -> dict[str, Any]:
    """Read what `write_json` wrote, or raise StorageError and leave the file as it is."""
    try:
        content = json.loads(path.read_text("utf-8"))
        found = content.pop("format")
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise StorageError(f"{path} is missing or damaged, and was left untouched ({error}).") from error
    if found != version:
        raise StorageError(f"{path} has format {found}, but this release of TextStrata reads format {version}.")
    return content


def write_arrays(folder: Path, arrays: Mapping[str, np.ndarray], details: Mapping[str, Any], *, version: int) -> None:
    """Store named arrays, with JSON details, as one folder."""
    with atomic(folder) as scratch:
        scratch.mkdir()
        for name, array in arrays.items():
            np.save(scratch / f"{name}.npy", array, allow_pickle=False)
        write_json(scratch / "manifest.json", {"arrays": list(arrays), "details": details}, version=version)


def read_arrays(folder: Path, *, version: int) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Open what `write_arrays` stored, memory-mapped and read-only, or raise StorageError."""
    manifest = read_json(folder / "manifest.json", version=version)
    try:
        arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in manifest["arrays"]}
        return arrays, manifest["details"]
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        raise StorageError(f"{folder} is damaged ({error}).") from error
