"""A corpus on disk: Arrow files that open memory-mapped, and a manifest."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from textstrata.core.corpus.files import is_clutter
from textstrata.core.corpus.model import SCHEMA, Corpus
from textstrata.core.errors import StorageError
from textstrata.core.storage import atomic, read_json, write_json

FORMAT = 1
MANIFEST = "corpus.json"
_PARTS = (MANIFEST, "texts.arrow", "details.arrow", "levels", "topics")
# Apart, because texts can be written as they are read, while ids and levels are settled only after the last row.
TEXTS = pa.schema([SCHEMA.field("title"), SCHEMA.field("text")])
DETAILS = pa.schema([field for field in SCHEMA if field.name not in TEXTS.names])


def is_stored(folder: Path) -> bool:
    return (Path(folder) / MANIFEST).is_file() and (Path(folder) / "texts.arrow").is_file()


def save_corpus(corpus: Corpus, folder: Path, *, notes: tuple[str, ...] = ()) -> None:
    """Make `folder` a stored corpus. An earlier one is replaced whole, with any index in it."""
    with replacing(folder) as scratch:
        with table_writer(scratch / "texts.arrow", TEXTS) as writer:
            writer.write_table(corpus.table.select(TEXTS.names).cast(TEXTS), max_chunksize=16_384)
        about = {"name": corpus.name, "credit": corpus.credit, "synthetic": corpus.synthetic, "notes": notes}
        finish(scratch, corpus.table, corpus.digest, about)


def open_corpus(folder: Path) -> Corpus:
    folder = Path(folder)
    manifest = read_manifest(folder)
    try:
        table = joined(_mapped_table(folder / "texts.arrow"), _mapped_table(folder / "details.arrow"))
        table.validate()
    except (OSError, KeyError, pa.ArrowException) as error:
        raise StorageError(f"{folder} is damaged, and was left untouched ({error}). Add its files again.") from error
    return Corpus(table, manifest["name"], manifest["credit"], manifest["synthetic"], (table, manifest["digest"]))


def read_manifest(folder: Path) -> dict[str, Any]:
    """A stored corpus's name, credit, synthetic, notes (from when it was read), records and digest."""
    manifest = read_json(folder / MANIFEST, version=FORMAT)
    kinds = {"name": str, "credit": str, "synthetic": bool, "notes": list, "records": int, "digest": str}
    if not all(isinstance(manifest.get(key), kind) for key, kind in kinds.items()) or not manifest["digest"].isalnum():
        raise StorageError(f"{folder / MANIFEST} is damaged, and was left untouched.")
    return manifest


def rename_corpus(folder: Path, name: str) -> None:
    write_json(folder / MANIFEST, read_manifest(folder) | {"name": name}, version=FORMAT)


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that will take the place of `folder`, unless that holds something else of the user's."""
    folder = Path(folder).resolve()
    if folder.exists() and not is_stored(folder) and (folder.is_file() or any(folder.iterdir())):
        raise StorageError(f"{folder} already exists and is not a stored corpus. Choose a new or empty folder.")
    others = sorted(path.name for path in folder.glob("*") if path.name not in _PARTS and not is_clutter(path.name))
    if others:
        raise StorageError(
            f"{folder} would be replaced, but also holds {others[0]}. Move that, or choose a new folder."
        )
    with atomic(folder) as scratch:
        scratch.mkdir()
        yield scratch


def finish(folder: Path, details: pa.Table, digest: str, about: Mapping[str, Any]) -> None:
    """Complete a folder whose texts have been written."""
    with table_writer(folder / "details.arrow", DETAILS) as writer:
        writer.write_table(details.select(DETAILS.names).cast(DETAILS))
    write_json(folder / MANIFEST, {**about, "records": details.num_rows, "digest": digest}, version=FORMAT)


@contextmanager
def table_writer(path: Path, schema: pa.Schema) -> Iterator[pa.RecordBatchFileWriter]:
    with pa.OSFile(str(path), "wb") as sink, pa.ipc.new_file(sink, schema) as writer:
        yield writer


def _mapped_table(path: Path) -> pa.Table:
    with pa.memory_map(str(path)) as source:
        return pa.ipc.open_file(source).read_all()


def joined(texts: pa.Table, details: pa.Table) -> pa.Table:
    columns = [(texts if name in TEXTS.names else details)[name] for name in SCHEMA.names]
    return pa.Table.from_arrays(columns, schema=SCHEMA)
