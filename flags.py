"""The command line's grammar. The methods' flags derive from their settings."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from textstrata.core.corpus.offers import DEFAULT_RECORDS, OFFERS
from textstrata.core.errors import InputError
from textstrata.core.parameters import Parameter
from textstrata.core.view import PARAMETERS


def parser() -> ArgumentParser:
    main = ArgumentParser(
        prog="textstrata",
        description="Reading levels and topic taxonomies for a document collection. With no command: serve.",
    )
    main.add_argument("--version", action="version", version=version("textstrata"))
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> ArgumentParser:
        return commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")

    serve = command("serve", "open the dashboard")
    serve.add_argument("--port", type=_whole("The port", 65535), help="default: the first free one from 8501")
    serve.add_argument("--library", type=Path, metavar="DIR", help="also list this folder's corpora and indexes")
    serve.add_argument("--host", help="listen on this address; each visitor then gets a private workspace")
    serve.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a name by which visitors reach the server"
    )

    _add_embeddings(serve)

    convert = command("convert", "write the corpus as it was read")
    _add_files(convert)
    _add_output(convert, ".csv, .tsv, .xlsx, .json, .jsonl or .parquet")

    levels = command("levels", "give each text a reading level")
    _add_files(levels)
    _add_output(levels, "a table, or .graphml for the graph")
    _add_settings(levels, "levels.")
    levels.add_argument("--order", metavar="A,B,C", help="the levels, easiest first")
    levels.add_argument("--language", metavar="CODE", help="such as en or zh (default: detected)")
    levels.add_argument("--against", nargs="+", type=Path, metavar="FILE", help="use another corpus's levels")

    index = command("index", "build a topic index, for quick queries")
    _add_files(index)
    index.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    index.add_argument("--jobs", type=_whole("The number of jobs", 1024), metavar="N", help="default: every core")
    index.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")

    taxonomy = command("taxonomy", "build the topic tree for a query")
    taxonomy.add_argument("files", nargs=1, type=Path, metavar="SOURCE", help="an index, a file or a folder")
    taxonomy.add_argument("words", nargs="*", metavar="QUERY", help="default: an overview of the whole corpus")
    taxonomy.add_argument("--query", help="the same as QUERY")
    _add_columns(taxonomy)
    _add_output(taxonomy, "a table of edges, or .json, .md, .graphml or .ttl (SKOS)")
    _add_settings(taxonomy, "taxonomy.")
    taxonomy.add_argument("--topics", type=Path, metavar="FILE", help="arrange exactly these terms, one a line")
    taxonomy.add_argument("--stop-phrases", type=Path, metavar="FILE", help="leave out topics that hold these")
    taxonomy.add_argument("--gold", type=Path, metavar="FILE", help="score the tree against this parent,child table")
    taxonomy.add_argument("--papers", type=Path, metavar="FILE", help="also write a table of papers by topic")
    _add_embeddings(taxonomy)

    report = command("report", "write one self-contained HTML report")
    _add_files(report, count="*")
    report.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.html")
    _add_settings(report)
    report.add_argument("--query", help="the taxonomy's query (default: a suggested one)")
    report.add_argument("--library", type=Path, metavar="DIR", help="where the settings file's corpus is")

    _add_embeddings(report)

    download = command("download", "fetch a real corpus")
    download.add_argument("name", choices=list(OFFERS))
    download.add_argument("query", nargs="?", default="", metavar="QUERY", help="for arxiv and openalex")
    download.add_argument("--records", type=int, default=DEFAULT_RECORDS, metavar="N", help="default: %(default)s")
    _add_output(download, "a table")
    return main


def _add_files(command: ArgumentParser, count: str = "+") -> None:
    command.add_argument("files", nargs=count, type=Path, metavar="FILE", help="tables, exports, documents or folders")
    _add_columns(command)


def _add_columns(command: ArgumentParser) -> None:
    for role in ("text", "title", "level"):
        command.add_argument(f"--{role}-column", metavar="NAME", help="default: found by its header")


def _add_embeddings(command: ArgumentParser) -> None:
    command.add_argument(
        "--embeddings",
        nargs="?",
        const="default",
        metavar="MODEL",
        help="link with an ONNX sentence model: a name on Hugging Face, or a folder (default: MiniLM)",
    )


def _add_output(command: ArgumentParser, formats: str) -> None:
    command.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help=f"{formats} (default: CSV on standard output)"
    )


def _add_settings(command: ArgumentParser, prefix: str | None = None) -> None:
    command.add_argument("--settings", type=Path, metavar="FILE", help="start from a settings file of the dashboard")
    for name, declared in PARAMETERS.items():
        if prefix and name.startswith(prefix):
            default = "suits the corpus" if declared.default is None else declared.default
            symbol = name.removeprefix(prefix)
            command.add_argument(
                *dict.fromkeys([f"--{symbol.replace('_', '-')}", f"--{symbol}"]),  # the screens write r_max
                dest=name,
                type=_checked(declared),
                metavar="|".join(declared.choices) or ("N" if declared.kind is int else "X"),
                help=f"{declared.meaning} (default: {default})".replace("%", "%%"),
            )


def _whole(name: str, most: int) -> Callable[[str], Any]:
    return _checked(Parameter(symbol=name, meaning="", default=1, kind=int, limits=(1, most)))


def _checked(declared: Parameter) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            return declared.parse(text)
        except InputError as error:
            raise ArgumentTypeError(str(error)) from error

    return parse
