"""Whether two filed numbers are on one basis, judged by what the filings restated and when.

A spin-off or a re-cut line changes earlier periods only as later filings repeat them. So the newest
number for a year and the newest for its first nine months need not describe the same company.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

# A smaller recast is a tidying of the accounts: too small to spoil a subtraction, or to break a series.
_MATTERS_TO_A_SUBTRACTION = 0.005
_MATTERS_TO_A_SERIES = 0.02
# One event moves a year and its first nine months by nearly the same share. Two events do not.
_SAME_EVENT = 0.03


class Vintage(NamedTuple):
    """One value of one period. Filings are numbered in the order in which they were filed."""

    first_seen: int
    last_seen: int
    replaced: int | None
    """The last filing with the value that this one restated; None for a period's first value."""
    recast: float
    """This value ÷ the one that it restated. For a first value, how its filing recast the year before."""
    line: str | None
    """The XBRL member, for a line of revenue. A member that was only renamed keeps its first name."""
    unsafe_after: int | None = None
    """The first filing after `last_seen` that may be on a new basis, judging by all of the line's periods."""


def possible_recasts(periods: Iterable[Sequence[Vintage]]) -> list[int]:
    """The filings with which a new basis may have begun, given each period's values in order.

    A restatement says only that the basis changed between two filings. Overlapping ones are taken for one
    event, and any period that was repeated unchanged rules out the filings that it spans.
    """
    windows = []
    unchanged: set[int] = set()
    for vintage in (vintage for values in periods for vintage in values):
        unchanged.update(range(vintage.first_seen + 1, vintage.last_seen + 1))
        if vintage.replaced is not None and abs(vintage.recast - 1) > _MATTERS_TO_A_SERIES:
            windows.append((vintage.first_seen, vintage.replaced))
    events: list[set[int]] = []
    for last, before in sorted(windows):
        window = set(range(before + 1, last + 1))
        if events and events[-1] & window:
            events[-1] &= window
        else:
            events.append(window)
    return sorted(set().union(*events) - unchanged)


def _in_order(one: Vintage, other: Vintage) -> tuple[Vintage, Vintage]:
    return (one, other) if one.first_seen <= other.first_seen else (other, one)


def _alike(one: Vintage, other: Vintage, threshold: float, same_event: float) -> bool:
    earlier, later = _in_order(one, other)
    if earlier.line != later.line:
        return False
    if later.first_seen <= earlier.last_seen or abs(later.recast - 1) <= threshold:
        return True
    if later.replaced is not None and later.replaced >= earlier.last_seen:
        return False
    return abs(earlier.recast - 1) > threshold / 2 and abs(earlier.recast - later.recast) <= same_event


def can_subtract(whole: Vintage, part: Vintage) -> bool:
    earlier, later = _in_order(whole, part)
    if earlier.unsafe_after is not None and earlier.unsafe_after <= later.first_seen:
        return False
    if later.replaced is not None and later.first_seen > earlier.last_seen:
        # However small this restatement, the pair from before it is still there to be used.
        return _alike(whole, part, 0, _SAME_EVENT)
    return _alike(whole, part, _MATTERS_TO_A_SUBTRACTION, _SAME_EVENT)


def continues(one: Vintage, other: Vintage) -> bool:
    """For two periods of one line."""
    return _alike(one, other, _MATTERS_TO_A_SERIES, same_event=1)


def on_one_footing(one: Vintage, other: Vintage) -> bool:
    """For two lines of one period."""
    earlier, later = _in_order(one, other)
    restated = later.replaced is not None and abs(later.recast - 1) > _MATTERS_TO_A_SERIES
    return not restated or later.first_seen <= earlier.last_seen or earlier.replaced is not None
