"""Corpus: what is loaded and what was read from it, beside the ways to get another."""

import streamlit as st

from textstrata.ui import corpus_download, corpus_loaded, corpus_upload, shell, text
from textstrata.ui.assets import asset

shell.enter()
st.html(f"<style>{asset('corpus.css')}</style>")
main, side = st.columns([7, 3], gap="medium")

key, corpus = shell.corpus_key(), None

with side:
    with st.container(border=True):
        uploads = corpus_upload.box()
    with st.container(border=True):
        corpus_download.box(key)

# The loaded corpus comes last: one that is gone or damaged must not take the ways to another with it.
with main:
    is_previewing = bool(uploads) and corpus_upload.preview(uploads)
    with text.errors_shown():
        key, corpus = shell.open_corpus()
    if not is_previewing:
        corpus_loaded.show(key, corpus)
