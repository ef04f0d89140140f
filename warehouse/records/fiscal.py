"""A vendor's fiscal calendar: dates, fiscal quarters and calendar quarters, each from the others."""

from datetime import date, timedelta
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from warehouse.records.periods import Span, month_end

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)

DAYS_IN_QUARTER = 365.25 / 4
# Quarters of 12 to 17 weeks exist, so a span may be a month off its nominal length.
_SPAN_SLACK_DAYS = 29
# A 52-week year ends up to a week from a month's end, and analysts write the month's end.
_END_SLACK_DAYS = 20
_SHORTEST_QUARTER_DAYS = 80
_LONGEST_YEAR_DAYS = 380
_SHORTEST_YEAR_DAYS = 350


class FiscalCalendar(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    year_end_month: int = Field(default=12, ge=1, le=12)
    weekday: Weekday | None = None
    """Set for a 52/53-week year: the day of the week on which it ends."""
    rule: Literal["last", "nearest"] = "last"
    """That weekday's last occurrence in the month, or the one nearest the month's end."""
    long_quarter: int = Field(default=4, ge=1, le=4)
    """The quarter that takes the 53rd week."""
    name_offset: int = Field(default=0, ge=-1, le=1)
    """−1 for a filer that names a year after the one in which it starts."""

    @property
    def is_calendar_year(self) -> bool:
        return self.year_end_month == 12 and self.name_offset == 0

    def is_on_weekday(self, day: date) -> bool:
        """Some filers once gave month ends for quarters that really ended on their weekday."""
        return WEEKDAYS[day.weekday()] == self.weekday

    def _end_month(self, fiscal: int) -> int:
        """Months from year 0 to the nominal end of a fiscal quarter."""
        return (fiscal - 4 * self.name_offset) * 3 + self.year_end_month - 9

    def quarter_ending(self, day: date) -> int:
        """The fiscal quarter whose end is nearest to this day."""
        months = day.year * 12 + day.month - 1 + day.day / 30.5
        return round((months - self._end_month(0)) / 3)

    def ends_a_quarter(self, day: date) -> bool:
        return abs((day - self.expected_end(self.quarter_ending(day))).days) <= _END_SLACK_DAYS

    def span_of(self, start: date, end: date) -> Span | None:
        """The fiscal quarters that these dates cover, or None for a stub period or more than a year."""
        days = (end - start).days + 1
        length = round(days / DAYS_IN_QUARTER)
        if not _SHORTEST_QUARTER_DAYS <= days <= _LONGEST_YEAR_DAYS:
            return None
        if abs(days - length * DAYS_IN_QUARTER) > _SPAN_SLACK_DAYS or (
            length == 4 and days < _SHORTEST_YEAR_DAYS
        ):
            return None
        last = self.quarter_ending(end)
        return Span(last - length + 1, last)

    def to_calendar(self, fiscal: int) -> int:
        """The calendar quarter that overlaps a fiscal one most: the one that holds its middle month."""
        return (self._end_month(fiscal) - 2) // 3

    def to_fiscal(self, calendar_quarter: int) -> int:
        return calendar_quarter - self.to_calendar(0)

    def expected_end(self, fiscal: int) -> date:
        """Where the rule puts a quarter's end. A date that the vendor printed is used before this."""
        if self.weekday is None:
            return month_end(0, self._end_month(fiscal))
        position = fiscal % 4 + 1
        previous_end = self._year_end(fiscal - position, self.weekday)
        weeks_in_year = (self._year_end(fiscal - position + 4, self.weekday) - previous_end).days // 7
        extra_week = weeks_in_year == 53 and position >= self.long_quarter
        return previous_end + timedelta(weeks=13 * position + extra_week)

    def weeks(self, fiscal: int) -> int:
        """13, but for the long quarter of a 53-week year."""
        return (self.expected_end(fiscal) - self.expected_end(fiscal - 1)).days // 7 if self.weekday else 13

    def _year_end(self, fourth_quarter: int, weekday: Weekday) -> date:
        latest = month_end(0, self._end_month(fourth_quarter)) + timedelta(3 if self.rule == "nearest" else 0)
        return latest - timedelta((latest.weekday() - WEEKDAYS.index(weekday)) % 7)


def calendar_unknown(vendor_name: str) -> str:
    return (
        f"{vendor_name}'s fiscal calendar is not known yet. Refresh or ingest one of its filings first, "
        "or give it a `calendar` in your catalog"
    )
