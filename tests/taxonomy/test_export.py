"""Each export, read back by another program's reader."""

import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from rdflib import RDF, SKOS, Graph

from textstrata.core.corpus.files import Upload
from textstrata.core.corpus.model import Corpus
from textstrata.core.errors import InputError
from textstrata.core.taxonomy.export import export_taxonomy, papers_table
from textstrata.core.taxonomy.lists import read_hierarchy
from textstrata.core.taxonomy.tree import Taxonomy, Topic

CORPUS = Corpus.from_records([{"id": name, "title": name.upper(), "year": 2020} for name in "pqr"], credit="By <us>")
AWKWARD = [
    "</script><img src=x onerror=alert(1)>",
    "![a](http://example.org/a.png)",
    "US$5 or US$10 & more &amp;",
    "=SUM(A1)",
    'ends in a quote " and \\',
    "1. *first* _one_ `x`",
    "- dash",
    "# 中文 é.",
    "a_b",
    "a b",
]
TOPICS = (
    Topic("top", "Top", None, np.array([0, 1]), ("tops", "Top")),
    *(Topic(name, name, "top", np.array([2])) for name in AWKWARD),
    Topic("deep", "deep", AWKWARD[-1], np.array([], int)),
    Topic("last", "last", None, np.array([1])),
)
TREE = Taxonomy("R&D <root>", TOPICS, np.array([0, 1]), None)
EDGES = [("R&D <root>", "Top"), *(("Top", name) for name in AWKWARD), ("a b", "deep"), ("R&D <root>", "last")]


def test_csv_has_a_row_a_topic_and_guards_formulas():
    rows = list(csv.reader(io.StringIO(export_taxonomy(TREE, CORPUS, ".csv").decode("utf-8-sig"))))
    assert rows[:2] == [["parent", "child", "documents"], ["R&D <root>", "Top", "2"]]
    assert ["Top", "'=SUM(A1)", "1"] in rows


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".xlsx", ".parquet", ".jsonl"])
def test_a_table_of_edges_reads_back_as_a_hierarchy(extension):
    assert list(read_hierarchy(Upload(f"tree{extension}", export_taxonomy(TREE, CORPUS, extension)))) == EDGES


def test_json_is_nested():
    def edges(node):
        return [pair for child in node["children"] for pair in [(node["label"], child["label"]), *edges(child)]]

    root = json.loads(export_taxonomy(TREE, CORPUS, ".JSON"))
    assert edges(root) == EDGES
    assert (root["documents"], root["children"][0]["documents"], root["credit"]) == (2, 2, "By <us>")


def test_the_markdown_outline_renders_as_nested_plain_text():
    tokens = (
        MarkdownIt("commonmark").enable(["strikethrough", "table"]).parse(export_taxonomy(TREE, CORPUS, ".md").decode())
    )
    lines = [token for token in tokens if token.type == "inline"]
    assert {child.type for line in lines for child in line.children} == {"text"}
    texts = ["".join(child.content for child in line.children) for line in lines]
    assert texts[:-1] == [TREE.root, *(f"{topic.label} ({len(topic.documents)})" for topic in TOPICS)]
    assert [line.level // 2 for line in lines[1:-1]] == [1, *[2] * len(AWKWARD), 3, 1]


def test_graphml_points_from_parent_to_child():
    document = ElementTree.fromstring(export_taxonomy(TREE, CORPUS, ".graphml"))
    label = document.find("{*}key[@attr.name='label']").get("id")
    names = {node.get("id"): node.find(f"{{*}}data[@key='{label}']").text for node in document.iterfind(".//{*}node")}
    assert [(names[edge.get("source")], names[edge.get("target")]) for edge in document.iterfind(".//{*}edge")] == EDGES


def skos(tree):
    return Graph().parse(data=export_taxonomy(tree, CORPUS, ".ttl"), format="turtle")


def test_skos_holds_the_tree_and_meets_the_integrity_conditions():
    graph = skos(TREE)
    [scheme], concepts = graph.subjects(RDF.type, SKOS.ConceptScheme), set(graph.subjects(RDF.type, SKOS.Concept))
    assert len(concepts) == len(TOPICS) and scheme not in concepts  # S9
    assert set(graph.subjects(SKOS.inScheme, scheme)) == concepts

    def name(node):
        [label] = graph.objects(node, SKOS.prefLabel)  # S14
        assert label not in set(graph.objects(node, SKOS.altLabel))  # S13
        return str(label)

    down = {*graph.subject_objects(SKOS.hasTopConcept), *graph.subject_objects(SKOS.narrower)}
    up = {*graph.subject_objects(SKOS.topConceptOf), *graph.subject_objects(SKOS.broader)}
    assert down == {pair[::-1] for pair in up}
    assert {(name(parent), name(child)) for parent, child in down} == set(EDGES)
    assert {name(top) for top in graph.objects(scheme, SKOS.hasTopConcept)} == {"Top", "last"}
    assert [str(each) for each in graph.objects(None, SKOS.altLabel)] == ["tops"]


def test_a_concept_keeps_its_iri_when_it_is_renamed_or_moved():
    changed = replace(TREE, topics=(*TOPICS[:-1], replace(TOPICS[-1], label="renamed", parent="top")))
    assert set(skos(changed).subjects(RDF.type, SKOS.Concept)) == set(skos(TREE).subjects(RDF.type, SKOS.Concept))


def test_papers_by_topic():
    rows = papers_table(TREE, CORPUS).to_pylist()
    assert len(rows) == 3 + len(AWKWARD)
    assert rows[1] == {"topic": "Top", "parent": TREE.root, "id": "q", "title": "Q", "year": 2020, "in_query": True}
    assert (rows[2]["topic"], rows[2]["id"], rows[2]["in_query"]) == (AWKWARD[0], "r", False)


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(InputError, match=r"\.ttl"):
        export_taxonomy(TREE, CORPUS, ".doc")
