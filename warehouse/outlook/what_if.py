"""The outlook's mix on a past quarter, followed on to who gains and who loses."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from warehouse.errors import InputError
from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.figures.wording import amount
from warehouse.money.estimates import USD, WHOLE
from warehouse.money.margins import Margins
from warehouse.money.quarters import QuarterMoney
from warehouse.money.totals import Flow, total
from warehouse.outlook.drivers import Drivers
from warehouse.outlook.mix import Mix, Move, Spend, cells_of, changes
from warehouse.records.grouping import grouped

HOW_TO_READ = (
    "The changes in what is kept add up to the change in what buyers pay. Those in revenue count a "
    "supplier's part twice, as it is sold twice. Gross profit is at the company-wide margin, and its total "
    "leaves out the unknown ones. Ranges hold the split among sellers at the mids."
)
_CHANGES = {"revenue": "revenue", "kept": "what it keeps", "gross_profit": "gross profit"}


@dataclass(frozen=True, slots=True)
class Outcome:
    vendor: str
    kept_before_usd: float
    from_buyers_usd: float
    """The change in what buyers pay it, at the mids."""
    revenue: Figure
    """The change in its sales, to buyers and to other sellers."""
    kept: Figure
    """The change after paying suppliers."""
    margin: Figure | None
    gross_profit: Figure | None
    """The change in revenue at the company-wide margin; None where that is unknown."""


class Totals(NamedTuple):
    """Of the outcomes, at the mids."""

    revenue_usd: float
    kept_usd: float
    gross_profit_usd: float | None


@dataclass(frozen=True, slots=True)
class Scenario:
    moved: list[Figure]
    """One for each shift."""
    before_usd: dict[str, float]
    after_usd: dict[str, float]
    """Buyer spend at the mids, for each fabric that a shift touches."""
    outcomes: list[Outcome]
    """The biggest gain first."""

    @property
    def totals(self) -> Totals:
        profits = [item.gross_profit.value for item in self.outcomes if item.gross_profit]
        return Totals(
            round(sum(item.revenue.value for item in self.outcomes)),
            round(sum(item.kept.value for item in self.outcomes)),
            round(sum(profits)) if profits else None,
        )


class _Stake(NamedTuple):
    """A keeper's flow from a line, and that line's signed part of what one shift moves."""

    flow: Flow
    moved: Figure
    part: float


def spend_in(quarter: QuarterMoney) -> Spend:
    return Spend(quarter.catalog, cells_of(quarter), quarter.label)


def usual_cpo_paid(drivers: Drivers, quarter: int) -> float | None:
    figure = drivers.nearest("cpo_paid_to_switch_seller", quarter // 4)
    return figure.value if figure else None


def what_if(quarter: QuarterMoney, margins: Margins, mix: Mix) -> Scenario:
    spend = spend_in(quarter)
    _require_possible(mix, spend.incumbent)
    moves = spend.moves(mix) or [spend.between_fabrics(0.0, mix.incumbent_share)]
    if limits := [move.limit for move in moves if move.limit]:
        raise InputError(" ".join(limits))
    moved, flows = [_moved(quarter, move) for move in moves], grouped(quarter.flows, _line_of)
    stakes = [
        _Stake(flow, figure, part)
        for move, figure in zip(moves, moved, strict=True)
        for place, part in move.parts.items()
        for flow in flows[place[3:]]
    ]
    by_keeper = grouped(stakes, lambda stake: stake.flow.keeper)
    outcomes = [_outcome(quarter, margins, vendor, own) for vendor, own in by_keeper.items()]
    shifts = grouped(changes(moves).items(), lambda change: change[0].fabric)
    before = {fabric: quarter.totals[fabric].value for fabric in shifts}
    after = {fabric: before[fabric] + sum(usd for _, usd in own) for fabric, own in shifts.items()}
    return Scenario(moved, before, after, sorted(outcomes, key=lambda outcome: -outcome.revenue.value))


def _line_of(flow: Flow) -> tuple[str, str]:
    return flow.estimate.record[:2]


def _require_possible(mix: Mix, incumbent: str) -> None:
    if not math.isfinite(mix.to_ethernet):
        raise InputError("Points must be a number.")
    shares = {
        f"{incumbent}'s share": mix.incumbent_share,
        "The points of scale-up spend": mix.scale_up,
        "Co-packaged optics' share of ports": mix.cpo_ports,
        "The part paid to the switch sellers": mix.cpo_paid,
    }
    for what, pct in shares.items():
        if pct is not None and not 0 <= pct <= 100:
            raise InputError(f"{what} must lie between 0 and 100, and {pct:g} does not.")


def _moved(quarter: QuarterMoney, move: Move) -> Figure:
    pooled = {place[3:] for place in move.pool}
    lines = [line for line in quarter.buyer_spend if line.record[:2] in pooled]
    return combine(
        f"scenario.moved.{move.shift}",
        f"{move.title}, {quarter.label}",
        total(lines, quarter.estimates).scaled(move.fraction),
        USD,
        "estimated",
        f"{100 * move.fraction:g}% of {move.formula}",
        [line.figure for line in lines],
    )


def _outcome(quarter: QuarterMoney, margins: Margins, vendor: str, stakes: list[_Stake]) -> Outcome:
    def change(slug: str, interval: Interval, formula: str, inputs: Iterable[Figure]) -> Figure:
        label = f"{quarter.catalog.label(vendor)}: change in {_CHANGES[slug]}"
        return combine(f"scenario.{vendor}.{slug}", label, interval, USD, "estimated", formula, inputs)

    def of_moved(slug: str, counted: list[Flow]) -> Figure:
        """Only the `counted` flows are taken at their share; the others are whole lines."""
        fractions = {}
        for moved, own in grouped(stakes, lambda stake: stake.moved).items():
            by_flow = grouped(own, lambda stake: stake.flow.figure).values()
            fractions[moved] = added(
                (same[0].flow.share if same[0].flow in counted else WHOLE).times(
                    Interval.point(sum(stake.part for stake in same))
                )
                for same in by_flow
            )
        parts = " and ".join(amount(100 * part.value, "percent") for part in fractions.values())
        interval = added(moved.interval.times(part) for moved, part in fractions.items())
        links = dict.fromkeys(link for flow in counted for link in flow.links)
        return change(slug, interval, f"what moves × {parts}, its net part of that", [*fractions, *links])

    flows = list({stake.flow.figure: stake.flow for stake in stakes}.values())
    revenue, profit = of_moved("revenue", [flow for flow in flows if flow.is_passed_on]), None
    if margin := margins.latest(vendor, quarter.quarter):
        interval = revenue.interval.times(margin.interval.scaled(0.01))
        formula = "the change in revenue × the company-wide gross margin"
        profit = change("gross_profit", interval, formula, [revenue, margin])
    before = sum(flow.figure.value for flow in flows)
    from_buyers = sum(moved.value * part for flow, moved, part in stakes if not flow.is_passed_on)
    return Outcome(vendor, before, from_buyers, revenue, of_moved("kept", flows), margin, profit)


def total_row(quarter: str, scenario: Scenario) -> dict[str, object]:
    """To go under `outcome_rows`. Gains and losses move together, so their ranges do not add up."""
    revenue, kept, gross_profit = scenario.totals
    return dict.fromkeys(name for row in outcome_rows(quarter, scenario) for name in row) | {
        "quarter": quarter,
        "vendor": "total",
        "buyer_spend_change_usd": round(sum(item.from_buyers_usd for item in scenario.outcomes)),
        "revenue_change_usd": revenue,
        "kept_change_usd": kept,
        "gross_profit_change_usd": gross_profit,
    }


def outcome_rows(quarter: str, scenario: Scenario) -> list[dict[str, object]]:
    """As plain values, for JSON and CSV."""

    def ends(name: str, figure: Figure | None) -> dict[str, float | None]:
        mid, low, high = figure.interval if figure else (None, None, None)
        return {f"{name}_usd": mid, f"{name}_low_usd": low, f"{name}_high_usd": high}

    return [
        {
            "quarter": quarter,
            "vendor": item.vendor,
            "buyer_spend_change_usd": item.from_buyers_usd,
            **ends("revenue_change", item.revenue),
            "kept_before_usd": item.kept_before_usd,
            **ends("kept_change", item.kept),
            "company_margin_pct": item.margin and item.margin.value,
            **ends("gross_profit_change", item.gross_profit),
        }
        for item in scenario.outcomes
    ]
