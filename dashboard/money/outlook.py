"""Who gets paid next quarter, and to 2029."""

import streamlit as st

from dashboard import data, ui
from dashboard.money.outlook_charts import spend_chart
from dashboard.money.outlook_checks import backtest, beside
from dashboard.money.outlook_drivers import drivers
from dashboard.money.shared import warn_if_out_of_date
from warehouse.database.query import Row
from warehouse.guidance.rules import METHODS
from warehouse.outlook import reading
from warehouse.records.grouping import grouped

TABS = {
    "spend": "Buyer spend",
    "lines": "One vendor",
    "drivers": "Drivers",
    "backtest": "Backtest",
    "beside": "Beside others",
}
SCENARIOS = ("low", "base", "high")


def _year(year: object, projected_quarters: int) -> str:
    return f"{year}, projected" if projected_quarters == 4 else f"{year}, {projected_quarters} of 4 projected"


def _by_year(heading: str, rows: list[Row]) -> None:
    table = [
        {
            heading: "All fabrics"
            if part == "all"
            else ui.fabric_mark(part)
            if heading == "Fabric"
            else ui.name(part)
        }
        | {_year(row["period"], row["projected_quarters"]): ui.figure_cell(row["figure_id"]) for row in own}
        for part, own in grouped(rows, lambda row: row["part"]).items()
    ]
    ui.table(table, right={name for row in table for name in row} - {heading})


def _headline(quarters: list[Row], years: list[Row]) -> None:
    totals = [row for row in years if row["cut"] == "all" and row["projected_quarters"] == 4]
    shown = [quarters[0], *totals[:1], *totals[1:][-1:]]
    ui.cards(*(ui.card(f"Buyer spend, {row['period']}", row["figure_id"]) for row in shown))


def _warnings(vendor: str | None) -> None:
    for row in data.rows(reading.WARNINGS):
        if row["vendor"] == vendor if vendor else row["bears_on_spend"]:
            st.warning(ui.plain(row["detail"]), icon=":material/warning:")


def _spend(scenario: str) -> None:
    quarters, years = (data.rows(reading.SPEND, scenario, by) for by in ("quarter", "year"))
    if quarters:
        _headline(quarters, years)
    else:
        ui.empty(reading.NO_OUTLOOK)
    for score in data.rows(reading.SCORE):
        link = ui.page_link("See the backtest.", "outlook", view="backtest")
        ui.note(reading.score_sentence(score), reading.UNTESTED, link)
    _warnings(None)
    if quarters:
        ui.charts.show(
            spend_chart(scenario), "Buyer spend by fabric: past quarters solid, projected ones hatched"
        )
    if years:
        _by_year("Fabric", [row for row in years if row["cut"] != "seller"])
        st.subheader("Who is paid", anchor=False)
        _by_year("Seller", [row for row in years if row["cut"] == "seller"])
        ui.note(reading.RANGES)
    with st.container(horizontal=True):
        ui.download_csv([*years, *quarters], f"projected-totals-{scenario}.csv", "Totals as CSV")
        cells = data.rows("FROM fabric_outlook WHERE scenario = ? ORDER BY ALL", scenario)
        ui.download_csv(cells, f"projected-map-{scenario}.csv", "By fabric, layer and seller as CSV")
    _next_revenue(scenario)


def _next_revenue(scenario: str) -> None:
    st.subheader("The next revenue that each vendor has guided", anchor=False)
    ui.listing(
        data.rows(reading.NEXT_REVENUE, scenario),
        lambda row: {
            "Vendor": ui.page_link(ui.name(row["vendor"]), "outlook", view="lines", vendor=row["vendor"]),
            "Period": row["fiscal_period"],
            "Guidance": ui.figure_cell(row["guide_id"], marks=False),
            "Projected": ui.figure_cell(row["figure_id"]),
        },
        right=["Guidance", "Projected"],
        empty="No vendor has guidance for a quarter that it has yet to report.",
    )
    if doubts := [row["detail"] for row in data.rows(reading.WARNINGS) if row["vendor"]]:
        with st.expander(f"Guidance that looks stale, or is not used: {len(doubts)}"):
            for doubt in doubts:
                ui.note(doubt)


def _lines(scenario: str) -> None:
    vendors = data.column("SELECT vendor FROM outlook GROUP BY 1 ORDER BY count(tier) = 0, sum(mid_usd) DESC")
    if not vendors:
        ui.empty("Nothing is projected yet: that needs a vendor's guidance, or a money line.")
        return
    left, right, _ = st.columns(3)
    with left:
        vendor = ui.pick("Vendor", vendors, "vendor")
    with right:
        by = ui.pick("By calendar", reading.LINES, "by")
    _warnings(vendor)
    rows = data.rows(reading.LINES[by], scenario, vendor)
    table = []
    for period, own in sorted(grouped(rows, lambda row: row[by]).items()):
        when = ui.joined(period, ui.small(own[0].get("fiscal_period")))
        table.append({by.capitalize(): when} | {ui.name(row["metric"]): _line_cell(row) for row in own})
    ui.table(
        table,
        right={ui.name(row["metric"]) for row in rows},
        empty="No line covers a whole calendar year. Choose quarters.",
    )
    ui.note("All are projected, in US dollars. Only money lines run past guidance.", reading.RANGES)
    ui.download_csv(rows, f"projected-{vendor}-{scenario}-by-{by}.csv")


def _line_cell(row: Row) -> object:
    how = METHODS[row["method"]] if "method" in row else f"{row['projected_quarters']} of 4 projected"
    return ui.joined(ui.figure_cell(row["figure_id"]), ui.small(how))


ui.header("Outlook", "Who gets paid next: guidance and each vendor's usual beat, then drivers that you own.")
warn_if_out_of_date()
tabs, picker = st.columns([4, 1.2], vertical_alignment="bottom")
with tabs:
    tab = ui.pick_tab(TABS)
if tab in ("spend", "lines"):
    with picker:
        chosen = ui.pick("Scenario", SCENARIOS, "scenario", default="base")
    (_spend if tab == "spend" else _lines)(chosen)
else:
    {"drivers": drivers, "backtest": backtest, "beside": beside}[tab]()
ui.legend()
