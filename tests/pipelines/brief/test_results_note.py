"""Every figure that these tests add is invented."""

import re

import pytest

from tests.dashboard.support import HOSTILE
from tests.pipelines.brief.support import body_of, ingest

HEADER = "vendor,metric,period,value,unit,basis,published_on,source\n"
FALL = """broadcom,revenue,FY2026Q4,28000,usd_million,reported,2026-12-10,{0}
broadcom,ai_revenue,FY2026Q4,15.0,usd_billion,reported,2026-12-10,{0}
broadcom,deferred_revenue,FY2026Q3,15000,usd_million,reported,2026-09-02,{0}
broadcom,deferred_revenue,FY2026Q4,7000,usd_million,reported,2026-12-10,{0}
broadcom,ai_revenue,FY2027,80,usd_billion,guidance,2026-12-10,{0}
broadcom,ai_revenue,FY2028,200,usd_billion,guidance,2026-09-02,{0}
"""


def test_a_quarter_in_which_figures_fall_is_told_as_one(built_home, cli, tmp_path):
    (tmp_path / "fall.csv").write_text(HEADER + FALL.format(HOSTILE))
    (tmp_path / "mine.csv").write_text(
        "vendor,metric,period,value,unit,source\nbroadcom,revenue,FY2026Q4,35,usd_billion,Invented\n"
    )
    assert cli("ingest", tmp_path / "fall.csv").status == 0
    assert cli("ingest", tmp_path / "mine.csv", "--estimates", "mine", "--date", "2026-12-01").status == 0
    note = cli("results", "AVGO").out
    for words in (
        "**Broadcom missed its guidance and cut FY2027.**",
        "| $28.00B | $34.8B (−20%) |",
        "| Estimate: mine |",
        "| $35B (−20%) |",
        "| $80B | about $115B | Cut 30% |",
        "Deferred revenue was $7.00B, down 53% on the quarter.",
        "That covers 3 weeks of revenue, against 7 weeks a quarter earlier.",
        "Our 2027 outlook for its AI network sales falls",
        "It did not update FY2028, so we cut that year's guidance by the same 30%.",
        "It did not give its AI networking revenue, so we assume 33.0% of AI revenue, where we had projected",
        "Celestica (customer)",
    ):
        assert words in note
    [row] = cli.sql(
        "FROM results WHERE (vendor, fiscal_period, metric) = ('broadcom', 'FY2026Q4', 'revenue')"
    )
    assert (row["actual"], row["guided"], row["verdict"]) == (28e9, 34.8e9, "miss")
    assert f"| $34.8B (−20%) | ${row['projected'] / 1e9:.1f}B (" in note
    written = {
        path.suffix: path.read_bytes() for path in built_home.briefs.glob("results-broadcom-FY2026Q4.*")
    }
    assert set(written) == {".md", ".html", ".docx"}
    assert b"&lt;b&gt;x" in written[".html"] and b"<b>x" not in written[".html"]


def test_a_read_across_shows_the_move_that_it_follows_in_a_quarter_other_than_the_reports(built_home, cli):
    note = body_of(cli("results", "broadcom").out)
    assert "| AI optics revenue | $1.44B (−8.6%) |" in note and "| $942M | +$92M (+9.8%) |" in note
    assert "| Marvell | AI optics revenue | 2026Q3 | $1.80B | $1.98B | +$177M (+9.8%) |" in note
    assert "For 2026Q3 that is the move in our projection" in note


def test_buyer_spend_is_said_to_rest_on_the_sellers_that_were_projected_at_the_time(
    built_home, cli, tmp_path
):
    early = "nvidia,networking_revenue,FY2027Q4,27000,usd_million,reported,2026-12-24,Invented\n"
    ingest(cli, tmp_path, "early.csv", HEADER + early)
    note = cli("results", "nvidia").out
    assert "sales at Celestica, Arista, Cisco, Accton and HPE are projected, not yet reported." in note
    assert "Arista's Revenue is not yet reported, and is taken at its projection from guidance" in note
    # NVIDIA reported 2026Q2 three weeks after Arista, and that quarter is firm today.
    earlier = body_of(cli("results", "arista", "--period", "FY2026Q2").out)
    assert re.search(r"sales at NVIDIA\b[^.;]* are projected, not yet reported", earlier)


def test_a_hedged_amount_reads_in_round_numbers_and_a_line_says_what_it_follows(built_home, cli):
    assert "network switch revenue was TWD 58.6B to TWD 59.8B" in cli("results", "accton").out
    note = cli("results", "cisco").out
    assert "| $9B | $7.5B | Raised 20% | +125% |" in re.sub(r"\[\^\d+\]", "", note)
    assert "follows its target for AI revenue, not its total sales" in note


@pytest.mark.parametrize("period", ["FY2027Q2", "Q2 FY27", "CY2026Q2"])
def test_a_period_may_be_fiscal_or_calendar(read, period):
    rows = read("results", "nvidia", "--period", period, "--format", "json").rows
    assert {row["report"] for row in rows} == {"FY2027Q2"}


@pytest.mark.parametrize(
    ("period", "message"),
    [
        ("2026Q2", "Write FY2026Q2 or CY2026Q2"),
        ("FY2031Q1", "The latest quarters are: FY2027Q3, FY2027Q2"),
        ("soon", "this is not a period"),
    ],
)
def test_a_period_that_is_unclear_or_not_held_is_refused(read, period, message):
    result = read("results", "nvidia", "--period", period)
    assert (result.status, message in result.err) == (2, True)


def test_a_supplier_that_reports_before_any_seller_says_that_buyer_spend_is_projected(
    built_home, cli, tmp_path
):
    ingest(
        cli, tmp_path, "early.csv", HEADER + "astera,revenue,FY2026Q4,700,usd_million,reported,,Invented\n"
    )
    assert "Buyer spend is our projection: no seller has reported 2026Q4." in cli("results", "astera").out
