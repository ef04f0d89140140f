"""Finding the tables that have periods across their top. A sheet may stack several."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from pipelines.readers.tables.cells import HEADER_SEARCH_ROWS, MonthCell, NumberedRow
from pipelines.readers.tables.headers import column_names, is_period_heading, match_columns
from pipelines.readers.tables.keywords import parse_label
from pipelines.readers.tables.names import Names
from pipelines.readers.tables.periods import find_period
from pipelines.readers.tables.units import split_unit
from warehouse.records.entered import MarketFigure, Record, VendorFigure

_PART_OF_A_YEAR = re.compile(r"q[1-4]|[1-4]q|h[12]|[12]h", re.IGNORECASE)
_DATE_ROWS = ("period_end", "published_on")
_LABEL_COLUMNS = 10
_LIKELY_TYPO = 0.75


@dataclass(frozen=True)
class WideHeader:
    number: int
    model: type[Record]
    headings: Sequence[str]
    columns: dict[str, int]
    periods: dict[int, str]
    """By position."""


class WideBlock(NamedTuple):
    header: WideHeader
    titles: list[NumberedRow]
    body: list[NumberedRow]


def find_wide_header(rows: Sequence[NumberedRow], index: int, names: Names) -> WideHeader | None:
    """This row as a header, if it has periods across it and labels down its left."""
    number, cells = rows[index]
    below = [row for _, row in rows[index + 1 : index + HEADER_SEARCH_ROWS]]
    periods = _periods(cells, rows[index - 1][1] if index else [])
    if not periods or not below:
        return None
    is_market = "market" in match_columns(MarketFigure, cells).columns
    model: type[Record] = MarketFigure if is_market else VendorFigure
    columns = {
        name: at
        for name, at in match_columns(model, cells).columns.items()
        if at not in periods and not re.search("period|year|value", name)
    }
    if not is_market and "metric" not in columns:
        at = _label_column(below, min(periods), names)
        if at is None or (_is_metric(cells[at], names) and all(map(str.isdecimal, periods.values()))):
            return None
        # A title may hold a date too, but then the real header comes before any metric does.
        lead_in = takewhile(lambda row: not _names_a_metric(row, names), below)
        if any(_has_own_periods(row, names) for row in lead_in):
            return None
        columns = {name: position for name, position in columns.items() if position != at} | {"metric": at}
    return WideHeader(number, model, cells, columns, periods)


def blocks(rows: list[NumberedRow], index: int, header: WideHeader, names: Names) -> Iterator[WideBlock]:
    """The table under this header, and each that follows with periods of its own."""
    titles = rows[:index]
    for at in range(index + 1, len(rows)):
        if _has_own_periods(rows[at][1], names) and (following := find_wide_header(rows, at, names)):
            start = at
            while start > index + 1 and _is_title(rows[start - 1][1], rows[at][1], names):
                start -= 1
            yield WideBlock(header, titles, rows[index + 1 : start])
            header, titles, index = following, rows[start:at] or titles, at
    yield WideBlock(header, titles, rows[index + 1 :])


def _has_own_periods(cells: list[str], names: Names) -> bool:
    """A row of dates under "Period end" has not, and nor has a metric whose values look like years."""
    label = next(filter(None, cells))
    if column_names(VendorFigure).find(label.rstrip(":")) in _DATE_ROWS:
        return False
    if _names_a_metric(cells, names):
        return False
    headings = [
        cell for cell in cells if cell and (_PART_OF_A_YEAR.fullmatch(cell) or is_period_heading(cell))
    ]
    if all(cell.replace(".", "").isdecimal() for cell in headings):
        return len(headings) > 1 and len(headings) >= sum(map(bool, cells)) - 1
    return len(headings) * 2 >= sum(map(bool, cells)) or len(headings) > 1


def _is_title(cells: list[str], header: list[str], names: Names) -> bool:
    filled = [cell for cell in cells if cell]
    if (
        any(map(_PART_OF_A_YEAR.fullmatch, header))
        and all(map(find_period, filled[1:]))
        and not _is_metric(filled[0], names)
    ):
        return True
    return len(filled) == 1 and not filled[0].casefold().startswith(("source", "note"))


def _periods(cells: list[str], above: list[str]) -> dict[int, str]:
    """A bare `Q1` takes its year from the row above, where one heading may span several columns."""
    periods, year = {}, ""
    for at, cell in enumerate(cells):
        year = above[at] if at < len(above) and above[at] else year
        if _PART_OF_A_YEAR.fullmatch(cell) or cell.upper() in ("FY", "YEAR"):
            if find_period(heading := f"{cell} {year}"):
                periods[at] = heading
        elif cell and is_period_heading(cell):
            periods[at] = cell[:7] if type(cell) is MonthCell else cell
    return periods


def _names_a_metric(cells: list[str], names: Names) -> bool:
    return any(_is_metric(cell, names) for cell in cells[:_LABEL_COLUMNS] if cell[:1].isalpha())


def _is_metric(label: str, names: Names) -> bool:
    try:
        return bool(label and parse_label(names, label))
    except ValueError:
        return False


def _label_column(rows: list[list[str]], before: int, names: Names) -> int | None:
    def metrics_in(at: int) -> int:
        labels = (row[at] for row in rows if at < len(row) and row[at])
        return sum(
            _is_metric(label, names) or bool(names.metrics.nearest(split_unit(label)[0], _LIKELY_TYPO))
            for label in labels
        )

    best = max(range(min(before, _LABEL_COLUMNS)), key=metrics_in, default=None)
    return best if best is not None and metrics_in(best) else None
