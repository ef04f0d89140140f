"""A wide table's lines and their figures, and the account of what is left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

from pipelines.readers.tables.findings import Place, quoted
from pipelines.readers.tables.keywords import Label, keywords
from pipelines.readers.tables.numbers import Amount
from pipelines.readers.tables.units import NO_UNIT, Unit
from pipelines.readers.tables.wide.columns import Column
from warehouse.figures.wording import listed
from warehouse.records.entered import VendorFigure
from warehouse.records.periods import Span

_NAMED = 6


class Why(Enum):
    """Why something is left out, in the order of the summary."""

    UNLIKE_THE_FILINGS = "not the filed line of that name (non-GAAP, or a part of it)"
    WRONG_RATE = "rates that the filed amounts do not give"
    CONFLICTING = "given twice with different values (read one sheet with --sheet)"
    UNCALCULATED = "formulas saved without their results (let the workbook calculate, and save it)"
    OTHER_COMPANY = "another company's"
    SIDE_SHEET = "another case or version (read it with --sheet)"
    HIDDEN = "hidden"
    IN_A_SECTION = "something else in its section"
    TAGGED = "called guidance or an estimate, in a column that is not headed basis"
    NEGATIVE = "negative, so a change or a cost"
    REPEATED = "a name that another line has too"
    WRONG_SORT = "an amount where a rate belongs, or the reverse"
    EMPTY_TOTAL = "worked out from empty cells"
    NOT_A_NUMBER = "errors and text"
    NO_PERIOD = "columns with no usable period"
    NOTE = "notes beside figures that were taken"
    UNSETTLED = "its vendor, unit or periods are not settled"
    SKIPPED = "skipped by you"
    UNKNOWN = "not in the catalog"


@dataclass(eq=False)
class Line:
    place: Place
    key: str
    """Names the line in the next file of the same shape too."""
    label: str
    cells: list[str]
    named: dict[str, str]
    """Its cells in columns such as Source."""
    meaning: Label = Label(None)  # noqa: RUF009
    vendor: str | None = None
    unit: Unit = NO_UNIT
    """What its table or section says."""
    section: str = ""
    above: "Line | None" = None
    """For `y/y`, the line that it is the growth of."""
    notes: dict[int, str] = field(default_factory=dict)
    """Words among or beside its figures, outside columns such as Source, by position."""
    forecast_note: str | None = None
    """Words on its row by which any of its figures may be no actual."""
    needs_proof: bool = False
    is_mapped: bool = False
    """The user said what it is."""
    why: Why | None = None
    entries: list["Entry"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{quoted(self.label)} (row {self.place.row})"

    @property
    def is_spelt_out(self) -> bool:
        """Its own columns say what sort of number it is, as in a table of one figure a row."""
        return "of" in self.named or self.named.get("measure", "level").casefold() != "level"

    @property
    def is_level(self) -> bool:
        return not self.is_spelt_out and self.meaning.measure is None


@dataclass(eq=False)
class Entry:
    """One line's figure in one column."""

    line: Line
    column: Column
    cell: str
    amount: Amount
    unit: Unit
    """As far as the cell, its line or its column says."""
    span: Span | None = None
    is_estimate: bool = False
    agrees: bool | None = None
    """With the known figure, if there is one."""

    @property
    def basis(self) -> str | None:
        return self.line.named.get("basis") or self.column.stated.get("basis")

    @property
    def is_stated_forecast(self) -> bool:
        return keywords(VendorFigure, "basis").find(self.basis or "") in ("guidance", "estimate")

    @property
    def is_money(self) -> bool:
        return not self.line.is_spelt_out and not self.unit.is_rate


def column_letter(at: int) -> str:
    return (column_letter(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)


def some_of(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    rest = len(distinct) - _NAMED
    return listed([*distinct[:_NAMED], f"{rest:,} more"] if rest > 1 else distinct)


class LeftOut:
    """One file's summary of what was not read."""

    def __init__(self) -> None:
        self._names: dict[Why, dict[str | None, list[str]]] = {}

    def add(self, why: Why, sheet: str | None, name: str) -> None:
        self._names.setdefault(why, {}).setdefault(sheet, []).append(name)

    def line(self, line: Line, why: Why) -> None:
        line.why, line.entries = why, []
        self.add(why, line.place.sheet, quoted(line.label) if why is Why.UNKNOWN else line.name)

    def entries(self, entries: Iterable[Entry], why: Why) -> None:
        for entry in list(entries):
            entry.line.entries.remove(entry)
            self.cell(entry.line, entry.column, why)

    def cell(self, line: Line, column: Column, why: Why) -> None:
        self.add(why, line.place.sheet, f"{column_letter(column.at)}{line.place.row}")

    def notes(self, line: Line, columns: Iterable[Column]) -> None:
        """Those under a period are told as cells that hold no number."""
        for at in sorted(line.notes.keys() - {column.at for column in columns}):
            said = f"{quoted(line.notes[at])} ({column_letter(at)}{line.place.row})"
            self.add(Why.NOTE, line.place.sheet, said)

    def has(self, why: Why) -> bool:
        return why in self._names

    def extend(self, other: "LeftOut") -> None:
        for why, by_sheet in other._names.items():
            for sheet, names in by_sheet.items():
                self._names.setdefault(why, {}).setdefault(sheet, []).extend(names)

    def summary(self) -> str:
        sheets = {sheet for by_sheet in self._names.values() for sheet in by_sheet if sheet}
        parts = []
        for why in filter(self._names.__contains__, Why):
            names = (
                f"{name} of {quoted(sheet)}" if sheet and len(sheets) > 1 else name
                for sheet, of_sheet in self._names[why].items()
                for name in of_sheet
            )
            parts.append(f"{why.value[0].upper()}{why.value[1:]}: {some_of(names)}.")
        return " ".join(parts)
