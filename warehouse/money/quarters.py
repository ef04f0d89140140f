"""Who gets paid: every estimate, total and keeper, a pure function of the inputs and settled vendors."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, combine
from warehouse.money.assumptions import Assumption, Share, covering, in_force
from warehouse.money.estimates import USD, Allocator, Estimate, Rates, exchange_rates
from warehouse.money.margins import Margins
from warehouse.money.totals import Flow, flows_of, total, weighted_total
from warehouse.records.entered import Allocation, SupplyLink
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_label
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

_SUM = "the sum of the lines; the highs of one base are held to that base"


@dataclass(frozen=True)
class QuarterMoney:
    """One calendar quarter under one set of assumptions. Each part is worked out when first asked for."""

    catalog: Catalog
    settled_vendors: dict[str, SettledVendor]
    rates: Rates
    quarter: int
    allocations: list[Assumption[Allocation]]
    links: list[Assumption[SupplyLink]]

    @property
    def label(self) -> str:
        return quarter_label(self.quarter)

    @cached_property
    def _allocators(self) -> list[Allocator]:
        by_vendor = grouped(self.allocations, lambda row: row.record.vendor)
        return [
            Allocator(self.catalog, self.settled_vendors[vendor], self.quarter, rows, self.rates)
            for vendor, rows in by_vendor.items()
            if vendor in self.settled_vendors
        ]

    @cached_property
    def estimates(self) -> list[Estimate]:
        """Every line, upstream and unconverted ones included."""
        return [estimate for allocator in self._allocators for estimate in allocator.estimates()]

    @cached_property
    def filled_bases(self) -> dict[tuple[str, str], Figure]:
        """By vendor and metric."""
        return {
            (allocator.settled.vendor, metric): figure
            for allocator in self._allocators
            for metric, figure in allocator.filled_bases().items()
        }

    @cached_property
    def buyer_spend(self) -> list[Estimate]:
        return [estimate for estimate in self.estimates if estimate.is_buyer_spend]

    @cached_property
    def flows(self) -> list[Flow]:
        return [flow for sold in self.buyer_spend for flow in flows_of(self.catalog, sold, self.links)]

    @cached_property
    def totals(self) -> dict[str, Figure]:
        """Buyer spend by fabric. A fabric with no estimate has no entry."""
        by_fabric = grouped(self.buyer_spend, lambda line: str(line.record.fabric))
        return {name: self._total(name, self.catalog.label(name), lines) for name, lines in by_fabric.items()}

    @cached_property
    def grand_total(self) -> Figure | None:
        return self._total("all", "All fabrics", self.buyer_spend) if self.buyer_spend else None

    def _total(self, slug: str, name: str, lines: list[Estimate]) -> Figure:
        label, interval = f"{name}: buyer spend, {self.label}", total(lines, self.estimates)
        inputs = [line.figure for line in lines]
        return combine(f"total.{slug}.{self.label}", label, interval, USD, "reported", _SUM, inputs)

    @cached_property
    def sold(self) -> dict[str, Figure]:
        """Buyer spend by seller, over all fabrics."""
        groups = grouped(self.buyer_spend, lambda line: line.record.vendor)
        return {v: self._total(f"seller.{v}", self.catalog.label(v), lines) for v, lines in groups.items()}

    @cached_property
    def kept(self) -> dict[tuple[str, str], Figure]:
        """By fabric and keeper."""
        groups = grouped(self.flows, lambda flow: (str(flow.estimate.record.fabric), flow.keeper))
        return {
            (fabric, keeper): self._kept(fabric, self.catalog.label(fabric), flows)
            for (fabric, keeper), flows in groups.items()
        }

    @cached_property
    def kept_in_all(self) -> dict[str, Figure]:
        """By keeper, over all fabrics."""
        groups = grouped(self.flows, lambda flow: flow.keeper)
        return {keeper: self._kept("all", "All fabrics", flows) for keeper, flows in groups.items()}

    def _kept(self, slug: str, name: str, flows: list[Flow]) -> Figure:
        keeper = flows[0].keeper
        label = f"{name}: kept by {self.catalog.label(keeper)}, {self.label}"
        interval = weighted_total([(flow.estimate, flow.share) for flow in flows], self.estimates)
        inputs = [flow.figure for flow in flows]
        return combine(f"kept.{slug}.{keeper}.{self.label}", label, interval, USD, "reported", _SUM, inputs)

    @property
    def missing_upstream(self) -> list[str]:
        """Upstream vendors that have an allocation, but no base to apply it to."""
        expected = {row.record.vendor for row in self.allocations if row.record.tier == "upstream"}
        return sorted(expected - {e.record.vendor for e in self.estimates if e.record.tier == "upstream"})

    def missing_vendors(self, fabric: str) -> list[str]:
        """The fabric's known sellers that have no estimate in US dollars, or none for one of their lines."""
        counted = {(e.record.vendor, e.record.line) for e in self.buyer_spend if e.record.fabric == fabric}
        expected = {(row.vendor, row.line) for row in self.direct_allocations if row.fabric == fabric}
        known = self.catalog.fabrics[fabric].sellers if fabric in self.catalog.fabrics else ()
        absent = set(known) - {vendor for vendor, _ in counted}
        return sorted(absent | {vendor for vendor, _ in expected - counted})

    @property
    def direct_allocations(self) -> list[Allocation]:
        return [row.record for row in self.allocations if row.record.tier == "direct"]

    @cached_property
    def weak_bases(self) -> list[str]:
        """In words, each direct seller's base that is missing, estimated or hedged."""
        found = {(estimate.record.vendor, estimate.record.line): estimate for estimate in self.estimates}
        reasons = []
        for row in self.direct_allocations:
            estimate = found.get((row.vendor, row.line))
            name = f"{self.catalog.label(row.vendor)}'s {self.catalog.label(row.base)}"
            if estimate is None:
                reasons.append(f"{name} is missing")
            elif estimate.pool and not estimate.is_printed:
                base = estimate.pool.base
                if base.status == "estimated" or base.hedged:
                    flaw = "estimated" if base.status == "estimated" else "hedged"
                    reasons.append(f"{name} is {flaw}" + (f" ({base.words})" if base.words else ""))
        return list(dict.fromkeys(reasons))


@dataclass(frozen=True)
class Money:
    quarters: dict[int, QuarterMoney]
    """Each calendar quarter that has an estimate or a filled base, oldest first."""
    allocations: list[Assumption[Allocation]]
    links: list[Assumption[SupplyLink]]
    margins: Margins

    @property
    def shares(self) -> list[Share]:
        return [*self.allocations, *self.links]

    @cached_property
    def default_quarter(self) -> int | None:
        """The latest in which every direct seller's base is firm, or else the latest with an estimate."""
        ranked = [
            (bool(money.buyer_spend), bool(money.buyer_spend) and not money.weak_bases, quarter)
            for quarter, money in self.quarters.items()
            if money.estimates
        ]
        return max(ranked)[-1] if ranked else None

    def is_provisional(self, quarter: int) -> bool:
        default = self.default_quarter
        return default is None or quarter > default or bool(self.quarters[default].weak_bases)


def estimate_money(inputs: Inputs, settled_vendors: dict[str, SettledVendor]) -> Money:
    allocations, links = in_force(inputs, Allocation), in_force(inputs, SupplyLink)
    rates = exchange_rates(inputs)
    quarters = {}
    for quarter in sorted(_quarters_with_figures(allocations, settled_vendors)):
        rows = covering(allocations, quarter), covering(links, quarter)
        money = QuarterMoney(inputs.catalog, settled_vendors, rates, quarter, *rows)
        if money.estimates or money.filled_bases:
            quarters[quarter] = money
    return Money(quarters, allocations, links, Margins(inputs.catalog, settled_vendors))


def _quarters_with_figures(
    allocations: Iterable[Assumption[Allocation]], settled_vendors: dict[str, SettledVendor]
) -> set[int]:
    vendors = {row.record.vendor for row in allocations}
    return {
        settled.calendar.to_calendar(span.first)
        for vendor, settled in settled_vendors.items()
        if vendor in vendors
        for _, span in settled.levels
        if span.length == 1
    }
