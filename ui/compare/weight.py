"""Step through the weight of the link between two topics: w = (1 + λ1·[first rank] + λ2·Jaccard) · count."""

from collections.abc import Mapping

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure

from textstrata.core.corpus.report import counted
from textstrata.core.taxonomy.reasons import PairWeight
from textstrata.core.taxonomy.tree import Taxonomy
from textstrata.ui import controls, state, text
from textstrata.ui.compare import parts
from textstrata.ui.compare.sweep_charts import LEGEND
from textstrata.ui.figures import axis, figure, literal
from textstrata.ui.palette import ACCENT, BRANCHES, CONTRAST

PARTNERS = 10
LABEL_LENGTH = 32
TERMS = (("Shared papers", ACCENT), ("Added by λ1", CONTRAST), ("Added by λ2", BRANCHES[4]))
USES = {
    "published": "The published method splits the topics so as to cut as little of this weight as it can.",
    "refined": "The refined method weighs other evidence too. The same factor raises the odds that one of the two "
    "becomes the other's parent.",
}


def show(tree: Taxonomy) -> None:
    if len(tree.topics) < 2 or tree.reasons is None:
        text.show("A weight joins two topics, and this tree has only one. Try a broader query.", "finding")
        return
    labels = {topic.key: topic.label for topic in tree.topics}
    view = state.view()
    key, other = view.get("topic"), view.get("other")
    if key not in labels:
        key, other = _telling_pair(tree)
    partners = _partners(tree, key)
    other = other if other in partners else partners[0]
    weights = {each: tree.reasons.weight(key, each) for each in [*partners[:PARTNERS], other]}
    weights = {each: weight for each, weight in weights.items() if weight.count or each == other}
    with st.container(horizontal=True):
        _picker("Topic", "topic", key, labels, {"other": None})
        _picker("Other topic", "other", other, {each: labels[each] for each in partners}, {"topic": key})
    text.show(finding(weights[other], labels[key], labels[other]), "finding")
    steps, picture = st.columns([9, 11], gap="medium")
    with steps:
        for title, sentence in explanation(weights[other], labels[key], labels[other], tree):
            with st.container(border=True, gap=None):
                text.show(title, "title")
                text.show(sentence)
    with picture:
        keys = list(weights)
        parts.chart(
            _bars(weights, labels, other),
            key=f"weights-{keys.index(other)}-{list(labels).index(key)}",
            on_select=lambda point: state.change({"topic": key, "other": keys[point["point_index"]]}),
        )
    text.show(f"Click a bar to explain that link. {USES[tree.settings.method]}", "caption")


def _picker(label: str, name: str, chosen: str, labels: Mapping[str, str], also: Mapping[str, object]) -> None:
    binding = controls.bound(f"weighed-{name}", chosen, lambda key: state.change({name: key, **also}))
    st.selectbox(label, list(labels), format_func=labels.__getitem__, label_visibility="collapsed", **binding)


def _telling_pair(tree: Taxonomy) -> list[str]:
    """Two topics that show all three terms at work, if any do. λ has no say, so its sliders keep the pair."""
    assert tree.reasons
    graph = tree.reasons.graph
    links = graph.counts.tocoo()
    if not links.nnz:
        return list(tree.reasons.keys[:2])
    ends = links.row, links.col
    # A name that is part of the other shares nearly all its papers, which would teach little.
    apart = links.data < 0.8 * np.minimum(*(graph.frequency[end] for end in ends))
    best = np.lexsort((links.data, apart, graph.jaccard[ends] > 0, graph.companions[ends]))[-1]
    return [tree.reasons.keys[end[best]] for end in ends]


def _partners(tree: Taxonomy, key: str) -> list[str]:
    """The other topics, by their weight at λ1 = λ2 = 1: a slider then changes the bars and not their order."""
    assert tree.reasons
    keys = tree.reasons.keys
    row = tree.reasons.graph.weights(1, 1)[[keys.index(key)]].toarray().ravel()
    return [keys[at] for at in np.argsort(-row, kind="stable") if keys[at] != key]


def _number(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def finding(weight: PairWeight, label: str, other: str) -> str:
    if not weight.count:
        return f"“{label}” and “{other}” share no paper, so there is no link between them."
    opening = f"“{label}” and “{other}” share {counted(weight.count, 'paper')}"
    if weight.total == weight.count:
        return f"{opening}, and that is the weight of their link: λ1 and λ2 add nothing."
    return f"{opening}; λ1 and λ2 raise the weight of their link to {_number(weight.total)}."


def explanation(weight: PairWeight, label: str, other: str, tree: Taxonomy) -> list[tuple[str, str]]:
    """A heading and a sentence for each term, and for their product."""
    ranks = (
        f"“{other}” is companion no. {weight.rank} of “{label}”, which is its no. {weight.reverse_rank}. "
        f"A no. 1 either way adds λ1 = {tree.settings.lambda1:g}. Companions rank by shared papers, and only those "
        "more prominent than the topic itself take up a place."
    )
    first, second = _number(weight.rank_bonus), _number(weight.word_bonus)
    return [
        (f"1. Shared papers: {weight.count:,}", "The papers whose title or abstract holds both topics."),
        (f"2. Closest companion: + {first}", ranks if weight.count else "They never meet."),
        (
            f"3. Shared words: + {second}",
            f"The two names share {weight.jaccard:.0%} of their words, times λ2 = {tree.settings.lambda2:g}.",
        ),
        (f"4. Weight: {_number(weight.total)}", f"(1 + {first} + {second}) × {counted(weight.count, 'paper')}"),
    ]


def _bars(weights: Mapping[str, PairWeight], labels: Mapping[str, str], chosen: str) -> Figure:
    shares = np.array([(1, each.rank_bonus, each.word_bonus) for each in weights.values()])
    lengths = shares * [[each.count] for each in weights.values()]
    names = [literal(labels[key][:LABEL_LENGTH] + "…" * (len(labels[key]) > LABEL_LENGTH)) for key in weights]
    at = list(weights).index(chosen)
    names[at] = f"<b>{names[at]}</b>"
    places, rows = list(range(len(names))), max(len(names), PARTNERS)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": values.round(2).tolist(),
            "y": places,
            "marker": {"color": colour},
            "hovertemplate": f"{name}: %{{x:,}}<extra></extra>",
        }
        for (name, colour), values in zip(TERMS, lengths.T, strict=True)
    ]
    behind = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": at - 0.5, "y1": at + 0.5, "layer": "below"}
    return figure(
        traces,
        height=0,
        barmode="stack",
        bargap=0.35,
        xaxis=axis("Weight of the topic's strongest links", rangemode="nonnegative"),
        yaxis=axis(tickvals=places, ticktext=names, range=[rows - 0.5, -0.5], showgrid=False, zeroline=False),
        shapes=[behind | {"fillcolor": "rgba(136, 148, 160, 0.22)", "line": {"width": 0}}],
        showlegend=True,
        legend=LEGEND | {"traceorder": "normal"},
        margin={"l": 4, "r": 8, "t": 32, "b": 4},
    )
