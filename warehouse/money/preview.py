"""What new rows would do to the money in every quarter, before they are stored. Mids only."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure
from warehouse.money.assumptions import span_of, with_edit
from warehouse.money.cross_checks.run import run_cross_checks
from warehouse.money.market.fit import set_aside
from warehouse.money.market.settings import market_scopes
from warehouse.money.quarters import Money, QuarterMoney, estimate_money
from warehouse.records.assumed import Allocation, Assumed, Pool
from warehouse.records.entered import MarketFigure, Record
from warehouse.records.periods import Span
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

_LEAST_CHANGE = 0.001
"""Of a figure. What one edit teaches fades, but reaches every quarter."""
Change = tuple[Figure | None, Figure | None]
"""Before and after."""


class Preview(NamedTuple):
    changes: dict[str, list[Change]]
    """By quarter, oldest first, the figures whose mids would move."""
    warnings: list[str]
    """Each statement that would be set aside, each check that would fail, and each share with no base."""


def preview_edit(
    inputs: Inputs, settled_vendors: dict[str, SettledVendor], edit: Sequence[Assumed]
) -> Preview:
    edited = with_edit(inputs, edit)
    before, after = (estimate_money(version, settled_vendors, ranges=False) for version in (inputs, edited))
    changes = {}
    for quarter in sorted(before.quarters | after.quarters):
        old, new = (_headline_figures(money.quarters.get(quarter)) for money in (before, after))
        if moved := [pair for key in old | new if _differs(*(pair := (old.get(key), new.get(key))))]:
            changes[(after.quarters.get(quarter) or before.quarters[quarter]).label] = moved
    known, failing = _failures(inputs, before), _failures(edited, after)
    new_failures = [detail for key, detail in failing.items() if key not in known]
    return Preview(changes, [*_without_a_line(after, edit), *new_failures])


def _failures(inputs: Inputs, money: Money) -> dict[object, str]:
    checks = run_cross_checks(inputs, money, {})
    return {(check.name, check.subject, check.quarter): check.detail for check in checks if not check.passed}


def _differs(old: Figure | None, new: Figure | None) -> bool:
    return not (old and new) or abs(new.value - old.value) > _LEAST_CHANGE * old.value


def _headline_figures(quarter: QuarterMoney | None) -> dict[str, Figure]:
    if quarter is None:
        return {}
    lines = [estimate.figure for estimate in quarter.estimates]
    figures = *quarter.filled_bases.values(), *lines, *quarter.totals.values(), *quarter.kept_in_all.values()
    return {figure.figure_id: figure for figure in figures}


def _bears_on_market(catalog: Catalog, record: Record) -> bool:
    if isinstance(record, MarketFigure):
        return not record.is_forecast and record.market in market_scopes(catalog).switch_markets
    return isinstance(record, Allocation | Pool)


def market_warnings(inputs: Inputs, records: Sequence[Record]) -> list[str]:
    """For an entry: the statements that it would set aside, and its shares that have no base."""
    if not any(_bears_on_market(inputs.catalog, record) for record in records):
        return []
    edited = with_edit(inputs, records)
    sellers = {row.record.vendor for row in edited.of(Allocation)} & set(inputs.catalog.vendors)
    before, after = (
        estimate_money(version, settle_vendors(version, only=sellers), ranges=False)
        for version in (inputs, edited)
    )
    known = set_aside(before.market)
    broken = [sentence for figure_id, sentence in set_aside(after.market).items() if figure_id not in known]
    return [*_without_a_line(after, records), *broken]


def _without_a_line(money: Money, records: Sequence[Record]) -> Iterator[str]:
    catalog = money.market.model.catalog

    def lines(span: Span) -> set[tuple[str, str]]:
        quarters = [item for item in money.quarters.values() if span.first <= item.quarter <= span.last]
        return {item.record[:2] for quarter in quarters for item in quarter.starts}

    for row in records:
        if isinstance(row, Allocation) and row.fabric:
            # A share for quarters to come has a base if the seller has had one.
            if (row.vendor, row.line) not in lines(Span(0, span_of(row).last)):
                yield (
                    f"{catalog.label(row.vendor)} has no figure for {catalog.label(row.base)} in those "
                    "quarters, so this share has no base, and changes nothing until you add one."
                )
        elif isinstance(row, MarketFigure) and row.measure != "rank" and _bears_on_market(catalog, row):
            sellers = {vendor for vendor, _ in lines(Span.parse(row.period))}
            named = set(row.subject.split("+")) & set(catalog.vendors)
            for name in sorted(named - sellers) if sellers else ():
                yield (
                    f"{catalog.label(name)} has no base and no line in {row.period}: it is among the other "
                    "sellers. The statement is kept, but moves nothing."
                )
