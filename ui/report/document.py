"""What the report says and shows."""

from textstrata.core.corpus.arrays import values_at
from textstrata.core.corpus.model import Corpus
from textstrata.core.levels.differences import level_changes
from textstrata.core.levels.study import LevelStudy
from textstrata.core.parameters import Settings
from textstrata.core.replay import LevelResults, Results, TaxonomyResults
from textstrata.core.taxonomy.browsing import Catalogue
from textstrata.core.taxonomy.differences import tree_changes
from textstrata.core.taxonomy.study import finding
from textstrata.core.taxonomy.tree import Taxonomy
from textstrata.core.view import View
from textstrata.ui.levels import charts
from textstrata.ui.levels.scene import Nodes, level_scene
from textstrata.ui.report.page import Page, columns, table, tag
from textstrata.ui.taxonomy import pictures

PAPERS_PER_TOPIC = 5


def report_html(results: Results) -> str:
    page, sections, names = Page(), [], []
    if results.levels:
        sections.append(_levels(page, results.levels, results.view))
        names.append(results.levels.study.corpus.name)
    if results.topics:
        sections.append(_taxonomy(page, results.topics, results.view))
        names.append(results.topics.corpus.name)
    title = " and ".join(dict.fromkeys(names))
    methods = (
        "Made with TextStrata. Reading levels follow GRAW+ (Jiang, Gu, Yin, Wang and Chen, 2019), and taxonomies "
        "follow GraBTax; the “refined” methods are TextStrata's extensions of them."
    )
    notes = [tag("p", note, "note") for note in results.notes]
    return page.html(title, "".join([tag("h1", title), *sections, *notes, tag("footer", methods, "caption")]))


def failure_html(cause: str) -> str:
    return Page().html("No report", tag("h1", "There is no report for this view") + tag("p", cause, "error"))


def _levels(page: Page, results: LevelResults, view: View) -> str:
    study, nodes = results.study, Nodes.of(results.study.corpus, results.positions)
    graph, ids = view.value("graph"), study.corpus.column("id")
    selected = [ids.index(view.get("text"))] if view.get("text") in ids else []
    focus = [nodes.focus(row, study.levelling.graphs[graph]) for row in selected]
    scene = level_scene(nodes, study, graph, height="480px", round=view.number("round"), focus=focus)
    picture = page.component("graph", scene, _text_details(study))
    if study.is_levelled:
        beside = page.chart(charts.convergence(study), "convergence") + page.chart(charts.outcome(study), "levels")
        picture = columns(picture, beside, kind="wide")
    parts = [
        tag("h2", "Reading levels"),
        tag("p", study.finding(), "finding"),
        tag(
            "p", "Each point is a text, linked to the texts most like it. Scroll to zoom; click for details.", "caption"
        ),
        *(tag("p", note, "note") for note in (study.length_caveat(), *study.notes)),
        picture,
    ]
    if results.pinned:
        changes = level_changes(results.pinned.levelling, study.levelling)
        sides = [
            tag("p", each.finding()) + page.component("graph", level_scene(nodes, each, graph, changed=changes.changed))
            for each in (results.pinned, study)
        ]
        parts.append(_comparison(changes.summary(), sides, results.pinned.levelling.settings, study.levelling.settings))
    pinned = results.pinned.levelling.settings if results.pinned else None
    return "".join([*parts, _settings(study.levelling.settings, pinned), _credit(study.corpus)])


def _text_details(study: LevelStudy) -> dict[str, str]:
    levelling, details = study.levelling, {}
    names = zip(study.corpus.column("title"), study.corpus.column("id"), strict=True)
    for row, (title, text_id) in enumerate(names):
        chances = zip(levelling.labels.names, levelling.probabilities[row].tolist(), strict=True)
        likely = ", ".join(f"{name} {chance:.0%}" for name, chance in chances if chance >= 0.005 and study.is_levelled)
        details[str(row)] = f"{title or text_id}\n{likely}{' (known)' * bool(levelling.labels.known[row])}"
    return details


def _taxonomy(page: Page, results: TaxonomyResults, view: View) -> str:
    tree = results.taxonomy
    colouring = pictures.by_level(tree, results.levels) if results.levels else None
    outline = pictures.outline(tree, identity="report", selected=view.get("topic"), colouring=colouring)
    if view.value("tree") == "graph":
        drawing = pictures.topic_graph(tree, identity="report", selected=view.get("topic"), colouring=colouring)
        beside, zoom = page.component("network", drawing), "scroll to zoom"
    else:
        beside, zoom = page.chart(pictures.icicle(tree, colouring=colouring), "icicle"), "click a block to zoom"
    parts = [
        tag("h2", f"Taxonomy: {tree.root}"),
        tag("p", finding(tree), "finding"),
        tag("p", f"Each number counts the documents that name the topic. Click a topic for titles; {zoom}.", "caption"),
        *(tag("p", note, "note") for note in tree.notes),
        columns(page.component("tree", outline, _topic_details(tree, results.corpus)), beside),
    ]
    if results.pinned:
        changes = tree_changes(results.pinned, tree)
        sides = []
        for each in results.pinned, tree:
            marked = pictures.outline(each, identity="pin", badges=pictures.change_badges(each, changes))
            sides.append(tag("p", finding(each)) + page.component("tree", marked))
        parts.append(_comparison(changes.summary(), sides, results.pinned.settings, tree.settings))
    settings = _settings(tree.settings, results.pinned.settings if results.pinned else None)
    return "".join([*parts, settings, _credit(results.corpus)])


def _topic_details(tree: Taxonomy, corpus: Corpus) -> dict[str, str]:
    catalogue, details = Catalogue(corpus), {}
    for topic in tree.topics:
        rows = catalogue.best_rows(tree, topic, PAPERS_PER_TOPIC)
        details[topic.key] = "\n".join(
            [topic.label, *(f"• {title}" for title in values_at(corpus.table["title"], rows))]
        )
    return details


def _comparison(summary: str, sides: list[str], pinned: Settings, current: Settings) -> str:
    def title(side: str, settings: Settings) -> str:
        differences = ", ".join(
            f"{declared.symbol} = {getattr(settings, name)}"
            for name, declared in settings.parameters().items()
            if getattr(pinned, name) != getattr(current, name)
        )
        return tag("h4", f"{side}: {differences}" if differences else side)

    headed = title("Pinned", pinned) + sides[0], title("Current", current) + sides[1]
    return tag("h3", "Against the pinned settings") + tag("p", summary.capitalize(), "finding") + columns(*headed)


def _settings(current: Settings, pinned: Settings | None) -> str:
    shown = [current, pinned] if pinned else [current]
    rows = [
        (declared.symbol, *(getattr(each, name) for each in shown), declared.meaning)
        for name, declared in current.parameters().items()
    ]
    return tag("h3", "Settings") + table(["Setting", *["Value", "Pinned"][: len(shown)], "What it decides"], rows)


def _credit(corpus: Corpus) -> str:
    return tag("p", f"Data: {corpus.name}, {len(corpus):,} documents. {corpus.credit}", "caption")
