"""The built-in corpora, which let the first run work without a network or a file."""

from functools import cache
from importlib.resources import files

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.sample_papers import OutlineTopic, generate_papers, parse_outline

LEVELS = ("Beginner", "Elementary", "Intermediate", "Advanced")


@cache
def passages() -> Corpus:
    """Short texts, each labelled with the reading level that it was written for."""
    records = []
    for level in LEVELS:
        for passage in f"\n{_data(f'passages-{level.lower()}.txt')}".split("\n# ")[1:]:
            title, _, text = passage.partition("\n")
            records.append({"title": title, "text": text.strip(), "level": level})
    # Sorted by title, so that neither a passage's row nor its id gives its level away.
    records.sort(key=lambda record: record["title"])
    return Corpus.from_records(
        ({"id": f"passage-{number:03}", **record} for number, record in enumerate(records, 1)),
        name="Sample passages (model-written)",
        credit="These passages are model-written and their levels model-labelled. "
        "They show how the method works; accuracy on them means nothing.",
        synthetic=True,
    )


@cache
def papers() -> Corpus:
    """Titles, abstracts and years, generated from the outline of topics."""
    return Corpus.from_records(
        generate_papers(_outline()),
        name="Sample papers (synthetic)",
        credit="These papers are synthetic, generated from a model-written outline of real topics; none of them "
        "exists. They show how the method works; accuracy on them means nothing.",
        synthetic=True,
    )


def gold_edges() -> list[tuple[str, str]]:
    """The (parent, child) pairs of the outline behind `papers`: one tree for each field."""
    return [(topic.ancestors[0].name, topic.name) for topic in _outline() if topic.ancestors]


def _outline() -> list[OutlineTopic]:
    return parse_outline(_data("outline.txt"))


def _data(name: str) -> str:
    return files("textstrata.data").joinpath(name).read_text(encoding="utf-8")
