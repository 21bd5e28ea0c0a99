"""Step through the merge of one text's three neighbour lists: the paper's figure 4, on the user's own texts."""

from typing import Any

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure

from textstrata.core.levels.coupling import VIEWS
from textstrata.core.levels.merge_steps import MergeStep, MergeSteps, merge_steps, telling_text
from textstrata.ui import caches, controls, state, text
from textstrata.ui.compare import parts
from textstrata.ui.figures import axis, figure, literal
from textstrata.ui.levels.scene import GRAPH_NAMES
from textstrata.ui.levels.screen import LevelScreen
from textstrata.ui.palette import ACCENT, CONTRAST

MOST_OFFERED = 5000
SHARED, WAITING, AVOIDED = "#7a6fd0", "#6f7c89", "#d9482f"
ROLES = {
    "Shared by all three": SHARED,
    "Chosen": ACCENT,
    "Passed over": AVOIDED,
    "Waiting": WAITING,
    "Left out": WAITING,
}


def show(screen: LevelScreen) -> None:
    study, corpus = screen.study, screen.study.corpus
    if len(corpus) < 3:
        text.show("A merge chooses among a text's neighbours, so it needs at least three texts.", "finding")
        return
    row = screen.selected
    if row is None:
        row = caches.result(("telling", corpus.digest, study.leveller.analysis.language), lambda: telling_text(study))
    merge = merge_steps(study, row)
    last, wanted = len(merge.steps) - 1, state.view().number("step")
    at = last if wanted is None else min(wanted, last)
    with st.container(horizontal=True, vertical_alignment="center"):
        _text_picker(screen, row)
        _stepper(at, last)
    text.show(finding(merge, at), "finding")
    names = parts.text_names(corpus, [each.row for each in merge.candidates])
    picture, table = st.columns(2)
    with picture:
        parts.chart(_picture(merge, at, names), key="merge")
    with table, st.container(key="tall-table"):
        _table(merge, at, names)
    text.show(
        "Three graphs each name the k texts closest in vocabulary, judged by sentence and word length (Gsur), kinds of "
        "words (Glex) and grammar (Gsyn). The merge keeps k in all. Two neighbours that are linked to each other make "
        "a triangle with the text and say much the same, so the merge avoids triangles.",
        "caption",
    )


def _text_picker(screen: LevelScreen, row: int) -> None:
    corpus = screen.study.corpus
    offered = range(min(screen.study.size, MOST_OFFERED))
    names = caches.result(("text names", corpus.digest), lambda: parts.text_names(corpus, offered))
    # The number tells texts with one title apart.
    options = dict(enumerate(names)) | {row: parts.text_names(corpus, [row])[0]}
    st.selectbox(
        "Text",
        list(options),
        format_func=lambda each: f"{options[each]}  (row {each + 1})",
        label_visibility="collapsed",
        **controls.bound("merged-text", row, screen.select),
    )


def _stepper(at: int, last: int) -> None:
    def go(step: int) -> None:
        state.change({"step": None if step == last else step})

    st.button("Back", icon=":material/chevron_left:", disabled=not at, on_click=go, args=(at - 1,))
    st.slider("Step", 0, last, format="Step %d", label_visibility="collapsed", **controls.bound("step", at, go))
    if at < last:
        st.button("Next", icon=":material/chevron_right:", type="primary", width=130, on_click=go, args=(at + 1,))
    else:
        st.button("Start over", icon=":material/replay:", type="primary", width=130, on_click=go, args=(0,))


def _triangles(count: int) -> str:
    return f"{count or 'no'} triangle{'s' * (count != 1)}"


def finding(merge: MergeSteps, at: int) -> str:
    trace, step, total = merge.trace, merge.steps[at], len(merge.candidates)
    k = len(merge.steps[-1].kept)
    if not at:
        return f"The three graphs name {total} different candidate{'s' * (total > 1)}. The merge must keep {k}."
    if at == 1:
        return f"Candidates that all three graphs name are kept first: here, {len(trace.shared) or 'none'}."
    if step.newest:
        (pick,), links = step.newest, merge.links_to(step.kept[:-1]).tolist()
        opening = f"Candidate {pick + 1} is kept, and makes {_triangles(links[pick])}"
        if step.passed_over is None:
            return f"{opening}. No other makes fewer, and none is closer."
        return f"{opening}. Candidate {step.passed_over + 1} is closer, but would make {links[step.passed_over]}."
    plain = trace.triangles + trace.triangles_avoided
    return (
        f"The {k} kept of {total} candidate{'s' * (total > 1)} make{'s' * (k == 1)} {_triangles(trace.triangles)}. "
        f"Simply keeping the closest would make {plain or 'none'}{' too' * (plain == trace.triangles)}."
    )


def _roles(merge: MergeSteps, at: int) -> list[str]:
    step = merge.steps[at]
    roles = ["Left out" if step is merge.steps[-1] else "Waiting"] * len(merge.candidates)
    for place in step.kept:
        roles[place] = "Shared by all three" if place in merge.steps[1].kept else "Chosen"
    if step.passed_over is not None:
        roles[step.passed_over] = "Passed over"
    return roles


def _table(merge: MergeSteps, at: int, names: list[str]) -> None:
    columns = {
        "No.": list(range(1, len(names) + 1)),
        "Candidate, closest first": names,
        "Named by": [
            "all three"
            if len(each.graphs) == len(VIEWS)
            else ", ".join(GRAPH_NAMES[list(VIEWS)[n]] for n in each.graphs)
            for each in merge.candidates
        ],
        "Triangles": merge.links_to(merge.steps[at].kept).tolist(),
        "Status": [role.partition(" by")[0] for role in _roles(merge, at)],
    }
    widths = dict(zip(columns, (36, 190, 78, 66, 86), strict=True))
    layout = {name: st.column_config.Column(width=width) for name, width in widths.items()}
    layout["Triangles"]["help"] = "Its links to the candidates kept so far."
    st.dataframe(columns, hide_index=True, row_height=parts.ROW_HEIGHT, height="stretch", column_config=layout)


def _picture(merge: MergeSteps, at: int, names: list[str]) -> Figure:
    """The text in the middle and its candidates around it, clockwise from the closest."""
    step, count, roles = merge.steps[at], len(names), np.array(_roles(merge, at))
    angles = 2 * np.pi * np.arange(count) / count
    # A crowd alternates between two rings, so that the numbers stay readable. The last place is the text's own.
    radii = 1 - 0.13 * (np.arange(count) % 2) * (count > 40)
    xs, ys = (np.append(radii * along(angles), 0).round(4) for along in (np.sin, np.cos))
    size = 27 if count <= 32 else 21

    def lines(name: str, pairs: list[tuple[int, int]], **style: Any) -> dict[str, Any]:
        x, y = ([end for a, b in pairs for end in (axis[a], axis[b], None)] for axis in (xs.tolist(), ys.tolist()))
        drawn = {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip"}
        return drawn | {"name": name, "showlegend": bool(name)}

    def dots(role: str) -> dict[str, Any]:
        places = np.flatnonzero(roles == role).tolist()
        sizes = [size + 9 * (place in step.newest) for place in places]
        return {
            "type": "scatter",
            "mode": "markers+text",
            "name": role,
            "x": xs[places].tolist(),
            "y": ys[places].tolist(),
            "text": [str(place + 1) for place in places],
            "textfont": {"color": "white", "size": 12 if count <= 32 else 10},
            "marker": {
                "color": ROLES[role],
                "size": sizes,
                "opacity": 0.6 if ROLES[role] == WAITING else 1,
                "line": {"width": 0},
            },
            "hovertext": [literal(names[place]) for place in places],
            "hoverinfo": "text",
        }

    made, avoided = _chords(merge, step)
    earlier = [pair for pair in made if step.newest and not set(pair) & set(step.newest)]
    newest = [pair for pair in made if pair not in earlier]
    centre: dict[str, Any] = {"type": "scatter", "mode": "markers+text", "x": [0], "y": [0], "text": ["This<br>text"]}
    centre |= {"marker": {"color": "#17647d", "size": 50}, "textfont": {"color": "white", "size": 12}}
    traces = [
        lines("", [(count, place) for place in range(count)], color="rgba(136, 148, 160, 0.25)", width=1),
        lines("", [(count, place) for place in step.kept], color=ACCENT, width=2.5),
        lines("Made earlier", earlier, color=CONTRAST, width=0.5),
        lines("Triangle made", newest, color=CONTRAST, width=2 if len(newest) < 40 else 0.7),
        lines("Triangle avoided", avoided, color=AVOIDED, width=1.5, dash="dot"),
        *map(dots, ROLES),
        centre | {"hoverinfo": "skip", "showlegend": False},
    ]
    return figure(
        traces,
        height=0,
        xaxis=axis(visible=False, range=[-1.14, 1.14]),
        yaxis=axis(visible=False, range=[-1.14, 1.14]),
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 0, "font": {"size": 12}, "itemclick": False, "itemdoubleclick": False},
        margin={"l": 4, "r": 4, "t": 4, "b": 52},
    )


def _chords(merge: MergeSteps, step: MergeStep) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The links among those kept, and those that the candidate passed over would have brought."""
    made = [(a, b) for a in step.kept for b in step.kept if a < b and merge.linked[a, b]]
    if step.passed_over is None:
        return made, []
    return made, [(step.passed_over, kept) for kept in step.kept[:-1] if merge.linked[step.passed_over, kept]]
