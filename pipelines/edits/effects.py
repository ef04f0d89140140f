"""What an entry does: which rows it replaces or loses to, and which of a vendor's levels it moves."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from pipelines.edits.cautions import AGREES, Warnings
from pipelines.edits.duplicates import Sieve, overlap
from pipelines.readers.tables.findings import Candidate
from warehouse.figures.figure import Figure
from warehouse.figures.wording import UNKNOWN, amount, figure_text
from warehouse.records.assumed import Assumed, Driver
from warehouse.records.entered import Record, VendorFigure
from warehouse.records.estimates import Estimate
from warehouse.records.extracted import FiledFact
from warehouse.records.kinds import TABLE_KINDS
from warehouse.records.periods import quarter_label
from warehouse.records.provenance import Sourced
from warehouse.settle.limits import within_limits
from warehouse.settle.trial import Standing, Trial, agrees, settle_topic
from warehouse.settle.vendors.checks import VendorChecks
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

if TYPE_CHECKING:
    from warehouse.monitor.changes.states import State

_MOST_ROWS = 200
"""Beyond this nobody reads the list of levels, and working it out would cost two builds."""
_AGREES = "is kept, and agrees with"
_HOW_TO_WIN = "To make it win, enter it as an override (--override), with the reason in `note`."


class Effect(NamedTuple):
    what: str
    before: Figure | None
    after: Figure | None

    def __str__(self) -> str:
        return f"{self.what}: {_words(self.before)} → {_words(self.after)}"


class EntryEffects:
    """The trial of an entry's new rows, in the terms of a receipt."""

    def __init__(
        self, inputs: Inputs, offered: Sequence[Candidate], sieve: Sieve, warnings: Warnings
    ) -> None:
        self._inputs, self._offered, self._sieve, self._warnings = inputs, offered, sieve, warnings
        self.supersedes: dict[int, int] = {}
        """By position, how many rows a new one replaces."""
        self.loses: set[int] = set()
        self.levels: list[Effect] = []
        """Changed directly, or through a bridge or a sum."""
        self.conflicts: list[str] = []
        """What no longer adds up, in words."""
        rows = list(sieve.new.values())
        vendors = {row.record.vendor for row in rows if isinstance(row.record, VendorFigure)}
        is_large = len(rows) > _MOST_ROWS
        start = _without_plain_entries(inputs) if is_large else inputs
        self.settled_before = settle_vendors(start, only=vendors) if vendors else {}
        self._trial = Trial(inputs, sieve.stored, self.settled_before)
        for topic, positions in sieve.added.items():
            if len(positions) > 1 or self._trial.is_taken(topic):
                self._judge(topic, positions)
        if vendors and not is_large:
            with_rows = replace(inputs.with_rows(rows), cache=replace(inputs.cache, is_read_only=True))
            for vendor, after in sorted(settle_vendors(with_rows, only=vendors).items()):
                self.levels += _differences(inputs, self.settled_before[vendor], after)
                if found := _conflicts(inputs, after):
                    known = set(_conflicts(inputs, self.settled_before[vendor]))
                    self.conflicts += [text for text in found if text not in known]

    def _judge(self, topic: Hashable, positions: list[int]) -> None:
        rows = {position: self._sieve.new[position] for position in positions}
        record = rows[positions[0]].record
        if isinstance(record, Assumed | Driver):
            for position, row in rows.items():
                if any(overlap(row.record, rival.record) for rival in self._sieve.stored.get(topic, ())):
                    self.supersedes[position] = 1
        elif isinstance(record, Estimate):
            rivals = [*self._sieve.stored.get(topic, ()), *rows.values()]
            latest = max(rivals, key=lambda row: (row.public_from, row.sequence))
            self.supersedes |= {position: 1 for position, row in rows.items() if row is latest}
            self.loses.update(position for position, row in rows.items() if row is not latest)
        # Guidance is all kept, as revisions.
        elif record.kind in TABLE_KINDS and getattr(record, "basis", None) != "guidance":
            winner = self._trial.after(topic, list(rows.values()))
            if own := [position for position, row in rows.items() if row is winner.row]:
                self._crown(own[0], positions, has_rival=self._trial.is_taken(topic))
                return
            self.loses.update(positions)
            for position, row in rows.items():
                message = _why_it_loses(settle_topic(self._inputs, [row]), winner)
                # A model repeats the filings by the hundred, which must not crowd out what differs.
                sort = AGREES if message.startswith(_AGREES) else "loses"
                self._warnings.add(sort, self._offered[position], message)

    def _crown(self, winner: int, positions: list[int], *, has_rival: bool) -> None:
        """A new row stands, and replaces the one that stood and the entry's other rows on its topic."""
        self.supersedes[winner] = has_rival + len(positions) - 1
        if len(positions) > 1:
            other = self._offered[next(position for position in positions if position != winner)].place
            also = f" (another is row {other.row})" if other.row else ""
            message = f"is one of {len(positions):,} rows on the same thing{also}."
            self._warnings.add(
                "repeated", self._offered[winner], f"{message} All are kept, and this one stands."
            )


def filed_effects(inputs: Inputs, facts: Sequence[FiledFact]) -> list[Effect]:
    """The levels that these facts from a saved SEC file would move, the latest first."""
    if not facts:
        return []
    now, vendors = datetime.now(UTC), {fact.vendor for fact in facts}
    with_facts = within_limits(inputs.with_rows([Sourced(fact, "archive", now) for fact in facts]))
    before, after = settle_vendors(inputs, only=vendors), settle_vendors(with_facts, only=vendors)
    return [
        effect
        for vendor in sorted(vendors)
        for effect in _differences(inputs, before[vendor], after[vendor], latest_first=True)
    ]


def spend_effects(before: "State", record: Record, *, override: bool) -> dict[tuple[int, str], Effect]:
    """By quarter and fabric, each total of buyer spend that a new row would move, the latest first."""
    rows = Sieve(before.inputs, [Candidate(record)], override=override).new.values()
    old, new = _spend(before), _spend(before.altered(list(rows), []))
    name = before.inputs.catalog.label
    return {
        key: Effect(f"{name(key[1])}, {quarter_label(key[0])}", old.get(key), new.get(key))
        for key in sorted(old | new, key=lambda key: (-key[0], key[1]))
        if _shown(old.get(key)) != _shown(new.get(key))
    }


def _spend(state: "State") -> dict[tuple[int, str], Figure]:
    quarters = state.money.quarters.items()
    return {(quarter, fabric): total for quarter, money in quarters for fabric, total in money.totals.items()}


def _shown(figure: Figure | None) -> str:
    return str(figure_text(figure)) if figure else UNKNOWN


def _without_plain_entries(inputs: Inputs) -> Inputs:
    return replace(
        inputs, history=tuple(row for row in inputs.history if row.origin != "user" or row.override)
    )


def _why_it_loses(loser: Standing, winner: Standing) -> str:
    own, other, ledger_id = loser.figure, winner.figure, winner.row.ledger_id
    assert own and other, "a listed record never loses to an earlier one"
    if other.evidence == "filed":
        rival, reason = f"the filed {amount(other.value, other.unit, 5)}", "a filing"
    else:
        rival, reason = (
            f"the stored {other.words}",
            "an override" if winner.row.override else "a later publication",
        )
    if origin := ", ".join(filter(None, (other.source, ledger_id and f"ledger row {ledger_id}"))):
        rival += f" ({origin})"
    if agrees(own, other):
        return f"{_AGREES} {rival}, which stands."
    return f"disagrees with {rival}. It is kept, but loses to {reason}. {_HOW_TO_WIN}"


def _conflicts(inputs: Inputs, settled: SettledVendor) -> list[str]:
    checks = VendorChecks(Naming(inputs.catalog, settled.vendor), settled).sums()
    return [f"This does not add up: {check.detail}" for check in checks if not check.passed]


def _differences(
    inputs: Inputs, before: SettledVendor, after: SettledVendor, *, latest_first: bool = False
) -> list[Effect]:
    name, effects, order = inputs.catalog.label, [], -1 if latest_first else 1
    for metric, span in sorted(
        before.levels.keys() | after.levels.keys(),
        key=lambda key: (key[1].length, order * key[1].first, key[0]),
    ):
        old, new = before.levels.get((metric, span)), after.levels.get((metric, span))
        if _state(old) != _state(new):
            calendar = span.shifted(after.calendar.to_calendar(0))
            is_other = span.length == 1 and calendar != span
            period = span.fiscal_label + (f" (calendar {calendar.label()})" if is_other else "")
            effects.append(Effect(f"{name(after.vendor)} {name(metric)}, {period}", old, new))
    return effects


def _state(figure: Figure | None) -> object:
    return figure and (figure.interval, figure.unit, figure.status, figure.evidence)


def _words(figure: Figure | None) -> str:
    return f"{figure_text(figure)}, {figure.status}, {figure.evidence}" if figure else UNKNOWN
