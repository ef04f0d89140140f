import pytest

from tests.money_support import allocation, link, nvidia, rows_of
from tests.support import inputs_of, stated
from warehouse.database.query import query
from warehouse.records.entered import MarketFigure

NETWORKING = stated("nvidia", "networking_revenue", "FY2027Q2", "1000.000")


def checks_of(name, *rows):
    return [check for check in rows_of(inputs_of(*rows), "checks") if check.name == name]


def published(market, subject, measure, value, unit, publisher="delloro"):
    row = {"publisher": publisher, "market": market, "subject": subject, "measure": measure}
    return MarketFigure(**row, period="2026Q2", value=value, unit=unit, source="Invented example")


def test_the_starter_datas_disagreements_are_shown(starter_warehouse):
    failed = query(starter_warehouse, "FROM checks WHERE agreement IS NOT NULL AND NOT passed")
    ranks = {
        (row["quarter"], row["subject"].partition(" delloro")[0], row["agreement"], row["independence"])
        for row in failed
        if row["name"] == "switch_rank"
    }
    assert ranks == {
        ("2026Q1", "celestica above nvidia", "range", "calibration"),
        ("2026Q2", "celestica above nvidia", "neither", "calibration"),
        ("2026Q3", "arista above cisco", "range", "independent"),
    }
    (share,) = [row for row in failed if row["name"] == "switch_share" and row["subject"].endswith(" 2025")]
    assert all(words in share["detail"] for words in ("82%", "nearly 50%", "the sellers we miss"))
    assert {row["name"] for row in failed} == {"switch_rank", "switch_share", "switch_growth"}


def test_every_cross_check_is_labelled_and_can_be_traced(starter_warehouse):
    rows = query(
        starter_warehouse, "FROM checks LEFT JOIN figures USING (figure_id) WHERE agreement IS NOT NULL"
    )
    assert len({row["name"] for row in rows}) == 7
    assert all(row["independence"] and row["title"] and row["label"] for row in rows)


@pytest.mark.parametrize(
    ("shares", "agreement"), [((10, 30, 50), "mid"), ((10, 45, 50), "range"), ((41, 45, 50), "neither")]
)
def test_an_estimate_is_judged_by_its_bounds(shares, agreement):
    printed = stated("nvidia", "nvlink_revenue", "FY2027Q2", 600, qualifier="more_than")
    (check,) = checks_of("estimate_within_bounds", NETWORKING, printed, nvidia("infiniband_revenue", *shares))
    assert (check.agreement, check.passed) == (agreement, agreement == "mid")
    assert ("more than $600M" in check.detail) == (agreement != "mid")


@pytest.mark.parametrize(("basis", "label"), [("judgement", "independent"), ("anchored", "calibration")])
def test_mids_are_judged_by_stated_growth(basis, label):
    rows = [stated("arista", "revenue", period, 100) for period in ("FY2026Q2", "FY2026Q3")]
    rows.append(stated("arista", "ai_backend_revenue", "FY2026Q3", 50, "percent", measure="growth_qoq"))
    flat = allocation("arista", "revenue", "ai_backend_revenue", 10, 15, 20, basis=basis)
    (check,) = checks_of("estimate_against_growth", *rows, flat)
    assert (check.quarter, check.agreement, check.independence) == ("2026Q3", "range", label)


@pytest.mark.parametrize(("switch_pct", "passed"), [(30, True), (90, False)])
def test_back_end_switches_must_fit_in_the_wider_market(switch_pct, passed):
    ceiling = [
        published("idc_dc_ethernet_switch", "total", "revenue", 1000, "usd_million", "idc"),
        published("idc_dc_ethernet_switch", "nvidia", "share", 20, "percent", "idc"),
    ]
    line = nvidia("spectrum_x_revenue", 40, 50, 60, switch_pct=switch_pct)
    checks = checks_of("switch_ceiling", NETWORKING, line, *ceiling)
    assert {check.subject.split()[0]: check.passed for check in checks} == {"total": True, "nvidia": passed}


def test_a_share_is_not_checked_while_a_covered_seller_has_no_base():
    rows = [
        NETWORKING,
        nvidia("spectrum_x_revenue", 40, 50, 60, switch_pct=100),
        nvidia("infiniband_revenue", 40, 50, 60, switch_pct=100),
        published("ai_backend_switch", "ethernet", "share", 50, "percent"),
    ]
    assert [check.passed for check in checks_of("switch_share", *rows)] == [True]
    absent = allocation("arista", "revenue", "ai_backend_revenue", 10, 15, 20, switch_pct=100)
    assert checks_of("switch_share", *rows, absent) == []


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
