"""The market's unknowns, quarter by quarter: each direct line, the switches in it, and the two pools."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, Interval, combine
from warehouse.money.assumptions import Assumption, covering
from warehouse.money.estimates import START, USD, Estimate, Line
from warehouse.money.market.problem import BILLION, Hold, Row, Sum, Unknown, sum_of
from warehouse.money.market.settings import MapLayer, market_scopes, market_settings
from warehouse.money.market.switch_shares import switch_share
from warehouse.records.assumed import Allocation, Pool, SupplyLink
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_label

_MOST_TAKEN = 0.9
"""Of the other sellers' pool, by sellers that the user adds. Beyond that they enlarge the market."""
_LAYERS: dict[str | None, MapLayer] = {
    "nic": "cards_and_optics",
    **dict.fromkeys(("optics", "cpo", "cable"), "optics"),
}


class Sale(NamedTuple):
    """A direct line, in terms of the unknowns."""

    start: Estimate
    amount: Sum
    switches: Sum | None = None
    switch_share: Figure | None = None
    unknown: int = -1
    """The one that its assumption is about."""

    @property
    def record(self) -> Line:
        return self.start.record

    @property
    def layers(self) -> dict[MapLayer, Sum]:
        if self.switches is not None:
            rest = self.amount - self.switches
            name: MapLayer = "cards_and_optics" if self.record.layer == "platform" else "other"
            layers: dict[MapLayer, Sum] = {"switches": self.switches, name: rest}
            return {layer: amount for layer, amount in layers.items() if amount.terms}
        if self.record.network == "scale_out":
            return {_LAYERS.get(self.record.layer, "other"): self.amount}
        return {"scale_up" if self.record.network == "scale_up" else "other": self.amount}


@dataclass
class Model:
    catalog: Catalog
    starter: list[Assumption[Allocation]]
    """The starter's allocations, as they are without the user's."""
    pools: list[Assumption[Pool]]
    links: list[Assumption[SupplyLink]]
    unknowns: list[Unknown] = field(default_factory=list)
    starts: list[float] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    """What holds whatever anyone says. The start satisfies them."""
    sales: dict[int, list[Sale]] = field(default_factory=dict)
    optics: dict[int, Sum] = field(default_factory=dict)
    """The whole pool, resold optics included."""
    edits: dict[int, Figure] = field(default_factory=dict)
    """The user's assumption behind each typed unknown."""
    _series: dict[Hashable, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.settings, self.scopes = market_settings(self.catalog), market_scopes(self.catalog)

    def add_quarter(self, quarter: int, estimates: Iterable[Estimate]) -> None:
        """Oldest first."""
        direct = sorted((item for item in estimates if item.is_buyer_spend), key=lambda item: item.record[:2])
        self.sales[quarter] = sales = [self._line(quarter, estimate) for estimate in direct]
        for own in shared_bases(sales):
            lines = sum_of(sale.amount for sale in own)
            self.rows.append(
                Row(Sum((), max(own[0].start.left_usd / BILLION, lines.at(self.starts))) - lines)
            )
        pools = {row.record.pool: row for row in covering(self.pools, quarter)}
        for name, add in (("other_sellers", self._other_sellers), ("optics", self._optics)):
            if name in pools:
                fabrics = self.scopes.switch_markets.get(self.settings.pools[name].of, ())
                if named := self.switch_sales(quarter, fabrics):
                    sales.append(add(quarter, pools[name], named))

    def switch_sales(self, quarter: int, fabrics: tuple[str, ...]) -> list[Sale]:
        sales = self.sales.get(quarter, [])
        return [sale for sale in sales if sale.switches is not None and sale.record.fabric in fabrics]

    def _next(self) -> Sum:
        return Sum(((len(self.unknowns), 1.0),))

    def _add(self, series: Hashable, unknown: Unknown, assumed: Figure) -> int:
        index = len(self.unknowns)
        self.unknowns.append(unknown._replace(series=self._series.setdefault(series, len(self._series))))
        self.starts.append(unknown.start)
        if unknown.hold == "typed":
            self.edits[index] = assumed
        return index

    def _line(self, quarter: int, estimate: Estimate) -> Sale:
        amount, figure, whole = self._next(), estimate.figure, estimate.left_usd
        hold: Hold = "fixed" if estimate.is_printed or not whole else _hold(estimate.assumption.is_typed)
        if hold == "free":
            share = estimate.start_share
        else:
            whole = whole or BILLION
            share = figure.interval.scaled(1 / whole)
        unknown = Unknown(0, quarter, figure.value / BILLION, amount, Sum((), whole / BILLION), *share, hold)
        if hold == "free":
            place = f"{estimate.record.vendor}.{estimate.record.line}.{quarter_label(quarter)}"
            estimate = replace(estimate, start=as_start(figure, place))
        index = self._add(estimate.record[:2], unknown, estimate.assumption.figure)
        if (
            found := switch_share(self.catalog, self.settings, estimate, covering(self.starter, quarter))
        ) is None:
            return Sale(estimate, amount, unknown=index)
        share = found.figure.interval.scaled(0.01)
        if not share.width and (share.value == 1 or not found.is_typed):
            return Sale(estimate, amount, amount * share.value, found.figure, index)
        switches = self._next()
        inside = Unknown(
            0, quarter, unknown.start * share.value, switches, amount, *share, _hold(found.is_typed)
        )
        self._add((*estimate.record[:2], "switches"), inside, found.figure)
        self.rows.append(Row(amount - switches))
        return Sale(estimate, amount, switches, found.figure, index)

    def _other_sellers(self, quarter: int, pool: Assumption[Pool], named: list[Sale]) -> Sale:
        """The starter's share covers everyone whom it does not name, so a new seller comes out of it."""
        amount, share = self._next(), pool.figure.interval.scaled(0.01)
        known = {row.record.vendor for row in covering(self.starter, quarter) if row.record.tier == "direct"}
        is_starters = pool.sourced.origin == "starter"
        new = switches_of(sale for sale in named if is_starters and sale.record.vendor not in known)
        everyone, new_start = switches_of(named), new.at(self.starts)
        odds = Interval(*(end / (1 - end) for end in share))
        room = _MOST_TAKEN * odds.value * (everyone - new).at(self.starts)
        taken = new * min(1.0, room / new_start) if new_start else Sum()
        rest, taken_start = (everyone - taken).at(self.starts), taken.at(self.starts)
        start = Interval(*(max(end * rest - taken_start, 0.0) for end in odds))
        unknown = Unknown(
            0, quarter, start.value, amount + taken, everyone + amount, *share, _hold(pool.is_typed)
        )
        index = self._add("other_sellers", unknown, pool.figure)
        formula = "the named sellers' switches × the assumed share ÷ (100% − that share)"
        formula += ", less the sellers that you added" if taken_start else ""
        return Sale(self._pooled(quarter, pool, start, formula, named), amount, amount, None, index)

    def _optics(self, quarter: int, pool: Assumption[Pool], named: list[Sale]) -> Sale:
        """What operators buy directly: the pool, less what the other direct lines hold of it."""
        ratio, switches = pool.figure.interval.scaled(0.01), switches_of(named)
        self.optics[quarter] = whole = self._next()
        size = ratio.scaled(switches.at(self.starts))
        index = self._add(
            "optics",
            Unknown(0, quarter, size.value, whole, switches, *ratio, _hold(pool.is_typed)),
            pool.figure,
        )
        maker = self.settings.pools["optics"].seller
        links = [link for link in covering(self.links, quarter) if link.record.supplier == maker]
        resold = {(link.record.vendor, link.record.line): link.figure.value / 100 for link in links}
        elsewhere = sum_of(
            sale.layers.get("optics") or sale.amount * resold.get(sale.record[:2], 0)
            for sale in self.sales[quarter]
            if sale.record.network == "scale_out"
        )
        start = Interval(*(max(end - elsewhere.at(self.starts), 0.0) for end in size))
        formula = "scale-out switches × the assumed ratio − the optics in other sellers' lines"
        estimate = self._pooled(quarter, pool, start, formula, named, [link.figure for link in links])
        return Sale(estimate, whole - elsewhere, unknown=index)

    def _pooled(
        self,
        quarter: int,
        pool: Assumption[Pool],
        billions: Interval,
        formula: str,
        named: list[Sale],
        links: Iterable[Figure] = (),
    ) -> Estimate:
        entry, name, label = self.settings.pools[pool.record.pool], self.catalog.label, quarter_label(quarter)
        shares = (sale.switch_share for sale in named if sale.switch_share and sale.switches != sale.amount)
        figure = combine(
            f"paid.{entry.seller}.{entry.line}.{label}",
            f"{name(entry.seller)}: {name(entry.line)}, {label}",
            billions.scaled(BILLION),
            USD,
            "estimated",
            formula,
            [pool.figure, *(sale.start.start for sale in named), *shares, *links],
        )
        line = Line(entry.seller, entry.line, entry.of, entry.fabric, "scale_out", entry.layer, "direct")
        start = as_start(figure, f"{entry.seller}.{entry.line}.{label}")
        return Estimate(line, pool, None, False, USD, 1.0, start, figure)


def as_start(figure: Figure, place: str) -> Figure:
    return replace(figure, figure_id=START + place, label=f"{figure.label}, at the start")


def _hold(is_typed: bool) -> Hold:
    return "typed" if is_typed else "free"


def switches_of(sales: Iterable[Sale]) -> Sum:
    return sum_of(sale.switches for sale in sales if sale.switches)


def shared_bases(sales: Iterable[Sale]) -> Iterable[list[Sale]]:
    """The estimated lines, grouped by the base that they share."""
    estimated = (sale for sale in sales if sale.start.remainder and not sale.start.is_printed)
    return grouped(estimated, lambda sale: (sale.record.vendor, sale.record.base)).values()
