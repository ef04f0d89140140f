"""Addresses of pages, and the choices that follow the reader from one to the next."""

import html
import json
import re
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from dashboard import data

CARRIED = ("as_of", "quarter", "gpus")
# Outside text cannot match, because its quotation marks are escaped.
_OWN_ADDRESS = re.compile(r'(?<= href=")/[^"]*')


def carried() -> dict[str, str]:
    return {key: value for key in CARRIED if (value := st.query_params.get(key))}


def address_with(page: str, selection: dict[str, str]) -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    path = "/".join(part for part in (base, "" if page == "who_gets_paid" else page) if part)
    return f"/{path}?{urlencode(selection)}" if selection else f"/{path}"


def page_address(page: str, **selection: str) -> str:
    """As of the day that is shown."""
    if day := data.as_of():
        selection.setdefault("as_of", str(day))
    return address_with(page, selection)


def _carrying(address: str, choices: dict[str, str]) -> str:
    path, _, query = address.partition("?")
    own = dict(parse_qsl(query, keep_blank_values=True))
    selection = own | {key: value for key, value in choices.items() if key not in own}
    return f"{path}?{urlencode(selection)}" if selection else path


def draw(content: str) -> None:
    """HTML from this kit. A reader's choices join its links only now, as all readers may share the text."""
    if choices := carried():
        content = _OWN_ADDRESS.sub(
            lambda found: html.escape(_carrying(html.unescape(found[0]), choices)), str(content)
        )
    st.html(content)


def follow(page: str, **selection: str) -> None:
    """As a click on a link. `st.switch_page` first rewrites this page's address, which spoils Back."""
    address = json.dumps(_carrying(page_address(page, **selection), carried()))
    st.html(f"<script>location.assign({address})</script>", unsafe_allow_javascript=True)
