"""The outlook as numbers: each line projected, the pools at their ratios, and then the mix.

An `Interval` here holds the three scenarios: its value is the base one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from warehouse.catalog import Catalog
from warehouse.figures.figure import Interval, added, combine
from warehouse.figures.wording import amount
from warehouse.guidance.projection import Projection, scenarios_of
from warehouse.guidance.settings import outlook_settings
from warehouse.money.assumptions import covering
from warehouse.money.estimates import USD, Estimate, Line, Rates, exchange_rates
from warehouse.money.market.settings import market_scopes
from warehouse.money.quarters import Money, estimate_money
from warehouse.money.totals import passed_on
from warehouse.outlook.drivers import Drivers, drivers_in_force
from warehouse.outlook.mix import Move, Place, Spend, cells_of, changes
from warehouse.outlook.series import Series, in_usd, vendor_series
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_index, quarter_label
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.stores.inputs import Inputs

SCENARIOS = ("base", "low", "high")
"""In the order of an `Interval`'s ends."""
LineKey = tuple[str, str]
"""A vendor, or a pool, and a metric."""
Cells = dict[Place, Interval]
_NOTHING = Interval.point(0.0)


@dataclass
class Outlook:
    """Quarters are calendar ones."""

    catalog: Catalog
    money: Money
    drivers: Drivers
    rates: Rates
    series: dict[LineKey, Series] = field(default_factory=dict)
    usd: dict[LineKey, dict[int, Interval]] = field(default_factory=dict)
    """Each line's projected quarters, as the mix leaves them."""
    unmixed: dict[int, Cells] = field(default_factory=dict)
    cells: dict[int, Cells] = field(default_factory=dict)
    """Buyer spend after the default quarter, in each one in which every seller's line is known."""
    moves: dict[int, list[list[Move]]] = field(default_factory=dict)
    """In each scenario."""
    limits: dict[str, Move] = field(default_factory=dict)
    """By shift, the first time that the drivers ask for more than can move."""

    @cached_property
    def last_reported(self) -> int:
        """The last quarter that any seller has reported. The mix shifts from there."""
        return max((q for q, paid in self.money.quarters.items() if paid.buyer_spend), default=0)

    @cached_property
    def old_guidance(self) -> list[str]:
        """The warnings on guidance that a seller's results have overtaken, and that buyer spend rests on."""
        sellers = {place.seller for cells in self.cells.values() for place in cells}
        return [text for own in self.series.values() if own.vendor in sellers for text in own.overtaken]

    def line_usd(self, key: LineKey, quarter: int) -> Interval | None:
        """Reported, estimated or projected."""
        if projected := self.usd[key].get(quarter):
            return projected
        figure = self.series[key].past.get(quarter)
        return in_usd(self.rates, figure, quarter, Interval.point(figure.value)) if figure else None

    def line_year(self, key: LineKey, year: int) -> Interval | None:
        quarters = [self.line_usd(key, quarter) for quarter in range(4 * year, 4 * year + 4)]
        return added(filter(None, quarters)) if all(quarters) else None

    def cells_in(self, quarter: int) -> Cells:
        """Projected, or else as reconciled. Empty where it is unknown."""
        if quarter in self.cells or self.money.is_provisional(quarter) or quarter not in self.money.quarters:
            return self.cells.get(quarter, {})
        return {place: Interval.point(usd) for place, usd in cells_of(self.money.quarters[quarter]).items()}

    def spend(self, quarters: Iterable[int], by: str) -> dict[str, Interval]:
        """Buyer spend by `fabric`, `layer` or `seller`, and under `all`. Empty if a quarter is unknown."""
        found = [self.cells_in(quarter) for quarter in quarters]
        if not all(found):
            return {}
        cells = [cell for own in found for cell in own.items()]
        groups = {"all": cells} | grouped(cells, lambda cell: getattr(cell[0], by))
        return {name: added(usd for _, usd in own) for name, own in groups.items()}


def outlook_of(inputs: Inputs, *, ranges: bool = False) -> Outlook:
    """From any state of the inputs. The scenarios need no `ranges`: only the published figures do."""
    return project(inputs, estimate_money(inputs, settle_vendors(inputs), ranges=ranges))


def project(inputs: Inputs, money: Money, drivers: Drivers | None = None) -> Outlook:
    catalog, settings = inputs.catalog, outlook_settings(inputs.catalog)
    outlook = Outlook(catalog, money, drivers or drivers_in_force(inputs), exchange_rates(inputs))
    for projector in money.projectors.values():
        for series in vendor_series(settings, projector, money, outlook.drivers):
            _add(outlook, series)
    if money.default_quarter is not None and (anchor := money.quarters[money.default_quarter]).buyer_spend:
        market = _Market(outlook, anchor.quarter)
        for quarter in range(anchor.quarter + 1, quarter_index(settings.last_quarter) + 1):
            if not market.add_quarter(quarter):
                break
    return outlook


def _add(outlook: Outlook, series: Series) -> None:
    key = series.vendor, series.metric
    outlook.series[key], outlook.usd[key] = series, {}
    for quarter, (_, figure, *_) in series.projections.items():
        if usd := in_usd(outlook.rates, figure, quarter, figure.interval):
            outlook.usd[key][quarter] = usd
    if series.projections and not outlook.usd[key]:
        name = outlook.catalog.label(series.vendor)
        series.warnings.append(f"{name} is left out of the outlook, for want of an exchange rate.")


class _Market:
    """Adds buyer spend to an outlook, a quarter at a time."""

    def __init__(self, outlook: Outlook, anchor: int) -> None:
        self._outlook, self._anchor = outlook, outlook.money.quarters[anchor]
        self._then = cells_of(self._anchor)
        self._scopes = market_scopes(outlook.catalog).switch_markets
        self._layers: dict[LineKey, dict[Place, float]] = {}
        for paid in (own for quarter, own in outlook.money.quarters.items() if quarter >= anchor):
            for key, cells in grouped(cells_of(paid).items(), lambda cell: cell[0][3:]).items():
                if key not in self._layers or (
                    key in outlook.series and paid.quarter in outlook.series[key].past
                ):
                    whole = sum(usd for _, usd in cells)
                    self._layers[key] = {p: usd / whole if whole else 1 / len(cells) for p, usd in cells}
        # The other sellers come first, since the optics are a ratio to their switches too.
        self._pools = [item for item in self._anchor.buyer_spend if item.is_pool]
        for pool in self._pools:
            past = {
                quarter: item.figure
                for quarter, paid in outlook.money.quarters.items()
                for item in paid.buyer_spend
                if item.record == pool.record and quarter <= anchor
            }
            _add(outlook, Series(*pool.record[:2], None, past, {}, pool.record))

    def add_quarter(self, quarter: int) -> bool:
        outlook, cells = self._outlook, Cells()
        sold = {(row.record.vendor, row.record.line) for row in covering(outlook.money.allocations, quarter)}
        for key, layers in self._layers.items():
            if key in sold and key in outlook.series:
                if not (usd := outlook.line_usd(key, quarter)):
                    return False
                cells |= {place: usd.scaled(share) for place, share in layers.items()}
        if not cells:
            return False
        for pool in self._pools:
            cells |= self._pool(pool, quarter, cells)
        outlook.unmixed[quarter] = cells
        self._mix(quarter, cells)
        return True

    def _pool(self, pool: Estimate, quarter: int, cells: Cells) -> Cells:
        outlook, line, fabrics = self._outlook, pool.record, self._scopes[pool.record.base]
        key, name, label = line[:2], outlook.catalog.label, quarter_label(quarter)

        def counts(place: Place) -> bool:
            return place.layer == "switches" and place.fabric in fabrics and place[3:] != key

        then = sum(usd for place, usd in self._then.items() if counts(place))
        ratio = pool.figure.value / then if then else 0.0
        usd = added(usd for place, usd in cells.items() if counts(place)).scaled(ratio)
        lines = (
            outlook.series[own].figure(quarter) for own in dict.fromkeys(p[3:] for p in cells if counts(p))
        )
        figure = combine(
            f"projected.{line.vendor}.{line.line}.{label}",
            f"{name(line.vendor)}: {name(line.line)}, {label} (projected)",
            usd,
            USD,
            "projected",
            f"the switches in these lines × {amount(100 * ratio, 'percent')}, as in {self._anchor.label}",
            [pool.figure, *filter(None, lines)],
        )
        outlook.series[key].projections[quarter] = Projection(
            "share_of_parent", figure, ratio, parent=line.base
        )
        outlook.usd[key][quarter] = usd
        return {place: usd.scaled(share) for place, share in self._layers[key].items()}

    def _mix(self, quarter: int, unmixed: Cells) -> None:
        outlook, label = self._outlook, quarter_label(quarter)
        mix = outlook.drivers.mix(min(outlook.last_reported, quarter), quarter)
        outlook.moves[quarter], mixed, lines = [], [], []
        for end in range(len(SCENARIOS)):
            before = {place: usd[end] for place, usd in unmixed.items()}
            moves = Spend(outlook.catalog, before, label).moves(mix)
            after = before | {place: before.get(place, 0.0) + usd for place, usd in changes(moves).items()}
            self._hold_to_parents(quarter, end, before, after)
            outlook.moves[quarter].append(moves)
            mixed.append(after)
            lines.append(_by_line(after) | dict(self._upstream(quarter, end, before, after)))
        for move in outlook.moves[quarter][0]:
            if move.limit:
                outlook.limits.setdefault(move.shift, move)
        outlook.cells[quarter] = {
            place: Interval(*(max(cells.get(place, 0.0), 0.0) for cells in mixed))
            for place in {place: None for cells in mixed for place in cells}
        }
        for key in lines[0]:
            if quarter in outlook.usd[key]:
                outlook.usd[key][quarter] = Interval(*(max(own[key], 0.0) for own in lines))

    def _ceiling(self, key: LineKey, quarter: int, end: int) -> float:
        """Its base in US dollars, as far as guidance carries that."""
        series, outlook = self._outlook.series[key], self._outlook
        if series.line and series.calendar:
            base = outlook.money.projectors[series.vendor].figure(
                series.line.base, series.calendar.to_fiscal(quarter)
            )
            if base and (usd := in_usd(outlook.rates, base, quarter, scenarios_of(base))):
                return usd[end]
        return float("inf")

    def _hold_to_parents(
        self, quarter: int, end: int, before: dict[Place, float], after: dict[Place, float]
    ) -> None:
        """What a seller's guided revenue has no room for goes to the other sellers."""
        others = next((pool.record for pool in self._pools if pool.record.layer != "optics"), None)
        for key, usd in _by_line(after).items():
            if others and (excess := usd - self._ceiling(key, quarter, end)) > 0:
                gains = {p: after[p] - before.get(p, 0.0) for p in after if p[3:] == key}
                whole = sum(gain for gain in gains.values() if gain > 0)
                for place, gain in gains.items():
                    if gain > 0:
                        part = gain * min(excess / whole, 1.0)
                        after[place] -= part
                        pooled = place._replace(seller=others.vendor, line=others.line)
                        after[pooled] = after.get(pooled, 0.0) + part

    def _upstream(
        self, quarter: int, end: int, before: dict[Place, float], after: dict[Place, float]
    ) -> Iterator[tuple[LineKey, float]]:
        """A supplier gains its part of what its customers gain, and an optics maker moves with the optics."""
        outlook, gains = self._outlook, dict[tuple[str, str], float]()
        links = covering(outlook.money.links, quarter)
        for place, usd in after.items():
            for link, share in passed_on(links, place.seller, place.line):
                route = link.record.supplier, place.fabric
                gains[route] = gains.get(route, 0.0) + share.value * (usd - before.get(place, 0.0))
        was, now = (sum(usd for p, usd in cells.items() if p.layer == "optics") for cells in (before, after))
        for key, series in outlook.series.items():
            line: Line | None = series.line
            if line and line.tier == "upstream" and quarter in outlook.usd[key]:
                usd = outlook.usd[key][quarter][end] * (now / was if line.layer == "optics" and was else 1.0)
                usd += gains.pop((line.vendor, str(line.fabric)), 0.0)
                yield key, min(usd, self._ceiling(key, quarter, end))


def _by_line(cells: dict[Place, float]) -> dict[LineKey, float]:
    lines: dict[LineKey, float] = {}
    for place, usd in cells.items():
        lines[place[3:]] = lines.get(place[3:], 0.0) + usd
    return lines
