"""The screen is taller than a laptop's window, so a click scrolls to the part that it changed."""

from secrets import token_hex

import streamlit as st


def reveal(container_key: str) -> None:
    st.session_state.scroll_to = container_key


def reveal_on_change(container_key: str, value: str) -> None:
    """A value that is merely gone, as after Reset or with another corpus, was not clicked."""
    if st.session_state.setdefault(f"shown-in-{container_key}", value) != value:
        st.session_state[f"shown-in-{container_key}"] = value
        if value:
            reveal(container_key)


def scroll() -> None:
    """Call this last. The token makes the script differ from the one before, or it would not run again."""
    if key := st.session_state.pop("scroll_to", None):
        script = f"document.querySelector('.st-key-{key}')?.scrollIntoView({{behavior: 'smooth', block: 'nearest'}})"
        st.html(f"<script>{script} // {token_hex(4)}</script>", unsafe_allow_javascript=True)
