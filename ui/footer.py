"""The end of the sidebar on every screen: present, reset and share."""

import streamlit as st

from textstrata.core.corpus.workspace import Workspace
from textstrata.core.errors import InputError
from textstrata.core.view import View
from textstrata.ui import controls, shell, state, text

MENU_HEIGHT = 250  # pixels; the browser opens the menu up or down by the room that it takes before its content arrives


def show() -> None:
    with st.sidebar.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.toggle(
            "Present",
            **controls.bound("present", state.presenting(), lambda on: state.change({"present": 1 if on else None})),
        )
        st.button("Reset", type="tertiary", on_click=state.reset, help="Restore every default. Labels and edits stay.")
        share = st.popover("Share", type="tertiary", key="share-menu", on_change="rerun")
    if share.open:
        with share, text.errors_shown():
            _share_menu(state.view(), shell.workspace())
    else:
        share.space(MENU_HEIGHT)


def _share_menu(view: View, workspace: Workspace) -> None:
    from textstrata.core.replay import replay_stored, save_view
    from textstrata.ui.report.document import failure_html, report_html

    saved = save_view(view, workspace)

    def report() -> str:
        try:
            return report_html(replay_stored(saved, workspace))
        except InputError as error:  # this runs after the page, so the file is the only place left to say so
            return failure_html(str(error))

    st.download_button("Report (HTML)", report, "report.html", "text/html", on_click="ignore", width="stretch")
    text.show("One file with the pictures, findings, settings and documents' titles. It opens offline.", "caption")
    st.download_button(
        "Settings (JSON)", saved.to_bytes(), "settings.json", "application/json", on_click="ignore", width="stretch"
    )
    text.show("This view with your labels and edits, for the command line's --settings.", "caption")
    controls.choice("image", {"png": "PNG", "svg": "SVG"}, labelled=True)
    private = " It also opens your workspace, so whoever has it can see and change your corpora." * shell.is_shared()
    text.show(f"The address in your browser is a link to this picture.{private}", "caption")
