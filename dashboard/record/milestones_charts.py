"""The Milestones page's filters and charts."""

from collections.abc import Callable
from datetime import date, datetime, time
from typing import Any

import plotly.graph_objects as go

from dashboard import data, ui
from dashboard.record.series import shade_alternate_rows
from dashboard.ui import charts
from warehouse.database.query import Row
from warehouse.figures.wording import UNKNOWN, port_speed

CLUSTER_ORDERS = {
    "newest": "date DESC",
    "largest": "accelerators DESC NULLS LAST",
    "smallest": "accelerators NULLS LAST",
}
STAGE_SYMBOLS = {
    "announced": "circle-open",
    "sampling": "diamond-open",
    "shipping": "diamond",
    "volume": "circle",
    "deployed": "square",
    "expected": "triangle-right-open",
    "spec_released": "star",
    "acquired": "cross",
}
Filters = dict[str, tuple[Any, ...]]
"""What to keep, by column. Nothing chosen keeps everything."""


def filtered(filters: Filters, sql: str) -> list[Row]:
    chosen = [(column, kept) for column, kept in filters.items() if kept]
    return [row for row in data.rows(sql) if all(row[column] in kept for column, kept in chosen)]


def clusters(filters: Filters, fewest: int, order: str) -> list[Row]:
    """With a least size, a cluster of unknown size is left out."""
    rows = filtered(filters, f"FROM deployments ORDER BY {CLUSTER_ORDERS[order]}, operator, cluster")
    return [row for row in rows if (row["accelerators"] or 0) >= fewest]


def months(row: Row) -> str:
    if row["low_months"] is None:
        return UNKNOWN
    low, high = round(row["low_months"]), round(row["high_months"])
    return f"{low}" if low == high else f"{low} to {high}"


def capacity(tbps: float | None) -> str:
    return "" if tbps is None else f"{tbps:g}T"


def _lane(row: Row, column: str) -> str:
    wordings: dict[str, Callable[[Any], str]] = {"port_speed_gbps": port_speed, "capacity_tbps": capacity}
    return charts.label(wordings.get(column, ui.name)(row[column]) or "Not stated", 13)


def _midday(first: date, last: date) -> datetime:
    # At midnight, a browser west of UTC could show the day before.
    return datetime.combine(first + (last - first) / 2, time(12))


def _chart(rows: list[Row], traces: list[Any], *more_keys: go.Scatter, **layout: Any) -> go.Figure:
    """Its legend is a key to the rows' fabrics, and hides nothing when clicked."""
    keys = [
        charts.legend_key(ui.name(slug), "square", charts.fabric_colour(slug)) for slug in _by_fabric(rows)
    ]
    legend = {"itemclick": False, "itemdoubleclick": False}
    return charts.new(*traces, *keys, *more_keys, showlegend=True, legend=legend, **layout)


def _marks(rows: list[Row], **look: Any) -> go.Scatter:
    signs = [_sign(row) for row in rows]
    return go.Scatter(showlegend=False, mode="markers+text", text=signs, textposition="middle right", **look)


def _by_fabric(rows: list[Row]) -> dict[str, list[Row]]:
    groups = {fabric: [row for row in rows if row["fabric"] == fabric] for fabric in charts.FABRIC_COLOURS}
    return {fabric: own for fabric, own in groups.items() if own}


def _sign(row: Row) -> str:
    return charts.UNVERIFIED_SIGN if row["evidence"] == "unverified" else ""


@data.per_build
def timeline(filters: Filters, lanes: str) -> go.Figure:
    """A lane for each value of a column. Events of one day are fanned out, so that none hides another."""
    rows = filtered(filters, f"FROM milestone_timeline ORDER BY {lanes} NULLS LAST, latest_on")
    names = list(dict.fromkeys(_lane(row, lanes) for row in rows))
    heights = {
        id(row): names.index(_lane(row, lanes)) + (place % 5 - 2) * 0.16 for place, row in enumerate(rows)
    }
    traces = [
        _marks(
            own,
            x=[_midday(row["earliest_on"], row["latest_on"]) for row in own],
            y=[heights[id(row)] for row in own],
            marker={
                "color": charts.fabric_colour(fabric),
                "size": 10,
                "symbol": [STAGE_SYMBOLS[row["stage"]] for row in own],
                "line": {"width": 1.5, "color": charts.fabric_colour(fabric)},
            },
            hovertext=[
                charts.hover(
                    f"{row['organisation']}: {row['product']}",
                    f"{ui.name(row['stage'])}, {row['date']}",
                    f"{row['source']} ({row['evidence']})",
                )
                for row in own
            ],
        )
        for fabric, own in _by_fabric(rows).items()
    ]
    stages = {row["stage"] for row in rows}
    keys = [
        charts.legend_key(ui.name(stage), STAGE_SYMBOLS[stage]) for stage in STAGE_SYMBOLS if stage in stages
    ]
    chart = _chart(
        rows,
        traces,
        *keys,
        height=170 + 56 * len(names),
        xaxis={"type": "date", "showgrid": True},
        yaxis={
            "tickvals": list(range(len(names))),
            "ticktext": names,
            "range": [len(names) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
        },
    )
    # Above the chart, so long a key would fill a phone's screen.
    chart.update_layout(legend={"y": -0.06, "yanchor": "top"}, margin={"t": 8})
    return shade_alternate_rows(chart, len(names))


@data.per_build
def time_to_volume(filters: Filters) -> go.Figure:
    rows = filtered(filters, "FROM time_to_volume WHERE low_months IS NOT NULL ORDER BY low_months, product")
    names = {
        id(row): charts.label(f"{row['organisation']} {row['product']} {_sign(row)}".strip(), 22)
        for row in rows
    }
    traces = [
        go.Bar(
            y=[names[id(row)] for row in own],
            x=[row["low_months"] for row in own],
            error_x={
                "array": [row["high_months"] - row["low_months"] for row in own],
                "arrayminus": [0] * len(own),
                "width": 0,
                "color": charts.NEUTRAL,
            },
            orientation="h",
            showlegend=False,
            marker={
                "color": charts.fabric_colour(fabric),
                "pattern_shape": ["/" if row["end_stage"] == "deployed" else "" for row in own],
            },
            hovertext=[
                charts.hover(
                    f"{months(row)} months",
                    *(f"{ui.name(row[f'{end}_stage'])}, {row[f'{end}_date']}" for end in ("start", "end")),
                )
                for row in own
            ],
        )
        for fabric, own in _by_fabric(rows).items()
    ]
    return _chart(
        rows,
        traces,
        height=120 + 40 * len(rows),
        barmode="overlay",
        xaxis={"title": "Months", "showgrid": True},
        yaxis=charts.in_order(list(names.values())[::-1]),
    )


@data.per_build
def cluster_sizes(filters: Filters, fewest: int) -> go.Figure:
    rows = [row for row in clusters(filters, fewest, "newest") if row["accelerators"]]
    traces = [
        _marks(
            own,
            x=[row["accelerators"] for row in own],
            y=[_lane(row, "buyer_type") for row in own],
            marker={
                "color": charts.fabric_colour(fabric),
                "size": 13,
                "symbol": ["circle-open" if row["status"] == "planned" else "circle" for row in own],
            },
            hovertext=[
                charts.hover(
                    f"{row['operator']}: {row['cluster']}",
                    f"{row['accelerators']:,} accelerators, {row['status']}",
                )
                for row in own
            ],
            offsetgroup=fabric,
        )
        for fabric, own in _by_fabric(rows).items()
    ]
    chart = _chart(
        rows,
        traces,
        scattermode="group",
        scattergap=0.1,
        xaxis={
            "type": "log",
            "dtick": 1,
            "tickformat": "~s",
            "title": "Accelerators (log scale)",
            "showgrid": True,
        },
    )
    return chart.update_traces(orientation="h")
