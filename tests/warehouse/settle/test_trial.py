"""What a row is said to do is what the build then does. All figures are invented."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.edits.entry import plan_entry
from tests.support import inputs_of, sourced, stated
from warehouse.catalog import load_catalog
from warehouse.money.margins import Margins
from warehouse.monitor.review_queue import proposal_tables
from warehouse.records.entered import MarketFigure
from warehouse.records.extracted import FiledFact
from warehouse.records.periods import quarter_end, quarter_index
from warehouse.records.proposals import propose
from warehouse.settle.market import settle_market
from warehouse.settle.trial import Trial, rows_by_topic, topic_of
from warehouse.settle.vendors.metrics import QuarterMetrics
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settle import settle_vendors

CATALOG = load_catalog()


def filed(first, last, millions):
    fact = FiledFact(
        vendor="arista",
        metric="revenue",
        concept="us-gaap:Revenues",
        value=millions * 10**6,
        decimals=-6,
        currency="USD",
        period_start=date(2025, 3 * first - 2, 1),
        period_end=quarter_end(quarter_index(f"2025Q{last}")),
        accession="invented",
        form="10-K",
        filed_on=date(2026, 2, 10),
    )
    return sourced(fact, "archive")


FILINGS = [filed(1, 1, 101), filed(2, 2, 112), filed(3, 3, 123), filed(1, 4, 470)]


def revenue(value, period="FY2026Q1", **columns):
    return stated("arista", "revenue", period, value, **{"published_on": "2026-05-05", **columns})


def share(value, published_on="2026-05-05"):
    slug, market = next(iter(CATALOG.markets.items()))
    what = {"publisher": market.publisher, "market": slug, "subject": "arista", "measure": "share"}
    said = {"value": value, "unit": "percent", "published_on": published_on, "source": "Invented"}
    return MarketFigure.model_validate({**what, **said, "period": "2026Q1"})


def override(record):
    return sourced(record, ledger_id="1.99", override=True)


def effect_of(record, *stored):
    proposal = sourced(propose(record, "Invented", "Invented.", "call.txt"), "archive")
    inputs = inputs_of(*stored, proposal, catalog=CATALOG)
    (row,) = proposal_tables(inputs, settle_vendors(inputs, only={"arista"}))[0].rows
    return row.effect


@pytest.mark.parametrize(
    ("period", "value", "effect"),
    [
        ("FY2025", "500", "contradicts"),
        ("FY2025", "470", "confirms"),
        ("FY2025Q1", "150", "contradicts"),
        ("FY2025Q1", "101", "confirms"),
        ("FY2025Q4", "150", "contradicts"),
        ("FY2025Q4", "134", "confirms"),
        ("FY2025H2", "300", "contradicts"),
        ("FY2025H2", "257", "confirms"),
        ("FY2026Q1", "150", "new"),
    ],
)
def test_a_proposal_never_replaces_what_was_filed_or_follows_from_it(period, value, effect):
    assert effect_of(revenue(value, period), *FILINGS) == effect
    outcome = plan_entry(inputs_of(*FILINGS, catalog=CATALOG), [revenue(value, period)]).outcome(0)
    assert outcome == ("new" if period in ("FY2025H2", "FY2026Q1") else "new, but loses")


@pytest.mark.parametrize("make", [revenue, share])
@pytest.mark.parametrize(
    ("stored_as", "value", "published_on", "effect", "outcome"),
    [
        (override, "30", "2026-08-01", "contradicts", "new, but loses"),
        (override, "20", "2026-08-01", "confirms", "new, but loses"),
        (sourced, "30", "2026-08-01", "replaces", "new, supersedes"),
        (sourced, "30", "2026-05-05", "replaces", "new, supersedes"),
        (sourced, "30", "2026-04", "contradicts", "new, but loses"),
    ],
)
def test_review_and_ingest_agree(make, stored_as, value, published_on, effect, outcome):
    stored, record = stored_as(make("20")), make(value, published_on=published_on)
    assert effect_of(record, stored) == effect
    assert plan_entry(inputs_of(stored, catalog=CATALOG), [record]).outcome(0) == outcome


def test_a_market_share_is_told_that_it_loses_to_an_override():
    (warning,) = plan_entry(inputs_of(override(share("20"))), [share("30", "2026-08-01")]).warnings
    assert "disagrees with the stored 20% (Invented, ledger row 1.99)" in warning
    assert "loses to an override" in warning


def test_a_bridge_and_older_guidance_are_replaced():
    growth = revenue("10", unit="percent", measure="growth_qoq")
    assert effect_of(revenue("147"), *FILINGS, growth) == "replaces"
    guided = revenue("150", basis="guidance")
    assert effect_of(revenue("160", basis="guidance", published_on="2026-06"), guided) == "replaces"
    assert effect_of(revenue("160", basis="guidance", published_on="2026-04"), guided) == "contradicts"


@pytest.mark.parametrize("others", [0, 201])
def test_a_quarter_that_fell_with_an_overridden_year_is_no_rival_in_an_entry_of_any_size(others):
    inputs = inputs_of(*FILINGS, override(revenue("500", "FY2025")), catalog=CATALOG)
    rest = [revenue(str(100 + number), "FY2020Q1") for number in range(others)]
    assert plan_entry(inputs, [revenue("164", "FY2025Q4"), *rest]).outcome(0) == "new"


VERSIONS = st.tuples(
    st.sampled_from(["20", "20.2", "20.4", "21"]),
    st.sampled_from([None, "2026-04", "2026-05-05"]),
    st.sampled_from([False, False, False, True]),
)


@settings(max_examples=60, deadline=None)
@given(st.lists(VERSIONS, min_size=1, max_size=5), st.sampled_from([revenue, share]))
def test_the_trial_of_one_topic_picks_what_the_whole_settlement_picks(versions, make):
    rows = [
        sourced(make(value, published_on=day), ledger_id=f"1.{number}", override=overrides)
        for number, (value, day, overrides) in enumerate(versions, 1)
    ]
    before, record = inputs_of(*rows[:-1], catalog=CATALOG), rows[-1].record
    after = before.with_rows(rows[-1:])
    (built,) = [
        *(item.figure for item in settle_vendors(after, only={"arista"})["arista"].winners.values()),
        *(item.figure for item in settle_market(after) if item.is_current),
    ]
    trial = Trial(before, rows_by_topic(before, [type(record)]), {})
    assert trial.after(topic_of(CATALOG, record), rows[-1:]).figure.figure_id == built.figure_id


@pytest.mark.parametrize(
    ("profit", "status", "percent"), [(None, "reported", 62.9), ("126.1", "derived", 63.05)]
)
def test_a_margin_is_one_figure_in_the_metrics_and_in_the_money(profit, status, percent):
    rows = [
        revenue("200"),
        stated("arista", "gross_profit", "FY2026Q1", "62.9", "percent", measure="share", of="revenue"),
    ]
    rows += [stated("arista", "gross_profit", "FY2026Q1", profit)] if profit else []
    settled, quarter = settle_vendors(inputs_of(*rows), only={"arista"}), quarter_index("2026Q1")
    metric = dict(QuarterMetrics(Naming(CATALOG, "arista"), settled["arista"], quarter).figures())[
        "gross_margin_pct"
    ]
    margin = Margins(CATALOG, settled).latest("arista", quarter)
    assert (margin.status, margin.value) == (status, pytest.approx(percent))
    assert (margin.status, margin.interval, margin.formula) == (
        metric.status,
        metric.interval,
        metric.formula,
    )


@pytest.mark.parametrize(
    ("published_on", "presume", "last_private", "first_public"),
    [
        ("2026-06", True, date(2026, 6, 29), date(2026, 6, 30)),
        (None, True, date(2026, 5, 9), date(2026, 5, 10)),
        (None, False, date(2026, 12, 24), date(2026, 12, 26)),
    ],
)
def test_when_a_row_was_public(published_on, presume, last_private, first_public):
    row = sourced(revenue("100", published_on=published_on), "starter")
    assert not row.was_public(last_private, presume=presume) and row.was_public(first_public, presume=presume)
