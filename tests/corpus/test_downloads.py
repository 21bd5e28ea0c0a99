"""Downloads, against a loopback server alone."""

import hashlib
import json
import socket
import traceback
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from textstrata.cli import main
from textstrata.core.corpus import downloads, network, searches
from textstrata.core.corpus.downloads import download
from textstrata.core.corpus.network import DownloadError
from textstrata.core.corpus.reading import read
from textstrata.core.errors import InputError

pytestmark = pytest.mark.usefixtures("server")
CEFR = "text,label\n\ufeffIt is -LRB- quite -RRB- small.,B1\nA cat sat.,A1\n".encode()
KEY = "not-a-real-key"


@pytest.fixture
def small_cefr(monkeypatch):
    pinned = replace(downloads.PINNED["cefr"], size=len(CEFR), sha256=hashlib.sha256(CEFR).hexdigest())
    monkeypatch.setitem(downloads.PINNED, "cefr", pinned)


def feed(numbers, total, address="http://arxiv.org/abs/2401.{:05}v2"):
    entries = "".join(
        f"<entry><id>{address.format(n)}</id><title>Paper\n  {n}</title><summary> On\n{n}. </summary>"
        "<published>2024-01-02T00:00:00Z</published></entry>"
        for n in numbers
    )
    spaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/"'
    return 200, f"<feed {spaces}><title>Query</title><o:totalResults>{total}</o:totalResults>{entries}</feed>".encode()


def works(numbers, cursor, total=500):
    results = [
        {"id": f"https://openalex.org/W{n}", "display_name": f"W {n}", "abstract_inverted_index": {"b": [1], "a": [0]}}
        for n in numbers
    ]
    return 200, json.dumps({"meta": {"count": total, "next_cursor": cursor}, "results": results}).encode()


def gaps(server):
    return [second.at - first.at for first, second in pairwise(server.requests)]


def test_the_real_files_pass_their_checksums(server, shared):
    server.answers = [
        (200, (shared / "downloads" / name).read_bytes())
        for name in ("cefr_leveled_texts.csv", "CLEAR_corpus_final.xlsx")
    ]
    cefr, clear = download("cefr").corpus, download("clear").corpus
    assert (len(cefr), len(set(cefr.column("level")))) == (1494, 6)
    assert not any(mark in text for text in cefr.column("text") for mark in ("\ufeff", "RB-", "SB-"))
    assert Counter(clear.column("level")) == {"1": 945, "2": 945, "3": 945, "4": 945, "5": 944}
    lengths = {band: [] for band in "15"}
    for band, text in zip(clear.column("level"), clear.column("text"), strict=True):
        lengths.get(band, []).append(len(text) / len(text.split()))
    assert sum(lengths["1"]) < sum(lengths["5"]) and "non-commercial" in clear.credit


@pytest.mark.parametrize(
    "fault",
    [
        (503, b""),
        (429, b"", {"Retry-After": "soon"}),
        (None, b""),
        (200, CEFR[:9], {"Content-Length": len(CEFR)}),
        (200, CEFR[:9]),
    ],
    ids=["server fault", "too many requests", "no answer", "interrupted", "short"],
)
def test_a_passing_fault_is_tried_again(server, small_cefr, fault):
    server.answers, shares = [fault, (200, CEFR)], []
    corpus = download("cefr", progress=lambda share, _: shares.append(share)).corpus
    assert corpus.column("text") == ["It is (quite) small.", "A cat sat."] and "MIT" in corpus.credit
    assert gaps(server) == [1] and shares[-1] == 1


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        ((200, CEFR.replace(b"cat", b"dog")), "checksum", 1),
        ((404, b""), "404", 1),
        ((500, b""), "5 times", 5),
        ((429, b"", {"Retry-After": 7200}), "2.0 hours", 1),
    ],
)
def test_a_lasting_fault_is_named(server, small_cefr, answer, cause, requests):
    server.answers = [answer]
    with pytest.raises(DownloadError, match=cause):
        download("cefr")
    assert len(server.requests) == requests


def test_arxiv_is_paged_politely_through_short_empty_and_throttled_pages(server, monkeypatch):
    monkeypatch.setattr(searches, "ARXIV_PAGE", 3)
    throttled = [(429, b"", {"Retry-After": 20}), (200, b"Rate exceeded.")]
    server.answers = [feed([0, 1, 2], 99), feed([], 99), feed([3, 4], 99), *throttled, feed([4, 5], 99)]
    reading = download("arxiv", 'graph "neural network"', records=7)
    assert [(each.query["start"], each.query["max_results"]) for each in server.requests] == (
        [("0", "3")] + [("3", "3")] * 2 + [("5", "2")] * 3
    )
    assert server.requests[0].query["search_query"] == 'all:graph AND all:"neural network"'
    assert gaps(server) == [3, 3, 3, 20, 3]
    assert reading.corpus.column("id") == [f"2401.0000{n}" for n in range(6)]
    assert reading.corpus.record(0).items() >= {"title": "Paper 0", "text": "On 0.", "year": 2024}.items()


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ("cat:cs.CL AND ti:parsing", "cat:cs.CL AND ti:parsing"),
        ("cats OR dogs", "all:cats OR all:dogs"),
        ("(cats OR dogs) food NOT fish", "(all:cats OR all:dogs) AND all:food ANDNOT all:fish"),
    ],
)
def test_arxivs_own_syntax_is_kept(query, sent):
    assert searches.arxiv_query(query) == sent


@pytest.mark.parametrize(
    ("answer", "cause"), [(feed([], 0), "found nothing"), (feed([1], 1, "http://arxiv.org/api/errors#{}"), "refused")]
)
def test_arxiv_without_results(server, answer, cause):
    server.answers = [answer]
    with pytest.raises(DownloadError, match=cause):
        download("arxiv", "x")


@pytest.mark.parametrize("last", [works([], "again"), works([], None), works([1], None)])
def test_openalex_follows_its_cursor_to_the_end(server, last):
    server.answers = [works([0, 1], "next", 2), (403, b""), last]
    reading = download("openalex", "cats & dogs", api_key=KEY)
    assert [each.query["cursor"] for each in server.requests] == ["*", "next", "next"]
    assert server.requests[0].query.items() >= {"search": "cats & dogs", "api_key": KEY, "per_page": "100"}.items()
    assert (reading.corpus.column("id"), reading.corpus.column("text")) == (["W0", "W1"], ["a b"] * 2)
    assert KEY not in repr((reading.corpus.name, reading.corpus.credit, reading.notes))


def test_a_search_stops_at_the_number_asked_for_or_keeps_what_arrived(server):
    server.answers = [works(range(100), "next"), works(range(100), "next"), (429, b"", {"Retry-After": 9000})]
    assert (len(download("openalex", "x", records=30).corpus), len(server.requests)) == (30, 1)
    reading = download("openalex", "x")
    assert len(reading.corpus) == 100 and "stopped early" in reading.notes[0]


def test_offline_is_said_plainly_and_no_message_holds_the_key(server, monkeypatch):
    server.answers = [(400, json.dumps({"message": f"Bad filter for {KEY}"}).encode())]
    with pytest.raises(DownloadError, match="Bad filter") as refused:
        download("openalex", "x", api_key=KEY)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv(network.OPENALEX.variable, f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(DownloadError, match="offline") as offline:
            download("openalex", "x", api_key=KEY)
    assert KEY not in "".join(traceback.format_exception(refused.value) + traceback.format_exception(offline.value))


@pytest.mark.parametrize(
    ("name", "query", "records"), [("x", "", 1), ("arxiv", " ", 1), ("arxiv", "a", 30_001), ("cefr", "a", 1)]
)
def test_a_bad_request_is_refused_before_the_network_is_used(server, name, query, records):
    with pytest.raises(InputError):
        download(name, query, records=records)
    assert not server.requests


def test_the_command_shows_the_licence_and_writes_the_corpus(server, small_cefr, tmp_path, capsys):
    server.answers = [(200, CEFR)]
    main(["download", "cefr", "-o", str(tmp_path / "cefr.csv")])
    assert "MIT" in capsys.readouterr().err and read(tmp_path / "cefr.csv").corpus.column("level") == ["B1", "A1"]
