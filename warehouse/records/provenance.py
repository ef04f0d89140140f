"""A record together with how it came to us."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Generic, Literal, TypeVar

from warehouse.records.entered import Record
from warehouse.records.periods import last_day

R_co = TypeVar("R_co", bound=Record, covariant=True)
Origin = Literal["starter", "archive", "user"]


@dataclass(frozen=True, slots=True)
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
    def public_from(self) -> date:
        """A row dated by month counts from that month's end; one with no date, from when it was recorded."""
        field = self.record.date_field
        stated: date | str | None = getattr(self.record, field) if field else None
        if isinstance(stated, str):
            return last_day(stated)
        return stated or self.recorded_at.astimezone().date()

    @property
    def sequence(self) -> tuple[int, ...]:
        """Orders the user's rows as they were entered, after all others."""
        return tuple(map(int, self.ledger_id.split("."))) if self.ledger_id else ()
