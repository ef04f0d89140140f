"""A line's cells as figures, less those that are errors, empty totals or not what their label says."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate

from pipelines.readers.tables.cells import UNCALCULATED, Cell, NumberCell, is_blank, without_footnote
from pipelines.readers.tables.findings import Problem
from pipelines.readers.tables.notation import AmbiguousError, Notation, UndecidedError
from pipelines.readers.tables.numbers import Amount, parse_amount
from pipelines.readers.tables.units import NO_UNIT, Unit, find_unit
from pipelines.readers.tables.wide.columns import Column
from pipelines.readers.tables.wide.labels import HAS_AN_ADJUSTED_TWIN, NOT_REVENUE, is_bare
from pipelines.readers.tables.wide.lines import Entry, LeftOut, Line, Why
from pipelines.readers.tables.wide.table import WideTable
from warehouse.catalog import Catalog
from warehouse.records.periods import Span

_ADDED_BACK = re.compile(
    r"depreciation|amorti[sz]ation|\bd ?& ?a\b|\bsbc\b|(?:stock|share)[- ]based", re.IGNORECASE
)
_OPERATING_CASH = re.compile(
    r"\b(?:cffo|cfo|ocf)\b|operating (?:activities|cash)|cash.* from operations", re.IGNORECASE
)
_OF_A_BALANCE_SHEET = re.compile(
    r"^(?:total )?(?:current )?(?:assets|liabilities)$|equity$|^cash\b(?!.*(?:flow|from|provided))",
    re.IGNORECASE,
)
_MOST_PARTS = 8
_CELLS_THAT_SHOW_NOTATION = 8


def _bare_cell(cell: str) -> str:
    return cell if isinstance(cell, Cell) else without_footnote(cell)


def note_notation(table: WideTable, notation: Notation) -> None:
    """Any line's numbers may show how the file writes them."""
    for line in table.lines:
        for column in table.columns[: _CELLS_THAT_SHOW_NOTATION if line.why else None]:
            cell = line.cells[column.at]
            if cell and type(cell) is not NumberCell:
                with suppress(ValueError, UndecidedError):
                    parse_amount(_bare_cell(cell), notation)


class Sifter:
    def __init__(self, catalog: Catalog, notation: Notation, left_out: LeftOut) -> None:
        self._catalog, self._notation, self._left_out = catalog, notation, left_out

    def read_figures(self, table: WideTable) -> None:
        self._mark_cash_flows(table.lines)
        self._mark_parts_of_other_totals(table)
        for line in table.lines:
            if why := line.why or (line.above and line.above.why is Why.IN_A_SECTION and Why.IN_A_SECTION):
                self._left_out.line(line, why)
                continue
            for column in table.columns:
                self._read_cell(table, line, column)
            if line.meaning.metric and not line.is_spelt_out:
                self._sift(line)

    def _read_cell(self, table: WideTable, line: Line, column: Column) -> None:
        cell = _bare_cell(line.cells[column.at])
        if is_blank(cell):
            return
        try:
            amount = parse_amount(cell, self._notation)
        except AmbiguousError as error:
            table.problems.append(Problem(line.place, str(error), column.name, cell))
        except ValueError:
            why = Why.UNCALCULATED if cell == UNCALCULATED else Why.NOT_A_NUMBER
            self._left_out.cell(line, column, why)
        else:
            line.entries.append(Entry(line, column, cell, amount, _unit(line, column, amount)))

    def _sift(self, line: Line) -> None:
        left_out, metric = self._left_out, self._catalog.metrics[line.meaning.metric or ""]
        is_money = [
            not entry.unit.is_rate and (entry.unit != NO_UNIT or abs(entry.amount.value) > 100)
            for entry in line.entries
        ]
        if line.meaning.measure == "margin" and any(is_money):
            line.meaning = line.meaning._replace(measure=None)
        left_out.entries(
            (entry for entry in line.entries if _is_empty(entry, bool(metric.concepts))), Why.EMPTY_TOTAL
        )
        wrong = [entry for entry in line.entries if not _is_of_its_sort(entry)]
        if wrong and len(wrong) == len(line.entries):
            left_out.line(line, Why.WRONG_SORT)
            return
        left_out.entries(wrong, Why.WRONG_SORT)
        if metric_is_twinned(line):
            left_out.entries((entry for entry in line.entries if entry.column.is_adjusted), Why.IN_A_SECTION)
        if line.is_level and not metric.signed:
            negative = [entry for entry in line.entries if entry.amount.value < 0]
            if negative and (metric.kind == "balance" or len(negative) * 5 >= len(line.entries)):
                left_out.line(line, Why.NEGATIVE)
            else:
                left_out.entries(negative, Why.NEGATIVE)

    def _mark_cash_flows(self, lines: Sequence[Line]) -> None:
        """Between depreciation and operating cash flow, "Inventory" is its change, even with no heading."""
        since: list[Line] | None = None
        for line in lines:
            if _OPERATING_CASH.search(line.label):
                for inside in since or ():
                    metric = self._catalog.metrics.get(inside.meaning.metric or "")
                    if metric and metric.kind == "balance" and not inside.is_mapped:
                        inside.why = inside.why or Why.IN_A_SECTION
                since = None
            elif _OF_A_BALANCE_SHEET.search(line.label):
                since = None
            elif since is not None:
                since.append(line)
            elif _ADDED_BACK.search(line.label):
                since = []

    def _mark_parts_of_other_totals(self, table: WideTable) -> None:
        """With no heading, "Product" and "Service" are costs if they add up to the cost beside them."""
        lines = table.lines
        bare = {
            index
            for index, line in enumerate(lines)
            if not line.why and not line.is_mapped and is_bare(line.label, line.meaning)
        }
        near = {index + step for index in bare for step in range(-_MOST_PARTS, _MOST_PARTS + 1)}
        for index, total in enumerate(lines):
            if index in near and NOT_REVENUE.search(total.label):
                below = range(index + 1, min(len(lines), index + 1 + _MOST_PARTS))
                above = range(index - 1, max(-1, index - 1 - _MOST_PARTS), -1)
                for side in (below, above):
                    count = self._parts_that_add_up(total, [lines[at] for at in side], table.columns)
                    for at in bare.intersection(side[:count]):
                        lines[at].why = Why.IN_A_SECTION

    def _parts_that_add_up(self, total: Line, others: Sequence[Line], columns: Sequence[Column]) -> int:
        counts = []
        for column in [column for column in columns if self._number(total, column)][:3]:
            whole = self._number(total, column)
            sums = accumulate(self._number(line, column) for line in others)
            counts.append(
                next(
                    (count for count, part in enumerate(sums, 1) if abs(part - whole) <= abs(whole) / 500), 0
                )
            )
        return min(counts, default=0)

    def _number(self, line: Line, column: Column) -> Decimal:
        """Zero for a rate, which may stand between the parts."""
        try:
            amount = parse_amount(_bare_cell(line.cells[column.at]), self._notation)
        except ValueError:
            return Decimal(0)
        return Decimal(0) if amount.unit.is_rate else amount.value

    def drop_idle_totals(self, lines: Sequence[Line]) -> None:
        """A year that adds up only some of its quarters, and a profit with no cost taken off."""
        levels = [line for line in lines if line.is_level and line.entries]
        revenue = {
            entry.column: entry.amount
            for line in levels
            if line.meaning.metric == "revenue"
            for entry in line.entries
        }
        for line in levels:
            idle = []
            if (line.meaning.metric or "").endswith("gross_profit"):
                idle += [entry for entry in line.entries if revenue.get(entry.column) == entry.amount]
            self._left_out.entries(idle, Why.EMPTY_TOTAL)
            if self._catalog.metrics[line.meaning.metric or ""].kind != "balance":
                values = {entry.span: entry.amount.value for entry in line.entries}
                partial = (
                    entry for entry in line.entries if not entry.agrees and _is_a_partial_sum(entry, values)
                )
                self._left_out.entries(partial, Why.EMPTY_TOTAL)


def metric_is_twinned(line: Line) -> bool:
    return line.meaning.metric in HAS_AN_ADJUSTED_TWIN and not line.is_mapped


def _unit(line: Line, column: Column, amount: Amount) -> Unit:
    unit = amount.unit
    for words in filter(None, map(line.named.get, ("unit", "currency", "scale"))):
        unit = unit.or_else(find_unit(words) or NO_UNIT)
    unit = unit.or_else(line.meaning.unit)
    # A unit for a whole period is only a default: it does not reach a line of rates.
    if line.meaning.measure in (None, "run_rate"):
        for words in filter(None, map(column.stated.get, ("unit", "currency"))):
            unit = unit.or_else(find_unit(words) or NO_UNIT)
    return unit


def _is_empty(entry: Entry, is_filed: bool) -> bool:
    """A formula over empty cells gives 0, a margin of 100% or a fall of 100%. No filed total is ever 0."""
    value, is_formula = entry.amount.value, getattr(entry.cell, "is_round_formula", False)
    if entry.line.is_level:
        return value == 0 and (is_formula or is_filed)
    is_margin = entry.line.meaning.measure == "margin"
    return (value <= -100 and entry.unit.is_rate) or (is_formula and (value == 0 or is_margin))


def _is_of_its_sort(entry: Entry) -> bool:
    line, measure = entry.line, entry.line.meaning.measure
    if measure in (None, "run_rate"):
        return entry.unit.base not in ("percent", "multiple", "rank", "ports")
    if entry.unit.is_rate:
        # Under "Margin %", 0.75 may be three quarters.
        return entry.amount.unit.is_rate or any(abs(other.amount.value) > 1 for other in line.entries)
    return measure in ("yoy", "qoq") and entry.unit != NO_UNIT


def _is_a_partial_sum(entry: Entry, values: dict[Span | None, Decimal]) -> bool:
    quarters = [values.get(Span.single(quarter)) for quarter in entry.span.quarters] if entry.span else []
    given = [value for value in quarters if value]
    return 0 < len(given) < len(quarters) and abs(sum(given) - entry.amount.value) <= entry.amount.value / 500
