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


def past_error(ratios: Sequence[float]) -> float | None:
    """The furthest that a recent quarter fell from the usual beat, as a fraction."""
    if len(ratios) < FEWEST_GUIDES:
        return None
    return max(abs(ratio / usual_beat(ratios) - 1) for ratio in ratios[-GUIDES_USED:])


def widened(mid: float, error: float, quarters_ahead: int) -> Interval:
    factor = (1 + error) ** quarters_ahead
    return Interval(mid, *sorted((mid / factor, mid * factor)))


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


def quarterly_rate(yearly_pct: float) -> float:
    return float((1 + yearly_pct / 100) ** 0.25 - 1)


def phased_share(latest: float, assumed: float, quarters: int) -> float:
    return latest + (assumed - latest) * min(quarters / PHASE_IN_QUARTERS, 1.0)


def trend(last: float, year_before_last: float) -> float:
    """The last quarter, grown at the average rate of the year up to it."""
    return float(last * (last / year_before_last) ** 0.25)
