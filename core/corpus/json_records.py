"""JSON and JSON Lines, with OpenAlex's works as a special case."""

import json
import re
from collections.abc import Iterator
from typing import Any

from textstrata.core.corpus import limits
from textstrata.core.corpus.columns import roles_in
from textstrata.core.corpus.files import File, UnreadableError
from textstrata.core.corpus.sheets import Sheet, record_batches

_LONGEST_LINE = 10 * limits.TEXT_CHARACTERS


def _with_abstract(fields: dict[str, Any]) -> dict[str, Any]:
    """Done as each work is parsed, because an inverted index takes ten times the memory of its text."""
    if "abstract_inverted_index" in fields:
        fields["abstract"] = fields.get("abstract") or from_inverted_index(fields["abstract_inverted_index"])
        fields["abstract_inverted_index"] = []
    return fields


# Numbers stay as typed, or the id 2401.10000 would become 2401.1.
_DECODER = json.JSONDecoder(
    object_hook=_with_abstract, parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False
)


def read_json_records(file: File) -> Sheet:
    with file.open_text() as stream:
        opening = (line for line in iter(lambda: stream.readline(1 << 20), "") if line.strip())
        first, second = next(opening, ""), next(opening, "")
    if (second.lstrip().startswith("{") and re.fullmatch(r"\s*\{.*\}\s*", first)) or _is_lines(file, first):
        return Sheet.of("JSON Lines", record_batches(_lines(file)), unit="record")
    return Sheet.of("JSON", record_batches(map(_flat_record, _values(file.read_text()))), unit="record")


def _flat_record(record: Any) -> dict[str, str] | str:
    """A record's strings by name, one level of nesting as `outer.inner`; or why it is not a record."""
    if isinstance(record, str):
        return {"text": record}
    if not isinstance(record, dict):
        return "it is not an object with named fields"
    flat = {}
    for name, value in record.items():
        if isinstance(value, str):
            flat[name] = value
        elif name == "issued" and isinstance(value, dict):  # in CSL JSON and Crossref, {"date-parts": [[2020, 5]]}
            flat.setdefault("date", next(iter(re.findall(r"\d{4}", str(value))), ""))
        elif isinstance(value, dict):
            if len(value) < 50:
                flat |= {f"{name}.{inner}": text for inner, text in value.items() if isinstance(text, str)}
        elif isinstance(value, list):
            if value and all(isinstance(each, str) for each in value) and roles_in([name]):
                flat[name] = " ".join(value)
        else:
            flat.setdefault(name, "" if value is None else str(value).lower())
    return flat


def from_inverted_index(index: Any) -> str:
    """OpenAlex gives an abstract as each word's positions."""
    try:
        index = json.loads(index) if isinstance(index, str) else index
        return " ".join(word for _, word in sorted((int(at), word) for word, places in index.items() for at in places))
    except (AttributeError, TypeError, ValueError):
        return ""


def _is_lines(file: File, first: str) -> bool:
    """Its name says so, and it does not open like one value spread over many lines."""
    return file.extension in (".jsonl", ".ndjson") and not re.fullmatch(r"\s*(\[.*|\{)\s*", first)


def _lines(file: File) -> Iterator[dict[str, str] | str]:
    with file.open_text() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_LINE + 1), ""), 1):
            limits.check(len(line), _LONGEST_LINE, f"{file.name} has a line of more than {{}} characters")
            if not (content := line.strip().lstrip("\ufeff").removesuffix(",")):
                continue
            try:
                value = _DECODER.decode(content)
            except json.JSONDecodeError as error:
                if not line.endswith("\n"):
                    raise UnreadableError(f"it seems to have been cut off in line {number}") from None
                yield f"line {number} is not valid JSON ({error.msg.lower()})"
            else:
                yield from map(_flat_record, _unwrapped(value))


def _values(text: str) -> Iterator[Any]:
    """The records of a file's value, or of several values that follow one another, as saved pages do."""
    gap = re.compile(r"\s*")
    end = 0
    while (start := gap.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
                raise UnreadableError("its JSON stops short; it seems to have been cut off") from None
            raise UnreadableError(f"it is not valid JSON: {error.msg.lower()} in line {error.lineno}") from None
        yield from _records(value)


def _records(value: Any) -> list[Any]:
    """The records in any of the usual arrangements: a list, an envelope, by column, or by id."""
    if isinstance(value, list):
        if value and isinstance(value[0], list) and roles_in(map(str, value[0])):
            return _records({"columns": value[0], "data": value[1:]})
        return [record for each in value for record in _unwrapped(each)]
    if not isinstance(value, dict):
        raise UnreadableError("it holds a single value, not records")
    if _is_work(value):
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(rows := value.get("data"), list):
        names = [str(name) for name in value["columns"]]
        return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in rows]
    if _has_text(value) and all(isinstance(each, list | dict) for each in value.values()) and not _lists(value):
        columns = {name: each if isinstance(each, dict) else dict(enumerate(each)) for name, each in value.items()}
        keys = dict.fromkeys(key for column in columns.values() for key in column)
        return [{name: column.get(key) for name, column in columns.items()} for key in keys]
    if value and all(_has_text(each) and not _lists(each) for each in value.values()):
        return [{"id": key} | record for key, record in value.items()]
    lists = _lists(value)
    if texts := [each for each in lists if _has_text(each[0])]:
        return max(texts, key=len)
    return [value] if _has_text(value) or not lists else max(lists, key=len)


def _unwrapped(value: Any) -> list[Any]:
    """The works on a page of OpenAlex's results, or else the value itself."""
    is_page = isinstance(value, dict) and isinstance(value.get("results"), list) and not _has_text(value)
    return value["results"] if is_page else [value]


def _lists(value: dict[str, Any]) -> list[list[Any]]:
    """The lists of objects in an envelope."""
    inner = [each for part in value.values() for each in (part.values() if isinstance(part, dict) else [part])]
    return [each for each in inner if isinstance(each, list) and each and isinstance(each[0], dict)]


def _has_text(value: Any) -> bool:
    return isinstance(value, dict) and bool(roles_in(value) & {"title", "text"})


def _is_work(value: dict[str, Any]) -> bool:
    """One paper, whose lists of authors, topics and references are not records."""
    return "abstract_inverted_index" in value or (_has_text(value) and bool(roles_in(value) & {"doi"}))
