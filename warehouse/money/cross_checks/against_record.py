"""The estimates against what the vendors themselves have said."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.database.tables import Check
from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.figures.wording import amount, listed, ranged
from warehouse.money.bounds.record import Allowed, VendorBounds
from warehouse.money.bounds.wording import allowed_words, claims_words, held_by
from warehouse.money.cross_checks.verdict import agreement, cross_check
from warehouse.money.estimates import USD
from warehouse.money.margins import margin_period
from warehouse.money.quarters import Money, QuarterMoney
from warehouse.money.totals import Flow
from warehouse.records.assumed import Allocation
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span

BOUNDS_CHECK = "estimate_within_bounds"
_COST_CHECK = "passed_on_within_cost"


class _CheckedEstimate(NamedTuple):
    """An estimate or a filled base, in the vendor's own currency."""

    allocation: Allocation
    figure: Figure
    local: Interval
    currency: str


def _outside_the_market(quarter: QuarterMoney) -> Iterator[_CheckedEstimate]:
    """The filled bases and the suppliers' lines, which are not reconciled."""
    for row in quarter.allocations:
        if filled := quarter.filled_bases.get((row.record.vendor, row.record.line)):
            yield _CheckedEstimate(row.record, filled, filled.interval, filled.unit)
    for item in quarter.starts:
        if not item.is_buyer_spend and not item.is_printed and isinstance(item.assumption.record, Allocation):
            local = item.figure.interval.scaled(item.per_usd or 1)
            yield _CheckedEstimate(item.assumption.record, item.figure, local, item.currency)


def bounds_checks(money: Money, bounds: dict[str, VendorBounds]) -> Iterator[Check]:
    @cache
    def allowed_for(vendor: str, metric: str) -> dict[int, Allowed]:
        return bounds[vendor].of_metric(metric) if vendor in bounds else {}

    for quarter in money.quarters.values():
        for line in _outside_the_market(quarter):
            vendor, metric = line.allocation.vendor, line.allocation.line
            allowed = allowed_for(vendor, metric).get(quarter.quarter)
            if allowed and allowed.currency == line.currency and (allowed.low.claims or allowed.high.claims):
                yield cross_check(
                    BOUNDS_CHECK,
                    f"{vendor} {metric}",
                    Span.single(quarter.quarter),
                    agreement(line.local, allowed.low.value, allowed.high.value),
                    fitted=line.allocation.basis == "anchored" or _is_fitted(money, BOUNDS_CHECK, vendor),
                    finding=f"{line.figure.label} is estimated at {ranged(*line.local, line.currency)}, "
                    f"and the record allows {allowed_words(allowed)}.",
                    implication=_breach(quarter.catalog, line, allowed),
                    figure=line.figure,
                )


def _is_fitted(money: Money, check: str, vendor: str) -> bool:
    return vendor in money.market.model.scopes.fitted.get(check, ())


def _breach(catalog: Catalog, line: _CheckedEstimate, allowed: Allowed) -> str:
    too_high = allowed.high.value is not None and line.local.value > allowed.high.value
    side, bound = ("above the ceiling", allowed.high) if too_high else ("below the floor", allowed.low)
    gap = amount(abs(line.local.value - (bound.value or 0)), line.currency)
    text = f"The mid is {gap} {side}, and breaks these statements together: {held_by(catalog, bound)}."
    if allowed.left_out:
        text += f" Left out as contradicted: {claims_words(catalog, allowed.left_out)}."
    return text


def cost_checks(money: Money) -> Iterator[Check]:
    for quarter in money.quarters.values():
        passed_on = (flow for flow in quarter.flows if flow.is_passed_on)
        for vendor, flows in grouped(passed_on, lambda flow: flow.estimate.record.vendor).items():
            if margin := money.margins.latest(vendor, quarter.quarter):
                yield _cost_check(money, quarter, flows, margin)


def _cost_check(money: Money, quarter: QuarterMoney, flows: list[Flow], margin: Figure) -> Check:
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
        fitted=_is_fitted(money, _COST_CHECK, vendor),
        finding=f"{name(vendor)} passes {ranged(*share, 'percent')} of its {line} on to "
        f"{listed([name(flow.keeper) for flow in heaviest])}, {ranged(*dollars)} in {quarter.label}. Its "
        f"company-wide cost of sales was {amount(100 - margin.value, 'percent')} of revenue in "
        f"{margin_period(margin)}.",
        implication="The supply links are too high, unless this line's margin is well under the company's.",
        figure=combine(
            f"passed_on.{vendor}.{quarter.label}", label, dollars, USD, "estimated", "the sum", inputs
        ),
    )


def optics_checks(money: Money) -> Iterator[Check]:
    """The named makers are upstream, inside the pool."""
    for quarter in money.quarters.values():
        pool = money.market.model.optics.get(quarter.quarter)
        makers = [
            item
            for item in quarter.starts
            if item.record.tier == "upstream"
            and item.record.layer in ("optics", "cpo", "cable")
            and item.per_usd
        ]
        if pool and makers:
            named, size = added(item.figure.interval for item in makers), money.market.usd(pool)
            label, inputs = (
                f"The named optics and cable makers, {quarter.label}",
                [item.figure for item in makers],
            )
            yield cross_check(
                "makers_within_pool",
                "optics",
                Span.single(quarter.quarter),
                agreement(named, None, size),
                fitted=False,
                finding=f"The named optics makers sell {ranged(*named)} in {quarter.label}, and the "
                f"optics pool is {amount(size)}.",
                implication="The pool is too small, or one maker's parts are inside another's modules.",
                figure=combine(
                    f"makers.optics.{quarter.label}", label, named, USD, "estimated", "the sum", inputs
                ),
            )
