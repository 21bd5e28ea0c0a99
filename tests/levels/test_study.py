"""Studies, levelling against another corpus, and their exports."""

import csv
import io
from xml.etree import ElementTree

import numpy as np
import pytest

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.errors import InputError
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.corrections import Corrections
from textstrata.core.levels.pipeline import Leveller
from textstrata.core.levels.study import study_levels
from textstrata.core.levels.study_export import export_levels
from textstrata.core.levels.transfer import Transfer, level_against

RECORDS = samples.passages().table.to_pylist()


def corpus_of(records, **changes):
    return Corpus.from_records(record | changes for record in records)


def exported(study):
    return list(csv.DictReader(io.StringIO(export_levels(study, ".csv").decode("utf-8-sig"))))


@pytest.fixture(scope="module")
def leveller():
    return Leveller(analyse(corpus_of(RECORDS[::2])))


def test_a_correction_reveals_its_text_and_no_other(leveller):
    before = study_levels(leveller, share=0.3)
    row, names = before.hidden[0], before.given.names
    corrections = Corrections({before.corpus.record(row)["id"]: "Brand new"}, names[::-1])
    after = study_levels(leveller, share=0.3, corrections=corrections)
    assert np.flatnonzero(after.levelling.labels.known != before.levelling.labels.known).tolist() == [row]
    assert exported(after)[row]["level"] == "Brand new"


def test_the_graph_and_the_table_export_the_same_levels(leveller):
    study = study_levels(leveller, share=0.3)
    root, ids = ElementTree.fromstring(export_levels(study, ".graphml", graph="lex")), study.corpus.column("id")
    key = root.find("{*}key[@attr.name='level']").get("id")
    levels = {node.get("id"): node.findtext(f"{{*}}data[@key='{key}']") for node in root.iterfind(".//{*}node")}
    assert levels == {row["id"]: row["level"] for row in exported(study)}
    edges = {(edge.get("source"), edge.get("target")) for edge in root.iterfind(".//{*}edge")}
    assert edges == {(ids[row], ids[other]) for row, other in np.argwhere(study.levelling.graphs["lex"].toarray())}


def test_with_no_levels_the_export_still_gives_the_order():
    rows = exported(study_levels(Leveller(analyse(corpus_of(RECORDS[::4], level="")))))
    ranks = [samples.LEVELS.index(record["level"]) for record in RECORDS[::4]]
    assert {row["level"] for row in rows} == {""}
    assert np.corrcoef(ranks, [float(row["difficulty"]) for row in rows])[0, 1] > 0.7


def test_a_corpus_borrows_the_scale_of_another_whose_ids_it_shares():
    own, reference = (
        Corpus.from_records(record | {"id": at} | changes for at, record in enumerate(records))
        for records, changes in [(RECORDS[1::4], {"level": ""}), (RECORDS[::2], {})]
    )
    study = level_against(own, reference)
    rows = exported(study)
    assert len(set(study.corpus.column("id"))) == len(own) + len(reference)
    assert [row["id"] for row in rows] == own.column("id")
    assert np.mean([row["level"] == record["level"] for row, record in zip(rows, RECORDS[1::4], strict=True)]) > 0.6


def test_own_levels_count_only_on_the_references_scale():
    own = corpus_of(RECORDS[1:20:2], level="")
    transfer, (first, second) = Transfer.join(own, corpus_of(RECORDS[::4])), own.column("id")[:2]
    leveller, on_scale = Leveller(analyse(transfer.joined)), Corrections({first: samples.LEVELS[-1].upper()})
    kept = transfer.study(leveller, corrections=on_scale)
    assert exported(kept)[0]["level"] == samples.LEVELS[-1] and kept.given.known[: len(own)].sum() == 1
    aside = transfer.study(leveller, corrections=on_scale.with_level(second, "Purple"))
    assert not aside.given.known[: len(own)].any() and "set aside" in aside.notes[0]


def test_an_unsuitable_reference_is_refused():
    with pytest.raises(InputError, match="fewer than two known levels"):
        Transfer.join(corpus_of(RECORDS), corpus_of(RECORDS, level="A1"))
    with pytest.raises(InputError, match="different languages"):
        Transfer.join(corpus_of(RECORDS[:3], text="我今天去学校，学习中文。"), corpus_of(RECORDS))
