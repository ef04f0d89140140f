"""The outlook's charts. What is projected is hatched or dashed, and lies on a shaded ground."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard import data, ui
from dashboard.ui import charts
from warehouse.database.query import Row
from warehouse.figures.wording import amount
from warehouse.outlook import reading
from warehouse.outlook.driver_trials import DriverSwing
from warehouse.records.grouping import grouped

_PAST_QUARTERS = 7


def _shade(chart: go.Figure, past: int, periods: Sequence[str], corner: str = "top left") -> go.Figure:
    chart.update_xaxes(**charts.in_order(periods), nticks=10, autotickangles=[0, -90])
    if past < len(periods):
        ground = {"fillcolor": charts.faded(charts.NEUTRAL, 0.1), "line_width": 0, "layer": "below"}
        title = {"annotation_text": "Projected", "annotation_position": corner}
        chart.add_vrect(past - 0.5, len(periods) - 0.5, **ground, **title)
    return chart


def _tooltips(rows: Sequence[Row]) -> list[str | None]:
    return [charts.tooltip(figure) if (figure := data.figure(row["figure_id"])) else None for row in rows]


@data.per_build
def spend_chart(scenario: str) -> go.Figure:
    past = data.rows(reading.PAST_SPEND)
    shown = sorted({row["period"] for row in past})[-_PAST_QUARTERS:]
    ahead = [row for row in data.rows(reading.SPEND, scenario, "quarter") if row["cut"] == "fabric"]
    before = grouped((row for row in past if row["period"] in shown), lambda row: row["part"])
    bars = []
    for fabric, projected in grouped(ahead, lambda row: row["part"]).items():
        colour = charts.fabric_colour(fabric)
        pattern = {"shape": "/", "fgcolor": colour, "fillmode": "overlay", "fgopacity": 1, "size": 6}
        hatched = {"color": charts.fabric_colour(fabric, 0.4), "pattern": pattern}
        for rows, marker in ((before[fabric], {"color": colour}), (projected, hatched)):
            bars.append(
                go.Bar(
                    name=charts.label(ui.name(fabric)),
                    legendgroup=fabric,
                    showlegend=rows is (before[fabric] or projected),
                    x=[row["period"] for row in rows],
                    y=[row["mid_usd"] for row in rows],
                    marker=marker,
                    hovertext=_tooltips(rows),
                )
            )
    chart = charts.new(*bars, height=400, barmode="stack", yaxis=charts.axis("USD"))
    return _shade(chart, len(shown), [*shown, *dict.fromkeys(row["period"] for row in ahead)])


@data.per_build
def capex_chart() -> go.Figure:
    rows = data.rows("FROM capex_intensity WHERE is_complete ORDER BY quarter")
    lines = []
    for is_projected, own in grouped(rows, lambda row: row["is_projected"]).items():
        name = "Projected" if is_projected else "Past"
        lines.append(
            go.Scatter(
                name=name,
                x=[row["quarter"] for row in own],
                y=[row["network_pct"] for row in own],
                mode="lines+markers",
                line={"color": charts.SERIES_COLOURS[0], "dash": "dash" if is_projected else "solid"},
                marker_symbol=charts.STATUS_SYMBOLS["projected" if is_projected else "estimated"],
                hovertext=[
                    charts.hover(
                        f"{row['quarter']}, {name.lower()}: {amount(row['network_pct'], 'percent')}",
                        f"{amount(row['network_usd'])} over capex of {amount(row['capex_usd'])}",
                    )
                    for row in own
                ],
            )
        )
    chart = charts.new(*lines, height=280, yaxis={**charts.axis("percent"), "rangemode": "tozero"})
    past = sum(not row["is_projected"] for row in rows)
    # The line runs along the top, and a phone has room for few quarters' names.
    return _shade(chart, past, [row["quarter"] for row in rows], "bottom left").update_xaxes(nticks=6)


def ranking_chart(swings: Sequence[DriverSwing]) -> go.Figure:
    rows = swings[::-1]
    ends = {"At its low": [row.at_low_usd for row in rows], "At its high": [row.at_high_usd for row in rows]}
    titles = [charts.label(ui.name(row.driver), 22) for row in rows]
    hovers = {name: [f"{name}, the projection is {amount(usd)}" for usd in own] for name, own in ends.items()}
    return charts.tornado(titles, swings[0].at_mid_usd, ends, hovers)
