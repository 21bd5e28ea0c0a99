"""Fit the models of core/taxonomy/soundness.py on the model-labelled topics in tree_soundness.csv, and print them.

A language model read 46 whole trees. Each row names a corpus and a query, or else a word that picks the first 1,200
abstracts of the corpus for an overview. None of these queries is among those of tree_judgements.csv.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from textstrata.benchmarks.measure import arguments, print_table
from textstrata.benchmarks.tree_scores import index_of, read_rows
from textstrata.core.corpus.model import Corpus
from textstrata.core.taxonomy.index import TopicIndex, build_index
from textstrata.core.taxonomy.profiles import Profiler
from textstrata.core.taxonomy.query import resolve_query
from textstrata.core.taxonomy.soundness import REAL, RELEVANT, traits

SLICE = 1200


def sliced(index: TopicIndex, word: str) -> TopicIndex:
    table = index.corpus.table
    return build_index(Corpus(table.filter(pc.match_substring(table["text"], word, ignore_case=True))[:SLICE]))


def main() -> None:
    reference = arguments(__doc__).parse_args().reference
    trees = defaultdict(list)
    found: list[pd.DataFrame] = []
    for row in read_rows(Path(__file__).with_suffix(".csv")):
        trees[row["corpus"], row["word"], row["query"]].append(row)
    for (corpus, word, query), rows in trees.items():
        index = sliced(index_of(reference, corpus), word) if word else index_of(reference, corpus)
        labels = {index.refined.find(row["topic"]): row["model_label"] for row in rows}
        labels.pop(None, "")
        measured = traits(Profiler(index), resolve_query(index, "refined", query), np.array(list(labels)))
        found.append(pd.DataFrame(measured).assign(label=list(labels.values()), tree=len(found), query=query))
    topics = pd.concat(found)
    for fault, names, judged in ("vague", REAL, topics), ("irrelevant", RELEVANT, topics[topics["query"] != ""]):
        design, sound, groups = judged[list(names)].astype(float), judged["label"] != fault, judged["tree"]
        model = LogisticRegression(C=3, fit_intercept=False, max_iter=1000)
        unseen = cross_val_predict(model, design, sound, groups=groups, cv=GroupKFold(), method="decision_function")
        weights = model.fit(design, sound).coef_[0]
        print_table(
            [f"Not {fault} (AUC on unseen trees: {roc_auc_score(sound, unseen):.2f})", "Weight"],
            ([name, f"{weight:.2f}"] for name, weight in zip(names, weights, strict=True)),
        )


if __name__ == "__main__":
    main()
