"""A table from rows that need not fill every column."""

from collections.abc import Sequence

from pipelines.brief.document import BriefTable, Text, notes_of, plain

Cells = dict[str, str | Text]
_BLANK = "–"


def grid(rows: Sequence[Cells], first_number: int = 1, last: Sequence[str] = ()) -> BriefTable:
    """A row's notes go to its first cell, so that one footnote serves it."""
    widest_first = sorted(rows, key=len, reverse=True)
    names = sorted(dict.fromkeys(name for row in widest_first for name in row), key=last.__contains__)
    lines: list[list[str | Text]] = []
    for row in rows:
        first, *rest = (plain(row.get(name, _BLANK)) for name in names)
        lines.append([(first, *(note for cell in row.values() for note in notes_of(cell))), *rest])
    return BriefTable(names, lines, first_number)
