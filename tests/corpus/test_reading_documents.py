"""Documents: loose, in folders and in zips."""

import io

import docx
import pytest

from textstrata.core.corpus.reading import Upload, read

TEXT = "The cat\n\nIt sat on the mat."


def word_file():
    document, sink = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Level A1"
    document.add_heading("The cat")
    paragraph = document.add_table(1, 1).cell(0, 0).paragraphs[0]
    paragraph.add_run("It s").bold = True
    paragraph.add_run("at on the mat.")
    document.save(sink)
    return sink.getvalue()


def levels(result):
    return dict(zip(result.corpus.column("id"), result.corpus.column("level"), strict=True))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cat.txt", TEXT.replace("\n", "\r\n").encode("utf-16")),
        ("cat.md", "---\nlevel: A1\n---\n# The cat\n\nIt *sat* on\nthe [mat](mat.html).![](a.png)"),
        (
            "cat.html",
            "<title>x</title><nav>Home</nav><h1>The cat</h1><script>1</script><p>It <b>s</b>at<!-- c --> on\n the mat.",
        ),
        ("cat.DOCX", word_file()),
    ],
    ids=["txt", "md", "html", "docx"],
)
def test_each_format_gives_the_same_text(rows, name, content):
    assert rows(name, content) == [("cat", TEXT)]


def test_pdf_without_its_hyphenation_and_page_number(rows, pdf):
    assert rows("cat.pdf", pdf("It sat on the car-", "pet.", "7")) == [("cat", "It sat on the carpet.")]


@pytest.mark.parametrize(
    "text", ["Title, text and level are words.\nSo is this, too.", "[Music]\nTY - a name", "1,2\n3,4"]
)
def test_prose_is_not_taken_for_a_table(rows, text):
    assert rows("a.txt", text) == [("a", text)]


FOLDER = {"A1/2.txt": "Two.", "A1/10.txt": "Ten.", "b2/2.md": "Other.", "unlabelled/x.txt": "New.", "y.txt": "Loose."}
CLUTTER = {".DS_Store": "x", "A1/~$2.docx": "x", "A1/photo.jpg": "x", "b2/empty.txt": "", "b2/old.doc": "x"}


def test_a_folder_its_zip_and_its_upload_agree(tmp_path, zipped):
    files = {f"texts/{name}": content for name, content in (FOLDER | CLUTTER).items()}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    folder = read(tmp_path / "texts")
    archive = read(Upload("a.zip", zipped(files | {"__MACOSX/texts/._y.txt": "x"})))
    upload = read([Upload(name, content.encode()) for name, content in files.items()])
    expected = {"y.txt": "", "A1/2.txt": "A1", "A1/10.txt": "A1", "b2/2.md": "b2", "unlabelled/x.txt": ""}
    assert list(levels(folder).items()) == list(expected.items())
    assert folder.corpus.digest == archive.corpus.digest and levels(upload) == expected
    for result in (folder, archive, upload):
        assert {each.file.rpartition("/")[2] for each in result.skipped} == {"photo.jpg", "empty.txt", "old.doc"}
    assert set(levels(read(tmp_path / "texts", level_column="")).values()) == {""}
    assert set(levels(read([tmp_path / "texts/A1", tmp_path / "texts/b2"])).values()) == {"A1", "b2"}


@pytest.mark.parametrize("pattern", ["{level}/{topic}/a.txt", "{topic}/{level}/a.txt"])
def test_the_level_is_the_folder_with_an_order(reading, zipped, pattern):
    files = {
        pattern.format(level=level, topic=topic): level + topic
        for level in ("easy", "hard")
        for topic in ("cats", "dogs")
    }
    corpus = reading("a.zip", zipped(files)).corpus
    assert corpus.column("level") == [text[:4] for text in corpus.column("text")]


@pytest.mark.parametrize(
    "listing",
    [
        "File name;Grade\na.txt;2\nB.TXT;10\ngone.txt;3\n",
        "story,colour\na,2\nb,10\ngone,3\n",
        "a.txt,2\nb.txt,10\ngone.txt,3\n",
        "Title,Level\na,2\nb,10\ngone,3\n",
        "path,level\nC:\\Users\\me\\set\\a.txt,2\n./set/b.txt,10\nset/gone.txt,3\n",
    ],
)
def test_levels_from_a_table_of_file_names(reading, zipped, listing):
    result = reading("a.zip", zipped({"set/a.txt": "A.", "set/b.txt": "B.", "set/c.txt": "C.", "levels.csv": listing}))
    assert levels(result) == {"a.txt": "2", "b.txt": "10", "c.txt": ""}
    assert ["gone" in each.reason for each in result.skipped] == [True]


def test_a_table_of_texts_beside_documents_is_merged(reading, zipped):
    result = reading("a.zip", zipped({"a.txt": "One.", "c.txt": "Three.", "t.csv": "title,text\na,One.\nb,Two.\n"}))
    assert (result.corpus.column("text"), result.duplicates) == (["One.", "Two.", "Three."], 1)


def test_paths_in_a_zip_are_only_names(reading, zipped, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert reading("a.zip", zipped({"../../a.txt": "One.", "/b.txt": "Two."})).corpus.column("id") == ["a.txt", "b.txt"]
    assert not list(tmp_path.iterdir())
