"""Which driver moves a seller's year most, and the editor of the drivers."""

from typing import get_args

import streamlit as st
from pydantic import ValidationError

from dashboard import access, data, ui
from dashboard.money.assumptions_saving import FIELD_NAMES, in_plain_words
from dashboard.money.drafts import (
    discard,
    draft,
    finish,
    guard_drafts,
    save,
    show_confirmation,
    unsaved,
)
from dashboard.money.outlook_charts import ranking_chart
from dashboard.money.shared import money
from pipelines.edits.undo import reset_drivers
from warehouse.database.query import Row
from warehouse.figures.wording import amount
from warehouse.outlook.driver_trials import DriverEnds, DriverTrial, swing_rows, try_drivers
from warehouse.outlook.forward import Outlook
from warehouse.records.assumed import Driver
from warehouse.records.fields import DRIVER_LIMITS, DriverName
from warehouse.records.grouping import grouped

_FORM = "drivers"
_ENDS = "low_pct", "mid_pct", "high_pct"
_SELLERS_YEARS = """
SELECT vendor, year FROM outlook_years WHERE scenario = 'base' AND tier IS NOT NULL
GROUP BY vendor, year ORDER BY sum(sum(mid_usd)) OVER (PARTITION BY vendor) DESC, year
"""


@data.per_build
def _ends() -> DriverEnds:
    return DriverEnds(data.inputs(), money())


def _ranking() -> None:
    years = grouped(data.rows(_SELLERS_YEARS), lambda row: row["vendor"])
    if not years:
        ui.empty("No seller's money lines cover a projected year.")
        return
    left, right, _ = st.columns(3)
    with left:
        seller = ui.pick("Seller", years, "seller")
    offered = [row["year"] for row in years[seller]]
    with right:
        year = ui.pick("Year", offered, "year", default=offered[-1], names=str)
    if not (swings := _ends().ranking(seller, year)):
        ui.empty("No driver moves that year. Choose a later one.")
        return
    first = swings[0]
    ui.note(
        f"{ui.name(seller)}'s money lines are projected at {amount(first.at_mid_usd)} in {year}.",
        f"{ui.name(first.driver)} moves that most: to {amount(first.at_low_usd)} at its low,",
        f"and {amount(first.at_high_usd)} at its high.",
    )
    ui.charts.show(ranking_chart(swings), "How far each driver moves the seller's year, the widest first")
    ui.download_csv(swing_rows(seller, year, swings), f"projected-drivers-{seller}-{year}.csv")


def _when(row: Row) -> str:
    return str(row["year"] or "Every year")


def _fields(row: Row) -> tuple[Row | None, bool]:
    """The row as typed, if that differs, and whether it was saved elsewhere meanwhile."""
    typed = draft(_FORM, row["driver"], _when(row))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        stored = {name: "" if row[name] is None else f"{row[name]:.10g}" for name in _ENDS}
        cells = {
            name: typed.ask(
                st.text_input, f"{_when(row)}, {FIELD_NAMES[name].lower()}", name, text, width=100
            )
            .strip()
            .removesuffix("%")
            for name, text in stored.items()
        }
        ui.note(row["ledger_id"] and ui.tag("your edit"), row["rationale"])
    is_overtaken = typed.is_overtaken((row["figure_id"], row["ledger_id"]))
    return (None, False) if cells == stored else (row | cells, is_overtaken)


def _rows_of(name: DriverName) -> list[Row]:
    """Those in force; and for a driver that is set by year, an empty one for each year that has none."""
    rows = data.rows("FROM drivers WHERE driver = ? ORDER BY year NULLS FIRST", name)
    if any(row["year"] is None for row in rows):
        return rows
    years = data.column("SELECT DISTINCT year FROM outlook_years ORDER BY year") if rows else [None]
    empty = dict.fromkeys([*_ENDS, "rationale", "ledger_id", "figure_id"]) | {"driver": name}
    lacking = [empty | {"year": year} for year in years if all(row["year"] != year for row in rows)]
    return sorted([*rows, *lacking], key=lambda row: row["year"] or 0)


def _records(rows: list[Row], why: str) -> tuple[tuple[Driver, ...], list[str]]:
    records, problems = [], []
    for row in rows:
        cells = {name: row[name] for name in ("driver", "year", *_ENDS)}
        try:
            records.append(Driver.from_cells(cells | {"set_on": data.today(), "rationale": why}))
        except ValidationError as error:
            problems.append(f"{ui.name(row['driver'])}, {_when(row).lower()}. {in_plain_words(error)}")
    return tuple(records), problems


@data.per_build
def _trial(edit: tuple[Driver, ...]) -> DriverTrial:
    return try_drivers(data.inputs(), edit, money())


def _yearly(outlook: Outlook) -> dict[tuple[str, int], float]:
    return {
        (part, year): usd.value
        for year in dict.fromkeys(quarter // 4 for quarter in outlook.cells)
        for part, usd in outlook.spend(range(4 * year, 4 * year + 4), "fabric").items()
    }


def _preview(trial: DriverTrial) -> None:
    before, rows = _yearly(trial.before), dict[str, Row]()
    for (part, year), usd in _yearly(trial.after).items():
        row = rows.setdefault(part, {"Projected": "All fabrics" if part == "all" else ui.name(part)})
        was = amount(before.get((part, year)))
        row[str(year)] = ui.joined(amount(usd), ui.small(f"from {was}" if was != amount(usd) else None))
    ui.note("Not saved yet. Buyer spend in the base scenario would be:")
    ui.table(list(rows.values()), right=[str(year) for _, year in before])


def _editor() -> None:
    changed, overtaken = [], False
    for position, name in enumerate(get_args(DriverName)):
        with st.expander(ui.plain(f"{ui.name(name)}: {DRIVER_LIMITS[name][2]}"), expanded=not position):
            for new, is_overtaken in map(_fields, _rows_of(name)):
                changed += [new] if new else []
                overtaken |= is_overtaken
    why = draft(_FORM).ask(st.text_input, "Why? This is kept with the edit.", "why", "").strip()
    with st.container(horizontal=True):
        is_pressed = st.button("Save over it" if overtaken else "Save", type="primary")
        if unsaved(_FORM):
            st.button("Discard what I typed", on_click=discard, args=(_FORM,))
        if data.column("SELECT 1 FROM drivers WHERE origin = 'user'") and st.button(
            "Back to the starter drivers"
        ):
            finish(f"Took back {reset_drivers(data.home(), who=access.require_editor())} of your rows.")
    if overtaken:
        st.warning(
            "Not saved: a driver was changed elsewhere while you typed.", icon=":material/sync_problem:"
        )
    edit, problems = _records(changed, "Not yet given")
    problems = problems or (_trial(edit).problems if edit else [])
    if is_pressed and not problems:
        if edit and why:
            save(_records(changed, why)[0], "Outlook page", _FORM)
        problems = ["Say why: every edit is kept with its rationale." if edit else "No driver is changed."]
    for problem in problems:
        st.error(ui.plain(f"Nothing is saved. {problem}"), icon=":material/block:")
    if edit and not problems:
        _preview(_trial(edit))
    guard_drafts()


def drivers() -> None:
    show_confirmation()
    st.subheader("Which driver moves a seller's year most", anchor=False)
    _ranking()
    st.subheader("The drivers", anchor=False)
    ui.note(
        "The starter's are model-made judgements. Points add up over the years; ports are a year-end level."
    )
    if ui.may_edit():
        _editor()
    else:
        ui.listing(
            data.rows("FROM drivers ORDER BY driver, year"),
            lambda row: {
                "Driver": ui.name(row["driver"]),
                "Year": _when(row),
                "Value": ui.figure_cell(row["figure_id"]),
                "Why": row["rationale"],
            },
            right=["Value"],
        )
