import json

import pytest

from textstrata.core.errors import InputError
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.view import SavedView, View


def test_settings_survive_being_spelled_out():
    levels = LevelSettings(method="published", beta=0.35, k=7)
    taxonomy = TaxonomySettings(lambda2=2.25, r_max=40, k_min=0)
    view = View().applied(levels).applied(taxonomy)
    assert view.values["levels.beta"] == "0.35"
    assert (view.settings(LevelSettings), view.settings(TaxonomySettings)) == (levels, taxonomy)


def test_defaults_leave_the_view_but_an_empty_query_stays():
    view = View().changed({"levels.k": 3, "query": ""}).changed({"levels.k": LevelSettings().k})
    assert view.values == {"query": ""}


@pytest.mark.parametrize(
    ("name", "text"),
    [("levels.beta", "1.5"), ("levels.beta", "nan"), ("levels.k", "0"), ("levels.k", "2.5"), ("levels.method", "x")],
)
def test_a_meaningless_value_is_refused_by_name(name, text):
    with pytest.raises(InputError, match="must be"):
        View({name: text}).value(name)


def test_a_pin_replaces_one_half_only():
    view = View({"levels.k": "4", "taxonomy.r_max": "9", "pin.levels.method": "published", "pin.levels.beta": "1"})
    assert view.pinned("taxonomy.") is None
    assert view.pinned("levels.").settings(LevelSettings) == LevelSettings(method="published", beta=1)
    assert view.pinned("levels.").value("taxonomy.r_max") == 9


def test_a_settings_file_reads_back_whole(tmp_path):
    saved = SavedView(View({"query": "naïve Bayes", "levels.k": "3"}), {"levels": {"007": "B1"}}, {"terms": ["a"]})
    (tmp_path / "s.json").write_bytes(saved.to_bytes())
    assert SavedView.load(tmp_path / "s.json") == saved


@pytest.mark.parametrize("content", [[], {"format": 99}, {"format": 1, "view": 3}, {"format": 1, "view": {"share": 0}}])
def test_a_bad_settings_file_is_named(tmp_path, content):
    (tmp_path / "s.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=r"s\.json"):
        SavedView.load(tmp_path / "s.json")
