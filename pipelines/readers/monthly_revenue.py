"""The Taiwan Stock Exchange's table of monthly revenue to one company's months."""

from datetime import date
from decimal import Decimal

from pipelines.readers.errors import UnreadableError
from spiders.twse import company_row
from warehouse.catalog.sources import Source
from warehouse.records.extracted import MonthlyRevenue
from warehouse.records.periods import month_end

_TABLE_DATE, _MONTH = "出表日期", "資料年月"
_MONTHS_BACK = {"營業收入-當月營收": 0, "營業收入-上月營收": 1, "營業收入-去年當月營收": 12}
_NOT_GIVEN = ("", "-", "0")
_BEFORE_YEAR_ONE = 1911
"""Of the Republic of China's calendar, in which `11510` is October 2026."""


def read_monthly_revenue(content: bytes, source: Source, url: str) -> list[MonthlyRevenue]:
    """The latest month, and the two that the table sets it against."""
    try:
        if (row := company_row(content, source.company_code or "")) is None:
            raise ValueError(f"it has no row for the code {source.company_code}")
        day, month = row[_TABLE_DATE], row[_MONTH]
        published_on = date(int(day[:-4]) + _BEFORE_YEAR_ONE, int(day[-4:-2]), int(day[-2:]))
        latest = date(int(month[:-2]) + _BEFORE_YEAR_ONE, int(month[-2:]), 1)
        if _end_of(latest, 0) >= published_on:
            raise ValueError(f"the month {latest:%Y-%m} was not over on {published_on}")
        return [
            MonthlyRevenue(
                vendor=source.vendor or "",
                month_end=_end_of(latest, back),
                thousands=Decimal(int(row[column].replace(",", ""))),
                currency="TWD",
                published_on=published_on,
                source=source.name,
                source_url=url,
            )
            for column, back in _MONTHS_BACK.items()
            if not back or row.get(column, "") not in _NOT_GIVEN
        ]
    except KeyError as error:
        raise UnreadableError(f"it has no column {error}") from error
    except ValueError as error:
        raise UnreadableError(f"the monthly revenue cannot be read: {error}") from error


def _end_of(month: date, months_back: int) -> date:
    year, index = divmod(month.year * 12 + month.month - 1 - months_back, 12)
    return month_end(year, index + 1)
