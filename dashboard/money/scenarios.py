"""What if spend moves between the fabrics, and which assumption matters most."""

import math

import plotly.graph_objects as go
import streamlit as st

from dashboard import data, ui
from dashboard.money.shared import NO_ESTIMATES, money, pick_quarter, warn_of_weak_bases
from dashboard.ui import charts
from warehouse.errors import InputError
from warehouse.figures.figure import Figure
from warehouse.figures.wording import amount, listed
from warehouse.money.quarters import QuarterMoney
from warehouse.money.scenario import HOW_TO_READ, ScaleOut, Scenario, outcome_rows
from warehouse.money.sensitivity import Swing, sensitivity, swing_rows, total_names
from warehouse.records.periods import quarter_index

DIRECTIONS = {"ethernet": "InfiniBand to Ethernet", "infiniband": "Ethernet to InfiniBand"}
DEFAULT_POINTS = 10


def _controls(spend: ScaleOut) -> tuple[int, str, float | None]:
    direction, size, share = st.columns([1.3, 1, 1], gap="medium")
    with direction:
        to = ui.pick("Spend moves from", DIRECTIONS, "to", names=DIRECTIONS.__getitem__)
    most = max(1, math.floor(spend.points_held("infiniband" if to == "ethernet" else "ethernet")))
    with size:
        points = ui.pick_number(
            "Points of scale-out spend", "points", min(DEFAULT_POINTS, most), 0, most, slider=True
        )
    today = round(spend.nvidia_share_pct)
    with share:
        chosen = ui.pick_number(
            "NVIDIA's share of what moves, %",
            "nvidia_share",
            today,
            0,
            100,
            slider=True,
            help=f"Its part of the Ethernet dollars won or lost. It now has {today}% of our Ethernet total.",
        )
    return points, to, None if chosen == today else chosen


@data.per_build
def _scenario(quarter: int, points: int, to: str, share: float | None) -> tuple[Scenario, go.Figure]:
    scenario = ScaleOut(money().quarters[quarter], money().margins).move(points, to, share)
    return scenario, _gains_chart(scenario)


def _gains_chart(scenario: Scenario) -> go.Figure:
    outcomes = scenario.outcomes[::-1]
    series: dict[str, list[Figure | None]] = {
        "Gross profit": [o.gross_profit for o in outcomes],
        "Revenue": [o.revenue for o in outcomes],
    }
    bars = [
        go.Bar(
            name=name,
            orientation="h",
            y=[charts.label(ui.name(outcome.vendor)) for outcome in outcomes],
            x=[figure and figure.value for figure in figures],
            error_x={**charts.error_bars(figures), "color": charts.NEUTRAL},
            marker_color=charts.SERIES_COLOURS[1 - position],
            hovertext=[figure and charts.tooltip(figure) for figure in figures],
        )
        for position, (name, figures) in enumerate(series.items())
    ]
    x_axis = {"title": "Change, in US dollars", "exponentformat": "B", "showgrid": True, "zeroline": True}
    return charts.new(*bars, height=90 + 44 * len(outcomes), xaxis=x_axis, legend_traceorder="reversed")


def _show_outcomes(quarter: QuarterMoney, scenario: Scenario, chart: go.Figure) -> None:
    ui.cards(
        ui.card("Moves", scenario.moved),
        *(
            ui.card(
                f"{ui.name(fabric)} scale-out, at the mids",
                text=amount(scenario.after_usd[fabric]),
                note=f"From {amount(before)}",
                fabric=fabric,
            )
            for fabric, before in scenario.before_usd.items()
        ),
    )
    if missing := quarter.missing_vendors("ethernet"):
        names = listed([ui.name(vendor) for vendor in missing])
        ui.note(f"Ethernet is understated: {names} have no estimate, and so take no part in what moves.")
    charts.show(chart, "Each company's change in revenue and in gross profit")
    rows = [
        {
            "Company": ui.name(outcome.vendor),
            "Change in revenue": ui.figure_cell(outcome.revenue),
            "Change in what it keeps": ui.figure_cell(outcome.kept),
            "Company-wide margin": ui.figure_cell(outcome.margin),
            "Change in gross profit": ui.figure_cell(outcome.gross_profit),
        }
        for outcome in scenario.outcomes
    ]
    ui.table(rows, right=list(rows[0])[1:])
    ui.note(HOW_TO_READ)
    with st.expander("How these are worked out"):
        for outcome in scenario.outcomes:
            ui.derivation(outcome.gross_profit or outcome.revenue)
    ui.download_csv(outcome_rows(quarter.label, scenario), f"scenario-{quarter.label}.csv")


def _shift(quarter: QuarterMoney) -> None:
    try:
        spend = ScaleOut(quarter, money().margins)
        scenario, chart = _scenario(quarter.quarter, *_controls(spend))
    except InputError as error:
        ui.empty(str(error))
    else:
        _show_outcomes(quarter, scenario, chart)


@data.per_build
def _swings(quarter: int, total: str) -> list[Swing]:
    return sensitivity(money().quarters[quarter], total)


@data.per_build
def _tornado(quarter: int, total: str) -> go.Figure:
    swings = _swings(quarter, total)
    rows, mid = swings[::-1], swings[0].at_mid_usd
    ends = {
        "At its low": [(swing.assumption.low, swing.at_low_usd) for swing in rows],
        "At its high": [(swing.assumption.high, swing.at_high_usd) for swing in rows],
    }
    bars = [
        go.Bar(
            name=name,
            orientation="h",
            y=[charts.label(swing.title, 44) for swing in rows],
            x=[usd - mid for _, usd in points],
            base=mid,
            marker={"color": charts.SERIES_COLOURS[position], "pattern_shape": ("/", "")[position]},
            hovertext=[f"With the share at {share:g}%, the total is {amount(usd)}" for share, usd in points],
        )
        for position, (name, points) in enumerate(ends.items())
    ]
    x_axis = {**charts.axis("USD"), "showgrid": True}
    chart = charts.new(*bars, height=110 + 46 * len(rows), barmode="overlay", xaxis=x_axis)
    return chart.add_vline(mid, line={"width": 1.5, "color": charts.NEUTRAL})


def _sensitivity(quarter: QuarterMoney) -> None:
    names = total_names(quarter)
    if not names:
        ui.empty(f"No direct seller has an estimate for {quarter.label}. Choose another quarter.")
        return
    with st.columns([1, 2])[0]:
        default = "ethernet" if "ethernet" in names else None
        total = ui.pick("Total", names, "total", default=default, names=names.__getitem__)
    if not (swings := _swings(quarter.quarter, total)):
        ui.empty("No assumption moves this total. Choose another.")
        return
    ui.note(
        f"The total is {amount(swings[0].at_mid_usd)} at the mids. Each assumption goes to its low and "
        "to its high in turn. Where a vendor's lines fill their base, the others give or take the difference."
    )
    charts.show(_tornado(quarter.quarter, total), "How far each assumption moves the total, the widest first")
    rows = [
        {
            "Assumption": swing.title,
            "Share": ui.figure_cell(swing.assumption.figure_id, marks=False),
            "Total at its low": amount(swing.at_low_usd),
            "Total at its high": amount(swing.at_high_usd),
            "Swing": amount(swing.swing_usd),
        }
        for swing in swings
    ]
    ui.table(rows, right=list(rows[0])[1:])
    ui.download_csv(swing_rows(quarter.label, total, swings), f"sensitivity-{total}-{quarter.label}.csv")


title, picker = st.columns([4, 1.2], vertical_alignment="bottom")
with title:
    ui.header("Scenarios", "Who gains and loses if spend changes fabric, and which assumption matters most.")
with picker:
    chosen = pick_quarter()
if chosen is None:
    ui.empty(NO_ESTIMATES)
else:
    warn_of_weak_bases(chosen)
    paid = money().quarters[quarter_index(chosen["quarter"])]
    st.subheader("Move spend between the fabrics", anchor=False)
    _shift(paid)
    st.subheader("Which assumption moves a total most", anchor=False)
    _sensitivity(paid)
    ui.legend()
