"""Rows that cannot be true: refused when they are offered, and left out if they are stored already."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from warehouse.records.entered import (
    Deployment,
    ExchangeRate,
    MarketFigure,
    Milestone,
    Record,
    VendorFigure,
)
from warehouse.records.estimates import Estimate
from warehouse.records.extracted import FiledFact
from warehouse.records.fields import SCALES, money_unit, period_span
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import last_day, quarter_end
from warehouse.records.provenance import Sourced
from warehouse.settle.describe import describe
from warehouse.settle.vendors.calendars import vendor_calendars
from warehouse.stores.inputs import Inputs, Notice

ACTUALS = ("reported", "stated")
"""The bases of a vendor's figure that say what has happened."""
_YEAR = timedelta(days=366)
_MOST_USD = 10**13
_PER_USD_IF_UNKNOWN = 100
_MOST_IN_UNIT = {"percent": 10_000, "multiple": 100, "rank": 1_000, "ports": 10**11}
_MOST_DECIMALS = 30
# A level is worked out by dividing by these, so one next to zero is as absurd as a huge one.
_LEAST_FACTOR, _LEAST_SHARE = Decimal("0.001"), Decimal("0.001")
_PER_USD = Decimal("0.01"), Decimal(10**7)
_MOST_IN_FIELD = {
    "price_low_usd": 10**8,
    "price_high_usd": 10**8,
    "watts": 10**6,
    "ports": 10**5,
    "port_speed_gbps": 10**6,
    "capacity_tbps": 10**6,
    "accelerators": 10**8,
}


class Breach(NamedTuple):
    message: str
    field: str
    value: str


class Limits:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs

    @cached_property
    def _calendars(self) -> dict[str, FiscalCalendar]:
        return vendor_calendars(self._inputs)

    @cached_property
    def _per_usd(self) -> dict[str, Decimal]:
        """Each currency's highest rate, so that an amount gets the benefit of the doubt."""
        rates = sorted((row.record.per_usd, row.record.currency) for row in self._inputs.of(ExchangeRate))
        usable = {currency: rate for rate, currency in rates if _PER_USD[0] <= rate <= _PER_USD[1]}
        return usable | {"USD": Decimal(1)}

    def breaches(self, record: Record, offered_on: date) -> Iterator[Breach]:
        horizon = offered_on + _YEAR
        record = record.as_forecast() if isinstance(record, Estimate) else record
        if isinstance(record, FiledFact):
            yield from self._amount("value", record.value, record.currency, 1)
            if record.period_start and record.period_start > horizon:
                yield _too_far_ahead("period_start", record.period_start, "")
            return
        if isinstance(record, VendorFigure | MarketFigure):
            yield from self._stated_numbers(record)
            yield from self._future_actual(record, horizon)
        else:
            yield from _listed_record(record, horizon)
        for field in ("published_on", "priced_on"):
            if (day := vars(record).get(field)) and _begins_after(day, horizon):
                yield Breach("nothing can have been published more than a year from now", field, day)

    def of_stored(self, row: Sourced[Record]) -> str | None:
        """Why a stored row is left out. Its day is that of storing, or it would come back with time."""
        breach = next(self.breaches(row.record, row.recorded_at.date()), None)
        return breach.message if breach else None

    def _amount(self, field: str, value: Decimal, currency: str, scale: int) -> Iterator[Breach]:
        most = _MOST_USD * self._per_usd.get(currency, _PER_USD_IF_UNKNOWN)
        if abs(value) * scale >= most:
            limit = f"{most / 10**12:,.0f} trillion {currency}"
            message = f"no amount reaches {limit}, which is the limit. Check the value and its unit"
            yield Breach(message, field, f"{value:f}")

    def _stated_numbers(self, row: VendorFigure | MarketFigure) -> Iterator[Breach]:
        field, value = "value", row.value
        if row.value_high is not None and abs(row.value_high) > abs(value):
            field, value = "value_high", row.value_high
        if money := money_unit(row.unit):
            yield from self._amount(field, value, *money)
        else:
            scale, _, unit = row.unit.rpartition("_")
            if abs(value) * SCALES.get(scale, 1) > _MOST_IN_UNIT[unit]:
                message = f"this is beyond the limit of {_MOST_IN_UNIT[unit]:,} ({unit})"
                yield Breach(f"{message}. Check the value and its unit", field, f"{value:f}")
            yield from _next_to_nothing(row)
        if row.value and row.value.adjusted() < -_MOST_DECIMALS:
            yield Breach("this is too small to tell from zero", "value", str(row.value))

    def _future_actual(self, row: VendorFigure | MarketFigure, horizon: date) -> Iterator[Breach]:
        before = period_span(row.period).first - 1
        # No fiscal year is named more than a year away from its dates.
        if before // 4 < horizon.year - 2:
            return
        if isinstance(row, MarketFigure):
            if not row.is_forecast and quarter_end(before) >= horizon:
                yield _too_far_ahead("period", row.period, ", or set is_forecast to true")
        elif row.basis in ACTUALS:
            calendar = self._calendars.get(row.vendor, FiscalCalendar())
            if calendar.expected_end(before) >= horizon:
                yield _too_far_ahead("period", row.period, ", or set basis to guidance or estimate")


def _too_far_ahead(field: str, value: object, remedy: str) -> Breach:
    message = f"an actual cannot be for a time that begins more than a year ahead. Check the year{remedy}"
    return Breach(message, field, str(value))


def _begins_after(partial_date: str, day: date) -> bool:
    """2027 or 2027H2 may mean any of its days, so only its first counts."""
    if "-" in partial_date:
        return date.fromisoformat(f"{partial_date}-01"[:10]) > day
    return last_day(partial_date) > day and quarter_end(period_span(partial_date).first - 1) >= day


def _next_to_nothing(row: VendorFigure | MarketFigure) -> Iterator[Breach]:
    if row.measure.startswith("growth"):
        factor = row.value if row.unit == "multiple" else 1 + row.value / 100
        if 0 < factor < _LEAST_FACTOR:
            yield Breach("a fall to under a thousandth is beyond the limit", "value", str(row.value))
    elif row.measure == "share" and 0 < abs(row.value) < _LEAST_SHARE:
        yield Breach(f"a share under {_LEAST_SHARE}% is beyond the limit", "value", str(row.value))


def _listed_record(row: Record, horizon: date) -> Iterator[Breach]:
    for field, value in vars(row).items():
        if value and field in _MOST_IN_FIELD and value > _MOST_IN_FIELD[field]:
            yield Breach(f"this is beyond the limit of {_MOST_IN_FIELD[field]:,}", field, str(value))
    if isinstance(row, ExchangeRate) and not _PER_USD[0] <= row.per_usd <= _PER_USD[1]:
        message = f"a rate lies between {_PER_USD[0]} and {_PER_USD[1]:,}. Give what one US dollar buys"
        yield Breach(message, "per_usd", str(row.per_usd))
    elif isinstance(row, Deployment) and row.status == "live" and _begins_after(row.date, horizon):
        yield _too_far_ahead("date", row.date, ", or set status to planned")
    elif isinstance(row, Milestone) and row.stage != "expected" and _begins_after(row.date, horizon):
        yield _too_far_ahead("date", row.date, ", or set stage to expected")


def within_limits(inputs: Inputs) -> Inputs:
    """Without the stored rows that are beyond a limit, and with a notice for each that is in force."""
    limits = Limits(inputs)
    kept, notices = [], []
    for row in inputs.history:
        is_judged = row.origin == "user" or (row.origin == "archive" and type(row.record) is FiledFact)
        if not is_judged or not (reason := limits.of_stored(row)):
            kept.append(row)
        elif isinstance(fact := row.record, FiledFact):
            what = f"{inputs.catalog.label(fact.metric)} to {fact.period_end} in filing {fact.accession}"
            notices.append(Notice("sec", fact.vendor, f"{what} is left out: {reason}."))
        elif row.retracted_at is None:
            what = f"Row {row.ledger_id} ({describe(inputs.catalog, row.record)}) is left out: {reason}."
            notices.append(Notice("ledger", None, f"{what} Undo it, and enter it again."))
    if len(kept) == len(inputs.history):
        return inputs
    return replace(inputs, history=tuple(kept), notices=(*inputs.notices, *notices))
