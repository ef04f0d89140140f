"""The pages, in the order of an analyst's week. A page's name is its address, and the name of its file."""

from pathlib import Path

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
    places = (f"{folder}/{name}.py" for folder in _FOLDERS)
    return next(place for place in places if (Path(__file__).parent / place).exists())


SCRIPTS = {name: _script(name) for entries in SECTIONS.values() for name, *_ in entries}


def _page(name: str, title: str, icon: str) -> Page:
    path = "front" if name == FRONT else name
    return st.Page(
        SCRIPTS[name], title=title, icon=f":material/{icon}:", url_path=path, default=name == FRONT
    )


def _to_front() -> None:
    selection = {key: st.query_params.get_all(key) for key in st.query_params}
    st.switch_page(SCRIPTS[FRONT], query_params=selection)


def pages() -> dict[str, list[Page]]:
    return {section: [_page(*entry) for entry in entries] for section, entries in SECTIONS.items()}


def current_page(sections: dict[str, list[Page]]) -> Page:
    """The page that the address asks for."""
    # Streamlit serves the default page at the root alone; this keeps its own name working as an address.
    front_by_name = st.Page(_to_front, url_path=FRONT)
    return st.navigation(
        [*(page for group in sections.values() for page in group), front_by_name], position="hidden"
    )


def draw_sidebar(sections: dict[str, list[Page]]) -> None:
    """Streamlit's own menu drops the address's choices. These links take the date, quarter and size along."""
    menu, choices = st.sidebar.container(key="pages", gap=None), carried()
    for section, group in sections.items():
        menu.html(Markup('<p class="fs-section">{}</p>').format(section))
        for page in group:
            menu.page_link(page, query_params=choices, width="stretch")
