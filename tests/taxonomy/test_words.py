"""Words: their normal forms, and the agreement of the bulk tokeniser with the pattern used for queries."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textstrata.core.corpus.model import Corpus
from textstrata.core.taxonomy.index import build_index
from textstrata.core.taxonomy.mining.tokens import GAP_BITS, shards_of, tokenise
from textstrata.core.taxonomy.packed import Strings
from textstrata.core.taxonomy.words import WORD, find_spans, normalise

SAME = r"""networks=Network galaxies=galaxy analyses=analysis nuclei=nucleus spectra=spectrum supernovae=supernova
children=child matrices=matrix biases=bias lenses=lens viruses=virus causes=cause approaches=approach caches=cache
databases=database GPUs=gpu LLMs=llm Alzheimer’s=alzheimer behaviours=behavior optimisation=optimization disc=disk
modelling=modeling centres=center paediatric=pediatric haemorrhage=hemorrhage tumours=tumor Schrödinger=schrodinger
Schr\"{o}dinger=schrodinger Ly$\alpha$=Lyα $\gamma$-ray=gamma-ray CO$_2$=CO₂ \textit{deep}=deep ﬁeld=field"""


@pytest.mark.parametrize("pair", SAME.split())
def test_variants_have_one_form(pair):
    one, other = pair.split("=")
    assert normalise(one) == normalise(other)


@pytest.mark.parametrize("word", ["series", "gps", "news", "noise", "exercise", "virus", "analysis", "c++", "δίκτυο"])
def test_what_only_looks_inflected_keeps_its_ending(word):
    assert normalise(word)[0][-2:] == word[-2:]
    assert len(normalise(word)[0]) == len(word)


def test_spans_cover_variants_and_stop_at_punctuation():
    text = "Fine-tuning of naïve Neural Networks; finetuning is neural. Networks too."
    spans = find_spans(text, ["fine tuning", "naive neural", "neural network", ""])
    assert [text[start:end] for start, end in spans] == ["Fine-tuning", "naïve Neural Networks", "finetuning"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.text("aB3 é中-.$\\{'’+&/(:<©\u0301😀\n", max_size=25), min_size=1, max_size=3))
def test_the_kernel_finds_the_words_of_the_pattern(texts):
    (shard,) = shards_of(Corpus.from_records({"text": text} for text in texts).table, 10)
    found = tokenise(shard)
    surfaces = Strings(found.surfaces.examples)
    assert [surfaces[token >> GAP_BITS] for token in found.shard.tokens] == [
        word for text in texts for word in WORD.findall(text)
    ]


def test_the_index_knows_words_by_their_normal_forms():
    words = SAME.replace("=", " ")
    assert set(build_index(Corpus.from_records([{"title": words}])).vocabulary) == set(normalise(words))
