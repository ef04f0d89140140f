"""Why a well-formed record still cannot be stored: it does not fit the catalog or the other rows."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from pipelines.readers.tables.findings import MOST_PROBLEMS, Candidate, Place, Problem
from pipelines.readers.tables.names import Names
from warehouse.money.assumptions import assumption_problems
from warehouse.records.assumed import Allocation, Assumed, Driver, SupplyLink
from warehouse.records.entered import MarketFigure, Record, VendorFigure
from warehouse.records.estimates import Estimate
from warehouse.records.fields import period_span
from warehouse.records.fiscal import FiscalCalendar, calendar_unknown
from warehouse.records.periods import quarter_label
from warehouse.settle.limits import Limits
from warehouse.settle.vendors.calendars import vendor_calendars
from warehouse.stores.inputs import Inputs

_CATALOG_FIELDS: dict[type[Record], dict[str, str]] = {
    VendorFigure: {"vendor": "vendors", "metric": "metrics", "of": "metrics"},
    MarketFigure: {"publisher": "publishers", "market": "markets"},
    Allocation: {"vendor": "vendors", "base": "metrics", "line": "metrics"},
    SupplyLink: {"vendor": "suppliers", "line": "metrics", "supplier": "suppliers"},
}
"""The fields that hold a slug, each with its vocabulary in `Names`."""
_Fault = tuple[str, str | None, str | None]
"""A problem's message, column and value."""


class RowChecks:
    def __init__(self, inputs: Inputs, *, override: bool) -> None:
        self._inputs, self._override = inputs, override
        self._names, self._limits = Names(inputs.catalog), Limits(inputs)

    @cached_property
    def _calendars(self) -> dict[str, FiscalCalendar]:
        return vendor_calendars(self._inputs)

    def problems(self, candidates: Sequence[Candidate]) -> list[Problem]:
        problems: list[Problem] = []
        for offered, place, _ in candidates:
            record = offered.as_forecast() if isinstance(offered, Estimate) else offered
            faults = list(self._unknown_names(record)) or self._misfits(record)
            problems += [Problem(place, *fault) for fault in faults]
            if len(problems) >= MOST_PROBLEMS:
                return [*problems, Problem(place, "checking stopped here")]
        return problems

    def _unknown_names(self, record: Record) -> Iterator[_Fault]:
        for field, section in _CATALOG_FIELDS.get(type(record), {}).items():
            slug, vocabulary = getattr(record, field), getattr(self._names, section)
            if slug is not None and slug not in vocabulary.labels:
                yield vocabulary.complaint(slug), field, slug

    def _misfits(self, record: Record) -> Iterator[_Fault]:
        yield from self._limits.breaches(record, self._inputs.today)
        if self._override and isinstance(record, VendorFigure | MarketFigure) and not record.note:
            yield "an override needs its reason in `note`", "note", None
        if isinstance(record, VendorFigure):
            yield from self._impossible_value(record)
            yield from self._wrong_end(record)
        elif (
            isinstance(record, MarketFigure) and record.value < 0 and not record.measure.startswith("growth")
        ):
            yield f"a market's {record.measure} cannot be negative", "value", str(record.value)

    def _impossible_value(self, row: VendorFigure) -> Iterator[_Fault]:
        metric = self._inputs.catalog.metrics[row.metric]
        if metric.signed or row.value >= 0 or row.measure.startswith("change"):
            return
        if not row.measure.startswith("growth"):
            advice = "for a fall, use the measure change_qoq, change_yoy, growth_qoq or growth_yoy"
            yield f"{metric.name} cannot be negative; {advice}", "value", str(row.value)
        elif row.value < -100:
            yield f"{metric.name} cannot fall by more than 100%", "value", str(row.value)

    def _wrong_end(self, row: VendorFigure) -> Iterator[_Fault]:
        calendar = self._calendars.get(row.vendor)
        if calendar is None:
            yield calendar_unknown(self._inputs.catalog.label(row.vendor)), "vendor", row.vendor
        elif row.period_end:
            stated, ending = period_span(row.period).last, calendar.quarter_ending(row.period_end)
            if stated != ending:
                message = (
                    f"{self._inputs.catalog.label(row.vendor)}'s {row.period} ends around "
                    f"{calendar.expected_end(stated)}; "
                    f"this date is nearer the end of FY{quarter_label(ending)}"
                )
                yield message, "period_end", str(row.period_end)


def assumption_set_problems(inputs: Inputs, new: Sequence[Candidate]) -> list[Problem]:
    """Shares that are each possible may be impossible together."""
    assumptions = [item for item in new if isinstance(item.record, Assumed | Driver)]
    if not assumptions:
        return []
    files = ", ".join(dict.fromkeys(item.place.file for item in assumptions if item.place.file))
    messages = assumption_problems(inputs, [item.record for item in assumptions])
    if drivers := [item.record for item in assumptions if isinstance(item.record, Driver)]:
        from warehouse.outlook.driver_trials import try_drivers

        messages += try_drivers(inputs, drivers).problems
    return [Problem(Place(files or None), message) for message in messages]
