"""Conditions on numbers. A range that lies on both sides of a test is unclear, never met."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure
from warehouse.figures.movement import movement
from warehouse.figures.prose import SLIGHT_PCT, change_pct
from warehouse.figures.wording import amount, in_words
from warehouse.monitor.watch.finding import Finding, Verdict
from warehouse.monitor.watch.rules import FigureCondition, MarketCondition, NumberCondition
from warehouse.records.periods import quarter_end
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.metrics import QuarterMetrics
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import SettledVendor

_COMPARED = {
    "rose": "up from",
    "fell": "down from",
    "unchanged": "level with",
    "unclear": "not clearly different from",
}


class _Point(NamedTuple):
    period: str
    ends_on: date
    figure: Figure
    is_tied: bool = False

    @property
    def words(self) -> str:
        return f"{'tied for ' * self.is_tied}{in_words(self.figure)} in {self.period}"


def judge_figure(
    condition: FigureCondition, catalog: Catalog, settled: SettledVendor, oldest: date
) -> Finding:
    naming = Naming(catalog, settled.vendor)

    def point(quarter: int) -> _Point | None:
        if quarter not in settled.quarters:
            return None
        if condition.name in catalog.metrics:
            figure = settled.level(condition.name, quarter)
        else:
            figure = dict(QuarterMetrics(naming, settled, quarter).figures()).get(condition.name)
        return (
            _Point(settled.quarter_label(quarter), settled.quarters[quarter].end, figure) if figure else None
        )

    for quarter in sorted(settled.quarters, reverse=True):
        if latest := point(quarter):
            comparable = settled.comparable(condition.name, quarter - 1, quarter)
            return _judge(condition, latest, point(quarter - 1) if comparable else None, oldest)
    return Finding("no_data", "No figure is on record.")


def judge_market(
    condition: MarketCondition, catalog: Catalog, market: list[MarketStatement], oldest: date
) -> Finding:
    publisher = catalog.markets[condition.market].publisher
    wanted = publisher, condition.market, condition.measure, sorted(condition.subject.split("+"))
    series = [
        item
        for item in market
        if item.is_current and not (row := item.record).is_forecast
        if (row.publisher, row.market, row.measure, sorted(row.subject.split("+"))) == wanted
    ]
    if not series:
        return Finding("no_data", f"{catalog.label(publisher)} has no such figure on record.")
    series.sort(key=lambda item: (item.span.last, item.span.first))
    # A quarter is never compared with a year.
    points = [
        _Point(item.record.period, quarter_end(item.span.last), item.figure, _is_tied(item, market))
        for item in series
        if item.span.length == series[-1].span.length
    ]
    found = _judge(condition, points[-1], points[-2] if len(points) > 1 else None, oldest)
    return found._replace(words=f"{catalog.label(publisher)}: {found.words}")


def _is_tied(item: MarketStatement, market: list[MarketStatement]) -> bool:
    def place(each: MarketStatement) -> tuple[object, ...]:
        return each.record.publisher, each.record.market, each.record.measure, each.span, each.figure.interval

    is_one_rank = item.record.measure == "rank" and not item.figure.interval.width
    return is_one_rank and any(
        place(other) == place(item) for other in market if other.is_current and other is not item
    )


def _judge(condition: NumberCondition, latest: _Point, previous: _Point | None, oldest: date) -> Finding:
    figure = latest.figure
    if latest.ends_on < oldest:
        return Finding.of_figure("no_data", f"{latest.words}, which is too old to count.", figure)
    if condition.threshold is not None:
        verdict = _against(figure, condition.threshold, at_least=condition.test == "at_least")
        digits = len(Decimal(str(condition.threshold)).normalize().as_tuple().digits)
        bar = amount(condition.threshold, figure.unit, digits)
        side = "more" if condition.test == "at_least" else "less"
        side = {"more": "worse", "less": "better"}[side] if figure.unit == "rank" else side
        return Finding.of_figure(verdict, f"{latest.words}; the test is {bar} or {side}.", figure)
    if previous is None or previous.figure.unit != figure.unit:
        return Finding.of_figure("no_data", f"{latest.words}, with nothing before it to compare.", figure)
    moved = movement(previous.figure, figure)
    wanted = "rose" if condition.test == "rising" else "fell"
    verdict = "met" if moved == wanted else "unclear" if moved == "unclear" else "not_met"
    words = f"{latest.words}, {_COMPARED[moved]} {previous.words}."
    gap = change_pct(previous.figure, figure) or 0
    if moved == "unclear" and abs(gap) >= SLIGHT_PCT and figure.unit != "rank":
        way = _COMPARED["rose" if gap > 0 else "fell"]
        words = f"{latest.words}, {way} {previous.words}, though their ranges overlap."
    return Finding.of_figure(verdict, words, figure, previous.figure)


def _against(figure: Figure, threshold: float, *, at_least: bool) -> Verdict:
    ends = [end >= threshold if at_least else end <= threshold for end in (figure.low, figure.high)]
    return "met" if all(ends) else "unclear" if any(ends) else "not_met"
