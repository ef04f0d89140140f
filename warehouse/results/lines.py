"""Each key line of a report, against its guidance and the year before."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from warehouse.figures.figure import Figure
from warehouse.guidance.guides import Guidance, Guide
from warehouse.records.periods import Span
from warehouse.results.reports import Report
from warehouse.settle.vendors.implied import best_rate, level_or_sum, verdict
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, SettledVendor, Statement

Verdict = Literal["beat", "in_line", "miss", "unclear"]
IN_LINE_PCT = 0.5
"""A smaller gap is no beat or miss, and no raise or cut."""


class ResultLine(NamedTuple):
    vendor: str
    report: str
    fiscal_period: str
    quarter: str
    reported_on: str | None
    metric: str
    position: int
    guided: float | None
    vs_guidance_pct: float | None
    verdict: Verdict | None
    guide: Figure | None
    growth: Figure | None
    figure: Figure


def gap_pct(value: float, base: float | None) -> float | None:
    return 100 * (value / base - 1) if base and base > 0 else None


def verdict_of(actual: Figure, expected: float | None) -> Verdict | None:
    if expected is None or (gap := gap_pct(actual.value, expected)) is None:
        return None
    if abs(gap) < IN_LINE_PCT:
        return "in_line"
    if actual.low <= expected <= actual.high:
        return "unclear"
    return "beat" if gap > 0 else "miss"


def result_lines(
    naming: Naming, settled: SettledVendor, guidance: Guidance, report: Report, lines: Sequence[str]
) -> Iterator[ResultLine]:
    """The quarter's key lines and any other that was guided. A year's last report adds the guided years."""
    quarter = report.quarter
    for position, metric in enumerate(dict.fromkeys([*lines, *sorted(guidance.statements)])):
        guides = {Span.single(quarter): guidance.for_quarter(metric, quarter, settled.level)}
        if (longer := guidance.for_longer(metric, quarter, settled.level)) and longer.span.last == quarter:
            guides[longer.span] = longer
        for span, guide in guides.items():
            given = [item for item in guidance.statements.get(metric, ()) if item.key.span == span]
            if (guide or metric in lines) and (actual := level_or_sum(naming, settled, metric, span)):
                yield ResultLine(
                    report.vendor,
                    report.fiscal_period,
                    span.fiscal_label,
                    settled.quarter_label(quarter),
                    report.published_on,
                    metric,
                    position,
                    *_against(naming, actual, guide, given),
                    _growth(naming, settled, metric, span),
                    actual,
                )


def _against(
    naming: Naming, actual: Figure, guide: Guide | None, given: list[Statement]
) -> tuple[float | None, float | None, Verdict | None, Figure | None]:
    """Guidance that gives no amount, such as growth on an unknown base, is named and not judged."""
    if guide is None or guide.unit != actual.unit:
        return None, None, None, given[0].figure if given else None
    stated = guide.inputs[0]
    is_within = any(verdict(naming, item, actual) == "within" for item in given if item.figure is stated)
    found = "in_line" if is_within else verdict_of(actual, guide.value)
    return guide.value, gap_pct(actual.value, guide.value), found, stated


def _growth(naming: Naming, settled: SettledVendor, metric: str, span: Span) -> Figure | None:
    worked = best_rate(naming, settled, Key(metric, "growth_yoy", None, span))
    return worked and worked.figure(
        naming.figure_id(f"{metric}_growth_yoy_pct", span),
        naming.label(f"{naming.noun(metric)} growth on the year", span),
    )
