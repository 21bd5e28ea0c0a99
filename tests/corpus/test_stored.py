"""The corpus, its digest and its stored form."""

import errno
from dataclasses import replace

import pyarrow as pa
import pytest

from textstrata.core.corpus import delimited, samples
from textstrata.core.corpus.model import Corpus, Digest
from textstrata.core.corpus.reading import Upload, read, read_into
from textstrata.core.corpus.stored import is_stored, open_corpus, save_corpus
from textstrata.core.corpus.suitability import suits_levels, suits_taxonomy
from textstrata.core.errors import InputError, StorageError

CORPUS = Corpus.from_records([{"text": "ab", "year": 2020}, {"text": "c", "level": "é"}], name="Mine", credit="Me")


def test_the_digest_depends_on_the_content_alone():
    pieces = pa.concat_tables([CORPUS.table.slice(0, 1), CORPUS.table.slice(1)])
    assert Corpus(pieces, name="Other").digest == CORPUS.digest
    others = [
        [{"text": "a", "year": 2020}, {"text": "bc", "level": "é"}],
        [{"text": "ab"}, {"text": "c", "level": "é"}],
    ]
    assert len({CORPUS.digest, *(Corpus.from_records(records).digest for records in others)}) == 3


def test_a_stored_corpus_opens_whole_and_is_not_hashed_again(tmp_path, monkeypatch):
    save_corpus(CORPUS, tmp_path / "c")
    opened = open_corpus(tmp_path / "c")
    assert (opened.table, opened.name, opened.credit) == (CORPUS.table, "Mine", "Me")
    assert replace(opened, table=opened.table.slice(1)).digest != CORPUS.digest
    monkeypatch.delattr(Digest, "update")
    assert opened.digest == read(tmp_path / "c").corpus.digest == CORPUS.digest


def test_a_folder_with_other_things_in_it_is_never_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(StorageError, match="not a stored corpus"):
        save_corpus(CORPUS, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"] and not is_stored(tmp_path)


def test_a_file_kept_inside_a_stored_corpus_is_not_replaced_with_it(tmp_path):
    save_corpus(CORPUS, tmp_path / "c")
    (tmp_path / "c" / "tree.csv").write_text("mine")
    with pytest.raises(StorageError, match=r"also holds tree\.csv"):
        save_corpus(CORPUS, tmp_path / "c")
    assert (tmp_path / "c" / "tree.csv").read_text() == "mine"


@pytest.mark.parametrize("files", [1, 2])
def test_streaming_to_disk_gives_what_reading_gives(tmp_path, monkeypatch, files):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 200)
    lines = [f"{n % 50},T{n},<i>Text</i> {n},{'bB'[n % 2]}1,20{n % 30:02}\n" for n in range(150)]
    sources = [
        Upload(f"{n}.csv", "".join(["id,title,text,level,year\n", *lines[50 * n : 50 * n + 100]]).encode())
        for n in range(files)
    ]
    streamed, whole = read_into(sources, tmp_path / "c"), read(sources)
    assert len(whole.corpus) == 50 + 50 * files
    assert (streamed.corpus.table, streamed.notes) == (whole.corpus.table, whole.notes)
    assert streamed.corpus.digest == whole.corpus.digest


def test_a_repeat_far_from_its_twin_is_found_when_streaming(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 50)
    opening = "The same long opening, " * 5
    content = "text\n" + "".join(f"{opening}{n % 30:02}\n" for n in range(32))
    assert read_into(Upload("a.csv", content.encode()), tmp_path / "c").repeats == 2


def test_a_failed_reading_or_a_full_disk_leaves_the_stored_corpus(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_corpus(CORPUS, tmp_path / "c")
    with pytest.raises(InputError, match="cut off"):
        read_into(Upload("a.csv", b'text\nOne.\n"Tw'), tmp_path / "c")
    monkeypatch.setattr(pa.RecordBatchFileWriter, "write_table", full)
    with pytest.raises(StorageError, match="No space left"):
        read_into(Upload("a.csv", b"text\nOne.\n"), tmp_path / "c")
    assert open_corpus(tmp_path / "c").table == CORPUS.table and len(list(tmp_path.iterdir())) == 1


def test_suitability():
    def suits(corpus):
        return suits_levels(corpus), suits_taxonomy(corpus)

    def many(**record):
        return Corpus.from_records([record] * 150)

    assert (suits(samples.passages()), suits(samples.papers())) == ((True, False), (False, True))
    assert suits(many(title="On graph partitioning")) == (False, True)
    assert suits(many(text="A text with no level or year.")) == (True, True)
    assert suits(many(text="我爱吃米饭。")) == (True, False)
