"""What every benchmark shares: the reference folder, timed processes and result tables."""

import argparse
import importlib.util
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import psutil

TEXTSTRATA = (sys.executable, "-m", "textstrata.cli")


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("reference", type=Path, help="the folder with corpora/, gold/ and referees/")
    return parser


def referee(reference: Path, name: str) -> ModuleType:
    """Import one of the independent scorers."""
    spec = importlib.util.spec_from_file_location(name, reference / "referees" / f"{name}.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def timed(command: Sequence[object], *, env: Mapping[str, str] | None = None) -> Run:
    """Run a whole process. Memory is the peak resident size of it and its children together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([str(part) for part in command], env=env, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        time.sleep(0.025)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return Run(time.perf_counter() - start, peak / 1e9)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, ready for the docs, a row at a time."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(str(cell) for cell in row) + " |", flush=True)
