"""What if spend moves between the fabrics, and which assumption matters most."""

import math

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from dashboard import data, ui
from dashboard.money.shared import NO_ESTIMATES, add_styles, money, note_weak_bases, pick_quarter
from dashboard.ui import charts
from warehouse.database.query import Row
from warehouse.errors import InputError
from warehouse.figures.figure import Figure
from warehouse.figures.wording import amount, figure_text, listed
from warehouse.money.quarters import QuarterMoney
from warehouse.money.sensitivity import Swing, sensitivity, swing_rows, total_names
from warehouse.outlook.drivers import drivers_in_force
from warehouse.outlook.mix import Mix, Spend
from warehouse.outlook.what_if import HOW_TO_READ, Scenario, outcome_rows, spend_in, usual_cpo_paid, what_if
from warehouse.records.periods import quarter_index

DIRECTIONS = {"ethernet": "InfiniBand to Ethernet", "infiniband": "Ethernet to InfiniBand"}
SHIFTS = {
    "scale_out": "InfiniBand or Ethernet",
    "scale_up": "Scale-up to Ethernet",
    "cpo": "Co-packaged optics",
}
DEFAULT_POINTS, DEFAULT_SCALE_UP, DEFAULT_CPO = 10, 20, 25


def _scale_out(spend: Spend) -> Mix:
    direction, size, share = st.columns([1.3, 1, 1], gap="medium")
    with direction:
        to = ui.pick("Spend moves from", DIRECTIONS, "to", names=DIRECTIONS.__getitem__)
    most = max(1, math.floor(spend.points_held("infiniband" if to == "ethernet" else "ethernet")))
    with size:
        points = ui.pick_number(
            "Points of scale-out spend", "points", min(DEFAULT_POINTS, most), 0, most, slider=True
        )
    today = round(spend.incumbent_share)
    with share:
        chosen = ui.pick_number(
            ui.plain(f"{spend.incumbent}'s share of what moves, %"),
            "nvidia_share",
            today,
            0,
            100,
            slider=True,
            help=f"Its part of the Ethernet dollars won or lost. It now has {today}% of our Ethernet total.",
        )
    return Mix(points if to == "ethernet" else -points, None if chosen == today else chosen)


def _controls(quarter: QuarterMoney) -> Mix:
    shift = ui.pick_tab(SHIFTS)
    if shift == "scale_out":
        return _scale_out(spend_in(quarter))
    first, second, _ = st.columns(3, gap="medium")
    if shift == "scale_up":
        with first:
            points = ui.pick_number(
                "Points of scale-up spend", "scale_up", DEFAULT_SCALE_UP, 0, 100, slider=True
            )
        return Mix(scale_up=points)
    with first:
        ports = ui.pick_number("Share of the ports, %", "cpo", DEFAULT_CPO, 0, 100, slider=True)
    usual = usual_cpo_paid(drivers_in_force(data.inputs()), quarter.quarter) or 0.0
    with second:
        paid = ui.pick_number(
            "Paid to the switch sellers, %",
            "cpo_paid",
            round(usual),
            0,
            100,
            slider=True,
            help="Of the spend on the modules that are displaced. The buyer saves the rest.",
        )
    return Mix(cpo_ports=ports, cpo_paid=usual if paid == round(usual) else paid)


@data.per_build
def _scenario(quarter: int, mix: Mix) -> tuple[Scenario, go.Figure]:
    scenario = what_if(money().quarters[quarter], money().margins, mix)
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
    return charts.new(
        *bars,
        height=90 + 44 * len(outcomes),
        margin={"l": 88, "b": 64},
        xaxis=x_axis,
        legend_traceorder="reversed",
    )


def _answer(scenario: Scenario) -> str:
    by_revenue = sorted(scenario.outcomes, key=lambda outcome: outcome.revenue.value)
    gainers = [outcome for outcome in by_revenue[-1:] if outcome.revenue.value > 0]
    losers = [outcome for outcome in by_revenue[:1] if outcome.revenue.value < 0]
    return " ".join(
        f"Revenue {way} most for {ui.name(outcome.vendor)}: {figure_text(outcome.revenue)}."
        for way, outcomes in (("rises", gainers), ("falls", losers))
        for outcome in outcomes
    )


def _show_outcomes(quarter: QuarterMoney, chosen: Row, scenario: Scenario, chart: go.Figure) -> None:
    st.html(Markup('<p class="fs-answer"><b>{}</b></p>').format(_answer(scenario) or "No revenue moves."))
    ui.cards(
        *(ui.card("Moves", moved, note=moved.formula) for moved in scenario.moved),
        *(
            ui.card(
                f"{ui.name(fabric)}, at the mids",
                text=amount(scenario.after_usd[fabric]),
                note=f"From {amount(before)}",
                fabric=fabric,
            )
            for fabric, before in scenario.before_usd.items()
        ),
    )
    note_weak_bases(chosen)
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
    headings = "Change in revenue", "Change in what it keeps", "Change in gross profit"
    sums = {heading: amount(usd) for heading, usd in zip(headings, scenario.totals, strict=True)}
    ui.table([*rows, {"Company": "Total", **sums}], right=list(rows[0])[1:])
    ui.note(HOW_TO_READ)
    ui.workings("How these are worked out", [o.gross_profit or o.revenue for o in scenario.outcomes])
    ui.download_csv(outcome_rows(quarter.label, scenario), f"scenario-{quarter.label}.csv")


def _shift(quarter: QuarterMoney, chosen: Row) -> None:
    try:
        scenario, chart = _scenario(quarter.quarter, _controls(quarter))
    except InputError as error:
        ui.empty(str(error))
    else:
        _show_outcomes(quarter, chosen, scenario, chart)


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
    hovers = {
        name: [f"With the share at {share:g}%, the total is {amount(usd)}" for share, usd in points]
        for name, points in ends.items()
    }
    totals = {name: [usd for _, usd in points] for name, points in ends.items()}
    return charts.tornado([charts.label(swing.title, 32) for swing in rows], mid, totals, hovers)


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


add_styles()
title, picker = st.columns([4, 1.2], vertical_alignment="bottom")
with title:
    ui.header("Scenarios", "Who gains and loses if the mix shifts, and which assumption matters most.")
with picker:
    chosen = pick_quarter()
if chosen is None:
    ui.empty(NO_ESTIMATES)
else:
    paid = money().quarters[quarter_index(chosen["quarter"])]
    st.subheader(ui.plain(f"What if, in {paid.label}"), anchor=False)
    _shift(paid, chosen)
    st.subheader("Which assumption moves a total most", anchor=False)
    _sensitivity(paid)
    ui.legend()
