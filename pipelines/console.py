"""Rows go to standard output as a table, CSV or JSON; everything else goes to standard error."""

import csv
import io
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Annotated

import orjson
import typer

from warehouse.figures.wording import spreadsheet_text

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]


def write_any_text() -> None:
    """A pipe gets UTF-8 whatever the locale; a terminal gets an escape for what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def printable(text: str) -> str:
    """Outside text must not steer the terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def say_stored(entry: int) -> None:
    say(f"Stored as ledger entry {entry}. To take it back: fabricscope ledger undo {entry}")


def print_rows(
    rows: Sequence[Mapping[str, object]], style: Format, columns: Sequence[str] | None = None
) -> None:
    """`columns` gives the header when there may be no rows."""
    if style is Format.JSON:
        print(orjson.dumps(_for_json(rows), default=str, option=orjson.OPT_INDENT_2).decode())
        return
    names = list(columns or dict.fromkeys(name for row in rows for name in row))
    if style is Format.CSV:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(names)
        writer.writerows([spreadsheet_text(row.get(name)) for name in names] for row in rows)
    else:
        _print_table(rows, names)


def _for_json(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(name): _for_json(cell) for name, cell in value.items()}
    if isinstance(value, list | tuple):
        return [_for_json(cell) for cell in value]
    # A stated 4.70 keeps its last zero, which is its precision, and a whole number may pass 64 bits.
    if isinstance(value, Decimal) or type(value) is int:
        return orjson.Fragment(f"{Decimal(value):f}")
    return value


def _table_cell(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:,.0f}" if abs(cell) >= 10_000 else f"{cell:.6g}"
    return "" if cell is None else printable(str(cell))


def _print_table(rows: Sequence[Mapping[str, object]], names: list[str]) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in names:
        numeric = any(isinstance(row.get(name), float | int | Decimal) for row in rows)
        table.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_table_cell(row.get(name))) for name in names))
    # In a pipe nothing is wrapped, so that a row stays one line.
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 10_000
    Console(width=width).print(table)
