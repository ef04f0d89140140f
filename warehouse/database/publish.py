"""Write tables and views to a new DuckDB file, check it, and swap it in whole."""

import glob
import hashlib
import os
import shutil
import stat
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from warehouse.database.query import OFFLINE, connect, sql_text
from warehouse.database.tables import Table
from warehouse.database.views import View, load_views, tables_behind
from warehouse.errors import DiskError, FabricscopeError
from warehouse.home.cache import Cache, fingerprint
from warehouse.home.files import sync_folder, temporary_beside

# No 1.x client opens DuckDB's default format.
STORAGE_VERSION = "v1.4.0"
_SWAP_ATTEMPTS = 50
_MOST_THREADS = 4


class _Content(NamedTuple):
    rows: int
    digest: str


def publish(tables: list[Table], path: Path, cache: Cache | None = None) -> None:
    """Replace the file at `path`, or raise and leave it as it was."""
    scratch = temporary_beside(path)
    draft = scratch / "draft.duckdb"
    try:
        scratch.mkdir()
        _write(tables, draft, cache or Cache())
        # DuckDB's own shell opens a file for writing unless it cannot, and would lock readers out.
        draft.chmod(draft.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        _log_of(path).unlink(missing_ok=True)
        _swap(draft, path)
    except (duckdb.Error, OSError) as error:
        # A checkpoint that cannot be written is fatal to DuckDB.
        on_disk = isinstance(error, OSError | duckdb.IOException | duckdb.FatalException)
        kind = DiskError if on_disk else FabricscopeError
        raise kind(f"The build failed, and the last warehouse stands: {error}") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def _write(tables: list[Table], path: Path, cache: Cache) -> None:
    stacks: dict[str, list[Table]] = defaultdict(list)
    for table in tables:
        stacks[table.name].append(table)
    schema, views = {name: stack[0].columns() for name, stack in stacks.items()}, load_views()
    design = fingerprint(schema, views)
    path.write_bytes(cache.reuse(_empty_warehouse, schema, views, path, key=design))
    with _writing(path) as connection, ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        # The figures come last and are the largest, so they are begun first.
        loads = {
            name: pool.submit(_load, connection.cursor(), stack, path.with_name(name))
            for name, stack in reversed(stacks.items())
        }
        contents = {name: load.result() for name, load in loads.items()}
        written = pool.submit(_checkpoint, connection.cursor())
        _require_ordered_ranges(connection)
        for view, names in zip(views, tables_behind(views), strict=True):
            # A figure is looked up by its ID, which is a key too, so it can add no row to another view.
            rows = [contents.get(name) for name in sorted(names - {"figures"} or names)]
            cache.reuse(_require_unique_key, view, connection, key=(view.name, design, rows))
        written.result()
    _require_whole(path, contents)


@contextmanager
def _writing(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    # The statements are many and small, so they run side by side, each on one thread. With no log, a commit
    # that meets a checkpoint can be lost, so DuckDB must not begin one of its own accord.
    config: dict[str, Any] = OFFLINE | {"threads": 1, "checkpoint_threshold": "1TB"}
    with duckdb.connect(":memory:", config=config) as connection:
        connection.execute(
            f"ATTACH {sql_text(str(path))} AS warehouse "
            f"(STORAGE_VERSION '{STORAGE_VERSION}', BLOCK_SIZE 16384, RECOVERY_MODE 'no_wal_writes');"
            "USE warehouse"
        )
        yield connection
        _checkpoint(connection)


def _checkpoint(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute("CHECKPOINT warehouse")


def _empty_warehouse(schema: dict[str, dict[str, str]], views: list[View], path: Path) -> bytes:
    """Every table and view, and no rows."""
    with _writing(path) as connection:
        connection.execute("CREATE SCHEMA raw")
        for name, columns in schema.items():
            declared = ", ".join(_declared(column, kind) for column, kind in columns.items())
            connection.execute(f"CREATE TABLE raw.{name} ({declared})")
        for view in views:
            _create(connection, view)
    return path.read_bytes()


def _declared(column: str, kind: str) -> str:
    # Left to choose, DuckDB builds a symbol table for each text column: a third of the time to publish.
    return f'"{column}" {kind}' + (" USING COMPRESSION zstd" if kind == "VARCHAR" else "")


def _load(connection: duckdb.DuckDBPyConnection, stack: list[Table], path: Path) -> _Content:
    # Through JSON, not Arrow: importing Arrow, and pandas with it, takes longer than the load.
    if not (content := _write_lines(stack, path)).rows:
        return content
    # Brackets keep a folder's name from being read as a pattern.
    source = sql_text(glob.escape(str(path)))
    types = ", ".join(f"{sql_text(column)}: '{kind}'" for column, kind in stack[0].columns().items())
    connection.execute(
        f"INSERT INTO warehouse.raw.{stack[0].name} FROM read_json({source}, columns = {{{types}}}, "
        "format = 'newline_delimited', hive_partitioning = false)"
    )
    return content


def _write_lines(stack: list[Table], path: Path) -> _Content:
    lines = b"".join([part for table in stack for part in (*table.staged, table.lines())])
    path.write_bytes(lines)
    return _Content(lines.count(b"\n"), hashlib.sha256(lines).hexdigest())


def _create(connection: duckdb.DuckDBPyConnection, view: View) -> None:
    connection.execute(f"BEGIN; CREATE VIEW {view.name} AS {view.sql}")
    columns = connection.view(view.name).columns
    if uncommented := [name for name in columns if name not in view.column_comments]:
        raise _broken(f"the column {view.name}.{uncommented[0]} has no comment")
    comments = [f'COLUMN {view.name}."{name}" IS {sql_text(view.column_comments[name])}' for name in columns]
    comments.append(f"VIEW {view.name} IS {sql_text(view.comment)}")
    connection.execute("".join(f"COMMENT ON {comment};" for comment in comments) + "COMMIT")


def _require_unique_key(view: View, connection: duckdb.DuckDBPyConnection) -> None:
    if view.key:
        key = ", ".join(f'"{name}"' for name in view.key)
        twice = connection.execute(
            f"SELECT {key} FROM {view.name} GROUP BY ALL HAVING count(*) > 1 LIMIT 1"
        ).fetchall()
        if twice:
            raise _broken(f"{view.name} has more than one row for {twice[0]}")


def _require_ordered_ranges(connection: duckdb.DuckDBPyConnection) -> None:
    disordered = connection.execute(
        "SELECT figure_id FROM raw.figures "
        "WHERE value IS NULL OR greatest(low - value, value - high) > 1e-9 * greatest(abs(value), 1)"
    ).fetchone()
    if disordered:
        raise _broken(f"the figure {disordered[0]} lies outside its own range")


def _require_whole(path: Path, contents: dict[str, _Content]) -> None:
    """The other checks see what DuckDB has in memory. This one reads the closed file."""
    with connect(path) as connection:
        # The size is exact for a table from which nothing was deleted.
        sizes = dict(connection.execute("SELECT table_name, estimated_size FROM duckdb_tables()").fetchall())
    for name, content in contents.items():
        if sizes[name] != content.rows:
            raise _broken(f"the file holds {sizes[name]:,} of the {content.rows:,} rows of raw.{name}")


def _broken(invariant: str) -> FabricscopeError:
    return FabricscopeError(f"The new warehouse is unsound, so the last one stands: {invariant}.")


def _swap(draft: Path, path: Path) -> None:
    for attempts_left in reversed(range(_SWAP_ATTEMPTS)):
        try:
            draft.replace(path)
            break
        except PermissionError:
            # Windows will not replace a file that is read-only, or while a reader has it open.
            if not attempts_left:
                raise
            path.chmod(stat.S_IREAD | stat.S_IWRITE)
            time.sleep(0.1)
    sync_folder(path.parent)
