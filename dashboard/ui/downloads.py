"""CSV that a spreadsheet opens as data, and never runs."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from dashboard import data
from pipelines.exports.views import FileFormat, csv_content, view_files, zipped
from pipelines.load.gather import gather
from warehouse.home.folder import Home

_MEDIA_TYPES = {
    "csv": "text/csv",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html",
    "md": "text/markdown",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def csv_bytes(rows: Sequence[Mapping[str, object]]) -> bytes:
    names = list(dict.fromkeys(name for row in rows for name in row))
    return csv_content(names, ([row.get(name) for name in names] for row in rows))


def download(
    label: str, content: str | Callable[[], bytes], file_name: str, meaning: str | None = None
) -> None:
    """Content that is a function is made on the click."""
    stem, _, ending = file_name.rpartition(".")
    mime, key = _MEDIA_TYPES[ending], f"download-{file_name}"
    if day := data.as_of():
        file_name = f"{stem.removesuffix(f'-{day}')}-as-of-{day}.{ending}"
    st.download_button(
        label, content, file_name, mime, key=key, help=meaning, on_click="ignore", icon=":material/download:"
    )


def download_csv(rows: Sequence[Mapping[str, object]], file_name: str, label: str = "Download CSV") -> None:
    """A button for rows of plain values, such as those of `data.rows`."""
    if rows:
        download(label, lambda: csv_bytes(rows), file_name)


def export_buttons() -> None:
    """The Excel model, and every view as CSV or Parquet. Put them once on a page."""
    home, name = data.home(), f"fabricscope-{data.today()}"

    def all_views(title: str, ending: FileFormat) -> None:
        download(
            f"All views as {title}",
            lambda: zipped(view_files(home.warehouse, ending)),
            f"{name}-{ending}.zip",
            f"A zip file with one {title} file for each view.",
        )

    with st.container(horizontal=True):
        meaning = "Who gets paid, as live formulas over the assumptions."
        download("Excel model", lambda: _workbook(home), f"{name}.xlsx", meaning)
        all_views("CSV", "csv")
        all_views("Parquet", "parquet")


def _workbook(home: Home) -> bytes:
    # Imported on the click, so that no page waits for it.
    from pipelines.exports.workbook import workbook_bytes

    return workbook_bytes(gather(home))
