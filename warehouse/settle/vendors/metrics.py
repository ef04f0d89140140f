"""The columns of `vendor_metrics`, each as a figure with its range. No ratio mixes periods or currencies."""

from collections.abc import Callable, Iterator

from warehouse.figures.figure import Figure, Interval, combine
from warehouse.records.fields import VendorMeasure
from warehouse.records.periods import Span
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, SettledVendor

_LEVELS = ("revenue", "deferred_revenue", "inventory", "purchase_commitments")
_DAYS_IN_QUARTER = 91.3
# Quarters further than this from their nominal distance lie on either side of a new year end.
_SLACK_DAYS = 24


class QuarterMetrics:
    def __init__(self, naming: Naming, settled: SettledVendor, quarter: int) -> None:
        self._naming, self._settled, self._quarter, self._span = (
            naming,
            settled,
            quarter,
            Span.single(quarter),
        )
        levels = [figure for metric in _LEVELS if (figure := settled.level(metric, quarter))]
        self.currency = levels[0].unit if levels else naming.catalog.vendors[settled.vendor].currency

    def figures(self) -> Iterator[tuple[str, Figure]]:
        for metric in _LEVELS:
            if (level := self._now(metric)) and level.unit == self.currency:
                yield metric, level
        since_year_end = self._quarter % 4 + 1
        makers: dict[str, Callable[[str], Figure | None]] = {
            "revenue_growth_yoy_pct": lambda name: self._growth(name, "revenue", 4, "growth_yoy"),
            "revenue_growth_qoq_pct": lambda name: self._growth(name, "revenue", 1, "growth_qoq"),
            "product_revenue_growth_yoy_pct": lambda name: self._growth(
                name, "product_revenue", 4, "growth_yoy"
            ),
            "gross_margin_pct": lambda name: self._share(name, "gross margin", "gross_profit", "revenue"),
            "networking_share_of_data_center_pct": lambda name: self._share(
                name, "networking share of data center revenue", "networking_revenue", "data_center_revenue"
            ),
            "deferred_revenue_coverage_quarters": self._coverage,
            "deferred_revenue_change_qoq": lambda name: self._deferred_change(name, 1, "on the quarter"),
            "deferred_revenue_change_ytd": lambda name: self._deferred_change(
                name, since_year_end, "since the year end"
            ),
            "billings": self._billings,
            "inventory_growth_ytd_pct": lambda name: self._growth(name, "inventory", since_year_end, None),
            "inventory_days": self._inventory_days,
        }
        for name, make in makers.items():
            if (figure := make(name)) and (not figure.unit.isupper() or figure.unit == self.currency):
                yield name, figure

    def _now(self, metric: str) -> Figure | None:
        return self._settled.level(metric, self._quarter)

    def _then_and_now(self, metric: str, quarters_back: int) -> tuple[Figure, Figure] | None:
        settled, earlier = self._settled, self._quarter - quarters_back
        then, now = settled.level(metric, earlier), self._now(metric)
        if not (
            then and now and then.unit == now.unit and settled.comparable(metric, earlier, self._quarter)
        ):
            return None
        days = (settled.quarters[self._quarter].end - settled.quarters[earlier].end).days
        return (
            (then, now)
            if abs(days - quarters_back * _DAYS_IN_QUARTER) <= _SLACK_DAYS + 6 * (quarters_back < 4)
            else None
        )

    def _pair(self, metric: str, other: str) -> tuple[Figure, Figure] | None:
        first, second = self._now(metric), self._now(other)
        if (
            first
            and second
            and first.unit == second.unit
            and self._settled.on_one_footing(metric, other, self._quarter)
        ):
            return first, second
        return None

    def _term(self, metric: str, quarters_back: int = 0) -> str:
        return self._naming.term(metric, self._span.shifted(-quarters_back))

    def _result(
        self, name: str, what: str, interval: Interval | None, unit: str, formula: str, *inputs: Figure
    ) -> Figure | None:
        if interval is None:
            return None
        figure_id, label = self._naming.figure_id(name, self._span), self._naming.label(what, self._span)
        return combine(
            figure_id, label, interval, unit, "reported" if len(inputs) == 1 else "derived", formula, inputs
        )

    def _stated_instead(self, key: Key, levels: tuple[Figure, ...] | None) -> Figure | None:
        """The stated rate, where there are no levels or one of them was bridged with that very rate."""
        stated = self._settled.winners.get(key)
        if stated and (not levels or any(stated.figure in level.inputs for level in levels)):
            return stated.figure
        return None

    def _growth(
        self, name: str, metric: str, quarters_back: int, measure: VendorMeasure | None
    ) -> Figure | None:
        since = {"growth_yoy": "on the year", "growth_qoq": "on the quarter"}.get(
            measure or "", "since the year end"
        )
        what, levels = (
            f"{self._naming.noun(metric)} growth {since}",
            self._then_and_now(metric, quarters_back),
        )
        if measure and (stated := self._stated_instead(Key(metric, measure, None, self._span), levels)):
            return self._result(name, what, stated.interval, "percent", "as stated", stated)
        if not levels:
            return None
        then, now = levels
        ratio, formula = (
            now.interval.over(then.interval),
            f"{self._term(metric)} ÷ {self._term(metric, quarters_back)} − 1",
        )
        return self._result(name, what, ratio and ratio.scaled(100, -100), "percent", formula, now, then)

    def _share(self, name: str, what: str, part: str, whole: str) -> Figure | None:
        levels = self._pair(part, whole)
        if stated := self._stated_instead(Key(part, "share", whole, self._span), levels):
            return self._result(name, what, stated.interval, "percent", "as stated", stated)
        if not levels:
            return None
        ratio, formula = (
            levels[0].interval.over(levels[1].interval),
            f"{self._term(part)} ÷ {self._term(whole)}",
        )
        return self._result(name, what, ratio and ratio.scaled(100), "percent", formula, *levels)

    def _coverage(self, name: str) -> Figure | None:
        if not (levels := self._pair("deferred_revenue", "revenue")):
            return None
        ratio, formula = (
            levels[0].interval.over(levels[1].interval),
            f"{self._term('deferred_revenue')} ÷ {self._term('revenue')}",
        )
        return self._result(name, "deferred-revenue coverage", ratio, "quarters", formula, *levels)

    def _deferred_change(self, name: str, quarters_back: int, since: str) -> Figure | None:
        if not (levels := self._then_and_now("deferred_revenue", quarters_back)):
            return None
        then, now = levels
        formula = f"{self._term('deferred_revenue')} − {self._term('deferred_revenue', quarters_back)}"
        change = now.interval.minus(then.interval)
        return self._result(name, f"change in deferred revenue {since}", change, now.unit, formula, now, then)

    def _billings(self, name: str) -> Figure | None:
        change = self._deferred_change("deferred_revenue_change_qoq", 1, "on the quarter")
        if not change or not (levels := self._pair("revenue", "deferred_revenue")):
            return None
        revenue, formula = levels[0], f"{self._term('revenue')} + the change in deferred revenue"
        return self._result(
            name, "billings", revenue.interval.plus(change.interval), revenue.unit, formula, revenue, change
        )

    def _inventory_days(self, name: str) -> Figure | None:
        if not (levels := self._pair("inventory", "cost_of_sales")):
            return None
        dates = self._settled.quarters[self._quarter]
        days, ratio = (dates.end - dates.start).days + 1, levels[0].interval.over(levels[1].interval)
        formula = f"{self._term('inventory')} ÷ {self._term('cost_of_sales')} × the quarter's {days} days"
        return self._result(name, "inventory days", ratio and ratio.scaled(days), "days", formula, *levels)
