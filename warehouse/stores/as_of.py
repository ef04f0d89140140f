"""The stored rows as they stood at the end of a past day."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime

from warehouse.records.entered import ExchangeRate, Record
from warehouse.records.periods import quarter_end, quarter_index
from warehouse.records.provenance import Sourced


def happened_by(moment: datetime, day: date) -> bool:
    return moment.astimezone().date() <= day


def stood_on(day: date, entered: datetime, undone: datetime) -> bool:
    """What was entered after the day and then undone never stood on it, whatever date it bears."""
    return happened_by(entered, day) and not happened_by(undone, day)


def rows_as_of(history: Iterable[Sourced[Record]], day: date) -> Iterator[Sourced[Record]]:
    for row in history:
        if _counts(row, day):
            is_undone_since = row.retracted_at and stood_on(day, row.recorded_at, row.retracted_at)
            yield replace(row, retracted_at=None) if is_undone_since else row


def _counts(row: Sourced[Record], day: date) -> bool:
    is_judgement = row.record.date_field == "set_on"
    if row.origin == "user":
        is_edit = is_judgement or row.override
        return happened_by(row.recorded_at, day) if is_edit else row.was_public(day)
    if isinstance(row.record, ExchangeRate):
        # A quarter's mean is of daily rates, each of which was public on its day.
        return row.was_public(day) or quarter_end(quarter_index(row.record.quarter)) <= day
    # A starter judgement is a way of reading evidence, so it applies to the evidence of any day.
    return is_judgement or row.was_public(day)
