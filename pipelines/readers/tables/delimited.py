"""CSV and its relatives, with any common separator."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from pipelines.readers.errors import UnreadableError
from pipelines.readers.tables.cells import (
    HEADER_SEARCH_ROWS,
    MOST_ROWS,
    TOO_MANY_ROWS,
    NumberedRow,
    Sheet,
    tidy,
)
from pipelines.readers.tables.headers import header_strength, long_header

_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 65_536
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)
_FIGURE = re.compile(r"\W{0,3}\d[\d.,]*\W?\w{0,2}")
_WORDS_IN_A_SENTENCE = 5


def delimited_sheet(text: str) -> Sheet:
    stated = _SEPARATOR_LINE.match(text)
    separator = stated[1] if stated and stated[1] in _SEPARATORS else _best_separator(text)
    _refuse_if_too_long(text, separator)
    rows = _rows(text, separator)
    return Sheet(None, islice(rows, 1, None) if stated else rows, semicolons=separator == ";")


def looks_tabular(text: str) -> bool:
    """Whether text with no telling file name is a table, however broken, rather than prose."""
    for separator in _SEPARATORS:
        rows = [row for row in _sample(text, separator) if any(row)]
        if any(_heads_a_table(row, rows[at + 1 :]) for at, row in enumerate(rows)):
            return True
        regular = [row for row in rows if len(row) == len(rows[-1]) > 2]
        is_worded = any(len(cell.split()) >= _WORDS_IN_A_SENTENCE for row in regular[:1] for cell in row)
        if len(regular) >= max(2, 0.8 * len(rows)) and not (is_worded or _are_sentences(regular)):
            return True
    return False


def _are_sentences(rows: list[list[str]]) -> bool:
    has_figure = any(_FIGURE.fullmatch(cell) for row in rows for cell in row)
    return not has_figure and rows[-1][-1].endswith((".", "!", "?"))


def _heads_a_table(row: list[str], below: list[list[str]]) -> bool:
    """A sentence or a dateline may hold a few headings or periods too, but has no cells lined up below it."""
    if header_strength(row) * 2 < sum(map(bool, row)):
        return False
    is_lined_up = any(
        len(other) == len(row) and any(map(_FIGURE.fullmatch, other[1:])) for other in below[:5]
    )
    return is_lined_up or long_header(row) is not None


def _best_separator(text: str) -> str:
    def fit(separator: str) -> tuple[int, int]:
        rows = _sample(text, separator)
        return max(map(header_strength, rows), default=0), sum(map(len, rows))

    return max(_SEPARATORS, key=fit)


def _sample(text: str, separator: str) -> list[list[str]]:
    # Not strict, and shorter than the reader's limit on a cell, so this cannot fail.
    lines = io.StringIO(text[:_SAMPLE_CHARACTERS], newline="")
    rows = filter(any, csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return [[tidy(cell) for cell in row] for row in islice(rows, HEADER_SEARCH_ROWS)]


def _refuse_if_too_long(text: str, separator: str) -> None:
    if max(text.count("\n"), text.count("\r")) <= MOST_ROWS:
        return
    rows = filter(any, csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    try:
        if next(islice(rows, MOST_ROWS + 1, None), None):
            raise UnreadableError(TOO_MANY_ROWS)
    except csv.Error as error:
        raise UnreadableError(f"it cannot be split into cells ({error})") from error


def _rows(text: str, separator: str) -> Iterator[NumberedRow]:
    # An unclosed quote would swallow every later row. It is found by a last row that must come back alone.
    end = "\uffff"
    reader = csv.reader(io.StringIO(f"{text}\n{end}", newline=""), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, row in enumerate(reader, start=1):
            if row and row[-1].endswith(end):
                if row != [end]:
                    raise UnreadableError(f'row {number} opens a quotation mark (") that is never closed')
            elif any(row):
                if "\n" in "".join(row) and _swallows_a_row(row, separator):
                    raise UnreadableError(
                        f'row {number} has a stray quotation mark (") that swallows the next row'
                    )
                yield number, list(map(tidy, row))
    except csv.Error as error:
        raise UnreadableError(f"row {number + 1} cannot be split into cells ({error})") from error


def _swallows_a_row(row: list[str], separator: str) -> bool:
    """Whether a cell of several lines holds one with nearly as many separators as a whole row."""
    later_lines = [line for cell in row for line in cell.splitlines()[1:]]
    bare = re.compile(re.escape(separator) + r"(?! )")
    return any(len(bare.findall(line)) >= max(3, len(row) - 4) for line in later_lines)
