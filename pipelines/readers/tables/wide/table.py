"""One block's rows as lines: whose each is, what it measures, and in what unit, as far as the sheet says."""

import re
from collections import Counter
from collections.abc import Mapping

from pipelines.readers.tables.cells import Hidden, is_blank
from pipelines.readers.tables.findings import Place, Problem, quoted
from pipelines.readers.tables.headers import column_names, misspelt_column
from pipelines.readers.tables.keywords import Label, keywords
from pipelines.readers.tables.names import key_of
from pipelines.readers.tables.units import NO_UNIT, Unit, find_unit, unit_in_titles
from pipelines.readers.tables.wide.blocks import Block, is_worded
from pipelines.readers.tables.wide.headings import FORECAST_TAG, notes_a_forecast, read_heading
from pipelines.readers.tables.wide.labels import (
    Labels,
    Section,
    heads_its_lines,
    is_bare,
    is_figure,
)
from pipelines.readers.tables.wide.lines import LeftOut, Line, Why, column_letter
from warehouse.records.entered import VendorFigure

SKIP = ""
"""In the user's choices, for a line that is not to be read."""
_STATEMENT = re.compile(r"([A-Za-z_ ]{3,20}):\s*(.*)", re.DOTALL)
_OF_A_PERIOD = ("published_on", "source", "source_url", "evidence", "basis", "note", "unit", "currency")
"""What a row may state under each period, or a line such as "Source: …" for the whole table."""
_CARRIED_DOWN = ("vendor", "publisher", "market")
_CLOSES_A_SECTION = re.compile(r"total\b|gross (?:profit|margin)", re.IGNORECASE)
_LONGEST_VENDOR_HEADING = 5


def _is_note(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not (is_blank(cell) or is_figure(cell) or find_unit(cell))


def _forecast_note(line: Line) -> str | None:
    """A source must say no more than "my estimate", since a release may be titled "Results and outlook"."""
    source = line.named.get("source", "")
    notes = filter(notes_a_forecast, (*line.notes.values(), line.named.get("note", "")))
    inherited = line.above.forecast_note if line.above else None
    return source if FORECAST_TAG.fullmatch(source) else next(notes, inherited)


class WideTable:
    def __init__(self, block: Block, place: Place, labels: Labels, earlier: "WideTable | None") -> None:
        """`earlier` is the table above it on the sheet, whose titles hold until others replace them."""
        self.block, self.place, self._labels, self._names = block, place, labels, labels.names
        self.columns = block.columns
        self.stated: dict[str, str] = dict(earlier.stated) if earlier and not block.titles else {}
        self.rows_of_periods: set[str] = set()
        self.lines: list[Line] = []
        self.problems: list[Problem] = []
        width = max(len(block.headings), self.columns[-1].at + 1)
        for _, cells in (*block.heading_rows, *block.body):
            cells += [""] * (width - len(cells))
        for _, cells in block.heading_rows:
            self._takes_row_of_periods(cells)
        corner = [cell for _, cells in block.heading_rows for cell in cells[: block.first] if cell]
        titles = [cells for _, cells in block.titles if not self._takes_statement(cells, _CARRIED_DOWN)]
        above = [" ".join(cells).strip() for cells in titles if is_worded(cells)]
        self.titles: list[str] = [*above, *corner]
        self._body = [row for row in block.body if not self._takes_statement(row[1], ())]
        self.unit: Unit = unit_in_titles([*reversed(self.titles), place.sheet or ""])
        for words in filter(None, map(self.stated.get, ("unit", "currency"))):
            self.unit = (find_unit(words) or NO_UNIT).or_else(self.unit)
        self.vendors: set[str] = self._names.vendors_in(self.titles) or self._names.vendors_in(
            map(" ".join, titles)
        )
        self.is_adjusted: bool | None = False
        if earlier:
            self.unit = self.unit if self.unit != NO_UNIT else earlier.unit
            self.vendors = self.vendors or earlier.vendors
            self.is_adjusted = earlier.is_adjusted
            self.titles = self.titles if above else [*earlier.titles, *corner]
        self._heading = (corner or above or [""])[-1] if earlier else ""
        """Below another table, a title is a section's heading like any other."""
        self._seen: Counter[str] = earlier._seen if earlier else Counter()

    @property
    def has_accounts(self) -> bool:
        """Whether a label is plainly a line of a vendor's accounts, and not a fabric or a company."""
        meanings = ((line.label, self._labels.meaning(line.label)) for line in self.lines)
        return any(meaning and meaning.metric and not is_bare(label, meaning) for label, meaning in meanings)

    def _takes_row_of_periods(self, cells: list[str]) -> bool:
        """Keep a row such as `Source`, with a cell under each period."""
        name = column_names(self.block.model).find(next(filter(None, cells))[:40].rstrip(":"))
        if name not in _OF_A_PERIOD:
            return False
        under = [column for column in self.columns if cells[column.at : column.at + 1] not in ([], [""])]
        if len(under) < 2 or (
            name != "published_on"
            and all(is_figure(cells[column.at]) or read_heading(cells[column.at]).is_time for column in under)
        ):
            return False
        self.rows_of_periods.add(name)
        for column in under:
            cell = cells[column.at]
            if (
                name == "basis"
                and read_heading(cell).mark == "estimate"
                and keywords(VendorFigure, name).find(cell) != "guidance"
            ):
                column.mark = "estimate"
            elif (
                name != "basis" or read_heading(cell).mark is None or keywords(VendorFigure, name).find(cell)
            ):
                column.stated[name] = cell
        return True

    def _takes_statement(self, cells: list[str], also: tuple[str, ...]) -> bool:
        """Keep a row such as `Source: my model`."""
        first, *others = [cell for cell in cells if cell]
        stated = _STATEMENT.fullmatch(first)
        name = column_names(self.block.model).find(stated[1] if stated else first[:40])
        if name not in (*_OF_A_PERIOD, *also):
            return False
        if not (stated and stated[2]) and self._takes_row_of_periods(cells):
            return True
        words = ", ".join(filter(None, (stated and stated[2], *others)))
        is_unclear = name in ("unit", "currency") and not find_unit(words)
        if is_unclear or (name == "basis" and not keywords(VendorFigure, "basis").find(words)):
            return False
        if name != "published_on" and others and all(map(is_figure, others)):
            return False
        if words:
            self.stated[name] = words
        return True

    def read_lines(self, hidden: Hidden, choices: Mapping[str, str], left_out: LeftOut) -> None:
        self._leave_out_columns(hidden, left_out)
        section, unit, carried, previous = self._first_section(), self.unit, dict[str, str](), 0
        vendor: str | None = None
        above: Line | None = None
        for number, cells in self._body:
            place = self.place._replace(row=number)
            named = {name: cells[at] for name, at in self.block.fields.items() if cells[at]}
            carried |= {name: named[name] for name in _CARRIED_DOWN if name in named}
            outer, label, own_unit = self._words(cells)
            has_figures = any(not is_blank(cells[column.at]) for column in self.columns)
            if number > previous + 1 and previous:
                section = section.closed()
            previous = number if has_figures else 0
            heading = outer if has_figures else " ".join(filter(None, (outer, label)))
            if heading and (has_figures or not any(cells[column.at] for column in self.block.columns)):
                section, above = section.followed_by(heading), None
                unit = found if (found := unit_in_titles([heading])) != NO_UNIT else unit
                vendor = self._vendor_of_section(heading, vendor, place)
            if not has_figures:
                continue
            if place.sheet is None and any(cells[max(len(self.block.headings), self.columns[-1].at + 1) :]):
                self.problems.append(Problem(place, "it has more cells than there are headings"))
            label = label or carried.get("vendor") or named.get("subject") or ""
            line = Line(place, self._key(label), label, cells, carried | named, vendor=vendor, unit=unit)
            line.section = section.heading
            if "basis" in self.stated:
                line.named.setdefault("basis", self.stated["basis"])
            why = self._interpret(line, section, above, choices.get(line.key))
            line.notes = self._notes(cells)
            if not (line.is_mapped or line.named.keys() & {"basis", "is_forecast"}):
                line.forecast_note = _forecast_note(line)
                why = why or (Why.TAGGED if self._is_tagged(cells) else None)
            line.meaning = line.meaning._replace(unit=line.meaning.unit.or_else(own_unit))
            line.why = Why.HIDDEN if number in hidden.rows else why
            above = above if line.above else line if line.meaning.metric and not why else None
            section = section.closed() if _CLOSES_A_SECTION.match(label) else section
            self.lines.append(line)

    def _first_section(self) -> Section:
        """A title may say non-GAAP, and the last one, or the sheet's name, may head the lines."""
        section = Section(is_adjusted=self.is_adjusted)
        for title in (self.place.sheet or "", *self.titles):
            section = section.followed_by(title)
        self.is_adjusted = section.is_adjusted
        candidates = [*reversed(self.titles), self.place.sheet or ""]
        heading = next((title for title in candidates if heads_its_lines(title, self._labels)), self._heading)
        return Section(heading, section.is_adjusted)

    def _words(self, cells: list[str]) -> tuple[str, str, Unit]:
        """A heading to the left of the label, the label, and a unit to its right."""
        at = self.block.label_at
        if at is None:
            return "", "", NO_UNIT
        free = [
            (position, cell)
            for position, cell in enumerate(cells[: self.block.first])
            if cell and position != at and position not in self.block.fields.values()
        ]
        units = [unit for position, cell in free if position > at and (unit := find_unit(cell))]
        words = [(position, cell) for position, cell in free if len(cell) > 2 and not is_figure(cell)]
        if not cells[at]:
            return "", words[-1][1] if words else "", NO_UNIT
        outer = [cell for position, cell in words if position < at]
        return outer[-1] if outer else "", cells[at], units[0] if units else NO_UNIT

    def _is_tagged(self, cells: list[str]) -> bool:
        """Whether a cell between the label and the figures says that they are no actuals."""
        return any(map(FORECAST_TAG.fullmatch, cells[(self.block.label_at or 0) + 1 : self.block.first]))

    def _notes(self, cells: list[str]) -> dict[int, str]:
        """A note may stand under a period for which its line has no figure."""
        taken = self.block.fields.values()
        return {
            at: cell
            for at, cell in enumerate(cells)
            if at > (self.block.label_at or 0) and at not in taken and _is_note(cell)
        }

    def _key(self, label: str) -> str:
        name = f"{self.place.sheet or ''}|{' '.join(label.casefold().split())}"
        self._seen[name] += 1
        return f"{name}|{self._seen[name]}"

    def _vendor_of_section(self, heading: str, vendor: str | None, place: Place) -> str | None:
        if self.block.model is not VendorFigure or "vendor" in self.block.fields:
            return None
        named = self._names.vendors_in([heading])
        if len(named) == 1 and len(heading.split()) <= _LONGEST_VENDOR_HEADING:
            return named.pop()
        if vendor and len(key_of(heading)) > 4:
            try:
                self._names.vendors.refuse_typo(heading)
            except ValueError as error:
                self.problems.append(Problem(place, str(error), value=heading))
        return vendor

    def _interpret(self, line: Line, section: Section, above: Line | None, choice: str | None) -> Why | None:
        """Give the line its meaning, or say why it has none."""
        labels = self._labels
        own = section.completes(line.label, labels) or labels.meaning(line.label)
        if choice == SKIP:
            return Why.SKIPPED
        if choice:
            line.meaning, line.is_mapped = (own or Label(None))._replace(metric=choice), True
            return None
        if self.block.model is not VendorFigure:
            return None
        if (
            own is None
            and (vendor := self._names.vendors.find(line.label))
            and self.block.label_at is not None
        ):
            line.vendor = vendor
        if own is None and (line.vendor or "vendor" in line.named) and self._names.vendors.find(line.label):
            own = self._metric_of_titles(section)
            if own:
                line.meaning = own
                return None
        if own is None and not line.label and "measure" in line.named:
            own = Label(None)
        if own and own.metric is None and above:
            line.meaning, line.vendor, line.above = (
                own._replace(metric=above.meaning.metric),
                above.vendor,
                above,
            )
            return None if own.of != above.meaning.metric else Why.UNKNOWN
        if own is None or own.metric is None:
            return Why.UNKNOWN
        meaning = section.read(line.label, own, labels)
        if meaning is None or meaning.of == meaning.metric:
            return Why.IN_A_SECTION
        line.meaning = meaning
        line.needs_proof = section.casts_doubt_on(meaning, labels)
        return None

    def _metric_of_titles(self, section: Section) -> Label | None:
        """For vendors down the side: `AI revenue by vendor ($M)`."""
        if self._names.publishers_in(self.titles):
            return None
        for title in (section.heading, *reversed(self.titles), self.place.sheet or ""):
            words = re.sub(r"(?i)\s+by (?:vendor|company|supplier)|^(?:quarterly|annual)\s+", "", title)
            if self._labels.is_known(words):
                return self._labels.meaning(words)
        return None

    def _leave_out_columns(self, hidden: Hidden, left_out: LeftOut) -> None:
        block, sheet = self.block, self.place.sheet
        for column in self.columns:
            if hidden.has_column(column.at):
                left_out.add(Why.HIDDEN, sheet, f"column {column.name}")
        self.columns = [column for column in self.columns if not hidden.has_column(column.at)]
        used = {*(column.at for column in block.columns), *block.fields.values(), block.label_at}
        ours = [
            cells
            for _, cells in self._body
            if block.label_at is None or self._labels.is_known(cells[block.label_at])
        ]
        for at in sorted({at for cells in ours for at, cell in enumerate(cells) if cell} - used):
            heading = block.headings[at] if at < len(block.headings) else ""
            filled = (cell for cells in ours for cell in cells[at : at + 1] if cell)
            if heading and (meant := misspelt_column(block.model, heading, block.fields)):
                self.problems.append(Problem(self.place._replace(row=block.number), meant, value=heading))
            elif heading or (at > block.first and not all(map(_is_note, filled))):
                left_out.add(Why.NO_PERIOD, sheet, quoted(heading) if heading else column_letter(at))
