"""Run a stranger's query in a child process, since DuckDB's own limits on time and memory are soft."""

import json
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple

from warehouse.database.query import Row
from warehouse.errors import FabricscopeError, InputError

EXIT_OUT_OF_MEMORY = 70
_AT_ONCE = threading.BoundedSemaphore(3)
_SECONDS_IN_QUEUE = 3


class Limits(NamedTuple):
    seconds: float = 6
    memory_mb: int = 1024
    rows: int = 50_000
    result_mb: int = 25


LIMITS = Limits()


class Answer(NamedTuple):
    columns: list[str]
    rows: list[Row]
    is_cut_short: bool


def out_of_memory(limits: Limits) -> str:
    return f"The query needed more than {limits.memory_mb:,} MB of memory, so it was stopped. Ask for less."


def run_sandboxed(path: Path, sql: str, limits: Limits = LIMITS) -> Answer:
    """The query's rows, or an `InputError` that says why it was refused."""
    if not _AT_ONCE.acquire(timeout=_SECONDS_IN_QUEUE):
        raise FabricscopeError("Too many queries are running. Try again in a few seconds.")
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", "warehouse.database.sandbox_child"],
            input=json.dumps([str(path), sql, limits]).encode(),
            capture_output=True,
            timeout=limits.seconds,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(
            f"The query ran for more than {limits.seconds:g} seconds, so it was stopped. Narrow it, or "
            "use the command line, which has no limit."
        ) from error
    finally:
        _AT_ONCE.release()
    if child.returncode == EXIT_OUT_OF_MEMORY:
        raise InputError(out_of_memory(limits))
    if child.returncode:
        raise InputError("The query was stopped, most likely for want of memory. Ask for less.")
    reply = json.loads(child.stdout)
    if "refusal" in reply:
        raise InputError(reply["refusal"])
    rows = [dict(zip(reply["columns"], cells, strict=True)) for cells in reply["rows"]]
    return Answer(reply["columns"], rows, reply["is_cut_short"])
