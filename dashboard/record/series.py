"""Figures over time, as a chart of lines with ranges."""

from collections.abc import Iterable, Mapping, Sequence

import plotly.graph_objects as go

from dashboard import ui
from dashboard.ui import charts
from warehouse.figures.figure import Figure
from warehouse.records.periods import Span, quarter_index, quarter_label

Series = Mapping[str, Mapping[str, Figure]]
"""From a line's slug or name, to its periods, to figures."""
_MOST_TICKS = 6


def quarters_between(labels: Iterable[str]) -> list[str]:
    """Every quarter from the first to the last, so that a gap shows as a gap."""
    indexes = [quarter_index(label) for label in labels]
    return [quarter_label(index) for index in range(min(indexes), max(indexes) + 1)] if indexes else []


def in_time_order(periods: Iterable[str]) -> list[str]:
    return sorted(set(periods), key=lambda period: (Span.parse(period).last, Span.parse(period).length))


def by_unit(series: Series) -> dict[str, Series]:
    """Two currencies never share an axis."""
    groups: dict[str, dict[str, dict[str, Figure]]] = {}
    for line, points in series.items():
        for period, figure in points.items():
            groups.setdefault(figure.unit, {}).setdefault(line, {})[period] = figure
    return dict(groups)


def period_axis(periods: Sequence[str]) -> dict[str, object]:
    step = -(-len(periods) // _MOST_TICKS)
    ticks = periods[::-step][::-1]
    return {**charts.in_order(periods), "tickvals": ticks, "range": [-0.5, len(periods) - 0.5]}


def line_trace(line: str, points: Mapping[str, Figure], periods: Sequence[str], position: int) -> go.Scatter:
    figures = [points.get(period) for period in periods]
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
    traces = [
        line_trace(line, points, periods, place)
        for place, (line, points) in enumerate(series.items())
        if points
    ]
    return charts.new(
        *traces,
        height=height,
        showlegend=True,
        xaxis=period_axis(periods),
        yaxis={**charts.axis(unit), "rangemode": "tozero"},
    )


def shade_alternate_rows(chart: go.Figure, count: int) -> go.Figure:
    """For a chart whose rows lie at the heights 0, 1, 2 and so on."""
    for row in range(0, count, 2):
        chart.add_hrect(
            row - 0.5, row + 0.5, fillcolor=charts.NEUTRAL, opacity=0.1, line_width=0, layer="below"
        )
    return chart
