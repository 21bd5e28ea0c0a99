"""The dashboard: `streamlit run app.py`, or `textstrata`."""

import streamlit as st

from textstrata.ui import footer, state, text
from textstrata.ui.assets import asset

st.set_page_config(page_title="TextStrata", page_icon=asset("icon.svg"), layout="wide")
st.session_state.navigated = True
state.view()
page = st.navigation(
    [
        st.Page("pages/corpus.py", title="Corpus", icon=":material/folder_open:"),
        st.Page("pages/levels.py", title="Reading levels", icon=":material/hub:", default=True),
        st.Page("pages/taxonomy.py", title="Taxonomy", icon=":material/account_tree:"),
        st.Page("pages/compare.py", title="Compare", icon=":material/compare:"),
    ],
    position="top",
)
state.arrive(page.url_path)
st.html(f"<style>{asset('page.css', 'text.css')}</style>")
with text.faults_shown(), text.errors_shown():
    page.run()
footer.show()
state.write_link()
