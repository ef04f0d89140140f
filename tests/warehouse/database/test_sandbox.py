import pytest

from warehouse.database.sandbox import Limits, run_sandboxed
from warehouse.errors import InputError

PATIENT = Limits(seconds=120)


def test_a_query_gives_its_rows_and_keeps_columns_of_one_name(starter_warehouse):
    sql = (
        "SELECT name, name, DATE '2026-01-02' AS day, 1.5 AS n, [1] AS list FROM names WHERE slug = 'arista'"
    )
    answer = run_sandboxed(starter_warehouse, sql, PATIENT)
    assert answer.rows == [
        {"name": "Arista", "name_": "Arista", "day": "2026-01-02", "n": 1.5, "list": "[1]"}
    ]
    assert not answer.is_cut_short


def test_a_pivot_is_a_read(starter_warehouse):
    sql = "PIVOT top500_interconnects ON family USING sum(systems) GROUP BY edition ORDER BY edition DESC"
    assert run_sandboxed(starter_warehouse, sql, PATIENT).rows[0]["infiniband"] == 292


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("DROP VIEW milestones", "read-only"),
        ("SET enable_external_access = true", "read-only"),
        ("CREATE TABLE t AS PIVOT milestones ON fabric USING count(*)", "read-only"),
        ("SELECT 1; SELECT 2", "one query at a time"),
        ("-- nothing", "empty"),
        ("SELECT nope FROM milestones", "nope"),
        ("SELECT len(range(1000000000))", "memory"),
    ],
)
def test_refusals_say_why(starter_warehouse, sql, reason):
    with pytest.raises(InputError, match=reason):
        run_sandboxed(starter_warehouse, sql, PATIENT)


@pytest.mark.parametrize("sql", ["FROM read_text('{}')", "EXPLAIN ANALYZE COPY (SELECT 1) TO '{}'"])
def test_files_are_out_of_reach(starter_warehouse, tmp_path, sql):
    file = tmp_path / "notes.csv"
    file.write_text("mine")
    with pytest.raises(InputError, match="cannot reach files"):
        run_sandboxed(starter_warehouse, sql.format(file), PATIENT)
    assert file.read_text() == "mine"


def test_an_endless_query_is_stopped(starter_warehouse):
    sql = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t) SELECT count(*) FROM t"
    with pytest.raises(InputError, match="more than 1 seconds"):
        run_sandboxed(starter_warehouse, sql, Limits(seconds=1))


def test_too_many_rows_are_cut_and_too_many_bytes_refused(starter_warehouse):
    answer = run_sandboxed(starter_warehouse, "FROM range(1000000000000)", PATIENT._replace(rows=3))
    assert (len(answer.rows), answer.is_cut_short) == (3, True)
    with pytest.raises(InputError, match="larger than 1 MB"):
        run_sandboxed(starter_warehouse, "SELECT repeat('x', 2000000)", PATIENT._replace(result_mb=1))
