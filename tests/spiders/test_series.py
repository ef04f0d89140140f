"""Exchange rates and monthly revenue, from the shipped sources' addresses to the warehouse."""

import json
from datetime import date, timedelta

import pytest

from pipelines.flows.plan import plan_crawls
from pipelines.flows.steps import crawl_source
from pipelines.load.gather import gather
from pipelines.readers.errors import UnreadableError
from pipelines.readers.monthly_revenue import read_monthly_revenue
from pipelines.readers.rates import read_rates
from tests.spiders.invented import page, stored
from warehouse.catalog import load_catalog
from warehouse.catalog.sources import load_sources
from warehouse.records.entered import ExchangeRate
from warehouse.starter import starter_rows

SOURCES = load_sources(load_catalog())
(ECB,), (FRED,), (TWSE,) = (SOURCES[slug].files for slug in ("ecb", "fred", "twse"))
SINCE = date(2019, 1, 1)


@pytest.fixture
def fetch(home, web, monkeypatch):
    for name, value in web.environment.items():
        monkeypatch.setenv(name, value)

    def problems(slug):
        (attempt,) = crawl_source(plan_crawls(home, [slug])[0])
        return list(attempt.problems)

    return problems


def daily(first, last, rate):
    """An invented series, with a holiday on the first of each month."""
    days = (first + timedelta(number) for number in range((last - first).days + 1))
    rows = (f"{day},{'' if day.day == 1 else rate}" for day in days if day.weekday() < 5)
    return "\n".join(["observation_date,DEXTAUS", *rows]).encode()


def monthly(month, listed_on, this, last, code="2345"):
    """An invented row."""
    names = (
        "出表日期",
        "資料年月",
        "公司代號",
        "營業收入-當月營收",
        "營業收入-上月營收",
        "營業收入-去年當月營收",
    )
    return json.dumps(
        [dict(zip(names, (listed_on, month, code, str(this), str(last), ""), strict=True))]
    ).encode()


def test_the_real_ecb_file_gives_the_starter_datas_rates_and_no_open_quarter(home, web, fetch, corpus):
    web[ECB] = (corpus / "rates" / "eurofxref-hist.zip").read_bytes()
    assert fetch("ecb") == []
    rows = [row.record for row in gather(home, starter=False).of(ExchangeRate)]
    rates = {(row.currency, row.quarter): row.per_usd for row in rows}
    shipped = [row.record for row in starter_rows() if isinstance(row.record, ExchangeRate)]
    yuan = [row for row in shipped if row.currency == "CNY"]
    known = {(row.currency, row.quarter): row.per_usd for row in yuan if row.quarter <= "2026Q1"}
    assert len(known) >= 9 and known.items() <= rates.items()
    assert max(quarter for _, quarter in rates) == "2026Q1"
    assert float(rates["EUR", "2025Q1"]) == pytest.approx(1 / 1.0523, abs=0.002)


def test_only_a_whole_quarter_has_a_rate_and_a_new_download_repeats_none(home, web, fetch):
    web[FRED] = [daily(date(2026, 2, 1), last, 31.5) for last in (date(2026, 9, 25), date(2026, 10, 9))]
    for quarters in (["2026Q2"], ["2026Q2", "2026Q3"]):
        assert fetch("fred") == []
        rows = [row.record for row in gather(home, starter=False).of(ExchangeRate)]
        assert [(row.currency, row.quarter, row.per_usd) for row in rows] == [
            ("TWD", q, 31.5) for q in quarters
        ]
    assert FRED in rows[0].source


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"DATE,DEXKOUS\n2026-01-02,1500\n", "no column for TWD"),
        (b"DATE,DEXTAUS\n2026-01-02,0\n", "line 2"),
        (b"DATE,DEXTAUS\n2026-01-02,31\n2026-01-0", "line 3"),
        (b"PK cut off", "zip"),
    ],
)
def test_a_bad_file_of_rates_is_named(content, words):
    with pytest.raises(UnreadableError, match=words):
        read_rates(content, SOURCES["fred"], FRED, ["TWD"], SINCE)


def test_a_page_or_a_table_without_the_company_is_not_stored(home, web, fetch):
    web[FRED], web[TWSE] = page(), monthly("11510", "1151116", 1, 1, code="9999")
    assert "HTML where a table of rates was due" in fetch("fred")[0]
    assert "no row for the code 2345" in fetch("twse")[0]
    assert stored(home) == []


def test_a_real_row_gives_its_three_months(corpus):
    content = (corpus / "feeds" / "twse-t187ap05_L-one-row.json").read_bytes()
    months = read_monthly_revenue(content, SOURCES["twse"].model_copy(update={"company_code": "2330"}), TWSE)
    assert [(str(month.month_end), month.thousands) for month in months] == [
        ("2026-10-31", 586_890_319),
        ("2026-09-30", 511_857_399),
        ("2025-10-31", 367_473_051),
    ]


def test_a_month_that_is_not_over_is_refused():
    with pytest.raises(UnreadableError, match="was not over"):
        read_monthly_revenue(monthly("11510", "1151020", 1, 1), SOURCES["twse"], TWSE)


def test_three_months_make_a_quarter_with_each_as_its_input(built_home, web, fetch, cli):
    web[TWSE] = [
        monthly("11508", "1150917", 39_000_000, 38_000_000),
        monthly("11509", "1151017", 42_000_000, 40_000_000),  # August is corrected.
        monthly("11511", "1151217", 45_000_000, 44_000_000),
    ]
    assert [fetch("twse") for _ in range(3)] == [[]] * 3
    assert cli.sql(
        "SELECT quarter, value, status, evidence, source_url FROM vendor_quarterly "
        "WHERE vendor = 'accton' AND metric = 'revenue' AND quarter >= '2026Q3'"
    ) == [
        {"quarter": "2026Q3", "value": 120e9, "status": "derived", "evidence": "primary", "source_url": TWSE}
    ]
    lineage = cli("explain", "accton.revenue.FY2026Q3").out
    assert "July + August + September" in lineage and "Accton revenue, August 2026" in lineage
