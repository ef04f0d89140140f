"""A short form for each kind of record. Its answers are read exactly as a file's row is."""

import streamlit as st

from dashboard import access, data, ui
from dashboard.upkeep.entry_outcome import finish, fresh_key, show_effects, show_warnings, stored_words
from pipelines.edits.entry import enter, plan_entry
from pipelines.ingest.columns import column_guide, offered_values
from pipelines.ingest.forms import period_choices, read_form
from pipelines.readers.tables.findings import Candidate, RefusedError
from pipelines.readers.tables.headers import missing_fields, required_fields
from warehouse.figures.wording import listed
from warehouse.records.entered import TABLE_KINDS, MarketFigure, Record, VendorFigure
from warehouse.settle.describe import describe
from warehouse.settle.vendors.calendars import vendor_calendars

_ALSO_UP_FRONT = {
    "vendor_figure": ("measure", "of", "basis"),
    "market_figure": ("subject", "is_forecast"),
    "milestone": ("layer", "port_speed_gbps"),
    "deployment": ("status", "accelerators"),
    "signal": ("summary",),
    "price": ("fabric", "ports", "port_speed_gbps"),
    "allocation": ("fabric", "network", "layer", "tier", "to_quarter"),
    "supply_link": ("to_quarter",),
}
_IN_THE_VALUE = ("qualifier", "value_high", "unit", "period_end")
"""A form needs no box for these: the value carries its hedge, range and unit, and the period is picked."""
_LABELS = {
    "of": "Share of",
    "source_url": "Link",
    "is_forecast": "Forecast",
    "port_speed_gbps": "Port speed (Gb/s)",
    "capacity_tbps": "Capacity (Tb/s)",
    "part_kind": "Kind of part",
    "price_low_usd": "Low price (US dollars)",
    "price_high_usd": "High price (US dollars)",
    "low_pct": "Low (%)",
    "mid_pct": "Mid (%)",
    "high_pct": "High (%)",
    "switch_low_pct": "Switches, low (%)",
    "switch_pct": "Switches (%)",
    "switch_high_pct": "Switches, high (%)",
    "per_usd": "Units per US dollar",
}
_HINTS = {
    "value": "Such as $14.8B, 25%, >$21B, ~2.6x",
    "source": "Who said it, and where",
    "date": "2026-05-20, 2026-05 or 2026Q3",
    **dict.fromkeys(("period", "quarter", "from_quarter"), "Such as 2026Q3"),
    **dict.fromkeys(("published_on", "priced_on", "set_on"), "Today"),
    "subject": "Total",
}
_FIRST_CHOICES = {"vendor": "nvidia", "metric": "networking_revenue"}
_BOXES_IN_A_ROW = 3


def form() -> None:
    with st.columns(_BOXES_IN_A_ROW)[0]:
        model = TABLE_KINDS[ui.pick("What to add", TABLE_KINDS, "kind")]
    fields = [name for name in model.model_fields if name not in _IN_THE_VALUE]
    up_front = (*required_fields(model), *_ALSO_UP_FRONT.get(model.kind, ()))
    answers: dict[str, str] = {}
    with st.container(border=True):
        _ask(model, [name for name in fields if name in up_front], answers)
        override = False
        if rest := [name for name in fields if name not in up_front]:
            with st.expander("More details"):
                _ask(model, rest, answers)
                if model in (VendorFigure, MarketFigure):
                    override = st.checkbox(
                        "Override: beat even a filed figure. Give the reason in the note.",
                        key=fresh_key("override"),
                    )
    candidate = _preview(model, answers, override)
    if st.button("Add", type="primary", disabled=candidate is None) and candidate:
        receipt = enter(
            data.home(), [candidate], file="the Add data form", who=access.require_editor(), override=override
        )
        what = describe(data.inputs().catalog, candidate.record)
        finish(f"{what}. {stored_words(receipt) or 'It was sourced already.'}", receipt.warnings)


def field_label(field: str) -> str:
    return _LABELS.get(field) or field.replace("_", " ").capitalize()


def _ask(model: type[Record], fields: list[str], answers: dict[str, str]) -> None:
    shown = 0
    for field in fields:
        if field == "of" and answers.get("measure") != "share":
            continue
        if shown % _BOXES_IN_A_ROW == 0:
            columns = st.columns(_BOXES_IN_A_ROW)
        with columns[shown % _BOXES_IN_A_ROW]:
            answers[field] = _box(model, field, answers) or ""
        shown += 1


def _box(model: type[Record], field: str, answers: dict[str, str]) -> str | None:
    """Choices stay from one entry to the next, and so does the source; other text is emptied."""
    inputs, key = data.inputs(), f"{model.kind}_{field}"
    label, guide = field_label(field), ui.plain(column_guide(model, field))
    calendar = (
        vendor_calendars(inputs).get(answers["vendor"])
        if (model, field) == (VendorFigure, "period")
        else None
    )
    if calendar:
        words, latest = period_choices(inputs, calendar)
        at = list(words).index(latest)
        return st.selectbox(label, list(words), at, words.__getitem__, key=f"{key}_{answers['vendor']}")
    if options := offered_values(model, field, inputs.catalog):
        first = _FIRST_CHOICES.get(field) if model is VendorFigure else None
        first = first or str(model.model_fields[field].default).lower()
        names = {slug: ui.name(slug) for slug in options} | {"true": "Yes", "false": "No"}
        index = options.index(first) if first in options else None
        return st.selectbox(
            label,
            options,
            index,
            names.__getitem__,
            key=key,
            help=guide,
            placeholder="Choose",
        )
    key = key if field in ("source", "source_url") else fresh_key(key)
    return st.text_input(label, key=key, help=guide, placeholder=_HINTS.get(field))


def _preview(model: type[Record], answers: dict[str, str], override: bool) -> Candidate | None:
    """Say what the entry would do. Gives the record if it can be stored."""
    if missing := missing_fields(model, {name for name, answer in answers.items() if answer.strip()}):
        ui.note(
            f"Fill in {listed([field_label(name).lower() for name in missing])} to see what this will change."
        )
        return None
    inputs = data.inputs()
    try:
        candidate = read_form(inputs, model, answers)
        receipt = plan_entry(inputs, [candidate], override=override)
    except RefusedError as error:
        problems = [
            problem._replace(column=problem.column and field_label(problem.column))
            for problem in error.problems
        ]
        st.error("  \n".join(map(ui.plain, RefusedError(problems).lines)), icon=":material/error:")
        return None
    what = describe(inputs.catalog, candidate.record)
    if not receipt.new:
        ui.empty(f"{what}. This is held already, so there is nothing to add.")
        return None
    st.markdown(f"**{ui.plain(what)}**" + (". It replaces an earlier row." if receipt.superseded else ""))
    show_warnings(receipt.warnings)
    show_effects(receipt.effects)
    if model is VendorFigure and not receipt.effects:
        ui.note("It will be kept as a statement, and changes no level that is shown.")
    return candidate
