"""Every ledger entry and uploaded SEC file, newest first, with a search and each one's undo."""

from math import ceil

import streamlit as st

from dashboard import access, data, ui
from dashboard.upkeep.entry_outcome import finish
from dashboard.upkeep.entry_words import in_form_words
from pipelines.edits.undo import Change, SavedFiling, entries_and_filings, made_at, undo, undo_filings
from pipelines.ingest.columns import cell_text
from pipelines.readers.tables.findings import counted
from warehouse.records.entered import Record
from warehouse.records.provenance import Sourced
from warehouse.settle.describe import describe
from warehouse.settle.limits import Limits
from warehouse.stores.as_of import happened_by

_ON_A_PAGE = 10
_ROWS_OFFERED = 500
Row = Sourced[Record]


@data.per_build
def _everything() -> list[Change | SavedFiling]:
    return [
        item
        for item in reversed(entries_and_filings(data.home()))
        if (isinstance(item, SavedFiling) or item.header.action == "add")
        and happened_by(made_at(item), data.today())
    ]


def _facts(item: Change | SavedFiling) -> list[str]:
    when = f"{made_at(item).astimezone():%Y-%m-%d %H:%M}"
    if isinstance(item, SavedFiling):
        return ["Uploaded", when, f"from {item.document.title}"]
    header = item.header
    more = [header.file and f"from {header.file}", "override" if header.override else None]
    return [f"Entry {header.id}", when, header.who, *filter(None, more)]


@data.per_build
def _searchable() -> dict[str | None, str]:
    """By its ID, all that a row says."""
    catalog = data.inputs().catalog
    return {
        row.ledger_id: " ".join([describe(catalog, row.record), *map(cell_text, vars(row.record).values())])
        for item in _everything()
        if isinstance(item, Change)
        for row in item.rows
    }


def _has_all(words: list[str], *texts: str) -> bool:
    text = " ".join(texts).casefold()
    return all(word in text for word in words)


def _matching_rows(change: Change, words: list[str]) -> list[Row]:
    if not words:
        return change.rows
    facts, texts = _facts(change), _searchable()
    return [row for row in change.rows if _has_all(words, texts[row.ledger_id], *facts)]


def _matches(item: Change | SavedFiling, words: list[str]) -> bool:
    if isinstance(item, Change):
        return bool(_matching_rows(item, words))
    return _has_all(words, item.summary(data.inputs().catalog), *_facts(item))


def entries(*, may_edit: bool) -> None:
    if not _everything():
        ui.empty("Nothing has been entered yet.")
        return
    left, right = st.columns([3, 1])
    hint = "A vendor, a period, a source, a file, a date or a person"
    words = left.text_input("Find an entry", key="entry_search", placeholder=hint).casefold().split()
    found = [item for item in _everything() if _matches(item, words)]
    page, pages = 1, ceil(len(found) / _ON_A_PAGE)
    if pages > 1:
        page = right.number_input(f"Page, of {pages:,}", 1, pages, key=f"entry_page_{words}")
    if not found:
        ui.empty("No entry holds all of those words.")
    for item in found[(page - 1) * _ON_A_PAGE : page * _ON_A_PAGE]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            if isinstance(item, SavedFiling):
                _show_filing(item, may_edit=may_edit)
            else:
                _show_change(item, _matching_rows(item, words), may_edit=may_edit)


def _say(item: Change | SavedFiling, state: str | None, what: str, warning: str | None = None) -> None:
    facts = ui.small(ui.joined(*_facts(item), by=" · "))
    st.html(ui.joined(state and ui.tag(state), what, ui.small(warning), facts))


def _show_filing(filing: SavedFiling, *, may_edit: bool) -> None:
    _say(filing, "Undone" if filing.is_undone else None, filing.summary(data.inputs().catalog))
    if may_edit and not filing.is_undone and st.button("Undo", key=filing.id, icon=":material/undo:"):
        _, (document,) = undo_filings(data.home(), [filing.id], who=access.require_editor())
        finish(f"Undid the upload of {document.title}: its figures are no longer read.", empties=None)


@data.per_build
def _left_out() -> dict[str | None, str]:
    limits = Limits(data.inputs())
    rows = (row for item in _everything() if isinstance(item, Change) for row in item.rows)
    return {row.ledger_id: why for row in rows if not row.retracted_at and (why := limits.of_stored(row))}


def _show_change(change: Change, matching: list[Row], *, may_edit: bool) -> None:
    reasons = _left_out()
    flagged = [row.ledger_id for row in change.rows if row.ledger_id in reasons] if reasons else []
    warning = in_form_words(f"Row {flagged[0]} is left out: {reasons[flagged[0]]}.") if flagged else None
    state = None if change.state == "in force" else str(change.state).capitalize()
    _say(change, "Left out" if flagged else state, change.summary(data.inputs().catalog), warning)
    if not may_edit or change.state == "undone":
        return
    entry = str(change.header.id)
    if len(change.rows) > 1 and (rows := [row for row in matching if row.retracted_at is None]):
        _offer_rows(entry, rows)
    if st.button("Undo all" if len(change.rows) > 1 else "Undo", key=f"undo_{entry}", icon=":material/undo:"):
        _undo(entry)


def _offer_rows(entry: str, rows: list[Row]) -> None:
    catalog = data.inputs().catalog
    words = {str(row.ledger_id): describe(catalog, row.record) for row in rows[:_ROWS_OFFERED]}
    with st.popover("Undo a row"):
        row_id = st.selectbox(
            "Row", list(words), format_func=words.__getitem__, key=f"row_of_{entry}", width=600
        )
        if len(rows) > len(words):
            ui.note(f"The first {len(words)} of {len(rows):,}. “Find an entry” narrows them.")
        if st.button("Undo this row", key=f"undo_row_{entry}"):
            _undo(row_id)


def _undo(target: str) -> None:
    _, rows = undo(data.home(), [target], who=access.require_editor())
    what = "row" if "." in target else "entry"
    finish(f"Undid {what} {target}: {counted(len(rows), 'row')} retracted.", empties=None)
