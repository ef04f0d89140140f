"""Quarters of revenue from a company's monthly figures, only where all three months are known."""

from collections.abc import Iterator
from decimal import Decimal

from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.figures.wording import filed_words
from warehouse.home.cache import digest
from warehouse.records.entered import VendorFigure
from warehouse.records.extracted import MonthlyRevenue
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import Span
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Rank, Statement, level_key

_METRIC = "revenue"
_NOTE = "Monthly figures are unaudited, and the quarter's accounts may differ a little."


def summed_quarters(
    naming: Naming, calendar: FiscalCalendar, rows: list[Sourced[MonthlyRevenue]]
) -> Iterator[Statement]:
    """A month's latest figure counts."""
    in_order = sorted(rows, key=lambda row: (row.record.published_on, row.recorded_at))
    months = {row.record.month_end.year * 12 + row.record.month_end.month: row for row in in_order}
    for number, last in sorted(months.items()):
        three = [months[each] for each in range(number - 2, number + 1) if each in months]
        if len(three) == 3 and calendar.ends_a_quarter(last.record.month_end):
            yield _quarter(naming, Span.single(calendar.quarter_ending(last.record.month_end)), three)


def _quarter(naming: Naming, span: Span, months: list[Sourced[MonthlyRevenue]]) -> Statement:
    newest = max(months, key=lambda row: (row.record.published_on, row.recorded_at))
    row = VendorFigure(
        vendor=naming.vendor,
        metric=_METRIC,
        period=span.fiscal_label,
        period_end=months[-1].record.month_end,
        value=sum((month.record.thousands for month in months), Decimal(0)),
        unit=f"{newest.record.currency.lower()}_thousand",
        published_on=newest.record.published_on.isoformat(),
        source=newest.record.source,
        source_url=newest.record.source_url,
        evidence="primary",
    )
    key, parts = level_key(_METRIC, span), [_month(naming, month.record) for month in months]
    figure = combine(
        f"months.{digest(*(part.figure_id for part in parts))[:12]}",
        naming.key_label(key),
        added(part.interval for part in parts),
        newest.record.currency,
        "derived",
        " + ".join(f"{month.record.month_end:%B}" for month in months),
        parts,
        _NOTE,
    )
    sourced = Sourced(row, newest.origin, newest.recorded_at)
    return Statement(key, figure, Rank.PRIMARY, sourced, period_end=row.period_end)


def _month(naming: Naming, month: MonthlyRevenue) -> Figure:
    value = float(month.thousands * 1000)
    return Figure(
        f"month.{digest(month.vendor, str(month.month_end), value)[:12]}",
        f"{naming.catalog.label(month.vendor)} {naming.noun(_METRIC)}, {month.month_end:%B %Y}",
        Interval(value, value - 500, value + 500),
        month.currency,
        "reported",
        "primary",
        "as stated",
        words=filed_words(month.thousands * 1000, month.currency, Decimal(1000)),
        source=month.source,
        source_url=month.source_url,
        published_on=month.published_on.isoformat(),
    )
