"""The files behind paths, folders, zips and uploads, each as a stream of bytes or of text."""

import gzip
import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from textstrata.core.corpus import limits
from textstrata.core.errors import InputError

TABLE_EXTENSIONS = frozenset({".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".pq"})
JSON_EXTENSIONS = frozenset({".json", ".jsonl", ".ndjson"})
EXPORT_EXTENSIONS = frozenset({".ris", ".bib", ".bibtex", ".nbib", ".medline", ".ciw", ".isi"})
COLLECTION_EXTENSIONS = TABLE_EXTENSIONS | JSON_EXTENSIONS | EXPORT_EXTENSIONS | {".txt", ".zip"}
_SAMPLE_BYTES = 1 << 20


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory."""

    name: str
    data: bytes = field(repr=False)


Source = str | os.PathLike[str] | Upload


class UnreadableError(InputError):
    """Raised by a format's reader with the cause alone; the caller adds the file's name."""


@dataclass(frozen=True)
class File:
    """One file. `place` is its path inside the folder or zip that was given, and empty if it was given itself.

    `origin` is the name of that folder or zip, or else of the folder that the file is in.
    """

    name: str
    size: int
    open_packed: Callable[[], IO[bytes]]
    place: tuple[str, ...] = ()
    origin: str = ""
    on_disk: bool = False

    @property
    def extension(self) -> str:
        return extension_of(self.name)

    @cached_property
    def is_gzipped(self) -> bool:
        with self.open_packed() as stream:
            return stream.read(2) == b"\x1f\x8b"

    def open(self) -> IO[bytes]:
        limits.check(self.size, limits.STREAMED_FILE_BYTES, f"{self.name} has more than {{}} bytes")
        return io.BufferedReader(_Unpacking(self)) if self.is_gzipped else self.open_packed()

    def read(self) -> bytes:
        excess = f"{self.name} is of a kind that is read whole, and has more than {{}} bytes"
        limits.check(self.size, limits.WHOLE_FILE_BYTES, excess)
        content = io.BytesIO()
        with self.open() as stream:
            while block := stream.read(_SAMPLE_BYTES):
                limits.check(content.tell() + len(block), limits.WHOLE_FILE_BYTES, excess)
                content.write(block)
        return content.getvalue()

    @cached_property
    def encoding(self) -> str:
        from chardet import EncodingEra, detect

        with self.open() as stream:  # the first block with more than plain ASCII: no other tells encodings apart
            blocks = iter(partial(stream.read, _SAMPLE_BYTES), b"")
            sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
        found = detect(
            sample,
            encoding_era=EncodingEra.MODERN_WEB,
            max_bytes=_SAMPLE_BYTES,
            prefer_superset=True,
            compat_names=False,
        )
        if found["encoding"] is None:
            raise UnreadableError("it is a binary file, not text")
        return found["encoding"]

    def head(self, characters: int) -> str:
        with self.open_text() as stream:
            return stream.read(characters)

    def open_text(self) -> IO[str]:
        """The file as text, with every kind of line ending as a line feed."""
        encoding = self.encoding
        return io.TextIOWrapper(self.open(), encoding)

    def read_text(self) -> str:
        return io.TextIOWrapper(io.BytesIO(self.read()), self.encoding).read()


class _Unpacking(io.RawIOBase):
    """A gzipped file's content, refused as soon as it outgrows the limit."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._packed = file.open_packed()
        self._content = gzip.GzipFile(fileobj=self._packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._content.readinto(buffer)
        allowance = limits.unpacked_allowance(self._file.size, streamed=self._file.on_disk)
        limits.check(self._content.tell(), allowance, f"{self._file.name} unpacks to more than {{}} bytes")
        return count

    def close(self) -> None:
        self._packed.close()
        super().close()


def extension_of(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def stem_of(name: str) -> str:
    return PurePosixPath(re.sub(r"(?i)\.gz$", "", name)).stem


def is_clutter(name: str) -> bool:
    """What operating systems and Office leave in folders."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def list_files(sources: Sequence[Source], closing: ExitStack) -> list[File]:
    """Every file in the sources. Zips stay open until `closing` is closed, and are never unpacked to disk."""
    files: list[File] = []
    for source in sources:
        for file in _given(source):
            for member in _members(file, closing) if file.extension == ".zip" else [file]:
                files.append(member)
                limits.check(len(files), limits.FILES, "There are more than {} files")
    return files


def checked_zip(content: IO[bytes], name: str, size: int) -> zipfile.ZipFile:
    """Open a zip, which xlsx and docx files are too. `zipfile` never returns more than a member's declared size."""
    archive = zipfile.ZipFile(content)
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check(unpacked, limits.unpacked_allowance(size), f"{name} unpacks to more than {{}} bytes")
    return archive


def _given(source: Source) -> Iterator[File]:
    if isinstance(source, Upload):
        place = _place(source.name) if re.search(r"^[^/].*/", source.name) else ()  # from an uploaded folder
        if not any(map(is_clutter, place)):
            yield File(_legible(source.name), len(source.data), partial(io.BytesIO, source.data), place)
        return
    path = Path(source)
    try:
        if path.is_dir():
            yield from _walk(path)
        elif path.is_file():
            yield _disk_file(path, path.parent)
        else:  # a pipe can be read only once
            with path.open("rb") as pipe:
                data = pipe.read(limits.WHOLE_FILE_BYTES + 1)
            limits.check(len(data), limits.WHOLE_FILE_BYTES, f"{path} has more than {{}} bytes")
            yield File(_legible(str(path)), len(data), partial(io.BytesIO, data))
    except OSError as error:
        raise InputError(f"{error.filename or path}: {(error.strerror or 'cannot be read').lower()}.") from error


def _walk(root: Path) -> Iterator[File]:
    def refuse(error: OSError) -> None:
        raise error

    for folder, subfolders, names in os.walk(root, onerror=refuse):
        subfolders[:] = sorted((name for name in subfolders if not is_clutter(name)), key=_numeric_order)
        for path in (Path(folder, name) for name in sorted(names, key=_numeric_order) if not is_clutter(name)):
            if path.is_file():
                yield _disk_file(path, root, tuple(map(_legible, path.relative_to(root).parts)))


def _disk_file(path: Path, folder: Path, place: tuple[str, ...] = ()) -> File:
    origin = _legible(folder.absolute().name)
    return File(_legible(str(path)), path.stat().st_size, lambda: path.open("rb"), place, origin, on_disk=True)


def _members(file: File, closing: ExitStack) -> Iterator[File]:
    try:
        archive = closing.enter_context(checked_zip(closing.enter_context(file.open_packed()), file.name, file.size))
    except limits.LimitError:
        raise
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"{file.name}: it is not a whole zip file; it may have been cut off.") from error
    limits.check(len(archive.infolist()), limits.FILES, f"{file.name} has more than {{}} files")
    for member in sorted(archive.infolist(), key=lambda each: folder_order(each.filename)):
        if (place := _place(member.filename)) and not member.is_dir() and not any(map(is_clutter, place)):
            name = f"{file.name}/{'/'.join(place)}"
            yield File(
                name, member.file_size, partial(archive.open, member), (*file.place[:-1], *place), stem_of(file.name)
            )


def _place(path: str) -> tuple[str, ...]:
    return tuple(part for part in re.split(r"[/\\]", _legible(path)) if part not in ("", ".", ".."))


def folder_order(path: str) -> list[tuple[bool, str]]:
    """Sorts paths as a folder is read: its own files, then its subfolders, with 2 before 10."""
    place = _place(path)
    return [(depth < len(place), _numeric_order(part)) for depth, part in enumerate(place, 1)]


def _numeric_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()) + "\0" + name


def _legible(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
