"""Atomic, versioned writes. Nothing is ever stored as a pickle."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from textstrata.core.errors import StorageError


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which takes the target's place only if the block finishes."""
    staging = target.parent / f".{secrets.token_hex(8)}.partial"
    scratch = staging / "new" / target.name
    try:
        scratch.parent.mkdir(parents=True)
        yield scratch
        for path in scratch.rglob("*") if scratch.is_dir() else [scratch]:
            if path.is_file():
                with path.open("rb+") as written:
                    os.fsync(written.fileno())
        if scratch.is_dir() and target.is_dir():
            target.rename(staging / "old")  # a folder cannot be renamed over a full one
        scratch.replace(target)
    except OSError as error:
        raise StorageError(f"{target}: could not be saved ({error.strerror or error}).") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def write_json(path: Path, content: Mapping[str, Any], *, version: int) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps({"format": version, **content}, ensure_ascii=False, indent=1), "utf-8")


def read_json(path: Path, *, version: int) -> dict[str, Any]:
    """Read what `write_json` wrote, or raise StorageError and leave the file as it is."""
    try:
        content = json.loads(path.read_text("utf-8"))
        found = content.pop("format")
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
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
    except (OSError, ValueError, KeyError, EOFError) as error:
        raise StorageError(f"{folder} is damaged ({error}).") from error
