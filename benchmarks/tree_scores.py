"""Score both taxonomy methods and four baselines against hierarchies made by people, with their terms given."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from textstrata.benchmarks.measure import arguments, print_table, referee
from textstrata.core.corpus.reading import read_corpus
from textstrata.core.taxonomy import baselines
from textstrata.core.taxonomy.embeddings import DEFAULT_MODEL, Embedder, load_embedder
from textstrata.core.taxonomy.evaluation import TreeScore, score_tree
from textstrata.core.taxonomy.index import TopicIndex, build_index
from textstrata.core.taxonomy.partition import partition_tree
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.settings import TaxonomySettings

TUNING = ("pwc-natural-language-processing", "uat-galaxies", "wiki-algorithms", "wiki-artificial-intelligence")
"""The refined method's cues, weights and constants were chosen on these. The other hierarchies are held out."""

OTHER_SEED, OTHER_SEEDS = "METIS seed", range(1, 10)

Edges = list[tuple[str, str]]


@dataclass(frozen=True)
class Gold:
    name: str
    query: str
    index: TopicIndex
    edges: Edges

    @property
    def terms(self) -> list[str]:
        return sorted({child for _, child in self.edges})


@cache
def index_of(reference: Path, corpus: str) -> TopicIndex:
    return build_index(read_corpus(reference / "corpora" / f"{corpus}.parquet"))


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_golds(reference: Path) -> list[Gold]:
    golds = []
    for row in read_rows(reference / "gold" / "queries.csv"):
        edges = [(each["parent"], each["child"]) for each in read_rows(reference / "gold" / f"{row['name']}.csv")]
        golds.append(Gold(row["name"], row["query"], index_of(reference, row["corpus"]), edges))
    return golds


def arrangements(gold: Gold, embedder: Embedder | None) -> dict[str, Edges]:
    taxonomist = Taxonomist(gold.index)
    published = taxonomist.build(gold.query, TaxonomySettings(method="published"), terms=gold.terms)
    assert published.reasons
    graph = published.reasons.graph
    simple = {
        "Everything under the root": baselines.flat(graph),
        "Agglomerative clustering": baselines.agglomerative(graph),
        "Subsumption": baselines.subsumption(graph),
    }
    if embedder:
        simple["Nearest embedding"] = baselines.nearest_embedding(graph, embedder, gold.query)
    trees = {name: baselines.edges_of(graph, parents, gold.query) for name, parents in simple.items()}
    trees["`published`"] = published.edges()
    settings = published.settings
    weights, strength = graph.weights(settings.lambda1, settings.lambda2), graph.topics.strength[graph.ids]
    for seed in OTHER_SEEDS:
        parents = partition_tree(weights, strength, settings, seed=seed)
        trees[f"{OTHER_SEED} {seed}"] = baselines.edges_of(graph, parents, gold.query)
    trees["`refined`"] = taxonomist.build(gold.query, terms=gold.terms).edges()
    if embedder:
        with_model = Taxonomist(gold.index, embedder=embedder)
        trees["`refined` with the model"] = with_model.build(gold.query, terms=gold.terms).edges()
    return trees


def _means(scores: Iterable[TreeScore]) -> list[str]:
    return [f"{100 * mean:.1f}" for mean in np.mean(list(scores), axis=0)]


def _f1_pair(scores: Iterable[TreeScore]) -> str:
    return " / ".join(_means(scores)[2:])


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL, help="the embedding model's name or folder; empty for none")
    options = parser.parse_args()
    scorer, embedder = referee(options.reference, "tree_score"), load_embedder(options.model) if options.model else None
    scores: dict[str, dict[str, TreeScore]] = {}
    disagreement = 0.0
    golds = read_golds(options.reference)
    for gold in golds:
        for method, edges in arrangements(gold, embedder).items():
            judged = scorer.score(edges, gold.edges)
            score = scores.setdefault(method, {})[gold.name] = TreeScore(*(judged[name] for name in TreeScore._fields))
            disagreement = max(disagreement, np.abs(np.subtract(score, score_tree(edges, gold.edges))).max())
    reseeded = [
        100 * np.mean([each.edge_f1 for each in scores.pop(f"{OTHER_SEED} {seed}").values()]) for seed in OTHER_SEEDS
    ]
    print_table(
        [
            "Mean, %",
            "Exact",
            "Partial",
            "Edge F1",
            "Ancestor F1",
            "Tuning: edge / ancestor",
            "Held out: edge / ancestor",
        ],
        (
            [
                method,
                *_means(by_gold.values()),
                _f1_pair(score for name, score in by_gold.items() if name in TUNING),
                _f1_pair(score for name, score in by_gold.items() if name not in TUNING),
            ]
            for method, by_gold in scores.items()
        ),
    )
    methods = [method for method in scores if method.startswith("`")]
    print_table(
        ["Edge / ancestor F1, %", "Terms", "Use", *methods],
        (
            [gold.name, len(gold.terms), "tuning" if gold.name in TUNING else "held out"]
            + [_f1_pair([scores[method][gold.name]]) for method in methods]
            for gold in golds
        ),
    )
    print(f"\n`published` edge F1 with other METIS seeds: {min(reseeded):.1f} to {max(reseeded):.1f}")
    print(f"Largest difference between the product's scores and the referee's: {disagreement:.1e}")


if __name__ == "__main__":
    main()
