"""The charts of the cluster page."""

import plotly.graph_objects as go

from dashboard import ui
from dashboard.ui import charts
from warehouse.cluster.compare import Comparison
from warehouse.cluster.ranges import dollars, hourly, points

_BAND_OPACITIES = (0.35, 0.15)
_DASHES = ("solid", "dot")


def sellers(comparison: Comparison) -> go.Figure:
    """A bar for each fabric and seller: solid to the low end, pale on to the high end.

    Its words go above it, which leaves a phone's whole width to the bars.
    """
    words, lows, spreads, colours = [], [], [], []
    for network, bill in comparison.built:
        for (seller,), cost in bill.paid(lambda line: (line.seller,)).items():
            name = charts.label(f"{network.design.name}: {ui.name(seller)}")
            words.append(f"{name} <b>{dollars(cost, 'unpriced').replace('$', '&#36;')}</b>")
            lows.append(cost.low if cost else 0)
            spreads.append(cost.width if cost else 0)
            colours.append(charts.fabric_colour(network.design.fabric))
    rows = list(range(len(words)))
    bar = {"y": rows, "orientation": "h", "hovertext": words, "width": 0.35}
    above = {"x": 0, "xanchor": "left", "yanchor": "bottom", "yshift": 6, "showarrow": False}
    return charts.new(
        go.Bar(x=lows, marker_color=colours, **bar),
        go.Bar(x=spreads, marker_color=[charts.faded(colour, 0.35) for colour in colours], **bar),
        height=60 + 44 * len(rows),
        barmode="stack",
        showlegend=False,
        margin={"t": 8},
        annotations=[{"y": row, "text": text, **above} for row, text in enumerate(words)],
        xaxis={"rangemode": "tozero", **charts.axis("USD")},
        yaxis={"visible": False, "range": [len(rows) - 0.6, -0.8]},
    )


def break_even(comparison: Comparison) -> go.Figure:
    """Ethernet's cost rises with its penalty; where its band crosses InfiniBand's line is the break-even."""
    economics, penalties = comparison.economics, comparison.penalties_to_chart()
    chart = charts.new(
        go.Scatter(
            x=[penalties[0], penalties[-1]],
            y=[economics.gpu_hour_usd] * 2,
            name="InfiniBand",
            mode="lines",
            line={"color": charts.fabric_colour("infiniband"), "width": 3},
            hoverinfo="skip",
        ),
        height=380,
        xaxis={
            "title": "Ethernet's throughput penalty",
            "range": [0, penalties[-1]],
            **charts.axis("percent"),
        },
        yaxis={"title": "Cost per effective GPU-hour", "tickformat": "$.2f"},
    )
    drawn = [(network, network.break_even) for network in comparison.networks if network.break_even]
    for position, (network, found) in enumerate(drawn):
        costs = [found.effective_hour_usd(penalty) for penalty in penalties]
        chart.add_scatter(
            x=penalties + penalties[::-1],
            y=[cost.low for cost in costs] + [cost.high for cost in reversed(costs)],
            name=charts.label(f"{network.design.name} (break-even {points(found.penalty_pct)})"),
            mode="lines",
            fill="toself",
            fillcolor=charts.fabric_colour(network.design.fabric, _BAND_OPACITIES[position % 2]),
            line={"color": charts.fabric_colour(network.design.fabric), "dash": _DASHES[position % 2]},
            hovertext=[hourly(cost) for cost in costs + costs[::-1]],
            hoveron="points",
            hovertemplate="At %{x:.2f}%: %{hovertext}<extra></extra>",
        )
    return chart.add_vline(
        economics.penalty_pct,
        line={"color": charts.NEUTRAL, "dash": "dash"},
        annotation_text=f"Your penalty, {economics.penalty_pct:g}%",
        annotation_position="top left" if economics.penalty_pct else "top right",
    )
