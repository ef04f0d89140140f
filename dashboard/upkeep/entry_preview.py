"""What a form's answers would store, and what that would change."""

import streamlit as st
from markupsafe import Markup

from dashboard import data, ui
from dashboard.ui.addresses import page_address
from dashboard.upkeep.entry_outcome import effect_cells, show_effects, show_warnings
from dashboard.upkeep.entry_words import field_label, in_form_words
from pipelines.edits.effects import Effect, spend_effects
from pipelines.edits.entry import Receipt
from pipelines.ingest.columns import cell_text
from warehouse.monitor.changes.states import State
from warehouse.records.assumed import Allocation
from warehouse.records.entered import ExchangeRate, MarketFigure, Record, VendorFigure
from warehouse.records.fields import money_unit
from warehouse.records.periods import quarter_label
from warehouse.settle.describe import describe
from warehouse.settle.vendors.settle import settle_vendors

_TOTALS_SHOWN = 12


def show_preview(receipt: Receipt, named: set[str], *, override: bool) -> None:
    """Of one new row. `named` are its fields that hold a slug, as against the user's own text."""
    (row,) = receipt.added.values()
    what = describe(data.inputs().catalog, row.record)
    st.markdown(f"**{ui.plain(what)}**" + (". It replaces an earlier row." if receipt.superseded else ""))
    show_warnings([in_form_words(warning) for warning in receipt.warnings])
    show_effects(receipt.effects)
    if isinstance(row.record, VendorFigure) and not receipt.effects:
        ui.note("It will be kept as a statement, and changes no level that is shown.")
    if isinstance(row.record, VendorFigure | MarketFigure | Allocation | ExchangeRate):
        with st.spinner("Working out buyer spend…"):
            effects = _spend_effects(row.record, override)
        _show_spend(effects)
    else:
        ui.note("It does not change buyer spend.")
    ui.note("To be stored:")
    ui.table([_stored_cells(row.record, named) | ({"Override": "Yes"} if override else {})])


@data.per_build
def _present() -> State:
    return State(data.inputs(), settle_vendors(data.inputs()))


@data.per_build
def _spend_effects(record: Record, override: bool) -> dict[tuple[int, str], Effect]:
    return spend_effects(_present(), record, override=override)


def _show_spend(effects: dict[tuple[int, str], Effect]) -> None:
    rows = [
        {"Buyer spend": _link(effect.what, quarter=quarter_label(quarter)), **effect_cells(effect)}
        for (quarter, _), effect in list(effects.items())[:_TOTALS_SHOWN]
    ]
    if not rows:
        ui.note("It does not change", _link("buyer spend"))
        return
    ui.table(rows, right=["From", "To"])
    if len(effects) > len(rows):
        ui.note(f"And {len(effects) - len(rows):,} more totals, in earlier quarters.")


def _link(text: str, **selection: str) -> Markup:
    # In a new tab: a link in this one would begin a new session, and the form would be lost.
    address = page_address("who_gets_paid", **selection)
    return Markup('<a href="{}" target="_blank" rel="noopener noreferrer">{}</a>').format(address, text)


def _stored_cells(record: Record, named: set[str]) -> dict[str, object]:
    cells: dict[str, object] = {}
    for field, value in vars(record).items():
        if isinstance(value, bool):
            cells[field_label(field)] = "Yes" if value else "No"
        elif field == "unit" and (money := money_unit(value)):
            cells[field_label(field)] = f"{money[0]} {value.partition('_')[2]}"
        elif value is not None:
            cells[field_label(field)] = ui.name(value) if field in named else cell_text(value)
    return cells
