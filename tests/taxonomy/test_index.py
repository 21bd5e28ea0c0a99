"""The index is the same however it is built, and survives storage."""

import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.stored import open_corpus, save_corpus
from textstrata.core.errors import InputError, StorageError
from textstrata.core.taxonomy.association import cooccurrence
from textstrata.core.taxonomy.index import arrays_of, build_index, index_for, open_index, save_index
from textstrata.core.taxonomy.mining import counting, workers


@pytest.fixture(scope="module")
def corpus():
    acronyms = [
        {"id": f"extra {number}", "title": f"Dense {long}", "text": f"We use {long} (GP) and dense GPs. A GP is good."}
        for number, long in enumerate(["Gaussian process"] * 7 + ["Gaussian Processes", "genetic programming"])
    ]
    return Corpus.from_records(samples.papers().table.slice(0, 700).to_pylist() + acronyms)


@pytest.fixture(scope="module")
def index(corpus):
    return build_index(corpus, jobs=1)


def assert_same(one, other):
    ours, theirs = arrays_of(one), arrays_of(other)
    assert len(one.refined) > 50
    assert [name for name in ours if not np.array_equal(ours[name], theirs[name])] == []


@pytest.mark.parametrize(("jobs", "shard_size"), [(2, 100), (3, 7)])
def test_jobs_and_shards_change_nothing(corpus, index, jobs, shard_size, monkeypatch):
    monkeypatch.setattr(counting, "MERGE_AT", 500)
    assert_same(index, build_index(corpus, jobs=jobs, shard_size=shard_size))


def test_row_order_changes_nothing(corpus, index):
    order = np.random.default_rng(0).permutation(len(corpus))
    shuffled = build_index(Corpus(corpus.table.take(order)), shard_size=90)
    ours, theirs = arrays_of(index), arrays_of(shuffled)
    by_row = ("words_of.", "topics_of.", "documents_of.values", "titles_of.values")
    assert all(np.array_equal(ours[name], theirs[name]) for name in ours if not any(part in name for part in by_row))
    assert all(map(np.array_equal, index.words_of.take(np.array(order)), shuffled.words_of))
    for method in ("published", "refined"):
        assert (index.topics(method).by_document[order] != shuffled.topics(method).by_document).nnz == 0


def test_a_saved_index_reopens_read_only_and_without_numba(corpus, index, tmp_path):
    save_index(index, tmp_path / "topics")
    reopened = open_index(corpus, tmp_path / "topics")
    assert_same(index, reopened)
    assert not reopened.refined.documents.indices.flags.writeable
    assert (cooccurrence(reopened.refined, range(20)) != cooccurrence(index.refined, range(20))).nnz == 0
    check = "import sys; from textstrata.core.taxonomy import association, index; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"


@pytest.mark.parametrize("damage", ["truncated", "missing", "manifest", "mixed up", "other corpus"])
def test_a_damaged_index_is_rebuilt(corpus, index, tmp_path, damage):
    folder = tmp_path / "topics"
    save_index(build_index(Corpus(corpus.table.slice(0, 50))) if damage == "other corpus" else index, folder)
    victim = folder / "refined.topics_of.values.npy"
    if damage == "truncated":
        os.truncate(victim, 200)
    elif damage == "missing":
        victim.unlink()
    elif damage == "manifest":
        (folder / "manifest.json").write_text("{")
    elif damage == "mixed up":
        np.save(victim, np.arange(5))
    with pytest.raises(StorageError):
        open_index(corpus, folder)
    assert_same(index, index_for(corpus, folder))
    assert_same(index, open_index(corpus, folder))


@pytest.mark.parametrize("texts", [[], [""], ["?!"], ["word"], ["(AB)", "$", "\\", "{} (AB)"], ["深度学习 很好"] * 3])
def test_empty_and_tiny_corpora(texts, tmp_path):
    corpus = Corpus.from_records({"title": text, "text": text} for text in texts)
    save_index(build_index(corpus), tmp_path / "topics")
    index = open_index(corpus, tmp_path / "topics")
    assert len(index.words_of.lengths) == len(texts)
    for topics in (index.published, index.refined):
        assert topics.documents.shape == (len(topics), len(texts))
        assert topics.find("absent") is None
        assert not len(topics.nearest("absent", 3))
    assert index.given_topics(["absent"]).frequency.tolist() == [0]


def test_bad_options_are_refused(corpus):
    with pytest.raises(InputError, match="at least 1"):
        build_index(corpus, jobs=0)


def test_a_scheduler_that_does_not_answer_is_named(corpus, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "CONNECTION_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=address):
            build_index(corpus, scheduler=address)


@pytest.fixture
def cluster():
    """A real scheduler, and two worker processes, all on loopback."""
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=0, **options) as local, distributed.Client(local) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address, "--nthreads", "1"]
        command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard", "--no-nanny"]
        processes = [subprocess.Popen([*command, "--name", f"w{n}"], stderr=subprocess.DEVNULL) for n in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            yield client, processes
        finally:
            for worker in processes:
                worker.kill()
                worker.wait()


def test_a_cluster_gives_the_same_index_even_if_a_worker_dies(corpus, index, cluster):
    client, processes = cluster
    address = client.scheduler.address
    assert_same(index, build_index(corpus, scheduler=address, shard_size=100))

    def kill_a_worker_that_holds_shards(share, activity):
        if 0 < share < 1 and all(worker.poll() is None for worker in processes):
            held = client.has_what()
            name = client.scheduler_info()["workers"][max(held, key=lambda worker: len(held[worker]))]["name"]
            victim = processes[int(name[1])]
            victim.kill()
            victim.wait()

    assert_same(index, build_index(corpus, scheduler=address, shard_size=100, progress=kill_a_worker_that_holds_shards))
    assert sum(worker.poll() is not None for worker in processes) == 1


def test_a_stored_corpus_can_be_streamed(corpus, index, tmp_path):
    save_corpus(corpus, tmp_path / "stored")
    assert_same(index, build_index(open_corpus(tmp_path / "stored"), stored_at=tmp_path / "stored", shard_size=300))
