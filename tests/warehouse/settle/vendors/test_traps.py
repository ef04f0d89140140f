"""The traps in SEC data, each on an invented filer. `test_corpus_figures.py` has the real cases."""

from datetime import date

from tests.filings import acme_inputs, filing, level, millions, settled_acme
from warehouse.records.periods import quarter_index
from warehouse.settle.vendors.checks import VendorChecks
from warehouse.settle.vendors.metrics import QuarterMetrics
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settle import settle_vendors

NINE_MONTHS = filing("2024-11-01", "10-Q", {"2024Q3": 130, "2024Q1-2024Q3": 361})
YEAR = filing("2025-02-15", "10-K", {"2024": 502})


def failed(settled):
    naming = Naming(acme_inputs().catalog, "acme")
    return {
        (check.name, check.quarter) for check in VendorChecks(naming, settled).all([]) if not check.passed
    }


def metrics(settled, quarter):
    figures = QuarterMetrics(Naming(acme_inputs().catalog, "acme"), settled, quarter_index(quarter)).figures()
    return {name: figure.value for name, figure in figures}


def test_a_fact_is_placed_by_its_dates_and_not_by_the_filings_year():
    settled = settled_acme(filing("2025-05-01", "10-Q", {"2025Q1": 151, "2024Q1": 111}, fiscal_year=2025))
    assert (millions(settled, "2024Q1"), millions(settled, "2025Q1")) == (111, 151)


def test_the_fourth_quarter_is_the_year_less_nine_months():
    fourth = level(settled_acme(NINE_MONTHS, YEAR), "2024Q4")
    assert fourth.interval == (141e6, 140e6, 142e6)
    assert (fourth.status, fourth.evidence, fourth.published_on) == ("derived", "filed", "2025-02-15")


def test_the_fourth_quarter_is_the_year_less_three_quarters_where_nine_months_were_not_filed():
    days = {"2024Q1": "2024-05-01", "2024Q2": "2024-08-01", "2024Q3": "2024-11-01"}
    settled = settled_acme(*(filing(day, "10-Q", {quarter: 101}) for quarter, day in days.items()), YEAR)
    assert millions(settled, "2024Q4") == 199


def test_a_first_quarter_inside_a_half_year():
    settled = settled_acme(filing("2024-08-01", "10-Q", {"2024Q2": 121, "2024H1": 232}))
    assert millions(settled, "2024Q1") == 111
    assert settled.quarters[quarter_index("2024Q1")][:2] == (date(2024, 1, 1), date(2024, 3, 31))


def test_a_year_alone_gives_no_quarter_and_a_balance_is_never_subtracted():
    balances = filing("2025-02-15", "10-K", {"2024-12-31": 71, "2024-09-30": 61}, "inventory")
    settled = settled_acme(YEAR, balances)
    assert [level(settled, f"2024Q{n}") for n in (1, 2, 3, 4)] == [None] * 4
    assert millions(settled, "2024Q4", "inventory") == 71


def test_like_is_subtracted_from_like_across_two_spin_offs():
    settled = settled_acme(
        filing("2023-11-01", "10-Q", {"2023Q1-2023Q3": 37_645}),
        filing("2024-02-15", "10-K", {"2023": 50_123}),
        filing("2024-11-01", "10-Q", {"2024Q1-2024Q3": 23_501, "2023Q1-2023Q3": 25_046}),
        filing("2025-02-15", "10-K", {"2024": 28_871, "2023": 30_280}),
    )
    assert millions(settled, "2023Q4") == 12_478
    assert "before a restatement" in level(settled, "2023Q4").note
    assert level(settled, "2024Q4") is None
    assert ("level_withheld", "2024Q4") in failed(settled)


def test_a_year_recast_in_its_fourth_quarter_waits_for_its_recast_nine_months():
    before = [
        filing("2024-02-15", "10-K", {"2023": 401}),
        filing("2024-11-01", "10-Q", {"2024Q1-2024Q3": 361}),
        filing("2025-02-15", "10-K", {"2024": 402, "2023": 321}),
    ]
    assert level(settled_acme(*before), "2024Q4") is None
    recast = filing("2025-11-01", "10-Q", {"2025Q1-2025Q3": 333, "2024Q1-2024Q3": 289})
    assert millions(settled_acme(*before, recast), "2024Q4") == 113


def test_one_spin_off_restates_both_terms_and_so_the_fourth_quarter():
    settled = settled_acme(
        NINE_MONTHS,
        YEAR,
        filing("2025-11-01", "10-Q", {"2025Q1-2025Q3": 333, "2024Q1-2024Q3": 289}),
        filing("2026-02-15", "10-K", {"2025": 454, "2024": 402}),
    )
    assert (millions(settled, "2024Q4"), millions(settled, "2025Q4")) == (113, 121)


def test_a_restatement_wins_today_but_not_as_of_an_earlier_day():
    inputs = acme_inputs(
        filing("2024-05-01", "10-Q", {"2024Q1": 1030}),
        filing("2025-05-01", "10-Q", {"2025Q1": 1101, "2024Q1": 1000}),
    )
    today, then = (
        settle_vendors(known)["acme"] for known in (inputs, inputs.published_by(date(2024, 12, 31)))
    )
    assert (millions(today, "2024Q1"), millions(then, "2024Q1")) == (1000, 1030)
    assert [item.figure.value for item, outcome in today.outcomes.items() if outcome == "restated"] == [
        1030e6
    ]
    assert not failed(today)


def test_growth_is_taken_within_a_basis_and_never_across_two():
    settled = settled_acme(
        filing("2023-08-01", "10-Q", {"2023Q2": 101}),
        filing("2024-05-01", "10-Q", {"2024Q1": 121}),
        filing("2024-08-01", "10-Q", {"2024Q2": 99, "2023Q2": 66}),
        calendar={},
    )
    assert metrics(settled, "2024Q2") == {"revenue": 99e6, "revenue_growth_yoy_pct": 50}
    assert quarter_index("2024Q2") in {item.first_quarter for item in settled.breaks if not item.comparable}


def test_a_restated_line_is_not_divided_by_one_that_was_never_restated():
    settled = settled_acme(
        filing("2024-05-01", "10-Q", {"2024Q1": 121}),
        filing("2024-05-01", "10-Q", {"2024-03-31": 242}, "deferred_revenue"),
        filing("2025-05-01", "10-Q", {"2025Q1": 99, "2024Q1": 81}),
    )
    assert "deferred_revenue_coverage_quarters" not in metrics(settled, "2024Q1")


def test_a_later_copy_that_is_only_rounder_loses():
    settled = settled_acme(
        filing("2024-05-01", "10-Q", {"2024Q1": 1571.374}),
        filing("2025-05-01", "10-Q", {"2025Q1": 2004.8, "2024Q1": 1571.4}),
    )
    assert millions(settled, "2024Q1") == 1571.374
    assert sorted(settled.outcomes.values()) == ["rounder", "won", "won"]


def test_of_two_precisions_in_one_filing_the_finer_wins():
    copies = [
        filing("2025-02-15", "10-K", {"2024-12-31": value}, "deferred_revenue") for value in (28_500, 28_475)
    ]
    assert millions(settled_acme(YEAR, *copies), "2024Q4", "deferred_revenue") == 28_475


def test_a_balance_given_in_billions_has_the_range_of_its_words():
    settled = settled_acme(YEAR, filing("2025-02-15", "10-K", {"2024-12-31": 6_200}, "deferred_revenue"))
    assert level(settled, "2024Q4", "deferred_revenue").interval == (6.2e9, 6.15e9, 6.25e9)


def test_one_quarter_under_two_sets_of_dates():
    calendar = {"year_end_month": 10, "weekday": "saturday", "rule": "nearest"}
    settled = settled_acme(
        filing("2019-06-10", "10-Q", {"2019-02-03 2019-05-04": 865}),
        filing("2020-06-10", "10-Q", {"2019-02-01 2019-04-30": 865}),
        calendar=calendar,
    )
    assert [span.fiscal_label for _, span in settled.levels] == ["FY2019Q2"]
    assert settled.quarters[quarter_index("2019Q2")][:2] == (date(2019, 2, 3), date(2019, 5, 4))


def test_the_concept_is_chosen_period_by_period():
    other = "us-gaap:RevenueFromContractWithCustomerIncludingAssessedTax"
    settled = settled_acme(NINE_MONTHS, filing("2025-02-15", "10-K", {"2024": 502}, concept=other))
    assert millions(settled, "2024Q4") == 141


def test_a_totals_tag_on_a_small_part_is_not_the_revenue_in_any_of_the_filings_periods():
    real = "us-gaap:RevenueFromContractWithCustomerExcludingAssessedTax"
    settled = settled_acme(
        filing("2024-05-01", "10-Q", {"2024Q1": 111}, concept=real),
        filing("2025-05-01", "10-Q", {"2025Q1": 151}, concept=real),
        filing("2025-05-01", "10-Q", {"2025Q1": 3, "2024Q1": 2}),
    )
    assert (millions(settled, "2024Q1"), millions(settled, "2025Q1")) == (111, 151)


def test_a_cost_that_does_not_add_up_gives_way_to_revenue_less_gross_profit():
    lines = {"gross_profit": 51, "cost_of_sales": 71}
    settled = settled_acme(
        NINE_MONTHS, *(filing("2024-11-01", "10-Q", {"2024Q3": v}, m) for m, v in lines.items())
    )
    assert millions(settled, "2024Q3", "cost_of_sales") == 79


def balance(metric, value, **columns):
    return filing("2024-11-01", "10-Q", {"2024-09-30": value}, f"deferred_revenue{metric}", **columns)


def test_a_current_part_alone_is_not_the_total_and_a_check_says_so():
    settled = settled_acme(NINE_MONTHS, balance("_current", 63, concept="us-gaap:DeferredRevenueCurrent"))
    assert millions(settled, "2024Q3", "deferred_revenue_current") == 63
    assert level(settled, "2024Q3", "deferred_revenue") is None
    assert ("total_known", "2024Q3") in failed(settled)


def test_current_and_non_current_beat_a_total_tag_that_is_not_the_total():
    settled = settled_acme(
        NINE_MONTHS, balance("", 64.3), balance("_current", 332.2), balance("_noncurrent", 264.6)
    )
    total = level(settled, "2024Q3", "deferred_revenue")
    assert (total.value, total.status) == (596.8e6, "derived")
    assert ("parts_against_total", "2024Q3") in failed(settled)


def test_a_total_below_its_only_known_part_is_withheld():
    assert (
        level(
            settled_acme(NINE_MONTHS, balance("", 64), balance("_current", 332)), "2024Q3", "deferred_revenue"
        )
        is None
    )


def test_parts_from_the_older_family_of_tags_do_not_shrink_a_total_from_the_newer():
    parts = [
        balance(f"_{name.lower()}", value, concept=f"us-gaap:DeferredRevenue{name}")
        for name, value in (("Current", 3141), ("Noncurrent", 101))
    ]
    assert (
        millions(settled_acme(NINE_MONTHS, balance("", 5811), *parts), "2024Q3", "deferred_revenue") == 5811
    )


def test_an_opening_balance_and_a_mid_quarter_balance_close_no_quarter():
    days = {"2024-09-30": 61, "2024-07-01": 55, "2024-10-28": 99}
    settled = settled_acme(NINE_MONTHS, filing("2024-11-01", "10-Q", days, "inventory"))
    assert [figure.value for (metric, _), figure in settled.levels.items() if metric == "inventory"] == [61e6]


def line(filed_on, values, member):
    return filing(filed_on, "10-Q", values, "networking_revenue", member=member, decimals=-6)


def test_a_re_cut_line_is_a_visible_break_and_a_renamed_one_is_not():
    old = line("2024-05-01", {"2024Q1": 71, "2023Q1": 61}, "acme:OldMember")
    recut = settled_acme(old, line("2025-05-01", {"2025Q1": 91, "2024Q1": 83}, "acme:NewMember"))
    renamed = settled_acme(old, line("2025-05-01", {"2025Q1": 91, "2024Q1": 71}, "acme:NewMember"))
    (found,) = recut.breaks
    assert (found.first_quarter, found.comparable) == (quarter_index("2024Q1"), False)
    assert found.reason == "The line was re-cut: it was Old, and is New."
    assert renamed.breaks == []


def test_a_line_that_ends_is_a_visible_break():
    settled = settled_acme(
        line("2024-05-01", {"2024Q1": 71}, "acme:OldMember"),
        filing("2024-08-01", "10-Q", {"2024Q2": 121}, decimals=-6),
        calendar={},
    )
    assert [(item.first_quarter, "no longer" in item.reason) for item in settled.breaks] == [
        (quarter_index("2024Q2"), True)
    ]


def test_quarters_of_twelve_to_sixteen_weeks_count_and_a_stub_period_does_not():
    settled = settled_acme(
        filing("2024-06-05", "10-Q", {"2024-02-19 2024-05-12": 58, "2023-09-04 2024-05-12": 174}),
        filing("2024-10-09", "10-K", {"2023-09-04 2024-09-01": 254, "2024-07-20 2024-09-01": 31}),
    )
    assert (millions(settled, "2024Q3"), millions(settled, "2024Q4")) == (58, 80)
    assert settled.quarters[quarter_index("2024Q4")][:2] == (date(2024, 5, 13), date(2024, 9, 1))


def test_an_amendment_without_financials_leaves_the_earlier_figures():
    amendment = filing("2025-04-30", "10-K/A", {"2024-12-31": 9}, "inventory")
    assert millions(settled_acme(NINE_MONTHS, YEAR, amendment), "2024Q4") == 141


def test_filings_are_ordered_by_filing_date_before_accession():
    first = filing("2024-05-01", "10-Q", {"2024Q1": 111}, accession="0009999999-24-000001")
    agents = filing("2024-06-01", "10-Q/A", {"2024Q1": 117}, accession="0000000001-24-000001")
    assert millions(settled_acme(agents, first), "2024Q1") == 117


def test_an_undated_saved_filing_does_not_outrank_a_later_restatement():
    saved = filing("2024-05-01", "10-Q", {"2024Q1": 111}, accession="saved-abc", filed_on=None)
    assert (
        millions(settled_acme(saved, filing("2025-05-01", "10-Q", {"2025Q1": 99, "2024Q1": 81})), "2024Q1")
        == 81
    )


def test_a_negative_difference_is_withheld_and_a_filed_negative_is_flagged():
    settled = settled_acme(
        NINE_MONTHS, filing("2025-02-15", "10-K", {"2024": 301}), filing("2025-05-01", "10-Q", {"2025Q1": -7})
    )
    assert (level(settled, "2024Q4"), millions(settled, "2025Q1")) == (None, -7)
    assert {("level_withheld", "2024Q4"), ("not_negative", "2025Q1")} <= failed(settled)


def test_periods_from_two_different_fiscal_years_are_not_subtracted():
    settled = settled_acme(
        filing("2024-03-15", "10-K", {"2023-02-01 2024-01-31": 401}),
        filing("2024-12-01", "10-Q", {"2024-02-01 2024-10-31": 361}),
        filing("2025-02-15", "10-K", {"2024": 502}),
    )
    assert level(settled, "2024Q4") is None
    assert any("fiscal year" in item.reason for item in settled.breaks)
