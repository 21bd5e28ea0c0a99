"""Everything that is counted in a set of texts, before they are compared with each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from textstrata.core.levels.features import Feature, column_of, measure_features
from textstrata.core.levels.lexicon import Lexicon, build_lexicon
from textstrata.core.levels.passages import Passages, batches
from textstrata.core.levels.terms import TermFinder
from textstrata.core.levels.threads import in_threads, spans
from textstrata.core.levels.tokens import tokenise


@dataclass(frozen=True)
class Measurements:
    """`values` is (texts, features) and `counts` is (texts, words). The last two have a row for each sentence."""

    lexicon: Lexicon
    features: tuple[Feature, ...]
    values: np.ndarray
    counts: csr_array
    terms: Mapping[str, csr_array]
    sentence_scores: np.ndarray
    sentence_words: csr_array

    def feature(self, name: str) -> np.ndarray:
        return self.values[:, column_of(self.features, name)]


def measure(texts: Sequence[str], language: str) -> Measurements:
    tokens = tokenise(texts, language)
    lexicon = build_lexicon(tokens.forms, language)
    finder = TermFinder(lexicon)

    def measure_batch(bounds: tuple[int, int]) -> Measurements:
        batch = Passages(tokens, lexicon, *bounds)
        counts = batch.word_counts()
        terms = finder.find(batch, counts)
        return Measurements(
            lexicon, *measure_features(batch), counts, terms, batch.sentence_scores, batch.sentence_words()
        )

    # Joined a few at a time, because the allocator keeps a worker thread's freed memory from the later stages.
    bounds = list(batches(tokens))
    return _joined([_joined(in_threads(measure_batch, bounds[span])) for span in spans(len(bounds), 10)])


def _joined(parts: Sequence[Measurements]) -> Measurements:
    return Measurements(
        parts[0].lexicon,
        parts[0].features,
        np.vstack([part.values for part in parts]),
        vstack([part.counts for part in parts]),
        {kind: vstack([part.terms[kind] for part in parts]) for kind in parts[0].terms},
        np.vstack([part.sentence_scores for part in parts]),
        vstack([part.sentence_words for part in parts]),
    )
