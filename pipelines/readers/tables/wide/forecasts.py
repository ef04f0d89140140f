"""Which of a table's figures are as filed, which are forecasts, and which lines are something else."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal

from pipelines.readers.tables.cells import NumberCell
from pipelines.readers.tables.findings import quoted
from pipelines.readers.tables.notation import Notation
from pipelines.readers.tables.numbers import parse_amount
from pipelines.readers.tables.wide.columns import Column
from pipelines.readers.tables.wide.headings import titles_forecasts
from pipelines.readers.tables.wide.known import KnownFigures
from pipelines.readers.tables.wide.lines import Entry, LeftOut, Line, Why, some_of
from pipelines.readers.tables.wide.reading import matches, slack_of
from warehouse.records.fields import SCALES
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.grouping import grouped

_SOONEST_RESULTS = timedelta(days=14)
"""No vendor reports sooner after a period's end."""
_RATE_SLACK_POINTS, _RATE_SLACK = 0.15, 0.01
_FEWEST_ANCHORS = 2


def compare(lines: Sequence[Line], vendor: str, known: KnownFigures) -> None:
    """Set each figure beside the known one."""
    for line in lines:
        slack = slack_of(line)
        for entry in line.entries:
            if entry.span is None or line.is_spelt_out or entry.is_stated_forecast or entry.amount.qualifier:
                continue
            if line.is_level and (level := known.level(vendor, line.meaning.metric or "", entry.span)):
                entry.agrees = matches(entry, SCALES.get(entry.unit.scale or "", 1), level, slack)
            elif entry.unit.base == "percent" and (rate := known.rate(vendor, line.meaning, entry.span)):
                widened = rate._replace(
                    low=rate.low - _RATE_SLACK_POINTS, high=rate.high + _RATE_SLACK_POINTS
                )
                entry.agrees = matches(entry, 1, widened, _RATE_SLACK)


def agreeing(line: Line) -> int:
    return sum(entry.agrees is True for entry in line.entries)


def is_anchored(lines: Sequence[Line]) -> bool:
    """Whether some line is, beyond chance, the vendor's own."""
    return any(line.is_level and agreeing(line) >= _FEWEST_ANCHORS for line in lines)


def mark_forecasts(
    lines: Sequence[Line], titles: Sequence[str], calendar: FiscalCalendar, saved_on: date, today: date
) -> list[Column]:
    """Gives the columns that are forecasts only because their figures are unlike filed ones."""
    columns = grouped((entry for line in lines for entry in line.entries), lambda entry: entry.column)
    last = {column: entries[0].span.last for column, entries in columns.items() if entries[0].span}
    verdicts = {column: _verdict(entries) for column, entries in columns.items() if column.mark != "estimate"}
    agreed = [last[column] for column, verdict in verdicts.items() if verdict]

    def is_unreported(quarter: int, day: date) -> bool:
        return calendar.expected_end(quarter) + _SOONEST_RESULTS > day

    # A template's date, or a wrong clock's, is older than the filed figures in the file.
    if sum(is_unreported(quarter, saved_on) for quarter in set(agreed)) >= _FEWEST_ANCHORS:
        saved_on = today
    past = [last[column] for column in columns if column.mark == "actual"]
    latest = max([*agreed, *past], default=-1)
    marked = [last[column] for column in columns if column.mark == "estimate" and last[column] > latest]
    if not past and len(agreed) < _FEWEST_ANCHORS and any(map(titles_forecasts, titles)):
        marked = list(last.values())
    is_stale = len(agreed) >= _FEWEST_ANCHORS and any(
        verdict is False and last[column] > latest for column, verdict in verdicts.items()
    )
    worked_out = _worked_out(lines, latest)
    stale = []
    for column, entries in columns.items():
        is_plain = is_unreported(last[column], saved_on) or last[column] >= min(
            marked, default=last[column] + 1
        )
        is_old = (is_stale and last[column] > latest) or any(last[column] >= at for at in worked_out)
        is_forecast = column.mark is None and (is_plain or is_old)
        if is_forecast and not is_plain:
            stale.append(column)
        for entry in entries:
            is_marked = column.mark == "estimate" or getattr(entry.cell, "is_estimate", False)
            entry.is_estimate = is_marked or (is_forecast and not entry.basis)
    return stale


def _worked_out(lines: Sequence[Line], latest: int) -> set[int]:
    """The later quarters in which a line that was typed as filed turns into the results of a formula."""
    typed = (
        line
        for line in lines
        if line.meaning.metric == "revenue"
        and is_anchored([line])
        and not any(_is_finer_than_filed(entry) for entry in line.entries if entry.agrees)
    )
    return {
        entry.span.last
        for line in typed
        for entry in line.entries
        if entry.span and entry.span.last > latest and _is_finer_than_filed(entry)
    }


def _is_finer_than_filed(entry: Entry) -> bool:
    """No vendor reports less than whole thousands."""
    stored = getattr(entry.cell, "stored", None)
    amount = parse_amount(NumberCell(stored), Notation()) if stored else entry.amount
    size = amount.value * Decimal(SCALES.get(entry.unit.scale or "", 1))
    return abs(size - round(size, -3)) > 1


def _verdict(entries: Sequence[Entry]) -> bool | None:
    """Whether a column is as filed. Revenue decides, as other lines are often adjusted."""
    compared = [entry for entry in entries if entry.line.is_level and entry.agrees is not None]
    sound = [entry for entry in compared if agreeing(entry.line)]
    deciding = [entry for entry in sound if entry.line.meaning.metric == "revenue"] or sound
    return any(entry.agrees for entry in deciding) if deciding else None


def drop_noted_forecasts(lines: Sequence[Line], left_out: LeftOut) -> None:
    """A note does not say which figures it means, so only those that are filed, or forecasts anyway, stay."""
    for line in lines:
        doubted = [entry for entry in line.entries if line.forecast_note and not _is_vouched_for(entry)]
        if doubted:
            names = some_of(entry.column.name for entry in doubted)
            said = f"{line.name} under {names}, by {quoted(line.forecast_note or '')}"
            left_out.add(Why.TAGGED, line.place.sheet, said)
            line.entries = [entry for entry in line.entries if entry not in doubted]
            line.why = line.why if line.entries else Why.TAGGED


def _is_vouched_for(entry: Entry) -> bool:
    is_forecast = entry.is_estimate or entry.is_stated_forecast or entry.column.mark == "estimate"
    return is_forecast or bool(entry.agrees)


def drop_other_lines(lines: Sequence[Line], left_out: LeftOut) -> None:
    """Beside lines that are as filed, one that is not has only the name of the filed line."""
    anchored = is_anchored(lines)
    for line in lines:
        verdicts = [
            entry.agrees for entry in line.entries if entry.agrees is not None and not entry.is_estimate
        ]
        if line.is_mapped or not line.entries:
            continue
        if line.needs_proof and sum(verdicts) * 2 <= len(verdicts):
            left_out.line(line, Why.IN_A_SECTION)
        elif anchored and sum(verdicts) * 2 < len(verdicts):
            left_out.line(line, Why.UNLIKE_THE_FILINGS)
        elif anchored and not line.is_level:
            # A wrong amount loses to the filing, but no rate is filed for a wrong one to lose to.
            wrong = (entry for entry in line.entries if entry.agrees is False and not entry.is_estimate)
            left_out.entries(wrong, Why.WRONG_RATE)
