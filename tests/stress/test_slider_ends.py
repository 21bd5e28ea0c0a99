"""Every slider at both ends, in both methods, on each screen: a picture, or a message that says why there is none."""

import json
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.workspace import Workspace

APP = str(Path(__file__).parents[2] / "app.py")
PASSAGES, PAPERS = samples.passages().table.to_pylist(), samples.papers().table.to_pylist()
CORPORA = {
    ("levels", "tiny"): [PASSAGES[0] | {"level": "A1"}, PASSAGES[1] | {"level": "B1"}, PASSAGES[2] | {"level": "B1"}],
    ("levels", "degenerate"): [{"text": "Same words." * (at < 20), "level": "AB"[at % 2]} for at in range(22)],
    ("levels", "mid-sized"): PASSAGES,
    ("taxonomy", "tiny"): PAPERS[:25],
    ("taxonomy", "degenerate"): [{"title": "Neural networks for image segmentation and edge detection"}] * 30,
    ("taxonomy", "mid-sized"): PAPERS[:1000],
}


def points(scene):
    """The coordinates in a packed document graph."""
    (length,) = struct.unpack_from("<I", scene)
    arrays = json.loads(scene[4 : 4 + length])["arrays"]
    return [np.frombuffer(scene, kind, size, 4 + length + at) for name, kind, at, size in arrays if name in ("x", "y")]


def check(app, size, half):
    assert not app.exception
    words = " ".join(each.proto.body for each in app.get("html") if "<style>" not in each.proto.body)
    assert not re.search(r"\b(nan|inf)\b", words)
    pictures = [each.proto for each in app.get("bidi_component")]
    if half == "levels":
        graphs = [points(each.bytes) for each in pictures if each.component_name == "textstrata_graph"]
        assert graphs and all(np.shape(each) == (2, size) and np.isfinite(each).all() for each in graphs)
    else:
        trees = [json.loads(each.json)["topics"] for each in pictures if each.component_name == "textstrata_tree"]
        assert all(len({topic[0] for topic in topics}) == len(topics) > 0 for topics in trees)
        assert trees or re.search("[Nn]o topic|no tree", words), words


@pytest.mark.parametrize("method", ["refined", "published"])
@pytest.mark.parametrize("screen", ["own", "compare"])
@pytest.mark.parametrize(("half", "kind"), CORPORA)
def test_both_ends(half, kind, screen, method):
    records = CORPORA[half, kind]
    key = Workspace.default().add(Corpus.from_records(records)).key
    app = AppTest.from_file(APP, default_timeout=120)
    app.query_params.update({"corpus": key, "anyway": half, "half": half, f"{half}.method": method})
    app.session_state.navigated = True
    app.switch_page(f"pages/{half if screen == 'own' else screen}.py")

    def run():
        app.session_state["section-Size and shape"] = True
        check(app.run(), len(records), half)

    run()
    sliders = list(app.sidebar.slider)
    assert len(sliders) >= (3 if half == "levels" else 8)
    # Compare shows the same results twice over, so there all sliders go to an end together.
    for moved in [sliders] if screen == "compare" else [[each] for each in sliders]:
        starts = {each.key: each.value for each in moved}
        for end in ("min", "max"):
            for each in moved:
                app.slider(key=each.key).set_value(type(starts[each.key])(getattr(each, end)))
            run()
        for name, value in starts.items():
            app.slider(key=name).set_value(value)
