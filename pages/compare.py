"""Compare: two settings side by side, parameter sweeps, and each method step by step."""

import streamlit as st

from textstrata.ui import shell
from textstrata.ui.assets import asset
from textstrata.ui.compare import halves, parts

shell.enter()
st.html(f"<style>{asset('compare.css')}</style>")
half = halves.chosen()
with st.sidebar:
    parts.switch("half", "What to compare", halves.NAMES, half, wide=True)
key, corpus = shell.open_corpus(half)
if half == "levels":
    halves.levels(key, corpus)
else:
    halves.taxonomy(key, corpus)
shell.credit(corpus)
