"""Replay a user's edits on a tree. They were made on other trees, so any topic that they name may be missing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.errors import InputError
from textstrata.core.taxonomy.curation import Edit, tidy_name
from textstrata.core.taxonomy.topics import TopicSet
from textstrata.core.taxonomy.tree import ROOT, Taxonomy, Topic, display_order
from textstrata.core.taxonomy.words import normalise


def root_key(taxonomy: Taxonomy) -> str:
    """The key that the root has in a tree where it is a topic. A move to the top level is a move under it."""
    return " ".join(normalise(taxonomy.root))


def renaming(taxonomy: Taxonomy, topic: Topic, name: str) -> Edit:
    """The edit that gives a topic this name, or InputError if it cannot have it."""
    name = tidy_name(name)
    if not name:
        raise InputError("A topic needs a name.")
    others = [taxonomy.root, *(each.label for each in taxonomy.topics if each.key != topic.key)]
    if name.casefold() in map(str.casefold, others):
        raise InputError(f"“{name}” is already in the tree. If the two are one topic, merge them.")
    return Edit("rename", topic.key, topic.label, target_label=name)


def apply_edits(taxonomy: Taxonomy, edits: Sequence[Edit], mined: TopicSet | None = None) -> Taxonomy:
    """The edited tree. `mined` supplies the documents of merged topics that this tree does not hold."""
    if not edits:
        return taxonomy
    draft = _Draft(taxonomy)
    for edit in edits:
        draft.apply(edit)
    return draft.finished(mined)


@dataclass(eq=False)
class _Concept:
    """Topics that the user counts as one, by key, with their labels. `node` is where they stand in this tree."""

    members: dict[str, str]
    node: int | None
    name: str
    removal: str = ""


@dataclass
class _Draft:
    """A tree while it is edited. Nodes are positions in the original, or ROOT."""

    tree: Taxonomy
    concepts: dict[str, _Concept] = field(default_factory=dict)
    pinned: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.places = {root_key(self.tree): ROOT} | {topic.key: at for at, topic in enumerate(self.tree.topics)}
        self.parents = {at: self._place(topic.parent) for at, topic in enumerate(self.tree.topics)}
        # One method may write "pre-trained" where the other writes "pretrained".
        self.unspaced = {key.replace(" ", ""): key for key in reversed(self.places)}

    def _place(self, key: str | None) -> int:
        return ROOT if key is None else self.places[key]

    def _label(self, node: int) -> str:
        return self.tree.root if node == ROOT else self.tree.topics[node].label

    def _concept(self, key: str, label: str) -> _Concept:
        key = key if key in self.places else self.unspaced.get(key.replace(" ", ""), key)
        if key not in self.concepts:
            node = self.places.get(key)
            label = label if node is None else self._label(node)
            self.concepts[key] = _Concept({key: label}, node, label)
        return self.concepts[key]

    def _upwards(self, node: int) -> Iterator[int]:
        while node != ROOT:
            yield node
            node = self.parents[node]

    def apply(self, edit: Edit) -> None:
        concept = self._concept(edit.topic, edit.label)
        if edit.kind == "rename":
            concept.name = edit.target_label
        elif edit.kind in ("hide", "prune"):
            concept.removal = edit.kind
        elif (target := self._concept(edit.target, edit.target_label)) is not concept:
            if edit.kind == "merge":
                self._merge(concept, target)
            elif concept.node is not None and concept.node != ROOT and target.node is not None:
                self._move(concept.node, target.node)

    def _move(self, node: int, parent: int) -> None:
        above = list(self._upwards(parent))
        if node in above:  # open the loop at a link that the method made, rather than at one of the user's
            loop = above[: above.index(node)]
            self.parents[next((each for each in loop if each not in self.pinned), parent)] = self.parents[node]
        self.parents[node] = parent
        self.pinned.add(node)

    def _merge(self, concept: _Concept, target: _Concept) -> None:
        gone, kept = concept.node, target.node
        if kept is None or gone == ROOT:
            gone, kept = kept, gone
        if gone is not None and kept is not None:
            if gone in self._upwards(kept):
                self.parents[kept] = self.parents[gone]
            del self.parents[gone]
            self.parents = {node: kept if parent == gone else parent for node, parent in self.parents.items()}
        target.node = kept
        target.members |= concept.members
        self.concepts |= dict.fromkeys(concept.members, target)

    def finished(self, mined: TopicSet | None) -> Taxonomy:
        concepts = {concept.node: concept for concept in self.concepts.values() if concept.node is not None}
        parents = self._shown({node: concept.removal for node, concept in concepts.items()})
        names = self._names([ROOT, *parents], concepts)
        shown = list(parents)
        numbers = {ROOT: ROOT} | {node: at for at, node in enumerate(shown)}
        order = display_order(np.array([numbers[parents[node]] for node in shown]), -np.array(shown))
        topics: list[Topic] = []
        columns: dict[int, int] = {}
        for node in (shown[at] for at in order):
            topic, parent = self.tree.topics[node], parents[node]
            columns[node] = len(topics)
            if node in concepts:
                columns |= {self.places[key]: len(topics) for key in concepts[node].members if key in self.places}
                topic = self._gathered(topic, concepts[node], names[node], mined)
            topics.append(replace(topic, parent=None if parent == ROOT else self.tree.topics[parent].key))
        funnel = self.tree.funnel + (("After your edits", len(topics)),) * (len(topics) != len(self.tree.topics))
        graph = _folded(self.tree.graph, columns, len(topics))
        return replace(self.tree, root=names[ROOT], topics=tuple(topics), graph=graph, funnel=funnel)

    def _shown(self, removals: dict[int, str]) -> dict[int, int]:
        """The parent of each node that is left. What was under a hidden topic moves up."""
        parents = {}
        for node in self.parents:
            line = list(self._upwards(node))
            if not removals.get(node) and "prune" not in map(removals.get, line):
                parents[node] = next((each for each in line[1:] if not removals.get(each)), ROOT)
        return parents

    def _names(self, nodes: list[int], concepts: dict[int, _Concept]) -> dict[int, str]:
        """Exports go by name, so a new name that another topic turns out to have is told apart from it."""
        names = {node: self._label(node) for node in nodes}
        wanted = {
            node: concepts[node].name for node in nodes if node in concepts and concepts[node].name != names[node]
        }
        taken = {name.casefold() for node, name in names.items() if node not in wanted}
        for node, name in wanted.items():
            while name.casefold() in taken:
                name = f"{name} ({names[node]})"
            names[node] = name
            taken.add(name.casefold())
        return names

    def _gathered(self, topic: Topic, concept: _Concept, name: str, mined: TopicSet | None) -> Topic:
        """A topic with the documents and spellings of all that was merged into it. Its own label comes first."""
        spellings, documents = [topic.label, *topic.alternatives], topic.documents
        for key, label in concept.members.items():
            spellings.append(label)
            if key != topic.key and key in self.places:
                other = self.tree.topics[self.places[key]]
                spellings += other.alternatives
                documents = np.union1d(documents, other.documents)
            elif key != topic.key and mined and (found := mined.find(key)) is not None:
                spellings += mined.alternatives(found)
                documents = np.union1d(documents, mined.documents_of.row(found))
        alternatives = tuple(each for each in dict.fromkeys(spellings) if each != name)
        return replace(topic, label=name, documents=documents, alternatives=alternatives)


def _folded(graph: csr_array, columns: dict[int, int], size: int) -> csr_array:
    """The weights between the new topics: a merged topic has the sum of its parts'."""
    new = np.full(graph.shape[0], -1)
    new[list(columns)] = list(columns.values())
    edges = graph.tocoo()
    rows, others = new[edges.row], new[edges.col]
    kept = (rows >= 0) & (others >= 0) & (rows != others)
    return csr_array((edges.data[kept], (rows[kept], others[kept])), shape=(size, size))
