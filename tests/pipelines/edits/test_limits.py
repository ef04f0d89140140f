"""Absurd rows, at the door and in a ledger that holds one already. All figures are invented."""

from datetime import date

import pytest

from pipelines.edits.entry import plan_entry
from pipelines.ingest.columns import example
from pipelines.readers.tables.findings import RefusedError
from tests.support import TODAY, inputs_of, sourced, stated
from warehouse.records.entered import Deployment, ExchangeRate, MarketFigure, Milestone, Price, Signal
from warehouse.records.extracted import FiledFact
from warehouse.settle.limits import Limits, within_limits
from warehouse.starter import starter_rows
from warehouse.stores.ledger import Ledger


def nvidia(value, unit="usd_billion", period="FY2027Q3", **columns):
    return stated("nvidia", "networking_revenue", period, value, unit, **columns)


def market(value, unit="usd_billion", period="2026Q3", measure="revenue", **columns):
    names = {"publisher": "delloro", "market": "ai_backend_switch", "source": "Invented"}
    return MarketFigure(value=value, unit=unit, period=period, measure=measure, **names, **columns)


def like(model, **columns):
    return model.model_validate(vars(example(model)) | columns)


def rate(currency, per_usd):
    return ExchangeRate(currency=currency, quarter="2026Q4", per_usd=per_usd, source="Invented")


ABSURD = [
    (nvidia("21500000000"), "value", "10 trillion USD"),
    (nvidia("-21500000", measure="change_qoq"), "value", "10 trillion USD"),
    (nvidia("20", qualifier="range", value_high="20000", basis="guidance"), "value_high", "10 trillion"),
    (stated("innolight", "revenue", "FY2026Q3", "9000", "cny_trillion"), "value", "trillion CNY"),
    (nvidia("1e12", "percent", measure="growth_qoq"), "value", "limit of 10,000"),
    (nvidia("5000", "multiple", measure="growth_yoy"), "value", "limit of 100"),
    (nvidia("-99.99999999", "percent", measure="growth_qoq"), "value", "under a thousandth"),
    (nvidia("1e-12", "percent", measure="share", of="revenue"), "value", "a share under"),
    (nvidia("1e-400"), "value", "too small"),
    (nvidia("21", period="FY2062Q3"), "period", "more than a year ahead"),
    (nvidia("21", period="FY2029Q1", basis="stated"), "period", "more than a year ahead"),
    (nvidia("21", published_on="2062-11-18"), "published_on", "published"),
    (market("4e9"), "value", "10 trillion USD"),
    (market("4e9", "million_ports", measure="ports"), "value", "limit"),
    (market("4e9", "rank", measure="rank", subject="arista"), "value", "limit of 1,000"),
    (market("4", period="2028"), "period", "is_forecast"),
    (rate("TWD", "1e-9"), "per_usd", "one US dollar"),
    (rate("TWD", "1e15"), "per_usd", "one US dollar"),
    (like(Price, price_high_usd=10**17), "price_high_usd", "limit"),
    (like(Deployment, accelerators=9 * 10**8), "accelerators", "limit"),
    (like(Deployment, date="2062-01", status="live"), "date", "planned"),
    (like(Milestone, date="2028H1", stage="volume"), "date", "expected"),
    (like(Signal, published_on="2062"), "published_on", "published"),
]


@pytest.mark.parametrize(("record", "column", "words"), ABSURD)
def test_it_is_refused_by_name(record, column, words):
    with pytest.raises(RefusedError) as refusal:
        plan_entry(inputs_of(), [record])
    assert any(item.column == column and words in item.message for item in refusal.value.problems)


@pytest.mark.parametrize(
    "record",
    [
        nvidia("21", period="FY2028Q4"),
        nvidia("400", period="FY2032", basis="guidance"),
        stated("accton", "revenue", "FY2026Q3", "20", "twd_trillion"),
        market("100", period="2030", is_forecast=True),
        like(Milestone, date="2030", stage="expected"),
        like(Deployment, date="2030", status="planned"),
    ],
)
def test_a_forecast_or_a_large_sum_in_a_small_currency_goes_in(record):
    assert plan_entry(inputs_of(rate("TWD", "31")), [record]).new == 1


def test_every_row_that_ships_is_within_the_limits(shipped_data):
    limits = Limits(inputs_of(starter=True))
    assert [breach for row in starter_rows() for breach in limits.breaches(row.record, TODAY)] == []


def test_one_in_the_ledger_is_flagged_and_left_out_and_can_be_undone(cli, built_home):
    rows = [*(record for record, *_ in ABSURD), stated("arista", "ai_orders", "FY2020Q1", "5")]
    Ledger(built_home).add(rows, file="old.csv")
    flagged = "SELECT problems, detail FROM source_health WHERE source = 'ledger'"
    (health,) = cli.sql(flagged)
    assert health["problems"] == len(ABSURD)
    assert "Row 1.1 (NVIDIA Networking revenue, FY2027Q3" in health["detail"]
    assert cli.sql("FROM vendor_quarterly WHERE quarter > '2027' OR value > 1e13") == []
    assert len(cli.sql("FROM vendor_quarterly WHERE metric = 'ai_orders' AND vendor = 'arista'")) == 1
    assert len(cli("ledger", "list", "--rows", "--format", "json").rows) == len(rows)
    assert cli("ledger", "undo", "1").status == 0
    assert cli.sql(flagged) == []


def test_a_future_actual_does_not_come_back_with_time():
    inputs = within_limits(inputs_of(nvidia("21", period="FY2030Q1"), today=date(2031, 1, 1)))
    assert inputs.history == ()


def test_an_absurd_fact_in_a_stored_filing_costs_only_itself():
    given = {"vendor": "arista", "metric": "revenue", "concept": "us-gaap:Revenues", "currency": "USD"}
    given |= {"accession": "invented", "form": "10-Q"}
    facts = [
        FiledFact(**given, period_start=f"{year}-01-01", period_end=f"{year}-03-31", value=value)
        for year, value in ((2026, 10**9), (2025, 10**17), (2062, 10**9))
    ]
    inputs = within_limits(inputs_of(*(sourced(fact, "archive") for fact in facts)))
    assert ([row.record for row in inputs.history], len(inputs.notices)) == (facts[:1], 2)


@pytest.mark.parametrize(
    ("currency", "per_usd", "is_inverted"),
    [
        ("TWD", "0.032", True),
        ("TWD", "33", False),
        ("CHF", "1.2", True),
        ("CHF", "0.86", False),
        ("EUR", "1.17", True),
        ("EUR", "0.85", False),
        ("ILS", "0.27", True),
    ],
)
def test_a_rate_that_looks_upside_down_is_warned_of(currency, per_usd, is_inverted):
    receipt = plan_entry(inputs_of(rate("TWD", "31"), rate("CHF", "0.8")), [rate(currency, per_usd)])
    assert any("upside down" in warning for warning in receipt.warnings) == is_inverted
