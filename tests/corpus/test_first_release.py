"""What the first release stored. Every later one must open it, so the fixture is never written again."""

import json
import shutil
from pathlib import Path

import pytest

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.workspace import Workspace
from textstrata.core.replay import replay_stored, save_view
from textstrata.core.view import SavedView

PASSAGES, PAPERS = "095197a84437c378", "8f5678af8a20537b"


@pytest.fixture
def workspace(tmp_path):
    return Workspace(shutil.copytree(Path(__file__).parents[1] / "fixtures" / "library-v1", tmp_path / "home"))


def replayed(workspace, name):
    """The results of a settings file, which holds the same labels and edits as the workspace."""
    saved = SavedView.load(workspace.root / f"{name}-settings.json")
    assert save_view(saved.view, workspace) == saved
    return replay_stored(saved, workspace)


def test_the_corpora_open_whole(workspace):
    entries = {entry.name: entry.key for entry in workspace.entries() if entry.origin == "stored"}
    assert entries == {"Passages": PASSAGES, "Papers": PAPERS}
    passages, papers = workspace.open(PASSAGES), workspace.open(PAPERS)
    assert (len(passages), len(papers)) == (16, 150)
    assert set(passages.column("level")) == {"", "Beginner", "Elementary", "Intermediate", "Advanced"}
    assert papers.synthetic and papers.credit and all(papers.column("year"))
    for corpus in (passages, papers):
        assert Corpus(corpus.table).digest == corpus.digest and all(corpus.column("text"))
    assert workspace.notes(PASSAGES) == ("Half of the levels were left blank.",)


def test_the_labels_and_settings_act_on_the_levels(workspace):
    study = replayed(workspace, "passages").levels.study
    labels, settings = study.levelling.labels, study.levelling.settings
    assert (settings.k, settings.beta) == (3, 0.25)
    assert labels.names == ("Beginner", "Elementary", "Intermediate", "Advanced", "Expert")
    rows = zip(study.corpus.column("id"), study.levelling.predicted, labels.known, strict=True)
    known = {name: labels.names[rank] for name, rank, is_known in rows if is_known}
    assert (known["passage-007"], known["passage-018"], len(known)) == ("Beginner", "Expert", 9)
    assert "passage-004" not in known


@pytest.mark.parametrize("index", ["as stored", "of another format"])
def test_the_edits_act_on_the_taxonomy_whether_its_index_is_reused_or_rebuilt(workspace, index):
    manifest = workspace.cache_folder(PAPERS) / "topics" / "manifest.json"
    content = json.loads(manifest.read_text("utf-8"))
    if index == "of another format":
        manifest.write_text(json.dumps(content | {"format": 0}))
    taxonomy = replayed(workspace, "papers").topics.taxonomy
    labels = {topic.label for topic in taxonomy.topics}
    assert taxonomy.settings.lambda2 == 2 and ("Vision", "imitation learning") in taxonomy.edges()
    assert "image segmentation" in labels
    assert not labels & {"computer vision", "speech recognition", "semantic segmentation", "multi-armed bandits"}
