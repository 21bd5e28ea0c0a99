"""Small files and a loopback server for the readers' and downloads' tests."""

import io
import threading
import zipfile
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
import xlsxwriter

from textstrata.core.corpus import network
from textstrata.core.corpus.reading import Upload, read

SERVICES = (network.GITHUB, network.ARXIV, network.OPENALEX)


@pytest.fixture
def reading():
    """Read one file's content, given as text or bytes."""
    return lambda name, content, **options: read(
        Upload(name, content.encode() if isinstance(content, str) else content), **options
    )


@pytest.fixture
def rows(reading):
    """The named columns of each record in a file's content."""

    def of(name, content, *columns, **options):
        corpus = reading(name, content, **options).corpus
        return list(zip(*map(corpus.column, columns or ("title", "text")), strict=True))

    return of


@pytest.fixture
def workbook():
    def build(**sheets):
        sink = io.BytesIO()
        with xlsxwriter.Workbook(sink, {"in_memory": True}) as book:
            for name, table in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in table.items() if isinstance(table, dict) else enumerate(table):
                    sheet.write_row(number, 0, row)
        return sink.getvalue()

    return build


@pytest.fixture
def zipped():
    def build(files):
        sink = io.BytesIO()
        with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return sink.getvalue()

    return build


@pytest.fixture
def pdf():
    """A one-page PDF with these lines of text; with none, it is what a scan looks like to a text extractor."""

    def build(*lines):
        from pypdf import PdfWriter
        from pypdf.generic import DictionaryObject, NameObject, StreamObject

        def dictionary(**entries):
            return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

        writer, content, sink = PdfWriter(), StreamObject(), io.BytesIO()
        page = writer.add_blank_page(600, 800)
        font = dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
        content.set_data(f"BT /F1 12 Tf 50 700 Td {' '.join(f'({line}) Tj 0 -14 Td' for line in lines)} ET".encode())
        page.replace_contents(content)
        writer.write(sink)
        return sink.getvalue()

    return build


@dataclass
class Loopback:
    """Answers in turn from `answers`: (status, body) or (status, body, headers). Time passes only by sleeping."""

    answers: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    now: float = 0


@pytest.fixture
def server(monkeypatch):
    """Stands in for every download service."""
    state = Loopback()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            state.requests.append(
                SimpleNamespace(path=address.path, query=dict(parse_qsl(address.query)), at=state.now)
            )
            status, body, *headers = state.answers.pop(0) if len(state.answers) > 1 else state.answers[0]
            if status is None:
                return
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    def sleep(seconds):
        state.now += seconds

    monkeypatch.setattr(network, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: state.now))
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        for service in SERVICES:
            monkeypatch.setenv(service.variable, f"http://127.0.0.1:{http.server_port}")
            monkeypatch.setattr(service, "_free_at", 0)
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield state
        http.shutdown()
