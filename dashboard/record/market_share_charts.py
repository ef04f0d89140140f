"""The Market share page's charts. Each shows one publisher's market, never two."""

import plotly.graph_objects as go

from dashboard import data, ui
from dashboard.record.market_share_tables import STATEMENTS, our_share
from dashboard.record.series import (
    Series,
    by_unit,
    in_time_order,
    period_axis,
    quarters_between,
    series_chart,
    shade_alternate_rows,
)
from dashboard.ui import charts
from warehouse.database.query import Row
from warehouse.figures.figure import Figure
from warehouse.records.periods import Span, last_day

Market = tuple[str, str]
"""A publisher and its market."""
IN_MARKET = "publisher = ? AND market = ?"
OF_VENDORS = (
    "is_current AND NOT is_forecast AND subject NOT IN (SELECT slug FROM names WHERE section = 'fabric') "
    "AND (measure = 'rank' OR measure = 'share' "
    "AND split_part(subject, '+', 1) IN (SELECT slug FROM names WHERE section IN ('vendor', 'group')))"
)
"""The ranks and shares that stand for vendors."""


def _share_traces(fabric: str, rows: list[Row], heights: list[float]) -> list[go.Scatter]:
    figures = [data.stored_figure(row["figure_id"]) for row in rows]
    words = [f"{figure.words or 'implied'} {charts.evidence_sign(figure)}".strip() for figure in figures]
    points = go.Scatter(
        name=charts.label(ui.name(fabric)),
        x=[figure.value for figure in figures],
        y=heights,
        error_x={**charts.error_bars(figures), "thickness": 14, "color": charts.fabric_colour(fabric, 0.4)},
        mode="markers",
        marker={
            "color": charts.fabric_colour(fabric),
            "size": 11,
            "symbol": [charts.STATUS_SYMBOLS[figure.status] for figure in figures],
        },
        hovertext=[charts.tooltip(figure) for figure in figures],
        customdata=[figure.figure_id for figure in figures],
    )
    # The words go on the side with more room.
    on_left = [figure.low + figure.high >= 100 for figure in figures]
    captions = go.Scatter(
        x=[
            figure.low - 3 if left else figure.high + 3 for figure, left in zip(figures, on_left, strict=True)
        ],
        y=heights,
        text=[charts.label(text) for text in words],
        textposition=["middle left" if left else "middle right" for left in on_left],
        mode="text",
        hoverinfo="skip",
        showlegend=False,
        cliponaxis=False,
    )
    return [points, captions]


@data.per_build
def fabric_chart(market: Market) -> go.Figure:
    """A row for each period, the newest first, and in it a lane for each fabric, so that no words collide."""
    rows = data.rows(f"FROM fabric_shares WHERE {IN_MARKET} ORDER BY fabric", *market)
    periods = in_time_order(row["period"] for row in rows)
    fabrics = list(dict.fromkeys(row["fabric"] for row in rows))

    def height(row: Row) -> float:
        return periods.index(row["period"]) + 0.4 - 0.8 * (fabrics.index(row["fabric"]) + 0.5) / len(fabrics)

    traces = []
    for fabric in fabrics:
        own = [row for row in rows if row["fabric"] == fabric]
        traces += _share_traces(fabric, own, [height(row) for row in own])
    if ours := [row for row in rows if row["model_share_pct"] is not None]:
        traces.append(
            go.Scatter(
                name="Our figure",
                x=[row["model_share_pct"] for row in ours],
                y=[height(row) for row in ours],
                mode="markers",
                marker={"symbol": "x-thin", "size": 9, "line": {"width": 2.5, "color": charts.NEUTRAL}},
                hovertext=[f"Our figure: {our_share(row)}" for row in ours],
            )
        )
    chart = charts.new(
        *traces,
        height=90 + 24 * len(fabrics) * len(periods),
        xaxis={"ticksuffix": "%", "range": [0, 100], "dtick": 25, "showgrid": True},
        yaxis={
            "tickvals": list(range(len(periods))),
            "ticktext": [period.replace("-", " to<br>") for period in periods],
            "range": [-0.5, len(periods) - 0.5],
            "showgrid": False,
            "zeroline": False,
        },
    )
    return shade_alternate_rows(chart, len(periods))


def _series(rows: list[Row]) -> Series:
    series: dict[str, dict[str, Figure]] = {}
    for row in rows:
        line = row["subject"] if row["subject"] in charts.FABRIC_COLOURS else row["subject_name"]
        series.setdefault(line, {})[row["period"]] = data.stored_figure(row["figure_id"])
    return series


def standing_rows(market: Market) -> list[Row]:
    """The newest period first, and in it the leader."""
    return data.rows(
        f"FROM {STATEMENTS} WHERE {IN_MARKET} AND {OF_VENDORS} "
        "ORDER BY last_quarter DESC, first_quarter DESC, measure, if(measure = 'rank', low, -value), subject",
        *market,
    )


@data.per_build
def standing_charts(market: Market) -> dict[str, go.Figure]:
    """One of ranks and one of shares, as far as the market has them. A vendor looks the same in both."""
    # Sums of vendors come last, or they would use up the colours that tell single ones apart.
    rows, drawn = sorted(standing_rows(market), key=lambda row: "+" in row["subject"]), {}
    for measure, unit in (("rank", "rank"), ("share", "percent")):
        if own := [row for row in rows if row["measure"] == measure]:
            held, periods = _series(own), in_time_order(row["period"] for row in own)
            chart = series_chart({line: held.get(line, {}) for line in _series(rows)}, periods, unit, 360)
            drawn[measure] = chart.update_layout(scattermode="group", scattergap=0.8)
            if measure == "rank":
                worst = max(row["high"] for row in own)
                chart.update_yaxes(range=[worst + 0.4, 0.6], dtick=1, tickprefix="No. ")
    return drawn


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


def _length(period: str) -> str:
    quarters = Span.parse(period).length
    if quarters % 4:
        return "in a quarter" if quarters == 1 else f"over {quarters} quarters"
    return "in a year" if quarters == 4 else f"over {quarters // 4} years"


@data.per_build
def forecast_charts(market: Market) -> dict[str, go.Figure]:
    """By title: a line through the versions of each forecast. An axis has one measure, length and unit."""
    groups: dict[str, dict[str, dict[str, Figure]]] = {}
    for row in data.rows(f"FROM forecast_revisions WHERE {IN_MARKET} ORDER BY period, revision", *market):
        figure = data.stored_figure(row["figure_id"])
        currency = f" ({figure.unit})" if figure.unit.isupper() else ""
        title = f"{ui.name(row['measure'])} {_length(row['period'])}{currency}"
        points = groups.setdefault(title, {}).setdefault(f"{row['subject_name']}, {row['period']}", {})
        points[row["published_on"] or "Undated"] = figure
        if (outcome := data.figure(row["outcome_figure_id"])) and outcome.unit == figure.unit:
            points["Outcome"] = outcome
    return {title: _versions_chart(series) for title, series in groups.items()}


def _versions_chart(series: Series) -> go.Figure:
    said = {when: figure.unit for points in series.values() for when, figure in points.items()}
    dated = sorted(said.keys() - {"Undated", "Outcome"}, key=last_day)
    moments = [when for when in ("Undated", *dated, "Outcome") if when in said]
    chart = series_chart(series, moments, said[moments[0]])
    return chart.update_traces(connectgaps=True).update_xaxes(title="Published")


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
