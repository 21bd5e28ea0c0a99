"""Everything that is counted in a set of texts, before they are compared with each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from textstrata.core.levels.features import Feature, measure_features
from textstrata.core.levels.lexicon import Lexicon, build_lexicon
from textstrata.core.levels.passages import batches
from textstrata.core.levels.tokens import tokenise


@dataclass(frozen=True)
class Measurements:
    """`values` (texts, features) and `counts` (texts, words), then the paper's scores and the words of each sentence."""

    lexicon: Lexicon
    features: tuple[Feature, ...]
    values: np.ndarray
    counts: csr_array
    sentence_scores: np.ndarray
    sentence_words: csr_array


def measure(texts: Sequence[str], language: str) -> Measurements:
    tokens = tokenise(texts, language)
    lexicon = build_lexicon(tokens.forms, language)
    parts = [
        (*measure_features(each), each.word_counts(), each.sentence_scores, each.sentence_words())
        for each in batches(tokens, lexicon)
    ]
    features, values, counts, scores, sentence_words = zip(*parts, strict=True)
    return Measurements(
        lexicon, features[0], np.vstack(values), vstack(counts), np.vstack(scores), vstack(sentence_words)
    )
