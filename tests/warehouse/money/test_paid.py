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
    assert money.quarters[Q2 + 1].weak_bases == ["NVIDIA's Networking revenue is estimated"]


def test_a_total_never_adds_the_highs_of_one_base():
    second = nvidia("other_networking_revenue", 0, 0, 40).model_copy(update={"fabric": "ethernet"})
    quarter = money_of(NETWORKING, *SPLIT, second).quarters[Q2]
    assert millions(quarter.totals["ethernet"]) == (300, 500, 700)
    assert millions(quarter.grand_total) == (600, 1000, 1000)


def test_another_currency_takes_its_quarters_rate_or_else_the_latest_marked():
    rows = [stated("accton", "revenue", f"FY2026Q{number}", 3000, "twd_million") for number in (1, 2, 3)]
    rate = ExchangeRate(currency="TWD", quarter="2026Q2", per_usd=30, source="Invented example")
    share = allocation("accton", "revenue", "ai_backend_revenue", 10, 20, 30, from_quarter="2026Q1")
    before, own, later = money_of(*rows, rate, share).quarters.values()
    assert [quarter.totals["ethernet"].value for quarter in (own, later)] == approx([20e6, 20e6])
    assert own.weak_bases == [] and "converted at the rate of 2026Q2" in later.weak_bases[0]
    assert [(item.per_usd, item.figure.unit) for item in before.estimates] == [(None, "TWD")]
    assert before.totals == {} and "accton" in before.missing_vendors("ethernet")


def test_a_seller_keeps_what_it_does_not_pass_on():
    rows = NETWORKING, *SPLIT, link("nvidia", "infiniband_revenue", "optics_makers", 10, 25, 50)
    kept = money_of(*rows).quarters[Q2].kept
    assert millions(kept["infiniband", "optics_makers"]) == (10, 50, 300)
    assert millions(kept["infiniband", "nvidia"]) == (50, 150, 540)


@pytest.mark.parametrize(("period", "usd"), [("FY2024Q2", approx(100e6)), ("FY2024Q1", None)])
def test_a_margin_from_more_than_three_years_before_gives_no_gross_profit(period, usd):
    margin = stated("nvidia", "gross_profit", period, 50, "percent", measure="share", of="revenue")
    (line,) = rows_of(inputs_of(NETWORKING, SPLIT[0], margin), "paid_lines")
    assert (line.gross_profit and line.gross_profit.value) == usd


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


@pytest.mark.parametrize(("late_size", "default"), [(1000, Q2 + 1), (20_000, Q2)])
def test_a_late_seller_takes_its_last_base_and_only_a_large_one_holds_the_quarter_back(late_size, default):
    rows = [
        NETWORKING,
        stated("nvidia", "networking_revenue", "FY2027Q3", 1000, qualifier="more_than"),
        *SPLIT,
    ]
    rows += [stated("arista", "revenue", "FY2026Q2", late_size)]
    money = money_of(*rows, allocation("arista", "revenue", "ai_backend_revenue", 5, 10, 20))
    late = money.quarters[Q2 + 1]
    assert (money.default_quarter, money.is_provisional(Q2 + 1)) == (default, default == Q2)
    assert late.sold["arista"].value == approx(late_size * 1e5)
    assert (
        "Arista's Revenue is not yet reported, and is taken at its last figure, of 2026Q2" in late.weak_bases
    )


def test_a_seller_that_is_silent_for_over_a_year_has_no_line():
    rows = [stated("nvidia", "networking_revenue", period, 1000) for period in ("FY2027Q2", "FY2027Q3")]
    rows += [*SPLIT, stated("arista", "revenue", "FY2025Q2", 100)]
    money = money_of(
        *rows, allocation("arista", "revenue", "ai_backend_revenue", 5, 10, 20, from_quarter="2025Q1")
    )
    assert ["arista" in money.quarters[quarter].sold for quarter in (Q2, Q2 + 1)] == [True, False]


def test_the_default_quarter_is_the_latest_that_most_have_reported(starter_warehouse):
    (default,) = query(starter_warehouse, "FROM paid_quarters WHERE is_default")
    assert (default["quarter"], default["is_provisional"]) == ("2026Q3", False)
    assert "hedged (more than $21B)" in default["weak_bases"] and 80 < default["reported_pct"] < 100


def test_the_documented_workings_give_every_start(starter_warehouse):
    rows = query(
        starter_warehouse,
        "SELECT start_usd, "
        "greatest(base_mid - printed_mid, 0) * least(mid_pct * fit, 100) / 100 / per_usd AS worked "
        "FROM estimate_workings WHERE base_mid IS NOT NULL",
    )
    assert len(rows) > 100
    assert [row["worked"] for row in rows] == approx([row["start_usd"] for row in rows])
