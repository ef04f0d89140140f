"""Shifts of buyer spend between fabrics and layers. The outlook and the what-ifs both use these."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from warehouse.catalog import Catalog
from warehouse.figures.wording import amount, listed
from warehouse.money.market.settings import MapLayer
from warehouse.money.quarters import QuarterMoney

FABRICS = ("infiniband", "ethernet")
Shift = Literal["scale_out", "scale_up", "cpo"]
_SLACK = 1 + 1e-9


class Place(NamedTuple):
    fabric: str
    network: str
    layer: MapLayer
    seller: str
    line: str


Cells = Mapping[Place, float]
"""Buyer spend, in US dollars."""


class Mix(NamedTuple):
    """All in percent."""

    to_ethernet: float = 0.0
    """Points of scale-out spend on the two fabrics. Negative moves them to InfiniBand."""
    incumbent_share: float | None = None
    """The part of the Ethernet dollars won or lost that is InfiniBand's seller's. None is its share now."""
    scale_up: float = 0.0
    cpo_ports: float = 0.0
    cpo_paid: float = 0.0


class Move(NamedTuple):
    shift: Shift
    title: str
    formula: str
    pool: list[Place]
    fraction: float
    """The part of the pool's spend that moves."""
    usd: float
    parts: dict[Place, float]
    """Each cell's change, as a signed fraction of what moves."""
    limit: str | None = None
    """Why less moves than was asked for."""


def cells_of(quarter: QuarterMoney) -> dict[Place, float]:
    return {
        Place(str(line.fabric), str(line.network), layer, line.vendor, line.line): quarter.market.usd(part)
        for line, sale in quarter.sales.items()
        for layer, part in sale.layers.items()
    }


def changes(moves: Iterable[Move]) -> dict[Place, float]:
    found: dict[Place, float] = {}
    for move in moves:
        for place, part in move.parts.items():
            found[place] = found.get(place, 0.0) + part * move.usd
    return found


class Spend:
    """One quarter's cells. Each shift is measured on them as they are, so the shifts add up."""

    def __init__(self, catalog: Catalog, cells: Cells, when: str) -> None:
        self._name, self.cells, self._when = catalog.label, cells, when
        self._incumbents = catalog.fabrics["infiniband"].sellers
        self.incumbent = listed([catalog.label(seller) for seller in self._incumbents])

    def _where(self, test: Callable[[Place], bool]) -> list[Place]:
        return [place for place, usd in self.cells.items() if usd > 0 and test(place)]

    def _usd(self, places: Iterable[Place]) -> float:
        return sum(self.cells[place] for place in places)

    def _by_size(self, places: list[Place], share: float) -> dict[Place, float]:
        whole = self._usd(places)
        return {place: share * self.cells[place] / whole for place in places}

    def _scale_out(self, *fabrics: str) -> list[Place]:
        return self._where(lambda place: place.network == "scale_out" and place.fabric in fabrics)

    def _ethernet(self, *, incumbent: bool) -> list[Place]:
        return [p for p in self._scale_out("ethernet") if (p.seller in self._incumbents) == incumbent]

    def points_held(self, fabric: str) -> float:
        return 100 * self._usd(self._scale_out(fabric)) / (self._usd(self._scale_out(*FABRICS)) or 1)

    @property
    def incumbent_share(self) -> float:
        """Of Ethernet's scale-out spend, in percent."""
        return 100 * self._usd(self._ethernet(incumbent=True)) / (self._usd(self._scale_out("ethernet")) or 1)

    def moves(self, mix: Mix) -> list[Move]:
        asked = [
            mix.to_ethernet and self.between_fabrics(mix.to_ethernet, mix.incumbent_share),
            mix.scale_up and self.scale_up(mix.scale_up),
            mix.cpo_ports and self.cpo(mix.cpo_ports, mix.cpo_paid),
        ]
        return [move for move in asked if isinstance(move, Move)]

    def between_fabrics(self, points: float, incumbent_share: float | None) -> Move:
        """The incumbent takes its share of the Ethernet dollars won or lost; the rest go by size."""
        sign, name = math.copysign(1, points), self._name
        source, to = FABRICS if sign > 0 else FABRICS[::-1]
        share = (self.incumbent_share if incumbent_share is None else incumbent_share) / 100
        pool, title = self._scale_out(*FABRICS), f"Spend moved from {name(source)} to {name(to)}"
        move = Move("scale_out", title, "scale-out buyer spend on both fabrics", pool, 0.0, 0.0, {})
        for fabric in FABRICS:
            if not self._scale_out(fabric):
                return move._replace(limit=f"{self._when} has no scale-out estimate for {name(fabric)}.")
        parts, advice = self._by_size(self._scale_out("infiniband"), -sign), f"{self.incumbent}'s share"
        for who, is_incumbent, part in (
            (self.incumbent, True, share),
            ("any other seller", False, 1 - share),
        ):
            places = self._ethernet(incumbent=is_incumbent)
            if abs(part) > 1e-12 and not places:
                return move._replace(
                    limit=f"{self._when} has no Ethernet estimate for {who}. Change {advice}."
                )
            parts |= self._by_size(places, sign * part)
        usd, limit = abs(points) / 100 * self._usd(pool), None
        tightest = min((p for p in parts if parts[p] < 0), key=lambda p: self.cells[p] / -parts[p])
        most = self.cells[tightest] / -parts[tightest]
        if abs(points) > self.points_held(source) * _SLACK:
            limit = (
                f"{name(source)} holds {math.floor(self.points_held(source) * 10) / 10} points of "
                f"scale-out spend in {self._when}, so {abs(points):g} cannot move from it."
            )
        elif usd > most * _SLACK:
            sold = self._usd(p for p in self._scale_out(source) if p.seller == tightest.seller)
            limit = (
                f"{name(tightest.seller)} would lose {amount(sold * usd / most)}, but sells only "
                f"{amount(sold)} of {name(source)}. Move fewer points, or change {advice}."
            )
        usd = min(usd, most)
        return move._replace(fraction=usd / self._usd(pool), usd=usd, parts=parts, limit=limit)

    def scale_up(self, points: float) -> Move:
        """From NVLink to Ethernet's other sellers, by the size of their switch sales."""
        pool = self._where(lambda place: place.network == "scale_up")
        source = [place for place in pool if place.fabric == "nvlink"]
        sellers = [place for place in self._ethernet(incumbent=False) if place.layer == "switches"]
        move = Move(
            "scale_up", "Scale-up spend moved to Ethernet", "scale-up buyer spend", pool, 0.0, 0.0, {}
        )
        if not source or not sellers:
            lacking = "Ethernet's other sellers" if source else self._name("nvlink")
            return move._replace(limit=f"{self._when} has no estimate for {lacking}.")
        held, limit = 100 * self._usd(source) / self._usd(pool), None
        if points > held * _SLACK:
            limit = (
                f"{self._name('nvlink')} holds {math.floor(held * 10 * _SLACK) / 10:g} points of scale-up "
                f"spend in {self._when}, so {points:g} cannot move from it."
            )
        parts = self._by_size(source, -1.0) | {
            place._replace(network="scale_up", layer="scale_up"): part
            for place, part in self._by_size(sellers, 1.0).items()
        }
        fraction = min(points, held) / 100
        return move._replace(fraction=fraction, usd=fraction * self._usd(pool), parts=parts, limit=limit)

    def cpo(self, ports_pct: float, paid_pct: float) -> Move:
        """Modules that are not bought. The switch sellers are paid a part, and the buyer saves the rest."""
        pool = self._where(lambda place: place.layer == "optics")
        switches = self._where(lambda place: place.layer == "switches")
        title = "Optics spend displaced by co-packaged optics"
        move = Move("cpo", title, "the optics that are bought directly", pool, 0.0, 0.0, {})
        if not pool or not switches:
            return move._replace(
                limit=f"{self._when} has no estimate for {'switches' if pool else 'optics'}."
            )
        if ports_pct < 0:
            return move._replace(limit=f"Co-packaged optics' share in {self._when} is below its share now.")
        parts = self._by_size(pool, -1.0) | self._by_size(switches, paid_pct / 100)
        return move._replace(fraction=ports_pct / 100, usd=ports_pct / 100 * self._usd(pool), parts=parts)
