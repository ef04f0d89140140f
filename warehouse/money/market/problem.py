"""The reconciliation as plain numbers, in billions of dollars. Its results are reused on these alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from warehouse.records.frozen import frozen

BILLION = 1e9
TOLERANCE = 1e-6
"""A thousand dollars."""
Hold = Literal["free", "typed", "fixed"]
"""Only a free unknown moves. A typed one is the user's edit, and a fixed one was printed or has no range."""


@frozen()
class Sum:
    """Σ weight × unknown + a constant."""

    terms: tuple[tuple[int, float], ...] = ()
    constant: float = 0.0

    def __add__(self, other: "Sum") -> "Sum":
        return sum_of((self, other))

    def __sub__(self, other: "Sum") -> "Sum":
        return self + other * -1

    def __mul__(self, factor: float) -> "Sum":
        return Sum(tuple((index, weight * factor) for index, weight in self.terms), self.constant * factor)

    def at(self, values: Sequence[float]) -> float:
        return self.constant + sum(weight * values[index] for index, weight in self.terms)


Ratio = tuple[Sum, Sum]
"""A part and its whole."""
Ends = tuple[float, float]


def sum_of(parts: Iterable[Sum]) -> Sum:
    weights: dict[int, float] = defaultdict(float)
    constant = 0.0
    for part in parts:
        constant += part.constant
        for index, weight in part.terms:
            weights[index] += weight
    return Sum(tuple(sorted(term for term in weights.items() if term[1])), constant)


class Unknown(NamedTuple):
    """One series in one quarter. `part` is assumed to be between `low` and `high` of `whole`."""

    series: int
    quarter: int
    start: float
    part: Sum
    whole: Sum
    mid: float
    low: float
    high: float
    hold: Hold


class Row(NamedTuple):
    """A sum that is at least zero, or just zero. A `wish` is only drawn toward zero, as one more miss."""

    amount: Sum
    statements: tuple[int, ...] = ()
    """It applies while all of these stand. Statements are numbered from the strongest."""
    kind: Literal["floor", "equal", "wish"] = "floor"

    def holds(self, values: Sequence[float]) -> bool:
        value = self.amount.at(values)
        return self.kind == "wish" or (abs(value) if self.kind == "equal" else -value) <= TOLERANCE


class Problem(NamedTuple):
    unknowns: tuple[Unknown, ...]
    rows: tuple[Row, ...]
    statements: int


class Conflict(NamedTuple):
    others: list[int]
    """The stronger statements with which one cannot hold."""
    is_from_edit: bool
    """Whether it could, if the user's edits were free to move."""


class Solution(NamedTuple):
    values: list[float]
    set_aside: dict[int, Conflict]
    pulls: dict[int, list[float]]
    """How far each statement that binds has moved each unknown."""


class Spread(NamedTuple):
    low: float
    high: float
    likely_low: float
    likely_high: float
