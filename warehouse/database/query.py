"""Short, read-only connections to a warehouse file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

Row = dict[str, Any]
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


def sql_text(text: str) -> str:
    """A string literal, for the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def connect(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    # `duckdb.connect(path)` would give the old data while this process has the replaced file open.
    with duckdb.connect(":memory:", config=OFFLINE) as connection:
        connection.execute(f"ATTACH {sql_text(str(path))} AS warehouse (READ_ONLY); USE warehouse")
        yield connection


def column_names(result: duckdb.DuckDBPyConnection) -> list[str]:
    """Made unique, so that a join that gives one name twice loses no column."""
    names: list[str] = []
    for name, *_ in result.description:
        while name in names:
            name += "_"
        names.append(name)
    return names


def fetch(connection: duckdb.DuckDBPyConnection, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
    result = connection.execute(sql, parameters) if parameters else connection.execute(sql)
    names = column_names(result)
    return [dict(zip(names, cells, strict=True)) for cells in result.fetchall()]


def query(path: Path, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
    with connect(path) as connection:
        return fetch(connection, sql, parameters)
