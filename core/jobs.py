"""Each method in one call. To try many settings on one corpus, keep a `Leveller` or a `Taxonomist` instead."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from textstrata.core.corpus.model import Corpus
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.taxonomy.settings import TaxonomySettings

if TYPE_CHECKING:
    from textstrata.core.levels.study import LevelStudy
    from textstrata.core.taxonomy.tree import Taxonomy


def level_corpus(
    corpus: Corpus, *, order: Sequence[str] | None = None, language: str | None = None, **settings: Any
) -> "LevelStudy":
    """Level every text from the levels that the corpus has. `settings` are those of `LevelSettings`."""
    from textstrata.core.levels.analysis import analyse
    from textstrata.core.levels.pipeline import Leveller
    from textstrata.core.levels.study import study_levels

    checked = LevelSettings(**settings)
    return study_levels(Leveller(analyse(corpus, language=language)), checked, order=order)


def build_taxonomy(
    corpus: Corpus, query: str = "", *, terms: Iterable[str] | None = None, **settings: Any
) -> "Taxonomy":
    """The tree for a query, or an overview without one. `settings` are those of `TaxonomySettings`."""
    from textstrata.core.taxonomy.index import build_index
    from textstrata.core.taxonomy.pipeline import Taxonomist

    checked = TaxonomySettings(**settings)
    return Taxonomist(build_index(corpus)).build(query, checked, terms=terms)
