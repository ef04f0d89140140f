import pytest

from tests.support import inputs_of, stated
from warehouse.assemble import assemble
from warehouse.database.publish import publish
from warehouse.database.query import query


@pytest.fixture(scope="module")
def nvidia(tmp_path_factory):
    """Invented figures around its 14-week FY2021Q4."""
    path = tmp_path_factory.mktemp("series") / "warehouse.duckdb"
    revenue = {"FY2020Q4": 3000, "FY2021Q4": 5600, "FY2022Q1": 5700, "FY2022Q4": 7600}
    figures = [stated("nvidia", "revenue", period, value) for period, value in revenue.items()]
    figures += [stated("nvidia", metric, "FY2021Q4", 2000) for metric in ("inventory", "gross_profit")]
    publish(assemble(inputs_of(*figures)), path)
    rows = query(path, "FROM vendor_series WHERE vendor = 'nvidia'")
    return {(row["name"], row["fiscal_period"]): row for row in rows}


def test_a_long_quarters_sales_are_scaled_and_its_balances_and_margins_are_not(nvidia):
    assert nvidia["revenue", "FY2021Q4"]["value_at_13_weeks"] == pytest.approx(5200e6)
    for place in (("inventory", "FY2021Q4"), ("gross_margin_pct", "FY2021Q4"), ("revenue", "FY2022Q1")):
        assert nvidia[place]["value_at_13_weeks"] == nvidia[place]["value"]
        assert not nvidia[place]["has_extra_week"]


@pytest.mark.parametrize(
    ("measure", "now", "before"),
    [("yoy", "FY2021Q4", "FY2020Q4"), ("yoy", "FY2022Q4", "FY2021Q4"), ("qoq", "FY2022Q1", "FY2021Q4")],
)
def test_growth_at_13_weeks_is_that_of_the_levels_at_13_weeks(nvidia, measure, now, before):
    later, earlier = (nvidia["revenue", period]["value_at_13_weeks"] for period in (now, before))
    growth = nvidia[f"revenue_growth_{measure}_pct", now]
    assert growth["has_extra_week"]
    assert growth["value_at_13_weeks"] == pytest.approx(100 * (later / earlier - 1))


def test_a_derived_figure_names_its_own_quarters_document_and_lists_them_all(starter_warehouse):
    [row] = query(
        starter_warehouse,
        "SELECT source, sources FROM derived_figures JOIN figures USING (figure_id) "
        "WHERE figure_id = 'arista.billings.FY2026Q3'",
    )
    assert row["source"] == "Arista Q3 2026 Form 10-Q"
    assert [document.partition(",")[0] for document in row["sources"].split("; ")] == [
        "Arista Q3 2026 Form 10-Q",
        "Arista Q3 2026 results release",
        "Arista Q2 2026 Form 10-Q",
    ]


def test_no_figure_or_break_is_worded_in_raw_text(starter_warehouse):
    texts = (
        "SELECT concat_ws(' ', label, formula, words, note) AS text FROM figures "
        "UNION SELECT reason FROM series_breaks"
    )
    raw = r"USD \d|\d(,\d{3}){3}|[a-z]:[A-Z]|growth yoy"
    assert query(starter_warehouse, f"FROM ({texts}) WHERE regexp_matches(text, ?) LIMIT 3", [raw]) == []
    words = "SELECT words FROM vendor_quarterly WHERE figure_id = 'nvidia.revenue.FY2021Q3'"
    assert query(starter_warehouse, words) == [{"words": "$4,726M"}]
