"""The fields for changing an assumption, or adding one."""

from collections.abc import Sequence
from typing import get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import data, ui
from dashboard.money.assumptions_saving import FIELD_NAMES, offer, reworded
from dashboard.money.drafts import Draft, draft
from dashboard.money.shared import assumption_name
from warehouse.database.query import Row
from warehouse.figures.wording import ranged
from warehouse.records.fields import Fabric, Layer, Network
from warehouse.records.periods import quarter_index, quarter_label

FORMS = "assumptions"
"""A draft is named by this, its vendor, its quarter, its tab and its row."""
_SHARE = "low_pct", "mid_pct", "high_pct"
_SWITCHES = "switch_low_pct", "switch_pct", "switch_high_pct"
_AS_NOW, _NO_END = "Where it ends now", "No end"
_QUARTERS_OFFERED = 12
_BASES = {"judgement": "Judgement", "anchored": "Anchored to a stated figure"}
_HOLDS = {False: "Stands as typed", True: "Is reconciled with the statements"}


def _text(share: float | None) -> str:
    return "" if share is None else f"{share:.10g}"


def _shares(typed: Draft, row: Row, places: Sequence[DeltaGenerator]) -> Row:
    """As text, since a number box keeps back what it dislikes, and the rest would be saved without it."""
    has_switches = (row.get("tier"), row.get("network")) == ("direct", "scale_out")
    cells = {}
    for place, names in zip(places, [_SHARE, _SWITCHES] if has_switches else [_SHARE], strict=False):
        line = place.container(horizontal=True, gap="xsmall")
        for name in names:
            text = typed.ask(
                line.text_input, f"{FIELD_NAMES[name]}, %", name, _text(row.get(name)), width=100
            )
            cells[name] = text.strip().removesuffix("%").strip()
    return cells


def _terms(typed: Draft, quarter: str, endings: Sequence[str]) -> Row:
    """The dates, basis and rationale that every row of one edit shares."""
    start = quarter_index(quarter)
    near = [quarter_label(index) for index in range(start - _QUARTERS_OFFERED, start + _QUARTERS_OFFERED + 1)]
    with st.container(horizontal=True):
        first = typed.ask(st.selectbox, "From", "from", quarter, options=near)
        last = typed.ask(st.selectbox, "To", "to", endings[0], options=[*endings, *near])
        basis = typed.ask(st.selectbox, "Basis", "basis", "judgement", options=_BASES, format_func=_BASES.get)
    reconcile = typed.ask(
        st.radio,
        "A changed share",
        "reconcile",
        False,
        options=_HOLDS,
        format_func=_HOLDS.get,
        horizontal=True,
        help="As typed, the line is fixed at its mid, and the rest of the market moves around it. "
        "Reconciled, it is a start that the statements may move.",
    )
    why = typed.ask(st.text_input, "Why? This is kept with the edit.", "why", "")
    terms: Row = {"from_quarter": first, "basis": basis, "rationale": why.strip(), "reconcile": reconcile}
    return terms if last == _AS_NOW else terms | {"to_quarter": None if last == _NO_END else last}


def _row_fields(typed: Draft, row: Row) -> Row:
    with st.container(border=True, key=f"assumption-{assumption_name(row)}", gap="xsmall"):
        st.markdown(f"**{ui.plain(row['title'])}**")
        *places, last = st.columns([1, 1, 1.2])
        cells = _shares(typed, row, places)
        rationale = typed.ask(last.text_input, "Rationale", "rationale", row["rationale"])
    return cells | {"rationale": rationale.strip()}


def _changed(row: Row, cells: Row, terms: Row) -> Row | None:
    is_reworded = cells["rationale"] != row["rationale"]
    if any(cells[name] != _text(row[name]) for name in (*_SHARE, *_SWITCHES) if name in cells):
        why = cells["rationale"] if is_reworded and cells["rationale"] else terms["rationale"]
        return row | cells | terms | {"rationale": why}
    return reworded(row, cells["rationale"]) if is_reworded else None


def edit_form(rows: Sequence[Row], others: Sequence[Row], quarter: str) -> None:
    """One vendor's rows of `assumptions` in force in a quarter. The `others` are folded away."""
    form = FORMS, rows[0]["vendor"], quarter, "edit"
    drafts = [draft(*form, assumption_name(row)) for row in (*rows, *others)]
    cells = [_row_fields(typed, row) for typed, row in zip(drafts, rows, strict=False)]
    if others:
        with st.expander(f"{ui.plain(ui.name(rows[0]['vendor']))}: the other shares"):
            cells += [_row_fields(typed, row) for typed, row in zip(drafts[len(rows) :], others, strict=True)]
    terms = _terms(draft(*form), quarter, [_AS_NOW, _NO_END])
    changed, overtaken = [], []
    for typed, row, own in zip(drafts, (*rows, *others), cells, strict=True):
        is_overtaken = typed.is_overtaken((row["figure_id"], row["ledger_id"]))
        if new := _changed(row, own, terms):
            changed.append(new)
            now = ranged(row["mid_pct"], row["low_pct"], row["high_pct"], "percent")
            overtaken += [f"{row['title']} is now {now}."] if is_overtaken else []
    offer(changed, form, quarter, overtaken)


def add_form(vendor: str, quarter: str) -> None:
    catalog = data.inputs().catalog
    form = FORMS, vendor, quarter, "add"
    typed = draft(*form)
    flows = sorted((slug for slug, metric in catalog.metrics.items() if metric.kind == "flow"), key=ui.name)
    kinds = {"allocation": "A line of revenue", "supply_link": "A supplier"}
    kind = typed.ask(
        st.radio, "Add", "kind", "allocation", options=kinds, format_func=kinds.get, horizontal=True
    )
    row: Row = {"vendor": vendor, "kind": kind}
    fields: dict[str, Sequence[str]] = {"line": flows}
    if kind == "supply_link":
        fields["supplier"] = sorted({*catalog.sellers, *catalog.groups} - {vendor}, key=ui.name)
    else:
        fields |= {"base": flows, "fabric": get_args(Fabric), "network": get_args(Network)}
        fields |= {"layer": get_args(Layer), "tier": ("direct", "upstream")}
    # A row at a time, so that a phone stacks the boxes in their order.
    columns = [column for _ in range(0, len(fields), 3) for column in st.columns(3)]
    for position, (field, options) in enumerate(fields.items()):
        names = {option: ui.name(option) for option in options}
        box = columns[position].selectbox
        row[field] = typed.ask(
            box, field.capitalize(), field, None, options=names, index=None, format_func=names.get
        )
    if "base" in fields:
        ui.note("With fabric, network, layer and tier left empty, the row only fills in a missing base.")
    ui.note(f"Its share of the {'base' if 'base' in fields else 'line'}:")
    row |= _shares(typed, row, st.columns(3)) | _terms(typed, quarter, [_NO_END])
    offer([row] if all(row[field] for field in (*list(fields)[:2], *_SHARE)) else [], form, quarter)
