"""Where a series stops meaning what it meant before."""

from collections.abc import Iterator
from itertools import pairwise

from warehouse.figures.wording import tag_words
from warehouse.records.extracted import FiledFact
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.settle.vendors.calendars import nearest_month, year_ends
from warehouse.settle.vendors.filed_copies import Copy
from warehouse.settle.vendors.filed_vintages import continues
from warehouse.settle.vendors.minor_parts import minor_part_breaks
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Break, SettledVendor, Statement


def find_breaks(naming: Naming, settled: SettledVendor, copies: list[Copy]) -> list[Break]:
    recorded = [
        Break(
            item.metric, Span.parse(item.first_period).first, item.reason, item.comparable, from_filings=False
        )
        for item in naming.catalog.vendors[settled.vendor].breaks
    ]
    found = [
        *_ended_lines(copies),
        *_new_year_ends(settled, copies),
        *_lines_recut_by_year(settled),
        *_changes_of_basis(settled),
        *minor_part_breaks(naming, copies),
        *recorded,
    ]
    return sorted({(item.metric, item.first_quarter): item for item in found}.values())


def _changes_of_basis(settled: SettledVendor) -> Iterator[Break]:
    quarters = (item for item in settled.winners.values() if item.vintage and item.key.span.length == 1)
    for metric, statements in grouped(quarters, lambda item: item.key.metric).items():
        for before, after in pairwise(sorted(statements, key=lambda item: item.key.span)):
            if before.vintage and after.vintage and not continues(before.vintage, after.vintage):
                reason = (
                    "Only some quarters were restated: this one and the last are on different bases."
                    if before.vintage.line == after.vintage.line
                    else _recut(before.fact, after.fact)
                )
                yield Break(metric, after.key.span.first, reason, comparable=False)


def _lines_recut_by_year(settled: SettledVendor) -> Iterator[Break]:
    """A new cut that so far only an annual report shows still ends the quarters of the old one."""
    lines = sorted(
        (item for item in settled.winners.values() if item.vintage and item.vintage.line), key=_ends
    )
    newest = {item.key.metric: item for item in lines}
    for metric, last in {item.key.metric: item for item in lines if item.key.span.length == 1}.items():
        latest = newest[metric]
        if last.vintage and latest.vintage and last.vintage.line != latest.vintage.line:
            yield Break(metric, last.key.span.last + 1, _recut(last.fact, latest.fact), comparable=False)


def _ends(statement: Statement) -> tuple[int, int]:
    return statement.key.span.last, statement.key.span.first


def _recut(before: FiledFact | None, after: FiledFact | None) -> str:
    old, new = (tag_words(fact.member) if fact and fact.member else "a remainder" for fact in (before, after))
    return f"The line was re-cut: it was {old}, and is {new}."


def _ended_lines(copies: list[Copy]) -> Iterator[Break]:
    """A line that a later filing lacks. Company facts, known by their lack of accuracy, hold no lines."""
    read_whole = [copy for copy in copies if copy.fact.decimals is not None and copy.fact.period_start]
    newest = max((copy.span.last for copy in read_whole), default=0)
    last_copy = {
        copy.fact.metric: copy for copy in sorted(read_whole, key=lambda c: c.span.last) if copy.fact.member
    }
    for metric, copy in last_copy.items():
        if copy.span.last < newest:
            reason = f"Later filings no longer give the line {tag_words(copy.fact.member or metric)}."
            yield Break(metric, copy.span.last + 1, reason, comparable=True)


def _new_year_ends(settled: SettledVendor, copies: list[Copy]) -> Iterator[Break]:
    annual = year_ends(copy.fact for copy in copies if not copy.fact.form.startswith("10-Q"))
    for before, after in pairwise(annual):
        if nearest_month(before) != nearest_month(after):
            reason = (
                f"The fiscal year, which ended on {before}, next ended on {after}. "
                "Earlier quarters keep their dates, and are named by today's calendar."
            )
            yield Break("revenue", settled.calendar.quarter_ending(before) + 1, reason, comparable=True)
