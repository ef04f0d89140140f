"""Settled figures as rows for the one row reader, and a table as it was read, for the page."""

from collections.abc import Iterator, Sequence
from datetime import date

from pipelines.readers.tables.findings import LineAsRead, Place, TableAsRead, TableFindings
from pipelines.readers.tables.rows import Row, TableContext
from pipelines.readers.tables.units import Unit
from pipelines.readers.tables.wide.columns import Column
from pipelines.readers.tables.wide.lines import Entry, Line, some_of
from pipelines.readers.tables.wide.markets import market_cells
from pipelines.readers.tables.wide.settling import Part
from pipelines.readers.tables.wide.table import WideTable
from warehouse.catalog import Catalog
from warehouse.records.entered import MarketFigure, Record, VendorFigure
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import last_day

_UNIT_CELLS = ("unit", "currency")
_COLUMNS_SHOWN, _FORECASTS_SHOWN = 6, 2


class Emitter:
    def __init__(self, context: TableContext, saved_on: date | None, findings: TableFindings) -> None:
        self._context, self._findings = context, findings
        self._made_on = context.made_on or (saved_on and min(saved_on, context.today))
        self.set_aside: list[Entry] = []
        """Estimates, where no set was named for them."""
        self._kept: list[Entry] = []
        self._unsourced: dict[Place, None] = {}

    def set_aside_estimates(self, parts: Sequence[Part]) -> None:
        for line in (line for part in parts for line in part.lines):
            self.set_aside += [entry for entry in line.entries if entry.is_estimate]
            line.entries = [entry for entry in line.entries if not entry.is_estimate]

    def vendor_rows(self, part: Part) -> Iterator[Row]:
        for line in part.lines:
            for entry in line.entries:
                assert entry.span
                cells = _meaning_cells(line) | {"vendor": part.vendor, "period": entry.span.fiscal_label}
                if entry.is_estimate and not line.is_level:
                    continue
                if entry.is_estimate:
                    self._kept.append(entry)
                    cells["basis"] = "estimate"
                    cells |= {"published_on": self._made_on.isoformat()} if self._made_on else {}
                elif end := _end(entry, self._context.calendars[part.vendor]):
                    cells["period_end"] = end
                unit = entry.unit if entry.is_money else entry.unit.or_else(line.unit)
                yield self._row(VendorFigure, part.table, entry, cells, unit)

    def market_rows(self, table: WideTable, saved_on: date) -> Iterator[Row]:
        for entry, cells, unit in market_cells(table, saved_on):
            yield self._row(MarketFigure, table, entry, cells, unit)

    def _row(
        self, model: type[Record], table: WideTable, entry: Entry, own: dict[str, str], unit: Unit
    ) -> Row:
        stated = table.stated | entry.column.stated
        cells = {name: cell for name, cell in stated.items() if name not in (*_UNIT_CELLS, "vendor")}
        cells |= entry.line.named | own | {"value": entry.cell}
        headings = {name: name for name in (*table.block.fields, *table.rows_of_periods, "basis")}
        if "source" not in cells:
            cells["source"] = str(table.place)
            self._unsourced[table.place] = None
        return Row(
            model,
            cells,
            entry.line.place,
            headings | dict.fromkeys(("value", "period"), entry.column.name),
            unit,
        )

    def note(self) -> str | None:
        if self.set_aside:
            names = some_of(entry.column.name for entry in self.set_aside)
            return (
                f"estimates are not a vendor's figures, so these were left out: {names}. "
                "To keep them as a set of your own, use --estimates mine."
            )
        if self._kept:
            names = some_of(entry.column.name for entry in self._kept)
            day = self._made_on or self._context.today
            return (
                f"the amounts under {names} are estimates ({len(self._kept):,}), in the set "
                f"{self._context.estimate_set}, dated {day}. Forecast rates are not kept."
            )
        return None

    def note_sources(self) -> None:
        self._findings.remarks += [
            place.says("it names no source, so the file itself is the source.") for place in self._unsourced
        ]


def _meaning_cells(line: Line) -> dict[str, str]:
    metric, measure, of, _ = line.meaning
    if measure == "margin":
        measure, of = "share", "revenue"
    cells = {"metric": metric, "measure": measure, "of": of}
    return {
        name: cell for name, cell in cells.items() if cell and (name == "metric" or name not in line.named)
    }


def _end(entry: Entry, calendar: FiscalCalendar) -> str | None:
    """A date that does not fit its column's label is a slip in the date."""
    end = entry.column.end
    if end is None or entry.span is None:
        return None
    day = last_day(end)
    return end if calendar.ends_a_quarter(day) and calendar.quarter_ending(day) == entry.span.last else None


def as_read(table: WideTable, catalog: Catalog, set_aside: Sequence[Entry]) -> TableAsRead:
    """With the columns on either side of where the estimates begin."""
    entries = [*(entry for line in table.lines for entry in line.entries), *set_aside]
    placed = {entry.column: entry for entry in entries if entry.line.place.sheet == table.place.sheet}
    columns = [column for column in table.columns if column in placed] or table.columns
    forecasts = [
        index for index, column in enumerate(columns) if column in placed and placed[column].is_estimate
    ]
    stop = forecasts[0] + _FORECASTS_SHOWN if forecasts else len(columns)
    shown = columns[max(0, stop - _COLUMNS_SHOWN) :][:_COLUMNS_SHOWN]
    return TableAsRead(
        table.place,
        [_heading(column, placed.get(column)) for column in shown],
        [
            LineAsRead(
                line.key,
                line.place.row or 0,
                line.label,
                not line.why,
                _outcome(line, catalog),
                [line.cells[column.at] for column in shown],
            )
            for line in table.lines
        ],
    )


def _heading(column: Column, entry: Entry | None) -> str:
    if entry is None or entry.span is None:
        return column.name
    return f"{entry.span.fiscal_label}{' estimate' if entry.is_estimate else ''}"


def _outcome(line: Line, catalog: Catalog) -> str:
    if line.why:
        return f"Left out: {line.why.value}"
    metric, measure, of, _ = line.meaning
    measure = f"growth_{measure}" if measure in ("yoy", "qoq") else measure
    what = [line.vendor, metric] if metric else [line.named.get("market"), line.named.get("subject")]
    words = " ".join(map(catalog.label, filter(None, what)))
    unit = next((str(entry.unit).replace("usd", "USD") for entry in line.entries if entry.is_money), None)
    return ", ".join(
        filter(None, (words, measure and catalog.noun(measure), of and f"of {catalog.noun(of)}", unit))
    )
