"""Fiscal calendars learnt from filings, and the dates of each fiscal quarter."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from warehouse.records.extracted import FiledFact
from warehouse.records.fiscal import WEEKDAYS, FiscalCalendar
from warehouse.records.grouping import grouped
from warehouse.settle.vendors.filed_copies import by_filing, own_period_end
from warehouse.settle.vendors.settled import FiscalQuarter, Rank, Statement
from warehouse.stores.inputs import Inputs

_DAY = timedelta(days=1)
_LONGEST_QUARTER = timedelta(days=125)
_LONGEST_PART_YEAR = timedelta(days=300)
_LONGEST_YEAR = timedelta(days=380)
_RECENT_FILINGS = 5


def vendor_calendars(inputs: Inputs) -> dict[str, FiscalCalendar]:
    """The catalog's calendar, or else the one that the filings show. A vendor with neither is left out."""
    calendars = {slug: vendor.calendar for slug, vendor in inputs.catalog.vendors.items() if vendor.calendar}
    rows = inputs.of(FiledFact) if len(calendars) < len(inputs.catalog.vendors) else []
    facts = grouped((row.record for row in rows if row.record.vendor not in calendars), lambda f: f.vendor)
    return calendars | {slug: learnt for slug, own in facts.items() if (learnt := learn_calendar(own))}


def nearest_month(day: date) -> int:
    """The month whose end is nearest: a year that ends on 2 February is a January year."""
    return (day - timedelta(days=15)).month


def year_ends(facts: Iterable[FiledFact]) -> list[date]:
    """Each annual report's end, and the day before each interim report's year to date begins."""
    ends = set()
    for filing in by_filing(facts):
        end, interim = own_period_end(filing), filing[0].form.startswith("10-Q")
        longest = _LONGEST_PART_YEAR if interim else _LONGEST_YEAR
        starts = [f.period_start for f in filing if f.period_start and f.period_end == end]
        if starts := [start for start in starts if end - start <= longest]:
            ends.add(min(starts) - _DAY if interim else end)
    return sorted(ends)


def learn_calendar(facts: list[FiledFact]) -> FiscalCalendar | None:
    ends = year_ends(facts)
    if not ends:
        return None
    # The longer the period, the surer it is to begin with the year.
    longer = [f for f in facts if f.period_start and f.period_end - f.period_start > _LONGEST_QUARTER]
    annual = [fact for fact in longer if not fact.form.startswith("10-Q")]
    year_end = (year_ends(annual) or year_ends(longer) or ends)[-1]
    month = nearest_month(year_end)
    candidates = [FiscalCalendar(year_end_month=month)] + [
        FiscalCalendar(
            year_end_month=month, weekday=WEEKDAYS[year_end.weekday()], rule=rule, long_quarter=quarter
        )
        for rule in ("last", "nearest")
        for quarter in (4, 1, 2, 3)
    ]
    seen = {fact.period_end for fact in facts if fact.period_start}
    best = max(
        candidates, key=lambda one: sum(one.expected_end(one.quarter_ending(day)) == day for day in seen)
    )
    offsets = Counter(
        filing[0].fiscal_year - best.quarter_ending(own_period_end(filing)) // 4
        for filing in by_filing(facts)[-_RECENT_FILINGS:]
        if filing[0].fiscal_year
    )
    offset = max((-1, 0, 1), key=lambda candidate: (offsets[candidate], candidate == 0))
    return best.model_copy(update={"name_offset": offset})


def date_quarters(
    calendar: FiscalCalendar, statements: Iterable[Statement], wanted: Iterable[int]
) -> dict[int, FiscalQuarter]:
    """One pair of dates a quarter. The vendor's own dates come before the calendar's prediction."""
    candidates: dict[int, list[tuple[tuple[int, ...], date]]] = defaultdict(list)
    for item in statements:
        span, order = item.key.span, item.vintage.first_seen if item.vintage else 0
        day_before = item.period_start and item.period_start - _DAY
        for quarter, day in ((span.last, item.period_end), (span.first - 1, day_before)):
            if day and calendar.quarter_ending(day) == quarter:
                trust = item.rank == Rank.FILED, calendar.is_on_weekday(day), quarter == span.last, order
                candidates[quarter].append((trust, day))
    ends = {quarter: max(days)[1] for quarter, days in candidates.items()}

    def end_of(quarter: int) -> date:
        return ends.get(quarter) or calendar.expected_end(quarter)

    return {
        quarter: FiscalQuarter(end_of(quarter - 1) + _DAY, end_of(quarter), quarter in ends)
        for quarter in sorted(set(wanted))
    }
