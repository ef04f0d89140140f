"""How large each vendor's lines are, as a yardstick for what is read. No figure is made from it."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from warehouse.records.entered import VendorFigure
from warehouse.records.extracted import FiledFact
from warehouse.records.fields import money_unit, period_span
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.stores.inputs import Inputs

Sizes = dict[str, dict[Span, float]]
"""Each metric's levels by fiscal period, in the vendor's own currency."""


class KnownSizes:
    """Taken from the rows themselves, because documents are read before anything is settled."""

    def __init__(self, inputs: Inputs, calendars: Mapping[str, FiscalCalendar]) -> None:
        self._inputs, self._calendars = inputs, calendars
        self._filed_levels: dict[str, list[tuple[str, Span, float]]] = {}

    @cached_property
    def _facts(self) -> dict[str, list[FiledFact]]:
        return grouped((row.record for row in self._inputs.of(FiledFact)), lambda fact: fact.vendor)

    @cached_property
    def _figures(self) -> dict[str, list[VendorFigure]]:
        rows = (row.record for row in self._inputs.of(VendorFigure))
        actual = (row for row in rows if row.measure == "level" and row.basis != "guidance")
        return grouped(actual, lambda row: row.vendor)

    def of(self, vendor: str, *, leaving_out: object = None) -> Sizes:
        """A source is left out so that a document is never judged by what was accepted from it."""
        if vendor not in self._filed_levels:
            self._filed_levels[vendor] = list(self._filed(vendor))
        sizes: Sizes = {}
        for metric, span, value in (*self._stated(vendor, leaving_out), *self._filed_levels[vendor]):
            if value > 0:
                sizes.setdefault(metric, {})[span] = value
        return sizes

    def _stated(self, vendor: str, leaving_out: object) -> Iterator[tuple[str, Span, float]]:
        catalog = self._inputs.catalog
        for row in self._figures.get(vendor, ()):
            money, metric = money_unit(row.unit), catalog.metrics.get(row.metric)
            if (
                metric
                and money
                and money[0] == catalog.vendors[vendor].currency
                and row.source != leaving_out
            ):
                span = period_span(row.period)
                yield (
                    row.metric,
                    Span.single(span.last) if metric.kind == "balance" else span,
                    float(row.value) * money[1],
                )

    def _filed(self, vendor: str) -> Iterator[tuple[str, Span, float]]:
        calendar, currency = self._calendars.get(vendor), self._inputs.catalog.vendors[vendor].currency
        for fact in self._facts.get(vendor, ()):
            if calendar and fact.currency == currency:
                start, end = fact.period_start, fact.period_end
                if (
                    span := calendar.span_of(start, end)
                    if start
                    else Span.single(calendar.quarter_ending(end))
                ):
                    yield fact.metric, span, float(fact.value)
