"""Every figure, filing and date that these tests add is invented."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from tests.support import inputs_of, stated
from warehouse.errors import InputError
from warehouse.monitor.changes import find_changes
from warehouse.monitor.changes.baseline import Baseline
from warehouse.monitor.changes.states import State
from warehouse.records.assumed import Allocation, Driver, SupplyLink
from warehouse.records.entered import ExchangeRate, MarketFigure, Signal
from warehouse.records.extracted import FiledFact
from warehouse.records.proposals import Decision
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.settle import settle_vendors

BRIEF = datetime(2027, 3, 1, 12, tzinfo=UTC)
BEFORE, AFTER = BRIEF - timedelta(days=3), BRIEF + timedelta(minutes=1)
ENDS = {1: ("2026-01-01", "2026-03-31"), 2: ("2026-04-01", "2026-06-30")}


def filed(quarter, millions, filed_on, vendor="arista"):
    start, end = ENDS[quarter]
    return FiledFact(
        vendor=vendor,
        metric="revenue",
        concept="us-gaap:Revenues",
        period_start=start,
        period_end=end,
        value=millions * 10**6,
        decimals=-6,
        currency="USD",
        accession=f"invented-{filed_on}",
        form="10-Q",
        filed_on=filed_on,
    )


def share(mid, vendor="arista", high=60, **columns):
    line = {"base": "revenue", "line": "ai_backend_revenue", "fabric": "ethernet", "network": "scale_out"}
    terms = {"layer": "switch_system", "tier": "direct", "from_quarter": "2026Q1", "set_on": "2026-12-25"}
    return Allocation(
        vendor=vendor, **line, **terms | columns, low_pct=5, mid_pct=mid, high_pct=high, rationale="Invented"
    )


def market(value, published_on, **columns):
    series = {"publisher": "idc", "market": "idc_ethernet_switch", "measure": "revenue", "period": "2026Q1"}
    return MarketFigure(
        **series, value=value, unit="usd_billion", published_on=published_on, source="Invented", **columns
    )


def shipped(record):
    return Sourced(record, "starter", datetime(2026, 12, 25, tzinfo=UTC))


def crawled(record, at=AFTER):
    return Sourced(record, "archive", at)


def entered(record, at=AFTER, row="1.1", **details):
    return Sourced(record, "user", at, row, "ada", **details)


BASE = shipped(filed(1, 1000, "2026-05-01")), shipped(share(10))


def changes(*rows, base=BASE, since=None, briefs=(BRIEF,), starter=False, **given):
    inputs = replace(inputs_of(*base, *rows, starter=starter), briefs=briefs, **given)
    baseline = Baseline.start_of(since) if since else Baseline.last_brief(inputs)
    return find_changes(State(inputs, settle_vendors(inputs)), baseline)


def listed(found, topic):
    return [
        (item.cause, item.action, item.before_value, item.after_value)
        for item in found.items
        if item.topic == topic
    ]


def total(found, quarter, fabric="ethernet"):
    [row] = [row for row in found.totals if (row.quarter, row.fabric) == (quarter, fabric)]
    return row


def test_three_causes_in_one_total_add_up_to_its_change():
    found = changes(
        crawled(filed(1, 500, "2027-02-01", "celestica")),
        crawled(filed(1, 1200, "2027-02-02")),
        entered(share(20)),
        base=(*BASE, shipped(share(50, "celestica"))),
    )
    row = total(found, "2026Q1")
    assert (row.before_usd, row.after_usd) == (100e6, 490e6)
    assert (row.new_data_usd, row.restatement_usd, row.user_edit_usd) == (250e6, 20e6, 120e6)
    assert row.change_usd == 390e6
    assert row.coverage_note == "now counts Celestica"


def test_one_filing_can_bring_new_data_and_restate():
    found = changes(crawled(filed(2, 1500, "2026-08-01")), crawled(filed(1, 900, "2026-08-01")))
    assert listed(found, "vendor_figure") == [
        ("new_data", "new", None, 1500e6),
        ("restatement", "revised", 1000e6, 900e6),
    ]
    assert total(found, "2026Q1").restatement_usd == -10e6


def test_a_total_that_was_unknown_is_new_and_not_a_rise_from_zero():
    row = total(changes(crawled(filed(2, 1500, "2026-08-01"))), "2026Q2")
    assert (row.action, row.after_usd) == ("new", 150e6)
    assert [row.before_usd, row.change_usd, *row.effects.values()] == [None] * 6


def test_causes_that_cancel_out_are_still_shown():
    row = total(changes(crawled(filed(1, 2000, "2026-08-01")), entered(share(5))), "2026Q1")
    assert (row.change_usd, row.restatement_usd, row.user_edit_usd) == (0, 100e6, -100e6)


@pytest.mark.parametrize("filed_on", ["2026-05-01", "2027-02-01"])
def test_a_filed_fact_that_repeats_a_known_one_is_no_change(filed_on):
    found = changes(crawled(filed(1, 1000, filed_on)))
    assert (found.items, found.totals) == ([], [])
    assert found.headline.startswith("Nothing changed since the last brief")


@pytest.mark.parametrize(
    ("known", "qualifier", "expected"),
    [
        ("1.500", "exact", ("new_data", "confirmed")),
        ("1.4", "more_than", ("new_data", "revised")),
        ("2", "exact", ("new_data", "revised")),
        ("1.400", "exact", ("restatement", "revised")),
    ],
)
def test_a_filing_restates_only_what_it_contradicts(known, qualifier, expected):
    relayed = stated("arista", "revenue", "FY2026Q2", known, "usd_billion", qualifier=qualifier)
    found = changes(shipped(relayed), crawled(filed(2, 1500, "2026-08-01")))
    assert [row[:2] for row in listed(found, "vendor_figure")] == [expected]


@pytest.mark.parametrize(
    ("published_on", "override", "cause"),
    [
        ("2026-09-01", False, "restatement"),
        ("2026-09-01", True, "user_edit"),
        ("2026-06-01", False, "user_edit"),
        (None, True, "user_edit"),
    ],
)
def test_a_ledger_row_is_an_edit_unless_it_relays_the_publishers_later_word(published_on, override, cause):
    found = changes(
        shipped(market("15.4", "2026-06-01")), entered(market("14.9", published_on), override=override)
    )
    assert listed(found, "market_figure") == [(cause, "revised", 15.4e9, 14.9e9)]
    assert (found.items[0].ledger_id, found.items[0].who) == ("1.1", "ada")


def test_revised_guidance_is_no_restatement():
    def guidance(value, day):
        return shipped(stated("arista", "revenue", "FY2026", value, basis="guidance", published_on=day))

    found = changes(guidance(5000, "2026-06-01"), guidance(6000, "2026-10-01"), since=date(2026, 9, 1))
    assert listed(found, "guidance") == [("new_data", "revised", 5e9, 6e9)]


def test_an_undo_is_an_edit():
    found = changes(entered(share(20), BEFORE, retracted_at=AFTER))
    assert listed(found, "assumption") == [("user_edit", "revised", 20, 10)]
    assert total(found, "2026Q1").user_edit_usd == -100e6


def test_undoing_the_only_base_leaves_the_total_unknown():
    row = entered(stated("arista", "revenue", "FY2026Q2", 1500), BEFORE, retracted_at=AFTER)
    gone = total(changes(row), "2026Q2")
    assert (gone.action, gone.before_usd, gone.after_usd, gone.change_usd) == ("withdrawn", 150e6, None, None)


def test_a_row_added_and_undone_since_the_brief_is_no_change():
    assert changes(entered(share(20), retracted_at=AFTER + timedelta(hours=1))).items == []


def test_an_undone_row_for_a_vendor_that_left_the_catalog_does_not_stop_the_build():
    row = entered(stated("departed", "revenue", "FY2026Q2", 1), BEFORE, retracted_at=AFTER)
    assert changes(row).items == []


def test_an_edit_is_set_against_the_share_that_held_in_its_own_quarters():
    [item] = changes(entered(share(20, from_quarter="2026Q3", to_quarter="2026Q4"))).items
    assert item.label == "Arista: AI back-end revenue as a share of Revenue, in 2026Q3 to 2026Q4"
    assert (item.before_words, item.after_words) == ("10% (5 to 60)", "20% (5 to 60)")


def test_a_new_range_is_a_change_and_a_new_review_date_is_not():
    row = total(changes(entered(share(10, high=30))), "2026Q1")
    assert (row.change_usd, row.before_high_usd > row.after_high_usd) == (0, True)
    assert changes(entered(share(10, set_on="2027-03-01"))).items == []


def test_a_supply_link_changes_no_total():
    terms = {"from_quarter": "2026Q1", "set_on": "2027-03-01", "rationale": "Invented"}
    link = SupplyLink(
        vendor="arista",
        line="ai_backend_revenue",
        supplier="broadcom",
        low_pct=1,
        mid_pct=2,
        high_pct=3,
        **terms,
    )
    found = changes(entered(link))
    assert (listed(found, "assumption"), found.totals) == ([("user_edit", "new", None, 2)], [])


def test_changes_run_from_the_last_brief_whatever_refreshes_came_since():
    rows = entered(share(20), BEFORE), crawled(filed(2, 1500, "2026-08-01"))
    found = changes(*rows, refreshes=(AFTER + timedelta(days=1), AFTER + timedelta(days=2)))
    assert listed(found, "vendor_figure") == [("new_data", "new", None, 1500e6)]
    assert listed(found, "assumption") == []


def test_with_no_brief_everything_added_to_the_starter_data_is_a_change():
    found = changes(entered(share(20), BEFORE), briefs=())
    assert listed(found, "assumption") == [("user_edit", "revised", 10, 20)]
    assert "no earlier brief" in found.headline


def test_an_old_filing_that_was_fetched_after_the_date_is_a_change():
    late = crawled(filed(2, 1500, "2026-08-01"))
    assert listed(changes(late, since=date(2027, 2, 20)), "vendor_figure") == [
        ("new_data", "new", None, 1500e6)
    ]
    assert changes(late, since=date(2027, 3, 9)).items == []


def test_a_signal_is_listed_with_the_rule_that_it_moves():
    said = {"publisher": "delloro", "topic": "infiniband_demand", "source": "Invented"}
    found = changes(entered(Signal(published_on="2026-12-20", reading="new_clusters", **said)))
    assert [(item.topic, item.before_words, item.after_words) for item in found.items] == [
        ("watch_rule", "no data", "watch"),
        ("signal", None, "new clusters"),
    ]


def test_a_fresh_install_replays_the_starter_data_by_publication():
    found = changes(base=(), starter=True, since=date(2026, 11, 10), briefs=())
    labels = {item.label: item.action for item in found.items}
    assert labels["NVIDIA networking revenue, FY2027Q3"] == "new"
    assert "Arista revenue, FY2026Q3" not in labels
    # Neither the starter's assumptions nor its undated rows about old periods are news.
    assert {item.cause for item in found.items} == {"new_data"}
    assert min(item.quarter for item in found.items if item.quarter and item.topic != "estimate") == "2026Q3"
    assert total(found, "2026Q3", "infiniband").new_data_usd > 5e8


def test_a_publishers_restatement_in_the_starter_data_is_found():
    found = changes(base=(), starter=True, since=date(2026, 3, 1), briefs=())
    restated = {item.label: item.after_words for item in found.items if item.cause == "restatement"}
    assert restated["Datacom optics: Total, revenue, 2025"] == "more than $19B"


def test_an_impossible_date_is_refused():
    with pytest.raises(InputError, match="between 1990 and 2100"):
        Baseline.start_of(date(1, 1, 1))


ENTRY_DAY = str(AFTER.astimezone().date())
ACCEPTED = entered(Decision(proposal_id="p", verdict="accepted", source_digest="d"), row="1.2")


@pytest.mark.parametrize(
    ("period", "published_on", "review", "cause"),
    [
        ("FY2026Q3", "2026-11-03", [ACCEPTED], "new_data"),
        ("FY2026Q3", None, [ACCEPTED], "new_data"),
        ("FY2026Q3", "2026-11-03", [], "new_data"),
        ("FY2026Q3", ENTRY_DAY, [], "user_edit"),
        ("FY2026Q2", "2026-11-03", [ACCEPTED], "restatement"),
        ("FY2026Q2", ENTRY_DAY, [ACCEPTED], "restatement"),
        ("FY2026Q2", ENTRY_DAY, [], "user_edit"),
        ("FY2026Q2", None, [], "user_edit"),
    ],
)
def test_the_cause_follows_whose_words_they_are(period, published_on, review, cause):
    known = shipped(stated("arista", "revenue", "FY2026Q2", 1500, published_on="2026-08-04"))
    row = entered(stated("arista", "revenue", period, 1700, published_on=published_on))
    assert {item.cause for item in changes(known, row, *review).items} == {cause}


def test_a_driver_is_an_assumption():
    def growth(mid):
        terms = {"low_pct": 0, "high_pct": 90, "set_on": "2026-12-25", "rationale": "Invented"}
        return Driver(driver="growth_beyond_guidance", mid_pct=mid, **terms)

    [item] = changes(shipped(growth(0)), entered(growth(40))).items
    assert (item.cause, item.before_value, item.after_value) == ("user_edit", 0, 40)


def test_years_of_exchange_rates_are_one_row():
    quarters = [f"{year}Q{n}" for year in range(2020, 2026) for n in range(1, 5)]
    rates = [ExchangeRate(currency="CHF", quarter=q, per_usd=1, source="Invented") for q in quarters]
    [item] = changes(*map(crawled, rates)).items
    assert (item.label, item.rows, item.source) == (
        "CHF: 24 exchange rates, 2020Q1 to 2025Q4",
        24,
        "Invented",
    )
