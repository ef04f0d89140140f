"""What a report implies for the suppliers, customers and rivals that have yet to report."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from warehouse.money.assumptions import covering
from warehouse.money.estimates import Line
from warehouse.money.totals import passed_on
from warehouse.outlook.backtest import results_day
from warehouse.outlook.forward import Outlook
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.results.effects import Effects, Shift

Role = Literal["supplier", "customer", "rival"]


class ReadAcross(NamedTuple):
    vendor: str
    role: Role
    quarter: int
    """The calendar quarter that it reports next, or the reported one if it is further behind."""
    fiscal_period: str
    line: str
    projected: float
    """Our projection of that line, in US dollars."""
    usd: float
    """What the report would add to it. No projection takes this in."""
    follows: list[Shift]
    """The moves that it comes from: in the reporting vendor's lines, in that same quarter."""


def read_across(effects: Effects) -> list[ReadAcross]:
    """The largest first. A supplier gets its part of the move; the others move by as many percent."""
    found = []
    for line in _lines(effects.after):
        settled = effects.after.money.projectors[line.vendor].settled
        reported = max(span.last for _, span in settled.levels if span.length == 1)
        # One that has reported since has said more about itself than this report can.
        if line.vendor == effects.report.vendor or results_day(settled, reported) > effects.report.day:
            continue
        quarter = max(settled.calendar.to_calendar(reported) + 1, effects.quarter)
        projected = _usd(effects.after, line, quarter)
        if projected and (implied := _implied(effects, line, quarter, projected)):
            period = Span.single(settled.calendar.to_fiscal(quarter)).fiscal_label
            role, usd, follows = implied
            found.append(ReadAcross(line.vendor, role, quarter, period, line.line, projected, usd, follows))
    by_vendor = grouped(sorted(found, key=lambda row: -abs(row.usd)), lambda row: row.vendor)
    return [rows[0] for rows in by_vendor.values()]


def _lines(outlook: Outlook) -> Iterator[Line]:
    return (series.line for series in outlook.series.values() if series.line and series.calendar)


def _usd(outlook: Outlook, line: Line, quarter: int) -> float:
    usd = outlook.line_usd(line[:2], quarter)
    return usd.value if usd else 0.0


def _implied(
    effects: Effects, other: Line, quarter: int, projected: float
) -> tuple[Role, float, list[Shift]] | None:
    links = covering(effects.after.money.links, quarter)
    moves = {
        line: shift
        for key, line in effects.money_lines.items()
        if (shift := effects.line_shift(key, Span.single(quarter))) and shift.before
    }
    supplied = [
        (shift, part * share.value)
        for line, shift in moves.items()
        for link, share in passed_on(links, line.vendor, line.line)
        if (part := _part(effects.after, link.record.supplier, line, other, quarter))
    ]
    if supplied:
        usd = sum(part * shift.change_usd for shift, part in supplied)
        return "supplier", usd, list(dict.fromkeys(shift for shift, _ in supplied))
    buys = any(link.record.supplier == effects.report.vendor for link, _ in passed_on(links, *other[:2]))
    alike = [
        shift
        for line, shift in moves.items()
        if line.fabric == other.fabric and (buys or _compete(line, other))
    ]
    if not alike:
        return None
    before, change = sum(shift.before or 0 for shift in alike), sum(shift.change_usd for shift in alike)
    if buys:
        return "customer", change * projected / before, alike
    # A small seller's surprise says little about a large one, so it reads across as no more than its dollars.
    return "rival", change * min(projected / before, 1.0), alike


def _part(outlook: Outlook, supplier: str, sold: Line, other: Line, quarter: int) -> float:
    """How much of what a line passes to a supplier reaches this one. A pool's is shared out by size."""
    if other.tier != "upstream":
        return 0.0
    if supplier == other.vendor:
        return float(other.fabric == sold.fabric)
    pools = (series.line for series in outlook.series.values() if series.line and not series.calendar)
    if not any((pool.vendor, pool.layer) == (supplier, other.layer) for pool in pools):
        return 0.0
    members = [line for line in _lines(outlook) if (line.tier, line.layer) == (other.tier, other.layer)]
    return _usd(outlook, other, quarter) / sum(_usd(outlook, line, quarter) for line in members)


def _compete(one: Line, other: Line) -> bool:
    """Operators choose between a platform and a switch, but no one chooses between a chip and a module."""
    return one.tier == other.tier and (one.tier == "direct" or one.layer == other.layer)
