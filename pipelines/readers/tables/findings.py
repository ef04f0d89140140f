"""What reading a table yields: records with their places, remarks, and problems."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from warehouse.errors import InputError
from warehouse.figures.wording import listed
from warehouse.records.entered import Record

MOST_PROBLEMS = 1000
"""Reading stops at this many different problems: such a file is wrong as a whole."""
_ROWS_NAMED = 10
_LONGEST_QUOTE = 60


class Place(NamedTuple):
    file: str | None = None
    sheet: str | None = None
    row: int | None = None

    def __str__(self) -> str:
        parts = (self.file, self.sheet and f"sheet {quoted(self.sheet)}", self.row and f"row {self.row}")
        return ", ".join(part for part in parts if part)

    def says(self, message: str) -> str:
        return f"{self}: {message}" if any(self) else message[:1].upper() + message[1:]


class Candidate(NamedTuple):
    """A record that is offered to the ledger."""

    record: Record
    place: Place = Place()
    dated_today: bool = False
    """Its date is only a default, so the same row entered on another day is a duplicate."""


class Problem(NamedTuple):
    place: Place
    message: str
    column: str | None = None
    value: str | None = None


class RefusedError(InputError):
    """Every problem that was found. Nothing was stored."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        self.lines = _describe(self.problems)
        heading = f"{counted(len(self.problems), 'problem')}, so nothing was stored."
        super().__init__("\n  ".join([heading, *self.lines]))


class LineAsRead(NamedTuple):
    key: str
    """Names the line in the next file of the same shape too."""
    row: int
    label: str
    is_read: bool
    outcome: str
    cells: list[str]


class TableAsRead(NamedTuple):
    """A wide table, with a few of its columns."""

    place: Place
    headings: list[str]
    lines: list[LineAsRead]


@dataclass
class TableFindings:
    candidates: list[Candidate] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What was left out or assumed, so that neither happens silently."""
    problems: list[Problem] = field(default_factory=list)
    sheets: list[TableAsRead] = field(default_factory=list)

    def extend(self, other: "TableFindings") -> None:
        self.candidates += other.candidates
        self.remarks += other.remarks
        self.problems += other.problems
        self.sheets += other.sheets


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(text: str) -> str:
    text = " ".join(text[: _LONGEST_QUOTE + 1].splitlines())
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'


def _describe(problems: list[Problem]) -> list[str]:
    """One line a problem. The same problem in many rows is one line that names them."""
    rows: dict[Problem, list[str]] = {}
    for problem in problems:
        numbers = rows.setdefault(problem._replace(place=problem.place._replace(row=None)), [])
        if problem.place.row:
            numbers.append(str(problem.place.row))
    return [_line(problem, list(dict.fromkeys(numbers))) for problem, numbers in rows.items()]


def _line(problem: Problem, rows: list[str]) -> str:
    named = [f"row {number}" for number in rows[:_ROWS_NAMED]]
    if len(rows) > _ROWS_NAMED:
        named.append(f"{len(rows) - _ROWS_NAMED:,} more")
    column = problem.column and (f"column {problem.column}" if any(problem.place) else problem.column)
    where = ", ".join(part for part in (str(problem.place), listed(named), column) if part)
    return ": ".join(
        part for part in (where, problem.value and quoted(problem.value), problem.message) if part
    )
