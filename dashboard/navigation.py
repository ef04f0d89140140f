"""The pages, in the order of an analyst's week. A page's name is its address, and the name of its file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from runpy import run_module
from typing import Any

import streamlit as st
from markupsafe import Markup
from streamlit.navigation.page import Page

from dashboard.ui.addresses import address_with, carried

FRONT = "who_gets_paid"
SECTIONS = {
    "The answer": [
        (FRONT, "Who gets paid", "payments"),
    ],
    "Catch up": [
        ("results", "Results day", "event_available"),
        ("what_changed", "What changed", "difference"),
        ("watch_list", "Watch list", "visibility"),
        ("review", "Review", "fact_check"),
        ("add_data", "Add data", "upload"),
    ],
    "Dig in": [
        ("vendors", "Vendors", "bar_chart"),
        ("market_share", "Market share", "pie_chart"),
        ("milestones", "Milestones", "flag"),
        ("cluster", "Cluster cost", "hub"),
        ("sql", "SQL", "database"),
    ],
    "Test your view": [
        ("assumptions", "Assumptions", "rule"),
        ("outlook", "Outlook", "trending_up"),
        ("scenarios", "Scenarios", "tune"),
        ("method", "Method", "balance"),
    ],
    "Check and send": [
        ("data_health", "Data health", "monitor_heart"),
        ("figure", "Trace a figure", "account_tree"),
        ("brief", "Brief", "article"),
    ],
}
_FOLDERS = ("money", "record", "this_week", "upkeep")
_MENU = Markup('<nav class="fs-menu" aria-label="Pages">{}</nav>')
_SECTION = Markup("<p>{}</p>")
_LINK = Markup('<a href="{}" aria-current="{}"><i aria-hidden="true" translate="no">{}</i>{}</a>')


def _script(name: str) -> str:
    here = Path(__file__).parent
    return next(
        f"dashboard.{folder}.{name}" for folder in _FOLDERS if (here / folder / f"{name}.py").exists()
    )


SCRIPTS = {name: _script(name) for entries in SECTIONS.values() for name, *_ in entries}


def _page(name: str, title: str) -> Page:
    path = "front" if name == FRONT else name
    # Given a file, Streamlit would look for each page's on every run, and compile it for every session.
    script: Callable[[], Any] = partial(run_module, SCRIPTS[name])
    return st.Page(script, title=title, url_path=path, default=name == FRONT)


def _switch_to(page: Page) -> None:
    st.switch_page(page, query_params={key: st.query_params.get_all(key) for key in st.query_params})


def current_page() -> Page:
    """The page that the address asks for."""
    listed = [_page(name, title) for entries in SECTIONS.values() for name, title, _ in entries]
    front = next(page for page in listed if not page.url_path)
    # Streamlit serves the default page at the root alone; this keeps its own name working as an address.
    front_by_name = st.Page(partial(_switch_to, front), title=front.title, url_path=FRONT)
    return st.navigation([*listed, front_by_name], position="hidden")


def draw_menu(current: Page) -> None:
    """Streamlit's own menu drops the date, quarter and size, and its links drop a field being typed in."""
    lines, choices = [], carried()
    for section, entries in SECTIONS.items():
        lines.append(_SECTION.format(section))
        for name, title, icon in entries:
            state = "page" if title == current.title else "false"
            lines.append(_LINK.format(address_with(name, choices), state, icon, title))
    st.sidebar.html(_MENU.format(Markup().join(lines)))
