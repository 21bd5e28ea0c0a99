"""What can be decided only after the last row: which records stay, their ids and levels, and the notes."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from textstrata.core.corpus import merging
from textstrata.core.corpus.arrays import from_numpy, to_numpy, whole
from textstrata.core.corpus.gathering import Gathering
from textstrata.core.corpus.model import Corpus, year_column
from textstrata.core.corpus.report import FileReport, Reading, Skipped, counted
from textstrata.core.corpus.stored import DETAILS

MOST_LISTED = 50


@dataclass(frozen=True)
class Settled:
    """`kept` marks the gathered rows that stay, and `details` holds their short columns."""

    kept: np.ndarray
    details: pa.Table
    notes: tuple[str, ...]
    files: tuple[FileReport, ...]
    skipped: tuple[Skipped, ...]
    repeats: int

    def reading(self, corpus: Corpus) -> Reading:
        return Reading(corpus, self.notes, self.files, self.skipped, int((~self.kept).sum()), self.repeats)


def settle(gathering: Gathering, texts_of: merging.TextsOf) -> Settled:
    details = pa.concat_tables(gathering.details)
    files, rows = to_numpy(details["file"]), to_numpy(details["row"])
    found = merging.find_duplicates(details, texts_of)
    kept = np.ones(len(files), bool)
    kept[list(found.dropped)] = False

    def where(row: int) -> str:
        return gathering.where(files[row], rows[row])

    levels, disagreeing = merging.with_gaps_filled(merging.one_spelling(details["level"]), found.dropped)
    groups, _ = merging.with_gaps_filled(whole(details["group"]), found.dropped)
    years = to_numpy(details["year"]).copy()
    for row, twin in found.dropped.items():
        years[twin] = years[twin] or years[row]
    mask = from_numpy(kept)
    ids, renamed = merging.unique_ids(whole(details["id"]).filter(mask))
    columns = [ids, levels.filter(mask), groups.filter(mask), year_column(years[kept])]

    notes = [*gathering.notes, *_listed([str(each) for each in gathering.skipped], "more were skipped")]
    if found.dropped:
        notes.append(f"{counted(len(found.dropped), 'duplicate')}, found in more than one file, counted once.")
    conflicts = [
        f"{where(row)} has level {levels[row]}, but {where(found.dropped[row])}, which is the same text and was kept, "
        f"has {levels[found.dropped[row]]}."
        for row in disagreeing
    ]
    notes += _listed(conflicts, "more duplicates disagree on their level")
    if found.repeated:
        row, twin = min(found.repeated.items())
        notes.append(
            f"{counted(len(found.repeated), 'repeated record')} within one file, kept "
            f"(the first is {where(row)}, a duplicate of {gathering.place(files[twin], rows[twin])[1]})."
        )
    if renamed:
        notes.append(f"{counted(renamed, 'repeated id')} got a suffix, such as -2.")
    has_text = to_numpy(details["length"])[kept] > 0
    if has_text.any() and not has_text.all():
        notes.append(f"{counted(int((~has_text).sum()), 'record')} without a text or abstract, kept.")
    duplicates = [
        Skipped(*gathering.place(files[row], rows[row]), f"it is a duplicate of {where(twin)}", is_duplicate=True)
        for row, twin in sorted(found.dropped.items())
    ]
    return Settled(
        kept,
        pa.Table.from_arrays(columns, schema=DETAILS),
        tuple(notes),
        tuple(gathering.reports),
        (*gathering.skipped, *duplicates),
        len(found.repeated),
    )


def _listed(notes: list[str], rest: str) -> list[str]:
    return notes if len(notes) <= MOST_LISTED else [*notes[:MOST_LISTED], f"{len(notes) - MOST_LISTED:,} {rest}."]
