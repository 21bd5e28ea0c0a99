"""The command line's contract."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest

from textstrata.cli import main
from textstrata.core.corpus import samples
from textstrata.core.corpus.tables import table_bytes
from textstrata.core.errors import InputError
from textstrata.core.view import SavedView, View
from textstrata.ui.server import options


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    with (folder / "texts.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "title", "text", "level"])
        for row, record in enumerate(samples.passages().table.to_pylist()):
            title = "=1+1" if row == 1 else record["title"]
            writer.writerow([f"{row:03}", title, record["text"], record["level"] * (row % 4 == 0)])
    (folder / "papers.parquet").write_bytes(table_bytes(samples.papers().table, ".parquet"))
    assert main(["index", str(folder / "papers.parquet"), "-o", str(folder / "index")]) == 0
    return folder


@pytest.fixture
def run(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)

    def command(*words):
        assert main([str(word) for word in words]) == 0
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    return command


def test_convert_guards_files_but_not_standard_output(run, tmp_path):
    rows = run("convert", "texts.csv")
    assert list(rows[0]) == ["id", "title", "text", "level", "year"]
    assert (rows[1]["id"], rows[1]["title"]) == ("001", "=1+1")
    for name in ("out.csv", "out.xlsx"):
        run("convert", "texts.csv", "-o", tmp_path / name)
        assert run("convert", tmp_path / name) == rows
    assert "'=1+1" in (tmp_path / "out.csv").read_text("utf-8")


@pytest.mark.parametrize("flags", [[], ["--method", "published", "--propagation", "plain", "--k", "500"]])
def test_levels_keeps_known_labels_and_fills_the_rest(run, flags):
    rows, truth = run("levels", "texts.csv", *flags), samples.passages().column("level")
    assert list(rows[0]) == ["id", "title", "level", "confidence", "known", "unsure"]
    assert [row["known"] for row in rows] == ["true", "false", "false", "false"] * (len(truth) // 4)
    assert [row["level"] for row in rows[::4]] == truth[::4]
    assert {row["level"] for row in rows} == set(truth)


def test_an_index_gives_the_same_tree_as_its_file(run):
    rows = run("taxonomy", "index", "machine learning")
    assert list(rows[0]) == ["parent", "child", "documents"]
    assert rows[0]["parent"] == "machine learning"
    assert "machine learning" not in [row["child"] for row in rows]
    assert run("taxonomy", "papers.parquet", " machine  learning ") == rows
    assert len(run("taxonomy", "index", "machine learning", "--max-topics", 7)) == 7


@pytest.mark.parametrize("method", ["refined", "published"])
def test_given_topics_are_arranged_exactly_as_spelled(run, tmp_path, method):
    terms = ["Neural Networks", "deep learning", "never mined", "BERT"]
    (tmp_path / "terms.txt").write_text("\n".join(terms))
    rows = run("taxonomy", "index", "My root", "--topics", tmp_path / "terms.txt", "--method", method)
    assert sorted(row["child"] for row in rows) == sorted(terms)
    assert rows[0]["parent"] == "My root"


def test_a_settings_file_reproduces_flags_and_labels(run, tmp_path):
    view = View({"query": "computer networks", "taxonomy.max_topics": "12", "levels.k": "3"})
    (tmp_path / "s.json").write_bytes(SavedView(view, {"levels": {"001": "Advanced"}}).to_bytes())
    by_flags = run("taxonomy", "index", "computer networks", "--max-topics", 12)
    assert run("taxonomy", "index", "--settings", tmp_path / "s.json") == by_flags
    assert len(run("taxonomy", "index", "--settings", tmp_path / "s.json", "--max-topics", 5)) == 5
    corrected = run("levels", "texts.csv", "--settings", tmp_path / "s.json")[1]
    assert (corrected["level"], corrected["known"]) == ("Advanced", "true")


def test_the_extension_picks_the_format(run, tmp_path):
    run("taxonomy", "index", "machine learning", "-o", tmp_path / "t.json", "--papers", tmp_path / "p.csv")
    assert json.loads((tmp_path / "t.json").read_text("utf-8"))["label"] == "machine learning"
    assert "topic,parent,id" in (tmp_path / "p.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["convert", "absent.csv"], "absent.csv"),
        (["convert", "texts.csv", "--text-column", "body"], "body"),
        (["convert", "texts.csv", "-o", "texts.csv"], "destroy"),
        (["convert", "texts.csv", "-o", "out.docx"], "must end in"),
        (["convert", "texts.csv", "-o", "absent/out.csv"], "folder does not exist"),
        (["levels", "texts.csv", "--order", "Beginner,Advanced"], "Elementary"),
        (["taxonomy", "index", "zzzqqq"], "zzzqqq"),
        (["taxonomy", "index", "machine learning", "--s-min", "99999999"], "s_min"),
        (["index", "absent.csv", "-o", "index"], "absent.csv"),
        (["serve", "--library", "absent"], "absent"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(folder, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(folder)
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}
    assert main(words) == 1
    printed = capsys.readouterr()
    assert (printed.out, cause in printed.err) == ("", True)
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()} == before


def test_a_query_and_flags_as_people_type_them(run, capsys):
    tree = run("taxonomy", "index", "machine learning", "--r-max", 2)
    assert run("taxonomy", "index", "machine", "learning", "--r_max", 2) == tree
    assert run("taxonomy", "index", "--r-max", 2, "--query", "machine learning") == tree
    assert main(["taxonomy", "papers.parquet", "texts.csv", "machine learning"]) == 1
    assert "texts.csv: taxonomy takes one source" in capsys.readouterr().err


def test_a_meaningless_flag_is_refused(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["levels", "texts.csv", "--beta", "2"])
    assert "β must be a number from 0 to 1" in capsys.readouterr().err


@pytest.mark.parametrize("words", [["taxonomy", "papers.parquet"], ["levels", "texts.csv"]])
def test_the_hash_seed_changes_nothing(folder, words):
    command = [sys.executable, "-m", "textstrata.cli", *words]
    outputs = {
        subprocess.run(
            command, cwd=folder, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True, check=True
        ).stdout
        for seed in "12"
    }
    assert len(outputs) == 1


def test_opening_the_server_to_every_interface_needs_its_names():
    assert options() == []
    with pytest.raises(InputError, match="--allow-host"):
        options(host="0.0.0.0")
    assert "--server.allowedHosts=strata.test" in options(host="0.0.0.0", allowed_hosts=["strata.test"])
