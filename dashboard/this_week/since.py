"""The choice of where "what changed" begins, which two pages share. It lives in the address."""

from datetime import date

import streamlit as st

from dashboard import data, ui
from dashboard.ui.pickers import EARLIEST_DAY, forget
from pipelines.load.changes import read_changes
from warehouse.monitor.changes import Changes
from warehouse.records.fields import YEARS

_KEY = "since"
_LATEST = date(YEARS[-1], 12, 31)


def pick_since() -> date | None:
    """None stands for the last brief."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    label = "Changes since (empty for the last brief)"
    chosen = ui.pick_date(
        label, _KEY, EARLIEST_DAY, _LATEST, otherwise="the last brief", place=row, width=300
    )
    if chosen:
        row.button("Back to the last brief", on_click=forget, args=(_KEY,))
    return chosen


@data.per_build
def changes_since(since: date | None) -> Changes:
    return read_changes(data.home(), since)
