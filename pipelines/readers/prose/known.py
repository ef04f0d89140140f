"""Set a vendor's findings against its known size, to settle a scale or a period and to stop the absurd."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pipelines.readers.prose.findings import Doubt, FigureKey, FoundFigure
from pipelines.readers.prose.repeats import interval_of
from warehouse.catalog import Catalog
from warehouse.figures.wording import amount
from warehouse.records.fields import SCALES, money_unit
from warehouse.records.periods import Span
from warehouse.settle.vendors.sizes import Sizes

_LEEWAY, _LEEWAY_A_QUARTER, _MOST_LEEWAY = 1.4, 1.25, 25.0
"""The factor by which a level may differ from the nearest known one, and how it widens with the gap."""
_LINE_LEEWAY = 1.3
"""More again for anything but total revenue, which moves least."""
_ABSURDLY_HIGH, _ABSURDLY_LOW = 4, 20
"""How many times outside that leeway an amount is not proposed, however plainly it is stated."""
_STEEPEST_FALL = 0.85
_MOST_QUARTERS_OF_REVENUE = 12
"""No balance or order book is larger."""
_AMOUNT_SLACK, _RATE_SLACK_POINTS, _RATE_SLACK = 0.05, 2.0, 0.1


@dataclass(frozen=True)
class _Bounds:
    low: float
    high: float
    nearest: str
    """The known level that they come from, in words."""


@dataclass(frozen=True)
class Yardstick:
    catalog: Catalog
    vendor: str
    sizes: Sizes
    quarter: int | None = None
    """The one that the document reports."""

    def checked(self, items: Iterable[FoundFigure | Doubt]) -> Iterator[FoundFigure | Doubt]:
        """What becomes of a level becomes of the rates that its sentence gives for it."""
        scaled = [self._scaled(item) if isinstance(item, Doubt) else item for item in items]
        levels = {
            _statement(item): self._check(item)
            for item in scaled
            if isinstance(item, FoundFigure) and item.key["measure"] == "level" and item.standing != "table"
        }
        for item in scaled:
            if isinstance(item, Doubt):
                yield item
                continue
            level = levels.get(_statement(item)) if item.key["measure"] != "level" else None
            if isinstance(level, Doubt):
                yield item.doubted(level.reason)
            elif level and _statement(level) != _statement(item):
                yield self._moved(item, {name: level.key[name] for name in ("metric", "period")})
            else:
                yield self._check(item._replace(other_keys=()) if level else item)

    def _scaled(self, doubt: Doubt) -> FoundFigure | Doubt:
        if not (doubt.lacks_only_scale and doubt.key and doubt.quantity):
            return doubt
        fitting = self._in_other_scales(FoundFigure(doubt.key, doubt.quantity, doubt.sentence))
        if len(fitting) != 1:
            return doubt
        return fitting[0]._replace(
            standing="table" if doubt.reader == "tables" else "body",
            reader=doubt.reader,
            caution="It gives no scale. This is the only one that fits the vendor's size.",
        )

    def _in_other_scales(self, item: FoundFigure) -> list[FoundFigure]:
        currency, bounds = item.quantity.unit.partition("_")[0], self._bounds(item)
        if item.key["measure"] != "level" or not bounds or not bounds.low:
            return []
        units = (currency, *(f"{currency}_{scale}" for scale in SCALES))
        options = (item._replace(quantity=item.quantity._replace(unit=unit)) for unit in units)
        return [option for option in options if self._excess(option) == 1]

    def _check(self, item: FoundFigure) -> FoundFigure | Doubt:
        excess, disagreement = self._excess(item), self._disagreement(item)
        if excess == 1 and item.is_inferred and not disagreement:
            disagreement = self._shortfall(item)
        if excess == 1 and not (disagreement and item.is_inferred):
            return item
        for changes in item.other_keys:
            moved = self._moved(item, changes)
            if self._excess(moved) == 1 and self._is_borne_out(moved) and not self._shortfall(moved):
                return moved
        if excess == 1:
            return item.doubted(f"it may be about another line or period, since {disagreement}")
        bounds = self._bounds(item)
        assert bounds
        misfit = f"far too {'large' if excess > 1 else 'small'} beside {bounds.nearest}"
        if item.is_inferred or not 1 / _ABSURDLY_LOW < excess < _ABSURDLY_HIGH:
            return next(iter(self._in_other_scales(item)), item).doubted(f"as stated, it is {misfit}")
        return item._replace(caution=f"It looks {misfit}.")

    def _shortfall(self, item: FoundFigure) -> str | None:
        """A plain "revenue" that would mean a sharp fall for the company is more likely a segment's."""
        key, now, held = item.key, self.quarter, self.sizes.get("revenue", {})
        if (key["metric"], key["measure"]) != ("revenue", "level") or now is None or not self._bounds(item):
            return None
        span = Span.parse(str(key["period"]))
        # What came after the document is no guide to what it could have said.
        levels = {known: size for known, size in held.items() if known.length == 1 and known.last <= now}
        latest = max(levels, default=None)
        if latest is None or not now - 1 <= latest.last < span.last:
            return None
        ahead = [_STEEPEST_FALL * levels[latest] for at in span.quarters if at > latest.last]
        least = sum(levels.get(Span.single(at), 0) for at in span.quarters) + sum(ahead)
        if interval_of(item, self.catalog.hedges).high >= least * (1 - _AMOUNT_SLACK):
            return None
        size = amount(levels[latest], self.catalog.vendors[self.vendor].currency)
        return f"the company's revenue was {size} in {latest.fiscal_label}"

    def _moved(self, item: FoundFigure, changes: FigureKey) -> FoundFigure:
        keys = item.key | changes, item.key
        now, was = (f"{self.catalog.noun(str(key['metric']))} in {key['period']}" for key in keys)
        caution = f"Its words leave the line or the period open. What is known fits {now}, and not {was}."
        return item._replace(key=item.key | changes, caution=caution)

    def _is_borne_out(self, item: FoundFigure) -> bool:
        if item.key["measure"] == "level":
            bounds = self._bounds(item)
            return bool(bounds and bounds.low) and not self._disagreement(item)
        return self._known(item) is not None and not self._disagreement(item)

    def _excess(self, item: FoundFigure) -> float:
        """1 within the bounds; otherwise the amount as a multiple of the bound that it breaks."""
        bounds = self._bounds(item)
        if not bounds:
            return 1
        size = abs(interval_of(item, self.catalog.hedges).value)
        if size > bounds.high:
            return size / bounds.high
        return size / bounds.low if size < bounds.low else 1

    def _bounds(self, item: FoundFigure) -> _Bounds | None:
        money, measure = money_unit(item.quantity.unit), item.key["measure"]
        if not money or money[0] != self.catalog.vendors[self.vendor].currency:
            return None
        metric, span = str(item.key["metric"]), Span.parse(str(item.key["period"]))
        entry, quarters = self.catalog.metrics[metric], 4 if measure == "run_rate" else span.length
        if own := self._nearest(metric, span, quarters):
            has_floor = measure in ("level", "run_rate") and not entry.signed
            return own if has_floor else _Bounds(0, own.high * _ABSURDLY_HIGH, own.nearest)
        is_part = entry.kind == "flow" and metric.endswith("_revenue")
        whole = self._nearest("revenue", span, quarters if is_part else _MOST_QUARTERS_OF_REVENUE)
        return _Bounds(0, whole.high, whole.nearest) if whole else None

    def _nearest(self, metric: str, span: Span, quarters: int) -> _Bounds | None:
        def gap(known: Span) -> float:
            return (abs(known.first - span.first) + abs(known.last - span.last)) / 2

        levels = self.sizes.get(metric)
        if not levels:
            return None
        known = min(levels, key=lambda known: (gap(known), known))
        leeway = min(_LEEWAY * _LEEWAY_A_QUARTER ** min(gap(known), 40), _MOST_LEEWAY)
        leeway *= 1 if metric == "revenue" else _LINE_LEEWAY
        expected = levels[known] / known.length * quarters
        size = amount(levels[known], self.catalog.vendors[self.vendor].currency)
        words = f"{self.catalog.noun(metric)} of {size} in {known.fiscal_label}"
        return _Bounds(expected / leeway, expected * leeway, words)

    def _known(self, item: FoundFigure) -> float | None:
        """The same level or growth rate, by the known levels."""
        levels, span = self.sizes.get(str(item.key["metric"]), {}), Span.parse(str(item.key["period"]))
        measure = str(item.key["measure"])
        if item.key["basis"] == "guidance" or span not in levels:
            return None
        if measure.startswith("growth") and (base := levels.get(span.base_of(measure))):
            return 100 * (levels[span] / base - 1)
        return levels[span] if measure == "level" else None

    def _disagreement(self, item: FoundFigure) -> str | None:
        known, is_level = self._known(item), item.key["measure"] == "level"
        if known is None:
            return None
        slack = known * _AMOUNT_SLACK if is_level else max(_RATE_SLACK_POINTS, abs(known) * _RATE_SLACK)
        _, low, high = interval_of(item, self.catalog.hedges)
        if low - slack <= known <= high + slack:
            return None
        unit = self.catalog.vendors[self.vendor].currency if is_level else "percent"
        return f"what is held for {item.key['period']} gives {amount(known, unit)}"


def _statement(item: FoundFigure) -> tuple[object, ...]:
    return item.sentence, item.key["metric"], item.key["period"]
