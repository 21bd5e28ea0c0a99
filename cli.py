"""The dashboard's jobs, for scripts. Each command imports only what it needs, since imports dominate a short run."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from textstrata import flags
from textstrata.core.errors import InputError
from textstrata.core.storage import atomic
from textstrata.core.view import PARAMETERS, SavedView

if TYPE_CHECKING:
    from textstrata.core.corpus.model import Corpus

CLEAR_LINE = "\r\x1b[K"


def main(words: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if words is None else words)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    arguments = flags.parser().parse_args(words)
    if model := vars(arguments).get("embeddings"):
        os.environ["TEXTSTRATA_EMBEDDINGS"] = model
    gc.set_threshold(100_000)  # at the default of 700, collecting takes a tenth of a short command
    commands = {each.__name__: each for each in (serve, convert, levels, index, taxonomy, report, download)}
    try:
        commands[arguments.command](arguments)
    except InputError as error:
        _tell([f"textstrata: {error}"])
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def serve(arguments: Namespace) -> None:
    from textstrata.ui.server import run

    run(port=arguments.port, library=arguments.library, host=arguments.host, allowed_hosts=arguments.allow_host)


def convert(arguments: Namespace) -> None:
    from textstrata.core.corpus.tables import EXTENSIONS

    _check_output(arguments.output, EXTENSIONS, arguments)
    _write_corpus(_read(arguments), arguments.output)


def download(arguments: Namespace) -> None:
    from textstrata.core.corpus import downloads
    from textstrata.core.corpus.offers import OFFERS
    from textstrata.core.corpus.tables import EXTENSIONS

    _check_output(arguments.output, EXTENSIONS, arguments)
    offer, api_key = OFFERS[arguments.name], os.environ.get("OPENALEX_API_KEY", "")
    _tell([offer.credit, offer.licence])
    reading = downloads.download(
        arguments.name, arguments.query, records=arguments.records, api_key=api_key, progress=_progress
    )
    _tell(reading.notes)
    _write_corpus(reading.corpus, arguments.output)


def levels(arguments: Namespace) -> None:
    from textstrata.core.corpus.reading import read
    from textstrata.core.corpus.tables import EXTENSIONS
    from textstrata.core.corpus.workspace import Workspace
    from textstrata.core.levels.corrections import Corrections
    from textstrata.core.levels.labels import Labels
    from textstrata.core.levels.settings import LevelSettings
    from textstrata.core.levels.study_export import export_levels
    from textstrata.core.levels.subject import Subject
    from textstrata.core.levels.transfer import level_against

    extension = _check_output(arguments.output, (*EXTENSIONS, ".graphml"), arguments)
    saved, corpus = _saved_view(arguments), _read(arguments)
    view = saved.view if arguments.settings else saved.view.changed({"share": 100})
    order = tuple(arguments.order.split(",")) if arguments.order else None
    if arguments.against:
        reference, language = read(arguments.against, progress=_progress), view.get("language") or None
        _tell(reference.notes)
        settings = view.settings(LevelSettings)
        study = level_against(corpus, reference.corpus, settings, order=order, language=language, progress=_progress)
    else:
        corrections = Corrections.from_stored(saved.labels)
        if order:
            checked = Labels.from_levels(corrections.levels_of(corpus), order=order)
            corrections = replace(corrections, order=checked.names)
        study = Subject.open(corpus, view, Workspace.default(), progress=_progress).study(view, corrections)
    _tell([study.finding(), study.length_caveat(), *study.notes])
    guard = arguments.output is not None
    _write(export_levels(study, extension, graph=view.value("graph"), guard=guard), arguments.output)


def index(arguments: Namespace) -> None:
    from textstrata.core.corpus.reading import read_into
    from textstrata.core.corpus.stored import replacing
    from textstrata.core.taxonomy.index import build_index, save_index

    _load_kernels_meanwhile()
    with replacing(arguments.output) as scratch:
        reading = read_into(arguments.files, scratch, progress=_progress, **_columns(arguments))
        _tell(reading.notes)
        built = build_index(
            reading.corpus, jobs=arguments.jobs, scheduler=arguments.scheduler, stored_at=scratch, progress=_progress
        )
        save_index(built, scratch / "topics")
    _tell([f"Indexed {len(reading.corpus):,} records in {arguments.output}."])


def taxonomy(arguments: Namespace) -> None:
    from textstrata.core.corpus import tables
    from textstrata.core.taxonomy import export, lists, reference, study
    from textstrata.core.taxonomy.curation import Curation
    from textstrata.core.taxonomy.embeddings import chosen_embedder
    from textstrata.core.taxonomy.index import index_for
    from textstrata.core.taxonomy.pipeline import Taxonomist

    extension = _check_output(arguments.output, export.EXTENSIONS, arguments)
    if second := next((word for word in arguments.words if Path(word).suffix and os.access(word, os.F_OK)), None):
        raise InputError(f"{second}: taxonomy takes one source. Put the files in a folder, or index them together.")
    arguments.query = " ".join(arguments.words) if arguments.words else arguments.query
    papers_extension = _check_output(arguments.papers, tables.EXTENSIONS, arguments)
    saved = _saved_view(arguments)
    view = saved.view if arguments.settings else saved.view.changed({"query": arguments.query or ""})
    curation = Curation.from_stored(saved.edits)
    if arguments.topics:
        curation, view = replace(curation, terms=lists.read_terms(arguments.topics)), view.changed({"terms": None})
    if arguments.stop_phrases:
        curation = curation.stopping(lists.read_terms(arguments.stop_phrases))
    gold = lists.read_hierarchy(arguments.gold) if arguments.gold else ()
    embedder, folder = chosen_embedder(), _stored_folder(arguments)
    if not folder:
        _load_kernels_meanwhile()
    corpus = _read(arguments)
    topics = index_for(corpus, folder / "topics" if folder else None, _progress)
    tree = study.curated_taxonomy(Taxonomist(topics, embedder=embedder), view, curation)
    _tell([study.finding(tree), *tree.notes])
    if gold:
        scores = reference.score_against(tree, reference.reference_for(tree.root, corpus, Curation(hierarchy=gold)))
        _tell(f"{name}: {value:.4g}" for name, value in scores._asdict().items())
    if arguments.papers:
        _write(tables.table_bytes(export.papers_table(tree, corpus), papers_extension), arguments.papers)
    if arguments.output:
        _write(export.export_taxonomy(tree, corpus, extension), arguments.output)
    else:
        _write(tables.table_bytes(export.edges_table(tree), extension, guard=False), None)


def report(arguments: Namespace) -> None:
    from textstrata.core.corpus.workspace import Workspace
    from textstrata.core.replay import replay, replay_stored
    from textstrata.ui.report.document import report_html

    _check_output(arguments.output, (".html", ".htm"), arguments)
    saved, workspace = _saved_view(arguments), Workspace.default(library=arguments.library)
    if arguments.files:
        results = replay(_read(arguments), saved, workspace, cache=_stored_folder(arguments), progress=_progress)
    else:
        results = replay_stored(saved, workspace, progress=_progress)
    _write(report_html(results).encode(), arguments.output)


def _load_kernels_meanwhile() -> None:
    from textstrata.core.taxonomy.index import load_kernels

    Thread(target=load_kernels, daemon=True).start()


def _saved_view(arguments: Namespace) -> SavedView:
    """The settings file, if any, with the flags on top."""
    saved = SavedView.load(arguments.settings) if arguments.settings else SavedView()
    given = {name: vars(arguments).get(name) for name in (*PARAMETERS, "query", "language")}
    return replace(saved, view=saved.view.changed({name: value for name, value in given.items() if value is not None}))


def _columns(arguments: Namespace) -> dict[str, str | None]:
    return {name: getattr(arguments, name) for name in ("text_column", "title_column", "level_column")}


def _read(arguments: Namespace) -> "Corpus":
    from textstrata.core.corpus.reading import read

    reading = read(arguments.files, progress=_progress, **_columns(arguments))  # type: ignore[arg-type]
    _tell(reading.notes)
    return reading.corpus


def _stored_folder(arguments: Namespace) -> Path | None:
    from textstrata.core.corpus.stored import is_stored

    return arguments.files[0] if len(arguments.files) == 1 and is_stored(arguments.files[0]) else None


def _check_output(path: Path | None, extensions: Collection[str], arguments: Namespace) -> str:
    """Refuse a bad output before any long work, and return its extension."""
    if path is None:
        return ".csv"
    if path.suffix.lower() not in extensions:
        raise InputError(f"{path}: the name must end in one of {', '.join(extensions)}.")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: {'it is a folder' if path.is_dir() else 'its folder does not exist'}.")
    named = [each for value in vars(arguments).values() for each in (value if isinstance(value, list) else [value])]
    if any(isinstance(each, Path) and each is not path and each.resolve() == path.resolve() for each in named):
        raise InputError(f"{path}: it is named twice, and writing it would destroy what it holds. Choose another name.")
    return path.suffix.lower()


def _write_corpus(corpus: "Corpus", path: Path | None) -> None:
    from textstrata.core.corpus.arrays import filled
    from textstrata.core.corpus.tables import table_bytes

    versions = ["group"] if filled(corpus.table["group"]).any() else []
    table = corpus.table.select(["id", "title", "text", "level", "year", *versions])
    _write(table_bytes(table, path.suffix.lower() if path else ".csv", guard=path is not None), path)


def _write(content: bytes, path: Path | None) -> None:
    if path is None:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    else:
        with atomic(path) as scratch:
            scratch.write_bytes(content)


def _progress(share: float, activity: str) -> None:
    if sys.stderr.isatty():
        print(f"{CLEAR_LINE}{share:4.0%} {activity[:70]}", end="", file=sys.stderr, flush=True)


def _tell(lines: Iterable[str]) -> None:
    print(CLEAR_LINE * sys.stderr.isatty() + "".join(f"{line}\n" for line in lines if line), end="", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
