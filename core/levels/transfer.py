"""Levelling a corpus against another that has levels. The two are joined, so all the texts share one graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from textstrata.core.corpus.arrays import from_numpy, strings
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.scale import level_key
from textstrata.core.errors import InputError
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.corrections import Corrections, rank_levels
from textstrata.core.levels.languages import detect_language
from textstrata.core.levels.pipeline import DEFAULTS, Leveller
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.levels.study import LevelStudy
from textstrata.core.progress import Progress, silent

LANGUAGE_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Transfer:
    """`joined` holds the texts of `own`, then the labelled texts of the reference."""

    own: Corpus
    joined: Corpus

    @classmethod
    def join(cls, own: Corpus, reference: Corpus, levels: Sequence[str] | None = None) -> "Transfer":
        """`levels` replaces the reference's level column."""
        levels = reference.column("level") if levels is None else levels
        if len(_scale(levels)) < 2:
            raise InputError(
                f"{reference.name} has fewer than two known levels, so nothing can be levelled against it."
            )
        ours, theirs = (_language(each) for each in (own, reference))
        if ours and theirs and ours != theirs:
            raise InputError(f"{own.name} ({ours}) and {reference.name} ({theirs}) are in different languages.")
        prefix, taken = "reference:", [*own.column("id"), *own.column("group")]
        while any(name.startswith(prefix) for name in taken):
            prefix += ":"
        columns = {name: strings(each and prefix + each for each in reference.column(name)) for name in ("id", "group")}
        table = reference.table
        for name, column in (columns | {"level": strings(levels)}).items():
            table = table.set_column(table.schema.get_field_index(name), name, column)
        table = table.filter(from_numpy(np.array([bool(level) for level in levels])))
        credit = " ".join(dict.fromkeys(each.credit for each in (own, reference) if each.credit))
        return cls(own, Corpus(pa.concat_tables([own.table, table]), own.name, credit, reference.synthetic))

    def study(
        self,
        leveller: Leveller,
        settings: LevelSettings = DEFAULTS,
        *,
        corrections: Corrections | None = None,
        order: Sequence[str] | None = None,
        hint: Sequence[str] = (),
    ) -> LevelStudy:
        """`leveller` is that of `joined`. `corrections` belong to `own`; `order` and `hint` to the reference."""
        ours = (corrections or Corrections()).levels_of(self.own)
        theirs = self.joined.table["level"][len(self.own) :].to_pylist()
        # If some names are foreign to the reference, those that match may not mean the same either.
        foreign = bool(_scale(ours) - _scale(theirs))
        levels = [*([""] * len(ours) if foreign else ours), *theirs]
        labels = rank_levels(levels, leveller.analysis.difficulty, order=order, hint=hint)
        return LevelStudy(leveller, labels, leveller.run(labels, settings), len(theirs), foreign)


def level_against(
    corpus: Corpus,
    reference: Corpus,
    settings: LevelSettings = DEFAULTS,
    *,
    order: Sequence[str] | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> LevelStudy:
    """Level a corpus on the scale of another."""
    transfer = Transfer.join(corpus, reference)
    leveller = Leveller(analyse(transfer.joined, language=language, progress=progress))
    return transfer.study(leveller, settings, order=order)


def _language(corpus: Corpus) -> str | None:
    texts = sorted(corpus.column("text"))
    return detect_language(texts[:: 1 + len(texts) // LANGUAGE_SAMPLE])


def _scale(levels: Sequence[str]) -> set[str]:
    return {level_key(level) for level in set(levels)} - {""}
