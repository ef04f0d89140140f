"""A short form for each kind of record. Its answers are read exactly as a file's row is."""

import streamlit as st

from dashboard import access, data, leaving, ui
from dashboard.upkeep.entry_outcome import finish, fresh_key, show_last_change, stored_words
from dashboard.upkeep.entry_preview import show_preview
from dashboard.upkeep.entry_words import IN_THE_VALUE, field_label, in_form_words
from pipelines.edits.entry import Receipt, enter, plan_entry
from pipelines.ingest.columns import column_guide, offered_values
from pipelines.ingest.forms import period_choices, read_form
from pipelines.readers.tables.findings import Problem, RefusedError
from pipelines.readers.tables.headers import missing_fields, required_fields
from warehouse.figures.wording import listed
from warehouse.records.entered import MarketFigure, Record, VendorFigure
from warehouse.records.estimates import OWN_SET
from warehouse.records.kinds import TABLE_KINDS
from warehouse.settle.describe import describe
from warehouse.settle.vendors.calendars import vendor_calendars

_ALSO_UP_FRONT = {
    "vendor_figure": ("measure", "of", "basis", "estimate_set"),
    "market_figure": ("subject", "is_forecast"),
    "milestone": ("layer", "port_speed_gbps", "capacity_tbps", "promised_stage"),
    "deployment": ("status", "accelerators"),
    "signal": ("summary",),
    "price": ("fabric", "ports", "port_speed_gbps"),
    "allocation": ("fabric", "network", "layer", "tier", "to_quarter"),
    "supply_link": ("to_quarter",),
    "pool": ("to_quarter", "reconcile"),
    "driver": ("year",),
}
_HINTS = {
    "value": "Such as $14.8B, 25%, >$21B, ~2.6x",
    "source": "Who said it, and where",
    "date": "2026-05-20, 2026-05 or 2026Q3",
    **dict.fromkeys(("period", "quarter", "from_quarter"), "Such as 2026Q3"),
    **dict.fromkeys(("published_on", "priced_on", "set_on"), "Today"),
    "subject": "Total",
    "estimate_set": OWN_SET,
}
_SET_GUIDE = "Whose estimate it is, such as mine or consensus. Earlier versions are kept."
_FIRST_CHOICES = {"vendor": "nvidia", "metric": "networking_revenue"}
_BOXES_IN_A_ROW = 3


def form() -> None:
    with st.columns(_BOXES_IN_A_ROW)[0]:
        model = TABLE_KINDS[ui.pick("What to add", TABLE_KINDS, "kind")]
    with st.container(border=True):
        answers, override = _answers(model)
    # Never disabled, and above all that comes and goes: leaving a box redraws the page in mid-click.
    is_clicked = st.button("Add", type="primary")
    show_last_change()
    receipt = _planned(model, answers, override=override, is_clicked=is_clicked)
    if receipt and is_clicked:
        _add(model, receipt, override=override)
    elif receipt:
        named = {field for field in answers if _options(model, field)} | {"subject", "qualifier", "unit"}
        show_preview(receipt, named, override=override)
    elif is_clicked:
        st.toast("Nothing was added. The reason is under the button.", icon=":material/error:")


def _add(model: type[Record], planned: Receipt, *, override: bool) -> None:
    what = describe(data.inputs().catalog, planned.offered[0].record)
    who = access.require_editor()
    receipt = enter(data.home(), planned.offered, file="the Add data form", who=who, override=override)
    warnings = [in_form_words(warning) for warning in receipt.warnings]
    finish(f"{what}. {stored_words(receipt) or 'It was held already.'}", warnings, empties=model.kind)


def _answers(model: type[Record]) -> tuple[dict[str, str], bool]:
    """With whether the entry is an override."""
    fields = [name for name in model.model_fields if name not in IN_THE_VALUE]
    if model is VendorFigure:
        fields.insert(fields.index("basis") + 1, "estimate_set")
    up_front = (*required_fields(model), *_ALSO_UP_FRONT.get(model.kind, ()))
    answers: dict[str, str] = {}
    _ask(model, [name for name in fields if name in up_front], answers, is_in_view=True)
    override = False
    if rest := [name for name in fields if name not in up_front]:
        with st.expander("More details"):
            _ask(model, rest, answers, is_in_view=False)
            if model in (VendorFigure, MarketFigure) and answers.get("basis") != "estimate":
                override = st.checkbox(
                    "Override: beat even a filed figure. Give the reason in the note.",
                    key=fresh_key(f"{model.kind}_override", model.kind),
                    persist_state="session",
                )
    return answers, override


def _applies(field: str, answers: dict[str, str]) -> bool:
    is_estimate = answers.get("basis") == "estimate"
    only_if = {
        "of": answers.get("measure") == "share" or "pool" in answers,
        "estimate_set": is_estimate,
        "evidence": not is_estimate,
    }
    return only_if.get(field, True)


def _ask(model: type[Record], fields: list[str], answers: dict[str, str], *, is_in_view: bool) -> None:
    for shown, field in enumerate(field for field in fields if _applies(field, answers)):
        if shown % _BOXES_IN_A_ROW == 0:
            columns = st.columns(_BOXES_IN_A_ROW)
        with columns[shown % _BOXES_IN_A_ROW]:
            answers[field] = _box(model, field, answers, is_in_view=is_in_view) or ""


def _options(model: type[Record], field: str) -> list[str]:
    if field not in model.model_fields:
        return []
    catalog = data.inputs().catalog
    options = offered_values(model, field, catalog)
    if (model, field) == (VendorFigure, "vendor"):
        # A buyer is offered only for a metric that it is tracked for.
        metric = st.session_state.get(f"{model.kind}_metric")
        options += [
            slug for slug, item in catalog.buyers.items() if metric in item.concepts and slug not in options
        ]
    return options


def _box(model: type[Record], field: str, answers: dict[str, str], *, is_in_view: bool) -> str | None:
    """The choices in view stay from one entry to the next, as do its source and set. The rest is emptied."""
    inputs, key, label = data.inputs(), f"{model.kind}_{field}", field_label(field)
    is_fiscal = (model, field) == (VendorFigure, "period")
    if calendar := vendor_calendars(inputs).get(answers["vendor"]) if is_fiscal else None:
        words, latest = period_choices(inputs, calendar)
        at, key = list(words).index(latest), f"{key}_{answers['vendor']}"
        return st.selectbox(label, list(words), at, words.__getitem__, key=key, persist_state="session")
    guide = ui.plain(_SET_GUIDE if field == "estimate_set" else column_guide(model, field))
    options = _options(model, field)
    is_emptied = not (is_in_view and (options or field in ("source", "estimate_set")))
    if is_emptied:
        key = fresh_key(key, model.kind)
    if not options:
        typed = st.text_input(
            label, key=key, help=guide, placeholder=_HINTS.get(field), persist_state="session"
        )
        leaving.guard(f"{model.kind}_{field}", is_unsaved=is_emptied and bool(typed))
        return typed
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
        persist_state="session",
    )


def _planned(
    model: type[Record], answers: dict[str, str], *, override: bool, is_clicked: bool
) -> Receipt | None:
    """What adding the answers would do. None, with the reason shown, if there is nothing to add."""
    if missing := missing_fields(model, {name for name, answer in answers.items() if answer.strip()}):
        fields = listed([field_label(name).lower() for name in missing])
        if is_clicked:
            st.error(ui.plain(f"Fill in {fields} first."), icon=":material/error:")
        else:
            ui.note(f"Fill in {fields} to see what this will change.")
        return None
    inputs = data.inputs()
    try:
        candidate = read_form(inputs, model, answers)
        receipt = plan_entry(inputs, [candidate], override=override)
    except RefusedError as error:
        lines = RefusedError(map(_in_form_words, error.problems)).lines
        st.error("  \n".join(map(ui.plain, lines)), icon=":material/error:")
        return None
    if not receipt.new:
        ui.empty(
            f"{describe(inputs.catalog, candidate.record)}. This is held already, so there is nothing to add."
        )
        return None
    return receipt


def _in_form_words(problem: Problem) -> Problem:
    field = "value" if problem.column in IN_THE_VALUE else problem.column
    return problem._replace(message=in_form_words(problem.message), column=field and field_label(field))
