"""Pasted text, read as a saved file of it would be."""

import streamlit as st

from dashboard import access, data, ui
from dashboard.upkeep.entry_outcome import finish, fresh_key
from pipelines.ingest.files import Options, Upload, ingest
from warehouse.errors import InputError


def paste_text() -> None:
    catalog = data.inputs().catalog
    speakers = {slug: ui.name(slug) for slug in (*sorted(catalog.sellers), *catalog.publishers)}
    with st.form(fresh_key("paste")):
        text = st.text_area("A release, a transcript or a few remarks", height=220)
        left, right = st.columns(2)
        speaker = left.selectbox(
            "Whose words", list(speakers), None, speakers.__getitem__, placeholder="As the text says"
        )
        period = right.text_input("Quarter being reported", placeholder="Q3 FY27, or as the text says")
        name = left.text_input("Source", placeholder="Such as: earnings call, third quarter")
        url = right.text_input("Link", placeholder="Optional")
        if not st.form_submit_button("Read it", type="primary"):
            return
    is_vendor = speaker in catalog.vendors
    options = Options(
        vendor=speaker if is_vendor else None,
        publisher=None if is_vendor else speaker,
        period=period.strip() or None,
        url=url.strip() or None,
        is_prose=True,
    )
    try:
        if not text.strip() or not name.strip():
            raise InputError("Give the text, and name its source: every figure is cited by that name.")
        intake = ingest(
            data.home(), [Upload(name.strip(), text.encode())], options, who=access.require_editor()
        )
    except InputError as error:
        ui.failed(error)
        return
    if intake.found():
        st.query_params.clear()
    finish(" ".join(intake.summaries()))
