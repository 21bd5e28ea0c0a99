"""A killed process or a full disk, during an upload, a save or an index build: what was stored opens whole."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.reading import read_corpus
from textstrata.core.corpus.stored import save_corpus
from textstrata.core.corpus.tables import table_bytes
from textstrata.core.corpus.workspace import Workspace
from textstrata.core.taxonomy.index import build_index, open_index, save_index

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and resource limits")
OLD, NEW = (Corpus(samples.papers().table.slice(start, 150)) for start in (0, 150))
REFUSED = 3


@pytest.fixture
def interrupted(tmp_path):
    """Run a job on copies of `tmp_path / "before"`, and return each copy with whether the job was finished in it."""

    def run(job):
        (tmp_path / "new.csv").write_bytes(table_bytes(NEW.table, ".csv"))
        script = Path(__file__).with_name("interrupt.py")
        done = subprocess.run([sys.executable, script, job, tmp_path], capture_output=True, text=True, check=True)
        assert "Traceback" not in done.stderr, done.stderr
        statuses = json.loads(done.stdout)
        *cut_short, last = statuses
        assert statuses[last] == 0
        assert all(statuses[name] == REFUSED if "full" in name else statuses[name] < 0 for name in cut_short), statuses
        return [(tmp_path / name, name == last) for name in statuses]

    return run


def leftovers(home):
    return list(home.rglob("*.partial"))


def test_an_upload(tmp_path, interrupted):
    key = Workspace(tmp_path / "before").add(OLD).key
    for home, finished in interrupted("upload"):
        workspace = Workspace(home)
        stored = [workspace.open(entry.key).table for entry in workspace.entries() if entry.origin == "stored"]
        assert stored == [OLD.table, NEW.table][: 1 + finished], home.name
        assert workspace.add(OLD).key == key and not leftovers(home)


def test_a_save(tmp_path, interrupted):
    before = Workspace(tmp_path / "before").update("sample-passages", "labels", lambda _: {"levels": {"1": "A"}})
    for home, finished in interrupted("save"):
        labels = Workspace(home).update("sample-passages", "labels", dict)
        assert len(labels["levels"]) == 3000 if finished else labels == before, home.name
        assert not leftovers(home)


def test_an_index_built_over_another(tmp_path, interrupted):
    save_corpus(OLD, tmp_path / "before" / "index")
    save_index(build_index(OLD, jobs=1), tmp_path / "before" / "index" / "topics")
    for home, finished in interrupted("index"):
        corpus = read_corpus(home / "index")
        assert corpus.table == (NEW if finished else OLD).table, home.name
        assert len(open_index(corpus, home / "index" / "topics").refined) > 10
