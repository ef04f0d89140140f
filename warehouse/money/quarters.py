"""Who gets paid: every estimate, total and keeper, a pure function of the inputs and settled vendors."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, combine
from warehouse.figures.wording import short_words
from warehouse.guidance.projector import Projector
from warehouse.home.cache import fingerprint
from warehouse.money.assumptions import Assumption, Share, covering, in_force
from warehouse.money.estimates import USD, Allocator, Estimate, Line, Rates, exchange_rates
from warehouse.money.late_bases import projectors_of
from warehouse.money.margins import Margins
from warehouse.money.market.model import Model, Sale
from warehouse.money.market.problem import sum_of
from warehouse.money.market.reconciled import Market, reconcile
from warehouse.money.totals import Flow, flows_of, total, weighted_total
from warehouse.records.assumed import Allocation, Pool, SupplyLink
from warehouse.records.entered import ExchangeRate, MarketFigure
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_label, quarter_of
from warehouse.settle.market import MarketStatement, settle_market
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

_SUM = "the sum of the lines; the highs of one base are held to that base"
_ENOUGH_REPORTED = 0.8


@dataclass(frozen=True)
class QuarterMoney:
    """One calendar quarter under one set of assumptions. Each part is worked out when first asked for."""

    catalog: Catalog
    settled_vendors: dict[str, SettledVendor]
    rates: Rates
    quarter: int
    allocations: list[Assumption[Allocation]]
    links: list[Assumption[SupplyLink]]
    starts: list[Estimate]
    """Each vendor's line before the market is reconciled."""
    filled_bases: dict[tuple[str, str], Figure]
    """By vendor and metric."""
    market: Market

    @property
    def label(self) -> str:
        return quarter_label(self.quarter)

    @cached_property
    def sales(self) -> dict[Line, Sale]:
        return {sale.record: sale for sale in self.market.model.sales[self.quarter]}

    @cached_property
    def estimates(self) -> list[Estimate]:
        """Every line: the reconciled ones and the pools, then the upstream and unconverted ones."""
        others = [start for start in self.starts if not start.is_buyer_spend]
        return [*map(self._reconciled, self.sales.values()), *others]

    def _reconciled(self, sale: Sale) -> Estimate:
        estimate, figure = sale.start, sale.start.figure
        if estimate.start is figure:
            return replace(estimate, figure=self.market.ranged(figure, sale.amount))
        return replace(
            estimate, figure=self.market.moved(figure.figure_id, figure.label, estimate.start, sale.amount)
        )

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
        figure = combine(f"total.{slug}.{self.label}", label, interval, USD, "reported", _SUM, inputs)
        return self.market.ranged(figure, sum_of(self.sales[line.record].amount for line in lines))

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
        """The fabric's known sellers that have no estimate in US dollars, and that no pool stands in for."""
        if any(line.is_pool and line.record.fabric == fabric for line in self.buyer_spend):
            return []
        counted = {(e.record.vendor, e.record.line) for e in self.buyer_spend if e.record.fabric == fabric}
        expected = {(row.vendor, row.line) for row in self.direct_allocations if row.fabric == fabric}
        known = self.catalog.fabrics[fabric].sellers if fabric in self.catalog.fabrics else ()
        absent = set(known) - {vendor for vendor, _ in counted}
        return sorted(absent | {vendor for vendor, _ in expected - counted})

    @property
    def direct_allocations(self) -> list[Allocation]:
        return [row.record for row in self.allocations if row.record.tier == "direct"]

    @cached_property
    def _missing(self) -> list[Allocation]:
        found = {item.record[:2] for item in self.starts}
        return [row for row in self.direct_allocations if (row.vendor, row.line) not in found]

    @property
    def missing_sellers(self) -> list[str]:
        """Those with an allocation and no base. A pool is a ratio, and does not grow to take them in."""
        return sorted({row.vendor for row in self._missing})

    def is_comparable(self, other: "QuarterMoney", fabric: str) -> bool:
        """False where one quarter misses a line that the other counts, which would pass for growth."""
        # Any seller's switches size the optics pool, as they do the whole.
        is_whole = fabric in ("all", "either")
        return not any(
            (row.vendor, row.line) == line[:2] and (is_whole or row.fabric == fabric)
            for one, another in ((self, other), (other, self))
            for row in one._missing
            for line in another.sales
        )

    def weakness(self, estimate: Estimate) -> str | None:
        """In words, why a line is provisional: its base is late, estimated or hedged, or its rate is old."""
        name, base = (
            self.catalog.label(estimate.record.vendor),
            estimate.remainder and estimate.remainder.base,
        )
        rate, flaws = self.rates.get((estimate.currency, self.quarter)), []
        if base and not estimate.is_printed:
            whose = f"{name}'s {self.catalog.label(estimate.record.base)}"
            if estimate.is_late:
                flaws.append(f"{whose} is not yet reported, and is taken at {base.formula}")
            elif base.status == "estimated" or base.hedged:
                flaw = "estimated" if base.status == "estimated" else "hedged"
                words = short_words(base)
                flaws.append(f"{whose} is {flaw}" + (f" ({words})" if words else ""))
        if rate and rate.status == "estimated":
            flaws.append(f"{name} is converted at {rate.formula}")
        return "; ".join(flaws) or None

    @cached_property
    def weak_bases(self) -> list[str]:
        """In words, each part of buyer spend that is provisional or missing."""
        direct, name = [item for item in self.starts if item.record.tier == "direct"], self.catalog.label
        reasons = [
            *map(self.weakness, direct),
            *(f"{name(r.vendor)}'s {name(r.base)} is missing" for r in self._missing),
        ]
        return list(dict.fromkeys(filter(None, reasons)))

    @cached_property
    def reported_share(self) -> float:
        """The part of the named sellers' money, at the start, whose bases are reported, hedged or not."""
        named = [item for item in self.starts if item.is_buyer_spend]
        whole = sum(item.start.value for item in named)
        return sum(item.start.value for item in named if not item.is_late) / whole if whole else 0.0


@dataclass(frozen=True)
class Money:
    quarters: dict[int, QuarterMoney]
    """Each calendar quarter that has an estimate or a filled base, oldest first."""
    allocations: list[Assumption[Allocation]]
    links: list[Assumption[SupplyLink]]
    pools: list[Assumption[Pool]]
    margins: Margins
    market: Market
    projectors: dict[str, Projector]
    """By vendor."""

    @property
    def shares(self) -> list[Share]:
        return [*self.allocations, *self.links, *self.pools]

    @cached_property
    def default_quarter(self) -> int | None:
        """The latest in which sellers with four-fifths of the money have reported, or else the latest."""
        ranked = [
            (money.reported_share >= _ENOUGH_REPORTED, money.reported_share > 0, quarter)
            for quarter, money in self.quarters.items()
            if money.starts
        ]
        return max(ranked)[-1] if ranked else None

    def year_before(self, quarter: QuarterMoney, fabric: str) -> QuarterMoney | None:
        """If the fabric's growth can be measured from it."""
        before = self.quarters.get(quarter.quarter - 4)
        return before if before and before.is_comparable(quarter, fabric) else None

    def is_comparable(self, one: int, other: int) -> bool:
        """Whether growth in all buyer spend can be measured between two quarters, past or projected.

        A projected quarter has the sellers of the default one, from which the outlook starts.
        """
        first, second = (self.quarters.get(min(at, self.default_quarter or at)) for at in (one, other))
        return bool(first and second and first.is_comparable(second, "all"))

    def is_provisional(self, quarter: int) -> bool:
        return self.default_quarter is None or quarter > self.default_quarter


def money_fingerprint(inputs: Inputs, settled_vendors: Iterable[SettledVendor]) -> str:
    """Of all that `estimate_money` reads."""
    vendors = [settled.fingerprint for settled in settled_vendors]
    rows = [inputs.of(model) for model in (Allocation, SupplyLink, Pool, ExchangeRate, MarketFigure)]
    return fingerprint(inputs.catalog, quarter_of(inputs.today), vendors, rows)


def estimate_money(
    inputs: Inputs,
    settled_vendors: dict[str, SettledVendor],
    statements: list[MarketStatement] | None = None,
    *,
    ranges: bool = True,
) -> Money:
    """Without `ranges`, buyer spend has its mids alone."""
    catalog, rates = inputs.catalog, exchange_rates(inputs)
    allocations, links, pools = (
        in_force(inputs, Allocation),
        in_force(inputs, SupplyLink),
        in_force(inputs, Pool),
    )
    shipped = tuple(row for row in inputs.of(Allocation) if row.origin == "starter")
    model = Model(catalog, in_force(replace(inputs, history=shipped), Allocation), pools, links)
    filled_bases = _filled_bases(catalog, settled_vendors, allocations, rates)
    projectors = projectors_of(catalog, settled_vendors, allocations, filled_bases)
    started = list(_starts(catalog, settled_vendors, allocations, rates, projectors))
    for quarter, starts, _ in started:
        model.add_quarter(quarter, starts)
    statements = settle_market(inputs) if statements is None else statements
    market = reconcile(model, settled_vendors, statements, inputs.cache, ranges=ranges)
    quarters = {
        quarter: QuarterMoney(
            catalog,
            settled_vendors,
            rates,
            quarter,
            covering(allocations, quarter),
            covering(links, quarter),
            starts,
            filled,
            market,
        )
        for quarter, starts, filled in started
    }
    return Money(quarters, allocations, links, pools, Margins(catalog, settled_vendors), market, projectors)


def _filled_bases(
    catalog: Catalog,
    settled_vendors: dict[str, SettledVendor],
    allocations: list[Assumption[Allocation]],
    rates: Rates,
) -> dict[tuple[str, str, int], Figure]:
    """By vendor, metric and quarter."""
    return {
        (vendor, metric, quarter): figure
        for quarter in _quarters_with_figures(allocations, settled_vendors)
        for vendor, rows in grouped(covering(allocations, quarter), lambda row: row.record.vendor).items()
        if vendor in settled_vendors
        for metric, figure in Allocator(catalog, settled_vendors[vendor], quarter, rows, rates)
        .filled_bases()
        .items()
    }


def _starts(
    catalog: Catalog,
    settled_vendors: dict[str, SettledVendor],
    allocations: list[Assumption[Allocation]],
    rates: Rates,
    projectors: dict[str, Projector],
) -> Iterator[tuple[int, list[Estimate], dict[tuple[str, str], Figure]]]:
    """Each quarter's lines and filled bases. A late seller joins a quarter that another has opened."""
    for quarter in sorted(_quarters_with_figures(allocations, settled_vendors)):
        starts, filled = [], dict[tuple[str, str], Figure]()
        for vendor, rows in grouped(covering(allocations, quarter), lambda row: row.record.vendor).items():
            if vendor in settled_vendors:
                allocator = Allocator(
                    catalog, settled_vendors[vendor], quarter, rows, rates, projectors[vendor]
                )
                starts += allocator.estimates()
                filled |= {(vendor, metric): figure for metric, figure in allocator.filled_bases().items()}
        if all(item.is_late for item in starts if item.record.tier == "direct"):
            starts = [item for item in starts if not item.is_late]
        if starts or filled:
            yield quarter, starts, filled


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
