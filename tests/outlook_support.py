"""Invented guidance and drivers, and shortcuts to the outlook that they give."""

from tests.support import TODAY, inputs_of, stated
from warehouse.outlook.backtest import Evidence, backtest_tables
from warehouse.records.assumed import Driver
from warehouse.records.periods import quarter_label
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settle import settle_vendors, vendor_rows


def guided(*row, **columns):
    return stated(*row, basis="guidance", **columns)


def driver(name, *ends, **columns):
    cells = dict(zip(("low_pct", "mid_pct", "high_pct"), map(str, ends), strict=True))
    return Driver(driver=name, set_on=TODAY, rationale="Invented example", **cells, **columns)


def mids(outlook, *key):
    """In millions of US dollars."""
    return {quarter_label(quarter): usd.value / 1e6 for quarter, usd in outlook.usd[key].items()}


def replays(*rows):
    inputs, vendor = inputs_of(*rows), rows[0].vendor
    evidence = Evidence(settle_vendors(inputs, only=[vendor])[vendor], vendor_rows(inputs, vendor))
    return backtest_tables(Naming(inputs.catalog, vendor), evidence)[0].rows
