"""The child of `sandbox`: confines itself, runs one query, and replies in JSON."""

import json
import math
import os
import sys
import threading
import time
from decimal import Decimal
from pathlib import Path

import duckdb

from warehouse.database.query import column_names, connect_apart
from warehouse.database.sandbox import EXIT_OUT_OF_MEMORY, Limits, out_of_memory
from warehouse.errors import InputError

_MEGABYTE = 2**20
# MULTI is a PIVOT. This list only words the refusal: the read-only file and the lockdown enforce it.
_READS = ("SELECT", "EXPLAIN", "MULTI")
_LOCKDOWN = """
SET threads = 1;
SET memory_limit = '{memory_mb}MB';
SET temp_directory = '';
SET enable_external_access = false;
SET disabled_filesystems = 'LocalFileSystem';
SET lock_configuration = true
"""


def _confine(limits: Limits) -> None:
    if sys.platform == "win32":
        return
    import resource

    # Should the parent die, its timer dies with it.
    seconds = math.ceil(limits.seconds) + 2
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    allowed = limits.memory_mb * _MEGABYTE
    if sys.platform == "linux":
        # On top of what the libraries have mapped already, which grows with the number of cores.
        allowed += int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (allowed, allowed))
        return

    def watch_memory() -> None:  # macOS does not enforce RLIMIT_AS.
        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < allowed:
            time.sleep(0.02)
        os._exit(EXIT_OUT_OF_MEMORY)

    threading.Thread(target=watch_memory, daemon=True).start()


def _require_one_read(connection: duckdb.DuckDBPyConnection, sql: str) -> None:
    statements = connection.extract_statements(sql)
    if any(statement.type.name not in _READS for statement in statements):
        raise InputError("The warehouse is read-only here: only a query that reads, such as SELECT, can run.")
    if not statements:
        raise InputError("The query is empty. Start from one of the examples.")
    if len(statements) > 1:
        raise InputError("Run one query at a time.")


def _cell(value: object) -> object:
    if isinstance(value, Decimal):
        return float(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _answer(path: Path, sql: str, limits: Limits) -> str:
    with connect_apart(path) as connection:
        connection.execute(_LOCKDOWN.format(memory_mb=limits.memory_mb // 2))
        _confine(limits)
        _require_one_read(connection, sql)
        columns = column_names(connection.execute(sql))
        found = connection.fetchmany(limits.rows + 1)
    rows = [[_cell(value) for value in row] for row in found[: limits.rows]]
    reply = json.dumps({"columns": columns, "rows": rows, "is_cut_short": len(found) > limits.rows})
    if len(reply) > limits.result_mb * _MEGABYTE:
        raise InputError(f"The result is larger than {limits.result_mb} MB. Ask for fewer rows or columns.")
    return reply


def _reason(error: Exception, limits: Limits) -> str:
    if isinstance(error, MemoryError | duckdb.OutOfMemoryException):
        return out_of_memory(limits)
    if isinstance(error, duckdb.PermissionException):
        return "A query here cannot reach files or the network: it can read only the warehouse's views."
    return str(error)[:2000]


def main() -> None:
    path, sql, numbers = json.load(sys.stdin)
    limits = Limits(*numbers)
    try:
        reply = _answer(Path(path), sql, limits)
    except (
        InputError,
        duckdb.Error,
        MemoryError,
        ValueError,
        OverflowError,
        RuntimeError,
        TypeError,
    ) as error:
        reply = json.dumps({"refusal": _reason(error, limits)})
    sys.stdout.write(reply)


if __name__ == "__main__":
    main()
