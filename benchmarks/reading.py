"""Time and memory to read 2,000 and 20,000 arXiv records in each format."""

import gzip
import io
import json
import subprocess
import sys
import tempfile
import textwrap
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import docx
import pyarrow as pa
import pyarrow.parquet as pq

from textstrata.benchmarks.measure import arguments, print_table
from textstrata.core.corpus.tables import table_bytes

SIZES = (2_000, 20_000)
Record = dict[str, Any]

# A first, tiny file loads the format's library, so that only the reading is measured. Memory is sampled because the
# peak that the system records is inherited from this process.
_MEASURE = """
import sys, threading, time, psutil
from textstrata.core.corpus.reading import read
read(sys.argv[1])
process = psutil.Process()
before = peak = process.memory_info().rss
def watch():
    global peak
    while True:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
threading.Thread(target=watch, daemon=True).start()
start = time.process_time()
corpus = read(sys.argv[2]).corpus
print(len(corpus), time.process_time() - start, (max(peak, process.memory_info().rss) - before) / 1e6)
"""


def _table(extension: str, records: list[Record]) -> bytes:
    return table_bytes(pa.Table.from_pylist(records), extension)


def _each(template: str, indent: int, records: list[Record]) -> bytes:
    def wrapped(text: object) -> str:
        return ("\n" + " " * indent).join(textwrap.wrap(str(text).replace("{", "").replace("}", ""), 80))

    return "".join(
        template.format_map({name: wrapped(cell) for name, cell in each.items()}) for each in records
    ).encode()


def _web_of_science_tabs(records: list[Record]) -> bytes:
    rows = (
        "\t".join(["J", *(" ".join(each[name].split()) for name in ("title", "abstract", "id")), ""])
        for each in records
    )
    return "\r\n".join(["PT\tTI\tAB\tUT", *rows, ""]).encode("utf-16")


def _openalex(records: list[Record]) -> bytes:
    works = []
    for record in records:
        index: dict[str, list[int]] = {}
        for position, word in enumerate(record["abstract"].split()):
            index.setdefault(word, []).append(position)
        works.append({"id": record["id"], "display_name": record["title"], "abstract_inverted_index": index})
    return json.dumps({"results": works}).encode()


def _zipped(files: Iterator[tuple[str, bytes]]) -> bytes:
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return sink.getvalue()


def _documents(extension: str, write: Callable[[str], bytes], records: list[Record]) -> bytes:
    words = (
        " ".join(filter(str.isalnum, each["abstract"].encode("ascii", "ignore").decode().split())) for each in records
    )
    return _zipped((f"{number}{extension}", write(text or "Empty")) for number, text in enumerate(words))


def _word_writer() -> Callable[[str], bytes]:
    """Fills in one small Word file, because python-docx takes far longer to write them than to read them."""
    document, sink = docx.Document(), io.BytesIO()
    document.add_paragraph("PLACEHOLDER")
    for key in list(document.part.rels):
        del document.part.rels[key]
    document.save(sink)
    with zipfile.ZipFile(sink) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return lambda text: _zipped((name, part.replace(b"PLACEHOLDER", text.encode())) for name, part in parts.items())


def _pdf(text: str) -> bytes:
    lines = " ".join(f"({line}) Tj 0 -14 Td" for line in textwrap.wrap(text, 90))
    stream = f"BT /F 11 Tf 50 750 Td {lines} ET"
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<<{font}>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body, index = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{index}trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()


def formats() -> dict[str, tuple[str, Callable[[list[Record]], bytes]]]:
    tables = {
        "CSV": ".csv",
        "TSV": ".tsv",
        "Parquet": ".parquet",
        "xlsx": ".xlsx",
        "JSON": ".json",
        "JSON Lines": ".jsonl",
    }
    documents = {".txt": str.encode, ".md": str.encode, ".html": lambda text: f"<p>{text}</p>".encode()}
    return {
        **{name: (extension, partial(_table, extension)) for name, extension in tables.items()},
        "CSV, gzipped": (".csv.gz", lambda records: gzip.compress(_table(".csv", records), 1)),
        "OpenAlex JSON": (".json", _openalex),
        "Web of Science, tabs": (".txt", _web_of_science_tabs),
        "Web of Science, plain": (".txt", partial(_each, "PT J\nTI {title}\nAB {abstract}\nUT {id}\nER\n\n", 3)),
        "RIS": (".ris", partial(_each, "TY  - JOUR\nTI  - {title}\nAB  - {abstract}\nPY  - {year}\nER  - \n\n", 0)),
        "MEDLINE": (".nbib", partial(_each, "PMID- {id}\nTI  - {title}\nAB  - {abstract}\n\n", 6)),
        "BibTeX": (
            ".bib",
            partial(_each, "@article{{{id},\ntitle = {{{title} }},\nabstract = {{{abstract} }}\n}}\n", 2),
        ),
        **{
            f"{extension[1:]} files in a zip": (".zip", partial(_documents, extension, write))
            for extension, write in (documents | {".docx": _word_writer(), ".pdf": _pdf}).items()
        },
    }


def rows(records: list[Record], folder: Path) -> Iterator[list[str]]:
    for name, (extension, write) in formats().items():
        warm_up, path, figures = folder / f"first{extension}", folder / f"records{extension}", []
        warm_up.write_bytes(write(records[:20]))
        for size in SIZES:
            path.write_bytes(write(records[:size]))
            output = subprocess.check_output([sys.executable, "-c", _MEASURE, warm_up, path])
            count, seconds, megabytes = map(float, output.split())
            if count != size:
                raise SystemExit(f"{name}: {count:.0f} of {size} records were read")
            figures.append((seconds, megabytes))
        (small_time, small_memory), (time, memory) = figures
        yield [
            name,
            f"{small_time:.3f}",
            f"{time:.2f}",
            f"{time / small_time:.1f}×",
            f"{small_memory:.0f}",
            f"{memory:.0f}",
        ]


def main() -> None:
    corpus = pq.ParquetFile(arguments(__doc__).parse_args().reference / "corpora" / "arxiv-cs.parquet")
    records = next(corpus.iter_batches(max(SIZES), columns=["id", "title", "abstract", "year"])).to_pylist()
    header = ["Format", *(f"CPU s, {size:,}" for size in SIZES), "Growth", *(f"MB, {size:,}" for size in SIZES)]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, rows(records, Path(folder)))


if __name__ == "__main__":
    main()
