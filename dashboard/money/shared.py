"""What the pages about the money share."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from dashboard import data, ui
from warehouse.database.query import Row
from warehouse.money.age import out_of_date
from warehouse.money.quarters import Money, estimate_money
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.settled import SettledVendor

NO_ESTIMATES = (
    "There are no estimates yet: no allocation has a base to apply to. "
    "Refresh on the Data health page, or add figures on the Add data page."
)
DEFAULT_QUARTER = "SELECT quarter FROM paid_quarters WHERE is_default"


@data.per_build
def settled_vendors() -> dict[str, SettledVendor]:
    return settle_vendors(data.inputs())


@data.per_build
def money() -> Money:
    return estimate_money(data.inputs(), settled_vendors())


def add_styles() -> None:
    st.html(Path(__file__).with_name("money.css"))


def pick_quarter() -> Row | None:
    """The chosen row of `paid_quarters`; None if there is none."""
    quarters = {row["quarter"]: row for row in data.rows("FROM paid_quarters ORDER BY quarter DESC")}
    if not quarters:
        return None
    chosen = ui.pick(
        "Quarter",
        quarters,
        "quarter",
        default=next(label for label, row in quarters.items() if row["is_default"]),
        names=lambda label: f"{label} (provisional)" if quarters[label]["is_provisional"] else label,
        help="Calendar quarters: each vendor's fiscal quarter counts in the one that it overlaps most.",
    )
    return quarters[chosen]


def assumption_name(row: Row) -> str:
    """What tells a row of `assumptions` from its vendor's others. It outlasts an edit, as its ID does not."""
    return ".".join(filter(None, [row["line"], row["supplier"]]))


def editor_link(text: str, figure_id: str) -> Markup:
    """Opens the editor on this figure's assumption. Empty for a figure that is no assumption in force."""
    for row in data.rows("FROM assumptions ORDER BY from_quarter DESC"):
        if row["figure_id"] == figure_id.removesuffix(".switches"):
            usual = max([row["from_quarter"], *data.column(DEFAULT_QUARTER)])
            place = {"vendor": row["vendor"], "quarter": min(usual, row["to_quarter"] or usual)}
            return ui.page_link(text, "assumptions", **place, assumption=assumption_name(row))
    return Markup()


def warn_if_out_of_date() -> None:
    if words := out_of_date(data.rows):
        st.warning(ui.plain(words), icon=":material/warning:")


def note_weak_bases(quarter: Row) -> None:
    if quarter["weak_bases"]:
        state = "Provisional" if quarter["is_provisional"] else "Provisional in part"
        ui.note(ui.tag(state, "warn"), f"{quarter['weak_bases']}.")


def verdict(agreement: str | None, passed: bool) -> Markup:
    if passed:
        return ui.tag("Mid agrees" if agreement else "Holds", "good")
    if agreement == "range":
        return ui.tag("Only the range agrees", "warn")
    return ui.tag("Neither agrees" if agreement else "Fails", "bad")


def check_table(checks: Sequence[Row], empty: str) -> None:
    ui.listing(
        checks,
        lambda check: {
            "Quarter": check["quarter"],
            "Result": ui.joined(
                verdict(check["agreement"], check["passed"]), ui.small(check["independence"])
            ),
            "What was found": ui.joined(
                check["detail"],
                check["figure_id"] and ui.page_link("Trace", "figure", id=check["figure_id"]),
                ui.small(check["title"]),
            ),
        },
        empty=empty,
    )
