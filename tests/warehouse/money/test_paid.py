import pytest
from pytest import approx

from tests.money_support import BILLION, Q2, allocation, filler, lines_of, link, money_of, nvidia, rows_of
from tests.support import inputs_of, stated
from warehouse.database.query import query
from warehouse.records.entered import ExchangeRate

NETWORKING = stated("nvidia", "networking_revenue", "FY2027Q2", "1000.000000")
SPLIT = [
    nvidia("infiniband_revenue", 10, 20, 60),
    nvidia("spectrum_x_revenue", 30, 50, 70),
    nvidia("nvlink_revenue", 20, 30, 50),
]


def millions(figure):
    return tuple(round(end / 1e6, 3) for end in (figure.low, figure.value, figure.high))


def split(*rows):
    return {line: item.figure for (_, line), item in lines_of(money_of(*rows).quarters[Q2]).items()}


def test_low_is_low_times_low_and_high_is_high_times_high():
    base = stated("nvidia", "networking_revenue", "FY2027Q2", 1000, qualifier="more_than")
    assert millions(split(base, *SPLIT)["infiniband_revenue"]) == (100, 200, 750)


def test_a_printed_line_replaces_its_estimate_and_the_others_scale_to_fit():
    lines = split(NETWORKING, *SPLIT, stated("nvidia", "spectrum_x_revenue", "FY2027Q2", 750))
    assert {line: (figure.value / 1e6, figure.status) for line, figure in lines.items()} == {
        "spectrum_x_revenue": (750, "reported"),
        "infiniband_revenue": (approx(100), "estimated"),
        "nvlink_revenue": (approx(150), "estimated"),
    }
    assert lines["infiniband_revenue"].high <= 250.6e6


@pytest.mark.parametrize("columns", [{"qualifier": "about"}, {"basis": "guidance"}, {"measure": "run_rate"}])
def test_a_hedge_guidance_or_a_run_rate_replaces_nothing(columns):
    lines = split(NETWORKING, *SPLIT, stated("nvidia", "spectrum_x_revenue", "FY2027Q2", 750, **columns))
    assert lines["spectrum_x_revenue"].value == approx(500e6)


def test_a_printed_line_above_its_base_leaves_nothing_and_fails_a_check():
    rows = NETWORKING, *SPLIT, stated("nvidia", "spectrum_x_revenue", "FY2027Q2", 1500)
    assert millions(split(*rows)["nvlink_revenue"]) == (0, 0, 0)
    (check,) = [c for c in rows_of(inputs_of(*rows), "checks") if c.name == "assumptions_sound"]
    assert not check.passed and "exceed their base" in check.detail


def test_mids_that_an_undo_left_above_100_are_scaled_down_and_fail_a_check():
    rows = NETWORKING, *SPLIT, nvidia("other_networking_revenue", 0, 25, 30)
    assert sum(figure.value for figure in split(*rows).values()) == approx(BILLION)
    (check,) = [c for c in rows_of(inputs_of(*rows), "checks") if c.name == "assumptions_sound"]
    assert not check.passed and "125%" in check.detail


def test_a_base_is_filled_in_only_where_it_is_missing():
    rows = [*SPLIT, filler("nvidia", "data_center_revenue", "networking_revenue", 10, 20, 30), NETWORKING]
    rows += [
        stated("nvidia", "data_center_revenue", period, "9000.000000") for period in ("FY2027Q2", "FY2027Q3")
    ]
    money = money_of(*rows)
    assert money.quarters[Q2].filled_bases == {}
    assert millions(money.quarters[Q2 + 1].totals["infiniband"]) == (90, 360, 1620)
    assert (money.default_quarter, money.is_provisional(Q2 + 1)) == (Q2, True)


def test_a_total_never_adds_the_highs_of_one_base():
    second = nvidia("other_networking_revenue", 0, 0, 40).model_copy(update={"fabric": "ethernet"})
    quarter = money_of(NETWORKING, *SPLIT, second).quarters[Q2]
    assert millions(quarter.totals["ethernet"]) == (300, 500, 700)
    assert millions(quarter.grand_total) == (600, 1000, 1000)


def test_another_currency_converts_at_its_quarters_rate_or_is_left_unconverted():
    rows = [stated("accton", "revenue", period, 3000, "twd_million") for period in ("FY2026Q2", "FY2026Q3")]
    rate = ExchangeRate(currency="TWD", quarter="2026Q2", per_usd=30, source="Invented example")
    money = money_of(*rows, rate, allocation("accton", "revenue", "ai_backend_revenue", 10, 20, 30))
    converted, unconverted = money.quarters[Q2], money.quarters[Q2 + 1]
    assert converted.totals["ethernet"].value == approx(20e6)
    assert "accton" not in converted.missing_vendors("ethernet")
    assert [(item.per_usd, item.figure.unit) for item in unconverted.estimates] == [(None, "TWD")]
    assert unconverted.totals == {} and "accton" in unconverted.missing_vendors("ethernet")


def test_a_seller_keeps_what_it_does_not_pass_on():
    rows = NETWORKING, *SPLIT, link("nvidia", "infiniband_revenue", "optics_makers", 10, 25, 50)
    kept = money_of(*rows).quarters[Q2].kept
    assert millions(kept["infiniband", "optics_makers"]) == (10, 50, 300)
    assert millions(kept["infiniband", "nvidia"]) == (50, 150, 540)


def test_gross_profit_takes_the_latest_margin_up_to_the_quarter():
    margins = [
        stated("nvidia", "gross_profit", period, value, "percent", measure="share", of="revenue")
        for period, value in (("FY2026Q4", 50), ("FY2027Q1", 60), ("FY2027Q3", 70))
    ]
    (line,) = rows_of(inputs_of(NETWORKING, SPLIT[0], *margins), "paid_lines")
    assert (line.margin_period, line.gross_profit.value) == ("FY2027Q1", approx(120e6))
    (line,) = rows_of(inputs_of(NETWORKING, SPLIT[0]), "paid_lines")
    assert line.gross_profit is None


@pytest.mark.parametrize("rows", [(), SPLIT, [NETWORKING]])
def test_no_figures_or_no_allocations_give_no_estimate(rows):
    assert rows_of(inputs_of(*rows), "paid_totals") == []


def test_a_total_is_partial_until_its_usual_sellers_have_reported():
    arista = [stated("arista", "revenue", period, 100) for period in ("FY2026Q2", "FY2026Q3")]
    rows = NETWORKING, *SPLIT, *arista, allocation("arista", "revenue", "ai_backend_revenue", 1, 2, 3)
    totals = {(row.quarter, row.fabric): row for row in rows_of(inputs_of(*rows), "paid_totals")}
    assert [totals[quarter, "ethernet"].is_partial for quarter in ("2026Q2", "2026Q3")] == [False, True]
    assert [place for place, row in totals.items() if row.is_complete] == [
        ("2026Q2", "infiniband"),
        ("2026Q2", "nvlink"),
    ]
    assert (totals["2026Q3", "nvlink"].figure, totals["2026Q3", "nvlink"].missing_vendors) == (None, "nvidia")


def billions(warehouse, sql):
    return {name: round(usd / BILLION, 2) for name, usd in (row.values() for row in query(warehouse, sql))}


def test_the_starter_data_gives_the_known_2026q2(starter_warehouse):
    lines = "SELECT vendor || ' ' || fabric, mid_usd FROM who_gets_paid WHERE quarter = '2026Q2'"
    assert billions(starter_warehouse, f"{lines} AND tier = 'direct'") == {
        "nvidia infiniband": 4.54,
        "nvidia ethernet": 6.81,
        "nvidia nvlink": 5.59,
        "nvidia other": 0.52,
        "celestica ethernet": 1.33,
        "arista ethernet": 0.49,
        "cisco ethernet": 0.33,
    }
    kept = "SELECT keeper, mid_usd FROM who_keeps_it WHERE quarter = '2026Q2' AND fabric = 'ethernet'"
    assert billions(starter_warehouse, kept)["broadcom"] == 0.62
    exposed = "SELECT vendor, mid_usd FROM exposure WHERE quarter = '2026Q2' AND layer_group = 'silicon'"
    assert billions(starter_warehouse, exposed) == {"broadcom": 2.48}
    (total,) = query(starter_warehouse, "FROM fabric_totals WHERE quarter = '2026Q2' AND fabric = 'ethernet'")
    assert round(total["mid_usd"] / BILLION, 2) == 8.95
    assert total["missing_vendors"] == "accton, dell, hpe, huawei, nokia"
    assert total["assumption_steps"] == "NVIDIA: 37% to 39%"


def test_the_default_quarter_is_the_last_with_firm_bases(starter_warehouse):
    default, later = query(starter_warehouse, "FROM paid_quarters WHERE quarter >= '2026Q2' ORDER BY quarter")
    assert (default["quarter"], default["is_default"], default["is_provisional"]) == ("2026Q2", True, False)
    assert default["missing_upstream"] == "innolight"
    assert later["is_provisional"] and "hedged (more than $21B)" in later["weak_bases"]


def test_the_documented_workings_give_every_estimate(starter_warehouse):
    rows = query(
        starter_warehouse,
        "SELECT mid_usd, "
        "greatest(base_mid - printed_mid, 0) * least(mid_pct * fit, 100) / 100 / per_usd AS worked "
        "FROM who_gets_paid JOIN estimate_workings USING (figure_id)",
    )
    assert len(rows) > 100
    assert [row["worked"] for row in rows] == approx([row["mid_usd"] for row in rows])
