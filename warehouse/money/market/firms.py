"""The research firms' statements as conditions: shares, growth, ranks, ceilings, and the optics market."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from typing import Literal

from warehouse.figures.figure import EVIDENCE_GRADES
from warehouse.money.estimates import USD
from warehouse.money.market.conditions import Condition, Measure, Reading
from warehouse.money.market.model import Model, switches_of
from warehouse.money.market.problem import TOLERANCE, Sum, sum_of
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span, quarter_index
from warehouse.settle.market import MarketStatement

TOTAL = "total"


def firm_conditions(model: Model, market: list[MarketStatement]) -> Iterator[Condition]:
    actuals = (item for item in market if item.is_current and not item.record.is_forecast)
    reports = grouped(actuals, lambda item: (item.record.market, item.record.publisher, item.span))
    for (name, _, span), statements in reports.items():
        if fabrics := model.scopes.switch_markets.get(name):
            report = _Report(model, fabrics, span, statements)
            yield from (*report.measures(), *report.ranks())
        elif fabrics := model.scopes.wider_markets.get(name):
            yield from _Report(model, fabrics, span, statements).ceilings()
        elif name in model.settings.optics_markets:
            yield from _Report(model, None, span, statements).measures()


@dataclass(frozen=True)
class _Report:
    """One publisher's statements about one market and period."""

    model: Model
    fabrics: tuple[str, ...] | None
    """Those whose switches it counts. None for the optics market."""
    span: Span
    statements: list[MarketStatement]

    def _sales(self, subject: str, span: Span) -> Sum | None:
        """None unless all that it names has a line in every quarter."""
        parts = [
            self._in_quarter(name, quarter) for name in set(subject.split("+")) for quarter in span.quarters
        ]
        return None if None in parts else sum_of(filter(None, parts))

    def _in_quarter(self, name: str, quarter: int) -> Sum | None:
        if quarter < quarter_index(self.model.settings.first_quarter):
            return None
        if self.fabrics is None:
            return self.model.optics.get(quarter) if name == TOTAL else None
        sales = self.model.switch_sales(quarter, self.fabrics)
        if name == TOTAL:
            is_whole = {sale.record.fabric for sale in sales} == set(self.fabrics)
            return switches_of(sales) if is_whole else None
        own = [sale for sale in sales if name in (sale.record.vendor, sale.record.fabric)]
        return switches_of(own) if own else None

    def _condition(
        self,
        item: MarketStatement,
        kind: Literal["market", "rank", "ceiling"],
        ends: tuple[float | None, float],
        unit: str,
        reading: Reading,
    ) -> Condition:
        figure, row = item.figure, item.record
        words = f"{figure.label}: {figure.words} ({self.model.catalog.label(row.publisher)})"
        rank = -1 - EVIDENCE_GRADES.index(row.evidence)
        return Condition(figure, words, self.span, kind, rank, *ends, unit, reading)

    def _measure(self, item: MarketStatement) -> Measure | None:
        row = item.record
        if (own := self._sales(row.subject, self.span)) is None:
            return None
        if row.measure == "share" and row.subject != TOTAL:
            whole = self._sales(TOTAL, self.span)
            return Measure(own, whole) if whole else None
        if row.measure.startswith("growth"):
            before = self._sales(row.subject, self.span.base_of(row.measure))
            return Measure(own, before, -100) if before else None
        return Measure(own) if row.measure.endswith("revenue") and item.figure.unit == USD else None

    def measures(self) -> Iterator[Condition]:
        for item in self.statements:
            if measure := self._measure(item):
                value, low, high = item.figure.interval
                condition = self._condition(item, "market", (low, high), item.figure.unit, measure)
                condition.floors = measure.between(low, high)
                if measure.whole and item.record.measure == "share" and item.record.qualifier == "about":
                    scale = measure.whole.at(self.model.starts) * (high - low) / 100 / 4
                    condition.wish = measure.above(value) * (1 / scale) if scale > 0 else None
                yield condition

    def ceilings(self) -> Iterator[Condition]:
        """A share of the wider market counts as that share of its total."""
        revenue = [
            item for item in self.statements if item.record.measure == "revenue" and item.figure.unit == USD
        ]
        limits = [(item, item.figure.high) for item in revenue]
        if whole := next((item.figure for item in revenue if item.record.subject == TOTAL), None):
            shares = (item for item in self.statements if item.record.measure == "share")
            limits += [(item, whole.high * item.figure.high / 100) for item in shares]
        for item, ceiling in limits:
            if own := self._sales(item.record.subject, self.span):
                condition = self._condition(item, "ceiling", (None, ceiling), USD, Measure(own))
                condition.floors = Measure(own).between(None, ceiling)
                yield condition

    def ranks(self) -> Iterator[Condition]:
        """Fabrics are ranked among fabrics, and sellers among the named sellers."""
        ranked = [item for item in self.statements if item.record.measure == "rank"]
        sales = [
            sale
            for quarter in self.span.quarters
            for sale in self.model.switch_sales(quarter, self.fabrics or ())
        ]
        fabrics = grouped(sales, lambda sale: str(sale.record.fabric))
        sellers = grouped((sale for sale in sales if not sale.start.is_pool), lambda sale: sale.record.vendor)
        for peers, of_fabrics in ((fabrics, True), (sellers, False)):
            among = [
                item for item in ranked if (item.record.subject in self.model.catalog.fabrics) == of_fabrics
            ]
            yield from self._order(among, {name: switches_of(own) for name, own in sorted(peers.items())})

    def _order(self, ranked: list[MarketStatement], peers: dict[str, Sum]) -> list[Condition]:
        gap, conditions = 1 + self.model.settings.rank_gap, dict[str, Condition]()
        unranked = [own for name, own in peers.items() if all(name != item.record.subject for item in ranked)]
        for item in ranked:
            name, (_, low, high) = item.record.subject, item.figure.interval
            # A ranked seller with no line fills its place, and constrains nothing.
            if name in peers and self._sales(name, self.span):
                reading = partial(_place, peers[name], list(peers.values()), gap)
                conditions[name] = condition = self._condition(item, "rank", (low, high), "rank", reading)
                if sum(other.figure.high <= high for other in ranked) >= high:
                    condition.floors += [(peers[name] - other * gap, None) for other in unranked]
        paired = set()
        for (name, upper), (other, lower) in permutations(conditions.items(), 2):
            first, second = upper.figure, lower.figure
            is_tie = first.low == first.high == second.low == second.high
            if is_tie or first.high < second.low:
                lead = peers[name] * gap - peers[other] if is_tie else peers[name] - peers[other] * gap
                upper.floors.append((lead, lower))
                paired.add(other)
            if is_tie:
                upper.tied = name
        return [condition for name, condition in conditions.items() if condition.floors or name in paired]


def _place(own: Sum, peers: list[Sum], gap: float, values: Sequence[float]) -> float:
    """A seller within the gap of another is tied with it. At the gap itself, the order is theirs to state."""
    return 1 + sum(peer.at(values) >= own.at(values) * gap - TOLERANCE for peer in peers if peer != own)
