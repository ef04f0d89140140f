"""A page's heading, and what it says when it is empty, has failed or is read-only."""

import streamlit as st
from markupsafe import Markup

from dashboard import access
from dashboard.ui.addresses import draw
from dashboard.ui.text import joined, plain


def header(title: str, lead: str) -> None:
    """The page's title, and one sentence on the question that it answers."""
    st.title(plain(title), anchor=False)
    draw(Markup('<p class="fs-lead">{}</p>').format(lead))


def note(*parts: object) -> None:
    """Small print, from text (escaped) and this kit's links and marks."""
    draw(Markup('<p class="fs-note">{}</p>').format(joined(*parts)))


def empty(message: str) -> None:
    """Say why there is nothing here, and what to do next."""
    st.info(plain(message), icon=":material/info:")


def failed(error: Exception) -> None:
    """Show a failure. The frame does this for any `FabricscopeError` that a page lets through."""
    lines = "  \n".join(plain(line) for line in str(error).splitlines())
    advice = (
        "" if isinstance(error, access.ReadOnlyError) else "\n\nNothing was changed. Mend that and try again."
    )
    st.error(lines + advice, icon=":material/error:")


def may_edit() -> bool:
    """Whether to offer controls that write; if not, says why. The write still calls `require_editor`."""
    if reason := access.refusal():
        st.info(plain(reason), icon=":material/lock:")
    return reason is None
