"""What would these rows change? The settlement before and after them, for ingest, forms and review alike.

Only a row's own topic is settled again, so neither a large import nor a long queue costs a build.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure
from warehouse.records.assumed import Allocation, Driver, Pool, SupplyLink
from warehouse.records.entered import MarketFigure, Record, VendorFigure
from warehouse.records.estimates import Estimate
from warehouse.records.grouping import grouped
from warehouse.records.provenance import Sourced
from warehouse.settle.estimates import estimate_key
from warehouse.settle.events import IDENTITY, identity, standing
from warehouse.settle.market import contenders, market_key, settle_market
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Rank, SettledVendor, Statement
from warehouse.settle.vendors.winners import key_of, winner_among
from warehouse.stores.inputs import Inputs

Row = Sourced[Record]


def topic_of(catalog: Catalog, record: Record) -> Hashable:
    """Rows on one topic compete: one of them stands. Assumptions compete only where their dates overlap."""
    if isinstance(record, VendorFigure):
        return record.vendor, key_of(catalog, record), record.basis == "guidance"
    if isinstance(record, Estimate):
        return estimate_key(catalog, record)
    if isinstance(record, MarketFigure):
        return record.kind, market_key(record)
    if isinstance(record, Allocation | SupplyLink):
        return record.kind, record.vendor, record.line, getattr(record, "supplier", None)
    if isinstance(record, Driver):
        return record.kind, record.driver
    if isinstance(record, Pool):
        return record.kind, record.pool
    return record.kind, identity(record) if type(record) in IDENTITY else record


def rows_by_topic(inputs: Inputs, models: Iterable[type[Record]]) -> dict[Hashable, list[Row]]:
    """The rows in force, oldest first."""
    rows = (row for model in models for row in inputs.of(model))
    return grouped(rows, lambda row: topic_of(inputs.catalog, row.record))


class Standing(NamedTuple):
    row: Row
    figure: Figure | None
    """None for a record that is only listed, such as a milestone."""


def settle_topic(inputs: Inputs, rows: Sequence[Row], filed: Statement | None = None) -> Standing:
    """Which stands of some rows on one topic, and the filing's statement on it."""
    record = rows[0].record if rows else None
    if isinstance(record, VendorFigure):
        stated = cast(Sequence[Sourced[VendorFigure]], rows)
        statement = winner_among(Naming(inputs.catalog, record.vendor), stated, filed)
        return Standing(statement.sourced, statement.figure)
    if isinstance(record, MarketFigure):
        finalists = contenders(cast(Sequence[Sourced[MarketFigure]], rows))
        current = next(item for item in settle_market(replace(inputs, history=finalists)) if item.is_current)
        return Standing(next(row for row in finalists if row.record is current.record), current.figure)
    if record:
        return Standing(standing(replace(inputs, history=tuple(rows)), type(record))[0], None)
    assert filed
    return Standing(filed.sourced, filed.figure)


class Trial:
    """`settled_vendors` gives the filings' word, so it may leave out the user's rows, but for overrides."""

    def __init__(
        self, inputs: Inputs, stored: Mapping[Hashable, list[Row]], settled_vendors: dict[str, SettledVendor]
    ) -> None:
        self._inputs, self._stored = inputs, stored
        # Not from `winners`: a filed year leaves those once its quarters are filed, and still beats a row.
        self._filed: dict[Hashable, Statement] = {
            (vendor, statement.key, False): statement
            for vendor, settled in settled_vendors.items()
            for statement, outcome in settled.outcomes.items()
            if outcome == "won" and (statement.rank == Rank.FILED or statement.sourced.origin == "archive")
        }

    def is_taken(self, topic: Hashable) -> bool:
        return topic in self._stored or topic in self._filed

    def before(self, topic: Hashable) -> Standing | None:
        return self.after(topic, []) if self.is_taken(topic) else None

    def after(self, topic: Hashable, rows: Sequence[Row]) -> Standing:
        return settle_topic(self._inputs, [*self._stored.get(topic, ()), *rows], self._filed.get(topic))


def agrees(one: Figure, other: Figure) -> bool:
    return one.unit == other.unit and one.interval.overlaps(other.interval)
