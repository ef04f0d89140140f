"""A reload or a link starts a new session, which has nothing that was typed. So the browser asks first."""

import streamlit as st

_UNSAVED = "_unsaved"


def guard(name: str, *, is_unsaved: bool) -> None:
    """Say whether a form or a field holds unsaved text. That stands, on any page, until it is said again."""
    st.session_state.setdefault(_UNSAVED, {})[name] = is_unsaved


def mark_page() -> None:
    """For the frame's script, which asks. A script drawn here would run just after a waiting click."""
    if forms := st.session_state.get(_UNSAVED):
        st.sidebar.html(f'<i data-unsaved="{any(forms.values())}"></i>')
