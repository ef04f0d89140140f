"""Move scale-out spend between InfiniBand and Ethernet, and follow it to who gains and who loses."""

import math
from dataclasses import dataclass

from warehouse.errors import InputError
from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.figures.wording import amount
from warehouse.money.estimates import USD, WHOLE, Estimate
from warehouse.money.margins import Margins
from warehouse.money.quarters import QuarterMoney
from warehouse.money.totals import Flow, total
from warehouse.records.grouping import grouped

FABRICS = ("infiniband", "ethernet")
NVIDIA = "nvidia"
"""The one seller of both fabrics, whose share of what moves decides the outcome."""
HOW_TO_READ = (
    "The changes in what is kept add up to zero. Those in revenue do not, because a supplier's part is sold "
    "twice. Gross profit is at the company-wide margin. Ranges hold the split among sellers at the mids."
)
_SLACK = 1 + 1e-9
_CHANGES = {"revenue": "revenue", "kept": "what it keeps", "gross_profit": "gross profit"}


@dataclass(frozen=True, slots=True)
class Outcome:
    vendor: str
    kept_before_usd: float
    from_buyers_usd: float
    """The change in what buyers pay it, at the mids. These add up to zero."""
    revenue: Figure
    """The change in its sales, to buyers and to other sellers. Never add these: a chip is sold twice."""
    kept: Figure
    """The change after paying suppliers. These add up to zero."""
    margin: Figure | None
    gross_profit: Figure | None
    """The change in revenue at the company-wide margin; None where that is unknown."""


@dataclass(frozen=True, slots=True)
class Scenario:
    moved: Figure
    nvidia_share_pct: float
    before_usd: dict[str, float]
    after_usd: dict[str, float]
    """Scale-out buyer spend by fabric, at the mids."""
    outcomes: list[Outcome]
    """The biggest gain first."""


class ScaleOut:
    """One quarter's scale-out buyer spend on the two fabrics."""

    def __init__(self, quarter: QuarterMoney, margins: Margins) -> None:
        self._quarter, self._margins = quarter, margins
        self._lines = [
            line
            for line in quarter.buyer_spend
            if line.record.network == "scale_out" and line.record.fabric in FABRICS and line.figure.value > 0
        ]
        self._nvidia = [line for line in self._of("ethernet") if line.record.vendor == NVIDIA]
        self.by_fabric = {fabric: _mid(self._of(fabric)) for fabric in FABRICS}
        for fabric, spend in self.by_fabric.items():
            if not spend:
                name = quarter.catalog.label(fabric)
                raise InputError(
                    f"{quarter.label} has no scale-out estimate for {name}. Choose another quarter."
                )

    def _of(self, fabric: str) -> list[Estimate]:
        return [line for line in self._lines if line.record.fabric == fabric]

    @property
    def nvidia_share_pct(self) -> float:
        """Its share of Ethernet today."""
        return 100 * _mid(self._nvidia) / self.by_fabric["ethernet"]

    def points_held(self, fabric: str) -> float:
        return 100 * self.by_fabric[fabric] / _mid(self._lines)

    def move(self, points: float, to: str, nvidia_share_pct: float | None = None) -> Scenario:
        """NVIDIA takes its share of the Ethernet dollars won or lost; the others share the rest by size."""
        share_pct = self.nvidia_share_pct if nvidia_share_pct is None else nvidia_share_pct
        if not math.isfinite(points) or not 0 <= share_pct <= 100:
            raise InputError("Points must be a number, and NVIDIA's share must lie between 0 and 100.")
        source = FABRICS[1 - FABRICS.index(to)]
        if points < 0:
            return self.move(-points, source, nvidia_share_pct)
        name = self._quarter.catalog.label
        if points > self.points_held(source) * _SLACK:
            raise InputError(
                f"{name(source)} holds {math.floor(self.points_held(source) * 10) / 10} points of "
                f"scale-out spend in {self._quarter.label}, so {points:g} cannot move from it."
            )
        moved = self._moved(points, f"{name(source)} to {name(to)}")
        parts = self._parts(1 if to == "ethernet" else -1, share_pct / 100)
        for line, part in parts:
            if -part * moved.value > line.figure.value * _SLACK:
                raise InputError(
                    f"{name(line.record.vendor)} would lose {amount(-part * moved.value)}, but sells only "
                    f"{amount(line.figure.value)} of {name(source)}. "
                    "Move fewer points, or change NVIDIA's share."
                )
        after = {source: self.by_fabric[source] - moved.value, to: self.by_fabric[to] + moved.value}
        outcomes = sorted(self._outcomes(moved, parts), key=lambda outcome: -outcome.revenue.value)
        return Scenario(moved, share_pct, self.by_fabric, after, outcomes)

    def _moved(self, points: float, direction: str) -> Figure:
        return combine(
            "scenario.moved",
            f"Spend moved from {direction}, {self._quarter.label}",
            total(self._lines, self._quarter.estimates).scaled(points / 100),
            USD,
            "estimated",
            f"{points:g}% of scale-out buyer spend on both fabrics",
            [line.figure for line in self._lines],
        )

    def _parts(self, toward_ethernet: int, nvidia_share: float) -> list[tuple[Estimate, float]]:
        """Each line's change, as a signed fraction of what moves."""
        others = [line for line in self._of("ethernet") if line.record.vendor != NVIDIA]
        groups = (
            ("InfiniBand's sellers", self._of("infiniband"), -1.0),
            ("NVIDIA", self._nvidia, nvidia_share),
            ("any other seller", others, 1 - nvidia_share),
        )
        for who, lines, share in groups:
            if abs(share) > 1e-12 and not lines:
                raise InputError(
                    f"{self._quarter.label} has no Ethernet estimate for {who}. Change NVIDIA's share."
                )
        return [
            (line, toward_ethernet * share * line.figure.value / _mid(lines))
            for _, lines, share in groups
            for line in lines
        ]

    def _outcomes(self, moved: Figure, parts: list[tuple[Estimate, float]]) -> list[Outcome]:
        stakes = [
            (flow, part) for line, part in parts for flow in self._quarter.flows if flow.estimate is line
        ]
        by_keeper = grouped(stakes, lambda stake: stake[0].keeper)
        return [self._outcome(vendor, moved, own) for vendor, own in by_keeper.items()]

    def _outcome(self, vendor: str, moved: Figure, stakes: list[tuple[Flow, float]]) -> Outcome:
        def change(slug: str, interval: Interval, formula: str, inputs: list[Figure]) -> Figure:
            label = f"{self._quarter.catalog.label(vendor)}: change in {_CHANGES[slug]}"
            return combine(f"scenario.{vendor}.{slug}", label, interval, USD, "estimated", formula, inputs)

        def of_moved(slug: str, shares: list[Interval], links: list[Figure]) -> Figure:
            parts = (Interval.point(part) for _, part in stakes)
            fraction = added(map(Interval.times, parts, shares))
            formula = f"what moves × {amount(fraction.value * 100, 'percent')}, its net part of that"
            return change(slug, moved.interval.times(fraction), formula, [moved, *links])

        flows = [flow for flow, _ in stakes]
        supplied = [link for flow in flows if flow.is_passed_on for link in flow.links]
        revenue = of_moved(
            "revenue", [flow.share if flow.is_passed_on else WHOLE for flow in flows], supplied
        )
        kept = of_moved(
            "kept", [flow.share for flow in flows], [link for flow in flows for link in flow.links]
        )
        profit = None
        if margin := self._margins.latest(vendor, self._quarter.quarter):
            interval = revenue.interval.times(margin.interval.scaled(0.01))
            formula = "the change in revenue × the company-wide gross margin"
            profit = change("gross_profit", interval, formula, [revenue, margin])
        before = sum(flow.figure.value for flow in flows)
        from_buyers = moved.value * sum(part for flow, part in stakes if not flow.is_passed_on)
        return Outcome(vendor, before, from_buyers, revenue, kept, margin, profit)


def _mid(lines: list[Estimate]) -> float:
    return sum(line.figure.value for line in lines)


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
