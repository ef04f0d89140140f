"""The warehouse file: when it is rebuilt, what stops the swap, and what readers see meanwhile."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from datetime import date

import duckdb
import pytest

from pipelines.load.rebuild import build_id, ensure_warehouse
from tests.support import FABRICSCOPE, inputs_of, stated
from tests.warehouse.database.test_publish import batches_with
from warehouse.database.publish import publish
from warehouse.database.query import query
from warehouse.database.views import load_views, tables_behind
from warehouse.errors import FabricscopeError
from warehouse.home.cache import Cache
from warehouse.stores.ledger import Ledger

READER = """
import sys, time
from pathlib import Path
from warehouse.database.query import query

path, stop, seen = Path(sys.argv[1]), Path(sys.argv[2]), set()
print("ready", flush=True)
while not stop.exists():
    (row,) = query(path, "SELECT value, revenue FROM vendor_quarterly, (SELECT revenue FROM vendor_metrics)")
    assert row["value"] == row["revenue"], row
    seen.add(row["value"])
    time.sleep(0.05)
print(len(seen))
"""


def test_a_read_builds_only_when_an_input_has_changed(home):
    ensure_warehouse(home)
    first = build_id(home)
    ensure_warehouse(home)
    assert build_id(home) == first
    Ledger(home).add([stated("nokia", "revenue", "FY2024Q1", 5)], file=None)
    assert query(ensure_warehouse(home), "SELECT value FROM vendor_quarterly WHERE vendor = 'nokia'") == [
        {"value": 5e6}
    ]


def test_a_corrupt_warehouse_is_rebuilt_and_a_stale_log_is_not_replayed(home, cli):
    home.warehouse.write_bytes(b"not a database")
    stale_log = home.root / "warehouse.duckdb.wal"
    stale_log.write_bytes(b"stale")
    before = cli.sql("FROM who_gets_paid ORDER BY ALL")
    assert before
    assert not stale_log.exists()

    # Damage that leaves the size and the time as they were, as a failing disk would.
    status = home.warehouse.stat()
    home.warehouse.chmod(0o644)
    with home.warehouse.open("r+b") as file:
        file.seek(20_000)
        file.write(b"\xff" * (status.st_size - 20_000))
    os.utime(home.warehouse, ns=(status.st_atime_ns, status.st_mtime_ns))
    command = [*FABRICSCOPE, "sql", "FROM who_gets_paid ORDER BY ALL", "--format", "json"]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout) == before


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda tables: [*tables, *(table for table in tables if table.name == "levels")],
            "more than one row",
        ),
        (
            lambda tables: [*tables, *(table for table in tables if table.name == "figures")],
            "more than one row",
        ),
        (lambda tables: [table for table in tables if table.name != "levels"], "levels does not exist"),
        (
            lambda tables: [
                table._replace(
                    rows=[replace(row, interval=row.interval._replace(low=1e15)) for row in table.rows]
                )
                if table.name == "figures"
                else table
                for table in tables
            ],
            "outside its own range",
        ),
    ],
)
def test_a_broken_invariant_stops_the_swap(home, spoil, message):
    publish(batches_with(1), home.warehouse, Cache(home.cache))
    with pytest.raises(FabricscopeError, match=message):
        publish(map(spoil, batches_with(2)), home.warehouse, Cache(home.cache))
    assert query(home.warehouse, "SELECT value FROM vendor_quarterly") == [{"value": 1e6}]
    assert not list(home.root.glob(".*"))


def test_readers_in_other_processes_see_no_error_and_no_mixed_state_through_50_rebuilds(
    home, tmp_path, monkeypatch
):
    # Only the views and tables that the readers need: the rest are most of the cost of a build.
    views = []
    for view in reversed(load_views()):
        if any(re.search(rf"(FROM|JOIN)\s+{view.name}\b", sql) for sql in [READER, *(v.sql for v in views)]):
            views.insert(0, view)
    monkeypatch.setattr("warehouse.database.draft.load_views", lambda: views)
    needed = {"figures", *re.findall(r"raw\.(\w+)", " ".join(view.sql for view in views))}

    def build(value):
        batches = [[table for table in tables if table.name in needed] for tables in batches_with(value)]
        publish(batches, home.warehouse)

    build(100)
    stop = tmp_path / "stop"
    command = [sys.executable, "-P", "-c", READER, home.warehouse, stop]
    readers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    try:
        assert [reader.stdout.readline() for reader in readers] == ["ready\n"] * 2
        for value in range(1, 51):
            build(value)
    finally:
        stop.touch()
        builds_seen = [reader.communicate(timeout=120)[0] for reader in readers]
    assert [reader.returncode for reader in readers] == [0, 0]
    assert min(map(int, builds_seen)) > 10


def test_duckdbs_own_client_opens_it_and_every_view_and_column_has_a_comment(starter_warehouse):
    with duckdb.connect(starter_warehouse, read_only=True) as connection:
        views = connection.execute("SELECT comment FROM duckdb_views() WHERE NOT internal").fetchall()
        columns = connection.execute(
            "SELECT comment FROM duckdb_columns() WHERE NOT internal AND schema_name = 'main'"
        ).fetchall()
    assert len(views) > 14
    assert all(comment for (comment,) in views + columns)


def test_a_views_key_is_checked_again_when_any_table_that_duckdb_reads_for_it_changes(starter_warehouse):
    views = load_views()
    with duckdb.connect(starter_warehouse, read_only=True) as connection:
        connection.execute("PRAGMA disable_optimizer")
        for view, tables in zip(views, tables_behind(views), strict=True):
            ((_, plan),) = connection.execute(f"EXPLAIN (FORMAT json) FROM {view.name}").fetchall()
            scanned = set(re.findall(r'"Table": "\w+\.raw\.\W*(\w+)', plan))
            assert set() < scanned <= tables, view.name


def test_as_of_counts_an_undated_row_from_when_it_was_recorded_and_a_month_from_its_end():
    inputs = inputs_of(
        stated("arista", "revenue", "FY2024Q1", 1),
        stated("arista", "revenue", "FY2024Q2", 2, published_on="2024-08"),
    )
    days = (date(2024, 8, 30), date(2024, 8, 31), date(2026, 12, 23), date(2026, 12, 26))
    assert [len(inputs.published_by(day).history) for day in days] == [0, 1, 1, 2]


def test_as_of_never_touches_the_live_warehouse_or_a_file_of_another_kind(cli, home, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    for output in (
        [],
        ["--output", home.warehouse],
        ["--output", notes],
        ["--output", tmp_path / "no" / "x"],
    ):
        assert cli("build", "--as-of", "2024-01-01", *output).status == 2
    assert (notes.read_text(), home.warehouse.exists()) == ("mine", False)


def test_a_home_from_a_newer_release_is_refused(cli, home):
    (home.root / "FORMAT").write_text("3\n")
    result = cli("sql", "select 1")
    assert (result.status, "newer Fabricscope" in result.err, home.warehouse.exists()) == (1, True, False)
