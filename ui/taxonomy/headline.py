"""What stands above the picture: the finding, or why there is no tree and how to get one."""

from html import escape

import streamlit as st

from textstrata.core.errors import InputError
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.study import finding, uses_terms
from textstrata.ui import components, state
from textstrata.ui.taxonomy.query_box import run_query
from textstrata.ui.taxonomy.screen import MESSAGE, TaxonomyScreen

OWN_TERMS = "These are your own terms: the query only names the root, and r_max, k_min, s_min and Size do not apply."


def headline(screen: TaxonomyScreen) -> None:
    """One element, whatever it says, so that the tree below keeps its place and is not mounted anew."""
    outcome = screen.outcome
    if isinstance(outcome, InputError):
        lines = [("finding", outcome.cause if isinstance(outcome, NoTree) else str(outcome))]
    else:
        notes = [*outcome.notes, *[OWN_TERMS] * uses_terms(screen.view, screen.curation)]
        lines = [("finding", finding(outcome)), *(("caption", note) for note in notes)]
    if MESSAGE in st.session_state:
        lines.append(st.session_state.pop(MESSAGE))
    st.html(
        "<div role='status'>" + "".join(f'<p class="ts-{style}">{escape(line)}</p>' for style, line in lines) + "</div>"
    )


def fixes(problem: InputError) -> None:
    if isinstance(problem, NoTree) and problem.remedy:
        label = "Set " + " and ".join(f"{name} to {value}" for name, value in problem.remedy.items())
        changes = {f"taxonomy.{name}": value for name, value in problem.remedy.items()}
        st.button(label, type="primary", on_click=state.change, args=(changes,))
    topics = problem.suggestions if isinstance(problem, NoTree) else ()
    choices = [(topic, topic) for topic in topics] + [("Overview of the whole corpus", "")]
    components.chips("Show instead", choices, key="instead", on_select=run_query)
