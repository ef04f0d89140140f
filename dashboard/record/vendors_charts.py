"""What the Vendors page reads: each vendor's levels and ratios by calendar quarter, and their charts."""

import plotly.graph_objects as go

from dashboard import data, ui
from dashboard.record.series import Series, by_unit, quarters_between, series_chart, series_grid
from dashboard.ui import charts

POINTS = """(
    SELECT vendor, metric AS measure, quarter, value, low, high, currency AS unit, status, evidence, figure_id
    FROM vendor_quarterly
    UNION ALL
    SELECT vendor, name, quarter, value, low, high, unit, status, evidence, figure_id
    FROM derived_figures AS derived
    ANTI JOIN vendor_quarterly AS levels ON levels.vendor = derived.vendor AND levels.metric = derived.name
)"""
TOPICS = {
    "Growth": ("revenue_growth_yoy_pct", "revenue_growth_qoq_pct", "product_revenue_growth_yoy_pct"),
    "Gross margin": ("gross_margin_pct",),
    "Deferred revenue and billings": ("deferred_revenue", "billings"),
    "Deferred-revenue coverage, in quarters of revenue": ("deferred_revenue_coverage_quarters",),
    "Inventory and purchase commitments": ("inventory", "purchase_commitments"),
    "Orders, which are not revenue": ("ai_orders",),
}
_NOT_LINES = ("deferred_revenue", "largest_customer_revenue")
Grid = tuple[list[dict[str, object]], list[str]]


def vendors() -> list[str]:
    return sorted(data.column("SELECT slug FROM names WHERE section = 'vendor'"), key=_by_name)


def measures() -> list[str]:
    of_sellers = "WHERE vendor IN (SELECT slug FROM names WHERE section = 'vendor')"
    return sorted(data.column(f"SELECT DISTINCT measure FROM {POINTS} {of_sellers}"), key=_by_name)


def _by_name(slug: str) -> str:
    return ui.name(slug).casefold()


def _latest(series: Series, count: int) -> tuple[Series, list[str]]:
    quarters = quarters_between(quarter for points in series.values() for quarter in points)[-count:]
    kept = {line: {q: points[q] for q in quarters if q in points} for line, points in series.items()}
    return {line: points for line, points in kept.items() if points}, quarters


@data.per_build
def of_vendor(vendor: str, count: int) -> tuple[Series, list[str]]:
    """Each measure in the vendor's last so many quarters (0 is all), lines of revenue first."""
    series: dict[str, dict[str, str]] = {}
    for row in data.rows(f"FROM {POINTS} WHERE vendor = ? ORDER BY measure, quarter", vendor):
        series.setdefault(row["measure"], {})[row["quarter"]] = row["figure_id"]
    order = ["revenue", *revenue_lines(series), *(m for topic in TOPICS.values() for m in topic), *series]
    return _latest({measure: series[measure] for measure in order if measure in series}, count)


@data.per_build
def of_measure(measure: str, chosen: tuple[str, ...], count: int) -> tuple[Series, list[str]]:
    series: dict[str, dict[str, str]] = {vendor: {} for vendor in chosen}
    for row in data.rows(f"FROM {POINTS} WHERE measure = ?", measure):
        if row["vendor"] in series:
            series[row["vendor"]][row["quarter"]] = row["figure_id"]
    return _latest(series, count)


def revenue_lines(series: Series) -> tuple[str, ...]:
    return tuple(name for name in series if name.endswith("revenue") and name not in _NOT_LINES)


@data.per_build
def vendor_charts(vendor: str, count: int, wanted: tuple[str, ...], height: int) -> dict[str, go.Figure]:
    """A chart of those measures for each unit among them, with a dotted line at each series break."""
    series, quarters = of_vendor(vendor, count)
    drawn = {}
    for unit, lines in by_unit({name: series[name] for name in wanted if name in series}).items():
        drawn[unit] = chart = series_chart(lines, quarters, unit, height)
        breaks = data.rows("FROM series_breaks WHERE vendor = ?", vendor)
        for quarter in {row["quarter"] for row in breaks if row["metric"] in lines} & set(quarters):
            place = quarters.index(quarter) - 0.5
            line = {"dash": "dot", "color": charts.NEUTRAL, "width": 1}
            chart.add_vline(place, line=line, annotation_text="break", annotation_position="top left")
    return drawn


@data.per_build
def vendor_grid(vendor: str, count: int) -> Grid:
    headings = {
        row["quarter"]: ui.joined(
            row["quarter"],
            ui.small(row["fiscal_period"]),
            ui.small(f"{row['weeks']} weeks" if row["is_long_quarter"] else None),
        )
        for row in data.rows("FROM vendor_quarterly WHERE vendor = ?", vendor)
    }
    return series_grid(*of_vendor(vendor, count), "Measure", headings)


@data.per_build
def comparison(measure: str, chosen: tuple[str, ...], count: int) -> tuple[dict[str, go.Figure], Grid]:
    series, quarters = of_measure(measure, chosen, count)
    drawn = {unit: series_chart(lines, quarters, unit, 400) for unit, lines in by_unit(series).items()}
    return drawn, series_grid(series, quarters, "Vendor")


def export_rows(chosen: tuple[str, ...], measure: str | None = None) -> list[dict[str, object]]:
    return data.rows(
        f"SELECT points.*, source, source_url FROM {POINTS} AS points JOIN figures USING (figure_id) "
        "WHERE list_contains(?, vendor) AND measure = coalesce(?, measure) ORDER BY vendor, measure, quarter",
        chosen,
        measure,
    )
