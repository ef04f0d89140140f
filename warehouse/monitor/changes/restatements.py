"""Whether a row is its issuer's or publisher's new value for a period that was already known."""

from dataclasses import dataclass, field

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, Interval
from warehouse.records.entered import MarketFigure, Record, VendorFigure
from warehouse.records.extracted import FiledFact
from warehouse.records.periods import Span, last_day
from warehouse.records.provenance import Sourced
from warehouse.settle.hedges import stated_figure
from warehouse.settle.market import MarketStatement, market_key
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, SettledVendor, level_key
from warehouse.settle.vendors.winners import key_of, stated_statement


def disagree(one: Interval, other: Interval) -> bool:
    """False where one number only rounds the other, or gives in words what the other gives exactly."""
    narrow, wide = sorted((one, other), key=lambda interval: interval.width)
    return not wide.low <= narrow.value <= wide.high


@dataclass
class Known:
    """The statements that stood at a baseline."""

    catalog: Catalog
    settled_vendors: dict[str, SettledVendor]
    market: list[MarketStatement]
    _standing: dict[str, dict[Key, Figure]] = field(default_factory=dict)

    def is_restated_by(self, sourced: Sourced[Record]) -> bool:
        row = sourced.record
        if isinstance(row, FiledFact):
            old, new = self._filed_rival(row), Interval.point(float(row.value))
        elif isinstance(row, VendorFigure) and row.basis != "guidance":
            naming = Naming(self.catalog, row.vendor)
            if not (old := self._vendor_figure(row.vendor, key_of(self.catalog, row))):
                return False
            new = stated_statement(naming, Sourced(row, sourced.origin, sourced.recorded_at)).figure.interval
        elif isinstance(row, MarketFigure) and not row.is_forecast:
            old, new = self._market_figure(row), stated_figure(self.catalog.hedges, row, "").interval
        else:
            return False
        if old is None or not disagree(old.interval, new):
            return False
        return sourced.origin != "user" or _relays_later_word(sourced, old)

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


def _relays_later_word(sourced: Sourced[Record], old: Figure) -> bool:
    """A ledger row is the user's own edit, unless it passes on what was published after the known figure."""
    if sourced.override or not getattr(sourced.record, "published_on", None):
        return False
    return old.published_on is None or sourced.public_from > last_day(old.published_on)
