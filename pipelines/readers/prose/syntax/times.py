"""Join the words of a period into one token, and place it in a calendar."""

import re
from dataclasses import dataclass, replace
from datetime import date

from pipelines.readers.prose.syntax.tokens import Token, Tokens, UnclearError, When, at, seek
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import Span, month_end

_ENDED = re.compile(r"(?:, )?(?:(?:which|that) )?end(?:ed|ing|s)(?: in| on)?")
_UP_TO = ("through", "until")
_POINTS = ("start", "beginning", "middle")
_LATE_YEAR_END_MONTH = 6
_UNCLEAR = "its period is unclear"


def join_times(tokens: Tokens) -> list[Token]:
    joined: list[Token] = []
    for token in tokens:
        if token.kind != "time":
            joined.append(token)
            continue
        start = seek(joined, len(joined), -1, ("filler", "prep", "mark", "verb", "joint", "pronoun"))
        earlier = at(joined, start)
        if earlier.kind == "time" and len(joined) - start <= 5:
            link = " ".join(word.text.lower() for word in joined[start + 1 :])
            opener = at(joined, start - 1).text.lower()
            if when := _combined(earlier.times[0], link, token.times[0], opener):
                if when.kind == "years" and opener in ("from", "between"):
                    start -= 1
                joined[start:] = [Token("time", when.kind, f"{earlier.text} {token.text}", times=(when,))]
                continue
        joined.append(_vague(token) if _is_only_a_bound(joined, token.times[0]) else token)
    return joined


def _is_only_a_bound(before: Tokens, when: When) -> bool:
    """ "Through 2028" and "the start of October" give no whole period, unlike "through the first half"."""
    link = seek(before, len(before), -1)
    if at(before, link).is_a("prep", "of"):
        return at(before, link - 1).text.lower() in _POINTS
    is_whole = when.is_year_so_far or when == When("quarter", offset=0)
    return at(before, link).text.lower() in _UP_TO and not is_whole


def _vague(token: Token) -> Token:
    return replace(token, value="vague", times=(token.times[0]._replace(kind="vague"),))


def _combined(left: When, link: str, right: When, opener: str) -> When | None:
    is_ended = bool(_ENDED.fullmatch(link))
    if left.kind == "vague" and (is_ended or link in ("", "the", "of", "of the", "of our")):
        # "Since fiscal 2025" is not that year, nor "the last week of Q3" that quarter.
        return left
    if is_ended and right.kind in ("date", "month", "part"):
        if left.year or right.kind == "part":
            return left if left.year else left._replace(year=right.year)
        length = left.last - left.first + 1 if left.kind == "part" else 1
        return right._replace(offset=length, ends_period=True)
    if left.is_year and right.is_year and left.year and right.year and left.year < right.year:
        is_span = link in ("-", "–", "to", "through") or (link, opener) == ("and", "between")
        return When("years", left.year, right.year) if is_span else None
    if right.is_year and link in ("", "of", "of the", "in", "'s", "for"):
        return _in_year(left, right, link)
    if right.naming == "fiscal" and link == "," and left.kind == "part" and not left.is_year:
        return _in_year(left, right, link)
    if left.is_year and link in ("", "'s") and right.year is None:
        return _in_year(right, left, link)
    if left.kind == "month" and (is_ended or link == "") and right == When("quarter", offset=0):
        return left._replace(ends_period=True)
    if left.kind == "part" and link == "" and right == When("quarter", offset=-4):
        return left._replace(offset=-1)
    return None


def _in_year(part: When, year: When, link: str) -> When | None:
    if part.year and part.kind == "part":
        return part if year.year is None and link == "" else None
    if part.kind == "month" and year.year:
        # Its offset is the length of "the nine months ended October".
        return part._replace(year=year.year, naming=year.naming)
    if part.kind in ("part", "to_date", "same", "month"):
        return part._replace(year=year.year, offset=year.offset, naming=year.naming)
    return None


@dataclass(frozen=True)
class Clock:
    """What a document takes for granted about time. Quarters are fiscal for a vendor."""

    now: int | None
    """The quarter that is being reported."""
    year: int | None
    """What "this year" means."""
    calendar: FiscalCalendar
    published: date | None = None
    horizon: Span | None = None
    """The years that a forecast says it covers."""

    def place(self, when: When, *, forward: bool = False) -> Span:
        if when.kind == "years":
            return Span(when.first * 4, when.last * 4 + 3)
        if when.kind == "ahead" and when.offset and (self.horizon or self.year):
            first = self.horizon.first if self.horizon else (self.year or 0) * 4
            return Span(first, first + when.offset * 4 - 1)
        if when.kind in ("date", "month"):
            return self._ending(when, forward)
        if when.kind == "part":
            year = self._year_of(when, forward)
            return Span(year * 4 + when.first - 1, year * 4 + when.last - 1)
        if self.now is None or when.kind not in ("quarter", "to_date", "same"):
            raise UnclearError(_UNCLEAR)
        if when.kind == "quarter":
            # Looking ahead, "this quarter" is the one after the quarter that is being reported.
            return Span.single(self.now + (when.offset or int(forward)))
        span = Span(self.now - self.now % 4 if when.kind == "to_date" else self.now, self.now)
        return span.shifted(4 * (when.year - self.now // 4 if when.year else when.offset or 0))

    def earlier(self, when: When, period: Span) -> Span:
        """A period that is named as the past of another: "a year earlier", "in the first quarter"."""
        if when.kind == "quarter" and when.offset:
            return period.shifted(when.offset)
        if when.year is None and when.offset == -1 and (when.kind == "same" or when.is_year):
            return period.shifted(-4)
        if when.kind in ("same", "to_date") and when.year:
            return period.shifted(4 * (when.year - period.last // 4))
        return replace(self, now=period.last - 1, year=period.last // 4).place(when)

    def _year_of(self, when: When, forward: bool) -> int:
        if when.year:
            is_ambiguous = when.is_year and self.calendar.year_end_month < _LATE_YEAR_END_MONTH
            is_calendar = when.naming == "calendar" or (not when.naming and is_ambiguous)
            if is_calendar and not self.calendar.is_calendar_year:
                raise UnclearError("it may be about a calendar year, which is not the vendor's fiscal year")
            return when.year
        if when.offset and self.year:
            return self.year + when.offset
        if self.now is None:
            if self.year and when.offset == 0:
                return self.year
            raise UnclearError(_UNCLEAR)
        year, quarter = self.now // 4, self.now % 4 + 1
        if forward:
            return year + (when.last < quarter or quarter == 4)
        # Early in a year, "the fourth quarter" is the one that has just gone by.
        return year - (when.last == 4 and when.first > quarter + 1 and when.offset is None)

    def _ending(self, when: When, forward: bool) -> Span:
        day = when.day or self._month_end(when, forward)
        last = self.calendar.quarter_ending(day)
        if not self.calendar.ends_a_quarter(day):
            raise UnclearError("its date is not the end of a quarter")
        return Span(last - max(when.offset or 1, 1) + 1, last)

    def _month_end(self, when: When, forward: bool) -> date:
        if when.year:
            return month_end(when.year, when.first)
        if self.now is None:
            raise UnclearError(_UNCLEAR)
        # Fiscal quarters may end a few days into the next month.
        end = self.calendar.expected_end(self.now)
        months_back = (end.month - when.first) % 12
        return month_end(end.year, end.month - months_back + (12 if forward and months_back else 0))
