"""Edits, replayed on trees small enough to draw and on random ones."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.sparse import csr_array

from textstrata.core.corpus.workspace import Workspace
from textstrata.core.errors import InputError, StorageError
from textstrata.core.taxonomy.curation import KINDS, Curation, Edit
from textstrata.core.taxonomy.editing import apply_edits, renaming
from textstrata.core.taxonomy.tree import Taxonomy, Topic

# root: a (b (c), d), e (f)
PARENTS = {"a": None, "b": "a", "c": "b", "d": "a", "e": None, "f": "e"}


def tree_of(parents, root="root"):
    """A topic's one document is its letter's code, and every pair has weight 1."""
    topics = tuple(Topic(key, key, parent, np.array([ord(key[0])])) for key, parent in parents.items())
    return Taxonomy(root, topics, np.arange(200), csr_array(1 - np.eye(len(topics))))


def edit(kind, topic, target=""):
    return Edit(kind, topic, topic, target, target)


def edited(*steps, parents=PARENTS, root="root"):
    return apply_edits(tree_of(parents, root), [edit(*step.split()) for step in steps])


def drawn(tree, parent=None):
    below = [(topic.label, drawn(tree, topic.key)) for topic in tree.topics if topic.parent == parent]
    return " ".join(f"{label}({inside})" if inside else label for label, inside in below)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["rename b x"], "a(x(c) d) e(f)"),
        (["hide b"], "a(c d) e(f)"),
        (["hide a", "hide b"], "c d e(f)"),
        (["prune b"], "a(d) e(f)"),
        (["move c e", "prune b"], "a(d) e(c f)"),
        (["move b f"], "a(d) e(f(b(c)))"),
        (["move c root"], "a(b d) c e(f)"),
        (["merge b e"], "a(d) e(c f)"),
        (["merge a c"], "c(b d) e(f)"),
        (["merge b e", "rename b x"], "a(d) x(c f)"),
        (["merge b e", "move d b"], "a e(c d f)"),
        (["move a c"], "c(a(b d)) e(f)"),
        (["move c b", "move a c"], "b(c(a(d))) e(f)"),
        (["move e a", "move a e"], "e(a(b(c) d) f)"),
        (["move b absent", "hide absent2", "rename absent3 x"], "a(b(c) d) e(f)"),
        (["merge b absent"], "a(absent(c) d) e(f)"),
        (["merge b absent", "merge f absent"], "a(absent(c) d) e"),
        (["merge b root"], "a(d) c e(f)"),
        (["rename b e"], "a(e (b)(c) d) e(f)"),
        (["rename b x", "rename e b"], "a(x(c) d) b(f)"),
    ],
)
def test_edits_on_a_small_tree(steps, expected):
    assert drawn(edited(*steps)) == expected


def test_a_merge_joins_documents_names_and_weights():
    tree = edited("merge b e")
    place = {topic.key: at for at, topic in enumerate(tree.topics)}
    merged = tree.topics[place["e"]]
    assert (merged.documents.tolist(), merged.alternatives) == ([ord("b"), ord("e")], ("b",))
    assert tree.graph.toarray()[place["e"]].tolist() == [0 if key == "e" else 2 for key in place]
    assert tree.funnel[-1] == ("After your edits", 5)


def test_a_rename_keeps_the_old_name_and_follows_the_topic_to_the_root():
    assert edited("rename b x").topics[1].alternatives == ("b",)
    assert edited("rename b x", parents={"c": None}, root="B").root == "x"


def test_a_move_to_the_top_holds_only_under_its_own_root():
    assert drawn(edited("move c root", root="other")) == drawn(tree_of(PARENTS))


def test_an_edit_finds_a_topic_that_the_other_method_spaces_differently():
    assert drawn(edited("hide pretrained", parents={"pre trained": None, "x": None})) == "x"


@pytest.mark.parametrize("name", ["", "  ", "E", "Root", "x" * 201])
def test_a_name_must_be_usable(name):
    tree = tree_of(PARENTS)
    with pytest.raises(InputError):
        renaming(tree, tree.topics[0], name)


def random_tree(draw, letters):
    parents = {}
    for key in draw.sample(letters, draw.randint(1, len(letters))):
        parents[key] = draw.choice([None, *parents])
    return parents


@pytest.mark.parametrize("seed", range(10))
def test_no_edits_on_any_tree_make_a_cycle_or_lose_or_double_a_topic(seed):
    draw, letters = random.Random(seed), list("abcdefghij")
    for _ in range(60):
        parents = random_tree(draw, letters)
        steps = [(draw.choice(KINDS), draw.choice(letters), draw.choice(letters)) for _ in range(draw.randint(1, 14))]
        tree = apply_edits(tree_of(parents), [edit(*step) for step in steps])
        seen = {None}
        for topic in tree.topics:
            assert topic.parent in seen and topic.key not in seen
            seen.add(topic.key)
        assert len({topic.label for topic in tree.topics}) == len(tree.topics)
        assert tree.graph.shape == (len(tree.topics),) * 2

        kept = apply_edits(tree_of(parents), [edit(*step) for step in steps if step[0] not in ("hide", "prune")])
        assert sorted(row for topic in kept.topics for row in topic.documents) == sorted(map(ord, parents))


@pytest.mark.parametrize("seed", range(5))
def test_moves_that_agree_with_each_other_hold_whatever_the_method_does(seed):
    draw, letters = random.Random(seed), list("abcdefghij")
    for _ in range(60):
        wanted = [(key, parent) for key, parent in random_tree(draw, letters).items() if parent]
        draw.shuffle(wanted)
        parents = random_tree(draw, letters)
        tree = apply_edits(tree_of(parents), [edit("move", *pair) for pair in wanted])
        possible = {pair for pair in wanted if set(pair) <= parents.keys()}
        assert possible <= {(topic.key, topic.parent) for topic in tree.topics}


def test_undo_takes_back_its_own_edit_and_not_a_later_one():
    mine, theirs = edit("hide", "a"), edit("hide", "b")
    both = Curation().edited(mine).edited(theirs)
    assert both.undone(mine).edits == both.undone(mine).undone(mine).edits == (theirs,)


def test_two_changes_to_one_term_list_both_hold():
    seen = ("a", "b", "c")
    after = Curation(terms=seen).relisted(seen, ["a", "b", "x"]).relisted(seen, ["b", "c", "y"])
    assert set(after.terms) == {"b", "x", "y"}


def test_simultaneous_editors_lose_nothing_and_a_restart_finds_it_all(tmp_path):
    def work(name):
        for number in range(8):

            def change(stored, word=f"{name}{number}"):
                return Curation.from_stored(stored).edited(edit("hide", word)).stopping([word]).to_stored()

            Workspace(tmp_path).update("sample-papers", "edits", change)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, "xyz"))
    stored = Curation.from_stored(Workspace(tmp_path).load("sample-papers", "edits"))
    expected = {f"{name}{number}" for name in "xyz" for number in range(8)}
    assert {each.topic for each in stored.edits} == set(stored.stop_phrases) == expected


def test_a_curation_survives_storage():
    curation = Curation((edit("merge", "a", "b"),), ("stop",), ("term",), (("parent", "child"),))
    assert Curation.from_stored(curation.to_stored()) == curation


@pytest.mark.parametrize(
    "stored",
    [
        {"edits": {}},
        {"edits": ["hide"]},
        {"edits": [{"kind": "burn", "topic": "a", "label": "a"}]},
        {"edits": [{"kind": "hide", "topic": 1, "label": "a"}]},
        {"terms": "abc"},
        {"hierarchy": [["a"]]},
    ],
)
def test_damaged_edits_are_refused(stored):
    with pytest.raises(StorageError):
        Curation.from_stored(stored)
