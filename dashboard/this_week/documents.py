"""A brief or a results note, offered in each of its formats."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from dashboard import ui
from pipelines.brief.document import Document
from pipelines.brief.render import to_html, to_markdown


def _as_docx(document: Document) -> bytes:
    # Imported on the click, so that the page does not wait for it.
    from pipelines.brief.word import to_docx

    return to_docx(document)


_FORMATS: dict[str, tuple[str, Callable[[Document], bytes]]] = {
    "docx": ("Word", _as_docx),
    "html": ("HTML", lambda document: to_html(document).encode()),
    "md": ("Markdown", lambda document: to_markdown(document).encode()),
}


def offer_document(
    kind: str, document: Document, stem: str, on_download: Callable[[], None] | None = None
) -> None:
    def content(render: Callable[[Document], bytes]) -> bytes:
        rendered = render(document)
        if on_download:
            on_download()
        return rendered

    with st.container(horizontal=True):
        for ending, (name, render) in _FORMATS.items():
            ui.download(f"{kind} as {name}", partial(content, render), f"{stem}.{ending}")
