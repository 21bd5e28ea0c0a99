"""The self-contained HTML report. Nothing here imports Streamlit."""
