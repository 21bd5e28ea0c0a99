"""Bibliographic exports, and the publishers' markup in them."""

import csv
import json
import re

import pytest

from textstrata.core.corpus.bibtex import plain_text
from textstrata.core.corpus.reading import Upload, read
from textstrata.core.corpus.report import missing_texts
from textstrata.core.taxonomy.index import build_index


def test_real_exports_give_their_counts_and_first_titles(shared):
    with (shared / "exports" / "expected.csv").open(encoding="utf-8") as listing:
        for export in csv.DictReader(listing):
            corpus = read(shared / "exports" / export["file"]).corpus
            found = len(corpus), len(corpus) - missing_texts(corpus), corpus.record(0)["title"]
            assert found == (int(export["records"]), int(export["records_with_abstract"]), export["first_title"])
            assert len(set(corpus.column("id"))) == len(corpus)
            assert not re.search(r"</\w|<jats|&\w+;", "".join(corpus.column("text") + corpus.column("title")))


@pytest.mark.parametrize("name", ["a.ris", "a.txt", "download"])
def test_ris_with_other_tags_wrapped_lines_and_repeated_tags(rows, name):
    content = (
        "Provider: a publisher\n\n1.\nTY  - JOUR\nT1  - A long\ntitle\nT2  - The venue\nN2  - AIM: to see.\n"
        "RESULTS: we saw.\nAB-initio too.\nTYPE 2 is rare.\nY1  - 2019//\nER  -\n\n2.\n"
        "TY  - JOUR\nTI  - Second\nAB  - One part.\nAB  - Another.\n"
        "TY  - BOOK\nBT\u00a0 – Third\nER  - \n"
    )
    assert rows(name, content, "title", "text", "year") == [
        ("A long title", "AIM: to see. RESULTS: we saw. AB-initio too. TYPE 2 is rare.", 2019),
        ("Second", "One part. Another.", None),
        ("Third", "", None),
    ]


def test_web_of_science_plain_text(rows):
    record = "PT J\nAU Lee\n   Wu\nTI Stress in the\n   ER of cells\nID KEY\nAB It\n   PT works.\nUT WOS:{}\nER\n\n"
    content = "".join(f"\ufeffFN Clarivate\nVR 1.0\n{record.format(n)}EF\n" for n in (1, 2))
    expected = [(f"WOS:{n}", "Stress in the ER of cells", "It PT works.") for n in (1, 2)]
    assert rows("savedrecs.txt", content, "id", "title", "text") == expected


def test_web_of_science_tabs_with_bare_quotes_and_a_trailing_tab(rows):
    content = 'PT\tTI\tID\tAB\tUT\r\nJ\t"Open\tKEY\tOne.\tWOS:1\t\r\nJ\tShut"\tKEY\t"Two" it is.\tWOS:2\t\r\n'
    expected = [("WOS:1", '"Open', "One."), ("WOS:2", 'Shut"', '"Two" it is.')]
    assert rows("savedrecs.txt", content.encode("utf-16"), "id", "title", "text") == expected


def test_medline(rows):
    content = (
        "\nPMID- 1\nDP  - 2019 Mar\nTI  - A long \n      title.\nAB  - AIM: to see.\n      IL- 6 rose.\nSO  - J.\n\n"
        "PMID- 2\nBTI - A book\nOAB - From the publisher.\nSO  - J.\n"
    )
    expected = [("1", "A long title.", "AIM: to see. IL- 6 rose.", 2019), ("2", "A book", "From the publisher.", None)]
    assert rows("pubmed.txt", content, "id", "title", "text", "year") == expected


def test_embase_with_a_row_for_each_field(rows):
    record = '"TITLE","{0}"\n"AUTHOR NAMES","Lee A.","Wu B."\n"ABSTRACT","On {0}."\n\n'
    content = '"SEARCH QUERY","cats"\n-----\n\n' + record.format("cats") + record.format("dogs")
    assert rows("records.csv", content) == [("cats", "On cats."), ("dogs", "On dogs.")]


def test_bibtex_keeps_every_record(reading):
    result = reading(
        "a.bib",
        r"""Scopus
EXPORT DATE: today

@string{short = "Graphs"}
@ARTICLE{Lee2024, Title = {{The {DNA} of M{\"u}ller}}, Abstract = {Up 5% in R&D,
    and 7\% more.}, year = 2024}
@article{Lee2024, title = "On " # short, note = {a}, note = {b}, date = {2021-03}}
@article{broken, title = {Never closed,
@book{Van O'Neil2020, title = {Last}}
""",
    )
    assert [
        tuple(each[name] for name in ("id", "title", "text", "year")) for each in result.corpus.table.to_pylist()
    ] == [
        ("Lee2024", "The DNA of Müller", "Up 5% in R&D, and 7% more.", 2024),
        ("Lee2024-2", "On Graphs", "", 2021),
        ("Van O'Neil2020", "Last", "", None),
    ]
    assert ["line 8" in each.reason for each in result.skipped] == [True]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (
            r"Erd\H{o}s--R\'enyi, Fran{\c c}ois, na\"{\i}ve, Stra\ss e, {\O}re",
            "Erdős–Rényi, François, naïve, Straße, Øre",
        ),
        (r"\textit{E. coli} and {\em in vivo} \emph{tests}", "E. coli and in vivo tests"),
        (r"``Quoted'' {[}1] Fig.~2, ~5 \& p {\textless} 0.1", "“Quoted” [1] Fig. 2, ~5 & p < 0.1"),
        (r"$\alpha$-helix, CO$_2$ and $M_{\rm BH}$", r"α-helix, CO2 and $M_{\rm BH}$"),
        (r"As shown \citep{lee20} at \url{example.org/~a_b}", "As shown at example.org/~a_b"),
        (r"US$5 or {US}$10, \$3", "US$5 or US$10, $3"),
    ],
)
def test_latex_becomes_plain_text(latex, text):
    assert plain_text(latex) == text


def work(number):
    return {
        "id": f"https://openalex.org/W{number}",
        "display_name": f"Work {number}",
        "abstract_inverted_index": {"sat": [2], "the": [0, 3], "cat": [1], "mat": [10]},
        "concepts": [{"display_name": "Biology", "level": 0}] * 3,
        "primary_topic": {"display_name": "Cats"},
    }


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([work(1), work(2)]),
        json.dumps({"meta": {"count": 2}, "results": [work(1), work(2)], "group_by": []}, indent=1),
        json.dumps([{"results": [work(1)]}, {"results": [work(2)]}]),
        f"{json.dumps(work(1))}\n{json.dumps(work(2))}\n",
        f"{json.dumps({'results': [work(1)]})}\n{json.dumps({'results': [work(2)]})}",
        json.dumps(work(1), indent=1) + json.dumps(work(2), indent=1),
    ],
)
def test_openalex_json(rows, content):
    assert rows("works.json", content, "title", "text", "level") == [
        (f"Work {n}", "the cat sat the mat", "") for n in (1, 2)
    ]


def test_an_inverted_index_in_a_table(rows):
    assert rows("a.csv", 'display_name,abstract_inverted_index\nA,"{""b"": [1], ""a"": [0]}"\n') == [("A", "a b")]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<jats:title>Abstract</jats:title>;  <jats:p>One.</jats:p><jats:p>Two.</jats:p>", "One.\nTwo."),
        ('<AbstractText Label="AIM">One.</AbstractText><CopyrightInformation>© Us</CopyrightInformation>', "One."),
        ("CO<sub>2</sub> in <i>E. coli</i>, m<sup>2</sup>", "CO2 in E. coli, m2"),
        ("R&amp;D &amp;amp; p &lt; .05 &#8211; &lt;p&gt;so&lt;/p&gt;", "R&D & p < .05 –\nso"),
        ("[No abstract available]", ""),
        *((typed, typed) for typed in ("</script>", "<img src=x onerror=alert(1)>", "a < b and c > d", "x<b and y>2")),
        *((typed, typed) for typed in ("The mean <B> is 3", "AT&T &notice; a&copy=1", r"$M_{\rm BH}$", "![a](b)")),
    ],
)
def test_publishers_markup_goes_and_typed_text_stays(rows, cell, text):
    assert rows("a.json", json.dumps([{"title": "T", "abstract": cell}]), "text") == [(text,)]


@pytest.mark.parametrize("method", ["refined", "published"])
def test_no_markup_formula_or_notice_becomes_a_topic(reading, method):
    abstract = (
        r"<jats:p>Black holes &amp; dwarf galaxies share $M_{\rm BH}$, as black holes grow in dwarf galaxies.</jats:p>"
        " © 2020 Acme Press Ltd. All rights reserved."
    )
    records = [
        {"title": "On black holes in dwarf galaxies", "abstract": each}
        for each in (abstract, "[No abstract available]")
    ]
    index = build_index(reading("a.json", json.dumps(records * 10)).corpus, jobs=1)
    words = set(" ".join(index.topics(method).labels).lower().split())
    assert words - {"in"} == {"black", "holes", "dwarf", "galaxies"}


def test_a_paper_in_two_files_counts_once_and_repeats_in_one_file_stay():
    first = "title,abstract,doi,level\nCats,,10.1000/CAT,\nDogs: a review,They bark.,,\nEditorial,,10.1000/e1,\n"
    second = (
        "title,abstract,doi,level\nOn cats,They purr.,https://doi.org/10.1000/cat,\n"
        "DOGS - A REVIEW,They  bark. © 2020 Elsevier,,B1\nEditorial,,10.1000/e2,\n"
        "Fish,They swim.,,\nFish,They swim.,,\nDogs: a review,They bite.,,\n"
    )
    result = read([Upload("a.csv", first.encode()), Upload("b.csv", second.encode())])
    assert list(zip(*map(result.corpus.column, ("title", "text", "level")), strict=True)) == [
        ("Dogs: a review", "They bark.", "B1"),
        ("Editorial", "", ""),
        ("On cats", "They purr.", ""),
        ("Editorial", "", ""),
        ("Fish", "They swim.", ""),
        ("Fish", "They swim.", ""),
        ("Dogs: a review", "They bite.", ""),
    ]
    assert (result.duplicates, result.repeats) == (2, 1)
    assert [(each.file, each.place) for each in result.skipped] == [("a.csv", "row 2"), ("b.csv", "row 3")]
    assert any("2 duplicates" in note for note in result.notes) and any("1 repeated" in note for note in result.notes)


def test_copies_that_are_linked_only_through_a_third_count_once():
    copies = ["Cats,They purr.,", "Cats,They purr.,10.1000/cat", "On cats,Purring.,10.1000/cat"]
    result = read([Upload(f"{n}.csv", f"title,abstract,doi\n{copy}\n".encode()) for n, copy in enumerate(copies)])
    assert (result.corpus.column("title"), result.duplicates) == (["Cats"], 2)


def test_ids_are_made_unique_and_groups_and_partial_levels_kept(rows):
    content = "id,text,level,group\n2,a,b1,g\n,b,B1 ,g\n2,c,?,\n2-2,d,B1,h\n"
    expected = [("2", "B1", "g"), ("2-4", "B1", "g"), ("2-3", "", ""), ("2-2", "B1", "h")]
    assert rows("a.csv", content, "id", "level", "group") == expected


@pytest.mark.parametrize("joint", ["TY  - JOUR\n", "\ufeffTY  - JOUR\n", "\n\n"], ids=["glued", "with a BOM", "no TY"])
def test_ris_files_that_were_joined_carelessly_lose_no_record(rows, joint):
    content = f"TY  - JOUR\nTI  - Cats\nER  - {joint}TI  - Dogs\nAB  - They bark.\nER  - \n"
    assert rows("a.ris", content) == [("Cats", ""), ("Dogs", "They bark.")]


def test_csl_json_gives_its_year(rows):
    assert rows("a.json", '[{"title": "Cats", "issued": {"date-parts": [[2020, 5]]}}]', "year") == [(2020,)]
