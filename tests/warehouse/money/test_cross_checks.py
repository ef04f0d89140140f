import pytest

from tests.money_support import allocation, link, nvidia, pool, rows_of
from tests.support import inputs_of, stated

NETWORKING = stated("nvidia", "networking_revenue", "FY2027Q2", "1000.000")


def checks_of(name, *rows):
    return [check for check in rows_of(inputs_of(*rows), "checks") if check.name == name]


@pytest.mark.parametrize(
    ("shares", "agreement"), [((10, 30, 50), "mid"), ((10, 45, 50), "range"), ((41, 45, 50), "neither")]
)
def test_a_suppliers_line_is_judged_by_its_bounds(shares, agreement):
    printed = stated("nvidia", "nvlink_revenue", "FY2027Q2", 600, qualifier="more_than")
    line = nvidia("infiniband_revenue", *shares, tier="upstream")
    (check,) = checks_of("estimate_within_bounds", NETWORKING, printed, line)
    assert (check.agreement, check.passed) == (agreement, agreement == "mid")
    assert ("more than $600M" in check.detail) == (agreement != "mid")


@pytest.mark.parametrize(("mid", "passed"), [(40, True), (60, False)])
def test_the_named_optics_makers_must_fit_in_the_pool(mid, passed):
    rows = [
        NETWORKING,
        pool("optics", 50, 100, 150),
        nvidia("spectrum_x_revenue", 40, 50, 60, switch_pct=100),
    ]
    maker = allocation(
        "innolight", "revenue", "ai_optics_revenue", 10, mid, 90, layer="optics", tier="upstream"
    )
    rows += [maker, stated("innolight", "revenue", "FY2026Q2", 1000)]
    assert [check.passed for check in checks_of("makers_within_pool", *rows)] == [passed]


@pytest.mark.parametrize(("mid", "passed"), [(20, True), (30, False)])
def test_what_is_passed_on_must_fit_in_cost_of_sales(mid, passed):
    margin = stated("nvidia", "gross_profit", "FY2027Q2", 75, "percent", measure="share", of="revenue")
    line, supplier = "spectrum_x_revenue", "optics_makers"
    rows = NETWORKING, margin, nvidia(line, 40, 50, 60), link("nvidia", line, supplier, 10, mid, 40)
    assert [check.passed for check in checks_of("passed_on_within_cost", *rows)] == [passed]


def test_lines_of_two_bases_must_fit_in_revenue():
    rows = [stated("arista", "revenue", "FY2026Q2", 100), stated("arista", "product_revenue", "FY2026Q2", 90)]
    rows.append(allocation("arista", "revenue", "ai_backend_revenue", 60, 60, 60))
    rows.append(allocation("arista", "product_revenue", "ai_cable_revenue", 60, 60, 60))
    (check,) = checks_of("assumptions_sound", *rows)
    assert not check.passed and "$114M, more than its revenue" in check.detail
