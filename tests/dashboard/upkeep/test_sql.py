import pytest

from dashboard.upkeep.sql_examples import EXAMPLES
from tests.dashboard.support import HOSTILE, tables_of, text_of
from warehouse.database.query import query


@pytest.mark.parametrize("title", EXAMPLES)
def test_each_example_finds_rows(starter_warehouse, title):
    assert query(starter_warehouse, EXAMPLES[title])


def test_a_query_runs_and_goes_into_the_address(read_page):
    sql = f"SELECT '{HOSTILE}' AS \"<i>\", NULL AS nothing, 1234567.0 AS n"
    app = read_page("sql")
    app.text_area("sql").set_value(sql)
    next(button for button in app.button if button.label == "Run").click().run()
    assert tables_of(app)[-1] == [{"<i>": HOSTILE, "nothing": "null", "n": "1,234,567"}]
    assert app.query_params["q"] in (sql, [sql])


def test_a_refusal_leaves_the_schema_in_place(read_page):
    app = read_page("sql", q="DELETE FROM raw.figures", schema="top500_interconnects")
    assert "read-only here" in text_of(app)
    assert {"Column": "systems bigint", "Meaning": "How many of the systems use it."} in tables_of(app)[0]
