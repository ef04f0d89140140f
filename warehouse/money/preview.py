"""What an edit to the assumptions would do to one quarter, before it is stored."""

from collections.abc import Sequence
from typing import NamedTuple

from warehouse.database.tables import Check
from warehouse.figures.figure import Figure
from warehouse.money.assumptions import with_edit
from warehouse.money.bounds.record import record_bounds
from warehouse.money.cross_checks.run import run_cross_checks
from warehouse.money.quarters import QuarterMoney, estimate_money
from warehouse.records.entered import Allocation, SupplyLink
from warehouse.settle.market import settle_market
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs


class Preview(NamedTuple):
    changes: list[tuple[Figure | None, Figure | None]]
    """The quarter's figures that would move, before and after."""
    new_failures: list[Check]
    """Checks, of any quarter, that fail only with the edit."""


def preview_edit(
    inputs: Inputs,
    settled_vendors: dict[str, SettledVendor],
    edit: Sequence[Allocation | SupplyLink],
    quarter: int,
) -> Preview:
    market = settle_market(inputs)
    bounds = record_bounds(inputs, {row.vendor: settled_vendors[row.vendor] for row in edit}, market)

    def state(version: Inputs) -> tuple[dict[str, Figure], dict[tuple[str, str, str | None], Check]]:
        money = estimate_money(version, settled_vendors)
        checks = run_cross_checks(version, settled_vendors, market, money, bounds)
        failures = {(check.name, check.subject, check.quarter): check for check in checks if not check.passed}
        return _headline_figures(money.quarters.get(quarter)), failures

    (old, known), (new, failing) = state(inputs), state(with_edit(inputs, edit))
    pairs = [(old.get(figure_id), new.get(figure_id)) for figure_id in old | new]
    return Preview(
        [(was, now) for was, now in pairs if not (was and now and was.interval == now.interval)],
        [check for key, check in failing.items() if key not in known],
    )


def _headline_figures(quarter: QuarterMoney | None) -> dict[str, Figure]:
    if quarter is None:
        return {}
    lines = [estimate.figure for estimate in quarter.estimates]
    figures = *quarter.filled_bases.values(), *lines, *quarter.totals.values(), *quarter.kept_in_all.values()
    return {figure.figure_id: figure for figure in figures}
