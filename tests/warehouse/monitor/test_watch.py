"""Every signal, cluster, figure and rule that these tests add is invented."""

from datetime import date
from itertools import chain

import pytest

from tests.money_support import allocation
from tests.support import TODAY, inputs_of, stated
from warehouse.assemble import assemble
from warehouse.catalog import load_catalog
from warehouse.database.query import query
from warehouse.errors import InputError
from warehouse.monitor.watch.due import reports_due
from warehouse.monitor.watch.rules import WORKED_OUT
from warehouse.monitor.watch.states import judge_rules
from warehouse.records.entered import Deployment, MarketFigure, Milestone, Signal
from warehouse.settle.market import settle_market
from warehouse.settle.vendors.settle import settle_vendors

FIRST, SECOND, THIRD = "infiniband_new_clusters", "supply_loosens", "nvidia_keeps_ethernet"


def judged(*rows, **options):
    inputs = inputs_of(*rows, **options)
    return judge_rules(inputs, settle_vendors(inputs), settle_market(inputs))


def verdict(rule, condition, *rows):
    return judged(*rows)[rule].findings[condition].verdict


def signal(reading, published_on="2026-12-20", topic="infiniband_demand"):
    return Signal(
        published_on=published_on, publisher="delloro", topic=topic, reading=reading, source="Invented"
    )


def cluster(accelerators, when="2026-11", fabric="infiniband"):
    names = {"operator": "Example Cloud", "cluster": "Example One", "source": "Invented"}
    return Deployment(date=when, accelerators=accelerators, fabric=fabric, **names)


def ethernet_share(value, qualifier="exact", **columns):
    series = {
        "publisher": "delloro",
        "market": "ai_backend_switch",
        "subject": "ethernet",
        "measure": "share",
    }
    return MarketFigure(
        **series,
        period="2026Q3",
        value=value,
        qualifier=qualifier,
        unit="percent",
        source="Invented",
        **columns,
    )


def commitments(*values, **columns):
    return [
        stated("arista", "purchase_commitments", f"FY2026Q{number}", value, **columns)
        for number, value in enumerate(values, start=2)
    ]


def with_rules(home, text):
    home.catalog.mkdir()
    (home.catalog / "watch.toml").write_text(text)
    return load_catalog(home)


def test_the_starter_rules_and_their_states():
    rules = judged(starter=True)
    assert {slug: rule.state for slug, rule in rules.items()} == {
        FIRST: "not_met",
        SECOND: "watch",
        THIRD: "watch",
    }
    findings = rules[SECOND].findings
    assert [finding.verdict for finding in findings.values()] == ["met", "met", "not_met", "not_met"]
    assert findings["commitments"].words == "$11.4B in 2026Q3, up from $9.7B in 2026Q2."
    assert findings["commitments"].evidence == "unverified"


def test_with_nothing_on_record_every_rule_has_no_data():
    assert {rule.state for rule in judged().values()} == {"no_data"}


def test_a_rule_goes_from_not_met_through_watch_to_met():
    steps = [[signal("upgrades")], [signal("new_clusters")], [signal("new_clusters"), cluster(50_000)]]
    assert [judged(*rows)[FIRST].state for rows in steps] == ["not_met", "watch", "met"]


def test_the_latest_signal_stands_and_an_old_one_lapses():
    assert verdict(FIRST, "demand", signal("upgrades"), signal("new_clusters", "2026-10-01")) == "not_met"
    assert verdict(FIRST, "demand", signal("upgrades"), signal("new_clusters")) == "met"
    assert verdict(FIRST, "demand", signal("new_clusters", "2025-06")) == "no_data"


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (cluster(10_000), "met"),
        (cluster(9_999), "not_met"),
        (cluster(None), "unclear"),
        (cluster(50_000, fabric="ethernet"), "not_met"),
        (cluster(50_000, when="2025"), "no_data"),
    ],
)
def test_a_cluster_must_be_recent_large_and_on_the_fabric(row, expected):
    assert verdict(FIRST, "cluster", row) == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (ethernet_share(55), "met"),
        (ethernet_share(60, "about"), "unclear"),
        (ethernet_share(60, "less_than"), "met"),
        (ethernet_share(70), "not_met"),
        (ethernet_share(55, is_forecast=True), "no_data"),
    ],
)
def test_a_threshold_is_met_only_by_the_whole_range(row, expected):
    assert verdict(FIRST, "share", row) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (commitments(9000, 8000), "met"),
        (commitments(9000, 9000), "not_met"),
        (commitments(9000, 8900, qualifier="about"), "unclear"),
        (commitments(9000), "no_data"),
        (commitments(9000, 8000, basis="guidance"), "no_data"),
    ],
)
def test_falling_needs_two_actuals_that_can_be_told_apart(rows, expected):
    assert verdict(SECOND, "commitments", *rows) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "met"),
        ({"stage": "expected"}, "not_met"),
        ({"layer": "switch_silicon"}, "not_met"),
        ({"port_speed_gbps": None}, "not_met"),
        ({"date": "2027Q2"}, "not_met"),
    ],
)
def test_only_a_switch_that_has_reached_volume_counts(changes, expected):
    names = {"organisation": "Example", "product": "Switch", "fabric": "ethernet", "source": "Invented"}
    event = {"date": "2026Q3", "stage": "volume", "layer": "switch_system", "port_speed_gbps": 1600}
    assert verdict(SECOND, "volume", Milestone(**names, **event | changes)) == expected


OWN_RULE = """
[watch.big_quarter]
title = "Arista passes four billion"
[watch.big_quarter.conditions.revenue]
text = "Revenue is high"
reads = "figure"
vendor = "arista"
name = "revenue"
test = "at_least"
threshold = 4e9
"""


def test_a_user_adds_changes_and_switches_off_rules_with_no_python(home):
    catalog = with_rules(home, f"{OWN_RULE}[watch.{FIRST}]\nneeds = 1\n[watch.{THIRD}]\nenabled = false")
    rules = judged(stated("arista", "revenue", "FY2026Q3", 4100), signal("new_clusters"), catalog=catalog)
    assert {slug: rule.state for slug, rule in rules.items()} == {
        FIRST: "met",
        SECOND: "no_data",
        "big_quarter": "met",
    }
    assert rules["big_quarter"].findings["revenue"].words == "$4.100B in 2026Q3; the test is $4B or more."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"arista"', '"arsita"', "no vendor is called 'arsita'"),
        ('"revenue"', '"sales"', "'sales' is neither a metric nor a column"),
        ("threshold = 4e9", "", "need a threshold"),
        ('"figure"', '"tea_leaves"', "tea_leaves"),
        ("title =", "needs = 2\ntitle =", "needs 2 conditions, and has only 1"),
    ],
)
def test_a_bad_rule_is_refused_by_name(home, old, new, message):
    with pytest.raises(InputError, match=message) as refusal:
        judged(catalog=with_rules(home, OWN_RULE.replace(old, new)))
    assert "big_quarter" in str(refusal.value)


def test_a_rule_can_name_every_derived_figure(starter_warehouse):
    names = {row["name"] for row in query(starter_warehouse, "SELECT DISTINCT name FROM derived_figures")}
    assert names - set(load_catalog().metrics) == WORKED_OUT


def due(*rows, today=TODAY, **options):
    inputs = inputs_of(*rows, today=today, **options)
    return {row.who: row for row in reports_due(inputs, settle_vendors(inputs), settle_market(inputs))}


@pytest.mark.parametrize(
    ("today", "state"),
    [(date(2027, 2, 11), "upcoming"), (date(2027, 2, 12), "due"), (date(2027, 2, 27), "overdue")],
)
def test_a_report_is_expected_as_long_after_its_quarter_as_a_year_earlier(today, state):
    rows = due(
        stated("arista", "revenue", "FY2025Q4", 2000, published_on="2026-02-12"),
        stated("arista", "revenue", "FY2026Q3", 3000, published_on="2026-11-03"),
        stated("arista", "revenue", "FY2026Q4", 4000, published_on="2026-11-03", basis="guidance"),
        today=today,
    )
    assert [(row.what, row.expected_on, row.state) for row in rows.values()] == [
        ("FY2026Q4 results", date(2027, 2, 12), state)
    ]


def test_the_starter_calendar_covers_vendors_and_publishers():
    rows = due(starter=True)
    assert (rows["nvidia"].period, rows["nvidia"].period_end) == ("2026Q4", date(2027, 1, 31))
    assert (rows["broadcom"].what, rows["broadcom"].state) == ("FY2026Q4 results", "overdue")
    assert (rows["delloro"].what, rows["delloro"].state) == ("2026Q4 figures", "upcoming")
    assert (rows["idc"].expected_on, rows["idc"].state) == (date(2026, 12, 13), "due")


@pytest.mark.parametrize(
    ("told", "expected_on"),
    [
        ({"source": "A paper", "evidence": "secondary"}, date(2026, 12, 9)),
        ({"source": "IDC: switches grew", "evidence": "secondary"}, date(2026, 12, 9)),
        ({"source": "A blog, relaying IDC"}, date(2026, 12, 9)),
        ({"source": "IDC tracker"}, date(2027, 1, 8)),
        ({"source": "Tracker", "evidence": "primary"}, date(2027, 1, 8)),
        ({"source": "Post", "evidence": "secondary", "source_url": "https://idc.com/x"}, date(2027, 1, 8)),
    ],
)
def test_only_a_publishers_own_release_shows_its_habit(told, expected_on):
    def figure(period, published_on, **columns):
        same = {"publisher": "idc", "market": "idc_ethernet_switch", "subject": "total", "measure": "revenue"}
        return MarketFigure(
            **same, period=period, value=9, unit="usd_billion", published_on=published_on, **columns
        )

    own = [figure("2026Q1", "2026-06-09", source="IDC"), figure("2026Q2", "2026-09-08", source="IDC")]
    assert due(*own, figure("2025Q3", "2026-01-08", **told))["idc"].expected_on == expected_on


def test_a_finding_names_a_tie_and_the_way_that_hedged_figures_moved():
    rank = {"publisher": "delloro", "market": "ai_backend_ethernet_switch", "measure": "rank", "unit": "rank"}
    firsts = [
        MarketFigure(**rank, subject=name, period="2026Q3", value=1, source="Invented")
        for name in ("nvidia", "celestica")
    ]
    assert "tied for No. 1 in 2026Q3" in judged(*firsts)[THIRD].findings["rank"].words
    assert "tied" not in judged(firsts[0])[THIRD].findings["rank"].words
    found = judged(*commitments(9000, 10900, qualifier="more_than"))[SECOND].findings["commitments"]
    assert found.verdict == "unclear"
    assert "up from" in found.words and found.words.endswith("though their ranges overlap.")


@pytest.mark.parametrize(
    ("until", "listed"), [(None, {"cisco", "hpe"}), ("2026Q2", {"cisco", "hpe"}), ("2026Q1", {"hpe"})]
)
def test_a_vendor_is_awaited_only_while_a_share_of_its_revenue_is_assumed(until, listed):
    rows = [stated(vendor, "revenue", "FY2026Q1", 100) for vendor in ("cisco", "hpe", "dell")]
    rows += [
        stated("hpe", "revenue", "FY2026Q3", 100),
        allocation("hpe", "revenue", "ai_backend_revenue", 10, 20, 30),
        allocation(
            "cisco", "revenue", "ai_backend_revenue", 10, 20, 30, from_quarter="2025Q1", to_quarter=until
        ),
    ]
    (awaited,) = (table for table in chain(*assemble(inputs_of(*rows))) if table.name == "reports_due")
    assert {row.who for row in awaited.rows} == listed
