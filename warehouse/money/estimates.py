"""One vendor's lines in one quarter: a disclosed base × an assumed share, unless the line was printed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, Interval, combine
from warehouse.money.assumptions import Assumption, lines_within
from warehouse.records.entered import Allocation, ExchangeRate
from warehouse.records.periods import Span, quarter_index, quarter_label
from warehouse.settle.events import standing
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

USD = "USD"
WHOLE = Interval.point(1.0)
Rates = Mapping[tuple[str, int], Figure]
"""Units of a currency to one US dollar, by currency and calendar quarter."""


def exchange_rates(inputs: Inputs) -> Rates:
    rows = [sourced.record for sourced in standing(inputs, ExchangeRate)]
    return {
        (row.currency, quarter_index(row.quarter)): Figure(
            f"rate.{row.currency}.{row.quarter}",
            f"{row.currency} to one US dollar, {row.quarter}",
            Interval.point(float(row.per_usd)),
            "rate",
            "reported",
            None,
            "as stated",
            source=row.source,
        )
        for row in rows
    }


def per_usd(rates: Rates, currency: str, quarter: int) -> float | None:
    if currency == USD:
        return 1.0
    rate = rates.get((currency, quarter))
    return rate.value if rate else None


class Pool(NamedTuple):
    """What the estimated lines of one base share, in the base's currency."""

    base: Figure
    printed: Interval
    """The base's printed lines, which come off it first."""
    fit: float
    """Stretches the other lines' shares over what is left; under 1 where the mids pass 100%."""

    @property
    def left(self) -> Interval:
        return Interval(*(max(end, 0.0) for end in self.base.interval.minus(self.printed)))

    def share(self, allocation: Assumption[Allocation]) -> Interval:
        """As a fraction of what is left."""
        return Interval(*(min(end * self.fit / 100, 1.0) for end in allocation.figure.interval))


@dataclass(frozen=True, slots=True)
class Estimate:
    allocation: Assumption[Allocation]
    pool: Pool | None
    """None for a printed line whose base is unknown."""
    is_printed: bool
    currency: str
    per_usd: float | None
    """None where the quarter has no rate for the currency."""
    figure: Figure
    """In US dollars; in `currency` where there is no rate."""

    @property
    def record(self) -> Allocation:
        return self.allocation.record

    @property
    def is_buyer_spend(self) -> bool:
        return self.record.tier == "direct" and self.per_usd is not None


@dataclass
class Allocator:
    """Applies one vendor's allocations in one calendar quarter."""

    catalog: Catalog
    settled: SettledVendor
    quarter: int
    allocations: list[Assumption[Allocation]]
    rates: Rates
    _filled: dict[str, Figure | None] = field(default_factory=dict)

    def estimates(self) -> list[Estimate]:
        rows = [row.record for row in self.allocations]
        paid = {row.line for row in rows if row.fabric}
        # A line that holds another is refused on entry, but an undo can uncover one.
        found = (
            self._estimate(row)
            for row in self.allocations
            if row.record.fabric and not lines_within(self.catalog, rows, row.record.line) & paid
        )
        return [estimate for estimate in found if estimate]

    def filled_bases(self) -> dict[str, Figure]:
        found = {row.record.line: self._fill(row.record.line) for row in self.allocations}
        return {metric: figure for metric, figure in found.items() if figure}

    def _fill(self, metric: str) -> Figure | None:
        if metric not in self._filled:
            self._filled[metric] = None  # Ends a cycle of bases.
            row = next((row for row in self.allocations if row.record.line == metric), None)
            missing = self.settled.level_in(metric, self.quarter) is None
            if row and not row.record.fabric and missing and (pool := self._pool(row.record.base)):
                fiscal = Span.single(self.settled.calendar.to_fiscal(self.quarter)).fiscal_label
                self._filled[metric] = self._share_of(pool, row, f"{self.settled.vendor}.{metric}.{fiscal}")
        return self._filled[metric]

    def _printed(self, row: Assumption[Allocation]) -> Figure | None:
        level = self.settled.level_in(row.record.line, self.quarter) if row.record.fabric else None
        return level if level and not level.hedged and level.status in ("reported", "derived") else None

    def _printed_lines(self, base: str) -> list[tuple[Assumption[Allocation], Figure]]:
        lines = [(row, self._printed(row)) for row in self.allocations if row.record.base == base]
        return [(row, level) for row, level in lines if level]

    def _pool(self, metric: str) -> Pool | None:
        base = self.settled.level_in(metric, self.quarter) or self._fill(metric)
        if base is None:
            return None
        printed, replaced_pct = Interval.point(0.0), 0.0
        for row, level in self._printed_lines(metric):
            if (factor := self._conversion(level.unit, base.unit)) is None:
                return None
            printed = printed.plus(level.interval.scaled(factor))
            replaced_pct += row.figure.value
        total_pct = sum(row.figure.value for row in self.allocations if row.record.base == metric)
        # The part of a base that no line claims shrinks or grows with the lines.
        rest_pct = round(max(total_pct, 100) - replaced_pct, 9)
        return Pool(base, printed, 100 / rest_pct if rest_pct else 1.0)

    def _conversion(self, source: str, target: str) -> float | None:
        if source == target:
            return 1.0
        old, new = (per_usd(self.rates, currency, self.quarter) for currency in (source, target))
        return new / old if old and new else None

    def _label(self, line: str) -> str:
        name = self.catalog.label
        return f"{name(self.settled.vendor)}: {name(line)}, {quarter_label(self.quarter)}"

    def _share_of(self, pool: Pool, row: Assumption[Allocation], figure_id: str) -> Figure:
        printed = [level for _, level in self._printed_lines(row.record.base)]
        formula = self.catalog.label(row.record.base)
        if printed:
            formula = f"({formula} − its printed lines)"
        formula += " × the assumed share" + (f" × {pool.fit:.4g}, to fit" if pool.fit != 1 else "")
        interval = pool.left.times(pool.share(row))
        inputs = pool.base, *printed, row.figure
        return combine(
            figure_id, self._label(row.record.line), interval, pool.base.unit, "estimated", formula, inputs
        )

    def _estimate(self, row: Assumption[Allocation]) -> Estimate | None:
        pool, printed = self._pool(row.record.base), self._printed(row)
        figure_id = f"paid.{self.settled.vendor}.{row.record.line}.{quarter_label(self.quarter)}"
        if printed:
            formula = "as printed, in place of an estimate"
            label = self._label(row.record.line)
            figure = combine(figure_id, label, printed.interval, printed.unit, "reported", formula, [printed])
        elif pool:
            figure = self._share_of(pool, row, figure_id)
        else:
            return None
        currency = figure.unit
        rate = per_usd(self.rates, currency, self.quarter)
        return Estimate(row, pool, printed is not None, currency, rate, self._in_usd(figure))

    def _in_usd(self, figure: Figure) -> Figure:
        rate = self.rates.get((figure.unit, self.quarter))
        if figure.unit == USD or rate is None:
            return figure
        interval, formula = figure.interval.scaled(1 / rate.value), f"{figure.formula} ÷ the exchange rate"
        return combine(
            figure.figure_id, figure.label, interval, USD, figure.status, formula, [*figure.inputs, rate]
        )
