"""Which way a figure moved, as far as its range can tell, and the figure as a sentence gives it."""

from typing import Literal

from warehouse.figures.figure import Figure, Interval
from warehouse.figures.wording import ranged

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


def in_words(figure: Figure) -> str:
    """A statement as it was made, where that says more than its range does; anything else with its range."""
    text = ranged(*figure.interval, figure.unit)
    is_plain_money = figure.unit.isupper() and not figure.hedged and "(" not in text
    return figure.words if figure.words and figure.evidence != "filed" and not is_plain_money else text
