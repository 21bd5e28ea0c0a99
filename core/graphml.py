"""GraphML, for Gephi, Cytoscape and NetworkX."""

import io
import re
from typing import Any

import pyarrow as pa

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def graphml_bytes(nodes: pa.Table, edges: pa.Table, *, directed: bool) -> bytes:
    """`nodes` has an `id` column and `edges` has `source` and `target`. Other columns become typed attributes."""
    from lxml import etree

    parts = [("node", nodes, ["id"]), ("edge", edges, ["source", "target"])]
    sink = io.BytesIO()
    with etree.xmlfile(sink, encoding="UTF-8") as file:
        file.write_declaration()
        with file.element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns"):
            for tag, table, ends in parts:
                for number, field in enumerate(table.drop_columns(ends).schema):
                    about = {"for": tag, "attr.name": _text(field.name), "attr.type": _kind(field.type)}
                    file.write("\n", etree.Element("key", about, id=f"{tag[0]}{number}"))
            with file.element("graph", edgedefault="directed" if directed else "undirected"):
                for tag, table, ends in parts:
                    for row in table.to_pylist():
                        element = etree.Element(tag, {end: _text(row.pop(end)) for end in ends})
                        for number, value in enumerate(row.values()):
                            if value is not None:
                                etree.SubElement(element, "data", key=f"{tag[0]}{number}").text = _text(value)
                        file.write("\n", element)
    return sink.getvalue()


def _kind(kind: pa.DataType) -> str:
    if pa.types.is_boolean(kind):
        return "boolean"
    return "long" if pa.types.is_integer(kind) else "double" if pa.types.is_floating(kind) else "string"


def _text(value: Any) -> str:
    if isinstance(value, int | float):
        return str(value).lower().replace("nan", "NaN")
    return _NOT_IN_XML.sub(" ", str(value))
