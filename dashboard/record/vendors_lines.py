"""What the Vendors page reads: lines of figures by calendar quarter, and which belong together."""

from dataclasses import dataclass, replace

from dashboard import data, ui
from dashboard.record.series import quarters_between
from warehouse.database.query import Row
from warehouse.figures.figure import Figure, Interval, weakest_status

NETWORK_REVENUE = "network_revenue"
"""As a measure to compare: each vendor's first network line, whatever it calls it."""
REVENUE, OTHER = "one", "other"
TOPICS = {
    "growth": (
        "revenue_growth_yoy_pct",
        "revenue_growth_qoq_pct",
        "product_revenue_growth_yoy_pct",
        "gross_margin_pct",
    ),
    "deferred": (
        "deferred_revenue",
        "billings",
        "deferred_revenue_coverage_quarters",
        "deferred_revenue_change_qoq",
        "deferred_revenue_change_ytd",
    ),
    "supply": ("inventory", "purchase_commitments", "inventory_days", "inventory_growth_ytd_pct"),
}
_NOT_REVENUE = ("deferred_revenue", "largest_customer_revenue")


@dataclass(frozen=True)
class Point:
    figure: Figure
    fiscal_period: str | None = None
    weeks: int | None = None
    as_reported: Figure | None = None
    """The stored figure, where `figure` is that figure at 13 weeks."""
    method: str | None = None
    """How it is projected, in words."""

    @property
    def is_projected(self) -> bool:
        return self.figure.status == "projected"


Lines = dict[str, dict[str, Point]]
"""From a column's heading, to calendar quarters, to points."""


def vendors() -> list[str]:
    return sorted(data.column("SELECT slug FROM names WHERE section = 'vendor'"), key=_by_name)


def measures() -> list[str]:
    return [NETWORK_REVENUE, *sorted(data.column("SELECT DISTINCT name FROM vendor_series"), key=_by_name)]


def _by_name(slug: str) -> str:
    return ui.name(slug).casefold()


def point(row: Row, at_13_weeks: bool = False) -> Point:
    """For a row of `vendor_series`."""
    stored = data.stored_figure(row["figure_id"])
    if not (at_13_weeks and row["has_extra_week"]):
        return Point(stored, row["fiscal_period"], row["weeks"])
    shortened = replace(
        stored,
        label=f"{stored.label}, at 13 weeks",
        interval=Interval(*(row[f"{end}_at_13_weeks"] for end in ("value", "low", "high"))),
        status=weakest_status([stored.status, "derived"]),
        words=None,
    )
    return Point(shortened, row["fiscal_period"], row["weeks"], stored)


def quarters_of(lines: Lines) -> list[str]:
    return quarters_between(quarter for points in lines.values() for quarter in points)


def latest(lines: Lines, count: int) -> Lines:
    """The last so many quarters (0 is all), without the lines that have nothing in them."""
    quarters = quarters_of(lines)[-count:]
    kept = {line: {q: points[q] for q in quarters if q in points} for line, points in lines.items()}
    return {line: points for line, points in kept.items() if points}


@data.per_build
def vendor_rows(vendor: str) -> dict[str, list[Row]]:
    """By name, the oldest quarter first. The network lines lead, and revenue follows them."""
    rows: dict[str, list[Row]] = {}
    for row in data.rows(
        "FROM vendor_series WHERE vendor = ? "
        "ORDER BY network_line NULLS LAST, name <> 'revenue', name, quarter",
        vendor,
    ):
        rows.setdefault(row["name"], []).append(row)
    return rows


def topic_of(name: str) -> str:
    is_revenue = name.endswith("revenue") and name not in _NOT_REVENUE
    return next((topic for topic, names in TOPICS.items() if name in names), REVENUE if is_revenue else OTHER)


@data.per_build
def of_vendor(vendor: str, topic: str, count: int, at_13_weeks: bool) -> Lines:
    rows = vendor_rows(vendor)
    names = [name for name in TOPICS.get(topic, rows) if name in rows and topic_of(name) == topic]
    return latest(
        {ui.name(name): {row["quarter"]: point(row, at_13_weeks) for row in rows[name]} for name in names},
        count,
    )


@data.per_build
def measure_rows(measure: str, chosen: tuple[str, ...]) -> list[Row]:
    rows = data.rows(
        "FROM vendor_series WHERE if(?, network_line = 1, name = ?)", measure == NETWORK_REVENUE, measure
    )
    return [row for vendor in chosen for row in rows if row["vendor"] == vendor]


def heading(measure: str, row: Row) -> str:
    """A vendor's column in a comparison. Network revenue names the line that stands for it."""
    vendor = ui.name(row["vendor"])
    return f"{vendor}: {ui.name(row['name'])}" if measure == NETWORK_REVENUE else vendor


@data.per_build
def of_measure(measure: str, chosen: tuple[str, ...], count: int, at_13_weeks: bool) -> Lines:
    lines: Lines = {}
    for row in measure_rows(measure, chosen):
        lines.setdefault(heading(measure, row), {})[row["quarter"]] = point(row, at_13_weeks)
    return latest(lines, count)
