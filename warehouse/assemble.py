"""The whole method in order: from inputs to every table that the SQL models read."""

from collections.abc import Iterator

from warehouse.database.lineage import with_figures
from warehouse.database.tables import Table
from warehouse.money.quarters import estimate_money
from warehouse.money.tables import money_tables
from warehouse.monitor.changes import change_tables
from warehouse.monitor.readings import reading_tables
from warehouse.monitor.review_queue import proposal_tables
from warehouse.monitor.sources import health_tables
from warehouse.monitor.watch import watch_tables
from warehouse.outlook.tables import outlook_tables
from warehouse.results.tables import results_tables
from warehouse.settle.estimates import estimate_tables
from warehouse.settle.events import catalog_tables, event_tables
from warehouse.settle.market import fabric_share_tables, market_tables, settle_market
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.tables import vendor_tables
from warehouse.stores.inputs import Inputs


def assemble(inputs: Inputs) -> Iterator[list[Table]]:
    """In batches, so that one can be loaded while the next is worked out."""
    return with_figures(_batches(inputs))


def _batches(inputs: Inputs) -> Iterator[list[Table]]:
    settled_vendors = settle_vendors(inputs)
    market = settle_market(inputs)
    yield [
        *catalog_tables(inputs.catalog, inputs.today),
        *event_tables(inputs),
        *estimate_tables(inputs),
        *market_tables(inputs.catalog, market),
        *fabric_share_tables(inputs.catalog, market),
        *vendor_tables(inputs, settled_vendors),
    ]
    money = estimate_money(inputs, settled_vendors, market)
    yield money_tables(inputs, settled_vendors, market, money)
    yield outlook_tables(inputs, market, money)
    yield [
        *results_tables(inputs, settled_vendors),
        *watch_tables(inputs, settled_vendors, market, money),
        *proposal_tables(inputs, settled_vendors),
        *reading_tables(inputs),
        *health_tables(inputs),
    ]
    # Nothing is worked out while the last batch is loaded, so it is a small one with no figures.
    yield change_tables(inputs, settled_vendors, market, money)
