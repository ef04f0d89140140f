"""One vendor's guidance as amounts, and its record against what followed."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from warehouse.figures.figure import Figure, Interval, combine
from warehouse.figures.prose import percent_words
from warehouse.guidance.rules import FEWEST_GUIDES, GUIDES_USED, usual_beat
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import SettledVendor, Statement
from warehouse.settle.vendors.winners import current_guidance

Lookup = Callable[[str, int], Figure | None]
"""A metric's figure in a fiscal quarter."""


class Guide(NamedTuple):
    """Guidance as an amount, whether it was given as a level, a growth rate, a change or a share."""

    span: Span
    value: float
    unit: str
    words: str
    inputs: tuple[Figure, ...]
    """The statement first, then the figures that it is measured from."""
    carried: float = 1.0
    """The multiple of the stated amount that `value` is, for a revision of the year before it."""


class PastGuide(NamedTuple):
    guide: Guide
    actual: Figure

    @property
    def ratio(self) -> float:
        return self.actual.value / self.guide.value


class Guidance:
    def __init__(self, naming: Naming, settled: SettledVendor) -> None:
        self._naming, self._settled = naming, settled
        self._past: dict[str, list[PastGuide]] = {}

    @cached_property
    def statements(self) -> dict[str, list[Statement]]:
        """By metric, the current guidance on flows: the newest first, and of one day's, the level."""
        metrics = self._naming.catalog.metrics
        current = [
            item
            for key, item in current_guidance(self._settled).items()
            if key.measure != "run_rate" and metrics[key.metric].kind == "flow"
        ]
        current.sort(key=lambda item: (item.figure.published_on or "", item.key.measure == "level"))
        return dict(grouped(reversed(current), lambda item: item.key.metric))

    def for_quarter(self, metric: str, quarter: int, lookup: Lookup) -> Guide | None:
        own = (item for item in self.statements.get(metric, ()) if item.key.span == (quarter, quarter))
        return next(filter(None, (as_amount(item, lookup) for item in own)), None)

    def for_longer(self, metric: str, quarter: int, lookup: Lookup) -> Guide | None:
        """For a year, or any other run of quarters, that holds this one."""
        own = self.statements.get(metric, ())
        around = (item for item in own if item.key.span.length > 1 and quarter in item.key.span.quarters)
        return next(filter(None, (as_amount(item, lookup) for item in around)), None)

    def for_year(self, metric: str, year: Span, lookup: Lookup) -> Guide | None:
        guide = self.for_longer(metric, year.last, lookup)
        return guide if guide and guide.span == year else None

    def when_given(self, guide: Guide) -> "Guidance":
        """As it stood on the day of that guide. One with no date is taken as today's."""
        if not (day := guide.inputs[0].published_on):
            return self
        return self._without(lambda figure: is_later(figure, day))

    def _without(self, is_left_out: Callable[[Figure], bool]) -> "Guidance":
        return Guidance(self._naming, self._settled.with_guidance(lambda item: not is_left_out(item.figure)))

    def is_cut(self, metric: str, guide: Guide, lookup: Lookup) -> bool:
        """Whether it is lower than the guidance that it replaced."""
        old = self._without(lambda figure: figure is guide.inputs[0]).for_year(metric, guide.span, lookup)
        return bool(old and old.unit == guide.unit and old.value > guide.value)

    def carried(self, metric: str, guide: Guide, lookup: Lookup) -> Guide:
        """An amount keeps the growth that it was guided to, if the year before it has been revised since."""
        year, then = guide.span.shifted(-4), self.when_given(guide)
        old, new = then.for_year(metric, year, lookup), self.for_year(metric, year, lookup)
        if guide.inputs[1:] or guide.span.length != 4 or not (old and new):
            return guide
        old, new = then.carried(metric, old, lookup), self.carried(metric, new, lookup)
        if old.unit != new.unit or old.value == new.value or min(old.value, new.value) <= 0:
            return guide
        factor = new.value / old.value
        how = f"{'raised' if factor > 1 else 'cut'} by {percent_words(100 * factor - 100)}"
        words = f"{guide.words}, {how} as that for {year.fiscal_label} has been since"
        inputs = (*guide.inputs, *new.inputs, *old.inputs)
        return Guide(guide.span, guide.value * factor, guide.unit, words, inputs, factor)

    def past(self, metric: str) -> list[PastGuide]:
        """Each guided quarter that has its actual, oldest first."""
        if metric not in self._past:
            self._past[metric] = []
            for quarter in sorted({item.key.span.last for item in self.statements.get(metric, ())}):
                guide = self.for_quarter(metric, quarter, self._settled.level)
                actual = self._settled.level(metric, quarter)
                if guide and actual and guide.unit == actual.unit and min(guide.value, actual.value) > 0:
                    self._past[metric].append(PastGuide(guide, actual))
        return self._past[metric]

    def beat(self, metric: str) -> Figure | None:
        """Actual ÷ guidance, as it usually is. None with too short a record."""
        recent = self.past(metric)[-GUIDES_USED:]
        if len(recent) < FEWEST_GUIDES:
            return None
        ratios, naming, last = [item.ratio for item in recent], self._naming, recent[-1].guide.span
        return combine(
            f"beat.{naming.figure_id(metric, last)}",
            f"{naming.label(f'{naming.noun(metric)} over its guidance', last)} and before",
            Interval(usual_beat(ratios), min(ratios), max(ratios)),
            "multiple",
            "derived",
            f"the median of actual ÷ guidance over its last {len(recent)} guided quarters",
            [figure for item in recent for figure in (item.actual, item.guide.inputs[0])],
        )


def is_later(figure: Figure, day: str | None) -> bool:
    """Whether it is known to have been published after a day, or a month."""
    return bool(day and figure.published_on and figure.published_on[: len(day)] > day)


def as_amount(statement: Statement, lookup: Lookup) -> Guide | None:
    """None where the figures that it is measured from are not all there."""
    (metric, measure, of, span), stated = statement.key, statement.figure
    words = f"its guidance for {span.fiscal_label}, {stated.words}"
    if measure == "level":
        return Guide(span, stated.value, stated.unit, words, (stated,))
    base = figures_in(lookup, of or metric, span if of else span.base_of(measure))
    if not base:
        return None
    total, unit = sum(figure.value for figure in base), base[0].unit
    if measure.startswith("change"):
        if stated.unit != unit:
            return None
        value = total + stated.value
    else:
        value = total * (stated.value / 100 + (not of))
    words += " of its whole" if of else f" on {span.base_of(measure).fiscal_label}"
    return Guide(span, value, unit, words, (stated, *base))


def figures_in(lookup: Lookup, metric: str, span: Span) -> list[Figure] | None:
    """One for each quarter, all in one currency."""
    found = [figure for quarter in span.quarters if (figure := lookup(metric, quarter))]
    return found if len(found) == span.length and len({figure.unit for figure in found}) == 1 else None
