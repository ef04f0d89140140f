"""Rounded and undated statements against those that stand. All are invented."""

import pytest

from tests.filings import catalog_with_acme
from tests.support import inputs_of, sourced, stated
from warehouse.records.entered import MarketFigure
from warehouse.settle.market import settle_market
from warehouse.settle.trial import settle_topic
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.winners import current_guidance

CATALOG = catalog_with_acme(calendar={})


def revenue(value, **columns):
    return stated("acme", "revenue", "FY2026Q1", value, "usd_billion", **columns)


def share(value, **columns):
    cells = {"publisher": "delloro", "market": next(iter(CATALOG.markets)), "subject": "ethernet"}
    cells |= {"measure": "share", "period": "2026Q1", "unit": "percent", "source": "Invented example"}
    return MarketFigure.model_validate({**cells, "value": value, **columns})


def standing_figure(*rows):
    """What stands in a build, which a preview must give too."""
    inputs = inputs_of(*rows, catalog=CATALOG)
    settled = settle_vendors(inputs, only={"acme"})["acme"]
    current = [item for item in settle_market(inputs) if item.is_current]
    (winner,) = [*settled.winners.values(), *current_guidance(settled).values(), *current]
    previewed = settle_topic(inputs, inputs.history).figure
    assert (previewed.figure_id, previewed.words) == (winner.figure.figure_id, winner.figure.words)
    return winner.figure


def standing(*rows):
    return standing_figure(*rows).words.lstrip("$").rstrip("B%")


@pytest.mark.parametrize("make", [revenue, share])
@pytest.mark.parametrize("origin", ["starter", "user"])
@pytest.mark.parametrize(
    ("later", "hedge", "override", "stands"),
    [
        ("62", "exact", False, "62.31"),
        ("60", "more_than", False, "62.31"),
        ("63", "exact", False, "63"),
        ("62.314", "exact", False, "62.314"),
        ("62", "exact", True, "62"),
    ],
)
def test_a_figure_that_only_rounds_another_leaves_it_standing(make, origin, later, hedge, override, stands):
    first = sourced(make("62.31", published_on="2026-05-01"), origin)
    second = make(later, qualifier=hedge, published_on="2026-06-01")
    assert standing(first, sourced(second, ledger_id="2.1", override=override)) == stands


@pytest.mark.parametrize(
    ("value", "day", "stands"),
    [
        ("50", None, "62.3"),
        ("50", "2026-01-05", "62.3"),
        ("62", "2026-02-01", "62.3"),
        ("62", "2026-03-01", "62"),
    ],
)
def test_guidance_yields_only_to_guidance_that_is_known_to_be_newer(value, day, stands):
    held = revenue("62.3", basis="guidance", published_on="2026-02-01")
    assert standing(held, revenue(value, basis="guidance", published_on=day)) == stands


@pytest.mark.parametrize(
    ("terms", "metric"),
    [
        ([("revenue", "FY2026", "30.15"), ("revenue", "FY2026Q1-FY2026Q3", "21.92")], "revenue"),
        ([("revenue", "FY2026Q4", "10.15"), ("service_revenue", "FY2026Q4", "1.92")], "product_revenue"),
    ],
)
@pytest.mark.parametrize(
    ("value", "override", "stands"),
    [("8", False, 8.23), ("9", False, 9), ("8.231", False, 8.231), ("8", True, 8)],
)
def test_a_rounder_level_leaves_a_derived_one_standing(terms, metric, value, override, stands):
    rows = [stated("arista", *term, "usd_billion") for term in terms]
    rounder = stated("arista", metric, "FY2026Q4", value, "usd_billion")
    inputs = inputs_of(*rows, sourced(rounder, ledger_id="2.1", override=override))
    level = settle_vendors(inputs, only={"arista"})["arista"].level(metric, 2026 * 4 + 3)
    assert level.value == pytest.approx(stands * 1e9)


def grade(*rows):
    return standing_figure(*rows).evidence


@pytest.mark.parametrize("make", [revenue, share])
@pytest.mark.parametrize("origin", ["starter", "user"])
@pytest.mark.parametrize(
    ("later", "evidence", "override", "stands"),
    [
        ("62.3", "unverified", False, "primary"),
        ("62.3", "secondary", False, "primary"),
        ("62.30", "unverified", False, "primary"),
        ("62.31", "unverified", False, "unverified"),
        ("62.4", "unverified", False, "unverified"),
        ("62.3", "unverified", True, "unverified"),
    ],
)
def test_a_row_that_only_repeats_a_figure_leaves_its_grade(make, origin, later, evidence, override, stands):
    first = sourced(make("62.3", published_on="2026-05-01", evidence="primary"), origin)
    second = make(later, published_on="2026-06-01", evidence=evidence)
    assert grade(first, sourced(second, ledger_id="2.1", override=override)) == stands


@pytest.mark.parametrize(("hedge", "stands"), [("more_than", "primary"), ("exact", "unverified")])
def test_a_row_that_drops_a_hedge_has_its_own_grade(hedge, stands):
    first = sourced(revenue("62", qualifier="more_than", evidence="primary"), "starter")
    assert grade(first, sourced(revenue("62", qualifier=hedge, evidence="unverified"))) == stands


@pytest.mark.parametrize(("day", "stands"), [("2026-02-01", "primary"), ("2026-03-01", "unverified")])
def test_guidance_that_is_repeated_on_a_later_day_is_news_with_its_own_grade(day, stands):
    held = revenue("62.3", basis="guidance", published_on="2026-02-01", evidence="primary")
    again = revenue("62.3", basis="guidance", published_on=day, evidence="unverified")
    assert grade(sourced(held, "starter"), sourced(again, ledger_id="2.1")) == stands


@pytest.mark.parametrize(("value", "stands"), [("8.23", "primary"), ("8.231", "unverified")])
def test_a_row_that_only_repeats_a_derived_level_leaves_its_grade(value, stands):
    terms = [("FY2026", "30.15"), ("FY2026Q1-FY2026Q3", "21.92")]
    rows = [stated("arista", "revenue", *term, "usd_billion", evidence="primary") for term in terms]
    again = stated("arista", "revenue", "FY2026Q4", value, "usd_billion", evidence="unverified")
    settled = settle_vendors(inputs_of(*rows, again), only={"arista"})["arista"]
    assert settled.level("revenue", 2026 * 4 + 3).evidence == stands
