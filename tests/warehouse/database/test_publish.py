"""Every row that a build is given reaches the file. All data is invented."""

import threading
from dataclasses import make_dataclass

import duckdb
import pytest

from tests.support import contents, inputs_of, stated
from warehouse.assemble import assemble
from warehouse.database import draft
from warehouse.database.publish import publish
from warehouse.database.query import query
from warehouse.database.tables import Table
from warehouse.errors import FabricscopeError
from warehouse.home.cache import Cache

Wide = make_dataclass("Wide", [(f"column{number}", str) for number in range(20)])


def tables_with(value):
    return assemble(inputs_of(stated("arista", "revenue", "FY2024Q1", value)))


def test_two_large_tables_that_are_loaded_side_by_side_both_reach_the_file(home, monkeypatch):
    # Each is large enough for DuckDB to begin a checkpoint of its own accord, which can lose the other.
    monkeypatch.setattr(draft, "load_views", list)
    rows = [Wide(*[str(number)] * 20) for number in range(100_000)]
    tables = [table for table in tables_with(1) if table.name == "figures"]
    for name, count in (("one", 70_000), ("other", 100_000)):
        tables.append(Table(name, Wide, (), [Table(name, Wide, rows[:count]).lines()]))
    counts = "SELECT (SELECT count(*) FROM raw.one) AS one, (SELECT count(*) FROM raw.other) AS other"
    for _ in range(3):
        publish(tables, home.warehouse)
        assert query(home.warehouse, counts) == [{"one": 70_000, "other": 100_000}]


def test_rows_that_do_not_reach_the_file_stop_the_swap(home, monkeypatch):
    publish(tables_with(1), home.warehouse, Cache(home.cache))
    checkpoint, checked = draft._checkpoint, threading.Event()

    def lose_a_table_after_the_checks(connection):
        if threading.current_thread() is not threading.main_thread():
            checked.set()
        elif checked.is_set():
            connection.execute("CREATE OR REPLACE TABLE raw.today AS FROM raw.today LIMIT 0")
        checkpoint(connection)

    monkeypatch.setattr(draft, "_checkpoint", lose_a_table_after_the_checks)
    with pytest.raises(FabricscopeError, match=r"the file holds 0 of the 1 rows of raw\.today"):
        publish(tables_with(2), home.warehouse, Cache(home.cache))
    assert query(home.warehouse, "SELECT value FROM vendor_quarterly") == [{"value": 1e6}]


@pytest.fixture
def loaded(monkeypatch):
    """The names of the tables that builds have loaded."""
    names, load = [], draft._load
    monkeypatch.setattr(
        draft, "_load", lambda staged, *rest: (names.append(staged.name), load(staged, *rest))
    )
    return names


def test_a_rebuild_loads_only_the_tables_that_differ_and_equals_a_first_build(home, tmp_path, loaded):
    publish(tables_with(1), home.warehouse, Cache(home.cache))
    assert {"labels", "figures"} <= set(loaded)
    size = home.warehouse.stat().st_size
    # With no rows at all, tables that were full must be emptied.
    for tables in (tables_with(2), assemble(inputs_of()), tables_with(3), tables_with(1)):
        loaded.clear()
        publish(tables, home.warehouse, Cache(home.cache))
        assert "labels" not in loaded
        publish(tables, first := tmp_path / "first.duckdb")
        assert contents(home.warehouse) == contents(first)
    assert home.warehouse.stat().st_size < 1.2 * size


def test_nothing_is_kept_from_a_warehouse_that_was_altered(home):
    publish(tables_with(1), home.warehouse, Cache(home.cache))
    built = contents(home.warehouse)
    home.warehouse.chmod(0o644)
    with duckdb.connect(home.warehouse) as connection:
        connection.execute("UPDATE raw.labels SET name = 'Altered'; CREATE TABLE raw.added AS SELECT 1")
    publish(tables_with(1), home.warehouse, Cache(home.cache))
    assert contents(home.warehouse) == built
