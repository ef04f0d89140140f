"""The date that every page is shown as of: its control in the sidebar, and its banner."""

from datetime import date

import streamlit as st

from dashboard import ui
from dashboard.ui.pickers import EARLIEST_DAY, forget

KEY = "as_of"


def pick_day() -> date | None:
    """None stands for now."""
    return ui.pick_date(
        "As of (empty for today)",
        KEY,
        EARLIEST_DAY,
        date.today(),
        otherwise="today",
        place=st.sidebar,
        help="Show every page from what was public by the end of a past day.",
    )


def banner(day: date) -> None:
    with st.container(key="as-of", horizontal=True, vertical_alignment="center"):
        ui.note(
            ui.tag(f"As of {day}", "warn"),
            "Read-only, from what was public by then; rows with no date are left out. The starter "
            "assumptions apply to that day's evidence, even those set later. Your edits count from when "
            "you made them.",
        )
        st.button("Back to today", on_click=forget, args=(KEY,))
