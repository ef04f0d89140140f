"""The Vendors page's charts."""

import plotly.graph_objects as go

from dashboard import data, ui
from dashboard.record.series import by_unit, series_chart
from dashboard.record.vendors_lines import Lines, of_measure, of_vendor, quarters_of
from dashboard.ui import charts

_ONLY_IN_THE_TABLE = (
    "deferred_revenue_change_qoq",
    "deferred_revenue_change_ytd",
    "inventory_growth_ytd_pct",
    "inventory_days",
)


def _charts(lines: Lines, quarters: list[str]) -> dict[str, go.Figure]:
    series = {line: {q: point.figure for q, point in points.items()} for line, points in lines.items()}
    # On this page a dotted line is a projection.
    return {
        unit: series_chart(own, quarters, unit, 380).update_traces(
            line_dash="longdash", selector={"line_dash": "dot"}
        )
        for unit, own in by_unit(series).items()
    }


@data.per_build
def vendor_charts(vendor: str, topic: str, count: int, at_13_weeks: bool) -> dict[str, go.Figure]:
    """A chart for each unit among the topic's lines, with a dotted line at each series break."""
    lines, left_out = of_vendor(vendor, topic, count, at_13_weeks), set(map(ui.name, _ONLY_IN_THE_TABLE))
    quarters = quarters_of(lines)
    drawn = _charts({line: points for line, points in lines.items() if line not in left_out}, quarters)
    breaks = data.rows("FROM series_breaks WHERE vendor = ?", vendor)
    for chart in drawn.values():
        names = {trace.name for trace in chart.data}
        broken = {row["quarter"] for row in breaks if charts.label(ui.name(row["metric"])) in names}
        for quarter in broken & set(quarters):
            line = {"dash": "dot", "color": charts.NEUTRAL, "width": 1}
            chart.add_vline(quarters.index(quarter) - 0.5, line=line)
    return drawn


@data.per_build
def comparison(measure: str, chosen: tuple[str, ...], count: int, at_13_weeks: bool) -> dict[str, go.Figure]:
    lines = of_measure(measure, chosen, count, at_13_weeks)
    return _charts(lines, quarters_of(lines))
