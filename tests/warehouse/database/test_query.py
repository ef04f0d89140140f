import shutil

import duckdb
import pytest

from warehouse.database.query import connect, connect_apart, query

COUNT = "SELECT count(*) AS rows FROM invented"


def file_with(path, rows):
    with duckdb.connect(path) as connection:
        connection.execute(f"CREATE TABLE invented AS FROM range({rows})")
    return path


def test_a_replaced_file_is_read_anew_even_while_the_old_one_is_open(tmp_path):
    path = file_with(tmp_path / "warehouse.duckdb", 1)
    assert query(path, COUNT) == [{"rows": 1}]
    with connect(path) as earlier:
        shutil.move(file_with(tmp_path / "next.duckdb", 2), path)
        assert query(path, COUNT) == [{"rows": 2}]
        assert earlier.execute(COUNT).fetchone() == (1,)
    assert query(path, COUNT) == [{"rows": 2}]


@pytest.mark.parametrize("failing", ["FROM missing", "BEGIN; SELECT error('invented')"])
def test_a_query_that_fails_leaves_the_next_one_unharmed(tmp_path, failing):
    path = file_with(tmp_path / "warehouse.duckdb", 3)
    with pytest.raises(duckdb.Error):
        query(path, failing)
    assert query(path, COUNT) == [{"rows": 3}]


def test_what_a_user_sets_in_sql_does_not_reach_our_own_queries(tmp_path):
    path = file_with(tmp_path / "warehouse.duckdb", 3)
    first = "SELECT range FROM invented ORDER BY range LIMIT 1"
    assert query(path, first) == [{"range": 0}]
    with connect_apart(path) as theirs:
        theirs.execute("SET default_order = 'DESC'; CREATE TEMP TABLE invented AS SELECT 7 AS range")
    assert query(path, first) == [{"range": 0}]
