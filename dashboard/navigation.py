"""The pages, in the order of an analyst's week. A page's name is its address, and the name of its file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from runpy import run_module
from typing import Any

import streamlit as st
from markupsafe import Markup
from streamlit.navigation.page import Page

from dashboard.ui.addresses import carried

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


def _script(name: str) -> str:
    here = Path(__file__).parent
    return next(
        f"dashboard.{folder}.{name}" for folder in _FOLDERS if (here / folder / f"{name}.py").exists()
    )


SCRIPTS = {name: _script(name) for entries in SECTIONS.values() for name, *_ in entries}


def _page(name: str, title: str, icon: str) -> Page:
    path = "front" if name == FRONT else name
    # Given a file, Streamlit would look for each page's on every run, and compile it for every session.
    script: Callable[[], Any] = partial(run_module, SCRIPTS[name])
    return st.Page(script, title=title, icon=f":material/{icon}:", url_path=path, default=name == FRONT)


def _switch_to(page: Page) -> None:
    st.switch_page(page, query_params={key: st.query_params.get_all(key) for key in st.query_params})


def pages() -> dict[str, list[Page]]:
    return {section: [_page(*entry) for entry in entries] for section, entries in SECTIONS.items()}


def current_page(sections: dict[str, list[Page]]) -> Page:
    """The page that the address asks for."""
    listed = [page for group in sections.values() for page in group]
    front = next(page for page in listed if not page.url_path)
    # Streamlit serves the default page at the root alone; this keeps its own name working as an address.
    front_by_name = st.Page(partial(_switch_to, front), title=front.title, url_path=FRONT)
    return st.navigation([*listed, front_by_name], position="hidden")


def draw_sidebar(sections: dict[str, list[Page]]) -> None:
    """Streamlit's own menu drops the address's choices. These links take the date, quarter and size along."""
    menu, choices = st.sidebar.container(key="pages", gap=None), carried()
    for section, group in sections.items():
        menu.html(Markup('<p class="fs-section">{}</p>').format(section))
        for page in group:
            menu.page_link(page, query_params=choices, width="stretch")
