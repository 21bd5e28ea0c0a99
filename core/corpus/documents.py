"""The text of one document: plain text, Markdown, HTML, Word or PDF. Paragraphs are a blank line apart."""

import io
import logging
import re

from textstrata.core.corpus import limits
from textstrata.core.corpus.files import File, UnreadableError, checked_zip

_BLOCKS = "p div h1 h2 h3 h4 h5 h6 li tr blockquote pre section article dt dd figcaption caption table ul ol hr"
_NOT_TEXT = "//head|//script|//style|//noscript|//template|//svg|//nav|//*[@hidden]|/html/body/header|/html/body/footer"


def document_text(file: File, format: str) -> str:
    if format == "Word":
        text = _word(file)
    elif format == "PDF":
        text = _pdf(file)
    else:
        markup = 1 if format == "Text" else 10
        text = file.head(markup * limits.TEXT_CHARACTERS + 1)
        limits.check(len(text), markup * limits.TEXT_CHARACTERS, f"{file.name} has more than {{}} characters")
        text = _html(text) if format == "HTML" else _markdown(text) if format == "Markdown" else text
    if not text.strip():
        raise UnreadableError("it has no text")
    return text


def _markdown(source: str) -> str:
    from markdown_it import MarkdownIt

    body = re.sub(r"\A---\n\w+:.*?\n---\n", "", source, flags=re.DOTALL)  # front matter
    # An indented paragraph in a reading text is a paragraph, not code.
    return _html(MarkdownIt().enable("table").disable("code").render(body))


def _html(source: str) -> str:
    from lxml import etree, html

    try:
        page = html.document_fromstring(source.encode(), html.HTMLParser(encoding="utf-8", huge_tree=True))
    except etree.ParserError:  # nothing but comments or white space
        return ""
    for element in page.xpath(_NOT_TEXT):
        if element.getparent() is not None:
            element.drop_tree()
    breaks = dict.fromkeys(_BLOCKS.split(), "\u2029") | {"br": "\u2028", "td": " ", "th": " "}
    pieces = []
    for event, element in etree.iterwalk(page, events=("start", "end", "comment", "pi")):
        pieces += [breaks.get(element.tag, ""), (element.text if event == "start" else element.tail) or ""]
    paragraphs = [[" ".join(line.split()) for line in each.split("\u2028")] for each in "".join(pieces).split("\u2029")]
    return "\n\n".join("\n".join(filter(None, lines)) for lines in paragraphs if any(lines))


def _word(file: File) -> str:
    import docx

    content = io.BytesIO(file.read())
    checked_zip(content, file.name, file.size)
    # By XPath, because `Document.paragraphs` leaves out tables, content controls and tracked insertions.
    body = docx.Document(content).element.body
    runs = "./w:r|./*[not(self::w:del or self::w:moveFrom)]//w:r[not(ancestor::w:txbxContent)]"
    paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]")
    texts = ("".join(run.text for run in paragraph.xpath(runs)).strip() for paragraph in paragraphs)
    return "\n\n".join(filter(None, texts))


def _pdf(file: File) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it warns of harmless flaws in most real files
    pages, length = [], 0
    try:
        for page in pypdf.PdfReader(io.BytesIO(file.read())).pages:
            pages.append(re.sub(r"\A\s*\d{1,4}\s*\n|\n\s*\d{1,4}\s*\Z", "", page.extract_text()).strip())
            length += len(pages[-1])
            limits.check(length, limits.TEXT_CHARACTERS, f"{file.name} has more than {{}} characters")
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise UnreadableError("it is encrypted; save a copy without a password") from None
    text = "\n".join(pages).translate({0xFB00 + at: each for at, each in enumerate(("ff", "fi", "fl", "ffi", "ffl"))})
    if not any(map(str.isalpha, text)):
        raise UnreadableError("it has no text, so it is probably a scan; run text recognition (OCR) on it first")
    return re.sub(r"(?<=[a-z])[-\xad]\n(?=[a-z])", "", text)
