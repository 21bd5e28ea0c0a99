"""Tables and graphs as files."""

import csv
import io
import json
import zipfile
from xml.etree import ElementTree

import pyarrow as pa
import pytest

from textstrata.core.corpus.tables import table_bytes
from textstrata.core.errors import InputError
from textstrata.core.graphml import graphml_bytes

TITLES = ["=1+1", "+a", "-a", "@a", "\t=a", "plain"]
TABLE = pa.table({"title": TITLES, "score": [-1.5, float("nan"), None, 0, 1, 2], "known": [True, False] * 3})


def test_csv_guards_texts_but_not_numbers_and_raw_is_raw():
    guarded = list(csv.reader(io.StringIO(table_bytes(TABLE, ".csv").decode())))
    assert [row[0] for row in guarded[1:]] == ["'" + title for title in TITLES[:-1]] + ["plain"]
    assert guarded[1][1:] == ["-1.5", "true"]
    assert table_bytes(TABLE, ".csv", guard=False).startswith(b"title,score,known\n=1+1,-1.5,true\n")


def test_xlsx_holds_no_formula():
    with zipfile.ZipFile(io.BytesIO(table_bytes(TABLE, ".xlsx"))) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml") and b"=1+1" in book.read("xl/sharedStrings.xml")


def test_json_has_no_nan():
    assert [row["score"] for row in json.loads(table_bytes(TABLE, ".json"))][:3] == [-1.5, None, None]


@pytest.mark.parametrize(("extension", "cause"), [(".xlsx", "32,767"), (".doc", "one of")])
def test_what_cannot_be_written_whole_is_refused(extension, cause):
    with pytest.raises(InputError, match=cause):
        table_bytes(pa.table({"text": ["a" * 40_000]}), extension)


def test_graphml_keeps_types_and_text():
    nodes = pa.table({"id": ['a"<\n', "b"], "title": ["</data> & \x01", None], "known": [True, False]})
    edges = pa.table({"source": ['a"<\n'], "target": ["b"], "weight": [0.5], "count": [2]})
    root = ElementTree.fromstring(graphml_bytes(nodes, edges, directed=True))
    keys = {key.get("id"): (key.get("attr.name"), key.get("attr.type")) for key in root.iterfind("{*}key")}
    elements = [(each.attrib, {keys[data.get("key")]: data.text for data in each}) for each in root.find("{*}graph")]
    assert root.find("{*}graph").get("edgedefault") == "directed"
    assert elements == [
        ({"id": 'a"<\n'}, {("title", "string"): "</data> &  ", ("known", "boolean"): "true"}),
        ({"id": "b"}, {("known", "boolean"): "false"}),
        ({"source": 'a"<\n', "target": "b"}, {("weight", "double"): "0.5", ("count", "long"): "2"}),
    ]
