"""One vendor's quarters, or several vendors side by side on calendar quarters."""

import streamlit as st

from dashboard import data, ui
from dashboard.record import vendors_charts
from dashboard.record.series import Series
from warehouse.figures.wording import listed

HEADLINES = ("revenue", "revenue_growth_yoy_pct", "gross_margin_pct", "deferred_revenue_coverage_quarters")
RESULTS = {"above": "↑ Above", "within": "Within", "below": "↓ Below"}


def _pick_length() -> int:
    def length(count: int) -> str:
        return f"Last {count} quarters" if count else "All quarters"

    return ui.pick("Period", (8, 12, 20, 0), "quarters", default=12, names=length)


def _headlines(series: Series) -> None:
    latest = {measure: max(series[measure]) for measure in HEADLINES if measure in series}
    ui.cards(
        *(
            ui.card(ui.name(name), series[name][latest[name]], note=latest[name])
            if name in latest
            else ui.card(ui.name(name))
            for name in HEADLINES
        )
    )


def _topic(title: str, vendor: str, count: int, wanted: tuple[str, ...], height: int = 280) -> None:
    st.subheader(title, anchor=False)
    for unit, chart in vendors_charts.vendor_charts(vendor, count, wanted, height).items():
        ui.charts.show(chart, f"{ui.name(vendor)}: {title} ({unit})", linked=True)


def _charts(vendor: str, count: int, series: Series) -> None:
    if lines := vendors_charts.revenue_lines(series):
        _topic("Revenue by line", vendor, count, lines, height=380)
        ui.note("Lines can overlap or contain each other, so they are not stacked. A gap is an unknown.")
    topics = [item for item in vendors_charts.TOPICS.items() if any(name in series for name in item[1])]
    for start in range(0, len(topics), 2):
        for column, (title, wanted) in zip(st.columns(2), topics[start : start + 2], strict=False):
            with column:
                _topic(title, vendor, count, wanted)
    usual = ("gross_margin_pct", "deferred_revenue", "billings", "inventory", "purchase_commitments")
    if missing := [ui.name(name).lower() for name in usual if name not in series]:
        ui.note(f"Unknown in these quarters: {listed(missing)}. A refresh or Add data may fill them.")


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
        empty=f"No guidance is held for {ui.name(vendor)}. Paste its earnings release on Add data.",
    )


def _breaks(vendor: str) -> None:
    st.subheader("Series breaks", anchor=False)
    ui.listing(
        data.rows("FROM series_breaks WHERE vendor = ? ORDER BY quarter DESC, metric", vendor),
        lambda row: {
            "From": ui.joined(row["quarter"], ui.small(row["fiscal_period"])),
            "Line": ui.name(row["metric"]),
            "What changed": row["reason"],
            "Comparable across it": "Yes" if row["comparable"] else "No",
        },
        empty="No break is known in this vendor's lines.",
    )


def _one_vendor() -> None:
    left, right = st.columns([2, 1])
    with left:
        vendor = ui.pick("Vendor", vendors_charts.vendors(), "vendor", default="nvidia")
    with right:
        count = _pick_length()
    series, _ = vendors_charts.of_vendor(vendor, count)
    if not series:
        ui.empty(
            f"No quarterly figures are held for {ui.name(vendor)}. Run a refresh on Data health if it files "
            "with the SEC, or enter its figures on Add data."
        )
    else:
        _headlines(series)
        _charts(vendor, count, series)
        st.subheader("Every figure, by calendar quarter", anchor=False)
        rows, quarters = vendors_charts.vendor_grid(vendor, count)
        ui.table(rows, right=quarters)
        ui.download_csv(vendors_charts.export_rows((vendor,)), f"{vendor}.csv", "Download all its quarters")
    _guidance(vendor)
    _breaks(vendor)


def _compare() -> None:
    usual = ("nvidia", "arista", "broadcom", "celestica")
    chosen = ui.pick_many("Vendors", vendors_charts.vendors(), "vendors", default=usual, placeholder="Choose")
    left, right = st.columns([2, 1])
    with left:
        measure = ui.pick("Measure", vendors_charts.measures(), "measure", default="revenue_growth_yoy_pct")
    with right:
        count = _pick_length()
    series, _ = vendors_charts.of_measure(measure, chosen, count)
    if not series:
        ui.empty("There is nothing to compare. Choose some vendors, or another measure.")
        return
    drawn, (rows, quarters) = vendors_charts.comparison(measure, chosen, count)
    for unit, chart in drawn.items():
        ui.charts.show(chart, f"{ui.name(measure)} by vendor ({unit})", linked=True)
    ui.note(
        "Each fiscal quarter sits in the calendar quarter that it overlaps most, so two vendors' periods can "
        "be six weeks apart. Each currency has a chart of its own."
    )
    if missing := [ui.name(vendor) for vendor in chosen if vendor not in series]:
        ui.note(f"Unknown in these quarters for {listed(missing)}.")
    ui.table(rows, right=quarters)
    ui.download_csv(vendors_charts.export_rows(chosen, measure), f"{measure}.csv")


ui.header("Vendors", "What each vendor reported, quarter by quarter, and what follows from it.")
if ui.pick_tab({"one": "One vendor", "compare": "Compare vendors"}) == "one":
    _one_vendor()
else:
    _compare()
ui.legend()
