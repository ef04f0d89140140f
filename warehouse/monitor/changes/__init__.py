"""What changed since a baseline, and why: new data, a restatement, or the user's own edit.

An earlier state is a filter of the history, so no snapshot is kept. The causes are let in one at a time,
and each one's effect is the difference that it makes, which is why the three add up.
"""

from dataclasses import dataclass
from datetime import UTC, datetime

from warehouse.database.tables import Table
from warehouse.monitor.changes.baseline import Baseline
from warehouse.monitor.changes.items import Change, changes_in
from warehouse.monitor.changes.states import steps_since
from warehouse.monitor.changes.totals import TotalChange, total_changes
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.archive import MANUAL_SOURCE
from warehouse.stores.inputs import Inputs


@dataclass(frozen=True, slots=True)
class Since:
    kind: str
    at: datetime | None
    """In UTC."""
    words: str
    caveat: str | None
    """Says so if the user entered something shortly before the last refresh, which is then not shown."""


@dataclass(frozen=True)
class Changes:
    since: Since
    items: list[Change]
    totals: list[TotalChange]

    @property
    def headline(self) -> str:
        count = len(self.items)
        what = f"{count:,} {'change' if count == 1 else 'changes'}" if count else "Nothing changed"
        return f"{what} {self.since.words}."


def find_changes(inputs: Inputs, settled_vendors: dict[str, SettledVendor], baseline: Baseline) -> Changes:
    steps = steps_since(baseline, inputs, settled_vendors)
    at = baseline.at and baseline.at.astimezone(UTC).replace(tzinfo=None)
    since = Since(baseline.kind, at, baseline.words, _caveat(inputs, baseline))
    return Changes(since, changes_in(steps), total_changes(steps))


def _caveat(inputs: Inputs, baseline: Baseline) -> str | None:
    if baseline.kind != "refresh":
        return None
    times = [row.recorded_at for row in inputs.history if row.origin == "user"]
    times += [row.retracted_at for row in inputs.history if row.retracted_at]
    times += [document.fetched_at for document in inputs.documents if document.source == MANUAL_SOURCE]
    *earlier, last = inputs.refreshes
    if not (between := [at for at in times if at < last and (not earlier or at >= earlier[-1])]):
        return None
    day = min(between).astimezone().date()
    return f"What you entered before that refresh is not shown. To see it, ask for changes since {day}."


def change_tables(inputs: Inputs, settled_vendors: dict[str, SettledVendor]) -> list[Table]:
    changes = find_changes(inputs, settled_vendors, Baseline.last_refresh(inputs))
    return [
        Table("changes_since", Since, [changes.since]),
        Table("changes", Change, changes.items),
        Table("total_changes", TotalChange, changes.totals),
    ]
