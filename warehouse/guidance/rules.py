"""The arithmetic of the four rules, on plain numbers."""

from collections.abc import Sequence
from statistics import median
from typing import Literal

from warehouse.figures.figure import Interval

Method = Literal["guided_quarter", "guided_year", "share_of_parent", "driver"]
METHODS: dict[Method, str] = {
    "guided_quarter": "the quarter's guidance",
    "guided_year": "the year's guidance",
    "share_of_parent": "share of its parent",
    "driver": "growth beyond guidance",
}
GUIDES_USED = 6
FEWEST_GUIDES = 2
PHASE_IN_QUARTERS = 4


def usual_beat(ratios: Sequence[float]) -> float:
    """From actual ÷ guidance in each guided quarter, oldest first."""
    return median(ratios[-GUIDES_USED:]) if len(ratios) >= FEWEST_GUIDES else 1.0


def past_errors(ratios: Sequence[float]) -> tuple[float, float] | None:
    """The furthest that a recent quarter fell below the usual beat and rose above it, as fractions."""
    if len(ratios) < FEWEST_GUIDES:
        return None
    recent, usual = ratios[-GUIDES_USED:], usual_beat(ratios)
    return usual / min(recent) - 1, max(recent) / usual - 1


def widened(mid: float, errors: Sequence[float], quarters_ahead: int, most_again: float) -> Interval:
    """Each side by its own error. A shock is not taken to recur: later quarters add `most_again` at most."""
    down, up = ((1 + error) * (1 + min(error, most_again)) ** (quarters_ahead - 1) for error in errors)
    return Interval(mid, *sorted((mid / down, mid * up)))


def grown(start: float, rate: float, quarters: int, length: float = 1.0) -> float:
    """`rate` is a fraction a quarter, and `length` the quarter's weeks over those of the start."""
    return start * length * (1 + rate) ** quarters


def rate_to_meet(total: float, start: float, steps: Sequence[tuple[int, float]]) -> float:
    """The one quarterly rate at which some quarters add up to a total. Each step is as `grown` takes it."""
    low, high = -1.0, max(total / start, 1.0) * 2
    for _ in range(80):
        rate = (low + high) / 2
        if sum(grown(start, rate, *step) for step in steps) < total:
            low = rate
        else:
            high = rate
    return rate


def parts_of_year(rate: float, weeks: Sequence[int]) -> list[float]:
    """Each quarter's part of a year that grows at one rate throughout."""
    sizes = [grown(1, rate, number, length) for number, length in enumerate(weeks)]
    return [size / sum(sizes) for size in sizes]


def quarterly_rate(yearly_pct: float) -> float:
    return float((1 + yearly_pct / 100) ** 0.25 - 1)


def phased_share(latest: float, assumed: float, quarters: int) -> float:
    return latest + (assumed - latest) * min(quarters / PHASE_IN_QUARTERS, 1.0)


def trend(last: float, year_before_last: float) -> float:
    """The last quarter, grown at the average rate of the year up to it."""
    return float(last * (last / year_before_last) ** 0.25)
