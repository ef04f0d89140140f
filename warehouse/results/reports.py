"""A vendor's reports, and which of its rows came before, with or after each."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal

from warehouse.catalog import Catalog
from warehouse.outlook.backtest import results_day
from warehouse.records.assumed import Allocation
from warehouse.records.entered import Record, VendorFigure
from warehouse.records.extracted import FiledFact
from warehouse.records.fields import period_span
from warehouse.records.periods import Span
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

Timing = Literal["before", "with", "after"]
_CALL_WITHIN = timedelta(days=14)
"""A transcript may be dated some days after its release."""


@dataclass(frozen=True, slots=True)
class Report:
    vendor: str
    quarter: int
    """Fiscal."""
    end: date
    published_on: str | None
    """Of its first figure. None where no figure is dated near the quarter."""
    day: date
    """The same, or else when such figures usually come out."""
    opens: date
    """What the vendor published from then until it `closes` is part of the report."""
    entered_on: frozenset[date]
    """When the user entered its figures. Undated guidance of those days is part of it too."""

    @property
    def fiscal_period(self) -> str:
        return Span.single(self.quarter).fiscal_label

    @property
    def closes(self) -> date:
        return self.day + _CALL_WITHIN

    def timing(self, row: Sourced[Record]) -> Timing:
        """For one of the vendor's own rows. A result goes by its period, and any other row by its date."""
        record = row.record
        if isinstance(record, VendorFigure):
            ahead = period_span(record.period).last - self.quarter
            if record.basis != "guidance" and ahead >= 0:
                return "after" if ahead else "with"
            if record.basis == "guidance" and ahead <= 0:
                return "before"
            if record.basis == "guidance" and not row.is_dated:
                if row.origin == "user" and row.public_from in self.entered_on:
                    return "with"
                if not record.published_on:
                    return "before"
        if isinstance(record, FiledFact) and abs(record.period_end - self.end) <= _CALL_WITHIN:
            return "with"
        if row.was_public(self.opens - timedelta(days=1), presume=True):
            return "before"
        if row.was_public(self.closes, presume=True):
            return "with"
        # A past quarter's figure that is only known from a later document was still known at the time.
        return "before" if isinstance(record, VendorFigure) and record.basis != "guidance" else "after"


def key_lines(inputs: Inputs, vendor: str) -> tuple[str, ...]:
    """Revenue, the catalog's key lines, and the bases of the vendor's money lines."""
    named = inputs.catalog.section("prose", dict[str, Any])["key_lines"].get(vendor, ())
    bases = [row.record.base for row in inputs.of(Allocation) if row.record.vendor == vendor]
    return tuple(dict.fromkeys(["revenue", *named, *bases]))


def reports_of(catalog: Catalog, settled: SettledVendor, lines: Iterable[str]) -> list[Report]:
    """One for each fiscal quarter in which any of these lines is known, oldest first."""
    wanted = set(lines)
    quarters = {span.last for metric, span in settled.levels if metric in wanted and span.length == 1}
    return [
        _report(settled, quarter)
        for quarter in sorted(quarters)
        if settled.quarters[quarter].end >= catalog.xbrl.since
    ]


def _report(settled: SettledVendor, quarter: int) -> Report:
    day, end = results_day(settled, quarter), settled.quarters[quarter].end
    own = settled.actuals_to(quarter)
    first = [item for item in own if item.figure.published_on and item.sourced.public_from == day]
    # A filing may follow its release by weeks, so only a release's own day can open the report.
    is_release = any(not item.fact and item.figure.published_on == day.isoformat() for item in first)
    return Report(
        settled.vendor,
        quarter,
        end,
        first[0].figure.published_on if first else None,
        day,
        day if is_release else end + timedelta(days=1),
        frozenset(item.sourced.recorded_on for item in own if item.sourced.ledger_id),
    )
