"""Real figures that must come out of the starter data by the general rules."""

from datetime import date

import pytest

from pipelines.load.rebuild import build_file
from warehouse.database.query import query
from warehouse.home.folder import Home


def one(path, sql, *parameters):
    (row,) = query(path, sql, parameters)
    return row


def quarterly(path, vendor, metric, period):
    where = "vendor = ? AND metric = ? AND ? IN (quarter, CAST(period_end AS TEXT))"
    return one(path, f"FROM vendor_quarterly WHERE {where}", vendor, metric, period)


@pytest.mark.parametrize(
    ("vendor", "metric", "period", "status", "millions"),
    [
        ("nvidia", "networking_revenue", "2026Q2", "bridged", 17_464),
        ("arista", "deferred_revenue", "2026Q3", "derived", 6_839.5),
        ("arista", "deferred_revenue", "2020-03-31", "reported", 596.8),
        ("arista", "revenue", "2025-12-31", "derived", 2_487.8),
        ("broadcom", "ai_networking_revenue", "2026Q2", "bridged", 4_509),
        ("celestica", "communications_revenue", "2026Q2", "bridged", 2_658.7),
        ("celestica", "communications_revenue", "2026Q3", "estimated", 3_165.5),
        ("dell", "revenue", "2021-04-30", "reported", 22_590),
        ("cisco", "deferred_revenue", "2024-07-27", "reported", 28_475),
        ("ciena", "revenue", "2019-05-04", "reported", 865.0),
    ],
)
def test_levels(starter_warehouse, vendor, metric, period, status, millions):
    row = quarterly(starter_warehouse, vendor, metric, period)
    assert (row["status"], round(row["value"] / 1e6, 1)) == (status, millions)


def test_nvidias_networking_bridge_has_its_range(starter_warehouse):
    row = quarterly(starter_warehouse, "nvidia", "networking_revenue", "2026Q2")
    assert (round(row["low"] / 1e9, 2), round(row["high"] / 1e9, 2), row["fiscal_period"]) == (
        17.33,
        17.60,
        "FY2027Q2",
    )


@pytest.mark.parametrize(
    ("vendor", "quarter", "name", "value", "places"),
    [
        ("nvidia", "2026Q2", "networking_share_of_data_center_pct", 19.6, 1),
        ("arista", "2025Q4", "deferred_revenue_coverage_quarters", 2.16, 2),
        ("arista", "2026Q3", "deferred_revenue_coverage_quarters", 1.87, 2),
        ("arista", "2026Q3", "deferred_revenue_change_ytd", 1_467.1e6, 0),
        ("arista", "2026Q3", "deferred_revenue_change_qoq", -26.4e6, 0),
        ("arista", "2026Q3", "revenue_growth_yoy_pct", 58.5, 1),
        ("arista", "2026Q3", "product_revenue_growth_yoy_pct", 66.9, 1),
        ("arista", "2026Q3", "inventory_growth_ytd_pct", 42.8, 1),
        ("arista", "2026Q3", "billings", 3_631.2e6, 0),
        ("arista", "2026Q3", "inventory_days", 222, 0),
        ("arista", "2026Q2", "gross_margin_pct", 62.9, 6),
    ],
)
def test_metrics_and_their_ranges(starter_warehouse, vendor, quarter, name, value, places):
    where = "WHERE vendor = ? AND quarter = ?"
    cell = one(starter_warehouse, f"FROM vendor_metrics {where}", vendor, quarter)[name]
    figure = one(starter_warehouse, f"FROM derived_figures {where} AND name = ?", vendor, quarter, name)
    assert round(cell, places) == value
    assert figure["low"] < figure["value"] == cell < figure["high"]


def test_unknown_is_null_and_never_zero(starter_warehouse):
    row = one(starter_warehouse, "FROM vendor_metrics WHERE vendor = 'marvell' AND quarter = '2026Q1'")
    assert (row["revenue"], row["deferred_revenue"], row["billings"]) == (2_417.8e6, None, None)


def test_long_quarters_are_flagged(starter_warehouse):
    rows = query(
        starter_warehouse, "FROM fiscal_calendar WHERE is_long_quarter AND vendor IN ('nvidia', 'broadcom')"
    )
    assert {(row["vendor"], row["fiscal_period"], row["weeks_in_year"]) for row in rows} == {
        ("nvidia", "FY2021Q4", 53),
        ("nvidia", "FY2027Q4", 53),
        ("broadcom", "FY2024Q1", 53),
    }


def test_re_cut_and_ended_lines_are_visible(starter_warehouse):
    rows = query(starter_warehouse, "FROM series_breaks WHERE metric = 'networking_revenue'")
    assert {("cisco", False), ("nvidia", True)} <= {(row["vendor"], row["comparable"]) for row in rows}


def test_as_of_a_date_uses_only_what_was_published_by_then(home, tmp_path):
    path = tmp_path / "then.duckdb"
    build_file(Home(home.root, date(2021, 12, 31)), path)
    assert quarterly(path, "dell", "revenue", "2021-04-30")["value"] == 24_487e6
    # A starter assumption bears the day it was set, and applies to any day's evidence.
    evidence = "SELECT max(published_on) AS day FROM figures WHERE status <> 'estimated'"
    assert one(path, evidence)["day"] <= "2021-12-31"
