"""The front page's charts: where the money goes, in which layer, and how it has moved."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard import data, ui
from dashboard.ui import charts
from warehouse.database.query import Row
from warehouse.figures.wording import amount, likely_text
from warehouse.money.headline import read_answer
from warehouse.records.grouping import grouped

ALL_TOTALS = "FROM fabric_totals ORDER BY quarter, fabric"
_NODES = """
SELECT 0 AS stage, fabric AS slug, mid_usd, figure_id FROM fabric_totals WHERE quarter = $1 AND mid_usd > 0
UNION ALL
SELECT if(role = 'seller', 1, 2), party, mid_usd, figure_id
FROM party_totals WHERE quarter = $1 AND mid_usd > 0
"""
_LINKS = """
SELECT 0 AS stage, fabric AS source, vendor AS target, fabric, mid_usd, figure_id
FROM who_gets_paid WHERE quarter = $1 AND tier = 'direct' AND mid_usd > 0
UNION ALL
SELECT 1, vendor, keeper, fabric, mid_usd, figure_id FROM money_flows WHERE quarter = $1 AND mid_usd > 0
ORDER BY figure_id
"""
_STAGES = ("Buyers spend on", "They pay", "Who keeps it (not profit)")
# The middle stage is labelled to its right and the last to its left, so that side has room for two labels.
_STAGE_X = (0.001, 0.34, 0.999)
_SANKEY_HEIGHT = 400
_NODE_GAP = 15


def _tooltip(figure_id: str) -> str:
    figure = data.figure(figure_id)
    return charts.tooltip(figure) if figure else ""


def _label(node: Row) -> str:
    return charts.label(
        f"{ui.name(node['slug'])} {likely_text(data.stored_figure(node['figure_id']), 3).value}"
    )


def _in_flow_order(nodes: Sequence[Row], links: Sequence[Row]) -> list[Row]:
    """Sellers by size, and each fabric and keeper beside its sellers, so that few bands cross."""
    sellers = sorted((node for node in nodes if node["stage"] == 1), key=lambda node: -node["mid_usd"])
    position = {node["slug"]: place for place, node in enumerate(sellers)}

    def pull(node: Row) -> tuple[float, float]:
        own, seller = ("source", "target") if node["stage"] == 0 else ("target", "source")
        ties = [link for link in links if link["stage"] == node["stage"] // 2 and link[own] == node["slug"]]
        mean = sum(position[link[seller]] * link["mid_usd"] for link in ties) / node["mid_usd"]
        return round(mean, 6), -node["mid_usd"]

    fabrics, keepers = (sorted((node for node in nodes if node["stage"] == s), key=pull) for s in (0, 2))
    return [*fabrics, *sellers, *keepers]


def _centres(nodes: Sequence[Row], height: int) -> list[float]:
    """Each node's middle, as a fraction of the height. Every stage spans all of it."""
    stages = [[node["mid_usd"] for node in nodes if node["stage"] == stage] for stage in range(len(_STAGES))]
    filled = 1 - (max(map(len, stages)) - 1) * _NODE_GAP / height
    centres = []
    for values in stages:
        top, gap = 0.0, (1 - filled) / max(len(values) - 1, 1)
        for value in values:
            size = filled * value / sum(values)
            centres.append(top + size / 2)
            top += size + gap
    return centres


@data.per_build
def sankey(quarter: str) -> go.Figure | None:
    links = data.rows(_LINKS, quarter)
    if not links:
        return None
    nodes = _in_flow_order(data.rows(_NODES, quarter), links)
    number = {(node["stage"], node["slug"]): place for place, node in enumerate(nodes)}
    links = sorted(links, key=lambda link: number[0, link["fabric"]])
    height = max(_SANKEY_HEIGHT, 36 * sum(node["stage"] == 2 for node in nodes))
    hover = "%{customdata}<extra></extra>"
    trace = go.Sankey(
        arrangement="fixed",
        textfont={"size": 14, "weight": 600, "shadow": "none"},
        node={
            "label": [_label(node) for node in nodes],
            "color": [
                charts.NEUTRAL if node["stage"] else charts.fabric_colour(node["slug"]) for node in nodes
            ],
            "x": [_STAGE_X[node["stage"]] for node in nodes],
            "y": _centres(nodes, height),
            "customdata": [_tooltip(node["figure_id"]) for node in nodes],
            "hovertemplate": hover,
            "pad": _NODE_GAP,
            "thickness": 14,
            "line": {"width": 0},
        },
        link={
            "source": [number[link["stage"], link["source"]] for link in links],
            "target": [number[link["stage"] + 1, link["target"]] for link in links],
            "value": [link["mid_usd"] for link in links],
            "color": [charts.fabric_colour(link["fabric"], 0.28) for link in links],
            "customdata": [_tooltip(link["figure_id"]) for link in links],
            "hovertemplate": hover,
        },
    )
    headings = [
        {
            "text": f"<b>{text}</b>",
            "x": x,
            "xanchor": side,
            "y": 1.01,
            "yanchor": "bottom",
            "showarrow": False,
        }
        for text, x, side in zip(_STAGES, _STAGE_X, ("left", "left", "right"), strict=True)
    ]
    margin = {"l": 10, "r": 10, "t": 28, "b": 12}
    return charts.new(trace, height=height + 40, annotations=headings, margin=margin)


@data.per_build
def trend(chosen: str) -> go.Figure:
    totals = [row for row in data.rows(ALL_TOTALS) if row["fabric"] != "other" and not row["is_partial"]]
    quarters = list(dict.fromkeys(row["quarter"] for row in totals))
    fabrics = dict.fromkeys(row["fabric"] for row in totals if row["figure_id"])
    traces = [t for fabric in fabrics for t in _band([row for row in totals if row["fabric"] == fabric])]
    chart = charts.new(
        *traces,
        charts.legend_key("An assumption steps", "square", size=8),
        height=400,
        margin={"t": 66, "b": 58},
        xaxis={**charts.in_order(quarters), "tickangle": -45},
        yaxis={**charts.axis("USD"), "rangemode": "tozero"},
    )
    if provisional := [quarters.index(row["quarter"]) for row in totals if row["is_provisional"]]:
        words = {
            "text": "provisional",
            "textposition": "bottom center",
            "textangle": -90,
            "xanchor": "left",
            "yanchor": "middle",
            "font": {"size": 12},
        }
        shade = charts.faded(charts.NEUTRAL, 0.14)
        chart.add_vrect(
            min(provisional) - 0.5, len(quarters) - 0.5, fillcolor=shade, line_width=0, label=words
        )
    if chosen in quarters:
        chart.add_vline(quarters.index(chosen), line={"width": 1, "dash": "dot", "color": charts.NEUTRAL})
    return chart


def _band(totals: Sequence[Row]) -> list[go.Scatter]:
    fabric = totals[0]["fabric"]
    known = [row for row in totals if row["figure_id"]]
    band = go.Scatter(
        x=[row["quarter"] for row in (*known, *reversed(known))],
        y=[*(row["likely_low_usd"] for row in known), *(row["likely_high_usd"] for row in reversed(known))],
        fill="toself",
        fillcolor=charts.fabric_colour(fabric, 0.15),
        mode="none",
        hoverinfo="skip",
        showlegend=False,
        legendgroup=fabric,
    )
    line = go.Scatter(
        x=[row["quarter"] for row in totals],
        y=[row["mid_usd"] for row in totals],
        name=charts.label(ui.name(fabric) + (" (understated)" if known[-1]["missing_vendors"] else "")),
        mode="lines+markers",
        line={"color": charts.fabric_colour(fabric), "width": 2.4},
        marker={
            "size": 8,
            "symbol": ["square" if row["assumption_steps"] else "circle-open" for row in totals],
        },
        customdata=[row["figure_id"] for row in totals],
        hovertext=[_trend_tooltip(row) for row in totals],
        legendgroup=fabric,
    )
    return [band, line]


def _trend_tooltip(total: Row) -> str:
    steps = total["assumption_steps"] and charts.hover(f"Assumed share steps: {total['assumption_steps']}")
    return "<br>".join(filter(None, [_tooltip(total["figure_id"]), steps]))


@data.per_build
def by_layer(quarter: str) -> go.Figure:
    cells = read_answer(data.rows, {"quarter": quarter}).cells
    layers = {
        layer: sum(cell["mid_usd"] for cell in own)
        for layer, own in grouped(cells, lambda cell: cell["layer"]).items()
    }
    titles = {
        layer: f"{charts.label(ui.name(layer))}<br><b>{amount(layers[layer], digits=2)}</b>"
        for layer in sorted(layers, key=layers.__getitem__)
    }
    bars = [
        go.Bar(
            name=charts.label(ui.name(fabric)),
            orientation="h",
            y=[titles[cell["layer"]] for cell in own],
            x=[cell["mid_usd"] for cell in own],
            text=[charts.label(ui.name(cell["seller"])) for cell in own],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            marker={"color": charts.fabric_colour(fabric), "line": {"width": 1, "color": "white"}},
            textfont={"color": "white"},
            customdata=[cell["figure_id"] for cell in own],
            hovertext=[_tooltip(cell["figure_id"]) for cell in own],
        )
        for fabric, own in grouped(cells, lambda cell: cell["fabric"]).items()
    ]
    return charts.new(
        *bars,
        height=400,
        margin={"l": 100, "r": 20, "t": 66},
        barmode="stack",
        uniformtext={"minsize": 11, "mode": "hide"},
        xaxis=charts.axis("USD"),
        yaxis=charts.in_order(list(titles.values())),
    )
