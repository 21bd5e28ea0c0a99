"""Input past each limit, at its real size, is refused by a process with little memory and little time."""

import gzip
import io
import os
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
from textstrata.cli import main
sys.exit(main(["convert", sys.argv[1]]))
"""
MILLION = 10**6


def sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.write(b"id,text\n" + b"1,A cat.\n" * 20_000)
            file.truncate(size)

    return write


def repeated(start, piece, millions):
    """Gzip members may follow one another, so the piece is packed only once."""
    return lambda path: path.write_bytes(gzip.compress(start) + gzip.compress(piece * MILLION) * millions)


def zipped(files):
    def write(path):
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    return write


def zeros(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.txt", "w") as file,
    ):
        for _ in range(201):
            file.write(bytes(MILLION))


def many_files(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.txt", "A cat.")
        archive.filelist *= 200_001


def workbook(far_cell):
    def write(path):
        import xlsxwriter

        sink = io.BytesIO()
        with xlsxwriter.Workbook(sink, {"in_memory": True}) as book:
            book.add_worksheet().write("A1", "text")
        with zipfile.ZipFile(sink) as archive:
            files = {
                name: archive.read(name).replace(b"</sheetData>", far_cell + b"</sheetData>")
                for name in archive.namelist()
            }
        zipped(files)(path)

    return write


def open_document(rows, columns):
    content = (
        f'<table:table table:name="a"><table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell office:value-type="string" table:number-columns-repeated="{columns}"><text:p>x</text:p>'
        "</table:table-cell></table:table-row></table:table>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<a/>", "content.xml": content})


def parquet(text, rows):
    def write(path):
        column = pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int8()), rows), [text])
        pq.write_table(pa.table({"text": column}), path, compression="zstd", store_schema=False)

    return write


CASES = {
    "huge.csv": (sparse(100 * 10**9 + 1), "100,000,000,000 bytes"),
    "huge.pdf": (sparse(10**9 + 1), "1,000,000,000 bytes"),
    "packed.csv.gz": (repeated(b"text\n", b"A cat. ", 40), "200,000,000 bytes"),
    "packed.zip": (zeros, "200,000,000 bytes"),
    "packed.parquet": (parquet("A cat. " * 500_000, 2000), "200,000,000 bytes"),
    "records.csv.gz": (repeated(b"text\n", b"a\n", 6), "5,000,000 records"),
    "records.parquet": (parquet("a", 50 * MILLION + 1), "50,000,000 records"),
    "skipped.csv.gz": (repeated(b"text,note\n", b",a\n", 2), "1,000,000 rows"),
    "long.txt.gz": (repeated(b"A cat.", b" So it is.", 6), "5,000,000 characters"),
    "long.csv.gz": (repeated(b"id,text\n1,", b"So it is. ", 1), "5,000,000 characters"),
    "long.jsonl.gz": (repeated(b'{"text": "', b"So it is. ", 10), "50,000,000 characters"),
    "wide.csv": (lambda path: path.write_text("text" + ",a" * 5000 + "\nA cat.\n"), "5,000 columns"),
    "far.xlsx": (workbook(b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'), "50,000,000 cells"),
    "styled.xlsx": (workbook(b"<row r='1048576'><c s='0' r='XFD1048576'><v>1</v></c></row>"), "50,000,000 cells"),
    "repeated.ods": (open_document(MILLION, 90), "50,000,000 cells"),
    "files.zip": (many_files, "200,000 files"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
@pytest.mark.parametrize("name", CASES)
def test_the_limit_is_named(tmp_path, name):
    write, limit = CASES[name]
    write(tmp_path / name)
    # Arrow's own allocator and BLAS's threads reserve address space that they never use.
    lean = os.environ | {"ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run([sys.executable, "-c", CAPPED, tmp_path / name], env=lean, capture_output=True, text=True)
    (tmp_path / name).unlink()
    assert (run.returncode, run.stdout) == (1, ""), run.stderr
    assert f"more than {limit}" in run.stderr.lower() and run.stderr.count("\n") == 1
