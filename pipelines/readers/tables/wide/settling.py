"""Giving one table's lines their vendor, unit and periods: from the sheet, the user or the known figures."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipelines.readers.tables.findings import Place, Problem, quoted
from pipelines.readers.tables.names import Names
from pipelines.readers.tables.rows import TableContext
from pipelines.readers.tables.units import Unit
from pipelines.readers.tables.wide.known import KnownFigures
from pipelines.readers.tables.wide.lines import Entry, LeftOut, Line, Why
from pipelines.readers.tables.wide.reading import MANY_DIGITS, SOME_DIGITS, Group, Trial, clear_winner
from pipelines.readers.tables.wide.table import WideTable
from warehouse.figures.wording import listed
from warehouse.records.fiscal import calendar_unknown
from warehouse.records.grouping import grouped

_WHOSE = "say whose figures these are: add a vendor column, name one vendor in the title, or use --vendor"
_SURELY_WHOLE_UNITS = 10**6


class Question(NamedTuple):
    problem: Problem
    figures: int
    """How many wait for the answer. A problem that names a column always stops the file."""


@dataclass
class Part:
    """A table's lines of one vendor."""

    table: WideTable
    vendor: str
    lines: list[Line]
    is_named: bool
    """The sheet itself names the vendor."""
    inferred: list[str] = field(default_factory=list)
    """What the known figures settled, in words."""


def _scale_words(scale: str | None) -> str:
    return f"{scale}s" if scale else "whole units"


class Settler:
    def __init__(self, context: TableContext, known: KnownFigures, names: Names, left_out: LeftOut) -> None:
        self._context, self._known, self._names, self._left_out = context, known, names, left_out
        self.questions: list[Question] = []
        self._of_sheet: dict[Hashable, str | None] = {}
        """What a sheet's tables settled, which holds for those that follow on it."""

    def parts(self, table: WideTable) -> list[Part]:
        lines = [line for line in table.lines if line.entries]
        for line in lines:
            self._name_vendor(line)
        own = grouped(
            (line for line in lines if line.vendor and line.entries), lambda line: line.vendor or ""
        )
        parts = [Part(table, vendor, of_vendor, True) for vendor, of_vendor in own.items()]
        if rest := [line for line in lines if not line.vendor and line.entries]:
            parts += filter(None, [self._whose(table, rest)])
        for part in parts:
            for line in part.lines:
                line.vendor = part.vendor
        return [part for part in parts if self._settle(part)]

    def _ask(self, place: Place, message: str, entries: Sequence[Entry], value: str | None = None) -> None:
        self.questions.append(Question(Problem(place, message, value=value), len(entries)))
        for entry in entries:
            entry.line.entries.remove(entry)
            entry.line.why = None if entry.line.entries else Why.UNSETTLED

    def _name_vendor(self, line: Line) -> None:
        if (name := line.named.get("vendor")) is None:
            return
        line.vendor = self._names.vendors.find(name)
        if line.vendor is None:
            try:
                self._names.vendors.refuse_typo(name)
            except ValueError as error:
                self.questions.append(Question(Problem(line.place, str(error), "vendor", name), 0))
            line.why, line.entries = Why.OTHER_COMPANY, []
            self._left_out.add(Why.OTHER_COMPANY, line.place.sheet, quoted(name))

    def _whose(self, table: WideTable, lines: list[Line]) -> Part | None:
        place, given, names = table.place, self._context.vendor, self._names
        stated = table.stated.get("vendor")
        named = (
            names.vendors_in([stated]) if stated else table.vendors or names.vendors_in([place.sheet or ""])
        )
        hinted = named or (set() if stated else names.vendors_in([place.file or ""]))
        if (
            given
            and given not in hinted
            and hinted
            and self._best_score(Part(table, given, lines, False)) >= MANY_DIGITS
        ):
            return Part(table, given, lines, False)
        if (stated and not named) or (given and hinted and given not in hinted):
            whose = listed(sorted(hinted)) or quoted(stated or "")
            advice = f"but --vendor says {given}" if given else "which is not a tracked vendor"
            self.questions.append(Question(Problem(place, f"it names {whose}, {advice}"), 0))
            for line in lines:
                line.why, line.entries = Why.OTHER_COMPANY, []
            return None
        if given or len(hinted) == 1:
            return Part(table, given or min(hinted), lines, bool(named))
        candidates = hinted or self._context.catalog.vendors
        scores = {vendor: self._best_score(Part(table, vendor, lines, False)) for vendor in candidates}
        for vendor in clear_winner(scores, MANY_DIGITS):
            self._of_sheet[place.sheet, "vendor"] = vendor
            return Part(table, vendor, lines, False, [f"as {self._context.catalog.label(vendor)}'s"])
        if earlier := self._of_sheet.get((place.sheet, "vendor")):
            return Part(table, earlier, lines, False)
        self._ask(place, _WHOSE, _entries(lines))
        return None

    def _trial(self, part: Part) -> Trial:
        context = self._context
        calendar, name = context.calendars[part.vendor], context.catalog.label(part.vendor)
        return Trial(part.lines, part.table.columns, part.vendor, calendar, self._known, name)

    def _best_score(self, part: Part) -> int:
        if part.vendor not in self._context.calendars:
            return 0
        trial = self._trial(part)
        return max(*trial.scale_scores().values(), trial.score_as_stated())

    def _settle(self, part: Part) -> bool:
        if part.vendor not in self._context.calendars:
            self._ask(
                part.table.place,
                calendar_unknown(self._context.catalog.label(part.vendor)),
                _entries(part.lines),
            )
            return False
        trial = self._trial(part)
        self._settle_units(part, trial)
        for group in trial.groups:
            self._settle_periods(part, trial, group)
        self._drop_unplaced(part)
        return any(line.entries for line in part.lines)

    def _settle_units(self, part: Part, trial: Trial) -> None:
        given, place = self._context.unit, part.table.place
        money = [entry for entry in _entries(part.lines) if entry.is_money]
        unscaled = [entry for entry in money if not entry.unit.scale]
        scores = trial.scale_scores() if unscaled else {}
        found = clear_winner(scores, SOME_DIGITS)
        is_sure = bool(clear_winner(scores, MANY_DIGITS))
        currency = self._context.catalog.vendors[part.vendor].currency.lower()
        said = part.table.unit.scale or given.scale
        if is_sure and said and found != [said] and found != [given.scale or said]:
            message = (
                f"its amounts are said to be in {said}s, but match the filings in {_scale_words(found[0])}. "
                f"Correct that, or use --unit {'_'.join(filter(None, (currency, *found)))}"
            )
            self._ask(place, message, unscaled)
            return
        key = place.sheet, part.vendor, "scale"
        if found and not said:
            self._of_sheet[key] = found[0]
            part.inferred.append(f"in {_scale_words(found[0])} of {currency.upper()}")
        unsettled = []
        for entry in money:
            is_corrected = (
                is_sure and given.scale and found == [given.scale] and entry.line.unit == part.table.unit
            )
            default = given.or_else(entry.line.unit) if is_corrected else entry.line.unit.or_else(given)
            entry.unit = entry.unit.or_else(default)
            if entry.unit.scale or (given.base and not given.scale and not found):
                continue
            if key in self._of_sheet:
                entry.unit = entry.unit.or_else(Unit(currency, self._of_sheet[key]))
            elif not (entry.unit.base and abs(entry.amount.value) >= _SURELY_WHOLE_UNITS):
                unsettled.append(entry)
        if unsettled:
            message = (
                "it has no unit, and matches no filed figure. Write one in the title, as ($M), or use --unit"
            )
            self._ask(place, message, unsettled)

    def _settle_periods(self, part: Part, trial: Trial, group: Group) -> None:
        entries = [entry for entry in _entries(part.lines) if entry.column in group.columns]
        if not entries:
            return
        ways, key = group.usual | group.unusual, (part.table.place.sheet, part.vendor, group.kind)
        way = trial.choose(group) if len(ways) > 1 else None
        if way is not None and (group.question or way in group.unusual):
            self._of_sheet[key] = way
            part.inferred.append(f"with headings such as {group.columns[0].name} as {way}")
        elif way is None and group.question is None:
            way = next(iter(group.usual))
        elif way is None and (earlier := self._of_sheet.get(key)) in ways:
            span = ways[earlier or ""][group.columns[0]]
            # Calendar quarters may stand beside fiscal years.
            way = earlier if span.length == 1 or span.first % 4 == 0 else None
        if way is None:
            metrics, first = self._context.catalog.metrics, next(iter(group.usual))
            balances = [
                entry
                for entry in entries
                if group.kind == "dates"
                and entry.line.is_level
                and metrics[entry.line.meaning.metric or ""].kind == "balance"
            ]
            if waiting := [entry for entry in entries if entry not in balances]:
                self._ask(part.table.place, group.question or "", waiting, group.columns[0].name)
            way, entries = first, balances
        for entry in entries:
            entry.span = ways[way][entry.column]

    def _drop_unplaced(self, part: Part) -> None:
        """Columns of several years, and dates on which no quarter ends."""
        for line in part.lines:
            unplaced = [entry for entry in line.entries if entry.span is None or entry.span.length > 4]
            for entry in unplaced:
                line.entries.remove(entry)
                self._left_out.add(Why.NO_PERIOD, line.place.sheet, quoted(entry.column.name))


def _entries(lines: Sequence[Line]) -> list[Entry]:
    return [entry for line in lines for entry in line.entries]
