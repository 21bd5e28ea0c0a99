"""Tables as people save them give the same corpus as the clean file."""

import csv
import gzip
import io
import json
import random
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from textstrata.core.corpus import delimited
from textstrata.core.corpus.columns import ColumnError
from textstrata.core.corpus.tables import EXTENSIONS, table_bytes

HEADER = ["id", "title", "text", "level"]
RECORDS = [
    ("007", "NA", 'She said, "It’s a café."\nThen she left; he didn’t.', "A1"),
    ("2401.10000", "Größe", "Zoë paid £3.50 – twice.", ""),
    ("x", "null", "A dog ran home.", "B2"),
]


def table(rows=(HEADER, *RECORDS), **dialect):
    sink = io.StringIO()
    csv.writer(sink, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return sink.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_delimiters_encodings_and_line_endings(rows, encoding, delimiter, ending):
    content = table(delimiter=delimiter).replace("\n", ending).encode(encoding)
    assert rows("a.csv", content, *HEADER) == RECORDS


@pytest.mark.parametrize(
    "layout",
    [
        [[], HEADER, [], RECORDS[0], ["", "", "", ""], *RECORDS[1:], [], [" "]],
        [["My reading list"], [], HEADER, *RECORDS],
        [["Title", "Texts for spring", "", ""], ["About the data: exported today, by me."], HEADER, *RECORDS],
        [["sep=,"], HEADER, *RECORDS],
        [[" ID ", "TITLE", " Text", "Level "], *RECORDS],
        [HEADER, *((*row, "") for row in RECORDS)],
        [HEADER, *((*row, "one more") for row in RECORDS)],
        [HEADER, RECORDS[0], (*RECORDS[1], "one more"), RECORDS[2]],
        [HEADER, RECORDS[0], RECORDS[1][:3], RECORDS[2]],
        [HEADER, RECORDS[0], HEADER, *RECORDS[1:], ["Total", "", "", "3"]],
        [("", *row) for row in (HEADER, *RECORDS)],
    ],
)
def test_untidy_layouts(rows, workbook, layout):
    assert rows("a.csv", table(layout), *HEADER) == RECORDS
    assert rows("a.xlsx", workbook(Texts=layout), *HEADER) == RECORDS


@pytest.mark.parametrize(
    ("header", "title", "text", "level"),
    [
        ("Publication Title,Document Title,Abstract", 1, 2, None),
        ("Key,Item Type,Publication Title,Short Title,Title,DOI,Abstract Note,Label", 4, 6, None),
        ("id,primary_location.source.display_name,display_name,abstract", 2, 3, None),
        ("PT,TI,ID,AB,UT", 1, 3, None),
        ("Rank,Publication ID,DOI,Source title,Title,Abstract,PubYear", 4, 5, None),
        ("Publication Type,Authors,Source Title,Article Title,Abstract,UT (Unique WOS ID)", 3, 4, None),
        ("Grade,Name,Passage", 1, 2, 0),
        ("No.,Name of passage,Passage,My band", 1, 2, 3),
        ("Title,TEXT,Label", 0, 1, 2),
        ("CEFR,Story title,Reading text", 1, 2, 0),
        ("Title,Text,Level (1 to 5)", 0, 1, 2),
        ("Title,Text,Teacher's level", 0, 1, 2),
    ],
)
def test_vendors_headers(rows, header, title, text, level):
    cells = ",".join(f"c{number}" for number in range(header.count(",") + 1))
    expected = (f"c{title}", f"c{text}", "" if level is None else f"c{level}")
    assert rows("a.csv", f"{header}\n{cells}\n", "title", "text", "level") == [expected]


def test_the_only_column_of_prose_is_the_text_and_two_need_a_choice(reading, rows):
    one = reading("a.csv", "n,words\n1,The cat sat on the mat.\n")
    assert one.corpus.column("text") == ["The cat sat on the mat."] and "words" in one.notes[0]
    two = "before,after\nThe cat sat on the mat.,The dog lay on the rug.\n"
    with pytest.raises(ColumnError, match=r"a\.csv.*before, after") as raised:
        reading("a.csv", two)
    assert raised.value.columns == ("before", "after")
    assert rows("a.csv", two, "text", text_column="AFTER") == [("The dog lay on the rug.",)]


def test_columns_can_be_overridden_or_turned_off(rows):
    assert rows("a.csv", table(), "title", "level", title_column="id", level_column="")[0] == ("007", "")
    with pytest.raises(ColumnError, match=r"no column “body”.*id, title, text, level"):
        rows("a.csv", table(), text_column="body")


def test_titles_alone_are_a_corpus_and_an_export_with_neither_is_not(reading):
    titles = reading("a.csv", "PMID,Title,Authors,DOI\n1,On cats,Lee,\n")
    assert titles.corpus.column("title") == ["On cats"] and "only the titles" in titles.notes[0]
    with pytest.raises(ColumnError, match=r"a\.csv: no column is clearly the text.*Authors, Year, Source title"):
        reading("a.csv", "Authors,Year,Source title\nLee,2020,The journal of all that there is.\n")


def test_a_table_without_a_header(rows):
    content = "The cat sat on the mat.,A1\nThe dog lay on the rug.,A2\n"
    assert rows("a.csv", content, "text", "level", level_column="column 2")[0] == ("The cat sat on the mat.", "A1")


def test_row_numbers_as_r_writes_them(rows):
    assert rows("a.csv", '"title","text"\n"1","Cat","It sat."\n"2","Dog","It ran."\n')[1] == ("Dog", "It ran.")


def test_one_column_keeps_its_commas(rows):
    assert rows("a.csv", "text\nYes, 1,000 of them.\nNo, none, alas.\n", "text")[0] == ("Yes, 1,000 of them.",)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ('"He said "hi", and left"', 'He said "hi", and left'),
        (r'"He said \"hi\" twice"', 'He said "hi" twice'),
        ('"Big data" is big', '"Big data" is big'),
        ('"One, two\nsaid "hi", then\n\nleft"', 'One, two\nsaid "hi", then\n\nleft'),
        ('A 5" disk', 'A 5" disk'),
        ('"Never closed', '"Never closed'),
        (' "Padded, and quoted" ', "Padded, and quoted"),
        ("Typed by hand, with a comma", "Typed by hand, with a comma"),
    ],
)
def test_bad_quoting_shifts_no_column_and_swallows_no_row(rows, line, text):
    content = f'id,text,level\n1,{line},A1\n2,"Fine, thanks",A2\n'
    assert rows("a.csv", content, "text", "level") == [(text, "A1"), ("Fine, thanks", "A2")]


def test_rows_left_out_are_reported_and_an_empty_text_is_kept(reading):
    result = reading(
        "a.csv", "id,text,level,note\n1,One.,A1,\n2,,A2,\n,,,to do\nid,text,level,note\nEnd\n3,Three.,A1,,x\n"
    )
    assert result.corpus.column("id") == ["1", "2", "3"]
    assert [each.place for each in result.skipped] == ["row 4", "row 5", "row 6"]
    assert all(str(each) in result.notes for each in result.skipped)
    assert any("row 7" in note and "more fields" in note for note in result.notes)


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".json", ".jsonl", ".parquet"])
def test_a_cell_of_200000_characters(rows, extension):
    text = ("A long, long line.\n" * 11_000)[:200_000].strip()
    content = table_bytes(pa.table({"title": ["a", "b"], "text": [text, "Short."]}), extension)
    assert rows(f"a{extension}", content) == [("a", text), ("b", "Short.")]


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("packed", [False, True])
def test_every_format_written_reads_back_without_loss(rows, extension, packed):
    risky = ["=1+1", "+1", "-2 below", "@home", "'=typed", "''-x", "'tis", "</script>", "a < b"]
    records = RECORDS + [(f"={number}", each, each, "") for number, each in enumerate(risky)]
    content = table_bytes(pa.table(list(map(list, zip(*records, strict=True))), HEADER), extension)
    name, content = (f"a{extension}.gz", gzip.compress(content)) if packed else (f"a{extension}", content)
    assert rows(name, content, *HEADER) == records


@pytest.mark.parametrize("seed", range(20))
def test_blocks_can_end_anywhere(rows, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", chance.randint(1, 90))
    records = [(str(n), "a" + "".join(chance.choices('ab ,;\n"é', k=chance.randint(0, 25))) + "z") for n in range(40)]
    ragged = [(*record, "") if chance.random() < 0.1 else record for record in records]
    assert rows("a.csv", table([("id", "text"), *ragged]), "id", "text") == records


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "A naïve guest at the café didn’t know that her crème brûlée would cost £12 – or more."),
        ("cp1250", "Dzieci poszły wczoraj do szkoły, a później bawiły się w ogrodzie ze swoją babcią."),
        ("cp1251", "Дети вчера пошли в школу, а потом играли в саду со своей бабушкой."),
        ("cp1253", "Τα παιδιά πήγαν χθες στο σχολείο και μετά έπαιξαν στον κήπο με τη γιαγιά τους."),
        ("cp1254", "Çocuklar dün okula gitti, sonra bahçede büyükanneleriyle birlikte oynadılar ve şarkı söylediler."),
        ("cp932", "子どもたちは昨日学校へ行って、それから庭でおばあさんと遊びました。"),
        ("cp949", "아이들은 어제 학교에 갔다가 할머니와 함께 정원에서 놀았습니다."),
        ("big5", "孩子們昨天去了學校，然後和他們的奶奶一起在花園裡玩。"),
        ("gb18030", "孩子们昨天去了学校，然后和他们的奶奶一起在花园里玩。"),
    ],
)
def test_a_code_page_is_read_and_the_guess_is_reported(reading, encoding, text):
    content = table([["id", "text"], [1, text]])
    result = reading("a.csv", content.encode(encoding))
    assert result.corpus.column("text") == [text] and f"a.csv: read as {encoding}" in result.notes[0]
    assert reading("a.csv", content).notes == ()


def test_an_encoding_that_shows_only_late_in_the_file(rows):
    content = "text\n" + "Plain words, many times over.\n" * 50_000 + "The café’s shut.\n"
    assert rows("a.csv", content.encode("cp1252"), "text")[-1] == ("The café’s shut.",)


def test_typed_cells_in_workbooks_and_parquet(rows, workbook):
    assert rows("a.xlsx", workbook(S=[HEADER, [7, 1984, "Text.", 3.0]]), *HEADER) == [("7", "1984", "Text.", "3")]
    sink = io.BytesIO()
    columns = {"id": [7, 8], "text": ["One.", None], "level": [3.0, float("nan")], "year": [2020, None]}
    pq.write_table(pa.table(columns | {"picture": [b"\xff", b""], "tags": [[1], []]}), sink)
    expected = [("7", "One.", "3", 2020), ("8", "", "", None)]
    assert rows("a.parquet", sink.getvalue(), "id", "text", "level", "year") == expected


def test_an_ods_sheet_that_ends_in_a_million_empty_rows_as_libreoffice_writes_it(rows, zipped):
    empty = '<table:table-cell table:number-columns-repeated="16383"/></table:table-row>'
    row = '<table:table-row><table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>' + empty
    rest = '<table:table-row table:number-rows-repeated="1048574">' + empty
    content = f'<table:table table:name="a">{row.format("text")}{row.format("A cat.")}{rest}</table:table>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    packed = zipped({"mimetype": kind, "META-INF/manifest.xml": "<a/>", "content.xml": content})
    assert rows("a.ods", packed, "text") == [("A cat.",)]


def test_sheets_like_the_main_one_are_read_and_others_reported(reading, workbook):
    key = [["Column", "Description"], ["text", "The passage"]]
    result = reading("a.xlsx", workbook(Key=key, Autumn=[HEADER, RECORDS[0]], Spring=[HEADER, *RECORDS[1:]]))
    assert result.corpus.column("id") == ["007", "2401.10000", "x"]
    assert any("Key" in note for note in result.notes)


@pytest.mark.parametrize(
    "value",
    [
        [{"id": "a", "text": "One."}, {"id": "b", "text": "Two."}],
        {"title": "Mine", "documents": [{"id": "a", "text": "One."}, {"id": "b", "text": "Two."}]},
        {"id": ["a", "b"], "text": ["One.", "Two."]},
        {"id": {"0": "a", "1": "b"}, "text": {"0": "One.", "1": "Two."}},
        {"a": {"text": "One."}, "b": {"text": "Two."}},
        {"columns": ["id", "text"], "data": [["a", "One."], ["b", "Two."]]},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_arrangements_of_json(rows, value, indent):
    assert rows("a.json", json.dumps(value, indent=indent), "id", "text") == [("a", "One."), ("b", "Two.")]


def test_json_lines_keep_numbers_as_typed_report_bad_lines_and_find_late_fields(reading):
    lines = ['{"id": 2401.10000, "text": "One."}', "{oops", *(f'{{"text": "T{n}"}}' for n in range(3000))]
    result = reading("a.jsonl", "\n".join([*lines, '{"text": "Last.", "level": "B1"}']))
    assert (result.corpus.record(0)["id"], result.corpus.column("level")[-1]) == ("2401.10000", "B1")
    assert ["line 2" in each.reason for each in result.skipped] == [True]


def test_reading_csv_and_parquet_loads_no_other_library(tmp_path):
    for extension in (".csv", ".parquet"):
        (tmp_path / f"a{extension}").write_bytes(table_bytes(pa.table({"text": ["a &amp; b", ""]}), extension))
    script = (
        "import sys; from textstrata.core.corpus.reading import read, read_into;"
        "read(['a.csv', 'a.parquet']).corpus.digest; read_into('a.csv', 'out'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not {"pandas", "lxml", "rispy", "pypdf", "python_calamine", "requests"} & set(loaded.stdout.split())


def test_grade_ranges_that_a_spreadsheet_turned_into_dates(reading):
    levels = ["2026-02-03", "2026-03-02", "12-Nov", "Sep-10", "K-1", "2026-05-30"]
    found = reading("a.csv", "text,grade\n" + "".join(f"Text {level},{level}\n" for level in levels))
    assert found.corpus.column("level") == ["2-3", "2-3", "11-12", "9-10", "K-1", "2026-05-30"]
    assert "in 4 rows (2, 3, 4, 5), the level is a date" in found.notes[0]


def test_a_level_that_is_merged_down_several_rows_belongs_to_each(rows):
    sink = io.BytesIO()
    with xlsxwriter.Workbook(sink) as book:
        sheet = book.add_worksheet()
        sheet.write_column("C3", ["text", "One.", "", "Two.", "Three."])
        sheet.write("B3", "level")
        sheet.merge_range("B4:B6", "A1")
    assert rows("a.xlsx", sink.getvalue(), "text", "level") == [("One.", "A1"), ("Two.", "A1"), ("Three.", "")]


def test_the_names_of_sheets_can_be_the_levels(reading, rows, workbook):
    content = workbook(Easy=[["text"], ["One."], [], ["Two."]], Hard=[["text"], ["Three."]])
    assert "choose “sheet name”" in reading("a.xlsx", content).notes[0]
    assert rows("a.xlsx", content, "level", level_column="sheet name") == [("Easy",), ("Easy",), ("Hard",)]


def test_letters_that_were_garbled_earlier_are_pointed_out(reading):
    assert "garbled" in reading("a.csv", "text\nWe don’t go.\n".encode().decode("cp1252")).notes[0]
