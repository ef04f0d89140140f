"""The columns of `vendor_metrics`, each as a figure with its range."""

from collections.abc import Iterator

from warehouse.figures.figure import Figure
from warehouse.records.fields import VendorMeasure
from warehouse.records.periods import Span
from warehouse.settle.vendors.implied import Working, best_rate, difference, like_levels, ratio
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, SettledVendor

_LEVELS = ("revenue", "deferred_revenue", "inventory", "purchase_commitments")


class QuarterMetrics:
    def __init__(self, naming: Naming, settled: SettledVendor, quarter: int) -> None:
        self._naming, self._settled, self._span = naming, settled, Span.single(quarter)
        self._levels = {metric: level for metric in _LEVELS if (level := settled.level(metric, quarter))}
        units = (level.unit for level in self._levels.values())
        self.currency = next(units, naming.catalog.vendors[settled.vendor].currency)

    def figures(self) -> Iterator[tuple[str, Figure]]:
        yield from ((metric, level) for metric, level in self._levels.items() if level.unit == self.currency)
        for name, what, worked in self._workings():
            if worked and (not worked.unit.isupper() or worked.unit == self.currency):
                yield name, self._figure(name, what, worked)

    def _workings(self) -> Iterator[tuple[str, str, Working | None]]:
        """Each column, its name in a sentence, and its value."""
        naming, settled, now = self._naming, self._settled, self._span
        year_end, deferred = now.shifted(-(now.last % 4 + 1)), ("deferred_revenue", now)
        growth_rates: tuple[tuple[str, VendorMeasure, str], ...] = (
            ("revenue", "growth_yoy", "year"),
            ("revenue", "growth_qoq", "quarter"),
            ("product_revenue", "growth_yoy", "year"),
        )
        for metric, measure, since in growth_rates:
            rate = best_rate(naming, settled, Key(metric, measure, None, now))
            yield f"{metric}_{measure}_pct", f"{naming.noun(metric)} growth on the {since}", rate
        margin = best_rate(naming, settled, Key("gross_profit", "share", "revenue", now))
        yield "gross_margin_pct", "gross margin", margin
        share = best_rate(naming, settled, Key("networking_revenue", "share", "data_center_revenue", now))
        yield "networking_share_of_data_center_pct", "networking share of data center revenue", share
        coverage = ratio(naming, settled, deferred, ("revenue", now), "quarters", 1)
        yield "deferred_revenue_coverage_quarters", "deferred-revenue coverage", coverage
        change = difference(naming, settled, deferred, ("deferred_revenue", now.shifted(-1)))
        column = "deferred_revenue_change_qoq", "change in deferred revenue on the quarter"
        yield *column, change
        this_year = difference(naming, settled, deferred, ("deferred_revenue", year_end))
        yield "deferred_revenue_change_ytd", "change in deferred revenue since the year end", this_year
        yield "billings", "billings", self._billings(self._figure(*column, change)) if change else None
        growth = ratio(naming, settled, ("inventory", now), ("inventory", year_end))
        yield "inventory_growth_ytd_pct", f"{naming.noun('inventory')} growth since the year end", growth
        yield "inventory_days", "inventory days", self._inventory_days()

    def _figure(self, name: str, what: str, worked: Working) -> Figure:
        return worked.figure(self._naming.figure_id(name, self._span), self._naming.label(what, self._span))

    def _billings(self, change: Figure) -> Working | None:
        now = self._span
        if not (
            levels := like_levels(self._naming, self._settled, ("revenue", now), ("deferred_revenue", now))
        ):
            return None
        revenue, formula = levels[0], f"{self._naming.term('revenue', now)} + the change in deferred revenue"
        return Working(revenue.interval.plus(change.interval), revenue.unit, formula, (revenue, change))

    def _inventory_days(self) -> Working | None:
        now, dates = self._span, self._settled.quarters[self._span.last]
        days = (dates.end - dates.start).days + 1
        worked = ratio(self._naming, self._settled, ("inventory", now), ("cost_of_sales", now), "days", days)
        return worked._replace(formula=f"{worked.formula} × the quarter's {days} days") if worked else None
