"""What vendors have reported, against which a sheet's figures are tried."""

from dataclasses import replace
from functools import cached_property

from pipelines.readers.tables.keywords import Label
from warehouse.figures.figure import Interval, added
from warehouse.records.periods import Span
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.stores.inputs import Inputs

_Levels = dict[tuple[str, Span], Interval]


class KnownFigures:
    """Only what the vendor filed or said. The user's own rows prove nothing about the user's next file."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._levels: dict[str, _Levels] = {}

    @cached_property
    def _published(self) -> Inputs:
        return replace(
            self._inputs, history=tuple(row for row in self._inputs.history if row.origin != "user")
        )

    def _of(self, vendor: str) -> _Levels:
        if vendor not in self._levels:
            levels = settle_vendors(self._published, only=[vendor])[vendor].levels
            self._levels[vendor] = {
                key: figure.interval
                for key, figure in levels.items()
                if figure.status in ("reported", "derived") and not figure.hedged
            }
        return self._levels[vendor]

    def level(self, vendor: str, metric: str, span: Span) -> Interval | None:
        levels = self._of(vendor)
        if self._inputs.catalog.metrics[metric].kind == "balance":
            return levels.get((metric, Span.single(span.last)))
        if whole := levels.get((metric, span)):
            return whole
        quarters = [levels.get((metric, Span.single(quarter))) for quarter in span.quarters]
        return added(filter(None, quarters)) if all(quarters) else None

    def rate(self, vendor: str, meaning: Label, span: Span) -> Interval | None:
        """A margin, a share or a growth rate, in percent."""
        metric, measure = meaning.metric or "", meaning.measure or ""
        is_growth = measure.endswith(("yoy", "qoq"))
        top = self.level(vendor, metric, span)
        if is_growth:
            bottom = self.level(vendor, metric, span.base_of(measure))
        else:
            bottom = self.level(vendor, meaning.of or "revenue", span)
        ratio = top.over(bottom) if top and bottom else None
        return ratio and ratio.scaled(100, -100 * is_growth)
