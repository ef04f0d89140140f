"""Every line's past and its projections, by calendar quarter, before the mix."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

from warehouse.figures.figure import Figure, Interval, combine
from warehouse.guidance.projection import LONGEST_WAIT, OldGuide, Projection, Subject, Walk
from warehouse.guidance.projector import Projector
from warehouse.guidance.settings import OutlookSettings
from warehouse.money.assumptions import covering
from warehouse.money.estimates import USD, Estimate, Line, Rates
from warehouse.money.late_bases import assumed_share
from warehouse.money.quarters import Money
from warehouse.outlook.drivers import Drivers
from warehouse.records.fiscal import FiscalCalendar


@dataclass
class Series:
    vendor: str
    metric: str
    calendar: FiscalCalendar | None
    """None for a pool."""
    past: Mapping[int, Figure]
    projections: dict[int, Projection]
    """In the vendor's currency, and before the mix."""
    line: Line | None = None
    """Set for a money line."""
    warnings: list[str] = field(default_factory=list)
    overtaken: Mapping[str, OldGuide] = field(default_factory=dict)
    """As in `Walk`."""

    @classmethod
    def of(cls, walk: Walk) -> Self:
        calendar = walk.settled.calendar
        past = {calendar.to_calendar(quarter): figure for quarter, figure in walk.subject.history.items()}
        ahead = {calendar.to_calendar(quarter): item for quarter, item in walk.path.items()}
        vendor, metric = walk.settled.vendor, walk.subject.metric
        return cls(vendor, metric, calendar, past, ahead, None, list(walk.warnings), walk.overtaken)

    def figure(self, quarter: int) -> Figure | None:
        return self.projections[quarter].figure if quarter in self.projections else self.past.get(quarter)


def latest_rate(rates: Rates, currency: str, quarter: int) -> Figure | None:
    known = [own for code, own in rates if code == currency and own <= quarter]
    return rates[currency, max(known)] if known else None


def in_usd(rates: Rates, figure: Figure, quarter: int, ends: Interval) -> Interval | None:
    """Some amounts in a figure's currency, at the last exchange rate. None if there is none."""
    if figure.unit == USD:
        return ends
    rate = latest_rate(rates, figure.unit, quarter)
    return ends.scaled(1 / rate.value) if rate else None


def vendor_series(
    settings: OutlookSettings, projector: Projector, money: Money, drivers: Drivers
) -> Iterator[Series]:
    """Its guided lines, the bases of its money lines with their parents, and then those money lines."""
    vendor = projector.settled.vendor
    rows = [row.record for row in money.allocations if row.record.vendor == vendor]
    paid = _estimates(money, vendor)
    metrics = [*projector.guidance.statements, *(row.base for row in rows)]
    for metric in metrics:
        if (parent := projector.parent(metric)) and parent not in metrics:
            metrics.append(parent)
    for metric in dict.fromkeys(metrics):
        if metric not in paid:
            series = Series.of(projector.walk(metric))
            # A target for a line that is never reported by quarter is no fault.
            if series.projections or (series.past and series.warnings):
                yield series
    for estimates in paid.values():
        yield _money_line(settings, projector, money, drivers, estimates)


def _estimates(money: Money, vendor: str) -> dict[str, dict[int, Estimate]]:
    """By line, those that are still sold. After the default quarter, only what the vendor has reported."""
    found: dict[str, dict[int, Estimate]] = {}
    default = money.default_quarter or 0
    for quarter, paid in money.quarters.items():
        for item in paid.estimates:
            if item.record.vendor == vendor and not (item.is_late and quarter > default):
                found.setdefault(item.record.line, {})[quarter] = item
    return {
        line: own
        for line, own in found.items()
        if max(own) >= default - (0 if own[max(own)].record.tier == "direct" else LONGEST_WAIT)
    }


def _money_line(
    settings: OutlookSettings, projector: Projector, money: Money, drivers: Drivers, own: dict[int, Estimate]
) -> Series:
    last, calendar = max(own), projector.settled.calendar
    line = own[last].record
    rows = [row for row in money.allocations if (row.record.vendor, row.record.line) == line[:2]]
    subject = Subject(
        line.line,
        {calendar.to_fiscal(q): _in_own_currency(item) for q, item in own.items() if q > last - 8},
        line.base,
        [assumed_share(row) for row in rows if row.span.first > last],
        settings.follows.get(line.vendor, {}).get(line.line),
        drivers.growth,
    )
    series = Series.of(projector.carry(subject))
    series.line, series.past = line, {quarter: item.figure for quarter, item in own.items()}
    series.projections = {q: item for q, item in series.projections.items() if covering(rows, q)}
    return series


def _in_own_currency(estimate: Estimate) -> Figure:
    figure = estimate.figure
    if figure.unit == estimate.currency or not estimate.per_usd:
        return figure
    return combine(
        f"{figure.figure_id}.{estimate.currency}",
        f"{figure.label}, in {estimate.currency}",
        figure.interval.scaled(estimate.per_usd),
        estimate.currency,
        "estimated",
        "the line × that quarter's exchange rate",
        [figure],
    )
