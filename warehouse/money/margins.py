"""A vendor's company-wide gross margin, which stands in for that of lines whose own is never disclosed."""

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure
from warehouse.records.periods import Span
from warehouse.settle.vendors.implied import best_rate
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, SettledVendor

_MOST_QUARTERS_AWAY = 12
"""Some filers stop reporting a gross profit, and their last one soon describes another company."""


class Margins:
    def __init__(self, catalog: Catalog, settled_vendors: dict[str, SettledVendor]) -> None:
        self._catalog = catalog
        self._settled_vendors = settled_vendors
        self._periods: dict[str, list[Span]] = {}

    def latest(self, vendor: str, quarter: int) -> Figure | None:
        """In percent: the latest up to a calendar quarter, or else the first after it, within three years."""
        settled = self._settled_vendors.get(vendor)
        if settled is None:
            return None
        if vendor not in self._periods:
            self._periods[vendor] = [
                *(span for metric, span in settled.levels if metric == "gross_profit"),
                *(key.span for key in settled.winners if key[:3] == ("gross_profit", "share", "revenue")),
            ]
        fiscal = settled.calendar.to_fiscal(quarter)
        near = [span for span in self._periods[vendor] if abs(fiscal - span.last) <= _MOST_QUARTERS_AWAY]
        nearest_first = sorted(
            near, key=lambda span: (span.last > fiscal, abs(fiscal - span.last), span.length)
        )
        return next((margin for span in nearest_first if (margin := self._margin(settled, span))), None)

    def _margin(self, settled: SettledVendor, span: Span) -> Figure | None:
        key = Key("gross_profit", "share", "revenue", span)
        rate = best_rate(Naming(self._catalog, settled.vendor), settled, key)
        label = f"{self._catalog.label(settled.vendor)}: company-wide gross margin, {span.fiscal_label}"
        return rate.figure(f"margin.{settled.vendor}.{span.fiscal_label}", label) if rate else None


def margin_period(margin: Figure) -> str:
    return margin.figure_id.rpartition(".")[2]
