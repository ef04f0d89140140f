"""A figure: a value, its range, and the tree of inputs down to the sources."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Literal, NamedTuple, get_args

from warehouse.records.fields import Evidence
from warehouse.records.frozen import frozen

Status = Literal["reported", "derived", "bridged", "estimated", "projected"]
STATUSES: tuple[Status, ...] = get_args(Status)
EVIDENCE_GRADES: tuple[Evidence, ...] = get_args(Evidence)


class Interval(NamedTuple):
    """A value between hard bounds. Its arithmetic takes the inputs to be independent."""

    value: float
    low: float
    high: float

    @classmethod
    def point(cls, value: float) -> "Interval":
        return cls(value, value, value)

    @property
    def width(self) -> float:
        return self.high - self.low

    def plus(self, other: "Interval") -> "Interval":
        return Interval(self.value + other.value, self.low + other.low, self.high + other.high)

    def minus(self, other: "Interval") -> "Interval":
        return Interval(self.value - other.value, self.low - other.high, self.high - other.low)

    def times(self, other: "Interval") -> "Interval":
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(self.value * other.value, min(corners), max(corners))

    def over(self, other: "Interval") -> "Interval | None":
        """None unless the divisor is certainly positive."""
        if other.low <= 0:
            return None
        corners = [a / b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(self.value / other.value, min(corners), max(corners))

    def scaled(self, factor: float, offset: float = 0) -> "Interval":
        """× a positive factor, + an offset."""
        return Interval(self.value * factor + offset, self.low * factor + offset, self.high * factor + offset)

    def nearly_equals(self, other: "Interval") -> bool:
        """For a sum and its total: filers force their tables to add up, so 0.1% is no disagreement."""
        return self.overlaps(other) or abs(self.value - other.value) <= 0.001 * abs(self.value)

    def overlaps(self, other: "Interval") -> bool:
        slack = 1e-9 * max(abs(self.value), abs(other.value))
        return self.low <= other.high + slack and other.low <= self.high + slack


def added(intervals: Iterable[Interval]) -> Interval:
    return reduce(Interval.plus, intervals, Interval.point(0.0))


@frozen(eq=False)
class Figure:
    figure_id: str
    """Stable from build to build: a place (`nvidia.revenue.FY2027Q1`), or a hash for a statement."""
    label: str
    interval: Interval
    unit: str
    """A currency code, or percent, multiple, quarters, days, rank or ports."""
    status: Status
    evidence: Evidence | None
    """None only where there is nothing but an assumption."""
    formula: str
    inputs: tuple["Figure", ...] = ()
    words: str | None = None
    """A statement as it was made: "more than $21B"."""
    source: str | None = None
    source_url: str | None = None
    published_on: str | None = None
    note: str | None = None
    hedged: bool = False
    """Whether it rests on words such as "about" or "more than"."""
    quote: str | None = None
    """The source's own sentence. `words` and `note` are ours."""
    is_edited: bool = False
    """Whether it rests on an assumption that the user set."""
    likely_low: float | None = None
    likely_high: float | None = None
    """The 10th and 90th percentiles, for a figure of the reconciled market."""

    @property
    def value(self) -> float:
        return self.interval.value

    @property
    def low(self) -> float:
        return self.interval.low

    @property
    def high(self) -> float:
        return self.interval.high


def weakest_status(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=STATUSES.index)


def weakest_evidence(grades: Iterable[Evidence | None]) -> Evidence | None:
    return max(filter(None, grades), key=EVIDENCE_GRADES.index, default=None)


def combine(
    figure_id: str,
    label: str,
    interval: Interval,
    unit: str,
    status: Status,
    formula: str,
    inputs: Iterable[Figure],
    note: str | None = None,
) -> Figure:
    """A result, with the weakest status and evidence among its inputs, and the newest input's source."""
    inputs = tuple(inputs)
    newest = max([item for item in inputs if item.source], key=_recency, default=None)
    return Figure(
        figure_id,
        label,
        interval,
        unit,
        weakest_status([status, *[item.status for item in inputs]]),
        weakest_evidence([item.evidence for item in inputs]),
        formula,
        inputs,
        source=newest.source if newest else None,
        source_url=newest.source_url if newest else None,
        published_on=newest.published_on if newest else None,
        note=note,
        hedged=any(item.hedged for item in inputs),
        is_edited=any(item.is_edited for item in inputs),
    )


def _recency(figure: Figure) -> tuple[bool, str]:
    # A document comes before an assumption, and one with no date may be the newest of all.
    return figure.evidence is not None, figure.published_on or "9999"


def walk(roots: Iterable[Figure]) -> Iterator[Figure]:
    """Each figure in these trees, once."""
    seen: set[int] = set()
    pending = list(roots)
    while pending:
        figure = pending.pop()
        if id(figure) not in seen:
            seen.add(id(figure))
            pending.extend(figure.inputs)
            yield figure
