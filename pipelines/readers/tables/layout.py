"""Find the table on a sheet, whatever lies above and below it, and give its rows."""

import re
from collections.abc import Generator, Iterator
from itertools import chain, islice

from pipelines.readers.tables.cells import HEADER_SEARCH_ROWS, NumberedRow, Sheet
from pipelines.readers.tables.findings import Place, Problem, TableFindings, quoted
from pipelines.readers.tables.headers import LongHeader, long_header, misspelt_column
from pipelines.readers.tables.rows import Row, TableContext
from pipelines.readers.tables.units import NO_UNIT, find_unit, unit_in_titles
from pipelines.readers.tables.wide.book import WideBook
from pipelines.readers.tables.wide.headings import FORECAST_TAG, titles_forecasts
from pipelines.readers.tables.wide.lines import Why
from warehouse.figures.wording import listed
from warehouse.records.entered import VendorFigure

_FOOTNOTE = re.compile(r"(sources?|notes?)\s*:|[#*]|```|\(\d\)|©", re.IGNORECASE)
_RULE = re.compile(r"[-:= ]*")
_TOTAL = re.compile(r"(grand )?(total|sum)s?:?", re.IGNORECASE)
_AS_AN_ACTUAL = "this would be stored as an actual. Mark it in a column basis (for a market, is_forecast)"
_OWN_COLUMNS = ("kind",)
"""Written by `ingest --dry-run`, and not worth a remark when they come back."""


class NoTableError(Exception):
    """A sheet has no row of headings that is known. Its argument is the row that came closest."""


class SheetReader:
    """One sheet. What is wrong with its shape, or is left out, goes to `findings`."""

    def __init__(
        self, sheet: Sheet, file: str, context: TableContext, book: WideBook, findings: TableFindings
    ) -> None:
        self._sheet, self._context, self._book, self._findings = sheet, context, book, findings
        self._place = Place(file, sheet.name)
        self.is_incomplete = False
        """Its best row of headings lacks a required column."""

    def rows(self) -> Iterator[Row]:
        """Those of its tables of one record a row. A wide table goes to the book."""
        rest = (row for row in self._sheet.rows if any(row[1]))
        top = list(islice(rest, HEADER_SEARCH_ROWS))
        partial: list[tuple[int, LongHeader]] = []
        for index, (_, cells) in enumerate(top[:1] if self._sheet.model else top):
            if header := long_header(cells, self._sheet.model):
                if not self._missing(header):
                    return self._long_rows(top, index, header, rest)
                partial.append((index, header))
        if not self._sheet.model and not any("value" in header.columns for _, header in partial):
            others = list(rest)
            if self._book.add(self._sheet, [*top, *others], only_if_ours=bool(partial)):
                return iter(())
            rest = (row for row in others)
        if not partial:
            raise NoTableError(
                max((cells for _, cells in top), key=lambda row: sum(map(bool, row)), default=[])
            )
        self.is_incomplete = True
        return self._long_rows(top, *max(partial, key=lambda found: len(found[1].columns)), rest)

    def _at(self, number: int) -> Place:
        return Place(self._place.file, self._place.sheet, number)

    def _defaults(self, header: LongHeader) -> dict[str, str]:
        given = {"vendor": self._context.vendor, "period": self._context.period}
        if header.model is not VendorFigure:
            return {}
        return {name: value for name, value in given.items() if value and name in header.missing}

    def _missing(self, header: LongHeader) -> list[str]:
        return [name for name in header.missing if name not in self._defaults(header)]

    def _long_rows(
        self, top: list[NumberedRow], index: int, header: LongHeader, rest: Iterator[NumberedRow]
    ) -> Iterator[Row]:
        titles = [] if "unit" in header.columns else [" ".join(cells) for _, cells in top[:index]]
        title_unit = unit_in_titles(titles)
        for number, cells in top[:index]:
            if sum(map(bool, cells)) >= len(header.columns) > 2:
                self._findings.remarks.append(
                    self._at(number).says("it is above the headings, so it was not read.")
                )
        if header.model is VendorFigure and self._is_all_actuals(header):
            above = [" ".join(cells).strip() for _, cells in top[:index]]
            names = (self._sheet.name or "", *above, header.headings[header.columns["value"]])
            self._findings.problems += [
                Problem(self._place, _AS_AN_ACTUAL, value=words) for words in filter(titles_forecasts, names)
            ]
        rows = chain(top[index + 1 :], rest)
        table: tuple[int, LongHeader] | None = top[index][0], header
        while table:
            number, header = table
            header.unit = header.unit if header.unit != NO_UNIT else title_unit
            self._check_headings(header, self._at(number))
            table = yield from self._table(header, number, rows)

    def _table(
        self, header: LongHeader, header_number: int, rows: Iterator[NumberedRow]
    ) -> Generator[Row, None, tuple[int, LongHeader] | None]:
        """The rows under one header, up to the next header, which is returned."""
        model, width, defaults = header.model, len(header.headings), self._defaults(header)
        columns = sorted(header.columns.items(), key=lambda column: column[1])
        headings = {name: header.headings[index] for name, index in columns}
        unheaded = [index for index in header.unused if not header.headings[index]]
        first, absent = columns[0][1] if columns else 0, self._missing(header)
        notes = [index for name, index in columns if name == "note"]
        asides = [*header.unused, *notes] if self._is_all_actuals(header) else []
        previous = header_number
        for number, cells in rows:
            is_first, after_gap, previous = previous == header_number, number > previous + 1, number
            cells += [""] * (width - len(cells))
            named = {name: cells[index] for name, index in columns if cells[index]}
            if (after_gap or cells[first] == header.headings[first]) and not self._sheet.model:
                following = long_header(cells)
                if following and not self._missing(following):
                    return number, following
            if is_first and _gives_units(cells):
                header.unit = find_unit(named.get("value", "")) or header.unit
                continue
            if self._is_furniture(cells, number):
                continue
            if self._sheet.hidden and number in self._sheet.hidden.rows:
                self._book.left_out.add(Why.HIDDEN, self._sheet.name, f"row {number}")
                continue
            if any(cells[width:]) or any(cells[index] for index in unheaded):
                self._note_unheaded(cells, width, number)
            for index in asides:
                if cells[index] and FORECAST_TAG.fullmatch(cells[index]):
                    problem = Problem(self._at(number), _AS_AN_ACTUAL, header.headings[index], cells[index])
                    self._findings.problems.append(problem)
            yield Row(model, defaults | named, self._at(number), headings, header.unit, absent)
        return None

    def _is_all_actuals(self, header: LongHeader) -> bool:
        """Whether it has figures, and no column or option to tell forecasts by."""
        given = header.columns
        is_of_a_set = header.model is VendorFigure and (self._context.estimate_set or "estimate_set" in given)
        return "value" in given and not ("basis" in given or "is_forecast" in given or is_of_a_set)

    def _is_furniture(self, cells: list[str], number: int) -> bool:
        """A rule, a footnote or a total, none of which is a record."""
        first = next(filter(None, cells))
        if first[0] in "-:=" and _RULE.fullmatch("".join(cells)):
            return True
        if not (_TOTAL.fullmatch(first) or _FOOTNOTE.match(first)):
            return False
        others = [cell for cell in cells if cell][1:]
        is_total = _TOTAL.fullmatch(first) and not any(map(str.isalpha, "".join(others)))
        if is_total or (_FOOTNOTE.match(first) and len(others) <= 1):
            remark = f"{quoted(first)} is a total or a footnote, so it was left out."
            self._findings.remarks.append(self._at(number).says(remark))
            return True
        return False

    def _note_unheaded(self, cells: list[str], width: int, number: int) -> None:
        if self._sheet.name is None and any(cells[width:]):
            message = (
                "this cell has no heading. If a value or a note holds the separator, put it in double quotes"
            )
            self._findings.problems.append(
                Problem(self._at(number), message, value=next(filter(None, cells[width:])))
            )
        elif (
            remark := self._place.says("cells with no heading were not read.")
        ) not in self._findings.remarks:
            self._findings.remarks.append(remark)

    def _check_headings(self, header: LongHeader, place: Place) -> None:
        problems = self._findings.problems
        kind = header.model.kind.replace("_", " ")
        problems += [
            Problem(place, "two columns have this heading", value=header.headings[index])
            for index in header.repeated
        ]
        extra = []
        for heading in filter(None, (header.headings[index] for index in header.unused)):
            if complaint := misspelt_column(header.model, heading, header.columns):
                problems.append(Problem(place, complaint, value=heading))
            elif heading not in _OWN_COLUMNS:
                extra.append(quoted(heading))
        if missing := self._missing(header):
            problems.append(
                Problem(place, f"the table looks like {kind}s, but has no column for {listed(missing)}")
            )
        if extra:
            self._findings.remarks.append(
                self._place.says(f"{kind}s have no use for the column {listed(extra)}.")
            )


def _gives_units(cells: list[str]) -> bool:
    """A second row of headings, such as `$M` under `Value`."""
    return all(find_unit(cell) not in (None, NO_UNIT) for cell in cells if cell)
