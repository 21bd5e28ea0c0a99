"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from textstrata import core
from textstrata.cli import main
from textstrata.core.corpus import samples
from textstrata.core.corpus.tables import table_bytes
from textstrata.core.view import SavedView, View

ROOT = Path(__file__).parents[1]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """The files that the examples name."""
    monkeypatch.chdir(tmp_path)
    records = samples.passages().table.to_pylist()
    partly = core.Corpus.from_records(
        each | {"level": each["level"] * (at % 3 == 0)} for at, each in enumerate(records)
    )
    Path("texts.csv").write_bytes(table_bytes(partly.table, ".csv"))
    Path("unlabelled.csv").write_bytes(table_bytes(partly.table.select(["text"]).slice(0, 9), ".csv"))
    Path("papers.parquet").write_bytes(table_bytes(samples.papers().table, ".parquet"))
    pairs = samples.gold_edges()[:30]
    Path("terms.txt").write_text("\n".join(child for _, child in pairs))
    Path("hierarchy.csv").write_text("parent,child\n" + "\n".join(map(",".join, pairs)))
    Path("settings.json").write_bytes(SavedView(View({"query": "machine learning"})).to_bytes())


def test_command_line_examples(files):
    commands = [shlex.split(line) for block in examples("command-line.md", "sh") for line in block.splitlines()]
    assert len(commands) > 10
    for _, *words in commands:
        assert main(words) == 0, words
        assert "-o" not in words or Path(words[words.index("-o") + 1]).stat().st_size


def test_api_examples_run_and_cover_every_public_name(files):
    exec("\n".join(examples("api.md", "python")), {})
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in core.__all__ if name not in page] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda path: path.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
