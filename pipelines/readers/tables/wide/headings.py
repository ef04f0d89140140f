"""What one cell above the figures says: a period, a date, a length of time, or that it is a forecast."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from pipelines.readers.tables.cells import Cell, MonthCell, NumberCell, without_footnote
from pipelines.readers.tables.headers import is_period_heading
from pipelines.readers.tables.periods import Period, YearKind, find_period
from pipelines.readers.words import MONTH, NON_GAAP, NUMBER_WORDS, any_of

Mark = Literal["actual", "estimate"]
YEAR_TO_DATE, TRAILING = 0, -1
"""Lengths that are no fixed number of quarters."""

_ESTIMATE = (
    r"est(?:imate[sd]?|s)?|forecast(?:s|ed)?|fcst|proj(?:ected|ections?)?|consensus|street|budget|plan"
    r"|guid(?:ance|ed?)|outlook|expected"
)
_ACTUAL = r"act(?:uals?)?|historical|historic|history|(?:as )?reported"
FORECAST_TAG = re.compile(
    rf"(?:(?:my|our|street|company|mgmt) )?(?:{_ESTIMATE}|target)\.?(?: ?\(.*\))?", re.I
)
"""A cell that says only that its row is no actual."""
_NAMES_FORECASTS = re.compile(r"\b(?:guid(?:ance|e)|consensus|estimate[sd]|est|forecasts?)\b", re.I)
_NAMES_MORE = re.compile(rf"\b(?:{_ACTUAL}|results|model|and|vs|versus|except|not|no)\b|[&=:]", re.I)
_SPEAKS_OF_FORECASTS = re.compile(
    rf"\b(?:{_ESTIMATE}|targets?|guess\w*|assum\w+|modell?ed|placeholder|extrapolated)\b", re.I
)
_AGAINST_A_FORECAST = re.compile(
    r"\b(?:beats?|miss(?:e[sd])?|met|exceeded|above|below|ahead of|in[- ]line with|vs|versus|than|not an?)"
    rf"\b\.?(?: \S+){{0,2}}? (?:{_ESTIMATE}|targets?)\b",
    re.I,
)
_MARK = re.compile(
    rf"\b(?:(?P<estimate>{_ESTIMATE})|{_ACTUAL})\b\.?|(?:^|(?<=[\dqh)\s]))\(?(?P<letter>[aefpb])\)?$"
    r"|(?<=[1-4])(?P<inner>[ae])(?=[\s'’-])"
)
_COUNT = rf"(?P<count>\d\d?|{any_of(NUMBER_WORDS)})[\s-]*(?P<unit>month|week)s?"
_LENGTH = re.compile(
    rf"(?:for )?(?:the )?(?:fiscal |calendar |full[- ])?\b(?:{_COUNT}|(?P<trailing>ltm|ttm|ntm|trailing.*)"
    r"|(?P<to_date>ytd|year[- ]to[- ]date|cumulative)|(?P<year>years?|annual|yearly|fye|fy)"
    r"|quarter(?:s|ly)?|qtr)\b(?:[\s-]+end(?:ed|ing|s)?\b)?"
)
_PART = re.compile(r"[fc]?(?:q[1-4]|[1-4]q|h[12]|[12]h)")
_WHOLE_YEAR = re.compile(r"fy|cy|year|full[- ]year")
_DAY_OF_A_YEAR = re.compile(rf"{MONTH}\.? \d\d?|\d\d? {MONTH}")
_COMPARISON = re.compile(
    r"y/y|q/q|\byoy\b|\bqoq\b|growth|change|\bchg\b|%|cagr|\bvs\b|varian|\bdiff|\bbeat\b"
)
_FORMER = re.compile(r"\b(?:old|prior|previous|bull|bear|pro[- ]?forma)\b")
_RATE = re.compile(r"[^a-z]*\d[^a-z]*")
_LIKE_A_YEAR = re.compile(r"(?:19|20)\d\d(?:\.0+)?")
_PIECES = re.compile(r"[\n()|]| - ")
_LONGEST_HEADING = 80


class Heading(NamedTuple):
    period: Period | None = None
    part: str | None = None
    """`Q1` or `FY`, whose year is in another row."""
    date: str | None = None
    day: str | None = None
    """`June 30`, whose year is in another row."""
    quarters: int | None = None
    mark: Mark | None = None
    is_adjusted: bool | None = None
    is_foreign: bool = False
    """The column holds something else of its period, such as a growth rate or an old forecast."""

    @property
    def is_time(self) -> bool:
        return bool(self.period or self.part or self.date)

    def joined(self, other: "Heading") -> "Heading":
        """This one, filled in from the other."""
        *own, is_foreign = self
        fields = [theirs if mine is None else mine for mine, theirs in zip(own, other, strict=False)]
        return Heading._make([*fields, is_foreign or other.is_foreign])


NOTHING = Heading()


def read_heading(cell: str) -> Heading:
    """`NOTHING` for a figure, and for words that say nothing of a column."""
    if not cell or len(cell) > _LONGEST_HEADING:
        return NOTHING
    if not isinstance(cell, Cell):
        return _read_words(without_footnote(cell).casefold())
    if cell.as_period:
        heading = _read_words(cell.as_period.casefold())
    elif isinstance(cell, NumberCell) and not is_like_a_year(cell):
        return NOTHING
    else:
        heading = _read_words((cell[:7] if isinstance(cell, MonthCell) else str(cell)).casefold())
    return heading._replace(mark="estimate") if cell.is_estimate and heading.is_time else heading


def titles_forecasts(title: str) -> bool:
    """`Revenue guidance ($M)` does. `Actuals and estimates` and `E = estimate` do not."""
    return (
        len(title) <= _LONGEST_HEADING
        and bool(_NAMES_FORECASTS.search(title))
        and not _NAMES_MORE.search(title)
    )


def notes_a_forecast(note: str) -> bool:
    """`2Q is my estimate` and `E` do. `Beat guidance` does not."""
    rest = _AGAINST_A_FORECAST.sub("", note)
    return bool(_SPEAKS_OF_FORECASTS.search(rest)) or read_heading(rest).mark == "estimate"


def is_like_a_year(cell: str) -> bool:
    return bool(_LIKE_A_YEAR.fullmatch(cell))


def year_kind_in(words: str) -> YearKind | None:
    """What a row's label, such as `Fiscal quarter`, says of all the periods in it."""
    is_fiscal, is_calendar = (re.search(rf"\b{word}\b", words, re.I) for word in ("fiscal", "calendar"))
    return None if bool(is_fiscal) == bool(is_calendar) else "FY" if is_fiscal else "CY"


def length_in(words: str) -> Heading:
    """What a title, such as `Years ended June 30 ($M)`, says of the dates or the years below it."""
    words = words[:200].casefold()
    lengths = list(_LENGTH.finditer(words))
    if len({_quarters(length) for length in lengths}) != 1 or lengths[0][0] == "fy":
        return NOTHING
    day = _DAY_OF_A_YEAR.match(words[lengths[0].end() :].lstrip(" :"))
    return Heading(day=day[0] if day else None, quarters=_quarters(lengths[0]))


@lru_cache(maxsize=4096)
def _read_words(words: str) -> Heading:
    if whole := _read_piece(words):
        return whole
    pieces = [_read_piece(piece.strip()) for piece in _PIECES.split(words) if piece.strip()]
    heading = NOTHING
    for piece in filter(None, pieces):
        heading = heading.joined(piece)
    if (_COMPARISON.search(words) or _FORMER.search(words)) and not _RATE.fullmatch(words):
        return Heading(is_foreign=True)
    if heading == NOTHING and re.search(rf"\b(?:{_ESTIMATE})\b", words):
        return Heading(mark="estimate")
    return heading


def _read_piece(words: str) -> Heading | None:
    if not words:
        return None
    if time := _read_time(words):
        return time
    heading = NOTHING
    if mark := _MARK.search(words):
        is_estimate = mark["estimate"] or (mark["letter"] or mark["inner"] or "a") != "a"
        heading, words = Heading(mark="estimate" if is_estimate else "actual"), _without(mark)
    if basis := re.search(rf"({NON_GAAP})|\bgaap\b", words):
        heading, words = heading._replace(is_adjusted=bool(basis[1])), _without(basis)
    if not _read_time(words) and (length := _LENGTH.search(words)):
        heading, words = heading._replace(quarters=_quarters(length)), _without(length)
    if not words:
        return heading if heading != NOTHING else None
    time = _read_time(words)
    return time and heading.joined(time)


def _read_time(words: str) -> Heading | None:
    if period := find_period(words):
        is_marked_actual = not period.is_estimate and re.search(r"\d\s*\(?(a|act|actual)\.?\)?$", words)
        return Heading(
            period, mark="estimate" if period.is_estimate else "actual" if is_marked_actual else None
        )
    if _PART.fullmatch(words) or _WHOLE_YEAR.fullmatch(words):
        return Heading(part=words)
    if _DAY_OF_A_YEAR.fullmatch(words.rstrip(",")):
        return Heading(day=words.rstrip(","))
    if re.fullmatch(MONTH, words):
        return Heading(day=words)
    return Heading(date=words) if is_period_heading(words) else None


def _without(match: re.Match[str]) -> str:
    return f"{match.string[: match.start()]} {match.string[match.end() :]}".strip(" ,:()->→<←")


def _quarters(length: re.Match[str]) -> int:
    if length["count"]:
        count = int(NUMBER_WORDS.get(length["count"], length["count"]))
        quarters = round(count / (3 if length["unit"] == "month" else 13))
        return quarters if 1 <= quarters <= 4 else TRAILING
    return (
        TRAILING if length["trailing"] else YEAR_TO_DATE if length["to_date"] else 4 if length["year"] else 1
    )
