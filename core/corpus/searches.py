"""Paging through arXiv's and OpenAlex's search results."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from xml.etree import ElementTree

from textstrata.core.corpus.json_records import from_inverted_index
from textstrata.core.corpus.network import ARXIV, OPENALEX, DownloadError, PassingFault

ARXIV_PAGE = 1000  # half of what is allowed, because full pages often time out
OPENALEX_PAGE = 100
_OPERATORS = ("AND", "OR", "ANDNOT")
_OPENALEX_FIELDS = "id,doi,display_name,publication_year,abstract_inverted_index"

Report = Callable[[str], None]


@dataclass(frozen=True)
class Page:
    """`total` is how many records the whole search has."""

    records: list[dict[str, str]]
    total: int
    cursor: str = ""


def arxiv_query(query: str) -> str:
    """Plain words must all occur. A query in arXiv's own syntax, such as `cat:cs.CL AND ti:parsing`, goes as typed."""
    if re.search(r"\b(ti|au|abs|co|jr|cat|rn|id|all|submittedDate|lastUpdatedDate):", query):
        return query
    parts: list[str] = []
    for term in re.findall(r'"[^"]+"|[()]|[^\s"():]+', re.sub(r"\b(AND )?NOT\b", "ANDNOT", query)):
        if parts and parts[-1] not in ("(", *_OPERATORS) and term not in (")", *_OPERATORS):
            parts.append("AND")
        parts.append(term if term in ("(", ")", *_OPERATORS) else f"all:{term}")
    return " ".join(parts).replace("( ", "(").replace(" )", ")")


def arxiv_pages(query: str, most: int, report: Report) -> Iterator[Page]:
    start, total = 0, most
    while start < min(most, total):
        asked = {"search_query": arxiv_query(query), "start": start, "max_results": min(ARXIV_PAGE, most - start)}
        page = ARXIV.get("/api/query", asked, partial(_arxiv_page, start), report)  # type: ignore[arg-type]
        yield page
        start, total = start + len(page.records), page.total


def openalex_pages(query: str, most: int, api_key: str, report: Report) -> Iterator[Page]:
    cursor, count = "*", 0
    while cursor and count < most:
        asked: dict[str, str | int] = {"search": query, "select": _OPENALEX_FIELDS, "per_page": OPENALEX_PAGE}
        asked |= {"cursor": cursor, **({"api_key": api_key} if api_key else {})}
        page = OPENALEX.get("/works", asked, partial(_openalex_page, api_key), report)
        yield page
        cursor, count = page.cursor if page.records else "", count + len(page.records)


def _arxiv_page(start: int, status: int, body: bytes) -> Page:
    try:
        feed = ElementTree.fromstring(body)
        total = int(feed.findtext("{*}totalResults", ""))
    except (ElementTree.ParseError, ValueError):
        if status != 200:
            raise DownloadError(f"arXiv refused the search (HTTP {status}).") from None
        raise PassingFault("sent something other than results") from None  # such as a bare "Rate exceeded."
    names = {"id": "id", "title": "title", "abstract": "summary", "year": "published", "doi": "doi"}
    records = [
        {name: " ".join(entry.findtext(f"{{*}}{tag}", "").split()) for name, tag in names.items()}
        for entry in feed.iterfind("{*}entry")
    ]
    if status != 200 or (records and "/api/errors" in records[0]["id"]):
        raise DownloadError(f"arXiv refused the search: {records[0]['abstract'][:200] if records else status}.")
    if not records and (start or total):
        raise PassingFault("sent an empty page")  # which it does now and then in the midst of results
    return Page([each | {"id": re.sub(r".*/abs/|v\d+$", "", each["id"])} for each in records], total)


def _openalex_page(api_key: str, status: int, body: bytes) -> Page:
    try:
        answer = json.loads(body)
        if status == 200:
            records = [
                {
                    "id": work["id"].rpartition("/")[2],
                    "title": work.get("display_name") or "",
                    "abstract": from_inverted_index(work.get("abstract_inverted_index")),
                    "year": str(work.get("publication_year") or ""),
                    "doi": work.get("doi") or "",
                }
                for work in answer["results"]
            ]
            return Page(records, int(answer["meta"]["count"]), answer["meta"].get("next_cursor") or "")
        cause = str(answer.get("message") or answer["error"])
    except (ValueError, KeyError, TypeError, AttributeError):
        if status == 200:
            raise PassingFault("sent something other than results") from None
        cause = f"HTTP {status}"
    if status == 401:
        raise DownloadError("OpenAlex needs a valid key, which is free at openalex.org/settings/api.")
    raise DownloadError(f"OpenAlex refused the search: {(cause.replace(api_key, '…') if api_key else cause)[:200]}")
