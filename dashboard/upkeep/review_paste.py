"""Pasted text and saved documents, taken in for review. Any page can offer this."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard import access, data, leaving, ui
from dashboard.upkeep.entry_outcome import finish_intake, fresh_key, show_warnings
from dashboard.upkeep.entry_words import without_flags
from pipelines.ingest.files import Options, Upload, ingest
from pipelines.readers.tables.cells import MOST_BYTES
from warehouse.errors import FabricscopeError, InputError

PASTE = "paste"


def paste_or_upload(on_read: Callable[[list[str]], None], *, vendor: str | None = None) -> None:
    """`on_read` is given the IDs of the documents to review, just before the page runs again."""
    catalog = data.inputs().catalog
    speakers = {slug: ui.name(slug) for slug in (*sorted(catalog.sellers), *catalog.publishers)}

    def kept(field: str) -> dict[str, Any]:
        return {"key": fresh_key(f"{PASTE}_{field}", PASTE), "persist_state": "session"}

    # Not a form, whose text would reach the server only with its button, and be lost on leaving the tab.
    with st.container(border=True):
        text = st.text_area("A release, a transcript or a few remarks", height=220, **kept("text"))
        files = st.file_uploader(
            "Or saved documents",
            accept_multiple_files=True,
            max_upload_size=MOST_BYTES >> 20,
            key=fresh_key(f"{PASTE}_files", PASTE),
        )
        speaker = vendor or st.selectbox(
            "Whose words",
            list(speakers),
            None,
            speakers.__getitem__,
            placeholder="As the text says",
            **kept("speaker"),
        )
        left, right = st.columns(2)
        quarter = left.text_input(
            "Quarter being reported", placeholder="Q3 FY27, or as the text says", **kept("quarter")
        )
        date = right.text_input("Date", placeholder="2026-11-18, or as the text says", **kept("date"))
        name = left.text_input("Source", placeholder="Such as: earnings call, third quarter", **kept("name"))
        url = right.text_input("Link", placeholder="Optional", **kept("url"))
        leaving.guard(PASTE, is_unsaved=bool(text))
        if not st.button("Read it", type="primary"):
            return

    def in_own_words(message: str) -> str:
        return without_flags(message if vendor else message.replace("--vendor", "“Whose words”"))

    is_vendor = speaker in catalog.vendors
    options = Options(
        vendor=speaker if is_vendor else None,
        publisher=None if is_vendor else speaker,
        period=quarter.strip() or None,
        url=url.strip() or None,
        is_prose=True,
        date=date.strip() or None,
    )
    try:
        uploads = [*_pasted(text, name), *(Upload(file.name, file.getvalue()) for file in files)]
        if not uploads:
            raise InputError("Paste a text, or choose a file.")
        intake = ingest(data.home(), uploads, options, who=access.require_editor())
    except FabricscopeError as error:
        ui.failed(error if isinstance(error, access.ReadOnlyError) else InputError(in_own_words(str(error))))
        return
    if found := [document.document_id for document in intake.documents if document.document_id]:
        on_read(found)
        leaving.guard(PASTE, is_unsaved=False)
        finish_intake(intake, empties=PASTE)
    # The text stays in its box, to be tried with a speaker or a quarter.
    show_warnings([in_own_words(line) for line in intake.summaries()])


def _pasted(text: str, name: str) -> list[Upload]:
    if text.strip() and not name.strip():
        raise InputError("Name the text's source: every figure is cited by that name.")
    return [Upload(name.strip(), text.encode())] if text.strip() else []
