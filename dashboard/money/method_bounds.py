"""Each estimate against what the vendors' own statements allow, with no assumption of ours."""

from typing import Any

import plotly.graph_objects as go
from markupsafe import Markup

from dashboard import data, ui
from dashboard.money.shared import verdict
from dashboard.ui import charts
from warehouse.database.query import Row
from warehouse.figures.wording import FigureText, amount


def line_name(row: Row) -> str:
    return f"{ui.name(row['vendor'])} {ui.name(row['line']).removesuffix(' revenue')}"


def _title(row: Row) -> str:
    return charts.label(line_name(row), 18)


def bounded_lines(quarter: str) -> list[Row]:
    """Each estimate with the bounds on its line; an upstream one only if a statement bounds it."""
    return data.rows(
        """
        SELECT paid.*, bounds.low_usd AS floor_usd, bounds.high_usd AS ceiling_usd,
            bounds.* EXCLUDE (vendor, metric, quarter, low_usd, high_usd, currency),
            checks.passed, checks.agreement,
            coalesce(bounds.low_figure_id, bounds.high_figure_id) IS NOT NULL AS is_bounded
        FROM who_gets_paid AS paid
        LEFT JOIN record_bounds AS bounds
            ON bounds.vendor = paid.vendor AND bounds.metric = paid.line AND bounds.quarter = paid.quarter
        LEFT JOIN checks ON checks.name = 'estimate_within_bounds' AND checks.figure_id = paid.figure_id
        WHERE paid.quarter = ? AND NOT paid.is_unconverted AND (paid.tier = 'direct' OR is_bounded)
        ORDER BY is_bounded DESC, paid.mid_usd DESC
        """,
        quarter,
    )


@data.per_build
def against_record(quarter: str) -> go.Figure:
    lines = bounded_lines(quarter)
    edge = 1.12 * max(max(row["high_usd"], row["ceiling_usd"] or 0, row["floor_usd"] or 0) for row in lines)
    bounded = [row for row in lines if row["is_bounded"]]
    allowed = go.Bar(
        name="The record allows",
        orientation="h",
        y=[_title(row) for row in bounded],
        base=[row["floor_usd"] or 0 for row in bounded],
        x=[
            (edge if row["ceiling_usd"] is None else row["ceiling_usd"]) - (row["floor_usd"] or 0)
            for row in bounded
        ],
        width=0.6,
        marker={"color": charts.faded(charts.NEUTRAL, 0.3), "line": {"width": 1, "color": charts.NEUTRAL}},
        hovertext=[_allowed_tooltip(row) for row in bounded],
    )
    return charts.new(
        allowed,
        *(_estimate(row, first=row is lines[0]) for row in lines),
        height=max(400, 48 * len(lines)),
        xaxis={**charts.axis("USD"), "range": [0, edge or 1], "showgrid": True},
        yaxis=charts.in_order([_title(row) for row in lines[::-1]]),
        annotations=[note for row in lines for note in _open_end(row, edge)],
    )


def _estimate(row: Row, *, first: bool) -> go.Scatter:
    colour, fails = charts.fabric_colour(row["fabric"]), row["passed"] is False
    return go.Scatter(
        name="Our estimate and its bounds",
        showlegend=first,
        legendgroup="estimates",
        x=[row["mid_usd"]],
        y=[_title(row)],
        mode="markers",
        marker={"color": colour, "size": 12 if fails else 10, "symbol": "x" if fails else "circle"},
        error_x={**charts.error_bars([data.figure(row["figure_id"])]), "color": colour, "thickness": 2},
        customdata=[row["figure_id"]],
        hovertext=[charts.tooltip(data.stored_figure(row["figure_id"]))],
    )


def _open_end(row: Row, edge: float) -> list[dict[str, Any]]:
    if row["passed"] is False:
        text = "<b>mid is outside</b>"
    elif row["ceiling_usd"] is None:
        text = "no ceiling" if row["is_bounded"] else "no statement bounds it"
    else:
        return []
    # Above the row's line, which on a phone reaches under these words.
    place = {"x": edge, "y": _title(row), "xanchor": "right", "yshift": 13}
    return [{"text": text, **place, "showarrow": False, "font": {"size": 12}}]


def _allowed_tooltip(row: Row) -> str:
    ends = (
        ("At least", row["floor_usd"], row["low_held_by"]),
        ("At most", row["ceiling_usd"], row["high_held_by"]),
    )
    return "<br>".join(
        f"<b>{word} {amount(value)}</b><br>{charts.label(held_by, 70)}"
        for word, value, held_by in ends
        if held_by
    )


def _end(value: float | None, figure_id: str | None, is_soft: bool, held_by: str | None) -> Markup:
    if value is None:
        return Markup("Nothing holds it")
    text = FigureText(amount(value))
    number = ui.figure_cell(figure_id, marks=False, text=text) if figure_id else text.value
    return ui.joined(number, is_soft and ui.tag("soft"), ui.small(held_by))


def bounds_table(quarter: str) -> None:
    lines = [row for row in bounded_lines(quarter) if row["is_bounded"]]
    ui.listing(
        lines,
        lambda row: {
            "Estimate": ui.joined(
                ui.figure_cell(row["figure_id"]),
                ui.small(line_name(row)),
                row["agreement"] and verdict(row["agreement"], row["passed"]),
            ),
            "At least": _end(row["floor_usd"], row["low_figure_id"], row["low_is_soft"], row["low_held_by"]),
            "At most": _end(
                row["ceiling_usd"], row["high_figure_id"], row["high_is_soft"], row["high_held_by"]
            ),
        },
        empty="No statement bounds any of this quarter's lines.",
    )
    ui.note("A soft bound rests on the far end of a hedged statement, or on an outsider's estimate.")
    for left_out in dict.fromkeys(row["left_out"] for row in lines if row["left_out"]):
        ui.note(
            ui.tag("Conflict", "bad"),
            f"These bounds do without what other statements contradict: {left_out}.",
        )
