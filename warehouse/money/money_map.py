"""One quarter's buyer spend by fabric, layer and seller, and its switches, like for like."""

from collections.abc import Iterator
from typing import NamedTuple

from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.money.estimates import USD, WHOLE, Estimate
from warehouse.money.market.model import as_start, switches_of
from warehouse.money.market.problem import sum_of
from warehouse.money.market.settings import MapLayer
from warehouse.money.quarters import QuarterMoney
from warehouse.records.grouping import grouped

ALL = "all"


class Place(NamedTuple):
    fabric: str
    layer: MapLayer
    seller: str
    line: str


class Cell(NamedTuple):
    """A seller's lines in one fabric and layer."""

    fabric: str
    layer: MapLayer
    seller: str
    start_usd: float
    is_pool: bool
    is_provisional: bool
    is_tied: bool
    figure: Figure


def money_map(quarter: QuarterMoney) -> dict[Place, float]:
    """The mids, in US dollars. They add up to buyer spend."""
    return {
        Place(str(line.fabric), layer, line.vendor, line.line): quarter.market.usd(amount)
        for line, sale in quarter.sales.items()
        for layer, amount in sale.layers.items()
    }


def cells(quarter: QuarterMoney) -> Iterator[Cell]:
    lines = {estimate.record[:2]: estimate for estimate in quarter.buyer_spend}
    tied = quarter.market.tied_in(quarter.quarter)
    for (fabric, layer, seller), places in grouped(money_map(quarter), lambda place: place[:3]).items():
        own = [lines[seller, place.line] for place in places]
        start, figure = _figures(quarter, fabric, layer, own)
        yield Cell(
            fabric,
            layer,
            seller,
            start,
            own[0].is_pool,
            any(map(quarter.weakness, own)),
            seller in tied,
            figure,
        )


def _figures(
    quarter: QuarterMoney, fabric: str, layer: MapLayer, lines: list[Estimate]
) -> tuple[float, Figure]:
    market, name, seller = quarter.market, quarter.catalog.label, lines[0].record.vendor
    sales = [quarter.sales[line.record] for line in lines]
    amount = sum_of(sale.layers[layer] for sale in sales)
    if len(lines) == 1 and amount == sales[0].amount:
        return lines[0].start.value, lines[0].figure
    place = f"{fabric}.{layer}.{seller}.{quarter.label}"
    label = f"{name(seller)}: {name(fabric)} {quarter.catalog.noun(layer)}, {quarter.label}"
    shares = [sale.switch_share for sale in sales]
    interval = added(
        line.start.interval.times(_part(share, layer)) for line, share in zip(lines, shares, strict=True)
    )
    formula = "the line × " + ("its switch share" if layer == "switches" else "what is not switches")
    inputs = [*(line.start for line in lines), *filter(None, shares)]
    start = combine(f"map.{place}", label, interval, USD, "estimated", formula, inputs)
    if not market.can_move(amount):
        return start.value, market.ranged(start, amount)
    return start.value, market.moved(start.figure_id, label, as_start(start, place), amount)


def _part(switch_share: Figure | None, layer: MapLayer) -> Interval:
    if switch_share is None:
        return WHOLE
    share = switch_share.interval.scaled(0.01)
    return share if layer == "switches" else WHOLE.minus(share)


def switch_totals(quarter: QuarterMoney, switches: list[Cell]) -> dict[str, Figure]:
    """By fabric, and for `ALL`."""
    groups = dict(grouped(switches, lambda cell: cell.fabric)) | ({ALL: switches} if switches else {})
    totals = {}
    for fabric, own in groups.items():
        name = "All scale-out" if fabric == ALL else quarter.catalog.label(fabric)
        parts = [cell.figure for cell in own]
        figure = combine(
            f"switches.{fabric}.{quarter.label}",
            f"{name} switches, {quarter.label}",
            added(part.interval for part in parts),
            USD,
            "reported",
            "the sum of the sellers",
            parts,
        )
        sales = (sale for sale in quarter.sales.values() if fabric in (ALL, sale.record.fabric))
        totals[fabric] = quarter.market.ranged(figure, switches_of(sales))
    return totals
