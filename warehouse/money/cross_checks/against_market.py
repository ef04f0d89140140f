"""The covered sellers' switch-only figures against what research firms publish about switches."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from warehouse.catalog import Catalog
from warehouse.database.tables import Check
from warehouse.figures.figure import Figure, Interval, combine
from warehouse.figures.wording import amount, listed, ranged
from warehouse.money.cross_checks.against_record import growth_words
from warehouse.money.cross_checks.switches import TOTAL, Switches
from warehouse.money.cross_checks.verdict import Settings, agreement, cross_check
from warehouse.money.estimates import USD
from warehouse.money.quarters import Money
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.settle.market import MarketStatement


def market_checks(
    catalog: Catalog, settings: Settings, money: Money, market: list[MarketStatement]
) -> Iterator[Check]:
    actuals = (item for item in market if item.is_current and not item.record.is_forecast)
    periods = grouped(actuals, lambda item: (item.record.market, item.record.publisher, item.span))
    for (name, publisher, span), statements in sorted(periods.items()):
        switches_only = settings.switch_markets.get(name)
        ours = Switches(catalog, money, switches_only or settings.wider_markets.get(name, ()))
        comparison = _Comparison(settings, ours, name, publisher, span, statements)
        if switches_only:
            yield from (*comparison.shares(), *comparison.growth(), *comparison.ranks())
        elif ours.fabrics:
            yield from comparison.ceilings()


@dataclass(frozen=True)
class _Comparison:
    """One publisher's statements about one market and period."""

    settings: Settings
    ours: Switches
    market: str
    publisher: str
    span: Span
    statements: list[MarketStatement]

    @property
    def firm(self) -> str:
        return self.ours.catalog.label(self.publisher)

    def _stated(self, measure: str) -> dict[str, Figure]:
        return {
            item.record.subject: item.figure for item in self.statements if item.record.measure == measure
        }

    def _check(
        self,
        name: str,
        subjects: list[str],
        figure: Figure,
        fits: tuple[Interval, float | None, float | None],
        finding: str,
        implication: str,
    ) -> Check:
        vendors = [vendor for subject in subjects for vendor in subject.split("+")]
        return cross_check(
            name,
            " ".join([*subjects, self.publisher, self.market]),
            self.span,
            agreement(*fits),
            fitted=self.settings.is_fitted(name, *vendors),
            finding=finding,
            implication=implication,
            figure=figure,
        )

    def shares(self) -> Iterator[Check]:
        fabrics = listed([self.ours.catalog.label(fabric) for fabric in self.ours.fabrics])
        for subject, stated in self._stated("share").items():
            if share := self.ours.share(subject, self.span):
                finding = (
                    f"{self.ours.name(subject)}: {ranged(*share.interval, 'percent')} of our "
                    f"{self.span.label()} {fabrics} switches, against {self.firm}'s “{stated.words}”."
                )
                fits = share.interval, stated.low, stated.high
                yield self._check(
                    "switch_share", [subject], share, fits, finding, self._gap(subject, share, stated)
                )

    def _gap(self, subject: str, share: Figure, stated: Figure) -> str:
        own, whole = share.inputs
        name, implies = self.ours.name(subject), f"{self.firm}'s share implies at least"
        if share.value > stated.high > 0:
            missing = amount(own.value / stated.high * 100 - whole.value)
            covered = amount(stated.high / share.value * 100, "percent", 2)
            return (
                f"{implies} {missing} more of others' switches, so we cover at most {covered} of that "
                f"market. That measures the sellers we miss, unless we overstate {name}."
            )
        if share.value < stated.low < 100:
            missing = amount((whole.value - own.value) * stated.low / (100 - stated.low) - own.value)
            cause = "the sellers we miss, or in " if subject in self.ours.fabrics else ""
            return f"{implies} {missing} more for {name}. The gap lies in {cause}our assumed shares."
        return "The assumed shares, or the sellers covered, differ from the firm's."

    def growth(self) -> Iterator[Check]:
        for measure, since in (("growth_yoy", "on the year"), ("growth_qoq", "on the quarter")):
            for subject, stated in self._stated(measure).items():
                if growth := self.ours.growth(subject, self.span, measure):
                    finding = (
                        f"Our switches for {self.ours.name(subject)} in {self.span.label()} grow {since} by "
                        f"{ranged(*growth.interval, 'percent')}; {self.firm} says {growth_words(stated)}."
                    )
                    implication = "A share is off in one period, or the sellers we miss grew at another pace."
                    fits = growth.interval, stated.low, stated.high
                    yield self._check("switch_growth", [subject, measure], growth, fits, finding, implication)

    def ranks(self) -> Iterator[Check]:
        ranks = self._stated("rank")
        order = [(a, b) for a, b in permutations(ranks, 2) if ranks[a].high < ranks[b].low]
        for leader in (subject for subject, rank in ranks.items() if rank.high == 1):
            order += [(leader, peer) for peer in self.ours.peers(leader, self.span) if peer not in ranks]
        sales = {subject: self.ours.sales(subject, self.span) for pair in order for subject in pair}
        for upper, lower in order:
            # Neighbours in the order suffice: the other pairs follow from them.
            between = any(
                sales[s] and (upper, s) in order and (s, lower) in order for s in ranks if s in sales
            )
            first, second = sales[upper], sales[lower]
            if first and second and not between and lower in self.ours.peers(upper, self.span):
                yield self._rank(upper, lower, first, second)

    def _rank(self, upper: str, lower: str, first: Figure, second: Figure) -> Check:
        high, low, period = self.ours.name(upper), self.ours.name(lower), self.span.label()
        lead = first.interval.minus(second.interval)
        figure_id, label = f"{first.figure_id}.over.{lower}", f"{first.label}, less {low}'s"
        figure = combine(figure_id, label, lead, USD, "estimated", "the first − the second", [first, second])
        finding = (
            f"{self.firm} ranks {high} above {low} in {period}. Our switches are {ranged(*first.interval)} "
            f"for {high} and {ranged(*second.interval)} for {low}."
        )
        implication = (
            f"For that order, {high}'s must be {amount(-lead.value)} higher, or {low}'s as much lower."
        )
        return self._check(
            "switch_rank", [upper, "above", lower], figure, (lead, 0, None), finding, implication
        )

    def ceilings(self) -> Iterator[Check]:
        revenue = {
            subject: stated for subject, stated in self._stated("revenue").items() if stated.unit == USD
        }
        limits = {subject: (stated.high, str(stated.words)) for subject, stated in revenue.items()}
        if whole := revenue.get(TOTAL):
            for subject, share in self._stated("share").items():
                limits.setdefault(subject, (whole.high * share.high / 100, f"{share.words} of {whole.words}"))
        for subject, (ceiling, words) in limits.items():
            if sales := self.ours.sales(subject, self.span):
                finding = (
                    f"{sales.label}: {ranged(*sales.interval)}. {self.firm}'s figure in the wider market "
                    f"“{self.ours.catalog.label(self.market)}” is {words}."
                )
                implication = (
                    "A part cannot exceed its whole: the line's share or its switch_pct is too high."
                )
                fits = sales.interval, None, ceiling
                yield self._check("switch_ceiling", [subject], sales, fits, finding, implication)
