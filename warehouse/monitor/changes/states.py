"""The record as it stood at a baseline, and after each cause of change is let in, one at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from warehouse.catalog import Catalog
from warehouse.money.quarters import Money, estimate_money, money_fingerprint
from warehouse.monitor.changes.baseline import Baseline
from warehouse.monitor.changes.causes import CAUSE_NAMES, Cause, Known, reviewed_entries
from warehouse.monitor.changes.paid import Paid, paid_in
from warehouse.records.entered import MarketFigure, Record, VendorFigure
from warehouse.records.extracted import FiledFact, MonthlyRevenue, fact_identity
from warehouse.records.grouping import grouped
from warehouse.records.kinds import TABLE_KINDS
from warehouse.records.provenance import Sourced
from warehouse.settle.events import IDENTITY
from warehouse.settle.giving_way import fitting_rows
from warehouse.settle.market import MarketStatement, settle_market
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

_DATA = {*TABLE_KINDS.values(), *IDENTITY, FiledFact, MonthlyRevenue}
_OF_A_VENDOR = VendorFigure, FiledFact, MonthlyRevenue
Rows = list[Sourced[Record]]


@dataclass(frozen=True)
class State:
    inputs: Inputs
    settled_vendors: dict[str, SettledVendor]
    known_money: Money | None = None
    known_market: list[MarketStatement] | None = None
    """Where the caller has worked them out already."""

    @cached_property
    def market(self) -> list[MarketStatement]:
        return settle_market(self.inputs) if self.known_market is None else self.known_market

    @cached_property
    def money(self) -> Money:
        return self.known_money or estimate_money(self.inputs, self.settled_vendors, self.market)

    @cached_property
    def paid(self) -> Paid:
        """A baseline's is the same in every build until the next brief."""
        if self.known_money:
            return _paid(self)
        key = money_fingerprint(self.inputs, self.settled_vendors.values())
        return self.inputs.cache.reuse(_paid, self, key=key)

    def altered(self, added: Rows, removed: Rows) -> "State":
        """Only what these rows speak of is settled again."""
        if not added and not removed:
            return self
        gone = set(map(id, removed))
        inputs = replace(
            self.inputs, history=(*(row for row in self.inputs.history if id(row) not in gone), *added)
        )
        vendors = vendors_of([*added, *removed])
        settled = self.settled_vendors | (settle_vendors(inputs, only=vendors) if vendors else {})
        moves_market = any(isinstance(row.record, MarketFigure) for row in (*added, *removed))
        return State(inputs, settled, known_market=None if moves_market else self.market)


def _paid(state: State) -> Paid:
    return paid_in(state.money)


@dataclass(frozen=True)
class Step:
    cause: Cause
    before: State
    after: State


def vendors_of(rows: Iterable[Sourced[Record]]) -> set[str]:
    return {row.record.vendor for row in rows if isinstance(row.record, _OF_A_VENDOR)}


def steps_since(baseline: Baseline, now: State) -> list[Step]:
    """Each begins where the one before ended, and the last ends now. A cause with no rows has no step."""
    inputs = now.inputs
    shipped, dropped = _new_edition(baseline, inputs)
    arrived, undone = _differences(baseline, inputs, shipped)
    upgraded = now.altered(undone, arrived)
    first = upgraded.altered(dropped, shipped)
    if first is now:
        return []
    known = Known(inputs.catalog, upgraded.settled_vendors, upgraded.market, reviewed_entries(inputs.history))
    rows = grouped(arrived, known.cause_of)
    # Worked back from the present, so that a vendor that only has new data is settled just once more.
    restated = now.altered(undone, rows["user_edit"]) if rows["new_data"] or rows["restatement"] else upgraded
    renewed = restated.altered([], rows["restatement"]) if rows["new_data"] else upgraded
    states = first, upgraded, renewed, restated, now
    return [
        Step(cause, before, after)
        for cause, before, after in zip(CAUSE_NAMES, states, states[1:], strict=False)
        if before is not after
    ]


def _new_edition(baseline: Baseline, inputs: Inputs) -> tuple[Rows, Rows]:
    """The starter rows that an upgrade has brought since then, and those that it took away."""
    if not (edition := baseline.edition(inputs)):
        return [], []
    entered = [row for row in inputs.history if row.origin == "user"]
    earlier, _ = fitting_rows(inputs.catalog, edition.rows(), entered)
    old, new = (
        {(row.record.kind, row.record.model_dump_json()): row for row in rows if row.origin == "starter"}
        for rows in (earlier, inputs.history)
    )
    dropped = [row for key, row in old.items() if key not in new and baseline.knew(row)]
    return (
        [row for key, row in new.items() if key not in old],
        [row for row in dropped if _can_be_settled(inputs.catalog, row.record)],
    )


def _differences(baseline: Baseline, inputs: Inputs, shipped: Rows) -> tuple[Rows, Rows]:
    """The rows in force now that were not then, and those in force then that are not now, but `shipped`."""
    of_edition = set(map(id, shipped))
    arrived, undone, filed = [], [], []
    for row in inputs.history:
        if type(row.record) not in _DATA or id(row) in of_edition:
            continue
        if not baseline.knew(row):
            if row.retracted_at is None:
                arrived.append(row)
        elif row.retracted_at is not None:
            if _can_be_settled(inputs.catalog, row.record):
                undone.append(replace(row, retracted_at=None))
        elif isinstance(row.record, FiledFact):
            filed.append(row.record)
    # A crawl brings thousands of facts that the starter data already holds, some under another link.
    vendors = vendors_of(arrived)
    repeats = {fact_identity(fact) for fact in filed if fact.vendor in vendors}
    news = [
        row
        for row in arrived
        if not (isinstance(row.record, FiledFact) and fact_identity(row.record) in repeats)
    ]
    return news, undone


def _can_be_settled(catalog: Catalog, record: Record) -> bool:
    """An undone row may name a vendor or a metric that has since left the catalog."""
    if not isinstance(record, VendorFigure):
        return True
    return record.vendor in catalog.vendors and {record.metric, record.of or record.metric} <= set(
        catalog.metrics
    )
