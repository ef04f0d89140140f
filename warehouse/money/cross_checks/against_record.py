"""The estimates against what the vendors themselves have said."""

from collections.abc import Iterator
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.database.tables import Check
from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.figures.wording import amount, listed, ranged
from warehouse.money.assumptions import Assumption
from warehouse.money.bounds.record import Allowed, VendorBounds
from warehouse.money.bounds.wording import allowed_words, claims_words, held_by
from warehouse.money.cross_checks.verdict import Settings, agreement, cross_check
from warehouse.money.estimates import USD
from warehouse.money.margins import margin_period
from warehouse.money.quarters import Money, QuarterMoney
from warehouse.money.totals import Flow
from warehouse.records.entered import Allocation
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.settle.vendors.settled import SettledVendor, Statement

BOUNDS_CHECK = "estimate_within_bounds"
_GROWTH_CHECK = "estimate_against_growth"
_COST_CHECK = "passed_on_within_cost"


class _CheckedEstimate(NamedTuple):
    """An estimate or a filled base, in the vendor's own currency."""

    allocation: Assumption[Allocation]
    figure: Figure
    local: Interval
    currency: str

    @property
    def is_assumed(self) -> bool:
        return self.figure.status == "estimated"

    @property
    def is_anchored(self) -> bool:
        return self.is_assumed and self.allocation.record.basis == "anchored"


Lines = dict[tuple[str, str, int], _CheckedEstimate]
"""By vendor, metric and calendar quarter."""


def _lines(money: Money) -> Lines:
    lines = {}
    for quarter, paid in money.quarters.items():
        for row in paid.allocations:
            if filled := paid.filled_bases.get((row.record.vendor, row.record.line)):
                lines[row.record.vendor, row.record.line, quarter] = _CheckedEstimate(
                    row, filled, filled.interval, filled.unit
                )
        for item in paid.estimates:
            local = item.figure.interval.scaled(item.per_usd or 1)
            line = _CheckedEstimate(item.allocation, item.figure, local, item.currency)
            lines[item.record.vendor, item.record.line, quarter] = line
    return lines


def bounds_checks(
    catalog: Catalog, settings: Settings, money: Money, bounds: dict[str, VendorBounds]
) -> Iterator[Check]:
    for (vendor, metric, quarter), line in _lines(money).items():
        allowed = bounds[vendor].allowed.get((metric, quarter)) if vendor in bounds else None
        if not allowed or allowed.currency != line.currency or not line.is_assumed:
            continue
        if allowed.low.claims or allowed.high.claims:
            yield cross_check(
                BOUNDS_CHECK,
                f"{vendor} {metric}",
                Span.single(quarter),
                agreement(line.local, allowed.low.value, allowed.high.value),
                fitted=line.is_anchored or settings.is_fitted(BOUNDS_CHECK, vendor),
                finding=f"{line.figure.label} is estimated at {ranged(*line.local, line.currency)}, "
                f"and the record allows {allowed_words(allowed)}.",
                implication=_breach(catalog, line, allowed),
                figure=line.figure,
            )


def _breach(catalog: Catalog, line: _CheckedEstimate, allowed: Allowed) -> str:
    too_high = allowed.high.value is not None and line.local.value > allowed.high.value
    side, bound = ("above the ceiling", allowed.high) if too_high else ("below the floor", allowed.low)
    gap = amount(abs(line.local.value - (bound.value or 0)), line.currency)
    text = f"The mid is {gap} {side}, and breaks these statements together: {held_by(catalog, bound)}."
    if allowed.left_out:
        text += f" Left out as contradicted: {claims_words(catalog, allowed.left_out)}."
    return text


def growth_checks(
    catalog: Catalog, settings: Settings, money: Money, settled_vendors: dict[str, SettledVendor]
) -> Iterator[Check]:
    lines = _lines(money)
    allocated = {(vendor, metric) for vendor, metric, _ in lines}
    for settled in settled_vendors.values():
        for key, statement in settled.winners.items():
            is_wanted = key.measure.startswith("growth") and (settled.vendor, key.metric) in allocated
            if is_wanted and (check := _growth_check(catalog, settings, lines, settled, statement)):
                yield check


def _growth_check(
    catalog: Catalog, settings: Settings, lines: Lines, settled: SettledVendor, statement: Statement
) -> Check | None:
    metric, measure, _, span = statement.key
    earlier = span.base_of(measure)
    quarters = [settled.calendar.to_calendar(fiscal) for fiscal in (*earlier.quarters, *span.quarters)]
    used = [line for quarter in quarters if (line := lines.get((settled.vendor, metric, quarter)))]
    if len(used) < len(quarters) or not any(line.is_assumed for line in used):
        return None
    before, after = (
        added(line.local for line in half) for half in (used[: span.length], used[span.length :])
    )
    growth = growth_between(before, after)
    if growth is None or not settled.comparable(metric, earlier.first, span.last):
        return None
    period, stated = Span(quarters[span.length], quarters[-1]), statement.figure
    since = "on the year" if measure == "growth_yoy" else "on the quarter"
    line_name = f"{catalog.label(settled.vendor)}: {catalog.label(metric)}"
    label = f"{line_name}, {period.label()}: estimated growth {since}"
    figure_id = f"paid_{measure}.{settled.vendor}.{metric}.{period.label()}"
    inputs = [line.figure for line in used]
    return cross_check(
        _GROWTH_CHECK,
        f"{settled.vendor} {metric} {measure}",
        period,
        agreement(growth, stated.low, stated.high),
        fitted=any(line.is_anchored for line in used) or settings.is_fitted(_GROWTH_CHECK, settled.vendor),
        finding=f"{label} is {ranged(*growth, 'percent')}; the vendor said {growth_words(stated)}.",
        implication="The assumed share is off in one of the two periods, or in both.",
        figure=combine(figure_id, label, growth, "percent", "estimated", "later ÷ earlier − 1", inputs),
    )


def growth_between(before: Interval, after: Interval) -> Interval | None:
    """In percent. None where the earlier amount may be zero."""
    ratio = after.over(before)
    return ratio.scaled(100, -100) if ratio else None


def growth_words(stated: Figure) -> str:
    return f"“{stated.words}” (growth of {amount(stated.low, 'percent')} to {amount(stated.high, 'percent')})"


def cost_checks(settings: Settings, money: Money) -> Iterator[Check]:
    for quarter in money.quarters.values():
        passed_on = (flow for flow in quarter.flows if flow.is_passed_on)
        for vendor, flows in grouped(passed_on, lambda flow: flow.estimate.record.vendor).items():
            if margin := money.margins.latest(vendor, quarter.quarter):
                yield _cost_check(settings, quarter, flows, margin)


def _cost_check(settings: Settings, quarter: QuarterMoney, flows: list[Flow], margin: Figure) -> Check:
    name, vendor = quarter.catalog.label, flows[0].estimate.record.vendor
    # The line that passes on the most is the test: a whole company's cost of sales would hide any error.
    by_line = grouped(flows, lambda flow: flow.estimate.record.line).values()
    heaviest = max(by_line, key=lambda group: sum(flow.share.value for flow in group))
    share = added(flow.share for flow in heaviest).scaled(100)
    dollars = added(flow.figure.interval for flow in heaviest)
    line = name(heaviest[0].estimate.record.line)
    label = f"{name(vendor)}: {line} passed on to suppliers, {quarter.label}"
    inputs = [flow.figure for flow in heaviest]
    return cross_check(
        _COST_CHECK,
        vendor,
        Span.single(quarter.quarter),
        agreement(share, None, 100 - margin.low),
        fitted=settings.is_fitted(_COST_CHECK, vendor),
        finding=f"{name(vendor)} passes {ranged(*share, 'percent')} of its {line} on to "
        f"{listed([name(flow.keeper) for flow in heaviest])}, {ranged(*dollars)} in {quarter.label}. Its "
        f"company-wide cost of sales was {amount(100 - margin.value, 'percent')} of revenue in "
        f"{margin_period(margin)}.",
        implication="The supply links are too high, unless this line's margin is well under the company's.",
        figure=combine(
            f"passed_on.{vendor}.{quarter.label}", label, dollars, USD, "estimated", "the sum", inputs
        ),
    )
