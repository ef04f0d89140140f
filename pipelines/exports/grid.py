"""A sheet with periods across and a row for each line. A cell's place follows from its row and period."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Literal

from xlsxwriter.utility import xl_rowcol_to_cell

from pipelines.exports.sheets import Cell, Input
from pipelines.exports.terms import Term, added, term
from warehouse.records.periods import Span

FIRST_YEAR = 2024
"""Fixed, so that no new figure moves a column."""
UNKNOWN = "n/a"
AMOUNT, PERCENT, GROWTH = "#,##0;-#,##0;0", "0.0%", "0%"
_GROWTH = {4: "Growth on the year", 1: "Growth on the quarter"}
RowStyle = Literal["section", "total", "line", "detail", "check"]
Period = Span | int
"""A number is a calendar quarter."""


def year_span(year: int) -> Span:
    return Span(4 * year, 4 * year + 3)


def quarters_and_years(last_quarter: int) -> list[Span]:
    """Each year follows its quarters, so that a longer outlook only adds columns."""
    years = map(year_span, range(FIRST_YEAR, last_quarter // 4 + 1))
    return [period for year in years for period in (*map(Span.single, year.quarters), year)]


def _span(period: Period) -> Span:
    return Span.single(period) if isinstance(period, int) else period


@dataclass
class GridRow:
    index: int
    label: str
    style: RowStyle
    number_format: str
    cells: dict[Span, Cell] = field(default_factory=dict)
    terms: dict[Span, Term] = field(default_factory=dict)
    invited: set[Span] = field(default_factory=set)
    """The formulas that are there to be typed over."""
    unreported: set[int] = field(default_factory=set)
    """The quarters in which it is not reported, whatever their column's mark."""

    @property
    def is_shown(self) -> bool:
        """A row that holds nothing is hidden, and keeps its place."""
        return bool(self.cells) or self.style == "section"


@dataclass(eq=False)
class Grid:
    name: str
    title: str
    periods: Sequence[Span]
    last_actual: int
    subtitle: str = "US$ millions, by calendar quarter and year"
    notes: list[str] = field(default_factory=list)
    is_printed: bool = True
    heading_row: int = 2
    """The periods are here, and their marks on the next row."""
    rows: dict[Hashable, GridRow] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.columns = {period: position for position, period in enumerate(self.periods, start=1)}
        self.quarters = [period.first for period in self.periods if period.length == 1]
        self.years = [period for period in self.periods if period.length == 4]
        self.prefix = f"'{self.name}'!"

    @property
    def next_row(self) -> int:
        return self.heading_row + 2 + len(self.rows)

    def mark(self, period: Span) -> str:
        return "A" if period.last <= self.last_actual else "E"

    def add(self, key: Hashable, label: str, style: RowStyle = "line", number_format: str = AMOUNT) -> None:
        if key not in self.rows:
            self.rows[key] = GridRow(self.next_row, label, style, number_format)

    def add_section(self, label: str) -> None:
        self.add(label, label, "section")

    def add_slots(self, labels: Iterable[tuple[Hashable, str]], room: int) -> None:
        """Rows, and then spare ones, so that an addition moves nothing below it."""
        end = self.next_row + room
        for key, label in labels:
            self.add(key, label)
        while self.next_row < end:
            self.add(self.next_row, "")

    def set(self, key: Hashable, period: Period, cell: Cell) -> None:
        if _span(period) in self.columns:
            self.rows[key].cells[_span(period)] = cell

    def put(self, key: Hashable, period: Period, number: Term | Input) -> Term:
        """Gives a reference to the cell or, for a period with no column, the number itself."""
        row, span = self.rows[key], _span(period)
        self.set(key, span, number)
        if span in self.columns:
            number = Term(self.prefix + xl_rowcol_to_cell(row.index, self.columns[span]), number.value)
        row.terms[span] = number if isinstance(number, Term) else term(number.value)
        return row.terms[span]

    def invite(self, key: Hashable, period: Period, number: Term | Input) -> Term:
        """Puts a formula that is there to be typed over."""
        self.rows[key].invited.add(_span(period))
        return self.put(key, period, number)

    def get(self, key: Hashable, period: Period) -> Term | None:
        return self.rows[key].terms.get(_span(period)) if key in self.rows else None

    def add_up_years(self, key: Hashable) -> None:
        """A year with an unknown quarter is unknown."""
        for year in self.years:
            quarters = [self.get(key, quarter) for quarter in year.quarters]
            if all(quarters):
                self.put(key, year, added(filter(None, quarters)))

    def add_growth(self, of: Hashable) -> None:
        for back, label in _GROWTH.items():
            self.add((of, back), label, "detail", GROWTH)

    def put_growth(
        self,
        of: Hashable,
        *,
        on_the_quarter: bool = True,
        is_comparable: Callable[[int, int], bool] = lambda *_: True,
    ) -> None:
        """`is_comparable` says whether two quarters count the same things."""
        for back in (4, 1) if on_the_quarter else (4,):
            for period in (period for period in self.periods if period.length <= back):
                now, before = self.get(of, period), self.get(of, period.shifted(-back))
                if not (now and before and before.value > 0):
                    continue
                if all(is_comparable(quarter - back, quarter) for quarter in period.quarters):
                    self.put((of, back), period, _or_unknown(now / before - 1))
                else:
                    self.set((of, back), period, UNKNOWN)

    def put_ratios(self, key: Hashable, part: Hashable, whole: Hashable, until: float = inf) -> None:
        """In each period up to a quarter that has both, and no ratio yet."""
        for period in (period for period in self.periods if period.last <= until):
            above, below = self.get(part, period), self.get(whole, period)
            if above and below and below.value > 0 and not self.get(key, period):
                self.put(key, period, _or_unknown(above / below))


def _or_unknown(ratio: Term) -> Term:
    return Term(f'IFERROR({ratio.formula},"{UNKNOWN}")', ratio.value)
