"""The linear program as plain numbers, which is also what its cache is keyed on."""

from typing import NamedTuple


class Inequality(NamedTuple):
    """Σ coefficient × variable ≥ bound."""

    terms: tuple[tuple[int, float], ...]
    bound: float
    statement: int | None
    """The statement that it comes from, the weakest being 0. None for an identity, which always holds."""
    is_upper: bool = False
    """Whether it is the statement's high end."""


class Problem(NamedTuple):
    floors: tuple[float, ...]
    """Each variable's least value: zero, or minus infinity for a line that can be negative."""
    rows: tuple[Inequality, ...]


class End(NamedTuple):
    value: float | None
    """None where nothing holds it."""
    rows: list[int]
    """The rows that hold it there."""


class Conflict(NamedTuple):
    statements: list[int]
    """Weakest first."""
    variables: list[int]
    """Those whose bounds are given without the weakest."""
    is_smallest: bool
    """False where the search for a smaller set was cut short."""


class Solution(NamedTuple):
    lows: list[End]
    highs: list[End]
    conflicts: list[Conflict]
    swept: list[Conflict]
    """Statements that were all left out at once, where conflicts were too many to name one by one."""
