"""From files to a corpus. The dashboard, the command line and the API all read through here."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa

from textstrata.core.corpus import limits, stored
from textstrata.core.corpus.arrays import from_numpy
from textstrata.core.corpus.files import Source, Upload, list_files, stem_of
from textstrata.core.corpus.gathering import Gathering
from textstrata.core.corpus.intake import Intake
from textstrata.core.corpus.model import Corpus, Digest
from textstrata.core.corpus.report import Reading
from textstrata.core.corpus.settling import settle
from textstrata.core.errors import InputError, StorageError
from textstrata.core.progress import Progress, silent
from textstrata.core.storage import sweep

__all__ = ["Reading", "Upload", "read", "read_corpus", "read_into"]


def read(
    sources: Source | Sequence[Source],
    *,
    text_column: str | None = None,
    title_column: str | None = None,
    level_column: str | None = None,
    columns_by_file: Mapping[str, Mapping[str, str]] | None = None,
    skip_unreadable: bool = False,
    progress: Progress = silent,
) -> Reading:
    """Read files, folders, zips and uploads, of any mix of formats, as one corpus.

    A column left as None is found by its header, and "" means "none". `columns_by_file` sets them for single files,
    as in {"a.csv": {"text": "Body"}}. An unreadable file in a folder or zip is skipped and reported; one that was
    named itself raises InputError, unless `skip_unreadable`.
    """
    given = _listed(sources)
    if folder := _stored_folder(given):
        return Reading(stored.open_corpus(folder))
    pieces: list[pa.Table] = []
    size = 0

    def keep(texts: pa.Table) -> None:
        nonlocal size
        size += texts.nbytes
        limits.check(size, limits.UNPACKED_BYTES, "There are more than {} bytes of text to hold in memory")
        pieces.append(texts)

    gathering = Gathering(keep, limits.RECORDS_IN_MEMORY)
    wishes = _wishes(text_column, title_column, level_column)
    _gather(given, Intake(gathering, wishes, columns_by_file or {}, skip_unreadable, progress))
    settled = settle(gathering, pieces.__getitem__)
    texts = pa.concat_tables(pieces)
    texts = texts if settled.kept.all() else texts.filter(from_numpy(settled.kept))
    return settled.reading(Corpus(stored.joined(texts, settled.details), _name(given)))


def read_corpus(
    sources: Source | Sequence[Source],
    *,
    text_column: str | None = None,
    title_column: str | None = None,
    level_column: str | None = None,
    progress: Progress = silent,
) -> Corpus:
    """Like `read`, without the account of what was read."""
    return read(
        sources, text_column=text_column, title_column=title_column, level_column=level_column, progress=progress
    ).corpus


def read_into(
    sources: Source | Sequence[Source],
    folder: Path,
    *,
    text_column: str | None = None,
    title_column: str | None = None,
    level_column: str | None = None,
    progress: Progress = silent,
) -> Reading:
    """Like `read`, but texts stream into `folder`, which becomes a stored corpus, and are never all in memory."""
    given = _listed(sources)
    if source := _stored_folder(given):
        if source.resolve() != Path(folder).resolve():
            stored.save_corpus(stored.open_corpus(source), folder)
        return Reading(stored.open_corpus(folder))
    with stored.replacing(folder) as scratch:
        spool = scratch / "texts.arrow"
        with _TextFile(spool) as texts:
            gathering = Gathering(texts.write, limits.RECORDS)
            _gather(given, Intake(gathering, _wishes(text_column, title_column, level_column), {}, False, progress))
        with pa.OSFile(str(spool)) as written:
            settled = settle(gathering, pa.ipc.open_file(written).get_batch)
        if not settled.kept.all():
            texts = _without_dropped(spool, settled.kept)
        texts.digest.update(settled.details)
        about = {"name": _name(given), "credit": "", "synthetic": False, "notes": settled.notes}
        stored.finish(scratch, settled.details, texts.digest.result(), about)
    del gathering
    pa.default_memory_pool().release_unused()
    return settled.reading(stored.open_corpus(folder))


class _TextFile(ExitStack):
    """Hashes and writes one batch of texts while the next is being read."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.digest = Digest()
        self._writer = self.enter_context(stored.table_writer(path, stored.TEXTS))
        self._thread = self.enter_context(ThreadPoolExecutor(1))
        self._pending: Future[None] = self._thread.submit(lambda: None)
        self.callback(lambda: self._pending.result())

    def write(self, texts: pa.Table) -> None:
        self._pending.result()
        self._pending = self._thread.submit(self._write, texts)

    def _write(self, texts: pa.Table) -> None:
        self.digest.update(texts)
        try:
            self._writer.write_table(texts)
        except OSError as error:  # or it would be taken for a fault of the file being read
            raise StorageError(f"The corpus could not be saved ({error.strerror or error}).") from error


def _without_dropped(path: Path, kept: np.ndarray) -> _TextFile:
    whole_file = path.rename(path.with_suffix(".all"))
    with pa.OSFile(str(whole_file)) as source, _TextFile(path) as texts:
        reader, start = pa.ipc.open_file(source), 0
        for batch in map(reader.get_batch, range(reader.num_record_batches)):
            texts.write(pa.Table.from_batches([batch.filter(from_numpy(kept[start : start + batch.num_rows]))]))
            start += batch.num_rows
    whole_file.unlink()
    return texts


def _gather(sources: Sequence[Source], intake: Intake) -> None:
    with ExitStack() as closing:
        intake.take(list_files(sources, closing))
    gathering = intake.gathering
    if not gathering.has_words:
        if gathering.skipped and not any(skipped.place for skipped in gathering.skipped):
            raise InputError(" ".join(f"{skipped.file}: {skipped.reason}." for skipped in gathering.skipped[:5]))
        names = ", ".join(source.name if isinstance(source, Upload) else str(source) for source in sources[:5])
        reasons = "".join(f" {skipped}" for skipped in gathering.skipped[:3])
        raise InputError(f"{names}: there is no record with a title or a text.{reasons}")


def _listed(sources: Source | Sequence[Source]) -> list[Source]:
    given = [sources] if isinstance(sources, str | os.PathLike | Upload) else list(sources)
    if not given:
        raise InputError("No files were given.")
    return given


def _stored_folder(sources: Sequence[Source]) -> Path | None:
    if len(sources) > 1 or isinstance(sources[0], Upload):
        return None
    folder = Path(sources[0])
    if not folder.exists():
        sweep(folder.parent)  # a writer may have been killed just as it had moved the folder aside
    return folder if stored.is_stored(folder) else None


def _wishes(text: str | None, title: str | None, level: str | None) -> dict[str, str]:
    return {role: wish for role, wish in {"text": text, "title": title, "level": level}.items() if wish is not None}


def _name(sources: Sequence[Source]) -> str:
    names = [each.name.split("/")[0] if isinstance(each, Upload) else Path(each).absolute().name for each in sources]
    others = len(set(names)) - 1
    name = stem_of(names[0]).encode(errors="replace").decode()[:80] or "corpus"
    return name + (f" and {others:,} more" if others else "")
