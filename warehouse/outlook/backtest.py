"""Each guided quarter, projected again from only what was public before its results."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from warehouse.database.tables import Table
from warehouse.figures.figure import Figure
from warehouse.guidance import rules
from warehouse.guidance.guides import Guidance, Guide
from warehouse.home.cache import Cache
from warehouse.records.entered import Record, VendorFigure
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import Span
from warehouse.records.provenance import USUAL_DELAY, Sourced
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settle import VendorRows, settle_vendor
from warehouse.settle.vendors.settled import SettledVendor

_LONGEST_DELAY = timedelta(days=90)
"""A figure that is dated later than this after its quarter was taken from a later document."""


class Replay(NamedTuple):
    vendor: str
    metric: str
    quarter: str
    fiscal_period: str
    known_on: date
    projected: float
    guided: float
    trend: float | None
    past_guides: int
    actual: Figure
    guide: Figure


class BeatRecord(NamedTuple):
    vendor: str
    metric: str
    guides: int
    beats: int
    least_pct: float
    most_pct: float
    figure: Figure | None


class Evidence(NamedTuple):
    """A vendor, and the rows that it was settled from."""

    settled: SettledVendor
    rows: VendorRows
    cache: Cache = Cache()

    @property
    def fingerprint(self) -> str:
        return self.settled.fingerprint


class _Foreseen(NamedTuple):
    guide: Guide
    ratios: list[float]
    """Of each earlier actual to its guide."""
    trend: float | None


def results_day(settled: SettledVendor, quarter: int) -> date:
    """When a fiscal quarter's first figure came out; with no dated one, when such figures usually do."""
    end = (
        settled.quarters[quarter].end
        if quarter in settled.quarters
        else settled.calendar.expected_end(quarter)
    )
    days = [item.sourced.public_from for item in settled.actuals_to(quarter) if item.figure.published_on]
    first = min((day for day in days if day > end), default=date.max)
    return first if first <= end + _LONGEST_DELAY else end + USUAL_DELAY


def backtest_tables(naming: Naming, evidence: Evidence) -> list[Table]:
    settled = evidence.settled
    guidance, replays, records = Guidance(naming, settled), list[Replay](), []
    for metric in guidance.statements:
        if ratios := [item.ratio for item in guidance.past(metric)]:
            least, most = (100 * (pick(ratios) - 1) for pick in (min, max))
            beats = sum(ratio > 1 + 1e-9 for ratio in ratios)
            records.append(
                BeatRecord(settled.vendor, metric, len(ratios), beats, least, most, guidance.beat(metric))
            )
            replays += _replays(naming, evidence, guidance, metric)
    return [Table("outlook_backtest", Replay, replays), Table("guidance_record", BeatRecord, records)]


def _replays(naming: Naming, evidence: Evidence, guidance: Guidance, metric: str) -> Iterator[Replay]:
    settled, (facts, rows, months), cache = evidence
    needed = {metric, *(row.record.of for row in rows if row.record.metric == metric)}
    facts = [row for row in facts if row.record.metric in needed]
    rows = [row for row in rows if row.record.metric in needed]
    for past in guidance.past(metric):
        quarter = past.guide.span.last
        eve = results_day(settled, quarter) - timedelta(days=1)
        known = VendorRows(
            [row for row in facts if row.was_public(eve, presume=True)],
            [row for row in rows if was_known(row, quarter, eve)],
            [row for row in months if row.was_public(eve, presume=True)],
        )
        # What was known then seldom changes, though the vendor's record does.
        foreseen = cache.reuse(_foresee, naming, settled.calendar, metric, quarter, known)
        if foreseen and foreseen.guide.unit == past.actual.unit:
            guide, ratios, trend = foreseen
            yield Replay(
                settled.vendor,
                metric,
                settled.quarter_label(quarter),
                past.guide.span.fiscal_label,
                eve,
                guide.value * rules.usual_beat(ratios),
                guide.value,
                trend,
                len(ratios),
                past.actual,
                guide.inputs[0],
            )


def _foresee(
    naming: Naming, calendar: FiscalCalendar, metric: str, quarter: int, rows: VendorRows
) -> _Foreseen | None:
    then = settle_vendor(naming, calendar, rows, Cache())
    known = Guidance(naming, then)
    guide = known.for_quarter(metric, quarter, then.level)
    ratios = [item.ratio for item in known.past(metric) if item.guide.span.last < quarter]
    return guide and _Foreseen(guide, ratios, _trend(then, metric, quarter))


def was_known(row: Sourced[Record], quarter: int, eve: date) -> bool:
    """On the eve of a fiscal quarter's results."""
    if isinstance(record := row.record, VendorFigure) and not record.published_on:
        # Whenever they came out, guidance did before its period's results, and an actual did not.
        return Span.parse(record.period).last < quarter + (record.basis == "guidance")
    return row.was_public(eve, presume=True)


def _trend(then: SettledVendor, metric: str, quarter: int) -> float | None:
    found = [figure for back in (1, 5) if (figure := then.level(metric, quarter - back))]
    if len(found) < 2 or len({figure.unit for figure in found}) > 1 or min(item.value for item in found) <= 0:
        return None
    return rules.trend(*(figure.value for figure in found))
