import pytest

from warehouse.database.query import query


@pytest.fixture(scope="module")
def broadcom(starter_warehouse):
    rows = query(starter_warehouse, "FROM vendor_series WHERE vendor = 'broadcom'")
    return {(row["name"], row["fiscal_period"]): row for row in rows}


def test_a_long_quarters_sales_are_scaled_and_its_balances_and_margins_are_not(broadcom):
    assert broadcom["revenue", "FY2024Q1"]["value_at_13_weeks"] == pytest.approx(11_961e6 * 13 / 14)
    for place in (("inventory", "FY2024Q1"), ("gross_margin_pct", "FY2024Q1"), ("revenue", "FY2024Q2")):
        assert broadcom[place]["value_at_13_weeks"] == broadcom[place]["value"]
        assert not broadcom[place]["has_extra_week"]


@pytest.mark.parametrize(
    ("measure", "now", "before"),
    [("yoy", "FY2024Q1", "FY2023Q1"), ("yoy", "FY2025Q1", "FY2024Q1"), ("qoq", "FY2024Q2", "FY2024Q1")],
)
def test_growth_at_13_weeks_is_that_of_the_levels_at_13_weeks(broadcom, measure, now, before):
    later, earlier = (broadcom["revenue", period]["value_at_13_weeks"] for period in (now, before))
    growth = broadcom[f"revenue_growth_{measure}_pct", now]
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
    words = "SELECT words FROM vendor_quarterly WHERE figure_id = 'broadcom.revenue.FY2024Q1'"
    assert query(starter_warehouse, words) == [{"words": "$11,961M"}]
