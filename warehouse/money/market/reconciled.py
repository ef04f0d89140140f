"""The solved market: any sum of its unknowns as a figure, with its ranges and what moved it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from warehouse.figures.figure import Figure, Interval
from warehouse.figures.wording import amount
from warehouse.home.cache import Cache
from warehouse.money.market.conditions import Condition, Measure, identities, vendor_conditions
from warehouse.money.market.firms import firm_conditions
from warehouse.money.market.model import Model, Sale, switches_of
from warehouse.money.market.problem import BILLION, Ends, Problem, Ratio, Row, Solution, Spread, Sum, sum_of
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.settled import SettledVendor

_LEAST_PULL = 0.005
"""A statement is named if it moves a figure by this much of it."""
_FORMULA = "the start, moved as little as the published statements need"


@dataclass(frozen=True)
class Market:
    model: Model
    conditions: list[Condition]
    """Strongest first, as the problem numbers them."""
    cache: Cache
    has_ranges: bool
    """Without them, each figure is its mid alone, which is far quicker."""

    @cached_property
    def problem(self) -> Problem:
        number = {condition: place for place, condition in enumerate(self.conditions)}
        rows = list(self.model.rows)
        for place, condition in enumerate(self.conditions):
            for floor, other in condition.floors:
                rows.append(Row(floor, (place, number[other]) if other else (place,)))
            rows += [Row(condition.equal, (place,), "equal")] if condition.equal else []
            rows += [Row(condition.wish, (place,), "wish")] if condition.wish else []
        return Problem(tuple(self.model.unknowns), tuple(rows), len(self.conditions))

    @cached_property
    def solution(self) -> Solution:
        return self.cache.reuse(_reconcile, self.problem) if self.model.unknowns else Solution([], {}, {})

    @cached_property
    def left_out(self) -> dict[int, list[float]]:
        """The unknowns, solved without each statement that binds."""
        if not self.solution.pulls:
            return {}
        return self.cache.reuse(_leave_out, self.problem, self.solution, key=self.problem)

    @cached_property
    def _spreads(self) -> tuple[dict[Sum, Spread], dict[Ratio, Ends | None]]:
        sums = list(dict.fromkeys(part for sales in self.model.sales.values() for part in _published(sales)))
        ratios = [item.reading.ratio for item in self.conditions if isinstance(item.reading, Measure)]
        key = self.problem, sums, ratios
        spreads, likely = self.cache.reuse(_spread, self.problem, self.solution, sums, ratios, key=key)
        return dict(zip(sums, spreads, strict=True)), dict(zip(ratios, likely, strict=True))

    def likely_reading(self, item: Condition) -> Ends | None:
        """The likely range of our figure for what it states. A rank has none."""
        measure, mid = item.reading, item.reading(self.solution.values)
        if mid is None or not isinstance(measure, Measure) or not (ends := self._spreads[1][measure.ratio]):
            return None
        low, high = map(measure.in_unit, ends)
        return min(low, mid), max(high, mid)

    def usd(self, part: Sum) -> float:
        return max(part.at(self.solution.values) * BILLION, 0.0)

    def share_pct(self, sale: Sale) -> float | None:
        """Its assumed share as reconciled, on the footing on which it was assumed."""
        unknown, values = self.model.unknowns[sale.unknown], self.solution.values
        whole = unknown.whole.at(values) * (sale.start.remainder.fit if sale.start.remainder else 1)
        return 100 * unknown.part.at(values) / whole if whole > 0 else None

    def tied_in(self, quarter: int) -> set[str | None]:
        """The sellers that a standing report ranks level with another."""
        standing = (item for n, item in enumerate(self.conditions) if n not in self.solution.set_aside)
        return {item.tied for item in standing if item.span == Span.single(quarter)}

    def pulls(self, part: Sum) -> list[tuple[Condition, float]]:
        """The statements that moved it, each with its dollars, the largest first."""
        least = max(_LEAST_PULL * self.usd(part), 1.0)
        pulls = ((self.conditions[n], part.at(pull) * BILLION) for n, pull in self.solution.pulls.items())
        return sorted((pull for pull in pulls if abs(pull[1]) >= least), key=lambda pull: -abs(pull[1]))

    def ranged(self, figure: Figure, part: Sum) -> Figure:
        """`figure` is that sum, with bounds by arithmetic. The statements narrow them, if it can move."""
        if not self.has_ranges:
            return replace(figure, interval=Interval.point(figure.value))
        mid, low, high = figure.interval
        least, most, *likely = (end * BILLION for end in self._spreads[0][part])
        if self.can_move(part):
            low, high = min(max(least, low), mid), max(min(most, high), mid)
        return replace(
            figure,
            interval=Interval(mid, low, high),
            likely_low=min(max(likely[0], low), mid),
            likely_high=max(min(likely[1], high), mid),
        )

    def can_move(self, part: Sum) -> bool:
        """False for lines that were printed or typed. A typed share of what moves does move."""
        unknowns = (self.model.unknowns[index] for index, _ in part.terms)
        return any(item.hold == "free" or item.whole.terms for item in unknowns)

    def moved(self, figure_id: str, label: str, start: Figure, part: Sum) -> Figure:
        """It keeps its start's source and grade, which are the base's."""
        pulls = self.pulls(part)
        note = f"It starts at {amount(start.value)}."
        if pulls:
            moves = (f"{'+' if usd > 0 else ''}{amount(usd)} by {item.words}" for item, usd in pulls)
            note += f" Moved {'; '.join(moves)}."
        figure = replace(
            start,
            figure_id=figure_id,
            label=label,
            interval=Interval(self.usd(part), 0.0, math.inf),
            formula=_FORMULA,
            inputs=(start, *(item.figure for item, _ in pulls if item.kind != "identity")),
            note=note,
        )
        return self.ranged(figure, part)


def _published(sales: Sequence[Sale]) -> Iterator[Sum]:
    """Each sum of a quarter that becomes a figure."""
    yield from (sale.amount for sale in sales)
    by_fabric = grouped(sales, lambda sale: sale.record.fabric).values()
    for group in (sales, *by_fabric, *grouped(sales, lambda sale: sale.record.vendor).values()):
        yield sum_of(sale.amount for sale in group)
    yield from map(switches_of, (sales, *by_fabric))
    for own in grouped(sales, lambda sale: (sale.record.fabric, sale.record.vendor)).values():
        for layer in dict.fromkeys(layer for sale in own for layer in sale.layers):
            yield sum_of(sale.layers[layer] for sale in own if layer in sale.layers)


def reconcile(
    model: Model,
    settled_vendors: dict[str, SettledVendor],
    statements: list[MarketStatement],
    cache: Cache,
    *,
    ranges: bool,
) -> Market:
    conditions = [
        *identities(model),
        *vendor_conditions(model, settled_vendors, statements),
        *firm_conditions(model, statements),
    ]
    return Market(model, sorted(conditions, key=lambda item: item.strength, reverse=True), cache, ranges)


# The solver is imported only when a result is not in the cache.
def _reconcile(problem: Problem) -> Solution:
    from warehouse.money.market.solver import solve

    return solve(problem)


def _leave_out(problem: Problem, solution: Solution) -> dict[int, list[float]]:
    from warehouse.money.market.solver import left_out

    return left_out(problem, solution)


def _spread(
    problem: Problem, solution: Solution, sums: list[Sum], ratios: list[Ratio]
) -> tuple[list[Spread], list[Ends | None]]:
    from warehouse.money.market.solver import spreads

    return spreads(problem, solution, sums, ratios)
