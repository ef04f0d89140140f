"""Every figure and date here is invented."""

from datetime import date

import pytest

from tests.support import inputs_of, stated
from warehouse.records.assumed import Allocation, Driver, SupplyLink
from warehouse.records.estimates import Estimate
from warehouse.results.effects import estimates_for, report_effects
from warehouse.results.read_across import read_across
from warehouse.results.tables import results_tables
from warehouse.settle.vendors.settle import settle_vendors

SPRING, SUMMER, AUTUMN = "2026-05-05", "2026-08-04", "2026-11-03"
JUDGED = {"set_on": "2026-12-25", "rationale": "Invented"}


def revenue(period, value, day, vendor="arista", **columns):
    return stated(vendor, "revenue", period, value, published_on=day, **columns)


def guide(period, value, day, **columns):
    return revenue(period, value, day, basis="guidance", **columns)


def rows_of(name, *records, report="FY2026Q2"):
    inputs = inputs_of(*records)
    tables = results_tables(inputs, settle_vendors(inputs, only=["arista"]))
    return [row for table in tables if table.name == name for row in table.rows if row.report == report]


@pytest.mark.parametrize(
    ("actual", "qualifier", "verdict", "gap"),
    [
        (1100, "exact", "beat", 10),
        (950, "exact", "miss", -5),
        (1004, "exact", "in_line", 0.4),
        (1009, "exact", "in_line", 0.9),
        (980, "more_than", "unclear", -2),
    ],
)
def test_a_line_is_set_against_the_middle_of_its_guidance_and_last_year(actual, qualifier, verdict, gap):
    [line] = rows_of(
        "results",
        revenue("FY2025Q2", 500, "2025-08-05"),
        guide("FY2026Q2", 990, SPRING, qualifier="range", value_high=1010),
        revenue("FY2026Q2", actual, SUMMER, qualifier=qualifier),
    )
    assert (line.guided, line.verdict, line.reported_on) == (1e9, verdict, SUMMER)
    assert (line.vs_guidance_pct, line.growth.value) == pytest.approx((gap, actual / 5 - 100))


def test_with_no_guidance_and_no_last_year_both_are_unknown():
    [line] = rows_of("results", revenue("FY2026Q2", 1000, SUMMER))
    assert (line.guided, line.vs_guidance_pct, line.verdict, line.growth) == (None,) * 4


@pytest.mark.parametrize(
    ("new", "move", "change"), [(4400, "raised", 10), (3800, "cut", -5), (4000, "kept", 0)]
)
def test_new_guidance_is_set_against_the_last_before_it_and_not_against_a_later_one(new, move, change):
    quarter, year = rows_of(
        "results_guidance",
        guide("FY2026", 3000, "2026-02-12"),
        guide("FY2026", 4000, SPRING),
        revenue("FY2026Q2", 1000, SUMMER),
        guide("FY2026Q3", 1200, SUMMER),
        guide("FY2026", new, "2026-08-06"),
        guide("FY2026", 9000, AUTUMN),
    )
    assert (quarter.move, quarter.change_pct) == ("new", None)
    assert (year.move, year.guided_before, year.change_pct) == (move, 4e9, pytest.approx(change))


def test_a_growth_rate_and_a_level_are_compared_as_amounts():
    [year] = rows_of(
        "results_guidance",
        *(revenue(f"FY2025Q{n}", 500, "2026-02-12") for n in range(1, 5)),
        guide("FY2026", 50, SPRING, measure="growth_yoy", unit="percent"),
        revenue("FY2026Q2", 1000, SUMMER),
        guide("FY2026", 3300, SUMMER),
    )
    assert (year.move, year.guided_before, year.change_pct) == ("raised", 3e9, pytest.approx(10))
    assert year.growth_yoy_pct == pytest.approx(65)


def test_guidance_typed_with_the_results_and_no_date_belongs_to_them():
    entry_day = "2026-12-25"
    [row] = rows_of("results_guidance", revenue("FY2026Q2", 1000, SUMMER), guide("FY2026Q3", 1200, entry_day))
    assert row.guided == 1.2e9


def half(vendor, line="ai_backend_revenue", layer="switch_system", tier="direct"):
    where = {"fabric": "ethernet", "network": "scale_out", "layer": layer, "tier": tier}
    shares = {"from_quarter": "2026Q1", "low_pct": 50, "mid_pct": 50, "high_pct": 50}
    return Allocation(vendor=vendor, base="revenue", line=line, **where, **shares, **JUDGED)


@pytest.fixture
def market():
    """Arista beats by a tenth. Celestica, its rival, and Marvell, its supplier, have yet to report."""
    fifth = {"from_quarter": "2026Q1", "low_pct": 20, "mid_pct": 20, "high_pct": 20}
    return [
        *map(half, ("arista", "celestica")),
        half("marvell", "ethernet_silicon_revenue", "switch_silicon", "upstream"),
        SupplyLink(vendor="arista", line="ai_backend_revenue", supplier="marvell", **fifth, **JUDGED),
        Driver(driver="growth_beyond_guidance", low_pct=0, mid_pct=0, high_pct=0, **JUDGED),
        revenue("FY2026Q1", 900, SPRING),
        revenue("FY2026Q1", 600, SPRING, "celestica"),
        revenue("FY2027Q1", 400, "2026-05-28", "marvell"),
        guide("FY2026Q2", 1000, SPRING),
        revenue("FY2026Q2", 1100, SUMMER),
    ]


def moved(shifts):
    return {s.period: (s.before, s.after) for s in shifts if (s.vendor, s.part) == ("arista", "all")}


def test_a_beat_moves_the_quarter_and_the_outlook_and_reads_across(market):
    effects = report_effects(inputs_of(*market), "arista", "FY2026Q2")
    assert moved(effects.market) == {"2026Q2": pytest.approx((500e6, 550e6))}
    assert moved(effects.outlook)["2027"] == pytest.approx((2000e6, 2200e6))
    assert [(row.vendor, row.role, row.fiscal_period, round(row.usd)) for row in read_across(effects)] == [
        ("celestica", "rival", "FY2026Q2", 30e6),
        ("marvell", "supplier", "FY2027Q2", 10e6),
    ]
    for row in read_across(effects):
        assert row.follows == [
            ("arista", "ai_backend_revenue", "2026Q2", *map(pytest.approx, (500e6, 550e6)))
        ]


def test_a_first_report_is_no_rise_in_buyer_spend(market):
    effects = report_effects(inputs_of(*market), "celestica", "FY2026Q1")
    assert {(shift.vendor, shift.before) for shift in effects.market} == {("celestica", None), (None, None)}


def test_a_large_rival_gets_no_more_dollars_and_one_that_has_reported_since_is_left_out(market):
    large, since = (
        revenue("FY2026Q1", 60000, "2026-05-06", "celestica"),
        revenue("FY2027Q2", 400, "2026-08-27", "marvell"),
    )
    [row] = read_across(report_effects(inputs_of(*market, large, since), "arista", "FY2026Q2"))
    assert (row.vendor, row.usd) == ("celestica", pytest.approx(50e6))


def test_an_earlier_report_is_judged_on_what_was_known_at_the_time(market):
    later = revenue("FY2026Q3", 5000, AUTUMN), revenue("FY2026Q2", 700, "2026-10-01", "celestica")
    effects = report_effects(inputs_of(*market, *later), "arista", "FY2026Q2")
    assert moved(effects.outlook)["2027"] == pytest.approx((2000e6, 2200e6))
    assert read_across(effects)[0].fiscal_period == "FY2026Q2"


def test_a_raise_with_no_date_is_named_as_left_out(market):
    guides = guide("FY2026", 4000, SPRING), guide("FY2026", 5000, None)
    effects = report_effects(inputs_of(*market, *guides), "arista", "FY2026Q2")
    assert [item.figure.value for item in effects.undated_guidance] == [5e9]


def test_an_estimate_is_taken_as_it_stood_on_the_day(market):
    def estimate(name, value, day):
        cells = {"vendor": "arista", "metric": "revenue", "period": "FY2026Q2", "unit": "usd_million"}
        return Estimate(estimate_set=name, value=value, published_on=day, source="Invented", **cells)

    versions = estimate("mine", 1050, SPRING), estimate("mine", 1100, AUTUMN), estimate("late", 1090, AUTUMN)
    inputs = inputs_of(*market, *versions)
    found = estimates_for(inputs, report_effects(inputs, "arista", "FY2026Q2").report)
    assert {key.estimate_set: (row.figure.value, row.made_on) for key, row in found.items()} == {
        "mine": (1050e6, date(2026, 5, 5)),
        "late": (1090e6, date(2026, 11, 3)),
    }
