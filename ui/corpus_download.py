"""Getting a real corpus. Its credit and licence stand above the button, and only the button uses the network."""

import streamlit as st

from textstrata.core.corpus.offers import DEFAULT_RECORDS, OFFERS
from textstrata.ui import corpus_loaded, shell, text


def box(key: str) -> None:
    """Opens on the real corpus that matches the loaded sample."""
    purpose = next((purpose for purpose, sample in shell.SAMPLES.items() if sample == key), None)
    text.show("Try a real corpus instead" if purpose else "Get a real corpus", "title")
    uses = {"levels": "for reading levels", "taxonomy": "search, for a taxonomy"}
    name = st.selectbox(
        "Corpus to download",
        list(OFFERS),
        index=next((at for at, offer in enumerate(OFFERS.values()) if offer.purpose == purpose), 0),
        format_func=lambda name: f"{OFFERS[name].title} {uses[OFFERS[name].purpose]}",
        label_visibility="collapsed",
        key=f"offer-{purpose}",
    )
    offer, query, records, api_key = OFFERS[name], "", DEFAULT_RECORDS, ""
    text.show(f"{offer.description} {offer.credit}", "caption")
    text.show(f"Licence: {offer.licence}", "caption")
    with st.form(f"download-{name}", border=False):
        if offer.most_records:
            with st.container(horizontal=True, wrap=False):
                query = st.text_input("Search for", placeholder="graph partitioning")
                records = st.number_input("At most", 1, offer.most_records, DEFAULT_RECORDS, step=500, width=85)
        if name == "openalex":
            api_key = st.text_input(
                "Key", type="password", placeholder="Key (never stored)", label_visibility="collapsed"
            )
        is_asked = st.form_submit_button("Download", icon=":material/download:", width="stretch")
    if is_asked:
        from textstrata.core.corpus.downloads import download

        with text.errors_shown():
            with text.progress_bar() as progress:
                reading = download(name, query, records=records, api_key=api_key, progress=progress)
            corpus_loaded.keep(reading, reading.corpus)
            st.rerun()
