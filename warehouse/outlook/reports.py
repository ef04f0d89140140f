"""The inputs on either side of one report. `outlook_of` gives the outlook as it stood on each."""

from dataclasses import replace
from datetime import timedelta

from warehouse.outlook.backtest import results_day, was_known
from warehouse.records.entered import VendorFigure
from warehouse.records.extracted import FiledFact, MonthlyRevenue
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs


def before_report(inputs: Inputs, settled: SettledVendor, fiscal_quarter: int) -> Inputs:
    """Without what the vendor has said since the eve of those results. All else is as it is now."""
    return _known_by(inputs, settled, fiscal_quarter)


def after_report(inputs: Inputs, settled: SettledVendor, fiscal_quarter: int) -> Inputs:
    """With that report, and nothing of the vendor's next one."""
    is_latest = all(span.last <= fiscal_quarter for _, span in settled.levels)
    return inputs if is_latest else _known_by(inputs, settled, fiscal_quarter + 1)


def _known_by(inputs: Inputs, settled: SettledVendor, fiscal_quarter: int) -> Inputs:
    eve = results_day(settled, fiscal_quarter) - timedelta(days=1)
    kept = (
        row
        for row in inputs.history
        if not isinstance(row.record, VendorFigure | FiledFact | MonthlyRevenue)
        or row.record.vendor != settled.vendor
        or was_known(row, fiscal_quarter, eve)
    )
    return replace(inputs, history=tuple(kept))
