"""When a later or stronger statement of one figure takes an earlier one's place."""

from collections.abc import Sequence
from math import isclose

from warehouse.figures.figure import Figure, weakest_evidence
from warehouse.records.entered import MarketFigure, VendorFigure
from warehouse.records.provenance import Sourced


def only_rounds(new: Figure, old: Figure) -> bool:
    """Whether `new` agrees with `old`, and says less."""
    is_wider = new.interval.width > old.interval.width * 1.01
    return new.unit == old.unit and is_wider and new.low <= old.value <= new.high


def is_better_evidenced(one: Figure, other: Figure) -> bool:
    return one.evidence != other.evidence == weakest_evidence([one.evidence, other.evidence])


def only_repeats(new: Figure, old: Figure) -> bool:
    """Whether `new` gives the number of `old` on weaker evidence. Trailing zeros add nothing to it."""
    is_same = new.unit == old.unit and isclose(new.value, old.value)
    is_as_hedged = not old.hedged or (isclose(new.low, old.low) and isclose(new.high, old.high))
    return is_same and is_as_hedged and is_better_evidenced(old, new)


def adds_nothing(new: Figure, old: Figure) -> bool:
    return only_rounds(new, old) or only_repeats(new, old)


def entered_alike(rows: Sequence[Sourced[VendorFigure | MarketFigure]]) -> bool:
    """Then none only rounds or repeats another, and a large import need not make a figure of each."""
    shapes = {
        (
            row.origin,
            row.override,
            row.record.qualifier,
            row.record.unit,
            row.record.value.as_tuple().exponent,
            row.record.evidence,
        )
        for row in rows
    }
    origin, _, qualifier, unit, *_ = shapes.pop()
    return not shapes and (origin, qualifier) == ("user", "exact") and unit != "multiple"
