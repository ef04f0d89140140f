import os
import subprocess

import pytest

from tests.support import FABRICSCOPE

pytestmark = pytest.mark.usefixtures("built_home")


def test_rows_come_as_a_table_csv_or_json(cli):
    query = "SELECT 1500000.0::DOUBLE AS usd, '=1+1' AS text, NULL AS unknown, DATE '2026-01-02' AS day"
    assert cli.sql(query) == [{"usd": 1.5e6, "text": "=1+1", "unknown": None, "day": "2026-01-02"}]
    assert cli("sql", query, "--format", "csv").out == "usd,text,unknown,day\n1500000.0,'=1+1,,2026-01-02\n"
    assert cli("sql", query).out.split()[-3:] == ["1,500,000", "=1+1", "2026-01-02"]


def test_any_type_and_a_repeated_name_survive_as_json(cli):
    (row,) = cli.sql("SELECT 1 AS a, 2 AS a, 2::HUGEINT << 100 AS big, [1.50] AS list, now() AS at")
    assert (row["a"], row["a_"], row["big"], row["list"]) == (1, 2, 2**101, [1.5])


@pytest.mark.parametrize(
    ("query", "message"), [("SELEC 1", "syntax error"), ("DROP VIEW checks", "read-only"), (" ", "empty")]
)
def test_a_bad_query_is_named(cli, query, message):
    result = cli("sql", query)
    assert (result.status, result.out, message in result.err) == (2, "", True)


def test_explain_goes_down_to_the_sources(cli):
    tree = cli("explain", "nvidia.networking_revenue.FY2027Q2").out
    for part in (
        "$17.464B ($17.331B to $17.597B)",
        "× (1 + stated growth: 18%)",
        "$14.8B",
        "2026-05-20",
        "q1fy27pr.htm",
    ):
        assert part in tree
    rows = cli("explain", "arista.revenue.FY2025Q4", "--format", "json").rows
    assert [(row["input_of"] is None, row["value"]) for row in rows] == [
        (True, 2487.8e6),
        (False, 9005.7e6),
        (False, 6517.9e6),
    ]


def test_an_unknown_id_gets_the_nearest(cli):
    result = cli("explain", "nvidia.networking_revenu.FY2027Q2")
    assert (result.status, "Did you mean nvidia.networking_revenue.FY2027Q2?" in result.err) == (2, True)


def test_every_figure_id_in_every_view_has_a_lineage(cli):
    views = cli.sql(
        "SELECT table_name AS name FROM duckdb_columns() WHERE column_name = 'figure_id'"
        " AND schema_name = 'main'"
    )
    assert len(views) > 8
    for view in views:
        assert (
            cli.sql(
                f"SELECT figure_id FROM {view['name']} WHERE figure_id NOT IN (SELECT figure_id FROM lineage)"
            )
            == []
        )
    assert cli.sql("FROM lineage WHERE input_id NOT IN (SELECT figure_id FROM figures)") == []


def test_a_pipe_gets_utf_8_whatever_the_locale(built_home):
    environment = {**os.environ, "FABRICSCOPE_HOME": str(built_home.root), "PYTHONIOENCODING": "ascii"}
    command = [*FABRICSCOPE, "sql", "SELECT chr(8594) AS arrow", "--format", "csv"]
    assert subprocess.run(command, env=environment, capture_output=True).stdout == "arrow\n→\n".encode()
