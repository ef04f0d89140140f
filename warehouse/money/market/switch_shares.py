"""How much of a direct line is scale-out switches, which is all that the research firms count."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, Interval
from warehouse.money.assumptions import Assumption, span_of, span_words, subject_of
from warehouse.money.estimates import Estimate
from warehouse.money.market.settings import MarketSettings
from warehouse.records.assumed import Allocation


class SwitchShare(NamedTuple):
    figure: Figure
    is_typed: bool


def switch_share(
    catalog: Catalog, settings: MarketSettings, estimate: Estimate, starter: Iterable[Assumption[Allocation]]
) -> SwitchShare | None:
    """An edit that leaves the switch share alone, or blank, keeps the starter's, to be reconciled."""
    own = estimate.assumption
    if not isinstance(own.record, Allocation) or own.record.network != "scale_out":
        return None
    row, assumed, is_typed = own.record, own.figure, own.is_typed
    below = next((item for item in starter if subject_of(item.record) == subject_of(row)), None)
    if below and below.record.layer == row.layer and _is_unchanged(settings, row, below.record):
        row, assumed, is_typed = below.record, below.figure, False
    if row.switch_pct is None and row.layer != "switch_system":
        return None
    mid = 100.0 if row.switch_pct is None else float(row.switch_pct)
    low, high = (mid if end is None else float(end) for end in (row.switch_low_pct, row.switch_high_pct))
    line = f"{catalog.label(row.vendor)}: switches as a share of {catalog.label(row.line)}"
    figure = replace(
        assumed,
        figure_id=f"{assumed.figure_id}.switches",
        label=f"{line}, {span_words(span_of(row))}",
        interval=Interval(mid, low, high),
        note=None,
    )
    return SwitchShare(figure, is_typed)


def _is_unchanged(settings: MarketSettings, edit: Allocation, starter: Allocation) -> bool:
    predates_reconciling = "reconcile" not in edit.model_fields_set and edit.switch_low_pct is None
    if predates_reconciling and edit.switch_pct in settings.former_switch_pct.get(edit.line, ()):
        return True
    fields = "switch_low_pct", "switch_pct", "switch_high_pct"
    return all(getattr(edit, name) in (None, getattr(starter, name)) for name in fields)
