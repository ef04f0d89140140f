"""One vendor's quarters, a topic at a time, or several vendors side by side on calendar quarters."""

import streamlit as st
from markupsafe import Markup

from dashboard import data, ui
from dashboard.record import vendors_charts, vendors_lines, vendors_outlook, vendors_tables
from dashboard.record.vendors_lines import NETWORK_REVENUE, OTHER, REVENUE, TOPICS
from warehouse.database.query import Row
from warehouse.figures.wording import inside_a_sentence, listed

TABS = {
    REVENUE: "Revenue",
    "outlook": "Outlook",
    "guidance": "Guidance",
    "growth": "Growth and margin",
    "deferred": "Deferred revenue",
    "supply": "Inventory",
    OTHER: "Other lines",
    "compare": "Compare vendors",
}
HEADLINES = ("revenue", "revenue_growth_yoy_pct", "gross_margin_pct", "deferred_revenue_coverage_quarters")
LONG_QUARTERS = {"reported": "As reported", "13": "At 13 weeks"}
RESULTS = {"above": "↑ Above", "within": "Within", "below": "↓ Below"}


def _pick_quarters() -> tuple[int, bool]:
    """How many to show, and whether to take the long ones at 13 weeks."""

    def length(count: int) -> str:
        return f"Last {count}" if count else "All"

    with st.container(horizontal=True, width=420):
        count = ui.pick("Quarters", (8, 12, 20, 0), "quarters", default=12, names=length)
        weeks = ui.pick(
            "14-week quarters",
            LONG_QUARTERS,
            "weeks",
            names=LONG_QUARTERS.__getitem__,
            help="At 13 weeks takes a long quarter's sales × 13 ÷ 14, as if they were even through it, "
            "and works growth and coverage out from that. Balances and margins stay as they are.",
        )
    return count, weeks == "13"


def _card(name: str, rows: list[Row]) -> Markup:
    if not rows:
        return ui.card(ui.name(name))
    row = rows[-1]
    period = f"{row['fiscal_period']} ({row['quarter']})"
    return ui.card(ui.name(name), row["figure_id"], note=period)


def _headlines(vendor: str) -> None:
    rows = vendors_lines.vendor_rows(vendor)
    network = [name for name, own in rows.items() if own[0]["network_line"] == 1]
    ui.cards(*(_card(name, rows.get(name, [])) for name in dict.fromkeys([*network, *HEADLINES])))


def _topic(vendor: str, topic: str) -> None:
    if not vendors_lines.vendor_rows(vendor):
        ui.empty(
            f"No quarterly figures are held for {ui.name(vendor)}. Run a refresh on Data health if it files "
            "with the SEC, or enter its figures on Add data."
        )
        return
    if topic == REVENUE:
        _headlines(vendor)
    count, at_13_weeks = _pick_quarters()
    lines = vendors_lines.of_vendor(vendor, topic, count, at_13_weeks)
    if not lines:
        ui.empty(f"We hold none of these lines for {ui.name(vendor)}. A refresh or Add data may fill them.")
        return
    if topic != OTHER:
        for unit, chart in vendors_charts.vendor_charts(vendor, topic, count, at_13_weeks).items():
            ui.charts.show(chart, f"{ui.name(vendor)}: {TABS[topic]} ({unit})", linked=True)
        ui.note(
            topic == REVENUE and "Lines can overlap or contain each other, so they are not stacked.",
            "A gap is a figure that we do not hold, and a dotted upright is a series break.",
        )
    vendors_tables.show(lines, f"{vendor}.csv")
    usual = map(ui.name, TOPICS.get(topic, ()))
    if missing := [inside_a_sentence(name) for name in usual if name not in lines]:
        ui.note(
            f"We do not hold, for these quarters: {listed(missing)}. A refresh or Add data may fill them."
        )
    _breaks(vendor, topic)


def _guidance(vendor: str) -> None:
    st.subheader("Guidance against what followed", anchor=False)
    rows = data.rows(
        "FROM vendor_guidance WHERE vendor = ? ORDER BY quarter DESC, metric, published_on DESC", vendor
    )
    ui.listing(
        rows,
        lambda row: {
            "Period": row["fiscal_period"],
            "Guided for": ui.joined(
                ui.name(row["metric"]),
                ui.small(
                    row["measure"] != "level"
                    and ui.joined(ui.name(row["measure"]), ui.name(row["of"]), by=" of ")
                ),
            ),
            "Guidance": ui.figure_cell(row["figure_id"]),
            "What followed": ui.figure_cell(row["actual_figure_id"]),
            "Result": ui.tag(RESULTS[row["result"]]) if row["result"] else None,
            "Source": ui.joined(ui.link(row["source"], row["source_url"]), ui.small(row["published_on"])),
        },
        right=["Guidance", "What followed"],
        csv_name=f"{vendor}-guidance.csv",
        empty=f"No guidance is held for {ui.name(vendor)}. Paste its earnings release on Add data.",
    )


def _breaks(vendor: str, topic: str) -> None:
    rows = data.rows("FROM series_breaks WHERE vendor = ? ORDER BY quarter DESC, metric", vendor)
    # A break in revenue is also one in its growth.
    shown = [
        row
        for row in rows
        if vendors_lines.topic_of(row["metric"]) == topic or (topic, row["metric"]) == ("growth", "revenue")
    ]
    if shown:
        st.subheader("Series breaks", anchor=False)
        ui.listing(
            shown,
            lambda row: {
                "From": ui.joined(row["quarter"], ui.small(row["fiscal_period"])),
                "Line": ui.name(row["metric"]),
                "What changed": row["reason"],
                "Comparable across it": "Yes" if row["comparable"] else "No",
            },
        )


def _network_scopes(rows: list[Row]) -> None:
    meanings = {row["slug"]: row["description"] for row in data.rows("FROM names WHERE section = 'metric'")}
    ui.note(
        "Each vendor's nearest line to its network sales, as it reports it. Their scopes differ; for like "
        "with like, see",
        ui.joined(ui.page_link("Who gets paid", "who_gets_paid"), ".", by=""),
        *(ui.small(f"{ui.name(name)}: {meanings[name]}") for name in dict.fromkeys(r["name"] for r in rows)),
    )


def _compare() -> None:
    usual = ("nvidia", "arista", "broadcom", "celestica")
    left, right = st.columns([3, 2])
    with left:
        chosen = ui.pick_many(
            "Vendors", vendors_lines.vendors(), "vendors", default=usual, placeholder="Choose"
        )
    with right:
        measure = ui.pick("Measure", vendors_lines.measures(), "measure")
    count, at_13_weeks = _pick_quarters()
    lines = vendors_lines.of_measure(measure, chosen, count, at_13_weeks)
    if not lines:
        ui.empty("There is nothing to compare. Choose some vendors, or another measure.")
        return
    for unit, chart in vendors_charts.comparison(measure, chosen, count, at_13_weeks).items():
        ui.charts.show(chart, f"{ui.name(measure)} by vendor ({unit})", linked=True)
    rows = vendors_lines.measure_rows(measure, chosen)
    rows = [row for row in rows if vendors_lines.heading(measure, row) in lines]
    held = {row["vendor"] for row in rows}
    missing = [ui.name(vendor) for vendor in chosen if vendor not in held]
    ui.note(
        "Each fiscal quarter sits in the calendar quarter that it overlaps most, so two vendors' periods can "
        "be six weeks apart. Each currency has a chart of its own.",
        missing and f"We hold none in these quarters for {listed(missing)}.",
    )
    vendors_tables.show(lines, f"{measure}.csv", one_vendor=False)
    if measure == NETWORK_REVENUE:
        _network_scopes(rows)


def _one_vendor(tab: str) -> None:
    with st.container(width=420):
        vendor = ui.pick("Vendor", vendors_lines.vendors(), "vendor", default="nvidia")
    if tab == "guidance":
        _guidance(vendor)
    elif tab == "outlook":
        vendors_outlook.show(vendor)
    else:
        _topic(vendor, tab)


ui.header("Vendors", "What each vendor reported, quarter by quarter, and what follows from it.")
view = ui.pick_tab(TABS)
if view == "compare":
    _compare()
else:
    _one_vendor(view)
ui.legend()
