"""Figures that a workbook gives more than once. Where they differ, one is kept only for a reason."""

import re
from collections.abc import Hashable, Iterator, Sequence

from pipelines.readers.tables.wide.forecasts import agreeing
from pipelines.readers.tables.wide.labels import is_bare
from pipelines.readers.tables.wide.lines import Entry, LeftOut, Line, Why
from warehouse.records.fields import SCALES
from warehouse.records.grouping import grouped

_WHOLE_COMPANY = re.compile(r"^total\b|consolidated|income statement|balance sheet", re.IGNORECASE)
_SAME_WITHIN = 0.002


def drop_repeats(lines: Sequence[Line], left_out: LeftOut) -> None:
    for entries in _conflicts(lines):
        rivals = list(dict.fromkeys(entry.line for entry in entries if not entry.line.why))
        if len(rivals) > 1:
            _drop_lesser_lines(rivals, left_out)
    for line in lines:
        if line.entries and line.above and line.above.why:
            left_out.line(line, line.above.why)
    for entries in _conflicts(lines):
        left_out.entries((entry for entry in entries if not entry.agrees), Why.CONFLICTING)
    for entries in _repeats(lines):
        finest = min(entries, key=_last_digit)
        for entry in entries:
            if entry is not finest:
                entry.line.entries.remove(entry)


def _drop_lesser_lines(rivals: list[Line], left_out: LeftOut) -> None:
    def standing(line: Line) -> tuple[bool, ...]:
        is_whole = _WHOLE_COMPANY.search(line.label) or _WHOLE_COMPANY.search(line.section)
        return line.is_mapped, agreeing(line) > 0, bool(is_whole) and is_one_sheet

    is_one_sheet = len({line.place.sheet for line in rivals}) == 1
    top = max(map(standing, rivals))
    best = [line for line in rivals if standing(line) == top]
    if is_one_sheet and not top[1] and len(best) > 1:
        # A model gives revenue by product before anything else by product.
        best = best[:1] if all(is_bare(line.label, line.meaning) for line in best[1:]) else []
    for line in rivals:
        if line not in best:
            left_out.line(line, Why.REPEATED)


def _repeats(lines: Sequence[Line]) -> list[list[Entry]]:
    entries = (entry for line in lines for entry in line.entries)
    return [group for group in grouped(entries, _topic).values() if len(group) > 1]


def _conflicts(lines: Sequence[Line]) -> Iterator[list[Entry]]:
    return (group for group in _repeats(lines) if not all(is_same(group[0], other) for other in group[1:]))


def _topic(entry: Entry) -> Hashable:
    """Rows that give their own source, date or basis are separate statements."""
    line = entry.line
    own = {
        name: cell
        for name, cell in (entry.column.stated | line.named).items()
        if name not in ("vendor", "note", "unit")
    }
    return (
        line.vendor,
        line.meaning[:3],
        entry.span,
        entry.is_estimate,
        entry.unit.base in ("percent", "multiple"),
        *sorted(own.items()),
    )


def is_same(one: Entry, other: Entry) -> bool:
    first, second = (float(entry.amount.value) * _factor(entry) for entry in (one, other))
    return abs(first - second) <= max(_last_digit(one), _last_digit(other)) / 2 + _SAME_WITHIN * abs(first)


def _factor(entry: Entry) -> int:
    return SCALES.get(entry.unit.scale or "", 1)


def _last_digit(entry: Entry) -> float:
    return 10.0 ** int(entry.amount.value.as_tuple().exponent) * _factor(entry)
