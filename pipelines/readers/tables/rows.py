"""A row of named cells to a record, or to every problem with it. Files and forms both come through here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from pydantic import ValidationError

from pipelines.readers.tables.cells import is_blank
from pipelines.readers.tables.fields import ColumnParsers, Parser, spreadsheet_fault, text
from pipelines.readers.tables.figures import Faults, FigureCompleter
from pipelines.readers.tables.findings import Candidate, Place, Problem
from pipelines.readers.tables.headers import missing_fields
from pipelines.readers.tables.names import Names
from pipelines.readers.tables.notation import DateOrder, DecimalMark, Notation, UndecidedError
from pipelines.readers.tables.units import NO_UNIT, Unit
from pipelines.readers.tables.wide.known import KnownFigures
from warehouse.catalog import Catalog
from warehouse.records.entered import MarketFigure, Record, VendorFigure
from warehouse.records.estimates import OWN_SET, Estimate
from warehouse.records.fiscal import FiscalCalendar

_MOST_REMEMBERED = 20_000
_UNSEEN = object()


@dataclass(frozen=True)
class TableContext:
    """What a table is read against."""

    catalog: Catalog
    calendars: Mapping[str, FiscalCalendar]
    today: date
    known: KnownFigures
    vendor: str | None = None
    period: str | None = None
    """For the vendor figures that name none."""
    decimal_mark: DecimalMark | None = None
    date_order: DateOrder | None = None
    unit: Unit = NO_UNIT
    """For amounts whose unit the file does not give."""
    sheet: str | None = None
    """The only sheet of a workbook to read."""
    estimate_set: str | None = None
    """The set in which to keep the file's estimates."""
    made_on: date | None = None
    """When they were made, if the user says."""
    publisher: str | None = None
    override: bool = False
    """The figures are meant to differ from the filings."""
    lines: Mapping[str, str] = field(default_factory=dict)
    """By a wide sheet's line, the metric that the user says it is; empty to skip it."""


class Row(NamedTuple):
    model: type[Record]
    cells: dict[str, str]
    """By field; empty cells are left out."""
    place: Place = Place()
    headings: Mapping[str, str] = {}
    """By field, the column as the file names it. A date column that is here but empty means "not known"."""
    unit: Unit = NO_UNIT
    """From a heading or a title, for a value that does not say otherwise."""
    absent: Collection[str] = ()
    """Required columns that the table lacks. That is said once, not for each row."""


@dataclass
class _Column:
    parse: Parser
    is_required: bool
    known: dict[str, Any] = field(default_factory=dict)
    """Cells that have been read. Most columns repeat a few."""


class RowReader:
    def __init__(self, context: TableContext) -> None:
        self.notation = Notation(context.decimal_mark, context.date_order)
        self.names = Names(context.catalog)
        self._context = context
        self._fields = ColumnParsers(self.names, self.notation)
        self._figures = FigureCompleter(context.catalog, context.calendars, self.notation)
        self._columns: dict[type[Record], dict[str, _Column]] = {}

    def read(self, row: Row) -> Candidate | list[Problem]:
        """Raises `UndecidedError` for a row that must wait until the whole file has been seen."""
        faults: Faults = [
            (name, "this is required, and is empty") for name in missing_fields(row.model, row.cells)
        ]
        values = self._values(row, faults)
        if row.model is VendorFigure and self._is_of_a_set(row):
            values.setdefault("basis", "estimate")
        if row.model is VendorFigure or row.model is MarketFigure:
            self._figures.complete(row.model, values, row.unit.or_else(self._context.unit), faults)
        elif "price" in values:
            values = dict(zip(("price_low_usd", "price_high_usd"), values.pop("price"), strict=True)) | values
        model, estimate_set = row.model, values.pop("estimate_set", None)
        if values.get("basis") == "estimate":
            model = Estimate
            dated_today = self._complete_estimate(values, estimate_set, faults)
        else:
            dated_today = self._date_if_undated(row, values)
        if not faults:
            try:
                return Candidate(model.model_validate(values), row.place, dated_today)
            except ValidationError as error:
                faults = [
                    (str(item["loc"][0]) if item["loc"] else None, _plainly(item["msg"]))
                    for item in error.errors()
                ]
        return [
            Problem(row.place, message, name and row.headings.get(name, name), row.cells.get(name or ""))
            for name, message in faults
            if name not in row.absent
        ]

    def _values(self, row: Row, faults: Faults) -> dict[str, Any]:
        columns = self._columns.setdefault(row.model, {})
        values, is_undecided = {}, False
        for name, cell in row.cells.items():
            column = columns.get(name) or columns.setdefault(name, self._column(row.model, name))
            value = column.known.get(cell, _UNSEEN) if type(cell) is str else _UNSEEN
            if value is _UNSEEN:
                try:
                    value = _parse(column, cell)
                except UndecidedError:
                    # The row's other cells are still read: one of them may be what settles it.
                    is_undecided = True
                    continue
                except ValueError as error:
                    faults.append((name, str(error)))
                    continue
            if value is not None:
                values[name] = value
        if is_undecided:
            raise UndecidedError
        return values

    def _column(self, model: type[Record], name: str) -> _Column:
        info = model.model_fields.get(name)
        return _Column(self._fields.parser(model, name), bool(info and info.is_required() and name != "unit"))

    def _is_of_a_set(self, row: Row) -> bool:
        """Where a set is named, a table that tells no estimates from actuals holds estimates alone."""
        return "estimate_set" in row.cells or bool(self._context.estimate_set and "basis" not in row.headings)

    def _complete_estimate(self, values: dict[str, Any], estimate_set: str | None, faults: Faults) -> bool:
        """Whether its date is only a default."""
        if values.pop("measure", "level") != "level":
            faults.append(("measure", "an estimate is an amount; give the level that this rate implies"))
        for name in ("of", "period_end", "evidence"):
            values.pop(name, None)
        values["estimate_set"] = (estimate_set or self._context.estimate_set or OWN_SET).casefold()
        is_undated = "published_on" not in values and not self._context.made_on
        values.setdefault("published_on", (self._context.made_on or self._context.today).isoformat())
        return is_undated

    def _date_if_undated(self, row: Row, values: dict[str, Any]) -> bool:
        name = row.model.date_field
        if name is None or name in values:
            return False
        if name in row.headings and not row.model.model_fields[name].is_required():
            return False
        values[name] = self._context.today.isoformat()
        return True


def _parse(column: _Column, cell: str) -> Any:
    if cell.startswith("#") and (fault := spreadsheet_fault(cell)):
        raise ValueError(fault)
    if is_blank(cell) and column.parse is not text:
        if column.is_required:
            raise ValueError("this is required. If it is not known, leave the row out")
        return None
    value = column.parse(cell)
    if type(cell) is str and len(column.known) < _MOST_REMEMBERED:
        column.known[cell] = value
    return value


def _plainly(message: str) -> str:
    return (
        message.removeprefix("Value error, ")
        .replace("Input should", "this should")
        .replace("Field", "this is")
    )
