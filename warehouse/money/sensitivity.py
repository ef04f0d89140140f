"""Which assumption moves a total most: each goes to its low and its high, the rest as reconciled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from warehouse.errors import InputError
from warehouse.figures.figure import Figure, Interval, walk
from warehouse.money.assumptions import Assumption, Share, describe
from warehouse.money.estimates import Estimate, Line
from warehouse.money.money_map import ALL
from warehouse.money.quarters import QuarterMoney
from warehouse.records.assumed import SupplyLink

Lines = dict[Line, float]
"""Each direct line's mid, in US dollars."""
Link = Assumption[SupplyLink]


@dataclass(frozen=True, slots=True)
class Swing:
    title: str
    assumption: Figure
    at_low_usd: float
    at_mid_usd: float
    at_high_usd: float

    @property
    def swing_usd(self) -> float:
        return abs(self.at_high_usd - self.at_low_usd)


def total_names(quarter: QuarterMoney) -> dict[str, str]:
    """The totals that can be ranked, from slug to name: each fabric, all of them, and each keeper."""
    name = quarter.catalog.label
    names = {fabric: f"{name(fabric)}, buyer spend" for fabric in quarter.totals}
    names |= {ALL: "All fabrics, buyer spend"} if quarter.totals else {}
    return names | {keeper: f"Kept by {name(keeper)}" for _, keeper in quarter.kept}


def sensitivity(quarter: QuarterMoney, total: str) -> list[Swing]:
    """The widest swing first. Assumptions that do not move the total are left out."""
    names = total_names(quarter)
    if total not in names:
        raise InputError(
            f"{quarter.label} has no total called {total!r}. There are: {', '.join(names) or 'none'}."
        )
    lines = {estimate.record: estimate.figure.value for estimate in quarter.buyer_spend}
    mid = _mid(quarter, total, lines)
    swings = []
    for row, ends in _variants(quarter, lines):
        low, high = (
            _mid(version, total, _same_optics(quarter, lines, version, moved)) for version, moved in ends
        )
        swings.append(Swing(describe(quarter.catalog, row.record), row.figure, low, mid, high))
    return sorted((swing for swing in swings if swing.swing_usd >= 1), key=lambda swing: -swing.swing_usd)


def _mid(quarter: QuarterMoney, total: str, lines: Lines) -> float:
    return sum(
        lines[flow.estimate.record] * flow.share.value
        for flow in quarter.flows
        if total in (ALL, flow.estimate.record.fabric, flow.keeper)
    )


def _same_optics(quarter: QuarterMoney, lines: Lines, version: QuarterMoney, moved: Lines) -> Lines:
    """The pool is held, so the more of it that sellers resell, the less is bought directly."""
    pool = next(
        (item.record for item in quarter.buyer_spend if item.is_pool and item.record.layer == "optics"), None
    )
    if pool is None:
        return moved
    held = _mid(quarter, pool.vendor, lines) - _mid(version, pool.vendor, moved | {pool: lines[pool]})
    return moved | {pool: max(moved[pool] + held, 0.0)}


def _variants(
    quarter: QuarterMoney, lines: Lines
) -> Iterator[tuple[Share, list[tuple[QuarterMoney, Lines]]]]:
    for estimate in quarter.buyer_spend:
        row, share_pct = estimate.assumption, quarter.market.share_pct(quarter.sales[estimate.record])
        if not estimate.is_printed and share_pct is not None:
            ends = min(row.figure.low, share_pct), max(row.figure.high, share_pct)
            yield row, [(quarter, _at_share(quarter, lines, estimate, share_pct, end)) for end in ends]
    for filler in quarter.allocations:
        own = [
            item.record
            for item in quarter.buyer_spend
            if item.remainder and filler.figure in walk([item.remainder.base])
        ]
        if own and filler.figure.value:
            factors = (end / filler.figure.value for end in (filler.figure.low, filler.figure.high))
            yield (
                filler,
                [(quarter, lines | {line: lines[line] * factor for line in own}) for factor in factors],
            )
    for link in quarter.links:
        versions = (_with_link(quarter.links, link, end) for end in (link.figure.low, link.figure.high))
        yield link, [(replace(quarter, links=links), lines) for links in versions]


def _at_share(quarter: QuarterMoney, lines: Lines, moved: Estimate, now_pct: float, pct: float) -> Lines:
    """Where the lines of one base fill it, or would pass it, the others give or take the difference."""
    market, line = quarter.market, moved.record
    unknown = market.model.unknowns[quarter.sales[line].unknown]
    change = (pct - now_pct) / 100 * market.usd(unknown.whole)
    if not moved.remainder:
        # The other sellers are a part of their own whole, which grows with them.
        is_inside = quarter.sales[line].switches is not None
        return lines | {line: max(lines[line] + (change / (1 - pct / 100) if is_inside else change), 0.0)}
    amount = min(lines[line] + change * moved.remainder.fit, moved.left_usd)
    siblings = [
        item.record
        for item in quarter.buyer_spend
        if (item.record.vendor, item.record.base) == (line.vendor, line.base)
        and item is not moved
        and not item.is_printed
    ]
    others = sum(lines[sibling] for sibling in siblings)
    is_full = others + max(lines[line], amount) >= moved.left_usd * (1 - 1e-6)
    factor = (moved.left_usd - amount) / others if is_full and others else 1
    return lines | {line: amount} | {sibling: lines[sibling] * factor for sibling in siblings}


def _with_link(links: list[Link], moved: Link, pct: float) -> list[Link]:
    point = replace(moved, figure=replace(moved.figure, interval=Interval.point(pct)))
    return [point if link is moved else link for link in links]


def swing_rows(quarter: str, total: str, swings: list[Swing]) -> list[dict[str, object]]:
    """As plain values, for JSON and CSV."""
    return [
        {
            "quarter": quarter,
            "total": total,
            "assumption": swing.title,
            "low_pct": swing.assumption.low,
            "mid_pct": swing.assumption.value,
            "high_pct": swing.assumption.high,
            "at_low_usd": swing.at_low_usd,
            "at_mid_usd": swing.at_mid_usd,
            "at_high_usd": swing.at_high_usd,
            "swing_usd": swing.swing_usd,
            "figure_id": swing.assumption.figure_id,
        }
        for swing in swings
    ]
