"""The moment that changes are measured from, and which rows were known at it."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal

from warehouse.errors import InputError
from warehouse.records.entered import (
    Allocation,
    Deployment,
    ExchangeRate,
    MarketFigure,
    Milestone,
    Record,
    SupplyLink,
    VendorFigure,
)
from warehouse.records.extracted import FiledFact
from warehouse.records.fields import YEARS
from warehouse.records.periods import Span, last_day, quarter_end
from warehouse.records.provenance import Sourced
from warehouse.stores.inputs import Inputs

_USUAL_DELAY = timedelta(days=40)
"""From a period's end to its figures, for a starter row that has no date."""


@dataclass(frozen=True, slots=True)
class Baseline:
    kind: Literal["starter", "refresh", "date"]
    at: datetime | None = None
    """None for the starter data, which came before everything else."""

    @classmethod
    def last_refresh(cls, inputs: Inputs) -> "Baseline":
        """Its start, so that what it brought is a change. With no refresh yet, the starter data."""
        return cls("refresh", inputs.refreshes[-1]) if inputs.refreshes else cls("starter")

    @classmethod
    def start_of(cls, day: date) -> "Baseline":
        if day.year not in YEARS:
            raise InputError(f"The date must lie between {YEARS[0]} and {YEARS[-1]}, and {day} does not.")
        return cls("date", datetime.combine(day, time()).astimezone())

    @property
    def words(self) -> str:
        if self.at is None:
            return "since the starter data (no refresh has run yet)"
        local = self.at.astimezone()
        if self.kind == "date":
            return f"since {local:%Y-%m-%d}"
        return f"since the last refresh began ({local:%Y-%m-%d %H:%M})"

    def knew(self, row: Sourced[Record]) -> bool:
        """Whether the row was in force at this moment."""
        if row.origin == "starter":
            return self.kind != "date" or self._was_public(row)
        if self.at is None or row.recorded_at >= self.at:
            return False
        return row.retracted_at is None or row.retracted_at >= self.at

    def _was_public(self, row: Sourced[Record]) -> bool:
        """The starter data was all recorded at once, so it is replayed in the order in which it came out."""
        assert self.at
        # An assumption is a way of reading figures, not news: it applies on both sides.
        if isinstance(row.record, Allocation | SupplyLink | ExchangeRate):
            return True
        return row.recorded_at <= self.at or _came_out(row) < self.at.date()


def _came_out(row: Sourced[Record]) -> date:
    """With no date and no period to go by, a row counts as always known."""
    record = row.record
    if record.date_field and getattr(record, record.date_field):
        return row.public_from
    if isinstance(record, Milestone | Deployment):
        return last_day(record.date)
    if isinstance(record, VendorFigure | FiledFact) and record.period_end:
        return record.period_end + _USUAL_DELAY
    if isinstance(record, VendorFigure | MarketFigure):
        return quarter_end(Span.parse(record.period).last) + _USUAL_DELAY
    return date.min
