"""When each vendor and publisher should next report, going by how long it has taken before."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from statistics import median_low
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from warehouse.catalog import Catalog
from warehouse.catalog.sources import load_sources
from warehouse.figures.figure import Figure
from warehouse.figures.wording import web_link
from warehouse.records.fields import name_key
from warehouse.records.periods import Span, last_day, quarter_end, quarter_label
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

GRACE_DAYS = 14
"""A date is only a prediction, so a report is due for this long before it is overdue."""
_USUAL_WAIT_DAYS = 45
# A later mention is a comparative in another quarter's report, and an earlier one is a typing error.
_PLAUSIBLE_WAITS = range(5, 121)
_RECENT_REPORTS = 4
_FULL_DATE = len("2026-05-20")


class Due(NamedTuple):
    kind: Literal["vendor", "publisher"]
    who: str
    what: str
    period: str
    period_end: date
    expected_on: date
    state: Literal["upcoming", "due", "overdue"]
    basis: str


def reports_due(
    inputs: Inputs, settled_vendors: dict[str, SettledVendor], market: list[MarketStatement]
) -> list[Due]:
    vendors = (
        _vendor_due(settled_vendors[slug], inputs.today)
        for slug in settled_vendors
        if slug in inputs.catalog.sellers
    )
    return [*filter(None, vendors), *_publishers_due(inputs.catalog, market, inputs.today)]


def _state(expected_on: date, today: date) -> Literal["upcoming", "due", "overdue"]:
    late = (today - expected_on).days
    return "upcoming" if late < 0 else "due" if late <= GRACE_DAYS else "overdue"


def _note_wait(waits: dict[int, int], quarter: int, end: date, published_on: str | None) -> None:
    """Keep the wait for a quarter's first dated report."""
    if published_on and len(published_on) == _FULL_DATE:
        days = (last_day(published_on) - end).days
        if days in _PLAUSIBLE_WAITS:
            waits[quarter] = min(days, waits.get(quarter, days))


def _predict(waits: dict[int, int], quarter: int, end: date) -> tuple[date, str]:
    # A year's last quarter takes longer than the others, so the year before is the better guide.
    if quarter - 4 in waits:
        days, reason = waits[quarter - 4], "as a year earlier"
    elif waits:
        days = median_low(waits[earlier] for earlier in sorted(waits)[-_RECENT_REPORTS:])
        reason = "the median of its latest reports"
    else:
        days, reason = _USUAL_WAIT_DAYS, "assumed, as none of its reports is dated"
    return end + timedelta(days), f"{days} days after the quarter's end: {reason}"


def _vendor_due(settled: SettledVendor, today: date) -> Due | None:
    """None for a vendor with no quarter on record, which has no habit to go by."""
    waits: dict[int, int] = {}
    reported = []
    for statement, outcome in settled.outcomes.items():
        span = statement.key.span
        if (
            outcome != "guidance"
            and statement.key.metric.endswith("revenue")
            and span.last in settled.quarters
        ):
            reported.append(span)
            _note_wait(waits, span.last, settled.quarters[span.last].end, statement.figure.published_on)
    if not any(span.length == 1 for span in reported):
        return None
    quarter = max(span.last for span in reported) + 1
    end = settled.calendar.expected_end(quarter)
    expected_on, basis = _predict(waits, quarter, end)
    what = f"{Span.single(quarter).fiscal_label} results"
    state = _state(expected_on, today)
    return Due("vendor", settled.vendor, what, settled.quarter_label(quarter), end, expected_on, state, basis)


def _site(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _own_sites(catalog: Catalog) -> dict[str | None, set[str]]:
    sites: dict[str | None, set[str]] = defaultdict(set)
    for source in load_sources(catalog).values():
        if not source.wire:
            sites[source.publisher] |= {*map(_site, source.addresses), *source.hosts}
    return sites


def _is_own_release(figure: Figure, publisher: str, sites: set[str]) -> bool:
    """An article can follow a release by weeks, so its date says nothing of the publisher's habit."""
    if figure.evidence == "primary" or _site(web_link(figure.source_url) or "") in sites:
        return True
    return figure.evidence != "secondary" and name_key(figure.source or "").startswith(name_key(publisher))


def _publishers_due(catalog: Catalog, market: list[MarketStatement], today: date) -> Iterator[Due]:
    sites = _own_sites(catalog)
    waits: dict[str, dict[int, int]] = defaultdict(dict)
    latest: dict[str, int] = defaultdict(int)
    for item in market:
        row, quarter = item.record, item.span.last
        if not row.is_forecast:
            latest[row.publisher] = max(latest[row.publisher], quarter)
            is_own = _is_own_release(item.figure, catalog.label(row.publisher), sites[row.publisher])
            if item.span.length == 1 and is_own:
                _note_wait(waits[row.publisher], quarter, quarter_end(quarter), row.published_on)
    for publisher, seen in sorted(waits.items()):
        # One quarterly release is not yet a series.
        if len(seen) > 1:
            quarter = latest[publisher] + 1
            label, end = quarter_label(quarter), quarter_end(quarter)
            expected_on, basis = _predict(seen, quarter, end)
            state = _state(expected_on, today)
            yield Due("publisher", publisher, f"{label} figures", label, end, expected_on, state, basis)
