"""A record together with how it came to us."""

from datetime import date, datetime, timedelta
from typing import Generic, Literal, TypeVar

from warehouse.records.entered import Deployment, MarketFigure, Milestone, Record, VendorFigure
from warehouse.records.extracted import FiledFact
from warehouse.records.frozen import frozen
from warehouse.records.periods import Span, last_day, quarter_end

R_co = TypeVar("R_co", bound=Record, covariant=True)
Origin = Literal["starter", "archive", "user"]
USUAL_DELAY = timedelta(days=40)
"""From a period's end to its figures."""


@frozen()
class Sourced(Generic[R_co]):
    record: R_co
    origin: Origin
    recorded_at: datetime
    ledger_id: str | None = None
    """`12.3` is the third row of ledger entry 12."""
    who: str | None = None
    override: bool = False
    retracted_at: datetime | None = None

    @property
    def recorded_on(self) -> date:
        return self.recorded_at.astimezone().date()

    @property
    def public_from(self) -> date:
        """A row dated by month counts from that month's end; one with no date, from when it was recorded."""
        return self._published_on() or self.recorded_on

    @property
    def is_dated(self) -> bool:
        """By its source. A typed row with no date is given the day of its entry, so that day says nothing."""
        stated = getattr(self.record, "published_on", None)
        is_default = self.origin == "user" and str(stated) == str(self.recorded_on)
        return stated is not None and not is_default

    def was_public(self, day: date, *, presume: bool = False) -> bool:
        """By the end of that day. With `presume`, a row with no date came out when such rows usually do."""
        if presume and not self._published_on():
            return _usually_public_from(self.record) <= day
        return self.public_from <= day

    def _published_on(self) -> date | None:
        field = self.record.date_field
        stated: date | str | None = getattr(self.record, field) if field else None
        return last_day(stated) if isinstance(stated, str) else stated

    @property
    def sequence(self) -> tuple[int, ...]:
        """Orders the user's rows as they were entered, after all others."""
        return tuple(map(int, self.ledger_id.split("."))) if self.ledger_id else ()


def _usually_public_from(record: Record) -> date:
    """With no period to go by, a row counts as always known."""
    if isinstance(record, Milestone | Deployment):
        return last_day(record.date)
    if isinstance(record, VendorFigure | FiledFact) and record.period_end:
        return record.period_end + USUAL_DELAY
    if isinstance(record, VendorFigure | MarketFigure):
        return quarter_end(Span.parse(record.period).last) + USUAL_DELAY
    return date.min
