"""Network spend over the tracked buyers' capex. They are not all the buyers, so it is an index."""

from collections.abc import Iterator
from typing import NamedTuple

from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.guidance.projection import Subject
from warehouse.money.estimates import USD
from warehouse.outlook.forward import Outlook
from warehouse.outlook.series import Series, in_usd
from warehouse.records.periods import quarter_label

CAPEX = "capex"


class Intensity(NamedTuple):
    quarter: str
    buyers: int
    is_complete: bool
    is_projected: bool
    guided_buyers: int
    capex: Figure
    network: Figure

    @property
    def pct(self) -> float:
        return 100 * self.network.value / self.capex.value


def capex_intensity(outlook: Outlook, network: dict[int, Figure]) -> Iterator[Intensity]:
    """`network` is buyer spend by quarter. Past its guidance, capex grows as a money line does."""
    projectors = [
        outlook.money.projectors[v] for v in outlook.catalog.buyers if v in outlook.money.projectors
    ]
    buyers = [
        Series.of(projector.carry(Subject(CAPEX, history, None, (), growth=outlook.drivers.growth)))
        for projector in projectors
        if (history := projector.history(CAPEX))
    ]
    for quarter, spend in sorted(network.items()):
        found: dict[Figure, Interval] = {}
        for figure in filter(None, (buyer.figure(quarter) for buyer in buyers)):
            if usd := in_usd(outlook.rates, figure, quarter, figure.interval):
                found[figure] = usd
        label, total = quarter_label(quarter), added(found.values())
        if total.value > 0:
            title = f"Capex of {len(found)} buyers, {label}"
            capex = combine(f"capex.{label}", title, total, USD, "derived", "the sum of the buyers", found)
            methods = [buyer.projections[quarter].method for buyer in buyers if quarter in buyer.projections]
            is_projected = "projected" in (capex.status, spend.status)
            guided = sum(method != "driver" for method in methods)
            yield Intensity(label, len(found), len(found) == len(buyers), is_projected, guided, capex, spend)


def soaring(rows: list[Intensity], multiple: float) -> str | None:
    """A warning, if the outlook needs the index to pass that multiple of its latest level."""
    past = [row for row in rows if not row.is_projected]
    ahead = [row for row in rows if row.is_projected and past and row.buyers >= past[-1].buyers]
    peak = max(ahead, key=lambda row: row.pct, default=None)
    if peak is None or peak.pct <= multiple * past[-1].pct:
        return None
    return (
        f"This outlook is suspect: it needs network spend to go from {past[-1].pct:.0f}% of the buyers' "
        f"capex in {past[-1].quarter} to {peak.pct:.0f}% in {peak.quarter}."
    )
