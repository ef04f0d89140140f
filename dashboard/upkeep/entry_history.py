"""The newest ledger entries, each with its undo."""

import streamlit as st

from dashboard import access, data, ui
from dashboard.upkeep.entry_outcome import finish
from pipelines.edits.undo import Change, changes, undo
from pipelines.readers.tables.findings import counted
from warehouse.settle.describe import describe

_ENTRIES_SHOWN = 10
_ROWS_OFFERED = 500


@data.per_build
def _additions() -> list[Change]:
    return [change for change in reversed(changes(data.home())) if change.header.action == "add"]


def recent_entries(*, may_edit: bool) -> None:
    additions = _additions()
    if not additions:
        ui.empty("Nothing has been entered yet.")
    for change in additions[:_ENTRIES_SHOWN]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _summary(change)
            if may_edit and change.state != "undone":
                _undo_controls(change)
    if len(additions) > _ENTRIES_SHOWN:
        st.caption(
            f"The newest {_ENTRIES_SHOWN} of {len(additions):,}. `fabricscope ledger list` shows them all."
        )


def _summary(change: Change) -> None:
    header = change.header
    when = f"{header.at.astimezone():%Y-%m-%d %H:%M}"
    facts = (
        f"Entry {header.id}",
        when,
        header.who,
        header.file and f"from {header.file}",
        header.override and "override",
    )
    state = ui.tag(str(change.state).capitalize()) if change.state != "in force" else None
    st.html(ui.joined(state, change.summary(data.inputs().catalog), ui.small(ui.joined(*facts, by=" · "))))


def _undo_controls(change: Change) -> None:
    entry, catalog = str(change.header.id), data.inputs().catalog
    if len(change.rows) > 1:
        rows = [row for row in change.rows if row.retracted_at is None][:_ROWS_OFFERED]
        words = {str(row.ledger_id): describe(catalog, row.record) for row in rows}
        with st.popover("Undo a row"):
            row_id = st.selectbox(
                "Row", list(words), format_func=words.__getitem__, key=f"row_of_{entry}", width=600
            )
            if st.button("Undo this row", key=f"undo_row_{entry}"):
                _undo(row_id)
    if st.button("Undo all" if len(change.rows) > 1 else "Undo", key=f"undo_{entry}", icon=":material/undo:"):
        _undo(entry)


def _undo(target: str) -> None:
    _, rows = undo(data.home(), [target], who=access.require_editor())
    finish(f"Undid {'row' if '.' in target else 'entry'} {target}: {counted(len(rows), 'row')} retracted.")
