"""Imports run one way, and the packaging lists everything."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
SOURCES = sorted([*ROOT.glob("*.py"), *(p for top in ("core", "ui", "pages") for p in (ROOT / top).rglob("*.py"))])
FORBIDDEN = {
    "core/": ("streamlit", "plotly", "pyvis", "textstrata.ui", "textstrata.pages", "textstrata.cli"),
    "core/corpus/": ("textstrata.core.levels", "textstrata.core.taxonomy"),
    "core/levels/": ("textstrata.core.taxonomy",),
    "core/taxonomy/": ("textstrata.core.levels",),
    "ui/": ("textstrata.pages", "textstrata.cli"),
    "pages/": ("textstrata.pages", "textstrata.cli", "numpy", "scipy", "sklearn", "pandas"),
    "cli.py": ("streamlit", "textstrata.pages"),
    "": ("textstrata.benchmarks", "pickle"),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("place", FORBIDDEN)
def test_imports_run_one_way(place):
    files = [path for path in SOURCES if path.relative_to(ROOT).as_posix().startswith(place)]
    banned = tuple(f"{name}." for name in FORBIDDEN[place])
    assert files
    assert [(path.name, name) for path in files for name in imports(path) if f"{name}.".startswith(banned)] == []


def test_the_command_line_uses_the_interface_only_to_serve_and_to_draw_the_report():
    used = {name.split(".")[2] for name in imports(ROOT / "cli.py") if name.startswith("textstrata.ui.")}
    assert used == {"server", "report"}


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("textstrata.cli", {"numba", "pandas", "scipy", "sklearn", "streamlit"}),
        ("textstrata.ui.report.document", {"streamlit"}),
    ],
)
def test_importing_loads_nothing_needless(module, heavy):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert heavy.isdisjoint(loaded)


def test_requirements_are_generated_from_the_project_file():
    wanted = ["-e .", *PROJECT["project"]["dependencies"]]
    assert (ROOT / "requirements.txt").read_text("utf-8").splitlines() == wanted, "run: make requirements"


def test_every_package_is_shipped():
    folders = {".".join(["textstrata", *path.parent.relative_to(ROOT).parts]) for path in SOURCES}
    assert folders | {"textstrata.data"} == set(PROJECT["tool"]["setuptools"]["packages"])


def test_the_dependencies_are_exactly_what_is_imported():
    def plain(name):
        return re.split(r"[^\w-]", name)[0].lower().replace("_", "-")

    extras = PROJECT["project"]["optional-dependencies"]
    required = set(map(plain, PROJECT["project"]["dependencies"]))
    optional = {plain(name) for extra in extras.keys() - {"dev"} for name in extras[extra]}
    modules = {name.split(".")[0] for path in SOURCES for name in imports(path)} - sys.stdlib_module_names
    providers = packages_distributions()
    imported = {plain(providers.get(module, [module])[0]) for module in modules - {"textstrata"}}
    through_others = {"pandas", "textblob"}  # Streamlit's tables need the one, and the other is read as data
    assert required - through_others <= imported
    assert imported <= required | optional | {"distributed"}
