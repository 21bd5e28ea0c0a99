import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from textstrata.core.errors import StorageError
from textstrata.core.storage import atomic, read_arrays, read_json, sweep, write_arrays, write_json

# Dies without clearing up, as a killed process does, at the nth call that makes a write last or moves it into place.
DYING_WRITER = """
import os, sys
from pathlib import Path
from textstrata.core.storage import atomic

left = int(sys.argv[2])

def dying(call):
    def wrapped(*arguments):
        global left
        if (left := left - 1) < 0:
            os._exit(9)
        return call(*arguments)
    return wrapped

os.fsync, os.rename, os.replace = map(dying, (os.fsync, os.rename, os.replace))
with atomic(Path(sys.argv[1])) as scratch:
    scratch.mkdir()
    (scratch / "file").write_text("new")
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "file").write_text("old")
    return tmp_path / "folder"


@pytest.mark.parametrize(("calls", "content"), [(0, "old"), (1, "old"), (2, "old"), (3, "new")])
def test_a_killed_writer_leaves_the_old_or_the_new_and_is_swept_up(folder, calls, content):
    died = subprocess.run([sys.executable, "-c", DYING_WRITER, folder, str(calls)]).returncode
    sweep(folder.parent)
    assert (bool(died), (folder / "file").read_text()) == (content == "old", content)
    assert list(folder.parent.iterdir()) == [folder]


def test_a_failed_swap_puts_the_old_folder_back(folder, monkeypatch):
    def fail(*_):
        raise OSError(5, "Input/output error")

    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises(StorageError, match="could not be saved"), atomic(folder) as scratch:
        scratch.mkdir()
    assert (folder / "file").read_text() == "old" and list(folder.parent.iterdir()) == [folder]


def test_a_live_writer_is_not_swept(tmp_path):
    with atomic(tmp_path / "file") as scratch:
        scratch.write_text("new")
        sweep(tmp_path)
    assert (tmp_path / "file").read_text() == "new"


def test_another_format_version_is_refused(tmp_path):
    write_json(tmp_path / "a.json", {"é": 1}, version=2)
    assert read_json(tmp_path / "a.json", version=2) == {"é": 1}
    with pytest.raises(StorageError, match="has format 2"):
        read_json(tmp_path / "a.json", version=1)


def test_arrays_open_read_only_and_damage_or_a_pickle_is_refused(tmp_path):
    write_arrays(tmp_path / "a", {"x": np.arange(100)}, {"n": 1}, version=1)
    arrays, details = read_arrays(tmp_path / "a", version=1)
    assert (arrays["x"].sum(), arrays["x"].flags.writeable, details) == (4950, False, {"n": 1})
    del arrays
    path = tmp_path / "a" / "x.npy"
    for spoil in (lambda: path.write_bytes(path.read_bytes()[:200]), lambda: np.save(path, np.array([{}]))):
        spoil()
        with pytest.raises(StorageError, match="damaged"):
            read_arrays(tmp_path / "a", version=1)
