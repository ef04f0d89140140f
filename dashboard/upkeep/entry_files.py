"""Upload, with a preview of what the files hold."""

from functools import partial
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dashboard import access, data, ui
from dashboard.upkeep.entry_outcome import finish_intake, fresh_key, show_effects, show_warnings
from dashboard.upkeep.entry_sheets import ask_choices, show_sheets, with_choices
from dashboard.upkeep.entry_words import without_flags
from pipelines.ingest.choices import remember
from pipelines.ingest.files import Intake, Options, Upload, ingest, sheets_as_read
from pipelines.ingest.templates import template
from pipelines.readers.tables.cells import MOST_BYTES
from pipelines.readers.tables.findings import RefusedError
from pipelines.readers.tables.notation import DateOrder, DecimalMark
from warehouse.errors import InputError
from warehouse.records.kinds import TABLE_KINDS

T = TypeVar("T")
_ROWS_SHOWN = 100
_KEPT = "_files_kept"
_MARKS: dict[DecimalMark, str] = {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
_ORDERS: dict[DateOrder, str] = {
    "day-first": "Day first: 31/01/2026",
    "month-first": "Month first: 01/31/2026",
}


def _chosen_files() -> list[UploadedFile]:
    """Streamlit empties the box whenever it is not drawn, so its files are kept beside it."""
    box = fresh_key("files")
    in_box = st.file_uploader(
        "Tables (CSV, TSV, xlsx, JSON), SEC files, saved pages, PDFs, Word files, e-mails or text",
        accept_multiple_files=True,
        max_upload_size=MOST_BYTES >> 20,
        key=box,
        on_change=lambda: st.session_state.update({_KEPT: {box: st.session_state[box]}}),
    )
    earlier = st.session_state.get(_KEPT, {}).get(box)
    if in_box or not earlier:
        return in_box
    with st.container(horizontal=True, vertical_alignment="center"):
        ui.note(f"Still chosen: {', '.join(file.name for file in earlier)}")
        st.button("Remove", on_click=lambda: st.session_state.pop(_KEPT, None))
    return list(earlier)


def upload() -> None:
    chosen = _chosen_files()
    options = _options()
    if not chosen:
        _templates()
        return
    files = [Upload(file.name, file.getvalue()) for file in chosen]
    choices = ask_choices(files, "_".join(file.file_id for file in chosen))
    options = with_choices(options, choices)
    try:
        intake = ingest(data.home(), files, options, dry_run=True)
    except InputError as error:
        ui.failed(InputError(without_flags(str(error))))
        if isinstance(error, RefusedError) and choices.shape:
            show_sheets(sheets_as_read(data.inputs(), files, options))
        return
    _preview(intake)
    has_news = intake.receipt.new or len(intake.documents) > len(intake.held_already)
    if st.button("Import", type="primary", disabled=not has_news):
        done = ingest(data.home(), files, options, who=access.require_editor())
        if choices.shape:
            remember(data.home(), choices)
        finish_intake(done)


def _choice(column: DeltaGenerator, label: str, names: dict[T, str], key: str) -> T | None:
    return column.selectbox(
        label,
        list(names),
        None,
        names.__getitem__,
        key=fresh_key(key),
        persist_state="session",
        placeholder="As the file says",
    )


def _options() -> Options:
    with st.expander("If the file leaves something open"):
        left, right = st.columns(2)
        vendors = {slug: ui.name(slug) for slug in sorted(data.inputs().catalog.sellers)}
        return Options(
            vendor=_choice(left, "Vendor", vendors, "vendor"),
            period=right.text_input(
                "Quarter being reported",
                key=fresh_key("period"),
                persist_state="session",
                placeholder="Q3 FY27",
            ),
            decimal_mark=_choice(left, "Decimal mark", _MARKS, "mark"),
            date_order=_choice(right, "Dates", _ORDERS, "order"),
            date=left.text_input(
                "Date",
                key=fresh_key("date"),
                persist_state="session",
                placeholder="When it was published, or its estimates made",
            ),
            override=st.checkbox(
                "Override: beat even filed figures. Each row gives its reason in a note.",
                key=fresh_key("force"),
                persist_state="session",
            ),
        )


def _preview(intake: Intake) -> None:
    for summary in intake.summaries():
        st.markdown(f"**{ui.plain(without_flags(summary))}**")
    show_sheets(intake.sheets)
    rows = intake.receipt.preview(data.inputs().catalog, _ROWS_SHOWN)
    if rows:
        ui.table([{name.capitalize(): cell for name, cell in row.items()} for row in rows])
    if len(intake.receipt.offered) > len(rows):
        ui.note(f"The first {len(rows)} of {len(intake.receipt.offered):,} rows.")
    for document in intake.documents:
        if document.found:
            with st.expander(ui.plain(f"What was read from {document.name}")):
                st.dataframe(
                    [
                        {name: "" if cell is None else str(cell) for name, cell in row.items()}
                        for row in document.found[:_ROWS_SHOWN]
                    ]
                )
    for remark in intake.remarks[:_ROWS_SHOWN]:
        ui.note(without_flags(remark))
    show_warnings(intake.receipt.warnings)
    show_effects(intake.receipt.effects)


def _templates() -> None:
    catalog = data.inputs().catalog
    with st.expander("Blank workbooks to fill in"), st.container(horizontal=True):
        for kind, model in TABLE_KINDS.items():
            ui.download(ui.name(kind), partial(template, model, catalog), f"{kind}.xlsx")
