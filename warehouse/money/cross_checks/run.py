"""All of the cross-checks."""

from warehouse.database.tables import Check
from warehouse.money.bounds.record import VendorBounds
from warehouse.money.cross_checks.against_market import market_checks
from warehouse.money.cross_checks.against_record import bounds_checks, cost_checks, growth_checks
from warehouse.money.cross_checks.of_assumptions import assumption_checks
from warehouse.money.cross_checks.verdict import Settings
from warehouse.money.quarters import Money
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs


def run_cross_checks(
    inputs: Inputs,
    settled_vendors: dict[str, SettledVendor],
    market: list[MarketStatement],
    money: Money,
    bounds: dict[str, VendorBounds],
) -> list[Check]:
    catalog, settings = inputs.catalog, inputs.catalog.section("cross_checks", Settings)
    return [
        *bounds_checks(catalog, settings, money, bounds),
        *growth_checks(catalog, settings, money, settled_vendors),
        *cost_checks(settings, money),
        *market_checks(catalog, settings, money, market),
        *assumption_checks(inputs, money),
    ]
