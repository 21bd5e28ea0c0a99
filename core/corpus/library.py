"""The corpora in a `--library` folder."""

import re
import zlib
from pathlib import Path

from textstrata.core.corpus.files import COLLECTION_EXTENSIONS, extension_of, is_clutter, stem_of
from textstrata.core.corpus.stored import is_stored


def library_paths(library: Path | None) -> dict[str, tuple[str, Path]]:
    """Each corpus's name and path, by key: tables, exports, zips, folders of documents and finished indexes."""
    if library is None or not library.is_dir():
        return {}
    found: dict[str, tuple[str, Path]] = {}
    for path in [library] if is_stored(library) else sorted(library.iterdir()):
        if path != library and is_clutter(path.name):
            continue
        if not (path.is_dir() or extension_of(path.name) in COLLECTION_EXTENSIONS):
            continue
        name = path.resolve().name if path.is_dir() else stem_of(path.name)
        key = "library-" + re.sub(r"[^A-Za-z0-9_-]+", "-", name)
        if key in found:
            name = path.name
        if key != f"library-{name}" or key in found:
            key += f"-{zlib.crc32(path.name.encode(errors='replace')):08x}"
        found[key] = name, path
    return found


def library_signature(path: Path) -> str:
    """Changes whenever a file, or anything in a folder, does."""
    files = sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
    return repr([(str(each), each.stat().st_size, each.stat().st_mtime_ns) for each in files])
