"""Short connections to a warehouse file."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

import duckdb

Row = dict[str, Any]
_OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
# Our statements are many and small, so each takes one thread. A build keeps no log, and there a commit that
# meets a checkpoint can be lost, so DuckDB must not begin one of its own accord. Nor need it merge the
# batches of a table, which would write them twice.
_OURS: dict[str, Any] = _OFFLINE | {"threads": 1, "checkpoint_threshold": "1TB", "max_vacuum_tasks": 0}
_IDLE = deque[duckdb.DuckDBPyConnection](maxlen=1)


def sql_text(text: str) -> str:
    """A string literal, for the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def attached(path: Path, options: str) -> Iterator[duckdb.DuckDBPyConnection]:
    """For our own statements, which leave nothing behind: so one idle engine is kept for the next caller."""
    try:
        engine = _IDLE.pop()
    except IndexError:
        engine = duckdb.connect(":memory:", config=_OURS)
    with ExitStack() as on_failure:
        on_failure.callback(engine.close)
        yield _attach(engine, path, options)
        engine.execute("USE memory; DETACH warehouse")
        on_failure.pop_all()
    _IDLE.append(engine)


def connect(path: Path) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
    return attached(path, "READ_ONLY")


@contextmanager
def connect_apart(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """For a user's SQL, which may change the engine's settings."""
    with duckdb.connect(":memory:", config=_OFFLINE) as engine:
        yield _attach(engine, path, "READ_ONLY")


def _attach(engine: duckdb.DuckDBPyConnection, path: Path, options: str) -> duckdb.DuckDBPyConnection:
    # `duckdb.connect(path)` would give the old data while this process has the replaced file open.
    return engine.execute(f"ATTACH {sql_text(str(path))} AS warehouse ({options}); USE warehouse")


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
