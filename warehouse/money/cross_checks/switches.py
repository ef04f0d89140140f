"""Our estimates as a research firm would count them: scale-out switches only."""

from dataclasses import dataclass

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.figures.wording import listed
from warehouse.money.cross_checks.against_record import growth_between
from warehouse.money.estimates import USD
from warehouse.money.quarters import Money
from warehouse.money.totals import Weighted, weighted_total
from warehouse.records.entered import Allocation
from warehouse.records.periods import Span
from warehouse.settle.market import subject_name

TOTAL = "total"


@dataclass(frozen=True)
class Switches:
    """Our estimates cut down to one market's scope: scale-out switches of some fabrics."""

    catalog: Catalog
    money: Money
    fabrics: tuple[str, ...]

    def _counts(self, row: Allocation, subject: str) -> bool:
        in_market = row.tier == "direct" and row.fabric in self.fabrics and row.switch_pct is not None
        return in_market and (subject in (TOTAL, row.fabric) or row.vendor in subject.split("+"))

    def _sum(self, subject: str, span: Span, *, others: bool = False) -> tuple[Interval, list[Figure]] | None:
        """None unless every line concerned has an estimate in every quarter."""
        intervals, inputs = [], []
        for quarter in map(self.money.quarters.get, span.quarters):
            if quarter is None:
                return None
            rows = [row for row in quarter.direct_allocations if self._counts(row, TOTAL)]
            rows = [row for row in rows if self._counts(row, subject) != others]
            parts: list[Weighted] = [
                (item, Interval.point(float(item.record.switch_pct or 0) / 100))
                for item in quarter.buyer_spend
                if item.record in rows
            ]
            named = {TOTAL, *(name for row in rows for name in (row.vendor, row.fabric))}
            if len(parts) < len(rows) or not rows or not (others or set(subject.split("+")) <= named):
                return None
            intervals.append(weighted_total(parts, quarter.estimates))
            inputs += [item.figure for item, _ in parts]
        return added(intervals), inputs

    def name(self, subject: str) -> str:
        return "the covered sellers" if subject == TOTAL else subject_name(self.catalog, subject)

    def _place(self, subject: str, span: Span) -> str:
        return f"{'+'.join(self.fabrics)}.{subject}.{span.label()}"

    def sales(self, subject: str, span: Span) -> Figure | None:
        if not (found := self._sum(subject, span)):
            return None
        fabrics = listed([self.catalog.label(fabric) for fabric in self.fabrics])
        label = f"Back-end {fabrics} switches: {self.name(subject)}, {span.label()}"
        formula = "the sum of each line × its assumed switch_pct"
        return combine(
            f"switches.{self._place(subject, span)}", label, found[0], USD, "estimated", formula, found[1]
        )

    def share(self, subject: str, span: Span) -> Figure | None:
        own, whole = self.sales(subject, span), self.sales(TOTAL, span)
        rest = self._sum(subject, span, others=True)
        if not (own and whole and rest and own.value):
            return None
        ends = (own.value, rest[0].value), (own.low, rest[0].high), (own.high, rest[0].low)
        interval = Interval(*(100 * part / (part + other) if part else 0.0 for part, other in ends))
        figure_id, label = f"switch_share.{self._place(subject, span)}", f"{own.label}, as a share"
        return combine(
            figure_id, label, interval, "percent", "estimated", "the part ÷ all covered", [own, whole]
        )

    def growth(self, subject: str, span: Span, measure: str) -> Figure | None:
        before = self.sales(subject, span.base_of(measure))
        after = self.sales(subject, span)
        if not (before and after and (growth := growth_between(before.interval, after.interval))):
            return None
        figure_id, label = f"switch_{measure}.{self._place(subject, span)}", f"{after.label}, growth"
        return combine(
            figure_id, label, growth, "percent", "estimated", "later ÷ earlier − 1", [after, before]
        )

    def peers(self, subject: str, span: Span) -> list[str]:
        """What a subject is ranked among: the fabrics, or the covered sellers."""
        if subject in self.fabrics:
            return list(self.fabrics)
        quarter = self.money.quarters.get(span.last)
        rows = quarter.direct_allocations if quarter else []
        return sorted({row.vendor for row in rows if self._counts(row, TOTAL)})
