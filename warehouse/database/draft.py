"""The next warehouse: a copy of the last, in which each table that differs is loaded anew."""

import glob
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import duckdb

from warehouse.database import invariants
from warehouse.database.query import attached, connect, sql_text
from warehouse.database.tables import Table, json_keys
from warehouse.database.views import View, load_views, tables_behind
from warehouse.home.cache import Cache, fingerprint
from warehouse.records.grouping import grouped

# No 1.x client opens DuckDB's default format.
STORAGE_VERSION = "v1.4.0"
_MOST_THREADS = 4
Schema = dict[str, dict[str, str]]
"""By table, each column's SQL type."""


class _Content(NamedTuple):
    rows: int
    digest: str


Contents = dict[str, _Content]


def write_draft(tables: list[Table], path: Path, last: Path, cache: Cache) -> None:
    """A checked warehouse at `path`, whose folder also takes the rows on their way in."""
    stacks = grouped(tables, lambda table: table.name)
    schema, views = {name: stack[0].columns() for name, stack in stacks.items()}, load_views()
    design = fingerprint(schema, views)
    held = _begin(path, last, schema, views, design, cache)
    # The figures come last and are the largest, so they are begun first.
    contents = {name: _stage(stacks[name], path.with_name(name), held.get(name)) for name in reversed(stacks)}
    changed = {name: schema[name] for name, content in contents.items() if content != held.get(name)}
    with _writing(path) as connection, ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:

        def side_by_side(jobs: Iterable[Callable[[duckdb.DuckDBPyConnection], None]]) -> None:
            for running in [pool.submit(job, connection.cursor()) for job in jobs]:
                running.result()

        if held:
            _create_tables(connection, changed)
            # The new rows can now take the old ones' place, so the file does not grow.
            _checkpoint(connection)
        side_by_side(partial(_load, path.with_name(n), changed[n]) for n in changed if contents[n].rows)
        keys = [partial(invariants.require_unique_key, view) for view in _keyed_on(views, set(changed))]
        side_by_side([_checkpoint, invariants.require_ordered_ranges, *reversed(keys)])
    # The other checks saw what DuckDB had in memory. This one reads the closed file.
    with connect(path) as connection:
        invariants.require_every_row(connection, {name: content.rows for name, content in contents.items()})
    _contents_of(path.read_bytes(), design, cache, contents)


def _begin(path: Path, last: Path, schema: Schema, views: list[View], design: str, cache: Cache) -> Contents:
    """Copy the last warehouse if it is just as a build left it, or else an empty one. Gives what it holds."""
    empty = cache.reuse(_empty_warehouse, schema, views, path, key=design)
    with suppress(OSError):
        if held := _contents_of(start := last.read_bytes(), design, cache, {}):
            path.write_bytes(start)
            return held
    path.write_bytes(empty)
    return {}


def _contents_of(file: bytes, design: str, cache: Cache, if_new: Contents) -> Contents:
    """What was noted of this very file, so nothing is taken from one that was damaged or altered."""
    return cache.reuse(_file_contents, if_new, key=(design, hashlib.sha256(file).hexdigest()))


def _file_contents(contents: Contents) -> Contents:
    return contents


def _keyed_on(views: list[View], tables: set[str]) -> Iterator[View]:
    """The views whose key may no longer be unique, now that these tables have changed."""
    for view, names in zip(views, tables_behind(views), strict=True):
        # A figure is looked up by its ID, which is a key too, so it can add no row to another view.
        if view.key and tables & (names - {"figures"} or names):
            yield view


@contextmanager
def _writing(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    options = f"STORAGE_VERSION '{STORAGE_VERSION}', BLOCK_SIZE 16384, RECOVERY_MODE 'no_wal_writes'"
    with attached(path, options) as connection:
        yield connection
        _checkpoint(connection)


def _checkpoint(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute("CHECKPOINT warehouse")


def _empty_warehouse(schema: Schema, views: list[View], path: Path) -> bytes:
    """Every table and view, and no rows."""
    with _writing(path) as connection:
        connection.execute("CREATE SCHEMA raw")
        _create_tables(connection, schema)
        for view in views:
            _create_view(connection, view)
    return path.read_bytes()


def _create_tables(connection: duckdb.DuckDBPyConnection, schema: Schema) -> None:
    for name, columns in schema.items():
        declared = ", ".join(_declared(column, kind) for column, kind in columns.items())
        connection.execute(f"CREATE OR REPLACE TABLE raw.{name} ({declared})")


def _declared(column: str, kind: str) -> str:
    # Left to choose, DuckDB tries each method on each column: a third of the time to publish.
    return f'"{column}" {kind} USING COMPRESSION {"zstd" if kind == "VARCHAR" else "uncompressed"}'


def _create_view(connection: duckdb.DuckDBPyConnection, view: View) -> None:
    connection.execute(f"BEGIN; CREATE VIEW {view.name} AS {view.sql}")
    invariants.require_comments(view, columns := connection.view(view.name).columns)
    comments = [f'COLUMN {view.name}."{name}" IS {sql_text(view.column_comments[name])}' for name in columns]
    comments.append(f"VIEW {view.name} IS {sql_text(view.comment)}")
    connection.execute("".join(f"COMMENT ON {comment};" for comment in comments) + "COMMIT")


def _stage(stack: list[Table], path: Path, held: _Content | None) -> _Content:
    # Through JSON, not Arrow: importing Arrow, and pandas with it, takes longer than the load.
    lines = b"".join([part for table in stack for part in (*table.staged, table.lines())])
    if (content := _Content(lines.count(b"\n"), hashlib.sha256(lines).hexdigest())) != held:
        path.write_bytes(lines)
    return content


def _load(staged: Path, columns: dict[str, str], connection: duckdb.DuckDBPyConnection) -> None:
    # Brackets keep a folder's name from being read as a pattern.
    source = sql_text(glob.escape(str(staged)))
    types = ", ".join(
        f"{key}: '{kind}'" for key, kind in zip(json_keys(len(columns)), columns.values(), strict=True)
    )
    connection.execute(
        f"INSERT INTO warehouse.raw.{staged.name} FROM read_json({source}, columns = {{{types}}}, "
        "format = 'newline_delimited', hive_partitioning = false)"
    )
