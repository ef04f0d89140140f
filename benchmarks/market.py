"""A rebuild after an entry that moves the market, and forty quarters of thirty invented sellers.

python -m benchmarks.market
"""

import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.speed import BARE, FABRICSCOPE, run
from tests.money_support import allocation, pool, published
from tests.support import inputs_of, sourced, stated
from warehouse.catalog import Vendor, load_catalog
from warehouse.home.folder import Home
from warehouse.money.market_tables import market_tables
from warehouse.money.quarters import estimate_money
from warehouse.records.entered import Record
from warehouse.records.periods import quarter_index, quarter_label
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.stores.ledger import Ledger

ROUNDS = 5
QUARTERS, SELLERS, RANKED = 40, 30, 4


def rebuilds(home: Home) -> None:
    run(home, FABRICSCOPE, "build")
    for name, is_forecast in (("moves the market", False), ("does not touch it", True)):
        bare, costs = [], []
        for share in range(75, 75 + ROUNDS):
            Ledger(home).add(
                [published("ethernet", "share", "2026Q3", share, is_forecast=is_forecast)], file=None
            )
            bare.append(run(home, *BARE).seconds)
            costs.append(run(home, FABRICSCOPE, "build"))
        seconds = median(cost.seconds for cost in costs)
        print(
            f"After an entry that {name}: {seconds:.2f} s, {seconds / median(bare):.1f} bare starts "
            f"(target at most 10), {max(cost.megabytes for cost in costs):.0f} MB (target 400)"
        )


def invented_rows(names: list[str], quarters: int) -> Iterator[Record]:
    """The first seller has InfiniBand. Each quarter has a share and four ranks."""
    draw, first = random.Random(1), quarter_index("2024Q1")
    since = {"from_quarter": quarter_label(first)}
    yield from (pool("other_sellers", 10, 20, 35, **since), pool("optics", 50, 90, 140, **since))
    for name in names:
        fabric = "infiniband" if name == names[0] else "ethernet"
        yield allocation(
            name, "revenue", "ai_backend_revenue", 10, 20, 35, fabric=fabric, layer="switch_system", **since
        )
    for step in range(quarters):
        label = quarter_label(first + step)
        sizes = {name: 9000 / (place + 1) * 1.05**step for place, name in enumerate(names)}
        yield from (
            stated(name, "revenue", f"FY{label}", round(size * draw.uniform(0.8, 1.2)))
            for name, size in sizes.items()
        )
        yield published("ethernet", "share", label, draw.randint(70, 85), qualifier="about")
        for rank, name in enumerate(names[1 : 1 + RANKED], start=1):
            yield published(name, "rank", label, rank, "ai_backend_ethernet_switch")


def at_scale(quarters: int) -> None:
    names, shipped = [f"seller{number}" for number in range(SELLERS)], load_catalog()
    vendors = {name: Vendor(name=name, calendar=shipped.vendors["arista"].calendar) for name in names}
    catalog = shipped.model_copy(update={"vendors": shipped.vendors | vendors})
    inputs = inputs_of(*(sourced(row, "starter") for row in invented_rows(names, quarters)), catalog=catalog)
    settled, start = settle_vendors(inputs), time.perf_counter()
    money = estimate_money(inputs, settled)
    solution, mids = money.market.solution, time.perf_counter() - start
    market_tables(money)
    print(
        f"{quarters} quarters of {SELLERS} sellers ({len(solution.values):,} unknowns, "
        f"{len(money.market.conditions)} statements, {len(solution.pulls)} binding): "
        f"the mids in {mids:.1f} s; "
        f"with bounds, draws and each statement left out, {time.perf_counter() - start:.1f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rebuilds(Home.open(Path(scratch)))
    at_scale(int(sys.argv[1]) if sys.argv[1:] else QUARTERS)
