"""The warehouse's views as CSV or Parquet."""

import csv
import io
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from duckdb import DuckDBPyConnection

from warehouse.database.query import column_names, connect
from warehouse.database.views import View, load_views
from warehouse.errors import InputError
from warehouse.figures.wording import spreadsheet_text

FileFormat = Literal["csv", "parquet"]


def view_names() -> list[str]:
    return sorted(view.name for view in load_views())


def view_files(warehouse: Path, file_format: FileFormat, names: Sequence[str] = ()) -> dict[str, bytes]:
    """File name to content, all from one build. With no names, every view."""
    views = {view.name: view for view in load_views()}
    if unknown := [name for name in names if name not in views]:
        raise InputError(f"No view is called {unknown[0]!r}. There are: {', '.join(sorted(views))}.")
    with connect(warehouse) as connection:
        return {
            f"{name}.{file_format}": _content(connection, views[name], file_format)
            for name in names or sorted(views)
        }


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def csv_content(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """CSV that a spreadsheet opens as data, and never runs."""
    text = io.StringIO()
    csv.writer(text).writerows(map(spreadsheet_text, row) for row in (header, *rows))
    # Excel misreads letters outside ASCII without a byte-order mark, and some scripts trip over one.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _content(connection: DuckDBPyConnection, view: View, file_format: FileFormat) -> bytes:
    order = ", ".join(f'"{name}"' for name in view.key) or "ALL"
    sql = f"SELECT * FROM {view.name} ORDER BY {order}"
    if file_format == "csv":
        result = connection.execute(sql)
        return csv_content(column_names(result), result.fetchall())
    import pyarrow.parquet

    content = io.BytesIO()
    pyarrow.parquet.write_table(connection.sql(sql).to_arrow_table(), content)
    return content.getvalue()
