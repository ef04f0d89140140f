"""What a vendor's filings say by themselves. No entry changes it, so it is reused across entries."""

from typing import NamedTuple

from warehouse.records.extracted import FiledFact
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.filed_copies import ANNUAL_ONLY_FORMS, Copy, filed_copies
from warehouse.settle.vendors.filed_sums import FiledSums
from warehouse.settle.vendors.filed_versions import filed_statements
from warehouse.settle.vendors.minor_parts import without_minor_parts
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Outcome, Statement, Withheld


class FiledLevels(NamedTuple):
    standing: list[Statement]
    losers: dict[Statement, Outcome]
    withheld: Withheld
    copies: list[Copy]


def filed_levels(naming: Naming, calendar: FiscalCalendar, facts: list[Sourced[FiledFact]]) -> FiledLevels:
    if all(sourced.record.form.removesuffix("/A") in ANNUAL_ONLY_FORMS for sourced in facts):
        # Its year-end balances would look like the quarters that it does not report.
        facts = [sourced for sourced in facts if sourced.record.period_start]
    copies, withheld = without_minor_parts(naming, filed_copies(naming.catalog, calendar, facts))
    record = filed_statements(naming, calendar, copies)
    sums = FiledSums(naming, record, withheld)
    sums.add_missing_quarters()
    sums.add_parts_and_totals()
    standing = [versions[-1] for versions in record.versions.values()]
    return FiledLevels(standing, record.losers, withheld, copies)
