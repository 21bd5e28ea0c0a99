"""The views in which texts are compared."""

from dataclasses import dataclass, fields

import numpy as np
from scipy.sparse import csr_array, hstack

from textstrata.core.levels.company import Company
from textstrata.core.levels.coupling import VIEWS, coupling_factor, word_distributions
from textstrata.core.levels.features import PUBLISHED_FAMILIES, column_of, flesch_kincaid
from textstrata.core.levels.measurements import Measurements
from textstrata.core.levels.space import Space, unit_rows, whitening, with_data
from textstrata.core.levels.threads import in_threads, spans
from textstrata.core.levels.versions import offsets_in_article

COUPLED_VIEWS = {"published": tuple(VIEWS), "refined": tuple(f"company_{view}" for view in VIEWS)}
_FAMILIES = {"sur": ("length", "surface"), "lex": ("frequency", "cohesion"), "syn": ("grammar", "classes")}
_UNSKEW: dict[str, np.ufunc] = {"count": np.log1p, "share": np.sqrt, "number": np.positive}
_TERM_WEIGHTS = {"words": 1.0, "parts": 1.0, "pairs": 1.0, "patterns": 0.7}


@dataclass(frozen=True)
class Views:
    """A row for each text. `values` holds the raw features, and `standard` the same as clipped z-scores.

    `linguistic`, `sur`, `lex` and `syn` are the paper's views, and `company_*` the refined method's coupled ones.
    `basis` is what the prior regresses on, in the blocks that `block_of` gives for its columns.
    """

    values: np.ndarray
    standard: np.ndarray
    difficulty: np.ndarray
    has_versions: np.ndarray
    words: csr_array
    linguistic: np.ndarray
    sur: np.ndarray
    lex: np.ndarray
    syn: np.ndarray
    company_sur: np.ndarray
    company_lex: np.ndarray
    company_syn: np.ndarray
    basis: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        """Words in each text."""
        return self.values[:, 0]

    def take(self, rows: np.ndarray) -> "Views":
        return Views(*(getattr(self, each.name)[rows] for each in fields(self)))


def block_of(space: Space) -> np.ndarray:
    """The name of the block that each column of the basis belongs to."""
    return space.arrays["blocks"]


def word_counts(space: Space, measured: Measurements) -> csr_array:
    """Counts by the corpus's vocabulary. Each word that it lacks is an entry of its own in one last column."""
    spelled = space.learn(
        "words.spellings", lambda: np.frombuffer("\n".join(measured.lexicon.words).encode(), np.uint8)
    )
    vocabulary = {word: index for index, word in enumerate(spelled.tobytes().decode().splitlines())}
    columns = np.array([vocabulary.get(word, len(vocabulary)) for word in measured.lexicon.words], dtype=np.int32)
    counts = measured.counts
    return csr_array((counts.data, columns[counts.indices], counts.indptr), (counts.shape[0], len(vocabulary) + 1))


def word_vectors(space: Space, counts: csr_array) -> csr_array:
    """Unit TF-IDF rows, whose dot products are cosines. Unknown words add to a row's length, and match nothing."""
    vectors = unit_rows(counts, (1 + np.log(counts.data)) * _idf(space, "words", counts)[counts.indices])
    return vectors[:, :-1]


def project(space: Space, measured: Measurements, articles: np.ndarray, counted: np.ndarray) -> Views:
    """Place texts in every view. `articles` joins versions, and `counted` marks the texts that are the corpus's own."""
    features, counts = measured.features, word_counts(space, measured)
    scaled = np.column_stack(
        [_UNSKEW[each.unit](column) for each, column in zip(features, measured.values.T, strict=True)]
    )
    written = measured.feature("words") > 0
    # An empty text is put at the centre, where it distorts no scale.
    scaled[~written] = space.learn("typical", lambda: scaled[written].sum(axis=0) / max(written.sum(), 1))
    standard = space.standardise("features", scaled)

    def columns(*names: str) -> np.ndarray:
        return standard[:, [column_of(features, name) for name in names]]

    def families(names: tuple[str, ...]) -> list[bool]:
        return [feature.family in names for feature in features]

    difficulty = space.standardise(
        "difficulty", columns("sentence_length", "distinct_letters", "distinct_rarity").sum(axis=1)
    )
    published = _coupled(space, measured, counts)
    lean = space.standardise("lean", difficulty + columns("words")[:, 0], 3)
    company, familiarity = _company(space, {"words": counts, **measured.terms}, standard, lean, articles, counted)
    formulas = space.standardise("formulas", _formulas(measured))
    words = word_vectors(space, counts)
    wording = space.balance("wording", _wording(space, words, space.compact("patterns", measured.terms["patterns"])))
    outline = np.hstack([formulas, 2.5 * formulas[:, :2], 0.3 * standard, 0.3 * company])
    blocks = {
        "difficulty": difficulty[:, None],
        "features": standard,
        "formulas": formulas,
        "outline": space.kernel_map("outline", outline, lambda squares: np.exp(-np.sqrt(squares)), 128),
        "length": space.kernel_map("length", formulas[:, :1], lambda squares: np.exp(-6 * squares), 10),
        "company": company,
        "like company": space.kernel_map("like company", company, lambda squares: np.exp(-squares), 128),
        "familiarity": familiarity,
        "wording": space.standardise("wording", Company(space, "wording", counts, articles, counted).profile(wording)),
        "versions": offsets_in_article(np.hstack([standard, formulas]), articles, counted),
    }
    has_versions = np.abs(blocks["versions"]).max(axis=1) > 1e-3
    names = space.learn("blocks", lambda: np.repeat(list(blocks), [block.shape[1] for block in blocks.values()]))
    basis = np.empty((len(standard), len(names)), dtype=np.float32)
    for name in list(blocks):
        first = np.argmax(names == name)
        basis[:, first : first + (names == name).sum()] = space.balance(f"{name} block", blocks.pop(name))
    coupled = {view: company[:, families(names)] for view, names in _FAMILIES.items()}
    return Views(
        values=measured.values,
        standard=standard,
        difficulty=difficulty.astype(float),
        has_versions=has_versions,
        words=words,
        linguistic=space.standardise("linguistic", measured.values[:, families(PUBLISHED_FAMILIES)], 10),
        basis=basis,
        **published,
        **{f"company_{view}": each @ space.axes(view, each, 8) for view, each in coupled.items()},
    )


def _idf(space: Space, name: str, terms: csr_array) -> np.ndarray:
    def inverse_frequency() -> np.ndarray:
        holders = np.bincount(terms.indices, minlength=terms.shape[1])
        return (1 + np.log((1 + terms.shape[0]) / (1 + holders))).astype(np.float32)

    return space.learn(f"{name}.idf", inverse_frequency)


def _coupled(space: Space, measured: Measurements, counts: csr_array) -> dict[str, np.ndarray]:
    """The paper's three coupled TF-IDF matrices, as points with the same distances."""
    # The textbook ln(n / df), without the 1 that the other views add.
    tfidf = with_data(counts, counts.data * (_idf(space, "words", counts) - 1)[counts.indices])

    def coupled(view: str) -> np.ndarray:
        def factor() -> np.ndarray:
            wordlike = np.flatnonzero(measured.lexicon.is_word)
            scores = measured.sentence_scores[:, VIEWS[view]]
            for_words = coupling_factor(word_distributions(scores, measured.sentence_words)[:, wordlike])
            whole = np.zeros((counts.shape[1], for_words.shape[1]), dtype=np.float32)
            whole[wordlike] = for_words
            return whole

        return tfidf @ space.learn(f"{view}.coupling", factor)

    return {view: coupled(view) for view in VIEWS}


def _company(
    space: Space,
    terms: dict[str, csr_array],
    standard: np.ndarray,
    difficulty: np.ndarray,
    articles: np.ndarray,
    counted: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The features of the texts that each text shares terms with, and how familiar its terms are from easy texts."""
    axes = space.axes("features", standard, 40)
    traits, profile, familiarity = space.balance("traits", standard @ axes), np.zeros_like(standard), []
    for kind, weight in _TERM_WEIGHTS.items():
        held = terms[kind] if kind == "words" else space.compact(kind, terms[kind])
        company = Company(space, kind, held, articles, counted)
        profile += weight * space.standardise(f"{kind}.profile", company.profile(traits) @ axes.T)
        if kind != "patterns":
            familiarity.append(company.familiarity(difficulty))
    return space.standardise("company", profile), space.standardise("familiarity", np.hstack(familiarity))


def _formulas(measured: Measurements) -> np.ndarray:
    """Length, and the classic readability formulas up to scale. Many published scales were set with their help."""
    feature = measured.feature
    length, letters, long_words = np.minimum(feature("sentence_length"), 50), feature("letters"), feature("syllables_3")
    return np.column_stack(
        [
            np.log1p(feature("words")),
            np.sqrt(feature("words")),
            length,
            letters,
            *(feature(name) for name in ("syllables", "distinct_rarity", "distinct_letters")),
            flesch_kincaid(length, feature("syllables")),
            4.71 * letters + 0.5 * length,  # automated readability index
            5.88 * letters - 29.6 / np.maximum(length, 2),  # Coleman-Liau
            np.sqrt(long_words * length),  # SMOG
            length + 100 * long_words,  # Gunning fog
            length + 100 * feature("letters_over_6"),  # LIX
            0.05 * length + 15.8 * feature("distinct_under_4.5"),  # Dale-Chall, with frequency for its word list
        ]
    )


def _wording(space: Space, words: csr_array, patterns: csr_array) -> np.ndarray:
    """The main axes of TF-IDF over words and patterns of word classes, found from a sample of the corpus."""
    weights = np.sqrt(_idf(space, "patterns", patterns))

    def joined(span: slice) -> csr_array:
        some = patterns[span]
        return hstack([words[span], np.float32(0.8) * unit_rows(some, weights[some.indices])], "csr")

    def find_axes() -> np.ndarray:
        sample = joined(slice(768))
        return sample.T @ whitening((sample @ sample.T).toarray(), 96)

    axes = space.learn("wording.axes", find_axes)
    return np.vstack(in_threads(lambda span: joined(span) @ axes, spans(words.shape[0], 1200)))
