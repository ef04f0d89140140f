"""A vendor's lines, carried on from their last quarters into the outlook."""

from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from dashboard import data, ui
from dashboard.record import vendors_tables
from dashboard.record.series import line_trace, period_axis
from dashboard.record.vendors_lines import Lines, Point, point, quarters_of, vendor_rows
from dashboard.ui import charts
from warehouse.records.periods import quarter_index, quarter_label

SCENARIOS = ("base", "low", "high")
METHODS = {
    "guided_quarter": "from guidance and past beats",
    "guided_year": "from the year's guidance",
    "share_of_parent": "as a share of a guided line",
    "driver": "from the growth driver",
}
GROUPS = {"network": "Network lines", "wider": "Wider revenue"}
"""Apart, because a company's revenue would flatten its network lines."""
_PAST_QUARTERS = 4
_PROJECTED = """(
    SELECT *, if(position IS NULL AND tier IS NULL, 'wider', 'network') AS line_group
    FROM outlook LEFT JOIN raw.network_lines USING (vendor, metric)
)"""


def _past(vendor: str, metric: str) -> dict[str, Point]:
    """What the vendor reported, and for a line that it does not report, our estimate."""
    estimates = data.rows(
        "FROM who_gets_paid LEFT JOIN fiscal_calendar USING (vendor, quarter) WHERE vendor = ? AND line = ?",
        vendor,
        metric,
    )
    return {
        row["quarter"]: Point(data.stored_figure(row["figure_id"]), row["fiscal_period"], row["weeks"])
        for row in estimates
    } | {row["quarter"]: point(row) for row in vendor_rows(vendor).get(metric, [])}


@data.per_build
def carried_on(vendor: str, scenario: str, group: str) -> Lines:
    """Each projected line with the year before the first projection."""
    rows = data.rows(
        f"FROM {_PROJECTED} WHERE vendor = ? AND scenario = ? AND line_group = ? "
        "ORDER BY position NULLS LAST, metric, quarter",
        vendor,
        scenario,
        group,
    )
    first = quarter_label(min(quarter_index(row["quarter"]) for row in rows) - _PAST_QUARTERS)
    lines: Lines = {
        ui.name(metric): {
            quarter: past for quarter, past in _past(vendor, metric).items() if quarter >= first
        }
        for metric in dict.fromkeys(row["metric"] for row in rows)
    }
    for row in rows:
        method = METHODS[row["method"]] + (", likely to be stale" if row["is_stale"] else "")
        figure = data.stored_figure(row["figure_id"])
        lines[ui.name(row["metric"])][row["quarter"]] = Point(figure, row["fiscal_period"], method=method)
    return lines


def _last_sign(signs: Sequence[str]) -> list[str]:
    """One for a whole projection: a dagger on each of its points would print over the others."""
    last = max((at for at, sign in enumerate(signs) if sign), default=None)
    return [sign if at == last else "" for at, sign in enumerate(signs)]


@data.per_build
def _chart(vendor: str, scenario: str, group: str) -> go.Figure:
    """Solid while it is past, and dotted and hollow once it is projected. Only dollars are drawn."""
    lines, traces = carried_on(vendor, scenario, group), []
    quarters = quarters_of(lines)
    for place, (line, points) in enumerate(lines.items()):
        dollars = {quarter: item for quarter, item in points.items() if item.figure.unit == "USD"}
        past = {quarter: item.figure for quarter, item in dollars.items() if not item.is_projected}
        ahead = {quarter: item.figure for quarter, item in dollars.items() if item.is_projected}
        for figures, dash, in_legend in ((past, "solid", True), (ahead, "dot", not past)):
            if figures:
                trace = line_trace(line, figures, quarters, place)
                if figures is ahead:
                    trace.update(text=_last_sign(trace.text))
                traces.append(trace.update(line_dash=dash, showlegend=in_legend, legendgroup=line))
    first = min(quarter for own in lines.values() for quarter, item in own.items() if item.is_projected)
    chart = charts.new(
        *traces,
        height=420,
        showlegend=True,
        xaxis=period_axis(quarters),
        yaxis={**charts.axis("USD"), "rangemode": "tozero"},
    )
    return chart.add_vrect(
        quarters.index(first) - 0.5,
        len(quarters) - 0.5,
        fillcolor=charts.NEUTRAL,
        opacity=0.12,
        line_width=0,
        layer="below",
        annotation_text="Projected",
        annotation_position="top left",
    )


def show(vendor: str) -> None:
    groups = data.column(f"SELECT DISTINCT line_group FROM {_PROJECTED} WHERE vendor = ? ORDER BY 1", vendor)
    if not groups:
        ui.empty(
            f"Nothing is projected for {ui.name(vendor)}: we hold no open guidance for it, or none of its "
            "lines feeds the money."
        )
        return
    with st.container(horizontal=True, width=420):
        group = ui.pick("Lines", groups, "lines", names=GROUPS.__getitem__)
        scenario = ui.pick("Scenario", SCENARIOS, "scenario")
    ui.charts.show(_chart(vendor, scenario, group), f"{ui.name(vendor)}: past and projected", linked=True)
    ui.note(
        "The dotted lines in the shade are our projections, in US dollars. A line that the vendor does not "
        "report is our estimate in the past too. Only the lines that feed the money run past guidance.",
    )
    lines = carried_on(vendor, scenario, group)
    vendors_tables.show(lines, f"{vendor}-outlook-{scenario}.csv", newest_first=False)
