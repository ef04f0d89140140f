"""Editing assumptions: the fields, a preview of what they would do, and the save."""

from collections.abc import Sequence
from typing import Any, cast, get_args

import streamlit as st
from pydantic import ValidationError

from dashboard import access, data, ui
from dashboard.money.shared import settled_vendors
from pipelines.edits.entry import enter
from warehouse.database.query import Row
from warehouse.errors import describe_errors
from warehouse.money.assumptions import assumption_problems
from warehouse.money.preview import Preview, preview_edit
from warehouse.records.entered import TABLE_KINDS, Assumed
from warehouse.records.fields import Fabric, Layer, Network
from warehouse.records.periods import quarter_index, quarter_label

SAVED = "assumptions_saved"
"""The session's key for a message that must outlive the rerun after a write."""
_ENDS = {"low_pct": "low", "mid_pct": "mid", "high_pct": "high"}
_WIDTHS = (2, 1, 1, 1, 1)
_NO_END = "No end"
_QUARTERS_OFFERED = 12
_BASES = {"judgement": "Judgement", "anchored": "Anchored to a stated figure"}
_UNEXPLAINED = "Not yet given"
Edit = tuple[Assumed, ...]


def _headings(with_switches: bool) -> None:
    _, *columns, last = st.columns(_WIDTHS)
    for column, end in zip(columns, _ENDS.values(), strict=True):
        column.caption(f"{end.capitalize()}, %")
    if with_switches:
        hint = "The part of the line that is scale-out switches."
        last.caption("Switches, %", help=hint)


def _has_switches(row: Row) -> bool:
    return (row.get("tier"), row.get("network")) == ("direct", "scale_out")


def _shares(row: Row, key: str, heading: str, detail: str) -> Row:
    name, *columns = st.columns(_WIDTHS, vertical_alignment="center")
    name.html(ui.joined(heading, ui.small(detail)))
    fields = _ENDS | ({"switch_pct": "switches"} if _has_switches(row) else {})
    return {
        field: column.number_input(
            ui.plain(f"{heading} {detail}, {word}"),
            0.0,
            None if row["kind"] == "pool" else 100.0,
            row.get(field),
            step=1.0,
            format="%g",
            key=f"{key}-{field}",
            label_visibility="collapsed",
        )
        for column, (field, word) in zip(columns, fields.items(), strict=False)
    }


def _terms(key: str, quarter: str, last: str | None) -> dict[str, Any]:
    """The dates, basis and rationale that every row of one edit shares."""
    start = quarter_index(quarter)
    near = [quarter_label(index) for index in range(start - _QUARTERS_OFFERED, start + _QUARTERS_OFFERED + 1)]
    ends = [_NO_END, *sorted({*near, last or quarter})]
    first, until, basis = st.columns(3)
    from_quarter = first.selectbox("From", near, near.index(quarter), key=f"{key}-from")
    to_quarter = until.selectbox("To", ends, ends.index(last or _NO_END), key=f"{key}-to")
    return {
        "from_quarter": from_quarter,
        "to_quarter": None if to_quarter == _NO_END else to_quarter,
        "basis": basis.selectbox("Basis", _BASES, format_func=_BASES.__getitem__, key=f"{key}-basis"),
        "rationale": st.text_input("Why? This is kept with the edit.", key=f"{key}-why").strip(),
        "reconcile": st.checkbox(
            "Let the published statements move it",
            help="Otherwise it stands as typed.",
            key=f"{key}-reconcile",
        ),
    }


def edit_form(rows: Sequence[Row], quarter: str) -> None:
    """One vendor's rows of `assumptions` in force in a quarter."""
    # New keys after a save, so that the fields show what was stored.
    key = f"edit-{quarter}-{hash(tuple((row['figure_id'], row['ledger_id']) for row in rows))}"
    changed = []
    _headings(any(map(_has_switches, rows)))
    for row in rows:
        cells = _shares(row, f"{key}-{row['line']}-{row['supplier']}", ui.name(row["line"]), _detail(row))
        if any(row[field] != cell for field, cell in cells.items()):
            # The switch share's range no longer goes with a new mid.
            is_kept = cells.get("switch_pct") == row["switch_pct"]
            changed.append(
                row | cells | ({} if is_kept else {"switch_low_pct": None, "switch_high_pct": None})
            )
    terms = _terms(key, quarter, min((row["to_quarter"] for row in rows if row["to_quarter"]), default=None))
    _offer([row | terms for row in changed], key)


def _detail(row: Row) -> str:
    if row["pool"]:
        return f"against {ui.name(row['of'])}"
    if row["supplier"]:
        return f"passed on to {ui.name(row['supplier'])}"
    return f"as a share of {ui.name(row['base'])}" + ("" if row["fabric"] else ", where it is missing")


def add_form(vendor: str, quarter: str) -> None:
    catalog = data.inputs().catalog
    key = f"add-{vendor}-{quarter}-{len(data.inputs().history)}"
    flows = sorted((slug for slug, metric in catalog.metrics.items() if metric.kind == "flow"), key=ui.name)
    kinds = {"allocation": "A line of revenue", "supply_link": "A supplier"}
    row: dict[str, Any] = {"vendor": vendor}
    row["kind"] = st.radio("Add", kinds, format_func=kinds.__getitem__, horizontal=True, key=f"{key}-kind")
    fields: dict[str, Sequence[str]] = {"line": flows}
    if row["kind"] == "supply_link":
        fields["supplier"] = sorted({*catalog.sellers, *catalog.groups} - {vendor}, key=ui.name)
    else:
        fields |= {"base": flows, "fabric": get_args(Fabric), "network": get_args(Network)}
        fields |= {"layer": get_args(Layer), "tier": ("direct", "upstream")}
    columns = st.columns(3)
    for position, (field, options) in enumerate(fields.items()):
        names = {option: ui.name(option) for option in options}
        row[field] = columns[position % 3].selectbox(
            field.capitalize(), names, None, format_func=names.__getitem__, key=f"{key}-{field}"
        )
    if "base" in fields:
        ui.note("With fabric, network, layer and tier left empty, the row only fills in a missing base.")
    _headings(_has_switches(row))
    row |= _shares(row, key, "Its share", "of the base" if "base" in fields else "of the line")
    row |= _terms(key, quarter, None)
    is_filled = all(row[field] is not None for field in (*list(fields)[:2], *_ENDS))
    _offer([row] if is_filled else [], key)


def as_records(rows: Sequence[Row]) -> Edit:
    """Rows as set today. Raises `ValidationError`."""
    records = []
    for row in rows:
        model = TABLE_KINDS[row["kind"]]
        cells = {name: row.get(name) for name in model.model_fields} | {"set_on": data.today()}
        cells |= {name: f"{cell:.10g}" for name, cell in cells.items() if isinstance(cell, float)}
        records.append(cast(Assumed, model.from_cells(cells)))
    return tuple(records)


def _problems(rows: Sequence[Row]) -> list[str]:
    malformed = []
    for row in rows:
        try:
            as_records([row])
        except ValidationError as error:
            malformed.append(f"{ui.name(row.get('supplier') or row['line'])}: {describe_errors(error)}.")
    return malformed or assumption_problems(data.inputs(), as_records(rows))


@data.per_build
def _preview(edit: Edit) -> Preview:
    return preview_edit(data.inputs(), settled_vendors(), edit)


def _show_preview(preview: Preview) -> None:
    ui.table(
        [
            {"Would change": figure.label, "Now": ui.figure_cell(old), "After": ui.figure_cell(new)}
            for changes in reversed(preview.changes.values())
            for old, new in changes
            if (figure := new or old)
        ],
        right=["Now", "After"],
        empty="No figure would change.",
    )
    for warning in preview.warnings:
        st.warning(ui.plain(f"It can be saved. {warning}"), icon=":material/rule:")


def _offer(rows: Sequence[Row], key: str) -> None:
    drafts = [row | {"rationale": _UNEXPLAINED} for row in rows]
    problems = _problems(drafts)
    for problem in problems:
        st.error(ui.plain(f"This cannot be saved. {problem}"), icon=":material/block:")
    if rows and not problems:
        _show_preview(_preview(as_records(drafts)))
    if st.button("Save", type="primary", key=f"{key}-save") and not problems:
        if not rows:
            st.error("There is nothing to save: set the shares first.", icon=":material/block:")
        elif not rows[0]["rationale"]:
            st.error("Say why: every edit is kept with its rationale.", icon=":material/block:")
        else:
            save(as_records(rows))


def save(edit: Edit) -> None:
    receipt = enter(data.home(), edit, file="Assumptions page", who=access.require_editor())
    stored = f"Saved as ledger entry {receipt.entry_id}." if receipt.entry_id else "That is stored already."
    st.session_state[SAVED] = stored
    st.rerun()
