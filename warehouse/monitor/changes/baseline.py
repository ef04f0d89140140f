"""The moment that changes are measured from, and which rows were known at it."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal

from warehouse.errors import InputError
from warehouse.records.assumed import Assumed, Driver
from warehouse.records.entered import ExchangeRate, Record
from warehouse.records.fields import YEARS
from warehouse.records.provenance import Sourced
from warehouse.starter.editions import Edition
from warehouse.stores.inputs import Inputs


@dataclass(frozen=True, slots=True)
class Baseline:
    kind: Literal["starter", "brief", "refresh", "date"]
    at: datetime | None = None
    """None for the starter data, which came before everything else."""

    @classmethod
    def last_brief(cls, inputs: Inputs) -> "Baseline":
        """With none yet, the starter data. Format 1 logged no briefs, so there its last refresh stands in."""
        if inputs.briefs:
            return cls("brief", inputs.briefs[-1])
        earlier = [at for at in inputs.refreshes if inputs.upgraded_at and at < inputs.upgraded_at]
        return cls("refresh", earlier[-1]) if earlier else cls("starter")

    @classmethod
    def start_of(cls, day: date) -> "Baseline":
        if day.year not in YEARS:
            raise InputError(f"The date must lie between {YEARS[0]} and {YEARS[-1]}, and {day} does not.")
        return cls("date", datetime.combine(day, time()).astimezone())

    @property
    def words(self) -> str:
        if self.at is None:
            return "since the starter data (there is no earlier brief)"
        local = self.at.astimezone()
        if self.kind == "date":
            return f"since {local:%Y-%m-%d}"
        what = "brief" if self.kind == "brief" else "refresh before the upgrade"
        return f"since the last {what} ({local:%Y-%m-%d %H:%M})"

    def edition(self, inputs: Inputs) -> Edition | None:
        """The edition of the starter data that was in use then, if it is not today's."""
        return next((item for item in inputs.editions if not self.at or item.replaced_at > self.at), None)

    def knew(self, row: Sourced[Record]) -> bool:
        """Whether the row was in force at this moment."""
        if row.origin != "starter":
            if self.at is None or row.recorded_at >= self.at:
                return False
            return row.retracted_at is None or row.retracted_at >= self.at
        # An assumption is a way of reading figures, not news: it applies on both sides.
        if not self.at or self.kind != "date" or isinstance(row.record, Assumed | Driver | ExchangeRate):
            return True
        # The starter data was all recorded at once, so it is replayed in the order in which it came out.
        return row.recorded_at <= self.at or row.was_public(self.at.date() - timedelta(days=1), presume=True)
