"""Outside text kept as text, names and links. `Markup` is finished HTML; any other string gets escaped."""

import re

from markupsafe import Markup, escape

from dashboard import data
from dashboard.ui.addresses import page_address
from warehouse.figures.wording import web_link

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns these into links, emoji and arrows even when escaped. An invisible joiner stops that.
_REWRITTEN = re.compile(r"(?<=\w)(?=@)|(?<=www)(?=\.)|(?<=:)(?=[\w+-]+:)|(?<=[<>~-])(?=[-=>]+(?:\s|$))", re.I)


def plain(text: object) -> str:
    """Markdown that reads exactly as this text, on one line."""
    return _PUNCTUATION.sub(r"\\\g<0>", _REWRITTEN.sub("\u2060", " ".join(str(text).split())))


def name(slug: object) -> str:
    """`nvidia` is "NVIDIA" and `scale_up` is "Scale-up". None is blank."""
    return "" if slug is None else data.labels()(str(slug))


def link(text: str | None, url: str | None) -> Markup:
    """A source's name, clickable only if its address is http or https."""
    if address := web_link(url):
        return Markup('<a href="{}" target="_blank" rel="noopener noreferrer">{}</a>').format(
            address, text or address
        )
    return escape(text or "")


def page_link(text: str, page: str, **selection: str) -> Markup:
    """A link to another page, for a cell or a note: `page_link("Arista", "vendors", vendor="arista")`."""
    return Markup('<a href="{}">{}</a>').format(page_address(page, **selection), text)


def small(text: object) -> Markup:
    """A quieter second line in a cell; nothing if there is no text."""
    return Markup(f'<span class="fs-small">{escape(text)}</span>') if text else Markup()


def joined(*parts: object, by: str = " ") -> Markup:
    """Text and HTML as one cell. Empty parts are left out."""
    return escape(by).join(escape(part) for part in parts if part)
