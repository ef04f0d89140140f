"""A run of routine changes, such as a first fetch of years of exchange rates, as one row."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from warehouse.catalog import Catalog
from warehouse.monitor.changes.items import Change
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_label, quarter_of

_MOST_LISTED = 3
_RECENT_QUARTERS = 5
_SERIES = {"exchange_rate": "exchange rates", "top500_count": "counts"}
_FIGURES = {
    "vendor_figure": "earlier figures",
    "market_figure": "earlier figures",
    "guidance": "pieces of earlier guidance",
    "estimate": "estimates for earlier quarters",
}


def folded(catalog: Catalog, changes: list[Change], since: date) -> Iterator[Change]:
    """Each run takes the place of its first row."""
    recent = quarter_label(quarter_of(since) - _RECENT_QUARTERS)
    runs = grouped((change for change in changes if _is_routine(change, recent)), _run_of)
    for change in changes:
        run = runs[_run_of(change)] if _is_routine(change, recent) else []
        if len(run) <= _MOST_LISTED:
            yield change
        elif change is run[0]:
            yield _summary(catalog, run)


def _run_of(change: Change) -> tuple[str, ...]:
    return change.cause, change.topic, change.subject, change.action


def _is_routine(change: Change, recent: str) -> bool:
    """An old figure that its source or the user has altered is never routine."""
    if change.topic in _SERIES:
        return True
    is_old = change.topic in _FIGURES and str(change.quarter) < recent
    is_filled_in = change.action in ("new", "confirmed")
    return is_old and (is_filled_in or change.topic == "estimate" or change.cause == "starter_edition")


def _summary(catalog: Catalog, run: list[Change]) -> Change:
    first, quarters = run[0], sorted(str(change.quarter) for change in run)
    what = f"{len(run):,} {(_SERIES | _FIGURES)[first.topic]}"
    span = " to ".join(dict.fromkeys([quarters[0], quarters[-1]]))
    shared: dict[str, Any] = {
        name: getattr(first, name) if len({getattr(change, name) for change in run}) == 1 else None
        for name in ("evidence", "source", "source_url", "published_on", "ledger_id", "who")
    }
    return first._replace(
        label=f"{catalog.label(first.subject)}: {what}, {span}",
        quarter=quarters[-1],
        before_words=None if first.action == "new" else what,
        after_words=None if first.action == "withdrawn" else what,
        before_value=None,
        after_value=None,
        unit=None,
        status=None,
        before_source=None,
        figure_id=None,
        rows=len(run),
        **shared,
    )
