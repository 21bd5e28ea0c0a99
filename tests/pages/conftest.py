import pytest


@pytest.fixture(scope="module")
def module_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pages")


@pytest.fixture
def shared_home(home, module_folder, monkeypatch):
    """One home for all of a module's tests, so that the samples are analysed once."""
    monkeypatch.setenv("TEXTSTRATA_HOME", str(module_folder))
