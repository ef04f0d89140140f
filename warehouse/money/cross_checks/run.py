"""All of the money's checks."""

from warehouse.database.tables import Check
from warehouse.money.bounds.record import VendorBounds
from warehouse.money.cross_checks.against_record import bounds_checks, cost_checks, optics_checks
from warehouse.money.cross_checks.of_assumptions import assumption_checks
from warehouse.money.market.fit import fit_checks
from warehouse.money.quarters import Money
from warehouse.stores.inputs import Inputs


def run_cross_checks(inputs: Inputs, money: Money, bounds: dict[str, VendorBounds]) -> list[Check]:
    return [
        *fit_checks(money.market),
        *bounds_checks(money, bounds),
        *cost_checks(money),
        *optics_checks(money),
        *assumption_checks(inputs, money),
    ]
