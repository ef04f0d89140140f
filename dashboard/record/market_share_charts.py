"""The Market share page's charts. Each shows one publisher's market, never two."""

import plotly.graph_objects as go

from dashboard import data, ui
from dashboard.record.series import (
    Series,
    by_unit,
    in_time_order,
    period_axis,
    quarters_between,
    series_chart,
)
from dashboard.ui import charts
from warehouse.database.query import Row
from warehouse.records.periods import Span, last_day

Market = tuple[str, str]
"""A publisher and its market."""
IN_MARKET = "publisher = ? AND market = ?"
VENDOR_RANKS = (
    "measure = 'rank' AND is_current AND NOT is_forecast "
    "AND subject NOT IN (SELECT slug FROM names WHERE section = 'fabric')"
)


def _share_trace(fabric: str, rows: list[Row]) -> list[go.Scatter]:
    figures = [figure for row in rows if (figure := data.figure(row["figure_id"]))]
    periods = [row["period"] for row in rows]
    words = [f"{figure.words or 'implied'} {charts.evidence_sign(figure)}".strip() for figure in figures]
    points = go.Scatter(
        name=charts.label(ui.name(fabric)),
        x=periods,
        y=[figure.value for figure in figures],
        error_y={**charts.error_bars(figures), "thickness": 26, "color": charts.fabric_colour(fabric, 0.4)},
        mode="markers",
        marker={
            "color": charts.fabric_colour(fabric),
            "size": 11,
            "symbol": [charts.STATUS_SYMBOLS[figure.status] for figure in figures],
        },
        hovertext=[charts.tooltip(figure) for figure in figures],
        customdata=[figure.figure_id for figure in figures],
    )
    # The words go on the side away from 50%, where the other fabric is not.
    above = [figure.low + figure.high >= 100 for figure in figures]
    captions = go.Scatter(
        x=periods,
        y=[figure.high + 1 if up else figure.low - 1 for figure, up in zip(figures, above, strict=True)],
        text=[charts.label(text, 10) for text in words],
        textposition=["top center" if up else "bottom center" for up in above],
        mode="text",
        hoverinfo="skip",
        showlegend=False,
        cliponaxis=False,
    )
    return [points, captions]


@data.per_build
def fabric_chart(market: Market) -> go.Figure:
    rows = data.rows(f"FROM fabric_shares WHERE {IN_MARKET} ORDER BY fabric", *market)
    traces = [
        trace
        for fabric in dict.fromkeys(row["fabric"] for row in rows)
        for trace in _share_trace(fabric, [row for row in rows if row["fabric"] == fabric])
    ]
    periods = in_time_order(row["period"] for row in rows)
    ticks = {"tickvals": periods, "ticktext": [period.replace("-", " to<br>") for period in periods]}
    return charts.new(
        *traces,
        height=440,
        xaxis=period_axis(periods) | ticks,
        yaxis={"ticksuffix": "%", "range": [-12, 114], "tickvals": [0, 25, 50, 75, 100]},
    )


def _series(rows: list[Row]) -> Series:
    series: dict[str, dict[str, str]] = {}
    for row in rows:
        line = row["subject"] if row["subject"] in charts.FABRIC_COLOURS else row["subject_name"]
        series.setdefault(line, {})[row["period"]] = row["figure_id"]
    return series


@data.per_build
def ranks(market: Market) -> tuple[Series, list[str], go.Figure]:
    rows = data.rows(
        f"FROM market_figures WHERE {IN_MARKET} AND {VENDOR_RANKS} ORDER BY last_quarter DESC, low, subject",
        *market,
    )
    series, periods = _series(rows), in_time_order(row["period"] for row in rows)
    chart = series_chart(series, periods, "rank", 360).update_layout(scattermode="group", scattergap=0.8)
    worst = max(row["high"] for row in rows)
    return series, periods, chart.update_yaxes(range=[worst + 0.4, 0.6], dtick=1, tickprefix="No. ")


@data.per_build
def market_series(market: Market) -> dict[str, list[Row]]:
    """The market's actuals in groups that can share an axis: one measure, over periods of one length."""
    groups: dict[str, list[Row]] = {}
    for row in data.rows(
        f"FROM market_figures WHERE {IN_MARKET} AND is_current AND NOT is_forecast AND measure <> 'rank' "
        "ORDER BY subject <> 'total', subject",
        *market,
    ):
        length = {1: "quarter", 4: "year"}.get(Span.parse(row["period"]).length)
        if length:
            groups.setdefault(f"{row['measure']}-{length}", []).append(row)
    return dict(sorted(groups.items(), key=lambda item: (not item[0].startswith("revenue"), -len(item[1]))))


@data.per_build
def market_charts(market: Market, group: str) -> dict[str, go.Figure]:
    rows = market_series(market)[group]
    labels = [row["period"] for row in rows]
    periods = quarters_between(labels) if group.endswith("-quarter") else in_time_order(labels)
    return {unit: series_chart(lines, periods, unit) for unit, lines in by_unit(_series(rows)).items()}


@data.per_build
def forecast_charts(market: Market) -> dict[str, go.Figure]:
    """For each unit: what each publication said, with a line through the versions of one forecast."""
    series: dict[str, dict[str, str]] = {}
    for row in data.rows(f"FROM forecast_revisions WHERE {IN_MARKET} ORDER BY period, revision", *market):
        line = f"{row['subject_name']}, {ui.name(row['measure']).lower()} in {row['period']}"
        series.setdefault(line, {})[row["published_on"] or "Undated"] = row["figure_id"]
        if row["outcome_figure_id"]:
            series[line]["Outcome"] = row["outcome_figure_id"]
    said = {when for points in series.values() for when in points}
    dated = sorted(said - {"Undated", "Outcome"}, key=last_day)
    moments = [when for when in ("Undated", *dated, "Outcome") if when in said]
    return {
        unit: series_chart(lines, moments, unit)
        .update_traces(connectgaps=True)
        .update_xaxes(title="Published")
        for unit, lines in by_unit(series).items()
    }


@data.per_build
def top500_chart(column: str, unit: str) -> go.Figure:
    rows = data.rows(
        "FROM top500_interconnects ORDER BY family NOT IN ('infiniband', 'ethernet'), family, edition"
    )
    traces = []
    for place, family in enumerate(dict.fromkeys(row["family"] for row in rows)):
        own = [row for row in rows if row["family"] == family]
        line = charts.series_line(place) | {"color": charts.FABRIC_COLOURS.get(family, charts.NEUTRAL)}
        traces.append(
            go.Scatter(
                name=charts.label(ui.name(family)),
                x=[row["edition"] for row in own],
                y=[row[column] for row in own],
                mode="lines",
                line=line | {"dash": ("solid", "solid", "dash", "dot", "dashdot")[place % 5]},
            )
        )
    editions = sorted({row["edition"] for row in rows})
    return charts.new(
        *traces,
        hovermode="x unified",
        xaxis=period_axis(editions),
        yaxis=charts.axis(unit) | {"rangemode": "tozero"},
    )
