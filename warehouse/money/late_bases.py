"""What stands in for a base that is not yet reported, so that a late seller holds no quarter back."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, combine
from warehouse.guidance.projection import LONGEST_WAIT, AssumedShare
from warehouse.guidance.projector import Projector
from warehouse.guidance.settings import outlook_settings
from warehouse.money.assumptions import Assumption
from warehouse.records.assumed import Allocation
from warehouse.records.periods import quarter_label
from warehouse.settle.vendors.settled import SettledVendor


def assumed_share(row: Assumption[Allocation]) -> AssumedShare:
    return AssumedShare(row.record.line, row.record.base, row.span, row.figure)


def projectors_of(
    catalog: Catalog,
    settled_vendors: Mapping[str, SettledVendor],
    allocations: Iterable[Assumption[Allocation]],
    filled: Mapping[tuple[str, str, int], Figure],
) -> dict[str, Projector]:
    """`filled` has the bases that allocations fill in, by vendor, metric and calendar quarter."""
    settings, fills = outlook_settings(catalog), [row for row in allocations if not row.record.fabric]
    return {
        vendor: Projector(
            catalog,
            settings,
            settled,
            [assumed_share(row) for row in fills if row.record.vendor == vendor],
            {
                (metric, settled.calendar.to_fiscal(quarter)): figure
                for (whose, metric, quarter), figure in filled.items()
                if whose == vendor
            },
        )
        for vendor, settled in settled_vendors.items()
    }


def late_base(
    catalog: Catalog, projector: Projector, metric: str, quarter: int, *, is_direct: bool
) -> Figure | None:
    """Its projection, in a calendar quarter. With none, a direct seller's is taken at its last figure.

    A seller that is silent for long has no line, and is named as missing.
    """
    settled, history = projector.settled, projector.history(metric)
    fiscal = settled.calendar.to_fiscal(quarter)
    last = next((own for own in range(fiscal - 1, fiscal - 1 - LONGEST_WAIT, -1) if own in history), None)
    if last is None or not ((projection := projector.path(metric).get(fiscal)) or is_direct):
        return None
    label, figure = quarter_label(quarter), history[last]
    formula = f"its last figure, of {settled.quarter_label(last)}"
    if projection:
        figure, formula = projection.figure, "its projection from guidance"
    late = combine(
        f"late.{settled.vendor}.{metric}.{label}",
        f"{catalog.label(settled.vendor)}: {catalog.label(metric)}, {label} (provisional)",
        figure.interval,
        figure.unit,
        "estimated",
        formula,
        [figure],
        note="Provisional: it is not yet reported.",
    )
    # The quarter has happened, so what rests on this is an estimate of it, and no projection.
    return replace(late, status="estimated")
