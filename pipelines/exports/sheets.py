"""Sheets as plain data: rows of text, inputs and formulas, which can refer to each other's cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from pipelines.exports.terms import Ends, Term, TextFormula
from warehouse.figures.figure import Interval

END_NAMES = ("low", "mid", "high")


class Column(NamedTuple):
    heading: str
    width: float = 14
    number_format: str = "General"


class Input(NamedTuple):
    value: float
    limits: tuple[float, float] | None = None
    """With them, the cell takes only numbers between the two."""
    is_solved: bool = False
    """Whether the reconciliation set it."""


class LinkCell(NamedTuple):
    text: str | None
    url: str | None


Cell = str | Input | LinkCell | Term | TextFormula | None


def end_headings(pattern: str) -> list[str]:
    """`Base {}` gives `Base low`, `Base mid` and `Base high`."""
    return [(text := pattern.format(end))[0].upper() + text[1:] for end in END_NAMES]


def end_columns(pattern: str, number_format: str, width: float = 14) -> list[Column]:
    return [Column(heading, width, number_format) for heading in end_headings(pattern)]


@dataclass
class ModelSheet:
    name: str
    purpose: str
    columns: Sequence[Column]
    frozen_columns: int
    rows: list["SheetRow"] = field(default_factory=list)

    def add(self, cells: dict[str, Cell]) -> "SheetRow":
        row = SheetRow(self, len(self.rows) + 1, [None] * len(self.columns))
        self.rows.append(row)
        for heading, cell in cells.items():
            row.set(heading, cell)
        return row

    @property
    def prefix(self) -> str:
        return f"'{self.name}'!" if " " in self.name else f"{self.name}!"


@dataclass
class SheetRow:
    sheet: ModelSheet
    index: int
    cells: list[Cell]

    def set(self, heading: str, cell: Cell) -> str:
        """Gives the cell's address."""
        position = [column.heading for column in self.sheet.columns].index(heading)
        self.cells[position] = cell
        return f"{self.sheet.prefix}{xl_rowcol_to_cell(self.index, position)}"

    def put(self, heading: str, number: Term | Input) -> Term:
        """Gives a reference to the cell, for other formulas."""
        return Term(self.set(heading, number), number.value)

    def put_ends(self, pattern: str, ends: Sequence[Term | Input]) -> Ends:
        return Ends(*map(self.put, end_headings(pattern), ends))

    def put_inputs(
        self,
        pattern: str,
        interval: Interval,
        limits: tuple[float, float] | None = None,
        *,
        is_solved: bool = False,
    ) -> Ends:
        ends = interval.low, interval.value, interval.high
        return self.put_ends(pattern, [Input(end, limits, is_solved) for end in ends])
