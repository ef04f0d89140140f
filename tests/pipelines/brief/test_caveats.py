"""What a client must be told when the record is old or has gaps. Every figure added here is invented."""

from datetime import date

import pytest

from pipelines.brief.render import to_markdown
from pipelines.brief.results import compose_note
from pipelines.brief.summary import summary
from pipelines.exports.notes import of_market
from tests.money_support import allocation
from tests.outlook_support import driver, guided
from tests.pipelines.brief.test_wording import document_of, share, words
from tests.support import inputs_of, stated
from tests.warehouse.results.test_results import half
from warehouse.assemble import assemble
from warehouse.database.publish import publish
from warehouse.database.query import query
from warehouse.home.folder import Home
from warehouse.outlook.forward import outlook_of
from warehouse.records.entered import Milestone

OLD_YEAR = guided("nvidia", "revenue", "FY2028", 700000, published_on="2026-11-18")


def test_a_miss_that_steepens_the_path_to_old_guidance_is_told_wherever_the_outlook_is(tmp_path):
    rows = [
        stated("nvidia", "revenue", "FY2027Q4", 118000, published_on="2027-02-24"),
        stated("nvidia", "data_center_revenue", "FY2027Q4", 109000, published_on="2027-02-24"),
    ]
    inputs = inputs_of(*rows, OLD_YEAR, starter=True, today=date(2027, 2, 25))
    document, warning = document_of(tmp_path, inputs), "NVIDIA's revenue: its guidance for FY2028"
    [sentence] = [part for part in words(document).split(". ") if "predates the latest results" in part]
    # Cisco's quarter is only projected, so it has no later results.
    assert "NVIDIA" in sentence and "Cisco" not in sentence
    assert warning in to_markdown(document).partition("## Notes")[2]
    assert any(note.startswith(warning) for note in of_market(outlook_of(inputs)))


@pytest.mark.parametrize(("guided_on", "is_old"), [("2026-08-04", True), ("2026-11-03", False)])
def test_guidance_from_the_call_is_not_older_than_the_filing_of_the_same_quarter(guided_on, is_old):
    rows = [stated("arista", "revenue", f"FY2026Q{n}", 100, published_on="2026-11-06") for n in (1, 2, 3)]
    rows += [guided("arista", "revenue", "FY2026", 420, published_on=guided_on)]
    series = outlook_of(inputs_of(*rows)).series["arista", "revenue"]
    assert [guide.year.fiscal_label for guide in series.overtaken.values()] == ["FY2026"] * is_old


def test_sellers_that_have_gone_silent_are_named_and_are_no_fall_in_the_market(tmp_path):
    switches = {"from_quarter": "2025Q1", "layer": "switch_system"}
    rows = [
        *(
            allocation(vendor, "revenue", "ai_backend_revenue", 50, 50, 50, **switches)
            for vendor in ("arista", "celestica")
        ),
        stated("celestica", "revenue", "FY2025Q2", 100),
        *(stated("arista", "revenue", period, 1000) for period in ("FY2025Q3", "FY2026Q3")),
    ]
    text = words(document_of(tmp_path, inputs_of(*rows)))
    assert "; with no figure for Celestica;" in text
    assert "Provisional in part: sales at Celestica are missing." in text and "a year earlier" not in text
    assert "Ethernet took 100%." in text and "**Arista, our own change.**" in text
    for view in ("switch_totals", "fabric_totals"):
        sql = f"FROM {view} WHERE quarter = '2026Q3' AND fabric = 'ethernet'"
        [row] = query(Home.open(tmp_path).warehouse, sql)
        assert (row["mid_usd"], row["growth_yoy_pct"]) == (500e6, None)


@pytest.mark.parametrize(("today", "is_old"), [(date(2027, 3, 31), False), (date(2027, 4, 1), True)])
def test_a_brief_on_a_record_that_has_missed_a_season_says_so(tmp_path, today, is_old):
    rows = [half("arista"), *(stated("arista", "revenue", f"FY2026Q{n}", 1000) for n in (2, 3))]
    thesis = summary(document_of(tmp_path, inputs_of(*rows, today=today)))
    assert ("out of date: we lack the main sellers' results after 2026Q3" in thesis) == is_old
    assert "held steady on the quarter at $" in thesis


@pytest.mark.parametrize(("qualifier", "has_fallen"), [("exact", True), ("about", False)])
def test_a_move_in_coverage_that_lies_within_a_hedge_has_no_direction(tmp_path, qualifier, has_fallen):
    rows = [half("arista"), *(stated("arista", "revenue", f"FY2026Q{n}", "1000.0") for n in (2, 3))]
    rows += [stated("arista", "deferred_revenue", "FY2026Q2", "2270.0")]
    rows += [stated("arista", "deferred_revenue", "FY2026Q3", "2230.0", qualifier=qualifier)]
    assert ("coverage is falling.**" in words(document_of(tmp_path, inputs_of(*rows)))) == has_fallen


def test_an_earlier_reports_guidance_is_not_told_with_a_later_one(tmp_path):
    first, second = {"published_on": "2026-08-04"}, {"published_on": "2026-11-03"}
    rows = [
        stated("arista", "revenue", "FY2026Q2", 1000, **first),
        guided("arista", "revenue", "FY2026Q3", 1100, **first),
        stated("arista", "revenue", "FY2026Q3", 1200, **second),
    ]
    text = words(document_of(tmp_path, inputs_of(*rows)))
    assert "In FY2026Q3, revenue was $1.20B, 9.1% above guidance." in text and "It guided" not in text


def test_a_quarter_for_which_no_seller_has_given_a_base_is_called_a_projection(tmp_path):
    row = stated("nvidia", "revenue", "FY2027Q4", 118000, published_on="2027-02-24")
    inputs = inputs_of(row, OLD_YEAR, starter=True, today=date(2027, 2, 25))
    publish(assemble(inputs), (home := Home.open(tmp_path)).warehouse)
    note = words(compose_note(home, inputs, "nvidia", "FY2027Q4"))
    assert "These are our projections: it did not give its networking revenue." in note
    assert "but rests on FY2028 revenue guidance from before this report." in note


def switch(fabric, speed):
    cells = {"organisation": "Acme", "product": f"{fabric} {speed}", "source": "Invented example"}
    return Milestone(
        date="2026-01", fabric=fabric, layer="switch_system", stage="volume", port_speed_gbps=speed, **cells
    )


@pytest.mark.parametrize(
    ("ethernet", "sold", "market", "lead", "speeds"),
    [
        (400, "400g", "ai_backend_switch", "InfiniBand is ahead", "800G on InfiniBand and 400G on Ethernet."),
        (400, "800g", "ai_backend_ethernet_switch", None, "800G."),
        (400, "800g", "ai_backend_switch", None, "800G."),
        (800, "1600g", "ai_backend_ethernet_switch", None, "800G."),
        (1600, "1600g", "ai_backend_ethernet_switch", "Ethernet is ahead", "1.6T on Ethernet and 800G on"),
    ],
)
def test_no_fabric_is_given_a_top_speed_that_its_sales_may_pass(
    tmp_path, ethernet, sold, market, lead, speeds
):
    rows = [switch("infiniband", 800), switch("ethernet", ethernet), share(sold, 30, "2026Q2", market=market)]
    text = words(document_of(tmp_path, inputs_of(*rows)))
    assert f"run at {speeds}" in text and ("InfiniBand's fastest" in text) == (lead is None)
    assert f"**{lead} on speed.**" in text if lead else "on speed" not in text


@pytest.mark.parametrize(("first", "has_growth"), [(1, True), (2, False)])
def test_the_outlook_gives_no_growth_from_a_year_that_misses_a_seller(tmp_path, first, has_growth):
    rows = [
        allocation(vendor, "revenue", "ai_backend_revenue", 50, 50, 50, from_quarter="2026Q1")
        for vendor in ("arista", "celestica")
    ]
    rows += [stated("arista", "revenue", f"FY2026Q{n}", 1000) for n in (1, 2, 3)]
    rows += [stated("celestica", "revenue", f"FY2026Q{n}", 1000) for n in range(first, 4)]
    rows += [driver("growth_beyond_guidance", 20, 20, 20)]
    text = words(document_of(tmp_path, inputs_of(*rows)))
    assert "We project buyer spend of" in text and (" in 2027, up " in text) == has_growth
