"""A research firm's table with periods across: its market in a column, or in the title."""

import re
from collections.abc import Iterator
from datetime import date

from pipelines.readers.tables.keywords import Label
from pipelines.readers.tables.names import Names
from pipelines.readers.tables.units import Unit
from pipelines.readers.tables.wide.columns import Column
from pipelines.readers.tables.wide.headings import YEAR_TO_DATE
from pipelines.readers.tables.wide.lines import Entry, Why
from pipelines.readers.tables.wide.table import WideTable
from warehouse.catalog import Catalog
from warehouse.records.periods import Span, last_day, quarter_end, quarter_of

_OF_A_MARKET = re.compile(r"\b(?:market|shares?)\b", re.IGNORECASE)
_MEASURES = (
    ("growth_yoy", r"y/y|\byoy\b|year[- ]o(?:ver|n)[- ]year"),
    ("growth_qoq", r"q/q|\bqoq\b|quarter[- ]o(?:ver|n)[- ]quarter"),
    ("", r"growth|change"),
    ("port_share", r"\bports?\b.*\bshares?\b|\bshares?\b.*\bports?\b"),
    ("share", r"\bshares?\b"),
    ("rank", r"\brank"),
    ("ports", r"\bports?\b"),
)


def _stems(words: str) -> set[str]:
    plain = re.sub(r"(back|front|scale|data)[\s-]+", r"\1", words.casefold()).replace("centre", "center")
    return {re.sub(r"(?:e?s|ing)$", "", word) for word in re.findall(r"[^\W_]+", plain)}


def market_of(table: WideTable, catalog: Catalog, names: Names, publisher: str | None) -> str | None:
    """The one market whose name the titles hold in full, among those of the firm that they name."""
    words = " ".join([*table.titles, table.place.sheet or ""])
    firms = names.publishers_in(
        [*table.titles, table.stated.get("source", ""), table.stated.get("publisher", "")]
    )
    firms = firms or set(filter(None, [publisher]))
    if not firms and not _OF_A_MARKET.search(words):
        return None
    said, named = _stems(words), {}
    for slug, market in catalog.markets.items():
        for name in (market.name, *market.aliases):
            stems = _stems(re.sub(r"\(.*?\)|^All ", "", name))
            if stems <= said and (not firms or market.publisher in firms):
                named[slug] = stems
    fullest = [slug for slug, stems in named.items() if all(stems >= other for other in named.values())]
    return fullest[0] if len(fullest) == 1 else None


def read_subjects(table: WideTable, market: str, names: Names) -> bool:
    """Take each label as a part of the market, unless the table has lines of a vendor's accounts."""
    subjects = {line: names.subject_among_known(line.label) for line in table.lines}
    if not any(subjects.values()):
        return False
    for line, subject in subjects.items():
        if line.why in (Why.HIDDEN, Why.SKIPPED):
            continue
        measure = _measure(line.section) or _measure(" ".join(table.titles))
        line.meaning, line.above = Label(None), None
        line.why = None if subject and measure != "" else Why.UNKNOWN
        line.named = {name: cell for name, cell in line.named.items() if name != "vendor"}
        line.named = {
            "market": market,
            "subject": subject or "",
            "measure": measure or "revenue",
        } | line.named
    return True


def _measure(words: str) -> str | None:
    """Empty for growth over no stated period."""
    return next((measure for measure, pattern in _MEASURES if re.search(pattern, words, re.IGNORECASE)), None)


def market_cells(table: WideTable, saved_on: date) -> Iterator[tuple[Entry, dict[str, str], Unit]]:
    for line in table.lines:
        for entry in line.entries:
            period, end = _period(entry.column)
            cells = {"period": period}
            if entry.column.mark == "estimate" or (entry.column.mark is None and end > saved_on):
                cells["is_forecast"] = line.named.get("is_forecast", "true")
            yield entry, cells, entry.unit.or_else(line.unit)


def _period(column: Column) -> tuple[str, date]:
    if column.period:
        span, prefix = column.period.span, column.period.year_kind or ""
    else:
        day = last_day(column.end or "")
        span, prefix = Span.single(quarter_of(day)), ""
        if day != quarter_end(span.last):
            return column.end or "", day
    if column.quarters is not None:
        span = Span(
            span.last - (span.last % 4 if column.quarters == YEAR_TO_DATE else column.quarters - 1), span.last
        )
    return span.label(prefix), quarter_end(span.last)
