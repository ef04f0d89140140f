"""The next warehouse: a copy of the last, in which each table that differs is loaded anew."""

import glob
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

import duckdb

from warehouse.database import invariants
from warehouse.database.handover import hand_over
from warehouse.database.query import attached, connect, sql_text
from warehouse.database.tables import Table, json_keys
from warehouse.database.views import View, load_views, tables_behind
from warehouse.home.cache import Cache
from warehouse.records.grouping import grouped

# No 1.x client opens DuckDB's default format.
STORAGE_VERSION = "v1.4.0"
_OPTIONS = f"STORAGE_VERSION '{STORAGE_VERSION}', BLOCK_SIZE 16384, RECOVERY_MODE 'no_wal_writes'"
Columns = dict[str, str]
"""Each one's SQL type."""


class _Part(NamedTuple):
    """One batch's rows of one table."""

    columns: Columns
    rows: int
    digest: str


Contents = dict[str, list[_Part]]
_Batch = dict[str, tuple[Columns, bytes]]
"""By table, its columns and its rows as JSON Lines."""


def write_draft(batches: Iterable[list[Table]], path: Path, last: Path, cache: Cache) -> None:
    """A checked warehouse at `path`, whose folder also takes the rows on their way in."""
    contents = hand_over(map(_staged, batches), partial(_write, path, last, cache))
    # The other checks saw what DuckDB had in memory. This one reads the closed file.
    with connect(path) as connection:
        rows = {name: sum(part.rows for part in parts) for name, parts in contents.items()}
        invariants.require_every_row(connection, rows)
    cache.put(write_draft, _identity(path.read_bytes()), contents)


def _staged(tables: list[Table]) -> _Batch:
    # Through JSON, not Arrow: importing Arrow, and pandas with it, takes longer than the load.
    return {
        name: (stack[0].columns(), b"".join([part for own in stack for part in (*own.staged, own.lines())]))
        for name, stack in grouped(tables, lambda table: table.name).items()
    }


def _write(path: Path, last: Path, cache: Cache, batches: Iterator[_Batch]) -> Contents:
    held: Contents = {}
    with suppress(OSError):
        held = cast(Contents, cache.get(write_draft, _identity(start := last.read_bytes())) or {})
    if held:
        path.write_bytes(start)
    with attached(path, _OPTIONS) as connection:
        draft = _Draft(connection, path.parent, held)
        for batch in batches:
            draft.add(batch)
        draft.finish()
    return dict(draft.contents)


def _identity(file: bytes) -> object:
    """What a build noted holds for that very file, and not for one that was since damaged or altered."""
    return load_views(), hashlib.sha256(file).hexdigest()


class _Draft:
    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path, held: Contents) -> None:
        self._connection, self._folder, self._held = connection, folder, held
        self.contents: Contents = defaultdict(list)
        self._unloaded: dict[str, list[bytes]] = defaultdict(list)
        self._replaced: set[str] = set()
        self._unchecked = _keyed_views()
        connection.execute("CREATE SCHEMA IF NOT EXISTS raw")

    def add(self, batch: _Batch) -> None:
        for name, (columns, lines) in batch.items():
            self.contents[name].append(_Part(columns, lines.count(b"\n"), hashlib.sha256(lines).hexdigest()))
            self._unloaded[name].append(lines)
        so_far = {name: self._held.get(name, [])[: len(parts)] for name, parts in self.contents.items()}
        self._load_unlike(so_far)
        if _design(so_far) == _design(self.contents):
            self._check_keys({name for name, parts in so_far.items() if len(parts) == len(self._held[name])})

    def finish(self) -> None:
        self._load_unlike(self._held)
        if _design(self._held) != _design(self.contents):
            for name in self._held.keys() - self.contents.keys():
                self._connection.execute(f"DROP TABLE raw.{name}")
            for view in load_views():
                _create_view(self._connection, view)
            self._unchecked = _keyed_views()
        self._check_keys(set(self.contents))
        invariants.require_ordered_ranges(self._connection)
        _checkpoint(self._connection)

    def _load_unlike(self, held: Contents) -> None:
        """A table's rows wait until a part of it differs: only then is it replaced."""
        differing = {name for name, parts in self.contents.items() if parts != held.get(name)}
        for name in sorted(differing - self._replaced):
            _create_table(self._connection, name, self.contents[name][0].columns)
        if "figures" in differing - self._replaced:
            # They are most of the file. The new ones can now take their place, so it does not grow.
            _checkpoint(self._connection)
        self._replaced |= differing
        for name in sorted(self._replaced & self._unloaded.keys()):
            if lines := b"".join(self._unloaded.pop(name)):
                (staged := self._folder / name).write_bytes(lines)
                _load(staged, self.contents[name][0].columns, self._connection)
        _checkpoint(self._connection)

    def _check_keys(self, whole: set[str]) -> None:
        """Of each view whose tables have all their rows, if one of them has changed."""
        for view, tables in self._unchecked:
            if tables <= whole and tables & self._replaced:
                invariants.require_unique_key(view, self._connection)
        self._unchecked = [(view, tables) for view, tables in self._unchecked if not tables <= whole]


def _design(contents: Contents) -> dict[str, list[Columns]]:
    return {name: [part.columns for part in parts] for name, parts in contents.items()}


def _keyed_views() -> list[tuple[View, set[str]]]:
    """Each with the tables on which its key rests."""
    views = load_views()
    # A figure is looked up by its ID, which is a key too, so it can add no row to another view.
    behind = [names - {"figures"} or names for names in tables_behind(views)]
    return [(view, tables) for view, tables in zip(views, behind, strict=True) if view.key]


def _checkpoint(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute("CHECKPOINT warehouse")


def _create_table(connection: duckdb.DuckDBPyConnection, name: str, columns: Columns) -> None:
    declared = ", ".join(_declared(column, kind) for column, kind in columns.items())
    connection.execute(f"CREATE OR REPLACE TABLE raw.{name} ({declared})")


def _declared(column: str, kind: str) -> str:
    # Left to choose, DuckDB tries each method on each column: a third of the time to publish.
    return f'"{column}" {kind} USING COMPRESSION {"zstd" if kind == "VARCHAR" else "uncompressed"}'


def _create_view(connection: duckdb.DuckDBPyConnection, view: View) -> None:
    connection.execute(f"BEGIN; CREATE OR REPLACE VIEW {view.name} AS {view.sql}")
    invariants.require_comments(view, columns := connection.view(view.name).columns)
    comments = [f'COLUMN {view.name}."{name}" IS {sql_text(view.column_comments[name])}' for name in columns]
    comments.append(f"VIEW {view.name} IS {sql_text(view.comment)}")
    connection.execute("".join(f"COMMENT ON {comment};" for comment in comments) + "COMMIT")


def _load(staged: Path, columns: Columns, connection: duckdb.DuckDBPyConnection) -> None:
    # Brackets keep a folder's name from being read as a pattern.
    source = sql_text(glob.escape(str(staged)))
    types = ", ".join(
        f"{key}: '{kind}'" for key, kind in zip(json_keys(len(columns)), columns.values(), strict=True)
    )
    connection.execute(
        f"INSERT INTO warehouse.raw.{staged.name} FROM read_json({source}, columns = {{{types}}}, "
        "format = 'newline_delimited', hive_partitioning = false)"
    )
