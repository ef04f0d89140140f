"""What is known about one vendor once its statements are settled."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from enum import IntEnum
from functools import cached_property
from typing import Literal, NamedTuple, Self

from warehouse.figures.figure import Figure
from warehouse.records.entered import Record
from warehouse.records.extracted import FiledFact
from warehouse.records.fields import Basis, Qualifier, VendorMeasure
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.frozen import frozen
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span, quarter_label
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.filed_vintages import Vintage, continues, on_one_footing

Outcome = Literal["won", "restated", "rounder", "repeated", "outranked", "guidance"]
Withheld = dict[tuple[str, Span], str]
"""Levels that arithmetic would give but that would be wrong, each with the reason."""


class Rank(IntEnum):
    """The order in which statements win: the higher, the stronger."""

    UNVERIFIED = 0
    SECONDARY = 1
    PRIMARY = 2
    USER = 3
    FILED = 4
    OVERRIDE = 5


class Key(NamedTuple):
    """One statement wins per key."""

    metric: str
    measure: VendorMeasure
    of: str | None
    span: Span


def level_key(metric: str, span: Span) -> Key:
    return Key(metric, "level", None, span)


@frozen(eq=False)
class Statement:
    """A stated or filed number. Its figure has money in whole units, and growth and shares in percent."""

    key: Key
    figure: Figure
    rank: Rank
    sourced: Sourced[Record]
    """The record; for a level derived from filed levels, that of the newest filing used."""
    basis: Basis = "reported"
    qualifier: Qualifier = "exact"
    period_start: date | None = None
    period_end: date | None = None
    vintage: Vintage | None = None
    made_from: tuple[Key, ...] = ()
    """For a level derived from filed levels, theirs."""

    @property
    def fact(self) -> FiledFact | None:
        return self.sourced.record if isinstance(self.sourced.record, FiledFact) else None


class FiscalQuarter(NamedTuple):
    start: date
    end: date
    dates_stated: bool
    """False where the end is predicted from the vendor's calendar."""


class Break(NamedTuple):
    metric: str
    first_quarter: int
    reason: str
    comparable: bool
    from_filings: bool = True


@dataclass
class SettledVendor:
    """Spans and quarter indexes here are fiscal; `calendar` converts them."""

    vendor: str
    calendar: FiscalCalendar
    outcomes: dict[Statement, Outcome] = field(default_factory=dict)
    """Every statement, guidance included, and how it fared."""
    winners: dict[Key, Statement] = field(default_factory=dict)
    """The actuals that stand. Guidance is never among them."""
    levels: dict[tuple[str, Span], Figure] = field(default_factory=dict)
    """Reported, derived and bridged levels. A balance has the span of the quarter that it ends."""
    spare_bridges: list[tuple[str, Span, Figure]] = field(default_factory=list)
    """Other routes to a level, which lost to the one in `levels`."""
    quarters: dict[int, FiscalQuarter] = field(default_factory=dict)
    breaks: list[Break] = field(default_factory=list)
    withheld: Withheld = field(default_factory=dict)
    fingerprint: str = ""
    """Of all that it was settled from, so that later stages can be reused."""

    def level(self, metric: str, fiscal_quarter: int) -> Figure | None:
        return self.levels.get((metric, Span.single(fiscal_quarter)))

    def level_in(self, metric: str, calendar_quarter: int) -> Figure | None:
        return self.level(metric, self.calendar.to_fiscal(calendar_quarter))

    def actuals_to(self, fiscal_quarter: int) -> list[Statement]:
        """Every statement but guidance whose period ends with that quarter, whether it won or not."""
        return self._actuals.get(fiscal_quarter, [])

    @cached_property
    def _actuals(self) -> dict[int, list[Statement]]:
        actuals = (item for item, outcome in self.outcomes.items() if outcome != "guidance")
        return grouped(actuals, lambda item: item.key.span.last)

    def with_guidance(self, is_kept: Callable[[Statement], bool]) -> Self:
        """A copy whose only statements are these pieces of guidance."""
        guidance = (item for item, outcome in self.outcomes.items() if outcome == "guidance")
        return replace(self, outcomes=dict.fromkeys(filter(is_kept, guidance), "guidance"))

    def comparable(self, metric: str, earlier: int, later: int) -> bool:
        """Whether the line means the same in two fiscal quarters."""
        between = [
            item
            for item in self.breaks
            if item.metric == metric and not item.comparable and earlier < item.first_quarter <= later
        ]
        first, second = self._vintage(metric, earlier), self._vintage(metric, later)
        if first and second and all(item.from_filings for item in between):
            # A filing recasts its own comparatives, so two quarters can match across an unrestated one.
            return continues(first, second)
        return not between

    def on_one_footing(self, metric: str, other: str, fiscal_quarter: int) -> bool:
        """False where one of two lines was restated for the quarter, and the other never filed again."""
        first, second = self._vintage(metric, fiscal_quarter), self._vintage(other, fiscal_quarter)
        return not (first and second) or on_one_footing(first, second)

    def quarter_label(self, fiscal_quarter: int) -> str:
        return quarter_label(self.calendar.to_calendar(fiscal_quarter))

    def _vintage(self, metric: str, fiscal_quarter: int) -> Vintage | None:
        winner = self.winners.get(level_key(metric, Span.single(fiscal_quarter)))
        return winner.vintage if winner else None
