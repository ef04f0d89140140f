"""What changed since a baseline, and why: new starter data, new data, a restatement, or the user's own edit.

An earlier state is a filter of the history, so no snapshot is kept. The causes are let in one at a time,
and each one's effect is the difference that it makes, which is why they add up.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from warehouse.database.tables import Table
from warehouse.money.quarters import Money
from warehouse.monitor.changes.baseline import Baseline
from warehouse.monitor.changes.causes import CAUSE_NAMES, Cause
from warehouse.monitor.changes.items import Change, changes_in
from warehouse.monitor.changes.routine import folded
from warehouse.monitor.changes.states import State, steps_since
from warehouse.monitor.changes.totals import TotalChange, total_changes
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

_UPGRADED = (
    "The starter data has a new edition. The earlier figures are the old edition's by today's method, "
    "so they may differ from those that you saw then."
)


class Since(NamedTuple):
    kind: str
    at: datetime | None
    """In UTC."""
    words: str
    caveat: str | None
    """How to read the earlier figures, if an upgrade lies between."""


@dataclass(frozen=True)
class Changes:
    since: Since
    items: list[Change]
    totals: list[TotalChange]

    @property
    def causes(self) -> list[Cause]:
        """Those to show: an edition of the starter data is rare, so it is named only when there is one."""
        is_upgrade = any(item.cause == "starter_edition" for item in self.items)
        return [cause for cause in CAUSE_NAMES if is_upgrade or cause != "starter_edition"]

    @property
    def headline(self) -> str:
        count = len(self.items)
        what = f"{count:,} {'change' if count == 1 else 'changes'}" if count else "Nothing changed"
        return f"{what} {self.since.words}."


def find_changes(now: State, baseline: Baseline) -> Changes:
    inputs, steps = now.inputs, steps_since(baseline, now)
    at = baseline.at and baseline.at.astimezone(UTC).replace(tzinfo=None)
    caveat = _UPGRADED if any(step.cause == "starter_edition" for step in steps) else None
    day = baseline.at.astimezone().date() if baseline.at else inputs.today
    items = list(folded(inputs.catalog, changes_in(steps), day))
    since = Since(baseline.kind, at, baseline.words, caveat)
    return Changes(since, items, total_changes(steps))


def change_tables(
    inputs: Inputs, settled_vendors: dict[str, SettledVendor], market: list[MarketStatement], money: Money
) -> list[Table]:
    changes = find_changes(State(inputs, settled_vendors, money, market), Baseline.last_brief(inputs))
    return [
        Table("changes_since", Since, [changes.since]),
        Table("changes", Change, changes.items),
        Table("total_changes", TotalChange, changes.totals),
    ]
