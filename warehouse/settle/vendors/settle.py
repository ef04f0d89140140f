"""Settle each vendor: one statement wins, then gaps are filled from the winners."""

from collections.abc import Collection
from dataclasses import replace

from warehouse.errors import FabricscopeError
from warehouse.figures.figure import Figure
from warehouse.home.cache import fingerprint
from warehouse.records.entered import VendorFigure
from warehouse.records.extracted import FiledFact, MonthlyRevenue
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.breaks import find_breaks
from warehouse.settle.vendors.calendars import date_quarters, vendor_calendars
from warehouse.settle.vendors.filed_copies import ANNUAL_ONLY_FORMS, filed_copies
from warehouse.settle.vendors.filed_sums import FiledSums
from warehouse.settle.vendors.filed_versions import filed_statements
from warehouse.settle.vendors.gaps import GapFiller
from warehouse.settle.vendors.minor_parts import without_minor_parts
from warehouse.settle.vendors.months import summed_quarters
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Rank, SettledVendor, Statement, level_key
from warehouse.settle.vendors.winners import pick_winners, stated_statement, yield_to_derived
from warehouse.stores.inputs import Inputs


def settle_vendors(inputs: Inputs, only: Collection[str] | None = None) -> dict[str, SettledVendor]:
    catalog = inputs.catalog
    for sourced in inputs.of(VendorFigure):
        _require_known_names(inputs, sourced)
    filed = grouped(inputs.of(FiledFact), lambda row: row.record.vendor)
    stated = grouped(inputs.of(VendorFigure), lambda row: row.record.vendor)
    monthly = grouped(inputs.of(MonthlyRevenue), lambda row: row.record.vendor)
    calendars = vendor_calendars(inputs)
    settled = {}
    for vendor in catalog.vendors:
        if only is None or vendor in only:
            calendar = calendars.get(vendor, FiscalCalendar())
            given = Naming(catalog, vendor), calendar, filed[vendor], stated[vendor], monthly[vendor]
            key = fingerprint(settle_vendor, *given)
            settled[vendor] = replace(inputs.cache.reuse(settle_vendor, *given, key=key), fingerprint=key)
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
    naming: Naming,
    calendar: FiscalCalendar,
    facts: list[Sourced[FiledFact]],
    rows: list[Sourced[VendorFigure]],
    months: list[Sourced[MonthlyRevenue]],
) -> SettledVendor:
    settled = SettledVendor(naming.vendor, calendar)
    if all(sourced.record.form.removesuffix("/A") in ANNUAL_ONLY_FORMS for sourced in facts):
        # Its year-end balances would look like the quarters that it does not report.
        facts = [sourced for sourced in facts if sourced.record.period_start]
    copies = without_minor_parts(naming, settled, filed_copies(naming.catalog, calendar, facts))
    record = filed_statements(naming, calendar, copies)
    sums = FiledSums(naming, record, settled)
    sums.add_missing_quarters()
    sums.add_parts_and_totals()
    settled.outcomes |= record.losers
    standing = [versions[-1] for versions in record.versions.values()]
    standing += summed_quarters(naming, calendar, months)
    pick_winners(settled, [*standing, *(stated_statement(naming, sourced) for sourced in rows)])
    settled.breaks = find_breaks(naming, settled, copies)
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
