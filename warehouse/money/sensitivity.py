"""Which assumption moves a total most: each goes to its low and its high, with the rest at their mids."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from warehouse.errors import InputError
from warehouse.figures.figure import Figure, Interval
from warehouse.money.assumptions import A, Assumption, Share, describe
from warehouse.money.quarters import QuarterMoney
from warehouse.records.entered import Allocation

ALL = "all"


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
    mid = _mid(quarter, total)
    swings = [
        Swing(describe(quarter.catalog, row.record), row.figure, _mid(low, total), mid, _mid(high, total))
        for row, (low, high) in _variants(quarter)
    ]
    return sorted((swing for swing in swings if swing.swing_usd >= 1), key=lambda swing: -swing.swing_usd)


def _mid(quarter: QuarterMoney, total: str) -> float:
    return sum(
        flow.figure.value
        for flow in quarter.flows
        if total in (ALL, flow.estimate.record.fabric, flow.keeper)
    )


def _variants(quarter: QuarterMoney) -> Iterator[tuple[Share, list[QuarterMoney]]]:
    for row in quarter.allocations:
        ends = [_moved(quarter.allocations, row, end) for end in (row.figure.low, row.figure.high)]
        yield row, [replace(quarter, allocations=rows) for rows in ends]
    for link in quarter.links:
        links = [_moved(quarter.links, link, end) for end in (link.figure.low, link.figure.high)]
        yield link, [replace(quarter, links=rows) for rows in links]


def _whole(row: Assumption[A]) -> tuple[str, str]:
    return row.record.vendor, row.record.base if isinstance(row.record, Allocation) else row.record.line


def _moved(rows: list[Assumption[A]], moved: Assumption[A], share_pct: float) -> list[Assumption[A]]:
    """Where the shares of one whole fill it, or would pass it, the others give or take the difference."""
    siblings = [row for row in rows if row is not moved and _whole(row) == _whole(moved)]
    others_pct = sum(row.figure.value for row in siblings)
    is_full = others_pct + max(moved.figure.value, share_pct) >= 100 - 1e-9
    factor = (100 - share_pct) / others_pct if is_full and others_pct else 1
    changed = {id(moved): share_pct} | {id(row): row.figure.value * factor for row in siblings}
    return [
        replace(row, figure=replace(row.figure, interval=Interval.point(changed[id(row)])))
        if id(row) in changed
        else row
        for row in rows
    ]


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
