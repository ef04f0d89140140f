"""Which way a figure moved, as far as its range can tell."""

from typing import Literal

from warehouse.figures.figure import Figure, Interval

Movement = Literal["rose", "fell", "unchanged", "unclear"]


def sign_of(change: Interval) -> Movement:
    """A change whose range spans zero has no known direction, whatever its midpoint."""
    if change.low > 0:
        return "rose"
    if change.high < 0:
        return "fell"
    return "unclear" if change.value else "unchanged"


def movement(before: Figure, after: Figure) -> Movement:
    found = sign_of(after.interval.minus(before.interval))
    # "More than two-thirds", said twice, does not show that nothing moved.
    return "unclear" if found == "unchanged" and (before.hedged or after.hedged) else found
