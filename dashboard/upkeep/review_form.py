"""A record's cells in boxes, filled in as far as they were read."""

from collections.abc import Callable, Mapping
from decimal import Decimal

import streamlit as st

from dashboard import data, ui
from dashboard.upkeep.entry_words import field_label
from dashboard.upkeep.review_actions import guard_open_form, set_open_form, show_form_error
from pipelines.ingest.columns import offered_values
from warehouse.figures.wording import stated_words
from warehouse.records.entered import Record

_BOXES_IN_A_ROW = 3
_HEDGE = {"qualifier": "", "value_high": ""}
_NO_BOX = (*_HEDGE, "unit", "period_end", "quote")
_DETAILS = ("vendor", "publisher", "published_on", "source", "source_url", "evidence", "note")
_HINTS = {"value": "Such as $5.4B, 25% or >$21B", "period": "Such as Q3 FY27", "published_on": "Not known"}


def cells_form(
    key: str,
    model: type[Record],
    cells: Mapping[str, str],
    button: str,
    on_submit: Callable[[dict[str, str]], None],
) -> None:
    """`on_submit` is given the cells that were changed."""
    shown = {name: cells.get(name, "") for name in model.model_fields if name not in _NO_BOX}
    if cells.get("value") and cells.get("unit"):
        shown["value"] = value_words(cells)
    details = [name for name in shown if name in _DETAILS and (shown[name] or not _is_required(model, name))]

    def changed() -> dict[str, str]:
        typed = {name: st.session_state[f"{key}_{name}"] for name in shown}
        return {name: text for name, text in typed.items() if text != shown[name]}

    def submit() -> None:
        edits = changed()
        # The box shows the hedge, so one that is typed over is gone.
        on_submit(edits | _HEDGE if "value" in edits else edits)

    def cancel() -> None:
        for name in shown:
            del st.session_state[f"{key}_{name}"]
        set_open_form(None)

    # Not a form, whose boxes would go back in silence to what was read, after a look at another page.
    with st.container(border=True):
        _boxes(key, model, {name: cell for name, cell in shown.items() if name not in details})
        with st.expander("Source and date"):
            _boxes(key, model, {name: shown[name] for name in details})
        with st.container(horizontal=True):
            st.button(button, type="primary", on_click=submit)
            st.button("Cancel", on_click=cancel)
        # Below the buttons, which must not move under the pointer when it goes.
        show_form_error()
    guard_open_form(is_unsaved=bool(changed()))


def value_words(cells: Mapping[str, str]) -> str:
    high = Decimal(cells["value_high"]) if cells.get("value_high") else None
    return stated_words(cells.get("qualifier", "exact"), Decimal(cells["value"]), high, cells["unit"])


def _is_required(model: type[Record], field: str) -> bool:
    return model.model_fields[field].is_required()


def _boxes(key: str, model: type[Record], cells: Mapping[str, str]) -> None:
    for position, (field, cell) in enumerate(cells.items()):
        if position % _BOXES_IN_A_ROW == 0:
            columns = st.columns(_BOXES_IN_A_ROW)
        with columns[position % _BOXES_IN_A_ROW]:
            _box(f"{key}_{field}", model, field, cell)


def _box(key: str, model: type[Record], field: str, cell: str) -> None:
    offered = offered_values(model, field, data.inputs().catalog)
    if not offered:
        st.text_input(
            field_label(field), cell, key=key, placeholder=_HINTS.get(field), persist_state="session"
        )
        return
    blank = [""] if model.model_fields[field].default is None else []
    names = {slug: ui.name(slug) for slug in [*blank, *offered, cell]}
    slugs = list(names)
    st.selectbox(
        field_label(field), slugs, slugs.index(cell), names.__getitem__, key=key, persist_state="session"
    )
