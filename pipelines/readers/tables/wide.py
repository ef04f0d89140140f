"""An analyst's table, with metrics down and periods across, as one row a figure."""

import re
from collections.abc import Iterator

from pipelines.readers.tables.cells import is_blank
from pipelines.readers.tables.findings import Place, Problem, TableFindings, quoted
from pipelines.readers.tables.headers import column_names, misspelt_column
from pipelines.readers.tables.keywords import parse_label
from pipelines.readers.tables.names import Names
from pipelines.readers.tables.periods import find_period
from pipelines.readers.tables.rows import Row
from pipelines.readers.tables.units import NO_UNIT, find_unit, unit_in_titles
from pipelines.readers.tables.wide_headers import WideBlock
from warehouse.figures.wording import listed
from warehouse.records.entered import VendorFigure

_STATEMENT = re.compile(r"([A-Za-z_ ]{3,20}):\s*(.*)", re.DOTALL)
_OF_A_PERIOD = (
    "period_end",
    "published_on",
    "source",
    "source_url",
    "evidence",
    "basis",
    "note",
    "unit",
    "currency",
)
"""What a row may state under each period, or a line such as "Source: …" for the whole table."""
_CARRIED_DOWN = ("vendor", "publisher", "market")
_WHOSE = "say whose figures these are: add a vendor column, name one vendor in the title, or use --vendor"


class WideTable:
    def __init__(
        self, block: WideBlock, place: Place, vendor: str | None, names: Names, findings: TableFindings
    ) -> None:
        """`vendor` is for a table that does not say whose it is."""
        self._header, self._place, self._names, self._findings = block.header, place, names, findings
        self._of_table: dict[str, str] = {}
        self._of_period: dict[str, list[str]] = {}
        for _, cells in block.body:
            cells += [""] * (len(block.header.headings) - len(cells))
        titles = [
            " ".join(cells) for _, cells in block.titles if not self._takes_statement(cells, _CARRIED_DOWN)
        ]
        self._body = [(number, cells) for number, cells in block.body if not self._takes_statement(cells, ())]
        titles.append(block.header.headings[block.header.columns.get("metric", 0)])
        self._unit = unit_in_titles([*reversed(titles), place.sheet or ""])
        self._carried = self._table_cells(titles, vendor)
        self._metric_above = ""

    def rows(self) -> Iterator[Row]:
        header, periods = self._header, self._periods_to_read()
        self._note_unused_columns()
        for number, cells in self._body:
            place = self._place._replace(row=number)
            named = {name: cells[at] for name, at in header.columns.items() if cells[at]}
            self._carried |= {name: named[name] for name in _CARRIED_DOWN if name in named}
            if any(cells[len(header.headings) :]) and place.sheet is None:
                self._problem(Problem(place, "it has more cells than there are headings"))
            if not any(cells[at] for at in header.periods) and not self._names.metrics.find(
                named.get("metric", "")
            ):
                self._start_section(next(filter(None, cells)), place)
                continue
            self._qualify(named)
            for at, period in periods.items():
                if not is_blank(cells[at]):
                    yield self._row(named | {"period": period, "value": cells[at]}, at, place)

    def _problem(self, problem: Problem) -> None:
        if problem not in self._findings.problems[-1000:]:
            self._findings.problems.append(problem)

    def _row(self, named: dict[str, str], at: int, place: Place) -> Row:
        header, unit = self._header, self._unit
        stated = self._carried | {
            name: row[at] for name, row in self._of_period.items() if at < len(row) and row[at]
        }
        # A unit for a whole table or period is only a default: it does not reach a line of percentages.
        for name in ("unit", "currency"):
            if name in stated and (found := find_unit(stated[name])):
                unit = unit.joined(found) or found
                del stated[name]
        cells = stated | named
        if header.model is VendorFigure and "vendor" not in cells:
            self._problem(Problem(self._place, _WHOSE))
        headings = {name: name for name in (*self._of_period, *header.columns)} | dict.fromkeys(
            ("value", "period"), named["period"]
        )
        return Row(header.model, cells, place, headings, unit, () if "vendor" in cells else ("vendor",))

    def _takes_statement(self, cells: list[str], also: tuple[str, ...]) -> bool:
        """Keep a row such as `Source: my model`, or `Period end` with a date under each period."""
        first, *others = [cell for cell in cells if cell]
        stated = _STATEMENT.fullmatch(first)
        name, words = (
            column_names(self._header.model).find(stated[1] if stated else first),
            stated and stated[2],
        )
        if name not in (*_OF_A_PERIOD, *also):
            return False
        under_periods = sum(at < len(cells) and bool(cells[at]) for at in self._header.periods)
        if not words and name in _OF_A_PERIOD and (under_periods > 1 or name == "period_end"):
            self._of_period[name] = cells
        elif words or others:
            self._of_table[name] = ", ".join(filter(None, (words, *others)))
        return True

    def _table_cells(self, titles: list[str], vendor: str | None) -> dict[str, str]:
        cells, place = dict(self._of_table), self._place
        if self._header.model is VendorFigure and "vendor" not in cells:
            hints = (
                [] if "vendor" in self._header.columns else [titles, [place.sheet or ""], [place.file or ""]]
            )
            named = next(filter(None, map(self._names.vendors_in, hints)), set())
            if vendor and named and vendor not in named:
                self._problem(Problem(place, f"it names {listed(sorted(named))}, but --vendor says {vendor}"))
            if vendor or len(named) == 1:
                cells["vendor"] = vendor or named.pop()
        if "source" not in (*cells, *self._of_period, *self._header.columns):
            cells["source"] = str(place)
            self._findings.remarks.append(place.says("it names no source, so the file itself is the source."))
        return cells

    def _start_section(self, heading: str, place: Place) -> None:
        """A line with no figures may name the vendor or the unit of those below it."""
        self._metric_above = ""
        if (unit := unit_in_titles([heading])) != NO_UNIT:
            self._unit = unit
        if self._header.model is not VendorFigure or "vendor" in self._header.columns:
            return
        named = self._names.vendors_in([heading])
        if len(named) == 1 and len(heading.split()) <= 5:
            self._carried["vendor"] = named.pop()
            return
        try:
            self._names.vendors.refuse_typo(heading)
        except ValueError as error:
            self._problem(Problem(place, str(error), value=heading))
        self._findings.remarks.append(
            place.says(f"{quoted(heading)} has no figures, and was read as a heading.")
        )

    def _qualify(self, named: dict[str, str]) -> None:
        """Give a line such as `y/y growth` the metric above it."""
        label = named.get("metric", "")
        try:
            metric = parse_label(self._names, label).metric if label else None
        except ValueError:
            self._metric_above = ""  # The label is reported with its figures.
            return
        if metric:
            self._metric_above = metric
        elif self._metric_above and (label or "measure" in named):
            named["metric"] = f"{self._metric_above} {label}".strip()

    def _periods_to_read(self) -> dict[int, str]:
        periods = self._header.periods
        estimates = [
            at for at, text in periods.items() if (period := find_period(text)) and period.is_estimate
        ]
        if self._header.model is not VendorFigure or not estimates:
            return periods
        remark = (
            "estimates are not a vendor's figures, so these were left out: "
            f"{listed([periods[at] for at in estimates])}."
        )
        self._findings.remarks.append(self._place.says(remark))
        return {at: text for at, text in periods.items() if at not in estimates}

    def _note_unused_columns(self) -> None:
        header = self._header
        place, used = self._place._replace(row=header.number), {*header.periods, *header.columns.values()}
        for at, heading in enumerate(header.headings):
            if at in used or not any(cells[at] for _, cells in self._body):
                continue
            if re.search(r"\d", heading):
                message = "this heading is not a period; write it as Q3 FY27, FY2027 or CY2026Q3"
                self._problem(Problem(place, message, value=heading))
            elif meant := misspelt_column(header.model, heading, header.columns):
                self._problem(Problem(place, meant, value=heading))
            else:
                name = quoted(heading) if heading else f"{at + 1}, which has no heading,"
                self._findings.remarks.append(place.says(f"the column {name} was not read."))
