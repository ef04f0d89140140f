"""Several rows of headings, read together into one period for each column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pipelines.readers.tables.periods import Period, find_period
from pipelines.readers.tables.wide.headings import (
    NOTHING,
    TRAILING,
    Heading,
    Mark,
    length_in,
    read_heading,
    year_kind_in,
)


@dataclass(eq=False)
class Column:
    at: int
    name: str
    """As the sheet writes it."""
    period: Period | None
    date: str | None
    quarters: int | None
    """Its length, where words such as "Six months ended" give one."""
    mark: Mark | None
    is_adjusted: bool = False
    end: str | None = None
    """The date in ISO form, once the file's order of day and month is known."""
    stated: dict[str, str] = field(default_factory=dict)
    """From rows such as `Source`, which have a cell under each period."""


def read_columns(rows: Sequence[list[str]], first: int, titles: Sequence[str]) -> list[Column]:
    """The columns from `first` on that hold a period's figures."""
    width = max(map(len, rows))
    grid = [_headings(cells, first, width) for cells in rows]
    _drop_year_bands(grid, first)
    corner = [cell for cells in rows for cell in cells[:first] if cell]
    stated_length = next((found for found in map(length_in, (*corner, *titles)) if found != NOTHING), NOTHING)
    columns: list[Column] = []
    band, year = NOTHING, _year_in([read_heading(cell) for cell in corner])
    for at in range(first, width):
        stack = [row[at] for row in grid]
        own = NOTHING
        for heading in sorted(stack, key=lambda item: item.period.span.length if item.period else 0):
            own = own.joined(heading)
        year = _year_in(stack) or year
        period = _period(own, stack, year)
        if not (own.is_time or own.day) or _starts_again(columns, period):
            band = NOTHING
        band = _spanning(stack).joined(band)
        if not own.is_foreign and not band.is_foreign and (period or own.date):
            name = " ".join(
                cells[at] for cells, item in zip(rows, stack, strict=True) if item.is_time and at < len(cells)
            )
            if column := _column(at, name, own._replace(period=period), band, stated_length):
                columns.append(column)
    return columns


def _headings(cells: list[str], first: int, width: int) -> list[Heading]:
    label = " ".join(cells[:first])
    kind, counts_quarters = year_kind_in(label), re.search(r"\b(quarter|qtr)\b", label, re.I)
    row = []
    for cell in [*cells, *[""] * (width - len(cells))]:
        heading = read_heading(f"Q{cell}" if counts_quarters and cell in ("1", "2", "3", "4") else cell)
        if heading.period and not heading.period.year_kind:
            heading = heading._replace(period=heading.period._replace(year_kind=kind))
        row.append(heading)
    return row


def _is_year(heading: Heading) -> bool:
    return bool(heading.period and heading.period.span.length == 4 and not heading.date)


def _year_in(stack: Sequence[Heading]) -> Heading | None:
    return next(filter(_is_year, stack), None)


def _drop_year_bands(grid: list[list[Heading]], first: int) -> None:
    """A year over several dated columns names none of them: each is the period that ends on its date."""
    stacks = list(zip(*grid, strict=True))
    years = [_year_in(stack) for stack in stacks]
    is_dated = [
        any(item.date for item in stack)
        and not any(item.part or (item.period and not _is_year(item)) for item in stack)
        for stack in stacks
    ]
    for at in range(first, len(stacks) - 1):
        if years[at] and is_dated[at] and is_dated[at + 1] and years[at + 1] in (None, years[at]):
            for row in grid:
                row[at : at + 2] = [
                    item._replace(period=None) if _is_year(item) else item for item in row[at : at + 2]
                ]


def _period(own: Heading, stack: Sequence[Heading], year: Heading | None) -> Period | None:
    """A bare `Q1` takes its year from another row, where one heading may span several columns."""
    named = year.period if year else None
    if own.period and own.period.span.length < 4:
        is_same_year = named and _year_in(stack) and named.span.first // 4 == own.period.span.first // 4
        return own.period._replace(
            year_kind=own.period.year_kind or (named.year_kind if named and is_same_year else None)
        )
    if own.part and named:
        found = find_period(f"{own.part} {named.span.first // 4}")
        return found and found._replace(
            year_kind=found.year_kind or named.year_kind, is_estimate=named.is_estimate
        )
    return own.period


def _spanning(stack: Sequence[Heading]) -> Heading:
    """What a band says, which also holds for the columns to its right."""
    band = NOTHING
    for heading in stack:
        if not heading.is_time:
            band = band.joined(heading)
    # Under its period, "Change" heads one column; above the periods it heads them all.
    return band._replace(is_foreign=stack[0].is_foreign and any(item.is_time for item in stack))


def _starts_again(columns: Sequence[Column], period: Period | None) -> bool:
    """Whether years begin here after quarters, or the reverse, which ends every band."""
    before = columns[-1].period if columns else None
    return bool(
        period and before and period.span.length != before.span.length and period.span.last < before.span.last
    )


def _column(at: int, name: str, own: Heading, band: Heading, of_table: Heading) -> Column | None:
    period, date = own.period, own.date
    quarters = band.quarters if own.quarters is None else own.quarters
    day = own.day or band.day or of_table.day
    if TRAILING in (quarters, of_table.quarters):
        return None
    if period and period.span.length == 4 and not date:
        year = period.span.first // 4
        is_whole_day = bool(day and re.search(r"\d", day))
        if is_whole_day and not period.year_kind:
            period, date = None, f"{day} {year}"
        elif (own.day and not is_whole_day and quarters != 4) or quarters not in (None, 4):
            return None
    if own.part and not period:
        quarters = 1 if "q" in own.part else 2 if "h" in own.part else 4
    elif quarters is None and not period:
        quarters = of_table.quarters
    if period and (period.span.length > 1 or quarters in (1, 4)):
        quarters = None
    is_estimate = (own.period and own.period.is_estimate) or (own.mark or band.mark) == "estimate"
    mark: Mark | None = own.mark if own.mark == "actual" else "estimate" if is_estimate else None
    is_adjusted = bool(band.is_adjusted if own.is_adjusted is None else own.is_adjusted)
    return Column(at, name, period, date, quarters, mark, is_adjusted)
