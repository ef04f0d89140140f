"""What stands in for a base that is not yet reported, so that a late seller holds no quarter back."""

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, combine
from warehouse.records.periods import quarter_label
from warehouse.settle.vendors.settled import SettledVendor

LONGEST_WAIT = 4
"""In quarters. A seller that is silent for longer has no line, and is among the other sellers."""


def late_base(
    catalog: Catalog, settled: SettledVendor, metric: str, quarter: int, last: tuple[int, Figure]
) -> Figure | None:
    """`last` is the latest calendar quarter that has the base, with its figure."""
    reported_in, figure = last
    if quarter - reported_in > LONGEST_WAIT:
        return None
    label = quarter_label(quarter)
    return combine(
        f"late.{settled.vendor}.{metric}.{label}",
        f"{catalog.label(settled.vendor)}: {catalog.label(metric)}, {label} (provisional)",
        figure.interval,
        figure.unit,
        "estimated",
        f"its last figure, of {quarter_label(reported_in)}",
        [figure],
        note="Provisional: it is not yet reported.",
    )
