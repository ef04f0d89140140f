"""Where each seller's rows go. Everything is in the order in which it was first entered, so none moves."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, get_args

from pipelines.exports.grid import AMOUNT, GROWTH, PERCENT, Grid, RowStyle
from warehouse.catalog import Catalog
from warehouse.guidance.settings import outlook_settings
from warehouse.money.market.settings import MapLayer, market_settings
from warehouse.records.assumed import Allocation
from warehouse.records.periods import Span
from warehouse.stores.inputs import Inputs

LAYERS: tuple[MapLayer, ...] = get_args(MapLayer)
_LONGEST_NAME = 31
_BLOCK: dict[str, tuple[str, RowStyle, str]] = {
    "guide": ("Guidance for the quarter", "detail", AMOUNT),
    "beat": ("Times guidance (in E, its usual beat)", "detail", "0.000"),
    "year_guide": ("Guidance for the fiscal year then ending", "detail", AMOUNT),
    "followed": ("Growth of the target that it follows", "detail", GROWTH),
    "rate": ("Growth a quarter that meets the year", "detail", PERCENT),
    "assumed": ("Assumed share", "detail", PERCENT),
    "share": ("Share", "detail", PERCENT),
    "own": ("Before the mix shifts", "detail", AMOUNT),
    "per_usd": ("Exchange rate, to one US dollar", "detail", "0.00"),
    "switch_share": ("Switches' share, as reconciled", "detail", PERCENT),
    "rest": ("In none of its lines below", "detail", AMOUNT),
}


class Entry(NamedTuple):
    """A money line, or a base that is filled in."""

    vendor: str
    line: str
    base: str | None
    """None for a pool."""
    fabric: str | None
    tier: str | None


class Block(NamedTuple):
    """A metric's rows on its seller's sheet. Every block has the same ones."""

    metric: str
    is_line: bool


def entries_of(inputs: Inputs) -> list[Entry]:
    """Replaced rows count too, since they hold a place."""
    pools = market_settings(inputs.catalog).pools.values()
    rows = sorted(inputs.of(Allocation), key=lambda row: (row.origin == "user", row.sequence))
    allocated = [Entry(*(getattr(row.record, name) for name in Entry._fields)) for row in rows]
    shipped = sum(row.origin != "user" for row in rows)
    pooled = [Entry(pool.seller, pool.line, None, pool.fabric, "direct") for pool in pools]
    return list(dict.fromkeys([*allocated[:shipped], *pooled, *allocated[shipped:]]))


def sheet_name(label: str, taken: Iterable[str]) -> str:
    """As near to the label as Excel allows."""
    stem = " ".join(re.sub(r"[^\w&.,()-]", " ", label).split()) or "Seller"
    used, name, number = {name.casefold() for name in (*taken, "History")}, stem[:_LONGEST_NAME].strip(), 1
    while name.casefold() in used:
        number += 1
        name = f"{stem[: _LONGEST_NAME - 4]} {number}"
    return name


def _with_parents(catalog: Catalog, vendor: str, metric: str | None) -> list[Block]:
    settings, chain = outlook_settings(catalog), list[str]()
    while metric and metric not in chain:
        chain.append(metric)
        metric = settings.parent(vendor, metric)
    return [Block(metric, False) for metric in reversed(chain)]


def _blocks(catalog: Catalog, entries: Sequence[Entry]) -> Iterator[Block]:
    for entry in entries:
        yield from _with_parents(catalog, entry.vendor, entry.base)
        yield from [Block(entry.line, True)] if entry.fabric else _with_parents(catalog, *entry[:2])


def seller_grid(catalog: Catalog, entries: Sequence[Entry], name: str, periods: list[Span]) -> Grid:
    """`entries` are one seller's."""
    grid = Grid(name, catalog.label(entries[0].vendor), periods, last_actual=0)
    grid.add("fiscal", "Its fiscal quarter", "detail")
    for tier, label in (("direct", "Paid by buyers, all lines"), ("upstream", "Paid as a supplier")):
        grid.add(tier, label, "total")
        grid.add_growth(tier)
    grid.add("check", "Check: lines against their base", "check")
    for block in _blocks(catalog, entries):
        grid.add((block, "amount"), catalog.label(block.metric), "total")
        grid.add_growth((block, "amount"))
        for part, row in _BLOCK.items():
            grid.add((block, part), *row)
        for layer in LAYERS:
            grid.add((block, layer), f"Of which {catalog.noun(layer)}", "detail")
    return grid
