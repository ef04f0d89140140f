"""CSV that a spreadsheet opens as data, and never runs."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from dashboard import data
from pipelines.exports.views import csv_content, view_files, zipped
from pipelines.load.gather import gather
from warehouse.home.folder import Home


def csv_bytes(rows: Sequence[Mapping[str, object]]) -> bytes:
    names = list(dict.fromkeys(name for row in rows for name in row))
    return csv_content(names, ([row.get(name) for name in names] for row in rows))


def download_csv(rows: Sequence[Mapping[str, object]], file_name: str, label: str = "Download CSV") -> None:
    """A button for rows of plain values, such as those of `data.rows`. The file is made on the click."""
    if rows:
        st.download_button(
            label,
            lambda: csv_bytes(rows),
            file_name,
            "text/csv",
            key=f"download-{file_name}",
            on_click="ignore",
            icon=":material/download:",
        )


_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def export_buttons() -> None:
    """The Excel model, and every view as CSV or Parquet. Put them once on a page."""
    home, name = data.home(), f"fabricscope-{data.today()}"
    with st.container(horizontal=True):
        meaning = "Who gets paid, as live formulas over the assumptions."
        _button("Excel model", meaning, lambda: _workbook(home), f"{name}.xlsx", _EXCEL)
        _button(
            "All views as CSV",
            "A zip file with one CSV file for each view.",
            lambda: zipped(view_files(home.warehouse, "csv")),
            f"{name}-csv.zip",
        )
        _button(
            "All views as Parquet",
            "A zip file with one Parquet file for each view.",
            lambda: zipped(view_files(home.warehouse, "parquet")),
            f"{name}-parquet.zip",
        )


def _workbook(home: Home) -> bytes:
    # Imported on the click, so that no page waits for it.
    from pipelines.exports.workbook import workbook_bytes

    return workbook_bytes(gather(home))


def _button(
    label: str, meaning: str, make: Callable[[], bytes], file: str, mime: str = "application/zip"
) -> None:
    st.download_button(label, make, file, mime, help=meaning, on_click="ignore", icon=":material/download:")
