"""Every ratio and difference of two levels. None mixes periods, currencies or bases."""

from dataclasses import replace
from typing import Literal, NamedTuple

from warehouse.figures.figure import Figure, Interval, Status, added, combine
from warehouse.records.entered import VendorFigure
from warehouse.records.fiscal import DAYS_IN_QUARTER
from warehouse.records.periods import Span
from warehouse.settle.hedges import stated_figure
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.routes import Slot
from warehouse.settle.vendors.settled import Key, SettledVendor, Statement, level_key

# Quarters further than this from their nominal distance lie on either side of a new year end.
_SLACK_DAYS = 24


class Working(NamedTuple):
    """A result that has no name yet."""

    interval: Interval
    unit: str
    formula: str
    inputs: tuple[Figure, ...]
    looks_back: bool = False
    """Whether the second input is of an earlier period than the first."""

    def figure(self, figure_id: str, label: str) -> Figure:
        status: Status = "reported" if len(self.inputs) == 1 else "derived"
        figure = combine(figure_id, label, self.interval, self.unit, status, self.formula, self.inputs)
        if self.looks_back and not figure.published_on:
            # An earlier period's undated document is not the newest.
            own = self.inputs[0]
            return replace(
                figure, source=own.source, source_url=own.source_url, published_on=own.published_on
            )
        return figure


def like_levels(
    naming: Naming, settled: SettledVendor, slot: Slot, base: Slot
) -> tuple[Figure, Figure] | None:
    """Two lines in one period, or one line in two, if they can be set against each other."""
    (metric, span), (base_metric, earlier) = slot, base
    first = level_or_sum(naming, settled, metric, span)
    second = first and level_or_sum(naming, settled, base_metric, earlier)
    if not (first and second and first.unit == second.unit):
        return None
    if span == earlier:
        return (first, second) if settled.on_one_footing(metric, base_metric, span.last) else None
    apart = span.last - earlier.last
    days = (settled.quarters[span.last].end - settled.quarters[earlier.last].end).days
    in_step = abs(days - apart * DAYS_IN_QUARTER) <= _SLACK_DAYS + 6 * (apart < 4)
    return (first, second) if in_step and settled.comparable(metric, earlier.last, span.last) else None


def ratio(
    naming: Naming, settled: SettledVendor, slot: Slot, base: Slot, unit: str = "percent", scale: float = 100
) -> Working | None:
    """A line over another; or, over its own earlier level, its growth."""
    levels = like_levels(naming, settled, slot, base)
    if not levels or not (quotient := levels[0].interval.over(levels[1].interval)):
        return None
    is_growth = slot[0] == base[0]
    formula = f"{naming.term(*slot)} ÷ {naming.term(*base)}{' − 1' if is_growth else ''}"
    return Working(quotient.scaled(scale, -scale if is_growth else 0), unit, formula, levels, is_growth)


def difference(naming: Naming, settled: SettledVendor, slot: Slot, base: Slot) -> Working | None:
    if not (levels := like_levels(naming, settled, slot, base)):
        return None
    formula = f"{naming.term(*slot)} − {naming.term(*base)}"
    change = levels[0].interval.minus(levels[1].interval)
    return Working(change, levels[0].unit, formula, levels, looks_back=base[1] != slot[1])


def _from_levels(naming: Naming, settled: SettledVendor, key: Key) -> Working | None:
    base = (key.of, key.span) if key.of else (key.metric, key.span.base_of(key.measure))
    work_out = difference if key.measure.startswith("change") else ratio
    return work_out(naming, settled, (key.metric, key.span), base)


def best_rate(naming: Naming, settled: SettledVendor, key: Key) -> Working | None:
    """From the two levels; as stated where they give none, or one was bridged with that very rate."""
    worked, stated = _from_levels(naming, settled, key), settled.winners.get(key)
    if stated and (not worked or any(stated.figure in level.inputs for level in worked.inputs)):
        return Working(stated.figure.interval, stated.figure.unit, "as stated", (stated.figure,))
    return worked


def what_followed(naming: Naming, settled: SettledVendor, key: Key) -> Figure | None:
    """The actual for something that was guided, once there is one."""
    if key.measure == "level":
        return level_or_sum(naming, settled, key.metric, key.span)
    if stated := settled.winners.get(key):
        return stated.figure
    return None if key.measure == "run_rate" else implied_rate(naming, settled, key)


def verdict(
    naming: Naming, guidance: Statement, actual: Figure
) -> Literal["above", "within", "below"] | None:
    """By the stated numbers, with no hedge. An actual that rounds to the guidance is within it."""
    row = guidance.sourced.record
    if not isinstance(row, VendorFigure) or actual.unit != guidance.figure.unit:
        return None
    stated = stated_figure(naming.catalog.hedges, row.model_copy(update={"qualifier": "exact"}), "")
    return "above" if actual.value > stated.high else "below" if actual.value < stated.low else "within"


def implied_rate(naming: Naming, settled: SettledVendor, key: Key) -> Figure | None:
    """The growth, change or share that two levels give."""
    worked = _from_levels(naming, settled, key)
    name = ".".join(filter(None, key[:3]))
    return worked.figure(naming.figure_id(name, key.span), naming.key_label(key)) if worked else None


def level_or_sum(naming: Naming, settled: SettledVendor, metric: str, span: Span) -> Figure | None:
    """The settled level, or else the sum of the period's quarters."""
    if (level := settled.levels.get((metric, span))) or span.length == 1:
        return level
    parts = [part for quarter in span.quarters if (part := settled.level(metric, quarter))]
    if len(parts) < span.length or len({part.unit for part in parts}) > 1:
        return None
    if not all(settled.comparable(metric, span.first, quarter) for quarter in span.quarters):
        return None
    total = added(part.interval for part in parts)
    worked = Working(total, parts[0].unit, "the sum of its quarters", tuple(parts))
    return worked.figure(naming.figure_id(metric, span), naming.key_label(level_key(metric, span)))
