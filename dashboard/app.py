"""The frame around every page: navigation, the date and its build, sign-in, and failures as messages."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from dashboard import access, as_of, data, leaving, ui
from dashboard.navigation import current_page, draw_menu
from warehouse.errors import FabricscopeError

_KIT = Path(__file__).with_name("ui")


def _sign_in() -> None:
    if not access.is_shared():
        return
    with st.sidebar:
        st.caption("Read-only" if access.refusal() else "You can edit")
        if st.user.get("is_logged_in"):
            st.button(f"Sign out {ui.plain(st.user.get('email') or '')}", on_click=st.logout)
        elif access.can_sign_in():
            st.button("Sign in to edit", on_click=st.login)


def _show(page: Page) -> None:
    # Always drawn, so that the page below keeps its place and its state.
    notice = st.container()
    with notice:
        if day := as_of.pick_day():
            as_of.banner(day)
    draw_menu(page)
    with st.spinner("Building the warehouse…"):
        failure = data.open_latest(day)
    if failure:
        notice.warning(
            f"**These are the last good figures: the rebuild failed.** {ui.plain(failure)} "
            "Mend that, then reload this page.",
            icon=":material/warning:",
        )
    with data.one_connection():
        page.run()
    _sign_in()


# The icon is set first, or the browser fetches each page's own from Google's servers.
st.set_page_config(page_icon=(_KIT / "icon.svg").read_text(), layout="wide", initial_sidebar_state=230)
current = current_page()
st.set_page_config(f"{current.title} · Fabricscope")
st.html(_KIT / "style.css")
st.sidebar.html(f"<script>{(_KIT / 'frame.js').read_text()}</script>", unsafe_allow_javascript=True)
try:
    _show(current)
except (FabricscopeError, OSError) as error:
    ui.failed(error)
except Exception as error:
    st.error(
        f"This page met a fault in Fabricscope itself ({ui.plain(type(error).__name__)}). Reload it, or try "
        "another page. The terminal that runs the dashboard has the details, for a bug report."
    )
    raise
leaving.mark_page()
