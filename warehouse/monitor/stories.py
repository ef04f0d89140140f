"""Changes gathered into stories, each with the dollars that it moves and whose they are.

A story is all that one company, one research firm or the user's assumptions brought under one cause, or a
new edition of the starter data. Its effect is the market and the outlook with its rows, less the same
without them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from warehouse.monitor.changes.causes import Cause
from warehouse.monitor.changes.items import Change
from warehouse.monitor.changes.states import Rows, State, Step
from warehouse.outlook.forward import Outlook, project
from warehouse.records.assumed import Assumed, Driver
from warehouse.records.entered import ExchangeRate, MarketFigure, Record, VendorFigure
from warehouse.records.extracted import FiledFact, MonthlyRevenue
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span

Kind = Literal["vendor", "publisher", "assumption", "exchange_rate", "edition"]
Teller = tuple[Kind, str]
_KINDS: dict[str, Kind] = {
    "vendor_figure": "vendor",
    "guidance": "vendor",
    "market_figure": "publisher",
    "assumption": "assumption",
    "exchange_rate": "exchange_rate",
}
_LEAST_USD = 1e6


class Move(NamedTuple):
    """Of a company's money lines together, or of buyer spend, in US dollars."""

    company: str | None
    before: float
    after: float

    @property
    def usd(self) -> float:
        return self.after - self.before

    @property
    def pct(self) -> float:
        return 100 * self.usd / self.before


class Effect(NamedTuple):
    span: Span
    """A calendar year ahead, or a past quarter."""
    companies: list[Move]
    """The largest move first. A line that was unknown on either side is in none."""
    spend: Move | None

    @property
    def dollars(self) -> float:
        return sum(abs(move.usd) for move in self.companies)


@dataclass(frozen=True)
class Story:
    cause: Cause
    kind: Kind
    subject: str
    """The vendor or the publisher; otherwise empty."""
    changes: list[Change]
    effect: Effect | None


def year_ahead(last_reported: int) -> int:
    """The first calendar year that lies mostly after this quarter."""
    return (last_reported + 3) // 4


def find_stories(steps: list[Step], changes: list[Change]) -> list[Story]:
    """The one that moves the most dollars first."""
    by_cause = {step.cause: step for step in steps}
    stories = [
        Story(cause, *teller, own, None)
        for (cause, teller), own in grouped(
            changes, lambda item: (item.cause, _teller_of_change(item))
        ).items()
        if teller and cause in by_cause
    ]
    solved = [_solved(story, by_cause[story.cause]) for story in stories]
    return sorted(solved, key=lambda story: -story.effect.dollars if story.effect else 0)


def _solved(story: Story, step: Step) -> Story:
    if all(change.action == "confirmed" for change in story.changes):
        return story
    added, removed = _by_teller(step.after, step.before), _by_teller(step.before, step.after)
    teller, without = (story.kind, story.subject), step.before
    if story.kind != "edition" and set(added | removed) - {teller, None}:
        without = step.after.altered(removed.get(teller, []), added.get(teller, []))
    return replace(
        story, effect=_effect(*(project(side.inputs, side.money) for side in (without, step.after)))
    )


def _by_teller(state: State, other: State) -> dict[Teller | None, Rows]:
    """The rows in force in one state and not in the other."""
    shared = set(map(id, other.inputs.history))
    rows = (row for row in state.inputs.history if id(row) not in shared and row.retracted_at is None)
    return grouped(rows, lambda row: _teller(row.record))


def _teller(record: Record) -> Teller | None:
    if isinstance(record, VendorFigure | FiledFact | MonthlyRevenue):
        return "vendor", record.vendor
    if isinstance(record, MarketFigure):
        return "publisher", record.publisher
    if isinstance(record, Assumed | Driver):
        return "assumption", ""
    return ("exchange_rate", "") if isinstance(record, ExchangeRate) else None


def _teller_of_change(change: Change) -> Teller | None:
    kind = _KINDS.get(change.topic)
    if kind and change.cause == "starter_edition":
        return "edition", ""
    return (kind, change.subject if kind in ("vendor", "publisher") else "") if kind else None


def _effect(before: Outlook, after: Outlook) -> Effect | None:
    """In the year ahead or a past quarter, whichever moves more; failing those, in a later year."""
    if after.money.default_quarter is None:
        return None
    first = year_ahead(after.money.default_quarter)
    years = [Span(4 * year, 4 * year + 3) for year in range(first, first + 3)]
    past = [
        Span.single(quarter) for quarter in after.money.quarters if quarter <= after.money.default_quarter
    ]
    for spans in ([years[0], *past], years[1:2], years[2:]):
        effect = max((_effect_in(span, before, after) for span in spans), key=lambda found: found.dollars)
        if effect.companies:
            return effect
    return None


def _effect_in(span: Span, before: Outlook, after: Outlook) -> Effect:
    lines = grouped(_line_moves(span, before, after), lambda move: move.company)
    moves = [
        Move(company, sum(move.before for move in own), sum(move.after for move in own))
        for company, own in lines.items()
    ]
    moves = [move for move in moves if move.before > 0 and abs(move.usd) >= _LEAST_USD]
    was, now = (side.spend(span.quarters, "fabric").get("all") for side in (before, after))
    spend = Move(None, was.value, now.value) if was and now and was.value > 0 else None
    return Effect(span, sorted(moves, key=lambda move: -abs(move.usd)), spend)


def _line_moves(span: Span, before: Outlook, after: Outlook) -> Iterator[Move]:
    for key, series in after.series.items():
        if series.line and key in before.series:
            was, now = (
                [side.line_usd(key, quarter) for quarter in span.quarters] for side in (before, after)
            )
            if all(was) and all(now):
                yield Move(key[0], *(sum(usd.value for usd in side if usd) for side in (was, now)))
