"""Settle each vendor: one statement wins, then gaps are filled from the winners."""

from collections.abc import Collection
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from warehouse.errors import FabricscopeError
from warehouse.figures.figure import Figure
from warehouse.home.cache import Cache, fingerprint, rows_fingerprint
from warehouse.records.entered import VendorFigure
from warehouse.records.extracted import FiledFact, MonthlyRevenue
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.breaks import find_breaks
from warehouse.settle.vendors.calendars import date_quarters, vendor_calendars
from warehouse.settle.vendors.filed_levels import filed_levels
from warehouse.settle.vendors.gaps import GapFiller
from warehouse.settle.vendors.months import summed_quarters
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Rank, SettledVendor, Statement, level_key
from warehouse.settle.vendors.winners import pick_winners, stated_statement, yield_to_derived
from warehouse.stores.inputs import Inputs, R


class VendorRows(NamedTuple):
    """What one vendor is settled from."""

    facts: list[Sourced[FiledFact]]
    stated: list[Sourced[VendorFigure]]
    months: list[Sourced[MonthlyRevenue]]


def vendor_rows(inputs: Inputs, vendor: str) -> VendorRows:
    models = FiledFact, VendorFigure, MonthlyRevenue
    return VendorRows._make(inputs.once(_by_vendor, model).get(vendor, []) for model in models)


def _by_vendor(inputs: Inputs, model: type[R]) -> dict[str, list[Sourced[R]]]:
    return grouped(inputs.of(model), attrgetter("record.vendor"))


def settle_vendors(inputs: Inputs, only: Collection[str] | None = None) -> dict[str, SettledVendor]:
    for sourced in inputs.of(VendorFigure):
        _require_known_names(inputs, sourced)
    calendars, cache, settled = vendor_calendars(inputs), inputs.cache, {}
    for vendor in inputs.catalog.vendors:
        if only is None or vendor in only:
            naming, calendar = Naming(inputs.catalog, vendor), calendars.get(vendor, FiscalCalendar())
            rows = vendor_rows(inputs, vendor)
            filed_key = fingerprint(naming, calendar, rows_fingerprint(rows.facts))
            key = fingerprint(settle_vendor, filed_key, rows.stated, rows.months)
            found = cache.reuse(settle_vendor, naming, calendar, rows, cache, filed_key, key=key)
            settled[vendor] = replace(found, fingerprint=key)
    return settled


def _require_known_names(inputs: Inputs, sourced: Sourced[VendorFigure]) -> None:
    row, catalog = sourced.record, inputs.catalog
    for name, known in (
        (row.vendor, catalog.vendors),
        (row.metric, catalog.metrics),
        (row.of, catalog.metrics),
    ):
        if name and name not in known:
            raise FabricscopeError(
                f"Ledger row {sourced.ledger_id} names {name}, which is no longer in the catalog. "
                f"Put it back, or retract the row: fabricscope ledger undo {sourced.ledger_id}"
            )


def settle_vendor(
    naming: Naming, calendar: FiscalCalendar, rows: VendorRows, cache: Cache, filed_key: str | None = None
) -> SettledVendor:
    filed = cache.reuse(filed_levels, naming, calendar, rows.facts, key=filed_key)
    settled = SettledVendor(naming.vendor, calendar, dict(filed.losers), withheld=dict(filed.withheld))
    stated = (stated_statement(naming, sourced) for sourced in rows.stated)
    pick_winners(settled, [*filed.standing, *summed_quarters(naming, calendar, rows.months), *stated])
    settled.breaks = find_breaks(naming, settled, filed.copies)
    yield_to_derived(naming, settled)
    for key, winner in settled.winners.items():
        if key.measure == "level":
            settled.levels[key.metric, key.span] = _in_place(naming, winner)
            settled.withheld.pop((key.metric, key.span), None)
    GapFiller(naming, settled).run()
    _drop_spent_years(settled)
    spans = [*(span for _, span in settled.levels), *(item.key.span for item in settled.outcomes)]
    settled.quarters = date_quarters(
        calendar, settled.outcomes, (quarter for span in spans for quarter in span.quarters)
    )
    return settled


def _in_place(naming: Naming, winner: Statement) -> Figure:
    """The winner under the ID of its place."""
    figure, figure_id = winner.figure, naming.figure_id(winner.key.metric, winner.key.span)
    if figure.inputs:
        return replace(figure, figure_id=figure_id)
    formula = "as overridden" if winner.rank == Rank.OVERRIDE else figure.formula
    return replace(figure, figure_id=figure_id, formula=formula, inputs=(figure,), note=None)


def _drop_spent_years(settled: SettledVendor) -> None:
    """A filed year adds nothing once its quarters are filed, and may be on another basis."""

    def is_settled(metric: str, quarter: int) -> bool:
        winner = settled.winners.get(level_key(metric, Span.single(quarter)))
        return winner.rank >= Rank.FILED if winner else False

    for key, winner in list(settled.winners.items()):
        if winner.rank == Rank.FILED and key.span.length > 1:
            quarters = key.span.quarters
            withheld = any((key.metric, Span.single(quarter)) in settled.withheld for quarter in quarters)
            if withheld or all(is_settled(key.metric, quarter) for quarter in quarters):
                del settled.winners[key]
