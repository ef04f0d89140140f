"""Why a row changed the record. The cause follows whose words it holds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, Interval
from warehouse.records.entered import MarketFigure, Record, VendorFigure
from warehouse.records.extracted import FiledFact
from warehouse.records.periods import Span, last_day
from warehouse.records.proposals import Decision
from warehouse.records.provenance import Sourced
from warehouse.settle.hedges import stated_figure
from warehouse.settle.market import MarketStatement, market_key
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, SettledVendor, level_key
from warehouse.settle.vendors.winners import key_of, stated_statement

Cause = Literal["starter_edition", "new_data", "restatement", "user_edit"]
CAUSE_NAMES: dict[Cause, str] = {
    "starter_edition": "New starter data",
    "new_data": "New data",
    "restatement": "Restatement",
    "user_edit": "Your edit",
}
"""In the order in which they are let in."""


def disagree(one: Interval, other: Interval) -> bool:
    """False where one number only rounds the other, or gives in words what the other gives exactly."""
    narrow, wide = sorted((one, other), key=lambda interval: interval.width)
    return not wide.low <= narrow.value <= wide.high


def reviewed_entries(history: Iterable[Sourced[Record]]) -> set[int]:
    """The ledger entries whose rows were accepted from a document."""
    return {row.sequence[0] for row in history if isinstance(row.record, Decision) and row.sequence}


@dataclass
class Known:
    """The statements that stood before some rows arrived."""

    catalog: Catalog
    settled_vendors: dict[str, SettledVendor]
    market: list[MarketStatement]
    reviewed: set[int]
    _standing: dict[str, dict[Key, Figure]] = field(default_factory=dict)

    def cause_of(self, row: Sourced[Record]) -> Cause:
        old = self._contradicted_by(row)
        if row.origin != "user":
            return "restatement" if old else "new_data"
        if row.override:
            return "user_edit"
        if self.reviewed.intersection(row.sequence[:1]):
            return "restatement" if old and (not row.is_dated or _is_later(row, old)) else "new_data"
        # What is left was typed. It passes on another's words only if it says when or where they were said.
        if old:
            return "restatement" if row.is_dated and _is_later(row, old) else "user_edit"
        is_cited = row.is_dated or getattr(row.record, "source_url", None)
        return "new_data" if is_cited else "user_edit"

    def _contradicted_by(self, sourced: Sourced[Record]) -> Figure | None:
        """The known value for its period, if the row gives another. Guidance and forecasts have none."""
        row = sourced.record
        if isinstance(row, FiledFact):
            old, new = self._filed_rival(row), Interval.point(float(row.value))
        elif isinstance(row, VendorFigure) and row.basis != "guidance":
            naming = Naming(self.catalog, row.vendor)
            if not (old := self._vendor_figure(row.vendor, key_of(self.catalog, row))):
                return None
            new = stated_statement(naming, Sourced(row, sourced.origin, sourced.recorded_at)).figure.interval
        elif isinstance(row, MarketFigure) and not row.is_forecast:
            old, new = self._market_figure(row), stated_figure(self.catalog.hedges, row, "").interval
        else:
            return None
        return old if old and disagree(old.interval, new) else None

    def _vendor_figure(self, vendor: str, key: Key) -> Figure | None:
        if vendor not in self._standing:
            # Not `winners`, which forgets a year once its quarters are filed.
            outcomes = self.settled_vendors[vendor].outcomes
            self._standing[vendor] = {item.key: item.figure for item in outcomes if outcomes[item] == "won"}
        return self._standing[vendor].get(key)

    def _filed_rival(self, fact: FiledFact) -> Figure | None:
        calendar = self.settled_vendors[fact.vendor].calendar
        if fact.period_start:
            span = calendar.span_of(fact.period_start, fact.period_end)
        else:
            span = Span.single(calendar.quarter_ending(fact.period_end))
        return span and self._vendor_figure(fact.vendor, level_key(fact.metric, span))

    def _market_figure(self, row: MarketFigure) -> Figure | None:
        key = market_key(row)
        return next(
            (item.figure for item in self.market if item.is_current and market_key(item.record) == key), None
        )


def _is_later(row: Sourced[Record], old: Figure) -> bool:
    return old.published_on is None or row.public_from > last_day(old.published_on)
