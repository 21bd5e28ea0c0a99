"""Term lists and hierarchies, as people save them."""

import io

import pytest
import xlsxwriter

from textstrata.core.corpus.files import Upload
from textstrata.core.errors import InputError
from textstrata.core.taxonomy.lists import MOST_TERMS, hierarchy_terms, read_hierarchy, read_terms

PAIRS = (("birds", "sea birds"), ("birds", "crème owls"), ("sea birds", "gulls"))
ROWS = "birds,sea birds\nbirds,crème owls\nsea birds,gulls\n"
TERMS = ("sea birds", "owls, barn", "topic")


def workbook(rows):
    sink = io.BytesIO()
    with xlsxwriter.Workbook(sink) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number + 1, 1, row)
    return sink.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        f"parent,child\n{ROWS}".encode(),
        f"Parent , Child\n\n{ROWS},\n{ROWS}".replace("\n", "\r\n").encode("utf-8-sig"),
        f"sep=;\nparent,child\n{ROWS}".replace(",", ";").encode("cp1252"),
        f"Our thesaurus\n\nbroader,narrower\n{ROWS}".replace(",", "\t").encode("utf-16"),
        "note,Term,Broader term\n,birds,\nx,sea birds,birds\n,crème owls,birds\n,gulls,sea birds".encode(),
        f"Category,Subcategory\n{ROWS}".encode(),
        ROWS.encode(),
        "sea birds,birds\ncrème owls,birds\ngulls,sea birds".encode(),
        workbook([("parent", "child"), *PAIRS]),
        workbook(PAIRS),
    ],
    ids=["clean", "untidy", "sep", "titled", "thesaurus", "category", "no header", "child first", "xlsx", "bare xlsx"],
)
def test_a_hierarchy_reads_the_same_however_it_was_saved(content):
    assert read_hierarchy(Upload("own.xlsx" if content.startswith(b"PK") else "own.csv", content)) == PAIRS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"parent,child\n", "no parent and child pairs"),
        (b"from,to\nbirds,gulls\n", "headed “parent” and “child”"),
        (b"id,name,parent\n1,birds,\n2,gulls,1\n", "numbers"),
        (b'parent,child\nbirds,"gulls\nbirds,owls\n', "cut off"),
        (b"%PDF-1.4", "PDF"),
    ],
)
def test_an_unusable_hierarchy_names_the_file_and_the_cause(content, cause):
    with pytest.raises(InputError, match=f"own.csv.*{cause}"):
        read_hierarchy(Upload("own.csv", content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("own.txt", "sea birds\r\n\r\n owls, barn\r\ntopic\r\nsea  birds".encode("utf-8-sig")),
        ("own.csv", b"sea birds\nowls, barn\ntopic"),
        ("own.csv", b'count,Term\n1,sea birds\n2,"owls, barn"\n3,topic\n4,'),
        ("own.xlsx", workbook([[term] for term in TERMS])),
        ("own.xlsx", workbook([[term] for term in ("Keywords", *TERMS)])),
    ],
    ids=["text", "one column", "table", "bare xlsx", "xlsx"],
)
def test_terms_read_the_same_however_they_were_saved(name, content):
    assert read_terms(Upload(name, content)) == TERMS


def test_every_line_of_a_text_file_is_a_term():
    assert read_terms(Upload("own.txt", b"topic\n=x")) == ("topic", "=x")


def test_too_many_terms_are_refused():
    with pytest.raises(InputError, match="5,000"):
        read_terms(Upload("own.txt", "\n".join(f"term {number}" for number in range(MOST_TERMS + 1)).encode()))


def test_a_hierarchy_gives_its_root_and_terms():
    assert hierarchy_terms(PAIRS) == ("birds", ("sea birds", "crème owls", "gulls"))
    assert hierarchy_terms([("a", "b"), ("c", "d")]) == ("", ("a", "c", "b", "d"))
    assert hierarchy_terms([("a", "b"), ("", "c")]) == ("", ("a", "b", "c"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("own.md", "# Mine\n\n- sea birds\n* 3D owls\n"),
        ("own.txt", "1.\tsea birds\n2) 3D owls\n"),
        ("own.txt", "sea birds, 3D owls"),
        ("own.txt", '"sea birds",\n"3D owls",\n'),
        ("own.txt", "term\tcount\nsea birds\t3\n3D owls\t4\n"),
        ("own.csv", "sea birds,3D owls\n"),
        ("own.csv", "1,sea birds\n2,3D owls\n"),
        ("own.csv", "Stop phrases\nsea birds\n3D owls\n"),
        ("own.json", '["sea birds", "3D owls"]'),
    ],
    ids=["bullets", "numbers", "one line", "quoted", "tabs", "one row", "numbered rows", "headed", "json"],
)
def test_what_surrounds_a_term_is_no_part_of_it(name, content):
    assert read_terms(Upload(name, content.encode())) == ("sea birds", "3D owls")
