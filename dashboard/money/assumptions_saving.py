"""What becomes of an edit to the assumptions: why it is refused, what it would move, and the save."""

import re
from collections.abc import Sequence
from typing import cast

import streamlit as st
from pydantic import ValidationError

from dashboard import data, ui
from dashboard.money.drafts import discard, save, unsaved
from dashboard.money.shared import settled_vendors
from warehouse.database.query import Row
from warehouse.errors import describe_errors
from warehouse.figures.wording import amount
from warehouse.money.assumptions import assumption_problems
from warehouse.money.preview import Change, Preview, preview_edit
from warehouse.records.assumed import Assumed
from warehouse.records.kinds import TABLE_KINDS

FILE = "Assumptions page"
FIELD_NAMES = {
    "low_pct": "Low",
    "mid_pct": "Mid",
    "high_pct": "High",
    "switch_low_pct": "Switch low",
    "switch_pct": "Switch mid",
    "switch_high_pct": "Switch high",
    "from_quarter": "From",
    "to_quarter": "To",
}
_UNEXPLAINED = "Not yet given"
Edit = tuple[Assumed, ...]


def reworded(row: Row, rationale: str) -> Row:
    """A row of `assumptions` to store again with no figure moved: a starter's stays reconciled."""
    return row | {"rationale": rationale, "reconcile": row["reconcile"] or row["origin"] == "starter"}


def as_records(rows: Sequence[Row]) -> Edit:
    """Rows as set today. Raises `ValidationError`."""
    records = []
    for row in rows:
        model = TABLE_KINDS[row["kind"]]
        cells = {name: row.get(name) for name in model.model_fields} | {"set_on": data.today()}
        cells |= {name: f"{cell:.10g}" for name, cell in cells.items() if isinstance(cell, float)}
        records.append(cast(Assumed, model.from_cells(cells)))
    return tuple(records)


def in_plain_words(error: ValidationError) -> str:
    """As a sentence, with the form's names for the fields."""
    words = re.sub(r"\w+", lambda word: FIELD_NAMES.get(word[0], word[0]), describe_errors(error))
    return f"{words[0].upper()}{words[1:]}."


def _problems(rows: Sequence[Row]) -> list[str]:
    malformed = []
    for row in rows:
        try:
            as_records([row])
        except ValidationError as error:
            malformed.append(f"{row.get('title') or ui.name(row['line'])}. {in_plain_words(error)}")
    return malformed or (assumption_problems(data.inputs(), as_records(rows)) if rows else [])


@data.per_build
def _preview(edit: Edit) -> Preview:
    return preview_edit(data.inputs(), settled_vendors(), edit)


def _move(change: Change) -> float:
    old, new = (figure.value if figure else 0.0 for figure in change)
    return new - old


def _show_preview(preview: Preview, chosen: str) -> None:
    for warning in preview.warnings:
        st.warning(ui.plain(f"It can be saved. {warning}"), icon=":material/rule:")
    if not preview.changes:
        ui.note("No figure would change.")
        return
    ui.note(f"Not saved yet. Quarters in which it would move a mid: {len(preview.changes)}.")
    opened = chosen if chosen in preview.changes else max(preview.changes)
    for quarter in sorted(preview.changes, key=lambda label: (label == opened, label), reverse=True):
        rows = [
            {
                "Would change": figure.label,
                "Now": amount(old.value if old else None, figure.unit),
                "After": amount(new.value if new else None, figure.unit),
            }
            for old, new in sorted(preview.changes[quarter], key=lambda change: -abs(_move(change)))
            if (figure := new or old)
        ]
        largest = "{Would change}, from {Now} to {After}".format_map(rows[0])
        with st.expander(
            ui.plain(f"{quarter}. Largest of {len(rows)}: {largest}"), expanded=quarter == opened
        ):
            ui.table(rows, right=["Now", "After"])


def _refuse(reason: str) -> None:
    st.error(ui.plain(reason), icon=":material/block:")


def offer(rows: Sequence[Row], form: tuple[str, ...], quarter: str, overtaken: Sequence[str] = ()) -> None:
    """`overtaken` says what was saved elsewhere since these rows were typed."""
    # The buttons come before all that typing redraws, so that they stay under the pointer.
    with st.container(horizontal=True):
        # Another label is another button, so a click that was meant for Save overwrites nothing.
        is_pressed = st.button("Save over it" if overtaken else "Save", type="primary")
        if unsaved(*form):
            st.button("Discard what I typed", on_click=discard, args=form)
    if overtaken:
        warning = [
            "Not saved: this was changed elsewhere while you typed.",
            *overtaken,
            "Yours is kept above.",
        ]
        st.warning(ui.plain(" ".join(warning)), icon=":material/sync_problem:")
    explained = [row | {"rationale": _UNEXPLAINED} for row in rows]
    if problems := _problems(explained):
        for problem in problems:
            _refuse(f"Nothing can be saved until this is mended. {problem}")
        return
    if is_pressed and not rows:
        _refuse("There is nothing to save: set the shares first.")
    elif is_pressed and not all(row["rationale"] for row in rows):
        _refuse("Say why: every edit is kept with its rationale.")
    elif is_pressed:
        save(as_records(rows), FILE, *form)
    if rows:
        _show_preview(_preview(as_records(explained)), quarter)
