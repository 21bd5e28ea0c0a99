"""GraphML, for Gephi, Cytoscape and NetworkX."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

import pyarrow as pa

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WHITESPACE = str.maketrans({"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})


def graphml_bytes(nodes: pa.Table, edges: pa.Table, *, directed: bool) -> bytes:
    """`nodes` has an `id` column and `edges` has `source` and `target`. Other columns become typed attributes."""
    parts = [("node", nodes, ("id",)), ("edge", edges, ("source", "target"))]
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    for tag, table, ends in parts:
        lines += [
            f'<key id="{tag[0]}{number}" for="{tag}" attr.name="{_text(field.name)}" attr.type="{_kind(field.type)}"/>'
            for number, field in enumerate(table.drop_columns(list(ends)).schema)
        ]
    lines.append(f'<graph edgedefault="{"directed" if directed else "undirected"}">')
    for tag, table, ends in parts:
        lines += _elements(tag, table, ends)
    return "\n".join([*lines, "</graph>", "</graphml>", ""]).encode()


def _elements(tag: str, table: pa.Table, ends: tuple[str, ...]) -> Iterator[str]:
    named = [[f' {end}="{_text(value)}"' for value in table[end].to_pylist()] for end in ends]
    data = [
        ["" if value is None else f'<data key="{tag[0]}{number}">{_text(value)}</data>' for value in column.to_pylist()]
        for number, column in enumerate(table.drop_columns(list(ends)).columns)
    ]
    for row in zip(*named, *data, strict=True):
        yield f"<{tag}{''.join(row[: len(ends)])}>{''.join(row[len(ends) :])}</{tag}>"


def _kind(kind: pa.DataType) -> str:
    if pa.types.is_boolean(kind):
        return "boolean"
    return "long" if pa.types.is_integer(kind) else "double" if pa.types.is_floating(kind) else "string"


def _text(value: Any) -> str:
    if isinstance(value, int | float):
        return str(value).lower().replace("nan", "NaN")
    return escape(_NOT_IN_XML.sub(" ", str(value))).translate(_WHITESPACE)
