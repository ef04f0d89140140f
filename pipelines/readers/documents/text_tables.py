"""Find tables in plain lines, where a PDF or a paste has kept the order of the cells but not their places."""

import re
from math import lcm

from pipelines.readers.documents.article import Cell, TableGrid
from pipelines.readers.words import MONTH

_CELL = r"(?:(?:Up|Down) )?\$? ?\(?-?\d+(?:,\d{3})*(?:\.\d+)?\)?(?: ?%\)?| pts)?|\$? ?[—–]"
_CELLS = re.compile(_CELL)
_ROW = re.compile(rf"(?P<label>[^\d$]{{0,90}}?)(?P<cells>(?:(?:^| )(?>{_CELL})){{2,16}})")
_DAY = rf"{MONTH}\.? \d\d?\b,?(?: \d{{4}})?"
_HEADER_CELL = re.compile(
    rf"(?:\w+ months|(?:fiscal )?(?:quarters?|years?)|two fiscal quarters) ended(?: {_DAY})?|{_DAY}"
    r"|Q[1-4] ?(?:FY)? ?\d{2,4}|FY ?\d{2,4}|\b20\d\d\b|[QY]/[QY]",
    re.IGNORECASE,
)
_SCALE_NOTE = re.compile(r"\(.*?\)|unaudited|as of", re.IGNORECASE)
_UNDATED_HEADER = re.compile(r"(?:%|of|total|change|increase|\(?decrease\)?|\s)+", re.IGNORECASE)
_CAPTION_LINES = 5
_LABEL_WORDS = 8
_WIDTH = lcm(*range(1, 17))


def take_tables(lines: list[str]) -> tuple[list[str], list[TableGrid]]:
    """The lines with every row of figures blanked, and the tables that have dated columns."""
    prose: list[str] = []
    grids: list[TableGrid] = []
    columns, in_header = 0, False
    for number, line in enumerate(lines):
        header, row = _header_cells(line), _ROW.fullmatch(line)
        if header:
            if not in_header:
                grids.append(TableGrid([], " ".join(lines[max(0, number - _CAPTION_LINES) : number + 1])))
            columns = _add_header(grids[-1], header, columns if in_header else 0)
        elif row and columns:
            grids[-1].rows.append(_data_row(row, columns))
        elif line and not _UNDATED_HEADER.fullmatch(line):
            columns = columns if len(line.split()) <= _LABEL_WORDS else 0
            if columns:
                grids[-1].rows.append([Cell(0, 1, line)])
        in_header = bool(header)
        prose.append("" if header or row else line)
    return prose, grids


def _header_cells(line: str) -> list[str]:
    cells = _HEADER_CELL.findall(line)
    return cells if len(cells) <= 16 and not _SCALE_NOTE.sub("", _HEADER_CELL.sub("", line)).strip() else []


def _spread(texts: list[str]) -> list[Cell]:
    step = _WIDTH // len(texts)
    return [Cell(1 + place * step, 1 + (place + 1) * step, text) for place, text in enumerate(texts)]


def _add_header(grid: TableGrid, cells: list[str], above: int) -> int:
    """The number of columns, or 0 if the lines of the header do not divide evenly."""
    grid.rows.append(_spread(cells))
    return 0 if above and len(cells) % above else len(cells)


def _data_row(row: re.Match[str], columns: int) -> list[Cell]:
    cells = [cell.strip() for cell in _CELLS.findall(row["cells"])]
    if len(cells) != columns:
        # Shares of the total often stand beside the amounts, under no date of their own.
        cells = [cell for cell in cells if "%" not in cell]
    return [
        Cell(0, 1, row["label"] or "-"),
        *(_spread(cells) if len(cells) == columns else [Cell(0, 0, "0")]),
    ]
