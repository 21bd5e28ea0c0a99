"""Real corpora, fetched only when the user asks for one."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.network import GITHUB, DownloadError, PassingFault
from textstrata.core.corpus.offers import DEFAULT_RECORDS, OFFERS
from textstrata.core.corpus.reading import Reading, Upload, read
from textstrata.core.corpus.searches import Page, arxiv_pages, openalex_pages
from textstrata.core.errors import InputError
from textstrata.core.progress import Progress, silent

CLEAR_BANDS = 5
_BRACKETS = {"-LRB- ": "(", " -RRB-": ")", "-LSB- ": "[", " -RSB-": "]"}


@dataclass(frozen=True)
class Pinned:
    """One file at one commit, and how it becomes a corpus."""

    path: str
    size: int
    sha256: str
    prepare: Callable[[Upload], Reading]


def download(
    name: str, query: str = "", *, records: int = DEFAULT_RECORDS, api_key: str = "", progress: Progress = silent
) -> Reading:
    """Fetch one of the OFFERS. "arxiv" and "openalex" take a query, and give at most `records` records.

    A search that fails midway returns what had arrived, with a note that says so.
    """
    if name not in OFFERS:
        raise InputError(f"There is no corpus {name!r} to download. There are {', '.join(OFFERS)}.")
    offer, query = OFFERS[name], " ".join(query.split())
    if name in PINNED:
        if query:
            raise InputError(f"{offer.title} is a fixed corpus, and takes no search.")
        reading = PINNED[name].prepare(_fetch(PINNED[name], offer.title, progress))
    else:
        if not re.search(r"\w", query):
            raise InputError(f"Say what to search {offer.title} for.")
        if not 1 <= records <= offer.most_records:
            raise InputError(f"{offer.title} gives from 1 to {offer.most_records:,} records, not {records:,}.")
        reading = _search(name, query, records, api_key.strip(), progress)
    title = f"{offer.title}: {query[:80]}" if query else offer.title
    return replace(reading, corpus=Corpus(reading.corpus.table, title, f"{offer.credit} {offer.licence}"), files=())


def _fetch(pinned: Pinned, title: str, progress: Progress) -> Upload:
    def checked(status: int, body: bytes) -> bytes:
        if status != 200:
            raise DownloadError(f"{title} is no longer at its address (HTTP {status}).")
        if len(body) < pinned.size:
            raise PassingFault("sent less than the whole file")
        if hashlib.sha256(body).hexdigest() != pinned.sha256:
            raise DownloadError(f"What arrived is not {title} as published: its checksum differs. Nothing was kept.")
        return body

    def arrived(count: int) -> None:
        progress(min(count / pinned.size, 1), f"Downloading {title}")

    arrived(0)
    body = GITHUB.get(pinned.path, {}, checked, lambda activity: progress(0, activity), arrived)
    return Upload(pinned.path.rpartition("/")[2], body)


def _search(name: str, query: str, most: int, api_key: str, progress: Progress) -> Reading:
    title, found, total, notes = OFFERS[name].title, dict[str, dict[str, str]](), most, []

    def report(activity: str) -> None:
        progress(min(len(found) / max(min(most, total), 1), 1), activity)

    report(f"Searching {title}")
    pages: Iterator[Page]
    pages = arxiv_pages(query, most, report) if name == "arxiv" else openalex_pages(query, most, api_key, report)
    try:
        for page in pages:
            found |= {record["id"]: record for record in page.records}  # pages overlap when the index shifts
            total = page.total
            report(f"Fetched {min(len(found), most):,} of {min(most, total):,} records from {title}")
    except DownloadError as error:
        if not found:
            raise
        notes.append(f"The download stopped early, and what had arrived was kept. {error}")
    if not found:
        raise DownloadError(f"{title} found nothing for “{query}”.")
    kept = list(found.values())[:most]
    if total > len(kept):
        notes.append(f"These are the first {len(kept):,} of {total:,} results.")
    reading = read(Upload(f"{name}.jsonl", "".join(json.dumps(record) + "\n" for record in kept).encode()))
    return replace(reading, notes=(*notes, *reading.notes))


def _cefr(file: Upload) -> Reading:
    """A tokeniser's bracket codes occur only from B1 up, so they would give the level away."""
    reading = read(file)
    records = []
    for number, record in enumerate(reading.corpus.table.to_pylist(), 1):
        text = record["text"]
        for code, bracket in _BRACKETS.items():
            text = text.replace(code, bracket).replace(code.strip(), bracket)
        records.append(record | {"id": f"cefr-{number}", "title": " ".join(text.split()[:8]), "text": text})
    return replace(reading, corpus=Corpus.from_records(records))


def _clear(file: Upload) -> Reading:
    """CLEAR has a continuous score of ease, which is cut into equal bands."""
    corpus = read(file, level_column="BT_easiness").corpus
    ease = np.array(corpus.column("level"), float)
    bands = np.argsort(np.argsort(-ease, kind="stable")) * CLEAR_BANDS // len(corpus) + 1
    records = zip(corpus.table.to_pylist(), bands.tolist(), strict=True)
    note = f"The levels are {CLEAR_BANDS} equal bands of CLEAR's easiness score, from 1 (easiest) up."
    return Reading(Corpus.from_records(record | {"level": band} for record, band in records), (note,))


PINNED = {
    "cefr": Pinned(
        "/AMontgomerie/CEFR-English-Level-Predictor/2f6050c37cdb3ed15c2d2d38b9eb11374a03fcb6/data/cefr_leveled_texts.csv",
        3_658_342,
        "4bbff6a5c4ad673e17ee5c31c9a3010de972daed033b767d41b5e3cb9896021b",
        _cefr,
    ),
    "clear": Pinned(
        "/scrosseye/CLEAR-Corpus/dbf1cf0df30bf6be8b0691d2c078b75043ca6199/CLEAR_corpus_final.xlsx",
        3_349_179,
        "e87a19a29c12a441e0c4f11a4e49897ff24ac7dff240ee7397283a050a902cc7",
        _clear,
    ),
}
