"""Fixtures for the whole suite."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's stored data."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TEXTSTRATA_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora, exports and referees, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data is not beside the checkout")
    return folder
