import errno
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.stored import save_corpus
from textstrata.core.corpus.workspace import Workspace, new_visitor_id
from textstrata.core.errors import InputError, StorageError


def corpus(text="One.", name="Mine"):
    return Corpus.from_records([{"text": text}], name=name)


def stored(workspace):
    return {entry.key: entry for entry in workspace.entries() if entry.origin == "stored"}


@pytest.fixture
def workspace():
    return Workspace.default()


def test_the_same_content_is_the_same_entry_with_its_name_and_labels(workspace):
    key = workspace.add(corpus(), notes=("A note.",)).key
    workspace.update(key, "labels", lambda labels: labels | {"1": "A1", "format": "B1"})
    workspace.rename(key, "  New   name ")
    restarted = Workspace.default()
    assert (restarted.add(corpus(name="Again")).key, stored(restarted)[key].name) == (key, "New name")
    assert (restarted.load(key, "labels"), restarted.notes(key)) == ({"1": "A1", "format": "B1"}, ("A note.",))


def test_names_are_distinct(workspace):
    workspace.add(corpus("One."))
    second = workspace.add(corpus("Two."))
    assert second.name == "Mine (2)"
    for name in ("Mine", " ", "x" * 200):
        with pytest.raises(InputError):
            workspace.rename(second.key, name)


def test_deleting_leaves_nothing_of_that_corpus_and_all_of_another(workspace, home):
    gone, kept = workspace.add(corpus("Secret.")).key, workspace.add(corpus("Kept.")).key
    workspace.update(gone, "labels", lambda _: {"1": "Secret."})
    (workspace.cache_folder(gone) / "cached").write_text("Secret.")
    workspace.delete(gone)
    assert list(stored(workspace)) == [kept]
    assert not any(b"Secret." in path.read_bytes() for path in home.rglob("*") if path.is_file())
    with pytest.raises(InputError, match="deleted"):
        workspace.update(gone, "labels", dict)


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"format": 1, "data": 3}', '{"format": 2, "data": {}}'])
def test_damaged_or_newer_user_data_is_reported_and_left_untouched(workspace, home, damage):
    workspace.update("sample-papers", "edits", lambda _: {"a": 1})
    (path,) = home.rglob("edits.json")
    path.write_text(damage)
    with pytest.raises(StorageError, match=r"edits\.json"):
        workspace.update("sample-papers", "edits", lambda _: {"b": 2})
    assert path.read_text() == damage


@pytest.mark.parametrize("file", ["corpus.json", "texts.arrow", "details.arrow"])
def test_a_damaged_corpus_hides_no_other_and_adding_it_again_repairs_it(workspace, file):
    damaged, other = workspace.add(corpus("One.")).key, workspace.add(corpus("Two.")).key
    workspace.update(damaged, "labels", lambda _: {"1": "A1"})
    path = workspace.cache_folder(damaged) / file
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(StorageError, match="damaged"):
        workspace.open(damaged)
    assert set(stored(workspace)) == {damaged, other} and path.stat().st_size == 40
    workspace.add(corpus("One."))
    assert (workspace.open(damaged).column("text"), workspace.load(damaged, "labels")) == (["One."], {"1": "A1"})


def test_a_full_disk_loses_nothing(workspace, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    key = workspace.add(corpus()).key
    workspace.update(key, "labels", lambda _: {"1": "A1"})
    monkeypatch.setattr(os, "fsync", full)
    for write in (
        lambda: workspace.update(key, "labels", lambda _: {}),
        lambda: workspace.rename(key, "New"),
        lambda: workspace.add(corpus("Two.")),
    ):
        with pytest.raises(StorageError, match="No space left"):
            write()
    assert [entry.name for entry in stored(workspace).values()] == ["Mine"]
    assert workspace.load(key, "labels") == {"1": "A1"}


def test_a_corpus_can_be_deleted_to_make_room_on_a_full_disk(workspace, home, monkeypatch):
    def full(path, *_):
        raise OSError(errno.EEXIST if os.path.lexists(path) else errno.ENOSPC, "No space left on device")

    key = workspace.add(corpus()).key
    monkeypatch.setattr(os, "mkdir", full)
    workspace.delete(key)
    assert not list((home / "corpora").iterdir())


def test_updates_from_threads_and_processes_all_count(workspace):
    script = (
        "from textstrata.core.corpus.workspace import Workspace\n"
        "for _ in range(25): Workspace.default().update('sample-papers', 'edits', lambda d: {'n': d.get('n', 0) + 1})"
    )
    with ThreadPoolExecutor(6) as pool:
        jobs = [pool.submit(subprocess.run, [sys.executable, "-c", script], check=True) for _ in range(2)]
        jobs += [pool.submit(exec, script, {}) for _ in range(4)]
    assert [job.exception() for job in jobs] == [None] * 6
    assert workspace.load("sample-papers", "edits") == {"n": 150}


def test_visitors_reach_neither_each_others_data_nor_any_path(workspace, home):
    first_id = new_visitor_id()
    first, second = Workspace.for_visitor(first_id), Workspace.for_visitor(new_visitor_id())
    key, owners = first.add(corpus()).key, workspace.add(corpus("The owner's.")).key
    first.update("sample-papers", "edits", lambda _: {"a": 1})
    assert not stored(second) and second.load("sample-papers", "edits") == {}
    assert first.cache_folder("sample-passages") == second.cache_folder("sample-passages")
    actions = [second.open, second.delete, second.cache_folder, lambda key: second.load(key, "labels")]
    for foreign in (key, owners, f"../../{first_id}/corpora/{key}", str(first.cache_folder(key)), "library-..", ""):
        for action in actions:
            with pytest.raises(InputError, match="not in this workspace"):
                action(foreign)
    for invalid in ("", "..", f"../visitors/{first_id}", "a"):
        with pytest.raises(InputError):
            Workspace.for_visitor(invalid)
    assert [path.name for path in (home / "visitors").iterdir()] == [first_id]


@pytest.fixture
def library(tmp_path):
    for name in ("clear.csv", "clear.tsv", "my texts é.csv"):
        (tmp_path / name).write_text("text\nOne.\n")
    (tmp_path / "README.md").write_text("Not a corpus.")
    save_corpus(corpus(), tmp_path / "index")
    (tmp_path / "index" / "topics").mkdir()
    return tmp_path


def test_a_library_is_listed_with_safe_keys_and_is_read_only(library):
    workspace, before = Workspace.default(library), sorted(library.rglob("*"))
    keys = [entry.key for entry in workspace.entries() if entry.origin == "library"]
    assert (
        len(set(keys)) == 4 and "library-clear" in keys and all(re.fullmatch(r"[\w-]+", key, re.ASCII) for key in keys)
    )
    assert [workspace.open(key).column("text") for key in keys] == [["One."]] * 4
    assert workspace.cache_folder("library-index") == library / "index"
    assert workspace.update("library-index", "labels", lambda _: {"1": "A1"}) == workspace.load(
        "library-index", "labels"
    )
    for key in ("library-index", "sample-papers"):
        with pytest.raises(InputError, match="read-only"):
            workspace.delete(key)
    assert sorted(library.rglob("*")) == before


def test_a_library_file_is_read_again_only_if_it_changes_or_its_copy_is_damaged(library):
    workspace = Workspace.default(library)

    def opened():
        reports = []
        return workspace.open("library-clear", lambda *report: reports.append(report)).column("text"), bool(reports)

    assert [opened(), opened()] == [(["One."], True), (["One."], False)]
    cache = workspace.cache_folder("library-clear")
    next(cache.rglob("texts.arrow")).write_bytes(b"damaged")
    assert opened() == (["One."], True)
    (library / "clear.csv").write_text("text\nChanged.\n")
    assert opened() == (["Changed."], True)
    assert workspace.cache_folder("library-clear") != cache and not cache.exists()
