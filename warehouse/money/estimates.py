"""Where one vendor's lines start in one quarter: a disclosed base × an assumed share, or as printed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, Interval, combine
from warehouse.guidance.projector import Projector
from warehouse.money.assumptions import Assumption, lines_within
from warehouse.money.late_bases import late_base
from warehouse.records.assumed import Allocation, Pool
from warehouse.records.entered import ExchangeRate
from warehouse.records.periods import Span, quarter_index, quarter_label, quarter_of
from warehouse.settle.events import standing
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

USD = "USD"
START = "start."
"""Begins the ID of a figure as it is before the market is reconciled."""
WHOLE = Interval.point(1.0)
Rates = Mapping[tuple[str, int], Figure]
"""Units of a currency to one US dollar, by currency and calendar quarter."""


def exchange_rates(inputs: Inputs) -> Rates:
    rows = [sourced.record for sourced in standing(inputs, ExchangeRate)]
    rates = {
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
    # A quarter with no rate yet takes the latest, so that no seller drops out for want of one.
    for (currency, known), rate in list(rates.items()):
        quarter = known + 1
        while (currency, quarter) not in rates and quarter <= quarter_of(inputs.today):
            label = quarter_label(quarter)
            rates[currency, quarter] = combine(
                f"rate.{currency}.{label}",
                f"{currency} to one US dollar, {label}",
                rate.interval,
                "rate",
                "estimated",
                f"the rate of {quarter_label(known)}, until this quarter has its own",
                [rate],
            )
            quarter += 1
    return rates


def per_usd(rates: Rates, currency: str, quarter: int) -> float | None:
    if currency == USD:
        return 1.0
    rate = rates.get((currency, quarter))
    return rate.value if rate else None


class Remainder(NamedTuple):
    """What the estimated lines of one base share, in the base's currency."""

    base: Figure
    printed: Interval
    """The base's printed lines, which come off it first."""
    fit: float
    """Stretches the other lines' shares over what is left; under 1 where the mids pass 100%."""

    @property
    def left(self) -> Interval:
        return Interval(*(max(end, 0.0) for end in self.base.interval.minus(self.printed)))

    def share(self, assumed: Figure) -> Interval:
        """As a fraction of what is left."""
        return Interval(*(min(end * self.fit / 100, 1.0) for end in assumed.interval))


class Line(NamedTuple):
    vendor: str
    line: str
    base: str
    """For a pool, the market that it is measured against."""
    fabric: str | None
    network: str | None
    layer: str | None
    tier: str | None


@dataclass(frozen=True, slots=True)
class Estimate:
    record: Line
    assumption: Assumption[Allocation] | Assumption[Pool]
    remainder: Remainder | None
    """None for a pool, and for a printed line whose base is unknown."""
    is_printed: bool
    currency: str
    per_usd: float | None
    """None where the currency has no rate in that quarter or before it."""
    start: Figure
    figure: Figure
    """Reconciled, if it is buyer spend. In US dollars; in `currency` where there is no rate."""
    is_late: bool = False
    """Whether its base is not yet reported."""

    @property
    def is_pool(self) -> bool:
        return isinstance(self.assumption.record, Pool)

    @property
    def left_usd(self) -> float:
        """What its base has left for the estimated lines."""
        return self.remainder.left.value / (self.per_usd or 1) if self.remainder else 0.0

    @property
    def start_share(self) -> Interval:
        """As a fraction of `left_usd`."""
        assert self.remainder
        return self.remainder.share(self.assumption.figure)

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
    projector: Projector | None = None
    """Stands in for a late base."""
    _late: dict[str, Figure | None] = field(default_factory=dict)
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
            if row and not row.record.fabric and missing and (remainder := self._remainder(row.record.base)):
                fiscal = Span.single(self.settled.calendar.to_fiscal(self.quarter)).fiscal_label
                self._filled[metric] = self._share_of(
                    remainder, row, f"{self.settled.vendor}.{metric}.{fiscal}"
                )
        return self._filled[metric]

    def _printed(self, row: Assumption[Allocation]) -> Figure | None:
        level = self.settled.level_in(row.record.line, self.quarter) if row.record.fabric else None
        return level if level and not level.hedged and level.status in ("reported", "derived") else None

    def _printed_lines(self, base: str) -> list[tuple[Assumption[Allocation], Figure]]:
        lines = [(row, self._printed(row)) for row in self.allocations if row.record.base == base]
        return [(row, level) for row, level in lines if level]

    def _remainder(self, metric: str, tier: str | None = None) -> Remainder | None:
        """With the `tier` of the line that needs it, the base may be a late one."""
        base = self.settled.level_in(metric, self.quarter) or self._fill(metric)
        if base is None and tier:
            base = self._late_base(metric, is_direct=tier == "direct")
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
        return Remainder(base, printed, 100 / rest_pct if rest_pct else 1.0)

    def _late_base(self, metric: str, *, is_direct: bool) -> Figure | None:
        if not self._late.get(metric) and self.projector:
            self._late[metric] = late_base(
                self.catalog, self.projector, metric, self.quarter, is_direct=is_direct
            )
        return self._late.get(metric)

    def _conversion(self, source: str, target: str) -> float | None:
        if source == target:
            return 1.0
        old, new = (per_usd(self.rates, currency, self.quarter) for currency in (source, target))
        return new / old if old and new else None

    def _label(self, line: str) -> str:
        name = self.catalog.label
        return f"{name(self.settled.vendor)}: {name(line)}, {quarter_label(self.quarter)}"

    def _share_of(self, remainder: Remainder, row: Assumption[Allocation], figure_id: str) -> Figure:
        printed = [level for _, level in self._printed_lines(row.record.base)]
        formula = self.catalog.label(row.record.base)
        if printed:
            formula = f"({formula} − its printed lines)"
        formula += " × the assumed share" + (f" × {remainder.fit:.4g}, to fit" if remainder.fit != 1 else "")
        interval = remainder.left.times(remainder.share(row.figure))
        inputs = remainder.base, *printed, row.figure
        return combine(
            figure_id,
            self._label(row.record.line),
            interval,
            remainder.base.unit,
            "estimated",
            formula,
            inputs,
        )

    def _estimate(self, row: Assumption[Allocation]) -> Estimate | None:
        remainder = self._remainder(row.record.base, row.record.tier)
        printed = self._printed(row)
        figure_id = f"paid.{self.settled.vendor}.{row.record.line}.{quarter_label(self.quarter)}"
        if printed:
            formula = "as printed, in place of an estimate"
            label = self._label(row.record.line)
            figure = combine(figure_id, label, printed.interval, printed.unit, "reported", formula, [printed])
        elif remainder:
            figure = self._share_of(remainder, row, figure_id)
        else:
            return None
        currency = figure.unit
        rate = per_usd(self.rates, currency, self.quarter)
        line, start = Line(*(getattr(row.record, name) for name in Line._fields)), self._in_usd(figure)
        is_late = not printed and remainder is not None and remainder.base is self._late.get(row.record.base)
        return Estimate(line, row, remainder, printed is not None, currency, rate, start, start, is_late)

    def _in_usd(self, figure: Figure) -> Figure:
        rate = self.rates.get((figure.unit, self.quarter))
        if figure.unit == USD or rate is None:
            return figure
        interval, formula = figure.interval.scaled(1 / rate.value), f"{figure.formula} ÷ the exchange rate"
        return combine(
            figure.figure_id, figure.label, interval, USD, figure.status, formula, [*figure.inputs, rate]
        )
