"""Every row that a build is given reaches the file. All data is invented."""

import threading
from dataclasses import make_dataclass

import pytest

from tests.support import inputs_of, stated
from warehouse.assemble import assemble
from warehouse.database import publish as publishing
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
    monkeypatch.setattr(publishing, "load_views", list)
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
    checkpoint = publishing._checkpoint

    def lose_a_table_after_the_checks(connection):
        if threading.current_thread() is threading.main_thread():
            connection.execute("CREATE OR REPLACE TABLE raw.today AS FROM raw.today LIMIT 0")
        checkpoint(connection)

    monkeypatch.setattr(publishing, "_checkpoint", lose_a_table_after_the_checks)
    with pytest.raises(FabricscopeError, match=r"the file holds 0 of the 1 rows of raw\.today"):
        publish(tables_with(2), home.warehouse, Cache(home.cache))
    assert query(home.warehouse, "SELECT value FROM vendor_quarterly") == [{"value": 1e6}]
