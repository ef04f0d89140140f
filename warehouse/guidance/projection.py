"""One line carried forward, each quarter by the first rule that applies. Quarters here are fiscal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from warehouse.figures.figure import Figure, Interval, combine
from warehouse.figures.wording import amount
from warehouse.guidance import rules
from warehouse.guidance.guides import Guidance, Guide, Lookup, figures_in, is_later
from warehouse.guidance.settings import OutlookSettings
from warehouse.records.periods import Span, last_day
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import SettledVendor

LONGEST_WAIT = 4
"""In quarters. A line that is silent for longer has ended."""
_LEAST_FALL = -0.005
_STEEPEST_OLD_FALL = -0.2
"""A quarter. Guidance from before the latest results that asks for more has been left behind by them."""


class AssumedShare(NamedTuple):
    """An allocation: a line as a percentage of a base, over some calendar quarters."""

    line: str
    base: str
    span: Span
    figure: Figure


class Projection(NamedTuple):
    """The figure's low, value and high are the three scenarios. The rest are the terms of its rule."""

    method: rules.Method
    figure: Figure
    factor: float
    """The usual beat, the share of the parent, or the rate of growth a quarter."""
    guide: Guide | None = None
    parent: str | None = None
    start: int | None = None
    """The quarter from which it grows, or whose share it keeps."""
    length: float = 1.0
    """Its weeks over those of `start`."""
    assumed: Figure | None = None
    """The allocation that is phased in, or the year's growth driver."""
    is_stale: bool = False
    followed: float | None = None
    """The target that it follows, over that of the year before."""


class OldGuide(NamedTuple):
    metric: str
    year: Span


class Subject(NamedTuple):
    metric: str
    history: Mapping[int, Figure]
    parent: str | None
    shares: Sequence[AssumedShare]
    follows: str | None = None
    """A metric whose yearly targets set its growth."""
    growth: Callable[[int], Figure | None] | None = None
    """A calendar year's growth in percent, for a line that runs past guidance."""


@dataclass
class Walk:
    naming: Naming
    settled: SettledVendor
    settings: OutlookSettings
    guidance: Guidance
    subject: Subject
    others: Lookup
    """The vendor's other lines, reported or projected."""
    path: dict[int, Projection] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    overtaken: dict[str, OldGuide] = field(default_factory=dict)
    """The warnings on guidance that is older than the latest results, and still sets the path."""
    _planned: dict[int, Projection] = field(default_factory=dict)

    def run(self, quarters: Iterable[int]) -> None:
        for quarter in quarters:
            if found := (
                self._guided_quarter(quarter)
                or self._guided_year(quarter)
                or self._followed(quarter)
                or self._share_of_parent(quarter)
                or self._driver(quarter)
            ):
                self.path[quarter] = found

    def _own(self, quarter: int) -> Figure | None:
        return self.path[quarter].figure if quarter in self.path else self.subject.history.get(quarter)

    def _lookup(self, metric: str, quarter: int) -> Figure | None:
        return self._own(quarter) if metric == self.subject.metric else self.others(metric, quarter)

    def _latest(self, before: int) -> tuple[int, Figure] | None:
        quarters = range(before - 1, before - 2 - LONGEST_WAIT, -1)
        return next(((quarter, figure) for quarter in quarters if (figure := self._own(quarter))), None)

    def _length(self, quarter: int, start: int) -> float:
        return self.settled.calendar.weeks(quarter) / self.settled.calendar.weeks(start)

    def _widened(self, mid: float, quarter: int) -> Interval:
        untried = self.settings.untried_error
        past = rules.past_errors([item.ratio for item in self.guidance.past(self.subject.metric)])
        errors = [max(error, self.settings.least_error) for error in past or (untried, untried)]
        return rules.widened(mid, errors, quarter - max(self.subject.history, default=quarter - 1), untried)

    def _warn(self, text: str, overtaken: OldGuide | None = None) -> None:
        whose = f"{self.naming.catalog.label(self.naming.vendor)}'s {self.naming.noun(self.subject.metric)}"
        if (warning := f"{whose}: {text}.") not in self.warnings:
            self.warnings.append(warning)
        if overtaken:
            self.overtaken[warning] = overtaken

    def _figure(
        self, quarter: int, interval: Interval, unit: str, formula: str, inputs: Iterable[Figure | None]
    ) -> Figure:
        metric, parent, span = self.subject.metric, self.subject.parent, Span.single(quarter)
        whole = self.others(parent, quarter) if parent else None
        if parent and whole and whole.unit == unit:
            held = Interval(*map(min, interval, scenarios_of(whole)))
            if held.value < interval.value:
                self._warn(f"its projection would pass {self.naming.noun(parent)}, and is held to that")
                formula, inputs = f"{formula}, held to {self.naming.noun(parent)}", [*inputs, whole]
            interval = held
        return combine(
            f"projected.{self.naming.figure_id(metric, span)}",
            f"{self.naming.label(self.naming.noun(metric), span)} (projected)",
            interval,
            unit,
            "projected",
            formula,
            filter(None, inputs),
        )

    def _guided_quarter(self, quarter: int) -> Projection | None:
        if not (guide := self.guidance.for_quarter(self.subject.metric, quarter, self._lookup)):
            return None
        if (latest := self._latest(quarter)) and latest[1].unit != guide.unit:
            self._warn(f"{guide.words}, is not in {latest[1].unit}, and is not used")
            return None
        beat = self.guidance.beat(self.subject.metric)
        factor = beat.value if beat else 1.0
        formula = guide.words + (f", × {factor:.4f}, its usual beat" if beat else ", as given")
        interval = self._widened(guide.value * factor, quarter)
        figure = self._figure(quarter, interval, guide.unit, formula, [*guide.inputs, beat])
        return Projection("guided_quarter", figure, factor, guide)

    def _guided_year(self, quarter: int) -> Projection | None:
        metric = self.subject.metric
        if quarter not in self._planned and (
            guide := self.guidance.for_longer(metric, quarter, self._lookup)
        ):
            self._plan(quarter, self.guidance.carried(metric, guide, self._lookup))
        return self._planned.get(quarter)

    def _plan(self, first: int, guide: Guide) -> None:
        """The rest of a guided year, at one rate."""
        done = [self._own(quarter) for quarter in range(guide.span.first, first)]
        ahead = {quarter: self._guided_quarter(quarter) for quarter in range(first, guide.span.last + 1)}
        fixed = [*filter(None, done), *(item.figure for item in ahead.values() if item)]
        latest = self._latest(first)
        if not latest or not all(done) or latest[1].unit != guide.unit or latest[1].value <= 0:
            self._warn(f"{guide.words}, is not used, for want of the quarters before it in {guide.unit}")
            return
        (start, base), left = latest, guide.value - sum(figure.value for figure in fixed)
        if left <= 0:
            self._warn(f"{guide.words}, is passed already, and is not used")
            return
        steps = {q: (q - start, self._length(q, start)) for q, guided in ahead.items() if not guided}
        rate = rules.rate_to_meet(left, base.value, list(steps.values()))
        pace = f"{amount(100 * rate, 'percent')} a quarter"
        is_fall, old = rate < _LEAST_FALL, self._overtaken(self.subject.metric, guide)
        is_stale = is_fall and not self.guidance.is_cut(self.subject.metric, guide, self._lookup)
        if is_stale and old and rate < _STEEPEST_OLD_FALL:
            self._warn(f"{guide.words}, is older than its latest results and far below them, and is not used")
            return
        if is_stale:
            self._warn(f"{guide.words}, implies a fall ({pace}), and is likely to be stale", old)
        elif guide.carried != 1:
            self._warn(f"the outlook takes {guide.words}. Enter it again if it still stands")
        elif old:
            self._warn(
                f"{guide.words}, is older than its latest results and is still met, so a beat since "
                "then flattens the path and a miss steepens it, in the years past guidance too",
                old,
            )
        formula = f"its {Span.single(start).fiscal_label} grown at {pace}, which meets {guide.words}"
        inputs = dict.fromkeys([*guide.inputs, *fixed, base])
        for quarter, step in steps.items():
            interval = self._widened(rules.grown(base.value, rate, *step), quarter)
            figure = self._figure(quarter, interval, base.unit, formula, inputs)
            self._planned[quarter] = Projection(
                "guided_year", figure, rate, guide, start=start, length=step[1], is_stale=is_stale
            )

    @cached_property
    def _last_reported(self) -> int | None:
        """A money line's history has late quarters too, which are no results."""
        reported = {span.last for _, span in self.settled.levels}
        return max(self.subject.history.keys() & reported, default=None)

    def _overtaken(self, metric: str, guide: Guide) -> OldGuide | None:
        """By the quarter's end, since a filing bears a later date than the call that gave the guidance."""
        latest, day = self._last_reported, guide.inputs[0].published_on
        if latest is None or not day or latest < guide.span.first - 1:
            return None
        is_older = last_day(day) < self.settled.calendar.expected_end(latest)
        return OldGuide(metric, guide.span) if is_older else None

    def _followed(self, quarter: int) -> Projection | None:
        """Its last fiscal year, grown as a target does, and spread over the quarters at that pace.

        The year's past quarters are our own estimates. To take them off the total would turn a good quarter
        into a worse rest of the year, and every year past guidance would grow from that.
        """
        year = Span(quarter - quarter % 4, quarter - quarter % 4 + 3)
        if not (target := self.subject.follows) or self._assumed(quarter):
            return None
        own = figures_in(self._lookup, self.subject.metric, year.shifted(-4))
        if not (own and (before := self._own(quarter - 1)) and (targets := self._targets(target, year))):
            return None
        if old := self._overtaken(target, targets[0]):
            whose = f"its {year.fiscal_label} target for {self.naming.noun(target)}"
            self._warn(f"it still follows {whose}, which is older than its latest results", old)
        growth, last_year = targets[0].value / targets[1].value, year.shifted(-4).fiscal_label
        words = (
            f"its {last_year} × {growth:.3g}, "
            f"as its target for {self.naming.noun(target)} grows in {year.fiscal_label}"
        )
        inputs = (*targets[0].inputs, *targets[1].inputs, *own)
        guide = Guide(year, growth * sum(figure.value for figure in own), own[0].unit, words, inputs)
        rate, length = rules.quarterly_rate(100 * growth - 100), self._length(quarter, quarter - 1)
        part = rules.parts_of_year(rate, [self.settled.calendar.weeks(q) for q in year.quarters])[quarter % 4]
        mid = guide.value * part
        formula = f"{words}; {amount(100 * part, 'percent')} of that falls in this quarter, at an even pace"
        if growth >= 1 and mid < before.value * length:
            # Another line's target is a looser guide, so one that grows is no reason to expect a fall.
            self._warn(f"{words}, implies a fall, so the line is held level")
            mid, formula = before.value * length, f"the quarter before, since {words}, implies a fall"
            inputs = (*inputs, before)
        figure = self._figure(
            quarter, self._widened(mid, quarter), guide.unit, formula, dict.fromkeys(inputs)
        )
        return Projection("guided_year", figure, rate, guide, length=length, followed=growth)

    def _targets(self, metric: str, year: Span) -> tuple[Guide, Guide] | None:
        """A year's, and the year before's as it stood when that was given."""

        def target(span: Span, guidance: Guidance, day: str | None) -> Guide | None:
            guide, actual = (
                guidance.for_year(metric, span, self.others),
                self.settled.levels.get((metric, span)),
            )
            if actual and not (guide and is_later(actual, day)):
                return Guide(span, actual.value, actual.unit, "", (actual,))
            return guide or self.guidance.for_year(metric, span, self.others)

        if not (now := target(year, self.guidance, None)):
            return None
        before = target(year.shifted(-4), self.guidance.when_given(now), now.inputs[0].published_on)
        return (
            (now, before) if before and min(now.value, before.value) > 0 and now.unit == before.unit else None
        )

    def _assumed(self, quarter: int) -> AssumedShare | None:
        when = self.settled.calendar.to_calendar(quarter)
        return next((share for share in self.subject.shares if when in share.span.quarters), None)

    def _is_refuted(self, share: AssumedShare) -> bool:
        """Whether the vendor's latest figure lies outside a starter allocation that covers its quarter."""
        latest = max(self.subject.history, default=None)
        if latest is None or self.settled.calendar.to_calendar(latest) not in share.span.quarters:
            return False
        own, whole = self.settled.level(share.line, latest), self.others(share.base, latest)
        if share.figure.is_edited or not (own and whole and whole.value > 0 and own.unit == whole.unit):
            return False
        if share.figure.low <= (pct := 100 * own.value / whole.value) <= share.figure.high:
            return False
        self._warn(
            f"it was {amount(pct, 'percent')} of {self.naming.noun(share.base)} in "
            f"{Span.single(latest).fiscal_label}, outside the assumed {share.figure.low:g}% to "
            f"{share.figure.high:g}%, and keeps that share. Edit the assumption, which still fills in "
            "any quarter that is not reported"
        )
        return True

    def _share_of_parent(self, quarter: int) -> Projection | None:
        assumed = self._assumed(quarter)
        parent = assumed.base if assumed else self.subject.parent
        target = assumed.figure if assumed and not self._is_refuted(assumed) else None
        if not parent or not (whole := self.others(parent, quarter)) or not (latest := self._latest(quarter)):
            return None
        start, before = latest[0], self.path.get(latest[0])
        if before and before.start is not None and (before.parent, before.assumed) == (parent, target):
            start = before.start
        own, then = self._own(start), self.others(parent, start)
        if not (own and then and then.value > 0 and own.unit == then.unit == whole.unit):
            return None
        share, since = own.value / then.value, Span.single(start).fiscal_label
        how = f"its share in {since}"
        if target:
            share = rules.phased_share(share, target.value / 100, quarter - start)
            how = f"the assumed share, phased in over four quarters from {how}"
        formula = f"{self.naming.noun(parent)} × {amount(100 * share, 'percent')}, {how}"
        interval = scenarios_of(whole).times(Interval.point(share))
        figure = self._figure(quarter, interval, whole.unit, formula, [whole, own, then, target])
        return Projection("share_of_parent", figure, share, parent=parent, start=start, assumed=target)

    def _driver(self, quarter: int) -> Projection | None:
        year = self.settled.calendar.to_calendar(quarter) // 4
        growth = self.subject.growth(year) if self.subject.growth else None
        if not growth or not (before := self._own(quarter - 1)):
            return None
        length = self._length(quarter, quarter - 1)
        rates = [rules.quarterly_rate(end) for end in growth.interval]
        ends = zip(scenarios_of(before), rates, strict=True)
        interval = Interval(*(rules.grown(start, rate, 1, length) for start, rate in ends))
        formula = f"the quarter before, grown at {growth.value:g}% a year"
        formula += ", and taken at its length in weeks" if length != 1 else ""
        figure = self._figure(quarter, interval, before.unit, formula, [before, growth])
        return Projection("driver", figure, rates[0], start=quarter - 1, length=length, assumed=growth)


def scenarios_of(figure: Figure) -> Interval:
    """What has happened is the same in every scenario."""
    return figure.interval if figure.status == "projected" else Interval.point(figure.value)
