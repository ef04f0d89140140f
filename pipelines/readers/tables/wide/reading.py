"""What a table leaves unsaid, settled by the one reading under which its figures are the vendor's own.

A reading is a vendor, a scale, and for each group of columns a way to place them in the fiscal calendar.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from pipelines.readers.tables.periods import fiscal_span
from pipelines.readers.tables.wide.columns import Column
from pipelines.readers.tables.wide.headings import YEAR_TO_DATE
from pipelines.readers.tables.wide.known import KnownFigures
from pipelines.readers.tables.wide.lines import Entry, Line
from warehouse.figures.figure import Interval
from warehouse.records.fields import SCALES
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span, last_day

T = TypeVar("T")
FACTORS: dict[str | None, int] = {
    None: 1,
    "thousand": SCALES["thousand"],
    "million": SCALES["million"],
    "billion": SCALES["billion"],
}
SOME_DIGITS, MANY_DIGITS = 4, 8
"""The digits that must match along one line: to choose among the usual readings, and for anything bolder."""
_CLEAR_LEAD = 3
_SLACK, _SLACK_IF_ROUNDED = 0.0005, 0.003
_Spans = dict[Column, Span]


def clear_winner(scores: Mapping[T, int], least: int) -> list[T]:
    """The one reading with enough matching digits and no near rival, or none."""
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    best, second, *_ = [*(scores[item] for item in ranked), 0, 0]
    return ranked[:1] if best >= least and (second < SOME_DIGITS or best >= _CLEAR_LEAD * second) else []


def matches(entry: Entry, factor: float, known: Interval, slack: float) -> bool:
    value = entry.amount.value
    digit = 10.0 ** int(value.as_tuple().exponent)
    # A sum of rounded parts may be one out in its last digit.
    rounding = digit if len(value.as_tuple().digits) >= SOME_DIGITS else digit / 2
    return abs(float(value) * factor - known.value) <= rounding * factor + known.width / 2 + slack * abs(
        known.value
    )


def _digits_in_common(entry: Entry, known: Interval) -> int:
    of_known = len(str(int(abs(known.value) / known.width))) if known.width else SOME_DIGITS
    return min(len(entry.amount.value.normalize().as_tuple().digits), of_known, SOME_DIGITS)


def slack_of(line: Line) -> float:
    """Some authors type $22.6 billion as 22,600."""
    is_rounded = len(line.entries) > 2 and all(entry.amount.value % 10 == 0 for entry in line.entries)
    return _SLACK_IF_ROUNDED if is_rounded else _SLACK


@dataclass
class Group:
    """Columns that are placed in one way, such as all the quarters that say neither FY nor CY."""

    columns: list[Column]
    usual: dict[str, _Spans]
    """By the words for each way."""
    unusual: dict[str, _Spans] = field(default_factory=dict)
    question: str | None = None
    """What to ask if nothing settles it."""

    @property
    def kind(self) -> Hashable:
        """What groups of one sheet share, where one settles another."""
        period = self.columns[0].period
        return period.year_kind if period else "dates"


class Trial:
    """One table's lines, tried as one vendor's."""

    def __init__(
        self,
        lines: Sequence[Line],
        columns: Sequence[Column],
        vendor: str,
        calendar: FiscalCalendar,
        known: KnownFigures,
        name: str,
    ) -> None:
        self._vendor, self._calendar, self._known, self._name = vendor, calendar, known, name
        self._lines = [line for line in lines if line.is_level and line.entries]
        self._columns = columns

    @cached_property
    def groups(self) -> list[Group]:
        named = grouped(
            (column for column in self._columns if column.period),
            lambda column: column.period and (column.period.span.length >= 4, column.period.year_kind or ""),
        )
        groups = [self._named_group(named[key]) for key in sorted(filter(None, named))]
        return [*groups, *self._dated_groups([column for column in self._columns if not column.period])]

    def scale_scores(self) -> dict[str | None, int]:
        """Only figures that give no scale of their own can tell."""
        return {
            scale: max(
                (
                    sum(
                        max(
                            self._digits(line, spans, scale, unscaled=True)
                            for spans in (*group.usual.values(), *group.unusual.values())
                        )
                        for group in self.groups
                    )
                    for line in self._lines
                ),
                default=0,
            )
            for scale in FACTORS
        }

    def score_as_stated(self) -> int:
        ways = [spans for group in self.groups for spans in group.usual.values()]
        return max((self._digits(line, spans, None) for line in self._lines for spans in ways), default=0)

    def choose(self, group: Group) -> str | None:
        """The way to place a group that the known figures bear out."""
        ways = group.usual | group.unusual
        scores = {
            way: max((self._digits(line, spans, None) for line in self._lines), default=0)
            for way, spans in ways.items()
        }
        usual = {way: scores[way] for way in group.usual}
        found = clear_winner(usual, SOME_DIGITS) or clear_winner(scores, MANY_DIGITS)
        return found[0] if found else None

    def _digits(self, line: Line, spans: _Spans, scale: str | None, *, unscaled: bool = False) -> int:
        digits, slack = 0, slack_of(line)
        for entry in line.entries:
            if entry.column in spans and not (unscaled and entry.unit.scale) and not entry.amount.qualifier:
                known = self._known.level(self._vendor, line.meaning.metric or "", spans[entry.column])
                own = entry.unit.scale or (scale if unscaled else line.unit.scale)
                if known and matches(entry, SCALES.get(own or "", 1), known, slack):
                    digits += _digits_in_common(entry, known)
        return digits

    def _named_group(self, columns: list[Column]) -> Group:
        period, to_fiscal = columns[0].period, self._calendar.to_fiscal(0)
        assert period
        shifts = {"fiscal periods": 0, "calendar periods": to_fiscal}
        shifts |= {"fiscal periods named a year early": 4, "fiscal periods named a year late": -4}
        usual = ["calendar periods" if period.year_kind == "CY" else "fiscal periods"]
        question = None
        try:
            fiscal_span(period._replace(span=Span.single(period.span.last)), self._calendar, self._name)
        except ValueError as error:
            usual.append("calendar periods")
            question = str(error)
        ways = {
            way: {column: _named_span(column, shift) for column in columns} for way, shift in shifts.items()
        }
        if dated := [column for column in columns if column.end]:
            fitting = [
                way
                for way in usual
                if 2 * sum(self.fits(column, ways[way][column]) for column in dated) >= len(dated)
            ]
            if len(fitting) == 1:
                return Group(columns, {fitting[0]: ways[fitting[0]]})
            question = f"its periods and their dates do not agree for {self._name}: {dated[0].name}"
        taken = {shifts[way] for way in usual}
        others = {shifts[way]: way for way in reversed(shifts) if shifts[way] not in taken}
        return Group(
            columns, {way: ways[way] for way in usual}, {way: ways[way] for way in others.values()}, question
        )

    def fits(self, column: Column, span: Span) -> bool:
        return bool(column.end) and self._calendar.quarter_ending(last_day(column.end or "")) == span.last

    def _dated_groups(self, columns: list[Column]) -> list[Group]:
        """A year's last day, with no quarter beside it, may end the quarter or the year."""
        ends = {
            column: self._calendar.quarter_ending(day)
            for column in columns
            if column.end and self._calendar.ends_a_quarter(day := last_day(column.end))
        }
        sure: _Spans = {}
        unsure: list[Column] = []
        order = list(ends)
        for index, (column, end) in enumerate(ends.items()):
            beside = ends[order[index - 1 if index else min(1, len(order) - 1)]]
            is_repeat = any(ends[other] == end for other in order[:index])
            # "Year ended" over quarterly dates may name the fiscal year, or the length of each column.
            if column.quarters == 4 and len({ends[other] % 4 for other in order if other.quarters == 4}) > 1:
                unsure.append(column)
            elif column.quarters is not None:
                sure[column] = _ending(end, column.quarters)
            elif end % 4 != 3 or len(order) == 1 or (abs(beside - end) in (1, 2) and not is_repeat):
                sure[column] = Span.single(end)
            else:
                unsure.append(column)
        groups = [Group(list(sure), {"": sure})] if sure else []
        if unsure:
            ways = {
                way: {column: _ending(ends[column], quarters) for column in unsure}
                for way, quarters in (("the ends of quarters", 1), ("the ends of years", 4))
            }
            question = 'this date may end a quarter or a year. Write "Quarter ended" or "Year ended" above it'
            groups.append(Group(unsure, ways, question=question))
        return groups


def _named_span(column: Column, shift: int) -> Span:
    assert column.period
    span = column.period.span.shifted(shift)
    return span if column.quarters is None else _ending(span.last, column.quarters)


def _ending(last: int, quarters: int) -> Span:
    return Span(last - (last % 4 if quarters == YEAR_TO_DATE else quarters - 1), last)
