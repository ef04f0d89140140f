"""The kit that pages are built from: `from dashboard import data, ui`.

Outside text (sources, notes, names, error messages) must stay text:
- in `table`, `cards`, `header`, `note`, `empty` and the pickers, pass it as it is: they escape it;
- in any Streamlit call that reads Markdown (labels, captions, alerts, tabs), wrap it in `plain`,
  and do the same for every amount, because of its `$`;
- in a chart, wrap it in `charts.label`.
"""

from dashboard.ui.downloads import csv_bytes, download, download_csv
from dashboard.ui.figures import card, cards, derivation, figure_cell, figure_table, workings
from dashboard.ui.marks import evidence_mark, fabric_mark, legend, status_mark, tag
from dashboard.ui.pickers import pick, pick_date, pick_many, pick_number, pick_tab
from dashboard.ui.states import empty, failed, header, may_edit, note
from dashboard.ui.tables import listing, table
from dashboard.ui.text import joined, link, name, page_link, plain, small

__all__ = [
    "card",
    "cards",
    "charts",
    "csv_bytes",
    "derivation",
    "download",
    "download_csv",
    "empty",
    "evidence_mark",
    "fabric_mark",
    "failed",
    "figure_cell",
    "figure_table",
    "header",
    "joined",
    "legend",
    "link",
    "listing",
    "may_edit",
    "name",
    "note",
    "page_link",
    "pick",
    "pick_date",
    "pick_many",
    "pick_number",
    "pick_tab",
    "plain",
    "small",
    "status_mark",
    "table",
    "tag",
    "workings",
]
