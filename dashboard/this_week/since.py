"""The choice of where "what changed" begins, which two pages share. It lives in the address."""

from datetime import date

import streamlit as st

from dashboard import data, ui
from pipelines.load.changes import read_changes
from warehouse.monitor.changes import Changes
from warehouse.records.fields import YEARS

_KEY = "since"
_EARLIEST, _LATEST = date(YEARS[0], 1, 1), date(YEARS[-1], 12, 31)


def _forget() -> None:
    st.query_params.pop(_KEY, None)


def _store() -> None:
    if chosen := st.session_state[_KEY]:
        st.query_params[_KEY] = chosen.isoformat()
    else:
        _forget()


def _from_link() -> date | None:
    if not (asked := st.query_params.get(_KEY)):
        return None
    try:
        day = date.fromisoformat(asked)
    except ValueError:
        day = date.min
    if _EARLIEST <= day <= _LATEST:
        return day
    message = (
        f"This link asks for changes since “{asked[:80]}”, which is not a usable date such as 2026-09-01."
    )
    st.warning(ui.plain(f"{message} Showing the last refresh instead."), icon=":material/link_off:")
    return None


def pick_since() -> date | None:
    """None stands for the last refresh."""
    st.session_state[_KEY] = chosen = _from_link()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.date_input(
            "Changes since (empty for the last refresh)",
            None,
            _EARLIEST,
            _LATEST,
            key=_KEY,
            on_change=_store,
            format="YYYY-MM-DD",
            width=300,
        )
        if chosen:
            st.button("Back to the last refresh", on_click=_forget)
    return chosen


@data.per_build
def changes_since(since: date | None) -> Changes:
    return read_changes(data.home(), since)
