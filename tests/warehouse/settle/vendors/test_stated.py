"""Hedges, the winner rule and bridges, on invented statements."""

from decimal import Decimal

import pytest

from tests.filings import catalog_with_acme, filing, level, millions
from tests.support import inputs_of, sourced, stated
from warehouse.catalog import load_catalog
from warehouse.errors import FabricscopeError
from warehouse.figures.figure import walk
from warehouse.settle.hedges import hedge_range, stated_range
from warehouse.settle.vendors.checks import VendorChecks
from warehouse.settle.vendors.implied import what_followed
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settle import settle_vendors

CATALOG = catalog_with_acme(calendar={}, parts={"ai_revenue": ["ai_xpu_revenue", "ai_networking_revenue"]})
FILED = filing("2024-05-01", "10-Q", {"2024Q1": 111})


def said(period, value, unit="usd_million", metric="revenue", **columns):
    return stated("acme", metric, f"FY{period}", value, unit, **columns)


def grew(period, percent, measure="growth_qoq", **columns):
    return said(period, percent, "percent", measure=measure, **columns)


def settled_from(*rows):
    return settle_vendors(inputs_of(*rows, catalog=CATALOG), only={"acme"})["acme"]


def failed(settled):
    return {
        check.name for check in VendorChecks(Naming(CATALOG, "acme"), settled).all([]) if not check.passed
    }


@pytest.mark.parametrize(
    ("qualifier", "value", "unit", "low", "high"),
    [
        ("exact", "14.8", "", 14.75, 14.85),
        ("exact", "4.70", "", 4.695, 4.705),
        ("about", "130.0", "", 123.5, 136.5),
        ("about", "1", "", 0.5, 1.5),
        ("nearly", "40", "", 36, 40),
        ("more_than", "21", "", 21, 26.25),
        ("more_than", "1", "", 1, 2),
        ("less_than", "20", "", 15, 20),
        ("less_than", "2", "", 1, 2),
        ("more_than", "-10", "", -12.5, -10),
        ("exact", "2", "multiple", 1.9, 2.1),
        ("exact", "2.6", "multiple", 2.55, 2.65),
        ("exact", "3", "rank", 3, 3),
    ],
)
def test_words_become_ranges(qualifier, value, unit, low, high):
    assert hedge_range(load_catalog().hedges, qualifier, Decimal(value), unit=unit) == (
        float(value),
        low,
        high,
    )


def test_a_range_has_its_midpoint_and_shares_and_revenue_stop():
    hedges = CATALOG.hedges
    assert stated_range(hedges, said("2024Q1", "3.9", qualifier="range", value_high="4.1")) == (4, 3.9, 4.1)
    share = said(
        "2024Q1", "90", "percent", "ai_revenue", measure="share", of="revenue", qualifier="more_than"
    )
    assert stated_range(hedges, share).high == 100
    assert stated_range(hedges, said("2024Q1", "0"), signed=False).low == 0


def test_the_order_of_ranks():
    rows = [
        sourced(said("2024Q1", 101, evidence="unverified", published_on="2026-01-01"), "starter"),
        sourced(said("2024Q1", 102, evidence="secondary", published_on="2025-01-01"), "starter"),
        sourced(said("2024Q1", 103, evidence="primary", published_on="2024-06-01"), "starter"),
        sourced(said("2024Q1", 104, published_on="2024-05-01"), ledger_id="1.1"),
        *FILED,
        sourced(said("2024Q1", 105, note="Invented reason"), ledger_id="2.1", override=True),
    ]
    assert [millions(settled_from(*rows[:count]), "2024Q1") for count in range(1, 7)] == [
        101,
        102,
        103,
        104,
        111,
        105,
    ]


def test_within_a_rank_the_later_publication_wins_unless_it_only_rounds():
    first = said("2024Q1", "14.83", "usd_billion", published_on="2024-05-01")
    assert (
        millions(settled_from(said("2024Q1", "14.8", "usd_billion", published_on="2024-06"), first), "2024Q1")
        == 14_830
    )
    assert (
        millions(settled_from(said("2024Q1", "14.6", "usd_billion", published_on="2024-06"), first), "2024Q1")
        == 14_600
    )


def test_a_level_derived_from_filed_levels_outranks_the_user_until_an_input_is_overridden():
    filed = [
        *filing("2024-11-01", "10-Q", {"2024Q1-2024Q3": 361}),
        *filing("2025-02-15", "10-K", {"2024": 502}),
    ]
    settled = settled_from(*filed, said("2024Q4", 150))
    assert (millions(settled, "2024Q4"), failed(settled)) == (141, {"sources_agree"})
    assert (
        millions(settled_from(*filed, sourced(said("2024", 512), ledger_id="1.1", override=True)), "2024Q4")
        == 151
    )


def test_an_override_is_flagged_once_the_filing_agrees():
    assert "override_needed" in failed(
        settled_from(*FILED, sourced(said("2024Q1", 111), ledger_id="1.1", override=True))
    )


def test_bridges_run_forwards_backwards_and_in_chains_carrying_the_range():
    settled = settled_from(
        said("2024Q2", "100.0"),
        grew("2024Q2", 25),
        grew("2024Q3", 10),
        said("2024Q4", "-5.0", measure="change_qoq"),
    )
    assert [millions(settled, f"2024Q{n}") for n in (1, 3, 4)] == [80, 110, 105]
    last = level(settled, "2024Q4")
    assert (last.low, last.high) == pytest.approx((99.95e6 * 1.095 - 5.05e6, 100.05e6 * 1.105 - 4.95e6))
    assert last.status == "bridged"


def test_a_result_takes_the_weakest_evidence():
    assert (
        level(settled_from(*FILED, grew("2024Q2", 10, evidence="secondary")), "2024Q2").evidence
        == "secondary"
    )


def test_derived_comes_first_and_then_the_narrowest_bridge():
    rows = [
        said("2023Q2", "50.0"),
        said("2024Q1", "100.0"),
        grew("2024Q2", "10.0"),
        grew("2024Q2", 120, "growth_yoy", qualifier="about"),
    ]
    settled = settled_from(*rows)
    assert "FY2024Q1" in level(settled, "2024Q2").formula
    assert any(
        "FY2023Q2" in figure.formula for _, span, figure in settled.spare_bridges if span.label() == "2024Q2"
    )
    derived = level(settled_from(*rows, said("2024H1", "0.21", "usd_billion")), "2024Q2")
    assert (derived.status, derived.value) == ("derived", 110e6)


def test_a_real_figure_replaces_the_bridge_under_the_same_id_and_the_bridge_stays_queryable():
    rows = [*FILED, grew("2024Q2", 10)]
    bridged, settled = level(settled_from(*rows), "2024Q2"), settled_from(*rows, said("2024Q2", 122))
    assert (level(settled, "2024Q2").figure_id, level(settled, "2024Q2").status) == (
        bridged.figure_id,
        "reported",
    )
    assert bridged.value in [figure.value for _, _, figure in settled.spare_bridges]


def test_a_share_gives_the_part_the_whole_and_what_is_left():
    share = said("2024Q1", 73, "percent", "ai_xpu_revenue", measure="share", of="ai_revenue")
    left = level(
        settled_from(said("2024Q1", "16.7", "usd_billion", "ai_revenue"), share),
        "2024Q1",
        "ai_networking_revenue",
    )
    assert left.interval == pytest.approx((4.509e9, 16.65e9 * 0.265, 16.75e9 * 0.275))
    assert (
        millions(settled_from(said("2024Q1", 146, metric="ai_xpu_revenue"), share), "2024Q1", "ai_revenue")
        == 200
    )


def test_guidance_and_run_rates_fill_nothing():
    settled = settled_from(
        *FILED,
        grew("2024Q2", 10, basis="guidance"),
        said("2024Q3", 500, measure="run_rate"),
        said("2024Q4", 9, basis="guidance"),
    )
    assert [span.label() for _, span in settled.levels] == ["2024Q1"]


def test_guidance_is_set_against_what_followed():
    settled = settled_from(said("2024H1", 200, basis="guidance"), *FILED, said("2024Q2", 120))
    (key,) = (item.key for item, outcome in settled.outcomes.items() if outcome == "guidance")
    assert what_followed(Naming(CATALOG, "acme"), settled, key).value == 231e6


def test_rates_with_no_level_fill_nothing_and_no_level_rests_on_itself():
    rates = [grew(f"2024Q{n}", 10) for n in (2, 3, 4)] + [
        grew("2025Q1", 10),
        grew("2025Q1", 46, "growth_yoy"),
    ]
    assert settled_from(*rates).levels == {}
    for figure in settled_from(*FILED, *rates).levels.values():
        assert figure.figure_id not in {item.figure_id for item in walk(figure.inputs)}


def test_currencies_are_never_mixed():
    settled = settled_from(
        said("2024Q1", 700, "cny_million"), said("2024H1", 250), said("2024Q2", 5, measure="change_qoq")
    )
    assert level(settled, "2024Q2") is None


def test_a_fall_of_all_of_it_cannot_be_bridged_backwards():
    assert level(settled_from(said("2024Q2", 0), grew("2024Q2", -100)), "2024Q1") is None


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        (
            "stated_rate_against_levels",
            lambda bad: [said("2024Q1", 100), said("2024Q2", 110), grew("2024Q2", 20 if bad else 10)],
        ),
        (
            "quarters_against_year",
            lambda bad: [*(said(f"2024Q{n}", 100) for n in (1, 2, 3, 4)), said("2024", 440 if bad else 401)],
        ),
        ("sources_agree", lambda bad: [*FILED, said("2024Q1", "0.13" if bad else "0.11", "usd_billion")]),
        (
            "unit_jump",
            lambda bad: [
                said("2024Q1", 100),
                said("2024Q2", 110, "usd_billion" if bad else "usd_million"),
                said("2024Q3", 120),
            ],
        ),
        ("not_negative", lambda bad: [said("2024Q1", -5 if bad else 5)]),
        (
            "parts_against_total",
            lambda bad: [
                *FILED,
                said("2024Q1", 51, metric="cost_of_sales"),
                said("2024Q1", 70 if bad else 60, metric="gross_profit"),
            ],
        ),
    ],
)
def test_each_check_passes_on_sound_figures_and_fails_on_doubtful_ones(name, rows):
    assert (failed(settled_from(*rows(False))), failed(settled_from(*rows(True)))) == (set(), {name})


def test_what_the_issuer_said_before_it_restated_is_no_disagreement():
    restated = filing("2025-05-01", "10-Q", {"2025Q1": 99, "2024Q1": 81})
    assert failed(settled_from(*FILED, *restated, said("2024Q1", 111))) == set()


def test_a_ledger_row_whose_vendor_left_the_catalog_is_named():
    with pytest.raises(FabricscopeError, match=r"Ledger row 1\.1 names acme"):
        settle_vendors(inputs_of(said("2024Q1", 1)))
