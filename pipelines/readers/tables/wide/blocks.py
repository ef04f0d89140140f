"""Finding the tables that have periods across their top. A sheet may stack several."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pipelines.readers.tables.cells import HEADER_SEARCH_ROWS, NumberCell, NumberedRow
from pipelines.readers.tables.headers import column_names, match_columns
from pipelines.readers.tables.units import find_unit
from pipelines.readers.tables.wide.columns import Column, read_columns
from pipelines.readers.tables.wide.headings import NOTHING, is_like_a_year, read_heading
from pipelines.readers.tables.wide.labels import Labels, is_figure
from warehouse.records.entered import MarketFigure, Record, VendorFigure

_OTHER_DATES = re.compile(
    r"fil(?:ed|ing)|publi|report(?:ed|ing)? (?:date|on)|earnings|release|announce|updated|\bcall\b|price"
    r"|start|begin|\bfrom\b",
    re.IGNORECASE,
)
_MOST_HEADING_ROWS = 6
_YEAR_STEPS = (-1, 0, 1, 5)


@dataclass(frozen=True)
class Block:
    number: int
    """Of the row that holds most of its periods."""
    model: type[Record]
    headings: list[str]
    fields: dict[str, int]
    """Columns such as Vendor and Source, by position."""
    label_at: int | None
    columns: list[Column]
    titles: list[NumberedRow]
    heading_rows: list[NumberedRow]
    body: list[NumberedRow]

    @property
    def first(self) -> int:
        return self.columns[0].at


def find_blocks(rows: list[NumberedRow], sheet_name: str, labels: Labels) -> Iterator[Block]:
    runs: list[range] = []
    for start in _starts(rows, labels):
        floor = runs[-1].stop if runs else 0
        if start >= floor:
            runs.append(_heading_run(rows, start, floor, labels))
    floor, waiting = 0, list[NumberedRow]()
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        end = following.start if following else len(rows)
        while following and end > run.stop and _is_title(rows[end - 1][1]):
            end -= 1
        titles = [*waiting, *rows[floor : run.start]]
        block = _block(titles, rows[run.start : run.stop], rows[run.stop : end], sheet_name, labels)
        # What only looked like a table, such as a dated title, is part of the next one's titles.
        floor, waiting = end, [] if block else [*titles, *rows[run.start : end]][-HEADER_SEARCH_ROWS:]
        if block:
            yield block


def _starts(rows: Sequence[NumberedRow], labels: Labels) -> list[int]:
    starts: list[int] = []
    for index, (_, cells) in enumerate(rows):
        if _heads_a_table(cells, labels, is_first=not starts):
            starts.append(index)
    return starts


def _times(cells: list[str]) -> list[int]:
    """The first column is for labels, unless a heading puts those elsewhere."""
    times = [at for at, cell in enumerate(cells) if cell and read_heading(cell).is_time]
    if times[:1] != [0]:
        return times
    named = {*match_columns(VendorFigure, cells).columns, *match_columns(MarketFigure, cells).columns}
    return times if named & {"metric", "market"} else times[1:]


def _heads_a_table(cells: list[str], labels: Labels, *, is_first: bool) -> bool:
    numbers = sum(
        type(cell) is NumberCell and not (cell.startswith(("19", "20")) or cell.as_period) for cell in cells
    )
    if numbers * 2 > len(cells) or not (times := _times(cells)):
        return False
    corner = [cell for cell in cells[: times[0]] if cell]
    figures = sum(map(is_figure, cells)) - sum(is_figure(cells[at]) for at in times)
    field = column_names(VendorFigure).find(corner[0].rstrip(":")) if corner else None
    is_dates = all(read_heading(cells[at]).date for at in times)
    if figures >= len(times) or (is_dates and _OTHER_DATES.search(" ".join(corner))):
        return False
    if field in ("source", "note") or (field == "period_end" and not is_first):
        return False
    is_plain_corner = not corner or bool(field) or find_unit(corner[0]) is not None
    if all(is_like_a_year(cells[at]) and not getattr(cells[at], "as_period", None) for at in times):
        # A line's figures may look like years.
        in_steps = all(int(cells[b][:4]) - int(cells[a][:4]) in _YEAR_STEPS for a, b in pairwise(times))
        is_years = (
            is_plain_corner if len(times) == 1 else in_steps or (is_first and not figures) or not corner
        )
        return is_years and not any(map(labels.is_known, corner))
    return len(times) > 1 or is_plain_corner or (is_first and not any(map(labels.is_known, corner[1:])))


def _heading_run(rows: Sequence[NumberedRow], start: int, floor: int, labels: Labels) -> range:
    first, last = start, start
    while first > floor and start - first < _MOST_HEADING_ROWS and _is_heading(rows[first - 1][1], labels):
        first -= 1
    while (
        last + 1 < len(rows) and last - start < _MOST_HEADING_ROWS and _is_heading(rows[last + 1][1], labels)
    ):
        last += 1
    return range(first, last + 1)


def _is_heading(cells: list[str], labels: Labels) -> bool:
    """A further row of headings: dates, years, "Estimate", "Six months ended"."""
    filled = [(at, cell) for at, cell in enumerate(cells) if cell]
    label = filled[0][1]
    others = [cell for at, cell in filled if at and (at > filled[0][0] or read_heading(cell) != NOTHING)]
    if re.search(r"\b(quarter|qtr)\b", label, re.I) and others and set(others) <= set("1234"):
        return True
    known = [heading for heading in map(read_heading, others) if heading != NOTHING]
    if not known or len(known) * 2 < len(others) or _OTHER_DATES.search(label):
        return False
    # A short line may have as many notes, such as "my estimate", as figures.
    if labels.is_known(label) and any(is_figure(cell) and read_heading(cell) == NOTHING for cell in others):
        return False
    if all(heading.is_foreign for heading in known) and len(filled) == 1 and filled[0][0] < 3:
        return False
    if all(map(is_like_a_year, others)):
        return _heads_a_table(cells, labels, is_first=False) or label == others[0]
    return len(filled) > 1 or filled[0][0] > 1 or not known[0].is_adjusted


def is_worded(cells: list[str]) -> bool:
    """A row above the table that has figures, such as "Market cap ($B)", speaks only of those."""
    return not any(is_figure(cell) and not is_like_a_year(cell) and not find_unit(cell) for cell in cells)


def _is_title(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(filled) == 1 and not filled[0].casefold().startswith(("source", "note"))


def _block(
    titles: list[NumberedRow],
    run: list[NumberedRow],
    body: list[NumberedRow],
    sheet_name: str,
    labels: Labels,
) -> Block | None:
    number, main = max(reversed(run), key=lambda row: len(_times(row[1])))
    first, most = _times(main)[0], len(_times(main))
    # A lone date beside several periods is a title's, such as the day of the last update.
    strays = [row for row in run if most > 1 and _is_lone_date(row[1])]
    run = [row for row in run if row not in strays]
    first = min([first, *(_times(cells)[0] for _, cells in run if len(_times(cells)) > 1)])
    dated = [cells for _, cells in body if _names_period_ends(cells)]
    words = [" ".join(cells) for _, cells in reversed(titles) if is_worded(cells)]
    columns = read_columns([*(cells for _, cells in run), *dated[:1]], first, [*words, sheet_name])
    if not columns or not any(
        column.at < len(cells) and cells[column.at] for _, cells in body for column in columns
    ):
        return None
    model: type[Record] = (
        MarketFigure if "market" in match_columns(MarketFigure, main).columns else VendorFigure
    )
    taken = {column.at for column in columns}
    fields = {
        name: at
        for name, at in match_columns(model, main).columns.items()
        if at not in taken and not re.search("period|year|value", name)
    }
    label_at = fields.pop("metric", None)
    if model is VendorFigure and label_at is None:
        label_at = _label_column(body, first, fields, labels)
        if label_at is None and "vendor" not in fields:
            return None
        fields = {name: at for name, at in fields.items() if at != label_at}
    lines = [row for row in body if row[1] not in dated] if dated else body
    columns = _before_a_neighbour(columns, lines, fields, labels)
    return Block(number, model, main, fields, label_at, columns, [*titles, *strays], run, lines)


def _is_lone_date(cells: list[str]) -> bool:
    times = _times(cells)
    if len(times) != 1 or _names_period_ends(cells):
        return False
    heading = read_heading(cells[times[0]])
    return bool(heading.date) and heading.quarters is None


def _names_period_ends(cells: list[str]) -> bool:
    return column_names(VendorFigure).find(next(filter(None, cells))[:40].rstrip(":")) == "period_end"


def _label_column(body: list[NumberedRow], before: int, fields: dict[str, int], labels: Labels) -> int | None:
    """The one with most metrics; failing that, the one with most words that has no other job."""

    def fit(at: int) -> tuple[int, int]:
        words = [cells[at] for _, cells in body if at < len(cells) and not is_figure(cells[at]) and cells[at]]
        return sum(map(labels.is_known, words)), 0 if at in fields.values() else len(words)

    best = max(range(before), key=fit, default=None)
    return best if best is not None and any(fit(best)) else None


def _before_a_neighbour(
    columns: list[Column], body: list[NumberedRow], fields: dict[str, int], labels: Labels
) -> list[Column]:
    """Periods to the right of a second column of labels belong to another table."""
    for index, (left, right) in enumerate(pairwise(columns), start=1):
        between = [at for at in range(left.at + 1, right.at) if at not in fields.values()]
        words = (cells[at] for at in between for _, cells in body if at < len(cells) and cells[at])
        if any(not is_figure(cell) and labels.is_known(cell) for cell in words):
            return columns[:index]
    return columns
