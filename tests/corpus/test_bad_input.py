"""Bad input gets a message with the file and the cause, and input past a limit is refused."""

import gzip
import io
import random
from contextlib import suppress

import pyarrow as pa
import pytest
import xlsxwriter

from textstrata.core.corpus import delimited, limits
from textstrata.core.corpus.limits import LimitError
from textstrata.core.corpus.reading import Upload, read
from textstrata.core.corpus.tables import EXTENSIONS, table_bytes
from textstrata.core.errors import InputError

TABLE = pa.table(
    {"id": ["1", "2"], "title": ["Cats", "Dogs"], "text": ["They purr, softly.", "They bark, and then they run."]}
)
WHOLE = {f"a{extension}": table_bytes(TABLE, extension) for extension in EXTENSIONS} | {
    "a.csv.gz": gzip.compress(table_bytes(TABLE, ".csv")),
    "a.ris": b"TY  - JOUR\nTI  - Cats\nER  - \n\nTY  - JOUR\nTI  - Dogs\nAB  - They bark, and then they run.\nER  - \n",
    "a.txt": b"FN x\nVR 1.0\nPT J\nTI Cats\nER\n\nPT J\nTI Dogs\nAB They bark, and then they run.\nER\nEF\n",
    "a.nbib": b"PMID- 1\nTI  - Cats\nSO  - J.\n\nPMID- 2\nTI  - Dogs\nAB  - They bark, and then they run.\nSO  - J.\n",
    "a.bib": b'@string{x = "y"}\n@book{a, title = {C{\\"a}ts $x$} # x}\n'
    b"@book{b, title = {They bark, and then they run.}}\n",
}
NAMES = [*WHOLE, "a.docx", "a.pdf", "a.zip", "a.md", "a.html"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "content", [b"", random.Random(0).randbytes(3000), b"\0" * 99], ids=["empty", "noise", "zeros"]
)
def test_empty_and_binary_files(reading, name, content):
    with pytest.raises(InputError, match=rf"^{name}: it is (empty|a binary file|not a (readable|whole))"):
        reading(name, content)


@pytest.mark.parametrize("name", [name for name in WHOLE if name != "a.tsv"])  # which shows no sign of it
def test_truncated_files(reading, name):
    assert len(reading(name, WHOLE[name]).corpus) == 2
    with pytest.raises(InputError, match=rf"^{name}: .*cut off"):
        reading(name, WHOLE[name][:-16])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,text\n", "no records"),
        ("a.csv", "id,text\n1,\n", "no record with a title or a text"),
        ("a.csv", "id,title,text,level\n1,a,b,c\n2,d", "cut off"),
        ("a.csv", "<!DOCTYPE html><title>Log in</title>", "web page"),
        ("a.csv", "text\nIt’s fine.\n".encode() * 9 + "Café.\n".encode("cp1252"), "mixture of encodings"),
        ("a.csv", '"title,text"\n"Cats,They purr."\n', "in one cell"),
        (
            "a.csv",
            "title,text,year\nCats,They purr.,2020\nYear,Title,Text\n2021,Dogs,Bark.\n",
            "row 3 .* other columns",
        ),
        ("a.txt", "%0 Journal Article\n%T Cats\n", "EndNote"),
        ("a.txt", "RT Journal Article\nT1 Cats\n", "RefWorks"),
        ("a.txt", "Scopus\nEXPORT DATE: 3 May 2024\n\nLee J.\nCats\n", "Scopus's plain text"),
        ("a.txt", "1. Nature. 2020.\n\nCats.\n\nPMID: 12\n\n2. Cell. 2021.\n", "PubMed's summary"),
        ("a.txt", r"{\rtf1\ansi They purr.}", "rich text"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.doc", "x", "save it as .docx"),
        ("a.json", '[{"text": "a"} {"text": "b"}]', "not valid JSON"),
        ("a.json", "[" * 100_000, "not a readable JSON"),
    ],
    ids=range(16),
)
def test_causes(reading, name, content, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        reading(name, content)


def test_a_scanned_pdf_and_a_missing_file(reading, pdf, tmp_path):
    with pytest.raises(InputError, match=r"a\.pdf: .*scan"):
        reading("a.pdf", pdf())
    with pytest.raises(InputError, match=r"gone\.csv: no such file"):
        read(tmp_path / "gone.csv")


def test_one_bad_file_among_several_stops_the_reading_unless_told_otherwise():
    sources = [Upload("a.csv", WHOLE["a.csv"]), Upload("b.csv", b"")]
    with pytest.raises(InputError, match=r"b\.csv"):
        read(sources)
    assert read(sources, skip_unreadable=True).notes == ("b.csv was skipped: it is empty.",)


@pytest.mark.parametrize(
    ("limit", "value", "name"),
    [
        ("STREAMED_FILE_BYTES", 10, "a.csv"),
        ("WHOLE_FILE_BYTES", 10, "a.xlsx"),
        ("WHOLE_FILE_BYTES", 10, "a.ris"),
        ("UNPACKED_BYTES", 50, "a.csv.gz"),
        ("UNPACKED_BYTES", 50, "a.xlsx"),
        ("UNPACKED_BYTES", 50, "a.parquet"),
        ("RECORDS", 1, "a.parquet"),
        ("RECORDS_IN_MEMORY", 1, "a.jsonl"),
        ("COLUMNS", 2, "a.csv"),
        ("TEXT_CHARACTERS", 20, "a.csv"),
        ("FILES", 0, "a.csv"),
    ],
)
def test_each_limit_is_stated_when_it_is_passed(reading, monkeypatch, limit, value, name):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(LimitError, match=f"more than {value} .*limit"):
        reading(name, WHOLE[name], skip_unreadable=True)


def test_small_files_that_unpack_to_a_great_deal(reading, zipped, monkeypatch):
    monkeypatch.setattr(limits, "FREELY_UNPACKED_BYTES", 10**6)
    content = "text\n" + "a\n" * 10**6
    for name, packed in {"a.zip": zipped({"a.csv": content}), "a.csv.gz": gzip.compress(content.encode())}.items():
        with pytest.raises(LimitError, match=f"{name} unpacks to more than"):
            reading(name, packed)


def test_a_wide_header_over_millions_of_blank_lines(reading):
    with pytest.raises(LimitError, match="cells"):
        reading("a.csv", "text" + "," * 4000 + "\n" * 10**6)


def test_recovery_from_bad_quotes_looks_only_a_little_ahead(reading, monkeypatch):
    split, lengths = delimited._split, []
    monkeypatch.setattr(
        delimited, "_split", lambda text, *rest, **how: lengths.append(len(text)) or split(text, *rest, **how)
    )
    with suppress(InputError):
        reading("a.csv", "id,text\n" + '"a\n' * 300)
    assert 0 < max(lengths) < 100


def test_a_workbook_with_one_far_cell(reading):
    sink = io.BytesIO()
    with xlsxwriter.Workbook(sink, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "x")
    with pytest.raises(LimitError, match="cells"):
        reading("a.xlsx", sink.getvalue())


@pytest.mark.parametrize("name", [name for name in WHOLE if not name.endswith((".xlsx", ".parquet", ".gz"))])
def test_mutated_files_are_read_or_refused_by_design(reading, name):
    """A failure that only the catch-all for libraries' errors caught would be a fault in our own parsing."""
    chance = random.Random(name)
    pieces = [
        b'"',
        b"\n",
        b",",
        b"\t",
        b"{",
        b"}",
        b"[",
        b"]",
        b"\\",
        b"<i>",
        b"&#0;",
        b"ER  - \n",
        b"null",
        b"$",
        b"@",
    ]
    for _ in range(60):
        content = bytearray(WHOLE[name])
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(content))
            content[at : at + chance.randint(0, 6)] = chance.choice(pieces)
        with suppress(LimitError):
            try:
                corpus = reading(name, bytes(content)).corpus
            except InputError as error:
                assert name in str(error) and "not a readable" not in str(error), content
            else:
                corpus.table.validate(full=True)
                assert len(set(corpus.column("id"))) == len(corpus) > 0
