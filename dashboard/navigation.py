"""The pages, in the sidebar's order. A page's name is its address, and its file in its section's folder."""

import streamlit as st
from streamlit.navigation.page import Page

FRONT = "who_gets_paid"
SECTIONS = {
    "The money": [
        (FRONT, "Who gets paid", "payments"),
        ("scenarios", "Scenarios", "tune"),
        ("assumptions", "Assumptions", "rule"),
        ("method", "Method", "balance"),
        ("cluster", "Cluster cost", "hub"),
    ],
    "The record": [
        ("vendors", "Vendors", "bar_chart"),
        ("market_share", "Market share", "pie_chart"),
        ("milestones", "Milestones", "flag"),
    ],
    "This week": [
        ("what_changed", "What changed", "difference"),
        ("watch_list", "Watch list", "visibility"),
        ("brief", "Brief", "article"),
    ],
    "The data": [
        ("add_data", "Add data", "upload"),
        ("review", "Review", "fact_check"),
        ("data_health", "Data health", "monitor_heart"),
        ("sql", "SQL", "database"),
        ("figure", "Trace a figure", "account_tree"),
    ],
}
_FOLDERS = {"The money": "money", "The record": "record", "This week": "this_week", "The data": "upkeep"}
SCRIPTS = {
    name: f"{_FOLDERS[section]}/{name}.py" for section, pages in SECTIONS.items() for name, *_ in pages
}


def _page(name: str, title: str, icon: str) -> Page:
    path = "front" if name == FRONT else name
    return st.Page(
        SCRIPTS[name], title=title, icon=f":material/{icon}:", url_path=path, default=name == FRONT
    )


def _to_front() -> None:
    selection = {key: st.query_params.get_all(key) for key in st.query_params}
    st.switch_page(SCRIPTS[FRONT], query_params=selection)


def current_page() -> Page:
    """Draw the sidebar, and give the page that the address asks for."""
    pages = {section: [_page(*entry) for entry in entries] for section, entries in SECTIONS.items()}
    # Streamlit serves the default page at the root alone; this keeps its own name working as an address.
    pages["The data"].append(st.Page(_to_front, url_path=FRONT, visibility="hidden"))
    return st.navigation(pages, expanded=True)
