"""Every row that a build is given reaches the file. All data is invented."""

import sys
from dataclasses import make_dataclass, replace

import duckdb
import pytest

from tests.support import contents, inputs_of, stated
from warehouse.assemble import assemble
from warehouse.database import draft
from warehouse.database.lineage import with_figures
from warehouse.database.publish import publish
from warehouse.database.query import query
from warehouse.database.tables import Check, Table
from warehouse.errors import FabricscopeError
from warehouse.figures.figure import Figure, Interval
from warehouse.home.cache import Cache

Wide = make_dataclass("Wide", [(f"column{number}", str) for number in range(20)])
Number = make_dataclass("Number", [("item", int)])
Word = make_dataclass("Word", [("item", str)])


def batches_with(value):
    return list(assemble(inputs_of(stated("arista", "revenue", "FY2024Q1", value))))


def test_two_large_tables_both_reach_the_file(home, monkeypatch):
    # Each is large enough for DuckDB to begin a checkpoint of its own accord, which can lose the other.
    monkeypatch.setattr(draft, "load_views", list)
    rows = [Wide(*[str(number)] * 20) for number in range(100_000)]
    tables = [table for table in batches_with(1)[0] if table.name == "figures"]
    for name, count in (("one", 70_000), ("other", 100_000)):
        tables.append(Table(name, Wide, (), [Table(name, Wide, rows[:count]).lines()]))
    counts = "SELECT (SELECT count(*) FROM raw.one) AS one, (SELECT count(*) FROM raw.other) AS other"
    for _ in range(3):
        publish([tables], home.warehouse)
        assert query(home.warehouse, counts) == [{"one": 70_000, "other": 100_000}]


def test_rows_that_do_not_reach_the_file_stop_the_swap(home, monkeypatch):
    publish(batches_with(1), home.warehouse, Cache(home.cache))

    def lose_a_table_after_the_checks(connection):
        connection.execute("CREATE OR REPLACE TABLE raw.today AS FROM raw.today LIMIT 0")

    monkeypatch.setattr(draft.invariants, "require_ordered_ranges", lose_a_table_after_the_checks)
    with pytest.raises(FabricscopeError, match=r"the file holds 0 of the 1 rows of raw\.today"):
        publish(batches_with(2), home.warehouse, Cache(home.cache))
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
    publish(batches_with(1), home.warehouse, Cache(home.cache))
    assert {"labels", "figures"} <= set(loaded)
    # A first build has no spare blocks yet, so growth is measured from the first rebuild.
    publish(batches_with(4), home.warehouse, Cache(home.cache))
    size = home.warehouse.stat().st_size
    # With no rows at all, tables that were full must be emptied.
    for batches in (batches_with(2), list(assemble(inputs_of())), batches_with(3), batches_with(1)):
        loaded.clear()
        publish(batches, home.warehouse, Cache(home.cache))
        assert "labels" not in loaded
        publish(batches, first := tmp_path / "first.duckdb")
        assert contents(home.warehouse) == contents(first)
    assert home.warehouse.stat().st_size < 1.2 * size


def test_the_file_does_not_grow_with_each_rebuild(home):
    sizes, versions = [], [batches_with(1), batches_with(2)]
    for batches in versions * 8:
        publish(batches, home.warehouse, Cache(home.cache))
        sizes.append(home.warehouse.stat().st_size)
    assert max(sizes) < 2 * sizes[0] and max(sizes[8:]) < 1.1 * max(sizes[:8]), sizes


def test_nothing_is_kept_from_a_warehouse_that_was_altered(home):
    publish(batches_with(1), home.warehouse, Cache(home.cache))
    built = contents(home.warehouse)
    home.warehouse.chmod(0o644)
    with duckdb.connect(home.warehouse) as connection:
        connection.execute("UPDATE raw.labels SET name = 'Altered'; CREATE TABLE raw.added AS SELECT 1")
    publish(batches_with(1), home.warehouse, Cache(home.cache))
    assert contents(home.warehouse) == built


def parts(*batches):
    """Each batch is a table's name and its items, which are all numbers or all words."""
    for name, *items in batches:
        kind = Word if items and isinstance(items[0], str) else Number
        yield [Table(name, kind, [kind(item) for item in items])]


@pytest.mark.parametrize(
    "later",
    [
        pytest.param([("a", 1), ("a", 9), ("b", 3)], id="a later part differs"),
        pytest.param([("a", 9), ("a", 2), ("b", 3)], id="an earlier part differs"),
        pytest.param([("a", 1), ("a",), ("b", 3)], id="a part is empty"),
        pytest.param([("a", 1), ("b", 3)], id="a part is gone"),
        pytest.param([("a", 1), ("a", 2), ("b", 3), ("a", 4)], id="one more part"),
        pytest.param([("a", 1), ("a", 2)], id="a table is gone"),
        pytest.param([("a", 1), ("a", 2), ("b", 3), ("c", 4)], id="one more table"),
        pytest.param([("a", 1), ("a", 2), ("b", "three")], id="another type"),
    ],
)
def test_a_table_that_comes_in_parts_holds_just_the_latest_builds_rows(home, monkeypatch, later):
    monkeypatch.setattr(draft, "load_views", list)
    for batches in ([("a", 1), ("a", 2), ("b", 3)], later):
        publish(
            with_figures([[Table("checks", Check, [])], *parts(*batches)]), home.warehouse, Cache(home.cache)
        )
    names = query(home.warehouse, "SELECT table_name FROM duckdb_columns() WHERE column_name = 'item'")
    stored = [
        (name, row["item"])
        for name in sorted(row["table_name"] for row in names)
        for row in query(home.warehouse, f"FROM raw.{name} ORDER BY item")
    ]
    assert stored == sorted((name, item) for name, *items in later for item in items)


def test_a_key_is_checked_once_its_last_part_has_come(home):
    first, last = batches_with(1), batches_with(2)
    first[-1].append(next(table for table in first[0] if table.name == "levels")._replace(rows=[]))
    last[-1] += [table for table in last[0] if table.name == "levels"]
    publish(first, home.warehouse, Cache(home.cache))
    with pytest.raises(FabricscopeError, match="more than one row"):
        publish(last, home.warehouse, Cache(home.cache))


@pytest.mark.parametrize("failure", [FabricscopeError, KeyboardInterrupt])
def test_a_build_that_stops_between_batches_leaves_the_last_warehouse(home, failure):
    publish(batches_with(1), home.warehouse, Cache(home.cache))
    built, turn = home.warehouse.read_bytes(), sys.getswitchinterval()

    def stopping():
        yield from batches_with(2)[:2]
        raise failure("Invented")

    with pytest.raises(failure, match="Invented"):
        publish(stopping(), home.warehouse, Cache(home.cache))
    assert home.warehouse.read_bytes() == built and not list(home.root.glob(".*"))
    assert sys.getswitchinterval() == pytest.approx(turn)


def test_a_build_that_starts_from_another_keeps_nothing_of_it(home, tmp_path, loaded):
    publish(batches_with(2), fresh := tmp_path / "fresh.duckdb")
    publish(batches_with(1), home.warehouse, Cache(home.cache))
    loaded.clear()
    publish(batches_with(2), other := tmp_path / "other.duckdb", Cache(home.cache), like=home.warehouse)
    assert contents(other) == contents(fresh) and "labels" not in loaded


def test_a_figure_is_stored_once_across_batches_and_its_id_cannot_be_given_to_another():
    figure = Figure("invented", "Invented", Interval.point(1), "USD", "reported", None, "as stated")

    def stored(*figures):
        batches = [[Table("checks", Check, [Check("", "", None, True, "", figure=own)])] for own in figures]
        return [len(tables[-1].rows) for tables in with_figures(batches)]

    assert stored(figure, replace(figure)) == [1, 0]
    with pytest.raises(FabricscopeError, match="Two different figures have the ID invented"):
        stored(figure, replace(figure, interval=Interval.point(2)))
