"""Compare: two settings side by side, parameter sweeps, and each method step by step."""

import streamlit as st

from textstrata.ui import shell
from textstrata.ui.assets import asset
from textstrata.ui.compare import halves, parts

shell.enter()
st.html(f"<style>{asset('compare.css')}</style>")
top = st.container(horizontal=True, wrap=False, key="compare-top")
with top:
    half = halves.chosen()
    parts.switch("half", "What to compare", halves.NAMES, half)
key, corpus = shell.open_corpus(half)
if half == "levels":
    halves.levels(key, corpus)
else:
    halves.taxonomy(key, corpus, top)
shell.credit(corpus)
