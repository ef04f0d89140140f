"""The sheets that add the sellers up: the map, the market, and the summary of it."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from pipelines.exports.grid import PERCENT, UNKNOWN, Grid
from pipelines.exports.mix import Cells
from pipelines.exports.seller import Seller
from pipelines.exports.seller_layout import LAYERS, Entry
from pipelines.exports.terms import Term, added
from warehouse.catalog import Catalog
from warehouse.outlook.forward import Outlook
from warehouse.outlook.mix import FABRICS
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span

CHART_ROWS = range(4, 20)
_FABRIC_ROOM, _SELLER_ROOM = 12, 60


def _sold(entries: Sequence[Entry]) -> list[tuple[str, str]]:
    """Each fabric and seller. A pool may be left a seller's excess on either fabric."""
    direct = (entry for entry in entries if entry.fabric and entry.tier == "direct")
    pairs = (
        (str(fabric), entry.vendor)
        for entry in direct
        for fabric in (entry.fabric, *(() if entry.base else FABRICS))
    )
    return list(dict.fromkeys(pairs))


def map_grid(
    catalog: Catalog, entries: Sequence[Entry], spend: Mapping[int, Cells], periods: list[Span], last: int
) -> Grid:
    """Its rows are keyed by fabric, layer and seller."""
    grid = Grid("Map", "Buyer spend by fabric, layer and seller", periods, last, is_printed=False)

    def add(fabric: str, layer: str, seller: str) -> tuple[str, str, str]:
        label = f"{catalog.label(seller)}: {catalog.label(fabric)}, {catalog.noun(layer)}"
        grid.add((fabric, layer, seller), label)
        return fabric, layer, seller

    for fabric, seller in _sold(entries):
        for layer in LAYERS:
            add(fabric, layer, seller)
    for quarter, cells in spend.items():
        for key, places in grouped(cells, lambda place: (place.fabric, place.layer, place.seller)).items():
            grid.put(add(*key), quarter, added(cells[place] for place in places))
    for row in grid.rows:
        grid.add_up_years(row)
    return grid


def _add_market_rows(grid: Grid, catalog: Catalog, entries: Sequence[Entry]) -> None:
    name, fabrics = catalog.label, dict.fromkeys(fabric for fabric, _ in _sold(entries))
    grid.add_section("Buyer spend, by fabric")
    grid.add_slots(((("fabric", fabric), name(fabric)) for fabric in fabrics), _FABRIC_ROOM)
    grid.add("all", "All fabrics", "total")
    grid.add_growth("all")
    grid.add("left_out", "Known sellers with no estimate, left out", "detail")
    grid.add_section("Buyer spend, by seller")
    sellers = dict.fromkeys(seller for _, seller in _sold(entries))
    grid.add_slots(((("seller", seller), name(seller)) for seller in sellers), _SELLER_ROOM)
    grid.add_section("Scale-out switches, like for like")
    grid.add_slots(((("switches", fabric), name(fabric)) for fabric in fabrics), _FABRIC_ROOM)
    grid.add(("layer", "switches"), "All switches", "total")
    grid.add_growth(("layer", "switches"))
    grid.add("ethernet_share", f"{name('ethernet')}'s share", "detail", PERCENT)


def _rows_of(fabric: str, layer: str, seller: str) -> Iterator[Hashable]:
    """The market's rows in which a cell of the map counts."""
    yield from ("all", ("fabric", fabric), ("seller", seller), ("layer", layer))
    if layer == "switches":
        yield from (("switches", fabric), ("switches", fabric, seller))


def market_grid(
    outlook: Outlook, entries: Sequence[Entry], mapped: Grid, sellers: Mapping[str, Seller]
) -> Grid:
    catalog, name = outlook.catalog, outlook.catalog.label
    grid = Grid("Market", "The market", mapped.periods, mapped.last_actual)
    _add_market_rows(grid, catalog, entries)
    grid.add_section("Scale-out switches, by seller")
    switches = ((("switches", *key), f"{name(key[1])}, {name(key[0])}") for key in _sold(entries))
    grid.add_slots(switches, _SELLER_ROOM)
    grid.add_section("Buyer spend beside switches")
    grid.add_slots(((("layer", layer), name(layer)) for layer in LAYERS), len(LAYERS))
    grid.add_section("Suppliers (already inside the above)")
    for vendor in dict.fromkeys(entry.vendor for entry in entries if entry.tier == "upstream"):
        grid.add(("supplier", vendor), name(vendor))
        for period in grid.periods if vendor in sellers else ():
            if paid := sellers[vendor].grid.get("upstream", period):
                grid.put(("supplier", vendor), period, paid)
    for quarter in grid.quarters:
        parts: dict[Hashable, list[Term]] = {}
        for key in mapped.rows:
            if isinstance(key, tuple) and (usd := mapped.get(key, quarter)):
                for row in _rows_of(*key):
                    parts.setdefault(row, []).append(usd)
        for row, own in parts.items():
            if row in grid.rows and (_is_sold(row, entries) or any(usd.value for usd in own)):
                grid.put(row, quarter, added(own))
        if parts and (missing := _left_out(outlook, quarter)):
            grid.set("left_out", quarter, str(len(missing)))
    for row in grid.rows:
        grid.add_up_years(row)
        if isinstance(row, tuple) and row[-1] in sellers:
            reported = sellers[row[-1]].grid.last_actual
            grid.rows[row].unreported = {quarter for quarter in grid.quarters if quarter > reported}
    for total in ("all", ("layer", "switches")):
        grid.put_growth(total, is_comparable=outlook.money.is_comparable)
    grid.put_ratios("ethernet_share", ("switches", "ethernet"), ("layer", "switches"))
    return grid


def _is_sold(row: Hashable, entries: Sequence[Entry]) -> bool:
    """False for a pool's row in a fabric that it only has when a seller's revenue overflows."""
    if not isinstance(row, tuple) or len(row) < 3:
        return True
    return any((entry.fabric, entry.vendor) == row[1:] for entry in entries)


def _left_out(outlook: Outlook, quarter: int) -> set[str]:
    """A projected quarter leaves out whoever its starting quarter does."""
    paid = outlook.money.quarters[min(quarter, outlook.money.default_quarter or quarter)]
    return set(paid.missing_sellers).union(*map(paid.missing_vendors, outlook.catalog.fabrics))


def summary_grid(catalog: Catalog, entries: Sequence[Entry], market: Grid, subtitle: str) -> Grid:
    """The market's first rows by calendar year, and then in the latest quarter."""
    latest = [Span.single(market.last_actual)] if market.last_actual else []
    title = "Who gets paid for the networks inside AI clusters"
    grid = Grid("Summary", title, market.years + latest, market.last_actual, subtitle)
    grid.heading_row = CHART_ROWS.stop
    _add_market_rows(grid, catalog, entries)
    for key, row in grid.rows.items():
        for period in grid.periods:
            if found := market.get(key, period):
                grid.put(key, period, found)
                row.unreported = market.rows[key].unreported
            elif key in market.rows and market.rows[key].cells.get(period) == UNKNOWN:
                grid.set(key, period, UNKNOWN)
    left_out = market.rows["left_out"].cells
    for period in grid.periods:
        if counts := [str(count) for quarter, count in left_out.items() if quarter.first in period.quarters]:
            grid.set("left_out", period, max(counts, key=int))
    return grid
