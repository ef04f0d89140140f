"""All of a file's wide tables, read together: what is ours becomes rows, and the rest is listed."""

import re
from contextlib import suppress
from datetime import date

from pipelines.readers.tables.cells import Hidden, NumberedRow, Sheet
from pipelines.readers.tables.dates import find_date
from pipelines.readers.tables.findings import Place, Problem, TableFindings, quoted
from pipelines.readers.tables.notation import UndecidedError
from pipelines.readers.tables.rows import Row, RowReader, TableContext
from pipelines.readers.tables.wide.blocks import find_blocks
from pipelines.readers.tables.wide.columns import Column
from pipelines.readers.tables.wide.emitting import Emitter, as_read
from pipelines.readers.tables.wide.forecasts import (
    compare,
    drop_noted_forecasts,
    drop_other_lines,
    is_anchored,
    mark_forecasts,
)
from pipelines.readers.tables.wide.labels import Labels
from pipelines.readers.tables.wide.lines import Entry, LeftOut, Why, some_of
from pipelines.readers.tables.wide.markets import market_of, read_subjects
from pipelines.readers.tables.wide.repeats import drop_repeats, is_same
from pipelines.readers.tables.wide.settling import Part, Settler
from pipelines.readers.tables.wide.sifting import Sifter, note_notation
from pipelines.readers.tables.wide.table import WideTable
from warehouse.figures.wording import listed
from warehouse.records.entered import MarketFigure
from warehouse.records.periods import Span

_SIDE_SHEET = re.compile(
    r"consensus|street|guidance|\b(?:bull|bear|old|prior|previous|backup|copy)\b|upside|downside",
    re.IGNORECASE,
)
_USUAL_TABS = "IS|BS|CF|CFS|SCF|PL|PNL|DCF|SOTP|KPIS?|MODEL|MAIN|DATA|GAAP|REV|SEG|QTR|FY|CY|AI|DC|WC|FS"
_COMPANY_TAB = re.compile(
    rf"(?!(?:{_USUAL_TABS})$)[A-Z]{{2,5}}(?: US)?|.*\b(?:Inc|Corp|Corporation|Ltd|plc|Networks)\b.*"
)


class WideBook:
    def __init__(self, file: str, context: TableContext, reader: RowReader, findings: TableFindings) -> None:
        self._place, self._context, self._findings = Place(file), context, findings
        self._names, self._notation = reader.names, reader.notation
        self.labels = Labels(reader.names)
        self.left_out = LeftOut()
        self._tables: list[WideTable] = []
        self._markets: list[WideTable] = []
        self._saved_on: date | None = None
        self.note_on_estimates: str | None = None

    @property
    def has_tables(self) -> bool:
        return bool(self._tables)

    def add(self, sheet: Sheet, rows: list[NumberedRow], *, only_if_ours: bool) -> bool:
        """Whether the sheet has a wide table, or with `only_if_ours`, one with a line of the catalog."""
        place, tables, left_out = self._place._replace(sheet=sheet.name), list[WideTable](), LeftOut()
        for block in find_blocks(rows, sheet.name or "", self.labels):
            table = WideTable(block, place, self.labels, tables[-1] if tables else None)
            table.read_lines(sheet.hidden or Hidden(), self._context.lines, left_out)
            market = market_of(table, self._context.catalog, self._names, self._context.publisher)
            if block.model is MarketFigure or (
                market and not table.has_accounts and read_subjects(table, market, self._names)
            ):
                self._markets.append(table)
            tables.append(table)
        lines = [line for table in tables for line in table.lines]
        if not any(not line.why if only_if_ours else line.label for line in lines) and not left_out.has(
            Why.HIDDEN
        ):
            return False
        self._tables += tables
        self._saved_on = sheet.saved_on
        self.left_out.extend(left_out)
        return True

    def rows(self, others: int) -> list[Row]:
        """`others` is how many rows the file's other tables gave."""
        context, findings = self._context, self._findings
        self._skip_side_sheets()
        self._settle_notation()
        sifter, settler = (
            Sifter(context.catalog, self._notation, self.left_out),
            Settler(context, context.known, self._names, self.left_out),
        )
        saved_on = min(filter(None, (self._saved_on, context.made_on, context.today)))
        parts: list[Part] = []
        for table in self._tables:
            sifter.read_figures(table)
            findings.problems += table.problems
            parts += [] if table in self._markets else settler.parts(table)
        stale: dict[Place, list[Column]] = {}
        for part in parts:
            if not context.override:
                compare(part.lines, part.vendor, context.known)
            titles = [*part.table.titles, part.table.place.sheet or ""]
            stale[part.table.place] = [
                *stale.get(part.table.place, ()),
                *mark_forecasts(part.lines, titles, context.calendars[part.vendor], saved_on, context.today),
            ]
        parts = self._without_other_companies(parts)
        drop_noted_forecasts([line for table in self._tables for line in table.lines], self.left_out)
        for part in parts:
            drop_other_lines(part.lines, self.left_out)
            sifter.drop_idle_totals(part.lines)
        emitter = Emitter(context, self._saved_on, findings)
        lines = [line for part in parts for line in part.lines]
        if not context.estimate_set:
            emitter.set_aside_estimates(parts)
        drop_repeats(lines, self.left_out)
        for table in self._tables:
            for line in filter(lambda line: line.entries, table.lines):
                self.left_out.notes(line, table.block.columns)
        rows = [
            *(row for part in parts for row in emitter.vendor_rows(part)),
            *(
                row
                for table in self._markets
                if table in self._tables
                for row in emitter.market_rows(table, saved_on)
            ),
        ]
        sheets = [table.place.sheet for table in self._tables]
        rows.sort(key=lambda row: (sheets.index(row.place.sheet), row.place.row))
        findings.sheets += [
            as_read(table, context.catalog, emitter.set_aside) for table in self._tables if table.lines
        ]
        self._tell(parts, stale)
        if note := emitter.note():
            self.note_on_estimates = Place().says(note)
            findings.remarks.append(self._place.says(note))
        self._ask(settler, len(rows) + others, any(is_anchored(part.lines) for part in parts))
        emitter.note_sources()
        return rows

    def _skip_side_sheets(self) -> None:
        """Beside a model, a sheet called "Bull" or "Consensus" is read only when it is asked for."""
        side = [table for table in self._tables if _SIDE_SHEET.search(table.place.sheet or "")]
        if len(side) < len(self._tables):
            for table in side:
                self.left_out.add(Why.SIDE_SHEET, None, quoted(table.place.sheet or ""))
                self._tables.remove(table)

    def _settle_notation(self) -> None:
        notation = self._notation
        dated = [(table, column) for table in self._tables for column in table.columns if column.date]
        for table in self._tables:
            note_notation(table, notation)
        for _, column in dated:
            with suppress(ValueError, UndecidedError):
                find_date(column.date or "", notation)
        notation.is_complete = True
        for table, column in dated:
            try:
                column.end = find_date(column.date or "", notation)
            except ValueError as error:
                if not column.period:
                    table.problems.append(
                        Problem(table.place._replace(row=table.block.number), str(error), value=column.name)
                    )
        for table in self._tables:
            table.columns = [column for column in table.columns if column.period or column.end]

    def _without_other_companies(self, parts: list[Part]) -> list[Part]:
        """Beside a sheet that is shown to be the vendor's, one that is not may be a rival's."""
        proven = [part for part in parts if is_anchored(part.lines)]
        proven += [
            part for part in parts if part.is_named and all(other.vendor != part.vendor for other in proven)
        ]
        others = set()
        for part in parts:
            sheet = part.table.place.sheet
            own = [other for other in proven if other.vendor == part.vendor]
            is_unproven = own and not part.is_named and all(other.table.place.sheet != sheet for other in own)
            if is_unproven and (_COMPANY_TAB.fullmatch(sheet or "") or _has_other_revenue(part, own)):
                others.add(sheet)
        for part in parts:
            if part.table.place.sheet in others:
                self.left_out.add(Why.OTHER_COMPANY, None, f"sheet {quoted(part.table.place.sheet or '')}")
                for line in part.lines:
                    line.why, line.entries = Why.OTHER_COMPANY, []
        return [part for part in parts if part.table.place.sheet not in others]

    def _tell(self, parts: list[Part], stale: dict[Place, list[Column]]) -> None:
        remarks = []
        for part in parts:
            if part.inferred:
                remarks.append(
                    part.table.place.says(
                        f"it matches the filings only {listed(part.inferred)}, and was read so."
                    )
                )
        for place, columns in stale.items():
            if columns:
                names = some_of(column.name for column in columns)
                remarks.append(
                    place.says(
                        f"these are unlike the filed figures, so were taken as old forecasts: {names}."
                    )
                )
        self._findings.remarks += dict.fromkeys(remarks)

    def _ask(self, settler: Settler, read: int, is_proven: bool) -> None:
        """A question stops the file, unless the better part of it was read without the answer."""
        for problem, figures in dict.fromkeys(settler.questions):
            if not read or problem.column or (figures >= read and not is_proven):
                self._findings.problems.append(problem)
            else:
                about = f"{quoted(problem.value)}: " if problem.value else ""
                self._findings.remarks.append(
                    problem.place.says(f"figures were left out: {about}{problem.message}.")
                )


def _revenue(part: Part) -> dict[Span | None, Entry]:
    lines = (line for line in part.lines if line.meaning.metric == "revenue" and line.is_level)
    return {entry.span: entry for line in lines for entry in line.entries if not entry.is_estimate}


def _has_other_revenue(part: Part, proven: list[Part]) -> bool:
    own = _revenue(part)
    verdicts = [entry.agrees for entry in own.values() if entry.agrees is not None]
    verdicts += [
        is_same(entry, own[span])
        for other in proven
        for span, entry in _revenue(other).items()
        if span in own
    ]
    return bool(verdicts) and not any(verdicts)
