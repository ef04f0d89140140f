"""When a later or stronger statement of one figure takes an earlier one's place."""

from collections.abc import Sequence

from warehouse.figures.figure import Figure
from warehouse.records.entered import MarketFigure, VendorFigure
from warehouse.records.provenance import Sourced


def only_rounds(new: Figure, old: Figure) -> bool:
    """Whether `new` agrees with `old`, and says less."""
    is_wider = new.interval.width > old.interval.width * 1.01
    return new.unit == old.unit and is_wider and new.low <= old.value <= new.high


def entered_alike(rows: Sequence[Sourced[VendorFigure | MarketFigure]]) -> bool:
    """Then none only rounds another, and a large import need not make a figure of each."""
    shapes = {
        (
            row.origin,
            row.override,
            row.record.qualifier,
            row.record.unit,
            row.record.value.as_tuple().exponent,
        )
        for row in rows
    }
    origin, _, qualifier, unit, _ = shapes.pop()
    return not shapes and (origin, qualifier) == ("user", "exact") and unit != "multiple"
