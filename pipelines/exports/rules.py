"""The outlook's four rules as formulas. Which rule a quarter takes is the build's choice.

Quarters are calendar ones, and amounts are millions of the seller's own currency.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pipelines.exports.drivers import DriverCells
from pipelines.exports.grid import Grid
from pipelines.exports.seller_layout import Block
from pipelines.exports.sheets import Input
from pipelines.exports.terms import MILLION, Term, added, greatest, if_positive, power, quotient, term
from warehouse.guidance.guides import Guide
from warehouse.guidance.projection import Projection
from warehouse.guidance.projector import Projector
from warehouse.guidance.rules import PHASE_IN_QUARTERS

_NEWTON_STEPS = 6


@dataclass
class Rules:
    """For one metric of one seller. A rule gives None if a quarter that it needs has no cell."""

    grid: Grid
    workings: Grid
    drivers: DriverCells
    projector: Projector
    block: Block
    path: Mapping[int, Projection]
    own: Callable[[int], Term | None]
    parent: Callable[[str, int], Term | None]
    parent_then: Callable[[str, int], Term | None]
    """The base of which the metric was a share in some quarter."""
    assumed_pct: Callable[[int], Term]

    def __post_init__(self) -> None:
        self._calendar = self.projector.settled.calendar

    def formula(self, quarter: int) -> Term | None:
        if self.path[quarter].followed:
            return self._followed(quarter, self.path[quarter])
        rule = {
            "guided_quarter": self._guided_quarter,
            "guided_year": self._guided_year,
            "share_of_parent": self._share_of_parent,
            "driver": self._driver,
        }[self.path[quarter].method]
        return rule(quarter, self.path[quarter])

    def _put(self, part: str, quarter: int, number: Term | Input) -> Term:
        return self.grid.put((self.block, part), quarter, number)

    def _start(self, projection: Projection) -> int:
        assert projection.start is not None
        return self._calendar.to_calendar(projection.start)

    def _guided_quarter(self, quarter: int, projection: Projection) -> Term:
        assert projection.guide
        guide = self._put("guide", quarter, Input(projection.guide.value / MILLION))
        return guide * self._put("beat", quarter, Input(projection.factor))

    def _guided_year(self, quarter: int, projection: Projection) -> Term | None:
        start = self._start(projection)
        planned = [own for own, other in self.path.items() if other.guide is projection.guide]
        if not (base := self.own(start)):
            return None
        if quarter == min(planned):
            rate = self._rate(quarter, projection, base)
        else:
            self.own(min(planned))
            rate = self.grid.get((self.block, "rate"), min(planned))
        if not rate:
            return None
        growth = power(term(1) + self._put("rate", quarter, rate), quarter - start)
        return _at_length(base * growth, projection.length)

    def _rate(self, first: int, projection: Projection, base: Term) -> Term | None:
        """The one rate at which the rest of a year meets its guidance, by Newton's method."""
        assert projection.guide and projection.start is not None
        calendar, start = self._calendar, self._start(projection)
        year = [calendar.to_calendar(fiscal) for fiscal in projection.guide.span.quarters]
        guided = {own for own, other in self.path.items() if other.method == "guided_quarter"}
        steps = {
            own - start: calendar.weeks(calendar.to_fiscal(own)) / calendar.weeks(projection.start)
            for own in year
            if own >= first and own not in guided
        }
        fixed = [self.own(own) for own in year if own - start not in steps]
        if not all(fixed):
            return None
        guide = self._year_guide(year[-1], projection.guide)

        def work(step: str, number: Term) -> Term:
            key, title = (self.grid.name, self.block, step), self.grid.rows[self.block, "amount"].label
            self.workings.add(key, f"{self.grid.title}, {title}: {step}", "detail", "0.0000")
            return self.workings.put(key, first, number)

        left = greatest(guide - added(filter(None, fixed)), 0)
        wanted, factor = (
            work("the rest of the year ÷ its start", quotient(left, base)),
            term(1 + projection.factor),
        )
        for number in range(1, _NEWTON_STEPS + 1):
            total = added(_at_length(power(factor, n), length) for n, length in steps.items())
            slope = added(power(factor, n - 1) * (n * length) for n, length in steps.items())
            factor = work(f"growth, step {number}", factor - (total - wanted) / slope)
        return factor - 1

    def _year_guide(self, last: int, guide: Guide) -> Term:
        stated = self._put("year_guide", last, Input(guide.value / guide.carried / MILLION))
        if guide.carried == 1:
            return stated
        self.grid.rows[self.block, "followed"].label = "Revised since, as the year before was"
        return stated * (term(1) + self._put("followed", last, Input(guide.carried - 1)))

    def _followed(self, quarter: int, projection: Projection) -> Term | None:
        """A line with no guidance of its own grows on its last fiscal year as another line's target does."""
        assert projection.guide and projection.followed
        fiscal = projection.guide.span.quarters
        year = [self._calendar.to_calendar(own) for own in fiscal]
        last_year, before = [self.own(own - 4) for own in year], self.own(quarter - 1)
        if not (all(last_year) and before):
            return None

        def once(part: str, number: Term | Input) -> Term:
            return self.grid.get((self.block, part), year[-1]) or self._put(part, year[-1], number)

        self.grid.rows[self.block, "year_guide"].label = "Year implied, which sets only the E quarters"
        growth = term(1) + once("followed", Input(projection.followed - 1))
        whole = once("year_guide", added(filter(None, last_year)) * growth)
        pace = term(1) + self._put("rate", quarter, power(growth, 0.25) - 1)
        sizes = [power(pace, number) * self._calendar.weeks(own) for number, own in enumerate(fiscal)]
        floor = if_positive(term(1) - growth, 0, _at_length(before, projection.length))
        return greatest(whole * sizes[year.index(quarter)] / added(sizes), floor)

    def _share_of_parent(self, quarter: int, projection: Projection) -> Term | None:
        assert projection.parent
        start, before = self._start(projection), self.path.get(quarter - 1)
        own, then = self.own(start), self.parent_then(projection.parent, start)
        if not (own and then and (whole := self.parent(projection.parent, quarter))):
            return None
        share = quotient(own, then)
        if projection.assumed:
            target, phase = self.assumed_pct(quarter) / 100, (quarter - start) / PHASE_IN_QUARTERS
            share = target if phase >= 1 else share + (target - share) * phase
        elif before and (before.method, before.start) == (projection.method, projection.start):
            # So that a share typed in one quarter holds in the later ones.
            self.own(quarter - 1)
            share = self.grid.get((self.block, "share"), quarter - 1) or share
        return whole * self.grid.invite((self.block, "share"), quarter, share)

    def _driver(self, quarter: int, projection: Projection) -> Term | None:
        before, pct = self.own(quarter - 1), self.drivers.pct("growth_beyond_guidance", quarter // 4)
        if not (before and pct):
            return None
        return _at_length(before * power(term(1) + pct / 100, 0.25), projection.length)


def _at_length(amount: Term, length: float) -> Term:
    return amount if length == 1 else amount * length
