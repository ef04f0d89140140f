"""Every report's lines and guidance. What a report moved needs two more solves, so it is not built here."""

from collections.abc import Iterator

from warehouse.database.lineage import reuse_tables
from warehouse.database.tables import Table
from warehouse.guidance.guides import Guidance
from warehouse.results.lines import ResultLine, result_lines
from warehouse.results.reports import key_lines, reports_of
from warehouse.results.revisions import Revision, revisions
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs


def results_tables(inputs: Inputs, settled_vendors: dict[str, SettledVendor]) -> Iterator[Table]:
    for vendor, settled in settled_vendors.items():
        naming, lines = Naming(inputs.catalog, vendor), key_lines(inputs, vendor)
        yield from reuse_tables(inputs.cache, _results, naming, settled, lines)


def _results(naming: Naming, settled: SettledVendor, lines: tuple[str, ...]) -> list[Table]:
    guidance, reports = Guidance(naming, settled), reports_of(naming.catalog, settled, lines)
    found = [line for report in reports for line in result_lines(naming, settled, guidance, report, lines)]
    guided = [row for report in reports for row in revisions(settled, report, lines)]
    return [Table("results", ResultLine, found), Table("results_guidance", Revision, guided)]
