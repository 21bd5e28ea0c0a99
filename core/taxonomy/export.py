"""A taxonomy as a file: edges, nested JSON, a Markdown outline, GraphML or SKOS, and the table of papers by topic."""

import json
import re
import uuid
from typing import Any
from urllib.parse import quote

import numpy as np
import pyarrow as pa

from textstrata.core.corpus import tables
from textstrata.core.corpus.arrays import from_numpy, strings
from textstrata.core.corpus.model import Corpus
from textstrata.core.errors import InputError
from textstrata.core.graphml import graphml_bytes
from textstrata.core.taxonomy.tree import Taxonomy

# Marks that start emphasis, code, links, images, tags, entities, tables, formulas, autolinks or a nested list.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&#|~$@:]|^[-+=]|(?<=\d)[.)](?= |$)|(?<=www)\.")


def export_taxonomy(taxonomy: Taxonomy, corpus: Corpus, extension: str) -> bytes:
    """The tree in the format that an extension names: one of EXTENSIONS. Tables hold its edges."""
    extension = extension.lower()
    if extension not in EXTENSIONS:
        raise InputError(f"A taxonomy cannot be written as {extension!r}. Use one of {', '.join(EXTENSIONS)}.")
    if extension in _WRITERS:
        return _WRITERS[extension](taxonomy, corpus)
    return tables.table_bytes(edges_table(taxonomy), extension)


def edges_table(taxonomy: Taxonomy) -> pa.Table:
    """parent, child, documents: a row for each topic, and none for the root."""
    edges = taxonomy.edges()
    parents, children = (strings(edge[end] for edge in edges) for end in (0, 1))
    return pa.table({"parent": parents, "child": children, "documents": from_numpy(_sizes(taxonomy))})


def papers_table(taxonomy: Taxonomy, corpus: Corpus) -> pa.Table:
    """topic, parent, id, title, year, in_query: a row for each paper of each topic."""
    rows = np.concatenate([np.zeros(0, np.int64), *(topic.documents for topic in taxonomy.topics)])
    edges = edges_table(taxonomy).take(from_numpy(np.repeat(np.arange(len(taxonomy.topics)), _sizes(taxonomy))))
    papers = corpus.table.select(["id", "title", "year"]).take(from_numpy(rows))
    columns = {name: papers[name] for name in papers.column_names}
    in_query = from_numpy(np.isin(rows, taxonomy.query_documents))
    return pa.table({"topic": edges["child"], "parent": edges["parent"], **columns, "in_query": in_query})


def _sizes(taxonomy: Taxonomy) -> np.ndarray:
    return np.array([len(topic.documents) for topic in taxonomy.topics], np.int64)


def _nested_json(taxonomy: Taxonomy, corpus: Corpus) -> bytes:
    root = {"label": taxonomy.root, "documents": len(taxonomy.query_documents), "corpus": corpus.name}
    nodes: dict[str | None, dict[str, Any]] = {None: root | {"credit": corpus.credit, "children": []}}
    for topic in taxonomy.topics:
        details = {"label": topic.label, "documents": len(topic.documents), "alternatives": topic.alternatives}
        nodes[topic.key] = details | {"children": []}
        nodes[topic.parent]["children"].append(nodes[topic.key])
    return (json.dumps(nodes[None], ensure_ascii=False, indent=2) + "\n").encode()


def _outline(taxonomy: Taxonomy, corpus: Corpus) -> bytes:
    def literal(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))

    lines, depths = [f"# {literal(taxonomy.root)}", ""], dict[str | None, int]({None: -1})
    for topic in taxonomy.topics:
        depths[topic.key] = depths[topic.parent] + 1
        lines.append(f"{'  ' * depths[topic.key]}- {literal(topic.label)} ({len(topic.documents):,})")
    lines += ["", literal(f"In brackets, the number of papers in {corpus.name}. {corpus.credit}"), ""]
    return "\n".join(lines).encode()


def _graphml(taxonomy: Taxonomy, corpus: Corpus) -> bytes:
    topics = taxonomy.topics
    ids = {key: f"n{at}" for at, key in enumerate([None, *(topic.key for topic in topics)])}
    labels = {topic.key: topic.label for topic in topics}
    nodes = {
        "id": strings(ids.values()),
        "label": strings([taxonomy.root, *labels.values()]),
        "documents": from_numpy(np.append(len(taxonomy.query_documents), _sizes(taxonomy))),
        "branch": strings(["", *(labels[taxonomy.branches[key]] for key in labels)]),
        "alternatives": strings(["", *("; ".join(topic.alternatives) for topic in topics)]),
    }
    edges = {"source": strings(ids[topic.parent] for topic in topics), "target": strings(ids[key] for key in labels)}
    return graphml_bytes(pa.table(nodes), pa.table(edges), directed=True)


def _skos(taxonomy: Taxonomy, corpus: Corpus) -> bytes:
    """The root is the concept scheme. A concept's IRI comes from its key, so renaming or moving it keeps its IRI."""
    from rdflib import DCTERMS, RDF, SKOS, Graph, Literal, URIRef

    scheme = URIRef(uuid.uuid5(uuid.NAMESPACE_OID, f"{corpus.digest} {taxonomy.root.casefold()}").urn)

    def concept(key: str) -> URIRef:
        return URIRef(f"{scheme}#{quote(key, safe='').replace('_', '%5F').replace('%20', '_')}")

    graph = Graph()
    graph.bind("topic", f"{scheme}#")
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    for naming in (SKOS.prefLabel, DCTERMS.title):
        graph.add((scheme, naming, Literal(taxonomy.root, lang="en")))
    graph.add((scheme, DCTERMS.description, Literal(f"Topics of {corpus.name}. {corpus.credit}".strip(), lang="en")))
    for topic in taxonomy.topics:
        this = concept(topic.key)
        graph.add((this, RDF.type, SKOS.Concept))
        graph.add((this, SKOS.inScheme, scheme))
        graph.add((this, SKOS.prefLabel, Literal(topic.label, lang="en")))
        for alternative in set(topic.alternatives) - {topic.label}:  # SKOS keeps the two kinds of label disjoint
            graph.add((this, SKOS.altLabel, Literal(alternative, lang="en")))
        above = scheme if topic.parent is None else concept(topic.parent)
        graph.add((this, SKOS.topConceptOf if topic.parent is None else SKOS.broader, above))
        graph.add((above, SKOS.hasTopConcept if topic.parent is None else SKOS.narrower, this))
    return graph.serialize(format="turtle", encoding="utf-8")


_WRITERS = {".json": _nested_json, ".md": _outline, ".graphml": _graphml, ".ttl": _skos}
EXTENSIONS = tuple(dict.fromkeys([*tables.EXTENSIONS, *_WRITERS]))
