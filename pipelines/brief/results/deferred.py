"""What the vendor has billed and not yet counted."""

from collections.abc import Iterator

from pipelines.brief.document import Section, Text, paragraph, phrase, section
from pipelines.brief.reader import BriefReader
from warehouse.database.query import Row
from warehouse.figures.prose import growth_words
from warehouse.figures.wording import amount
from warehouse.records.periods import Span
from warehouse.results.lines import gap_pct
from warehouse.results.reports import Report

_TITLE = "Deferred revenue"
_METRICS = """
FROM derived_figures WHERE vendor = $1
AND quarter = (SELECT quarter FROM fiscal_calendar WHERE vendor = $1 AND fiscal_period = $2)
"""
_BALANCE, _CHANGE, _COVER = (
    "deferred_revenue",
    "deferred_revenue_change_qoq",
    "deferred_revenue_coverage_quarters",
)
_WEEKS_IN_QUARTER = 13


def deferred_revenue(reader: BriefReader, report: Report) -> Section:
    now, before = (
        {row["name"]: row for row in reader.rows(_METRICS, report.vendor, Span.single(quarter).fiscal_label)}
        for quarter in (report.quarter, report.quarter - 1)
    )
    return section(_TITLE, paragraph(*_sentences(reader, now, before)))


def _sentences(reader: BriefReader, now: dict[str, Row], before: dict[str, Row]) -> Iterator[Text]:
    if _BALANCE not in now:
        yield ("We hold no balance for this quarter.",)
        if _BALANCE in before:
            yield phrase("A quarter earlier it was {}.", _balance(reader, before))
        return
    change: Text = ()
    is_comparable = _CHANGE in now and _BALANCE in before
    if is_comparable and (pct := gap_pct(now[_BALANCE]["value"], before[_BALANCE]["value"])) is not None:
        change = reader.cite(now[_CHANGE], f", {growth_words(pct)} on the quarter")
    yield phrase("Deferred revenue was {}{}.", reader.cite(now[_BALANCE]), change)
    if _COVER in now:
        cover, earlier = _cover(reader, now[_COVER]), Text()
        if _COVER in before:
            was = _cover(reader, before[_COVER], now[_COVER])
            earlier = (
                (", as it did a quarter earlier", *was[1:])
                if was[0] == cover[0]
                else phrase(", against {} a quarter earlier", was)
            )
        yield phrase("That covers {} of revenue{}.", cover, earlier)
    if "billings" in now:
        yield phrase(
            "Billings, or revenue and the change in that balance, were {}.", reader.cite(now["billings"])
        )


def _balance(reader: BriefReader, metrics: dict[str, Row]) -> Text:
    cover = phrase(", or {} of revenue", _cover(reader, metrics[_COVER])) if _COVER in metrics else ""
    return phrase("{}{}", reader.cite(metrics[_BALANCE]), cover)


def _cover(reader: BriefReader, row: Row, beside: Row | None = None) -> Text:
    """Under half a quarter reads better in weeks. One figure `beside` another takes its unit."""
    weeks = round(row["value"] * _WEEKS_IN_QUARTER)
    in_weeks = {0: "under a week", 1: "a week"}.get(weeks, f"{weeks} weeks")
    return reader.cite(
        row, in_weeks if (beside or row)["value"] < 0.5 else amount(row["value"], "quarters", 2)
    )
