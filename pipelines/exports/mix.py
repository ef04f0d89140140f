"""Buyer spend by place, as formulas: as reconciled, and then projected, with the pools and the mix."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

from pipelines.exports.drivers import DriverCells, MixTerms
from pipelines.exports.grid import AMOUNT, PERCENT, Grid
from pipelines.exports.seller import Seller
from pipelines.exports.terms import (
    MILLION,
    Term,
    added,
    greatest,
    if_positive,
    least,
    quotient,
    require_equal,
    term,
)
from warehouse.money.assumptions import covering
from warehouse.money.estimates import Line
from warehouse.money.market.settings import market_scopes
from warehouse.money.totals import passed_on
from warehouse.outlook.forward import Outlook
from warehouse.outlook.mix import FABRICS, Place
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_label

Cells = dict[Place, Term]
"""In US$ millions."""
_NEARLY_NONE = 1e-12


def buyer_spend(
    outlook: Outlook, sellers: Mapping[str, Seller], drivers: DriverCells, workings: Grid
) -> dict[int, Cells]:
    """By quarter. One that is unknown has no entry."""
    money, found = outlook.money, dict[int, Cells]()
    for quarter, paid in money.quarters.items():
        if paid.buyer_spend and not money.is_provisional(quarter):
            found[quarter] = {}
            for vendor, line in (estimate.record[:2] for estimate in paid.buyer_spend):
                found[quarter] |= _divided(sellers[vendor], line, quarter, quarter)
    for quarter in outlook.cells:
        assert money.default_quarter is not None
        mix = drivers.mix(min(outlook.last_reported, quarter), quarter)
        projected = _Quarter(outlook, sellers, workings, quarter)
        found[quarter] = projected.cells(money.default_quarter, found[money.default_quarter], mix)
    for quarter, cells in found.items():
        wanted = outlook.cells_in(quarter)
        for place in {*cells, *wanted}:
            name = ".".join(("map", *place, quarter_label(quarter)))
            require_equal(
                cells.get(place, term(0)), wanted[place].value if place in wanted else 0, name, MILLION
            )
    return found


def _divided(seller: Seller, line: str, quarter: int, as_in: int) -> Cells:
    usd = seller.unmixed_usd(line, quarter)
    assert usd
    return {place: usd * share if share else usd for place, share in seller.layer_shares(line, as_in).items()}


def _where(cells: Cells, test: Callable[[Place], bool]) -> Cells:
    return {place: usd for place, usd in cells.items() if test(place)}


@dataclass
class _Quarter:
    """One projected quarter. Each shift is measured on the cells before any, so the shifts add up."""

    outlook: Outlook
    sellers: Mapping[str, Seller]
    workings: Grid
    quarter: int

    def __post_init__(self) -> None:
        self._name = self.outlook.catalog.label
        self._incumbents = self.outlook.catalog.fabrics["infiniband"].sellers
        self._before: Cells = {}
        self._gains: dict[Place, list[Term]] = defaultdict(list)

    def _work(self, label: str, number: Term, number_format: str = AMOUNT, key: Hashable = None) -> Term:
        self.workings.add((label, key), label, "detail", number_format)
        return self.workings.put((label, key), self.quarter, number)

    def _work_cells(self, step: str, cells: Cells) -> Cells:
        name, noun = self._name, self.outlook.catalog.noun
        return {
            at: self._work(f"{step}: {name(at.seller)}, {name(at.fabric)} {noun(at.layer)}", usd, key=at)
            for at, usd in cells.items()
        }

    def cells(self, anchor: int, then: Cells, mix: MixTerms) -> Cells:
        pools = [item.record for item in self.outlook.money.quarters[anchor].buyer_spend if item.is_pool]
        lines = dict.fromkeys(place[3:] for place in self.outlook.unmixed[self.quarter])
        for vendor, line in (key for key in lines if key not in {pool[:2] for pool in pools}):
            seller = self.sellers[vendor]
            divided = _divided(seller, line, self.quarter, max(seller.past[line]))
            self._before |= self._work_cells("Before", divided)
        for pool in pools:
            self._before |= self._work_cells("Before", self._pool(pool, then))
        self._between_fabrics(mix)
        self._scale_up(mix)
        self._cpo(mix)
        gains = self._work_cells("Shift", {place: added(own) for place, own in self._gains.items()})
        changes = self._held_to_bases(gains, next((pool for pool in pools if pool.layer != "optics"), None))
        after = {
            place: greatest(added([*filter(None, [self._before.get(place)]), *changes[place]]), 0)
            for place in self._before | changes
        }
        after = self._work_cells("After", after)
        for (vendor, line), places in grouped(after, lambda place: place[3:]).items():
            self.sellers[vendor].put_projected(line, self.quarter, added(after[place] for place in places))
        self._upstream(after)
        return after

    def _pool(self, pool: Line, then: Cells) -> Cells:
        fabrics = market_scopes(self.outlook.catalog).switch_markets[pool.base]

        def switches(cells: Cells) -> Term:
            own = _where(cells, lambda p: p.layer == "switches" and p.fabric in fabrics and p[3:] != pool[:2])
            return added(own.values())

        [(place, usd)] = _where(then, lambda place: place[3:] == pool[:2]).items()
        ratio = self._work(f"{self._name(pool.vendor)} ÷ switches", quotient(usd, switches(then)), PERCENT)
        return {place: switches(self._before) * ratio}

    def _share_out(self, usd: Term, cells: Cells, to: Callable[[Place], Place] = lambda place: place) -> None:
        for place, own in cells.items():
            self._gains[to(place)].append(usd * quotient(own, added(cells.values())))

    def _scale_out(self, fabric: str) -> Cells:
        return _where(self._before, lambda place: place.network == "scale_out" and place.fabric == fabric)

    def _between_fabrics(self, mix: MixTerms) -> None:
        infiniband, ethernet = self._scale_out("infiniband"), self._scale_out("ethernet")
        if not (infiniband and ethernet):
            return
        incumbent = _where(ethernet, lambda place: place.seller in self._incumbents)
        rivals = _where(ethernet, lambda place: place not in incumbent)
        source = self._work("InfiniBand, scale-out", added(infiniband.values()))
        own = self._work("Ethernet, scale-out, of InfiniBand's seller", added(incumbent.values()))
        others = self._work("Ethernet, scale-out, of its rivals", added(rivals.values()))
        points = self._work("Points moved to Ethernet", mix.to_ethernet, PERCENT)
        share = self._work(
            "InfiniBand's seller keeps", mix.incumbent_share or quotient(own, own + others), PERCENT
        )
        sides = (own, share), (others, term(1) - share)
        asked = points * (source + own + others)
        most_back = least(*(quotient(usd, part, otherwise=1 / _NEARLY_NONE) for usd, part in sides))
        moved = greatest(least(asked, source), most_back * -1)
        # Nothing moves if a part of it would go to a side that sells no Ethernet.
        moved = self._work("Moved to Ethernet", if_positive(most_back, moved, 0))
        self._share_out(moved * -1, infiniband)
        self._share_out(moved * share, incumbent)
        self._share_out(moved * (term(1) - share), rivals)

    def _scale_up(self, mix: MixTerms) -> None:
        pool = _where(self._before, lambda place: place.network == "scale_up")
        source = _where(pool, lambda place: place.fabric == "nvlink")
        rivals = _where(
            self._scale_out("ethernet"), lambda p: p.layer == "switches" and p.seller not in self._incumbents
        )
        if source and rivals:
            asked = self._work("Points of scale-up moved", mix.scale_up, PERCENT) * added(pool.values())
            moved = if_positive(added(rivals.values()), least(asked, added(source.values())), 0)
            moved = self._work("Scale-up moved to Ethernet", moved)
            self._share_out(moved * -1, source)
            self._share_out(moved, rivals, lambda place: place._replace(network="scale_up", layer="scale_up"))

    def _cpo(self, mix: MixTerms) -> None:
        optics = _where(self._before, lambda place: place.layer == "optics")
        switches = _where(self._before, lambda place: place.layer == "switches")
        if optics and switches:
            ports = self._work("Ports newly co-packaged", mix.cpo_ports, PERCENT)
            moved = self._work("Optics displaced", ports * added(optics.values()))
            self._share_out(moved * -1, optics)
            self._share_out(moved * mix.cpo_paid, switches)

    def _held_to_bases(self, gains: Cells, others: Line | None) -> dict[Place, list[Term]]:
        """What a seller's guided revenue has no room for goes to the other sellers."""
        changes = defaultdict(list, {place: [gain] for place, gain in gains.items()})
        for (vendor, line), places in grouped(gains, lambda place: place[3:]).items():
            can_gain = [place for place in places if place.fabric in FABRICS or place.layer == "switches"]
            if others and can_gain and (ceiling := self.sellers[vendor].ceiling_usd(line, self.quarter)):
                before = [usd for place, usd in self._before.items() if place[3:] == (vendor, line)]
                excess = greatest(added([*before, *(gains[place] for place in places)]) - ceiling, 0)
                won = {place: greatest(gains[place], 0) for place in can_gain}
                label = f"No room: {self._name(vendor)}, {self.outlook.catalog.noun(line)}"
                part = self._work(label, least(quotient(excess, added(won.values())), 1), PERCENT)
                for place, usd in won.items():
                    changes[place].append(usd * part * -1)
                    changes[place._replace(seller=others.vendor, line=others.line)].append(usd * part)
        return changes

    def _upstream(self, after: Cells) -> None:
        """A supplier gains its part of what its customers gain, and an optics maker moves with the optics."""
        outlook, gains = self.outlook, defaultdict[tuple[str, str], list[Term]](list)
        links = covering(outlook.money.links, self.quarter)
        for place, usd in after.items():
            assumed = self.sellers[place.seller].lists.assumed
            taken = {link.record.supplier: assumed[link].mid for link, _ in passed_on(links, *place[3:])}
            for supplier, pct in taken.items():
                share = pct / greatest(added(taken.values()), 100)
                gains[supplier, place.fabric].append(share * (usd - self._before.get(place, 0)))
        was, now = (added(_where(c, lambda p: p.layer == "optics").values()) for c in (self._before, after))
        for (vendor, metric), series in outlook.series.items():
            line = series.line
            if line and line.tier == "upstream" and self.quarter in outlook.usd[vendor, metric]:
                seller = self.sellers[vendor]
                sold = seller.unmixed_usd(metric, self.quarter)
                assert sold
                if line.layer == "optics":
                    sold *= self._work("Optics, after ÷ before", quotient(now, was, otherwise=1), PERCENT)
                if own := gains.pop((vendor, str(line.fabric)), None):
                    sold += self._work(f"Passed on to {self._name(vendor)}", added(own), key=metric)
                sold = least(sold, *filter(None, [seller.ceiling_usd(metric, self.quarter)]))
                seller.put_projected(metric, self.quarter, greatest(sold, 0))
