"""Settled vendors as the tables behind the vendor views."""

from datetime import date

from warehouse.database.lineage import reuse_tables
from warehouse.database.tables import Check, Table
from warehouse.figures.figure import Figure
from warehouse.figures.wording import all_sources
from warehouse.records.extracted import ListedReport
from warehouse.records.frozen import frozen
from warehouse.records.periods import Span, quarter_label, quarter_of
from warehouse.settle.vendors.checks import VendorChecks
from warehouse.settle.vendors.implied import verdict, what_followed
from warehouse.settle.vendors.metrics import QuarterMetrics
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import FiscalQuarter, Key, Rank, SettledVendor, level_key
from warehouse.settle.vendors.winners import current_guidance
from warehouse.stores.inputs import Inputs


@frozen()
class _Quarter:
    vendor: str
    quarter: str
    fiscal_period: str
    period_start: date
    period_end: date
    dates_stated: bool
    weeks_in_year: int | None


@frozen()
class _Level:
    vendor: str
    metric: str
    quarter: str
    figure: Figure
    sources: str


@frozen()
class _Metric:
    vendor: str
    name: str
    quarter: str
    currency: str
    figure: Figure
    sources: str


@frozen()
class _Candidate:
    vendor: str
    metric: str
    measure: str
    of: str | None
    fiscal_period: str
    quarter: str
    origin: str
    outcome: str
    figure: Figure
    basis: str | None = None
    qualifier: str | None = None
    ledger_id: str | None = None
    actual: Figure | None = None
    is_current_guidance: bool = False
    verdict: str | None = None


@frozen()
class _Break:
    vendor: str
    metric: str
    quarter: str
    fiscal_period: str
    comparable: bool
    reason: str


def vendor_tables(inputs: Inputs, settled_vendors: dict[str, SettledVendor]) -> list[Table]:
    listed = [sourced.record for sourced in inputs.of(ListedReport)]
    tables = []
    for vendor, settled in settled_vendors.items():
        reports = [report for report in listed if report.vendor == vendor]
        tables += reuse_tables(inputs.cache, _tables, Naming(inputs.catalog, vendor), settled, reports)
    return tables


def _tables(naming: Naming, settled: SettledVendor, reports: list[ListedReport]) -> list[Table]:
    shown = _shown_quarters(settled, naming.catalog.xbrl.since)
    first = quarter_label(quarter_of(naming.catalog.xbrl.since))
    checks = [item for item in VendorChecks(naming, settled).all(reports) if (item.quarter or first) >= first]
    return [
        Table("fiscal_quarters", _Quarter, [_quarter(settled, one, settled.quarters[one]) for one in shown]),
        Table("levels", _Level, _levels(settled, shown)),
        Table("metrics", _Metric, _metrics(naming, settled, shown)),
        Table("candidates", _Candidate, _candidates(naming, settled)),
        Table("breaks", _Break, _breaks(settled, shown)),
        Table("checks", Check, checks),
    ]


def _shown_quarters(settled: SettledVendor, since: date) -> list[int]:
    """Earlier filings are read only to work out later figures. What a person entered always shows."""
    stated = [item.key.span.first for item in settled.outcomes if item.rank != Rank.FILED]
    earliest = min(stated, default=None)
    return [
        quarter
        for quarter, dates in settled.quarters.items()
        if dates.end >= since or (earliest is not None and quarter >= earliest - 4)
    ]


def _quarter(settled: SettledVendor, quarter: int, dates: FiscalQuarter) -> _Quarter:
    calendar, year_start = settled.calendar, quarter - quarter % 4
    year = calendar.expected_end(year_start + 3) - calendar.expected_end(year_start - 1)
    weeks = year.days // 7 if calendar.weekday else None
    return _Quarter(
        settled.vendor, settled.quarter_label(quarter), Span.single(quarter).fiscal_label, *dates, weeks
    )


def _levels(settled: SettledVendor, shown: list[int]) -> list[_Level]:
    wanted = set(map(Span.single, shown))
    return [
        _Level(settled.vendor, metric, settled.quarter_label(span.first), figure, all_sources(figure))
        for (metric, span), figure in sorted(settled.levels.items())
        if span in wanted
    ]


def _metrics(naming: Naming, settled: SettledVendor, shown: list[int]) -> list[_Metric]:
    rows = []
    for quarter in shown:
        metrics, label = QuarterMetrics(naming, settled, quarter), settled.quarter_label(quarter)
        rows += [
            _Metric(settled.vendor, name, label, metrics.currency, figure, all_sources(figure))
            for name, figure in metrics.figures()
        ]
    return rows


def _candidates(naming: Naming, settled: SettledVendor) -> list[_Candidate]:
    def place(key: Key) -> tuple[str, str, str, str | None, str, str]:
        return settled.vendor, *key[:3], key.span.fiscal_label, settled.quarter_label(key.span.last)

    rows, current = [], set(current_guidance(settled).values())
    for item, outcome in settled.outcomes.items():
        if item.made_from and outcome == "won":
            continue
        actual = what_followed(naming, settled, item.key) if outcome == "guidance" else None
        entered = "override" if item.sourced.override else item.sourced.origin
        origin = "filed" if item.rank == Rank.FILED else entered
        said = item.basis, item.qualifier, item.sourced.ledger_id, actual, item in current
        result = verdict(naming, item, actual) if actual else None
        rows.append(_Candidate(*place(item.key), origin, outcome, item.figure, *said, result))
    for metric, span, figure in settled.spare_bridges:
        rows.append(_Candidate(*place(level_key(metric, span)), "worked_out", "outranked", figure))
    return sorted(
        rows, key=lambda row: (row.metric, row.fiscal_period, row.figure.figure_id, row.ledger_id or "")
    )


def _breaks(settled: SettledVendor, shown: list[int]) -> list[_Break]:
    return [
        _Break(
            settled.vendor,
            metric,
            settled.quarter_label(first),
            Span.single(first).fiscal_label,
            comparable,
            reason,
        )
        for metric, first, reason, comparable, _ in settled.breaks
        if shown and shown[0] < first <= shown[-1] + 1
    ]
