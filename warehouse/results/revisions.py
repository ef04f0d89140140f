"""The guidance that came with a report, against the guidance that stood before it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from warehouse.figures.figure import Figure
from warehouse.guidance.guides import Guide, as_amount, figures_in
from warehouse.records.periods import Span
from warehouse.results.lines import IN_LINE_PCT, gap_pct
from warehouse.results.reports import Report, Timing
from warehouse.settle.vendors.settled import SettledVendor, Statement
from warehouse.settle.vendors.winners import current_guidance

Move = Literal["raised", "kept", "cut", "new", "reworded"]
_Target = tuple[str, Span, str | None, bool]
"""A metric, a period, the whole that it is a share of, and whether it is a run rate."""


class Revision(NamedTuple):
    vendor: str
    report: str
    metric: str
    measure: str
    of: str | None
    fiscal_period: str
    position: int
    move: Move
    guided: float | None
    guided_before: float | None
    currency: str | None
    change_pct: float | None
    growth_yoy_pct: float | None
    before: Figure | None
    figure: Figure


def revisions(settled: SettledVendor, report: Report, lines: Sequence[str]) -> Iterator[Revision]:
    """The nearest period first, and within one the key lines."""
    old, new = _standing(settled, report, {"before"}), _standing(settled, report, {"before", "with"})
    given = {target: item for target, item in new.items() if report.timing(item.sourced) == "with"}

    def order(target: _Target) -> tuple[object, ...]:
        metric, span, of, is_run_rate = target
        rank = lines.index(metric) if metric in lines else len(lines)
        return span.last, span.length, rank, metric, of or "", is_run_rate

    for position, target in enumerate(sorted(given, key=order)):
        item, earlier = given[target], old.get(target)
        now, was = _amount(settled, item), _amount(settled, earlier) if earlier else None
        was = was if now and was and now.unit == was.unit else None
        change = gap_pct(now.value, was.value) if now and was else None
        yield Revision(
            report.vendor,
            report.fiscal_period,
            *item.key[:3],
            item.key.span.fiscal_label,
            position,
            _move(earlier, item, change),
            now.value if now else None,
            was.value if was else None,
            now.unit if now else None,
            change,
            _growth(settled, item.key.metric, now) if now else None,
            earlier.figure if earlier else None,
            item.figure,
        )


def _standing(settled: SettledVendor, report: Report, times: Collection[Timing]) -> dict[_Target, Statement]:
    """A level and a growth rate are one target: the later stands, and of one day's, the level."""
    known = settled.with_guidance(lambda item: report.timing(item.sourced) in times)
    current = sorted(
        current_guidance(known).values(),
        key=lambda item: (item.figure.published_on or "", item.key.measure == "level"),
    )
    return {(i.key.metric, i.key.span, i.key.of, i.key.measure == "run_rate"): i for i in current}


def _amount(settled: SettledVendor, item: Statement) -> Guide | None:
    return None if item.key.measure in ("share", "run_rate") else as_amount(item, settled.level)


def _growth(settled: SettledVendor, metric: str, guide: Guide) -> float | None:
    year_before = guide.span.shifted(-4)
    whole = settled.levels.get((metric, year_before))
    base = figures_in(settled.level, metric, year_before) or ([whole] if whole else None)
    if base and base[0].unit == guide.unit and settled.comparable(metric, year_before.first, guide.span.last):
        return gap_pct(guide.value, sum(figure.value for figure in base))
    return None


def _move(old: Statement | None, new: Statement, change: float | None) -> Move:
    if old is None:
        return "new"
    if change is None:
        if (old.key, old.figure.unit) != (new.key, new.figure.unit):
            return "reworded"
        change = 100 * (new.figure.value - old.figure.value) / (abs(old.figure.value) or 1)
    return "kept" if abs(change) < IN_LINE_PCT else "raised" if change > 0 else "cut"
