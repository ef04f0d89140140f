"""Who gets paid, as the tables that the SQL models read."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from warehouse.database.tables import Check, Table
from warehouse.figures.figure import Figure, combine
from warehouse.figures.wording import all_sources
from warehouse.money.assumptions import OPEN_END, Share, describe
from warehouse.money.bounds.record import record_bounds
from warehouse.money.bounds.tables import bounds_tables
from warehouse.money.cross_checks.run import run_cross_checks
from warehouse.money.estimates import USD, Estimate
from warehouse.money.margins import margin_period
from warehouse.money.market.settings import market_settings
from warehouse.money.market_tables import market_tables
from warehouse.money.quarters import Money, QuarterMoney
from warehouse.records.assumed import Pool
from warehouse.records.periods import quarter_label
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs


class FilledBase(NamedTuple):
    vendor: str
    metric: str
    quarter: str
    figure: Figure
    sources: str


class _PaidRow(NamedTuple):
    quarter: str
    vendor: str
    line: str
    fabric: str | None
    network: str | None
    layer: str | None
    tier: str | None
    base: str
    is_printed: bool
    currency: str
    per_usd: float | None
    printed_low: float | None
    printed_mid: float | None
    printed_high: float | None
    fit: float | None
    figure: Figure
    base_figure: Figure | None
    assumption: Figure
    margin_period: str | None
    margin: Figure | None
    gross_profit: Figure | None
    start: Figure
    weakness: str | None
    is_pool: bool
    is_late: bool


class _Total(NamedTuple):
    quarter: str
    fabric: str
    missing_vendors: str
    is_complete: bool
    is_partial: bool
    assumption_steps: str | None
    growth_yoy_pct: float | None
    figure: Figure | None


class _Kept(NamedTuple):
    quarter: str
    fabric: str
    keeper: str
    figure: Figure


class _Party(NamedTuple):
    quarter: str
    role: str
    party: str
    figure: Figure


class _Flow(NamedTuple):
    quarter: str
    fabric: str | None
    vendor: str
    line: str
    keeper: str
    low_pct: float
    mid_pct: float
    high_pct: float
    figure: Figure


class _Quarter(NamedTuple):
    quarter: str
    is_default: bool
    is_provisional: bool
    weak_bases: str | None
    missing_upstream: str
    missing_sellers: str
    reported_pct: float
    is_comparable: bool
    figure: Figure | None


class _Assumed(NamedTuple):
    kind: str
    title: str
    vendor: str
    line: str
    from_quarter: str
    to_quarter: str | None
    set_on: date
    basis: str
    rationale: str
    origin: str
    ledger_id: str | None
    who: str | None
    is_stale: bool
    figure: Figure
    base: str | None = None
    fabric: str | None = None
    network: str | None = None
    layer: str | None = None
    tier: str | None = None
    switch_pct: float | None = None
    switch_low_pct: float | None = None
    switch_high_pct: float | None = None
    supplier: str | None = None
    pool: str | None = None
    of: str | None = None
    reconcile: bool | None = None


def money_tables(
    inputs: Inputs, settled_vendors: dict[str, SettledVendor], market: list[MarketStatement], money: Money
) -> list[Table]:
    bounds = record_bounds(inputs, settled_vendors, market)
    # First, as they leave a core free for the loading of the vendors, and the market's ranges do not.
    bounded = list(bounds_tables(inputs, bounds))
    quarters = money.quarters.values()
    filled = [
        FilledBase(*place, q.label, figure, all_sources(figure))
        for q in quarters
        for place, figure in q.filled_bases.items()
    ]
    kept = [_Kept(q.label, *place, figure) for q in quarters for place, figure in q.kept.items()]
    return [
        Table("filled_bases", FilledBase, filled),
        Table(
            "paid_lines", _PaidRow, [_line(money, q, estimate) for q in quarters for estimate in q.estimates]
        ),
        Table("paid_totals", _Total, [row for q in quarters for row in _totals(money, q)]),
        Table("paid_kept", _Kept, kept),
        Table("paid_parties", _Party, [row for q in quarters for row in _parties(q)]),
        Table("paid_flows", _Flow, [row for q in quarters for row in _flows(q)]),
        Table("paid_quarters", _Quarter, [_quarter(money, q) for q in quarters if q.estimates]),
        Table("assumptions", _Assumed, [_assumed(inputs, row) for row in money.shares]),
        *bounded,
        Table("checks", Check, run_cross_checks(inputs, money, bounds)),
        *market_tables(money),
    ]


def _line(money: Money, quarter: QuarterMoney, estimate: Estimate) -> _PaidRow:
    row, pool = estimate.record, estimate.remainder
    margin = money.margins.latest(row.vendor, quarter.quarter)
    return _PaidRow(
        quarter.label,
        row.vendor,
        row.line,
        row.fabric,
        row.network,
        row.layer,
        row.tier,
        row.base,
        estimate.is_printed,
        estimate.currency,
        estimate.per_usd,
        pool and pool.printed.low,
        pool and pool.printed.value,
        pool and pool.printed.high,
        pool and pool.fit,
        estimate.figure,
        pool and pool.base,
        estimate.assumption.figure,
        margin_period(margin) if margin else None,
        margin,
        _gross_profit(estimate.figure, margin) if margin and estimate.per_usd else None,
        estimate.start,
        quarter.weakness(estimate),
        estimate.is_pool,
        estimate.is_late,
    )


def _gross_profit(line: Figure, margin: Figure) -> Figure:
    return combine(
        line.figure_id.replace("paid.", "profit.", 1),
        f"{line.label}: gross profit at the company-wide margin",
        line.interval.times(margin.interval.scaled(0.01)),
        USD,
        "estimated",
        "the line × the latest company-wide gross margin",
        [line, margin],
        note="The line's own margin is not disclosed, and may be far from the company's.",
    )


def _totals(money: Money, quarter: QuarterMoney) -> Iterator[_Total]:
    if not any(estimate.record.tier == "direct" for estimate in quarter.estimates):
        return
    fabrics, default = quarter.catalog.fabrics, money.default_quarter or quarter.quarter
    for fabric in dict.fromkeys([*fabrics, *quarter.totals]):
        figure, missing = quarter.totals.get(fabric), quarter.missing_vendors(fabric)
        if figure or missing:
            awaited = set(missing) - set(money.quarters[default].missing_vendors(fabric))
            yield _Total(
                quarter.label,
                fabric,
                ", ".join(missing),
                not missing and fabric in fabrics and bool(fabrics[fabric].sellers),
                quarter.quarter > default and bool(awaited),
                "; ".join(_steps(money.quarters.get(quarter.quarter - 1), quarter, fabric)) or None,
                _growth(money.year_before(quarter, fabric), figure, fabric),
                figure,
            )


def _growth(year_before: QuarterMoney | None, figure: Figure | None, fabric: str) -> float | None:
    before = year_before.totals.get(fabric) if year_before else None
    return 100 * (figure.value / before.value - 1) if figure and before and before.value else None


def _steps(before: QuarterMoney | None, now: QuarterMoney, fabric: str) -> Iterator[str]:
    """How the total's make-up differs from the quarter before, other than by its bases."""
    if before is None or not before.buyer_spend:
        return

    def shares(quarter: QuarterMoney) -> dict[tuple[str, str], str]:
        return {
            (e.record.vendor, e.record.line): "printed" if e.is_printed else f"{e.assumption.figure.value:g}%"
            for e in quarter.buyer_spend
            if e.record.fabric == fabric
        }

    old, new = shares(before), shares(now)
    for place in dict.fromkeys([*new, *old]):
        if old.get(place) != new.get(place):
            was, becomes = (side.get(place, "no estimate") for side in (old, new))
            yield f"{now.catalog.label(place[0])}: {was} to {becomes}"


def _parties(quarter: QuarterMoney) -> Iterator[_Party]:
    for role, figures in (("seller", quarter.sold), ("keeper", quarter.kept_in_all)):
        yield from (_Party(quarter.label, role, party, figure) for party, figure in figures.items())


def _flows(quarter: QuarterMoney) -> Iterator[_Flow]:
    for flow in quarter.flows:
        row, (mid, low, high) = flow.estimate.record, flow.share.scaled(100)
        yield _Flow(quarter.label, row.fabric, row.vendor, row.line, flow.keeper, low, mid, high, flow.figure)


def _quarter(money: Money, quarter: QuarterMoney) -> _Quarter:
    return _Quarter(
        quarter.label,
        quarter.quarter == money.default_quarter,
        money.is_provisional(quarter.quarter),
        "; ".join(quarter.weak_bases) or None,
        ", ".join(quarter.missing_upstream),
        ", ".join(quarter.missing_sellers),
        100 * quarter.reported_share,
        quarter.is_comparable(money.quarters[money.default_quarter or quarter.quarter], "all"),
        quarter.grand_total,
    )


def _assumed(inputs: Inputs, assumption: Share) -> _Assumed:
    row, sourced, (first, last) = assumption.record, assumption.sourced, assumption.span
    columns = row.model_dump(exclude={"from_quarter", "to_quarter", "low_pct", "mid_pct", "high_pct"})
    for name in ("switch_low_pct", "switch_pct", "switch_high_pct"):
        if columns.get(name) is not None:
            columns[name] = float(columns[name])
    if isinstance(row, Pool):
        entry = market_settings(inputs.catalog).pools[row.pool]
        columns |= {"vendor": entry.seller, "line": entry.line, "of": entry.of}
    return _Assumed(
        kind=row.kind,
        title=describe(inputs.catalog, row),
        from_quarter=quarter_label(first),
        to_quarter=None if last == OPEN_END else quarter_label(last),
        origin=sourced.origin,
        ledger_id=sourced.ledger_id,
        who=sourced.who,
        is_stale=assumption.is_stale(inputs.today),
        figure=assumption.figure,
        **columns,
    )
