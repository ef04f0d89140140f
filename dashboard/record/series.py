"""Figures over time, as a chart of lines with ranges and as a grid."""

from collections.abc import Iterable, Mapping, Sequence

import plotly.graph_objects as go

from dashboard import data, ui
from dashboard.ui import charts
from warehouse.records.periods import Span, quarter_index, quarter_label

Series = Mapping[str, Mapping[str, str]]
"""From a line's slug or name, to its periods, to figure IDs."""
_MOST_TICKS = 8


def quarters_between(labels: Iterable[str]) -> list[str]:
    """Every quarter from the first to the last, so that a gap shows as a gap."""
    indexes = [quarter_index(label) for label in labels]
    return [quarter_label(index) for index in range(min(indexes), max(indexes) + 1)] if indexes else []


def in_time_order(periods: Iterable[str]) -> list[str]:
    return sorted(set(periods), key=lambda period: (Span.parse(period).last, Span.parse(period).length))


def by_unit(series: Series) -> dict[str, Series]:
    """Two currencies never share an axis."""
    groups: dict[str, dict[str, dict[str, str]]] = {}
    for line, points in series.items():
        for period, figure_id in points.items():
            if figure := data.figure(figure_id):
                groups.setdefault(figure.unit, {}).setdefault(line, {})[period] = figure_id
    return dict(groups)


def period_axis(periods: Sequence[str]) -> dict[str, object]:
    step = -(-len(periods) // _MOST_TICKS)
    ticks = periods[::-step][::-1]
    return {**charts.in_order(periods), "tickvals": ticks, "range": [-0.5, len(periods) - 0.5]}


def _trace(line: str, points: Mapping[str, str], periods: Sequence[str], position: int) -> go.Scatter:
    figures = [data.figure(points.get(period)) for period in periods]
    style = charts.series_line(position)
    style["color"] = charts.FABRIC_COLOURS.get(line, style["color"])
    return go.Scatter(
        name=charts.label(ui.name(line)),
        x=periods,
        y=[figure and figure.value for figure in figures],
        error_y=charts.error_bars(figures),
        mode="lines+markers+text",
        line=style,
        marker={"size": 8, "symbol": [charts.STATUS_SYMBOLS[f.status] if f else "circle" for f in figures]},
        text=[charts.evidence_sign(figure) for figure in figures],
        textposition="top right",
        hovertext=[figure and charts.tooltip(figure) for figure in figures],
        customdata=[figure and figure.figure_id for figure in figures],
        offsetgroup=line,
        cliponaxis=False,
    )


def series_chart(series: Series, periods: Sequence[str], unit: str, height: int = 320) -> go.Figure:
    """Each point has its range, the shape of its status, and a dagger if it is unverified."""
    traces = [_trace(line, points, periods, place) for place, (line, points) in enumerate(series.items())]
    return charts.new(
        *traces,
        height=height,
        showlegend=True,
        xaxis=period_axis(periods),
        yaxis={**charts.axis(unit), "rangemode": "tozero"},
    )


def series_grid(
    series: Series, periods: Sequence[str], corner: str, headings: Mapping[str, str] | None = None
) -> tuple[list[dict[str, object]], list[str]]:
    """A row for each line and a column for each period, the newest first; and those columns' headings."""
    titles = {period: (headings or {}).get(period, period) for period in reversed(periods)}
    rows: list[dict[str, object]] = [
        {corner: ui.name(line), **{title: ui.figure_cell(points.get(at)) for at, title in titles.items()}}
        for line, points in series.items()
    ]
    return rows, list(titles.values())
