"""What the brief opens with, and `brief --check`. Every new figure is invented."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.pipelines.brief.support import CALL, RELEASE, body_of, ingest
from tests.support import TODAY
from warehouse.stores.brief_log import KeptBrief, brief_log

pytestmark = pytest.mark.usefixtures("built_home")
BROADCOM_2027 = """
SELECT sum(mid_usd) AS usd FROM outlook_years
WHERE scenario = 'base' AND vendor = 'broadcom' AND year = 2027 AND tier IS NOT NULL
"""
RAISED = """vendor,metric,period,value,unit,basis,published_on,source
broadcom,ai_revenue,FY2027,{},usd_billion,guidance,2026-12-2{},Invented conference
"""
RESTATED = """vendor,metric,period,value,unit,published_on,source
arista,revenue,FY2026Q3,{},usd_million,2026-12-20,Invented amendment
"""


def test_the_brief_opens_with_a_beat_a_raise_and_the_change_in_the_outlook(cli, tmp_path):
    [before] = cli.sql(BROADCOM_2027)
    for name, text in (("release.txt", RELEASE), ("call.txt", CALL)):
        ingest(
            cli, tmp_path, name, text, "--vendor", "broadcom", "--period", "FY2026Q4", "--date", "2026-12-10"
        )
    proposals = cli("review", "list", "--format", "json").rows
    assert cli("review", "accept", *(row["id"] for row in proposals)).status == 0
    rise = cli.sql(BROADCOM_2027)[0]["usd"] - before["usd"]

    brief = cli("brief").out
    assert rise > 1e9
    assert brief.splitlines()[2].startswith(
        "**Broadcom beat its guidance and raised FY2027. The news lifts our 2027 outlook for its "
        f"AI network sales by ${rise / 1e9:.1f}B"
    )
    text = body_of(brief)
    assert "revenue was $36.4B, 4.6% above guidance; AI revenue was $23.2B, 6.9% above guidance." in text
    assert "It raised FY2027 AI revenue guidance to about $135B from about $115B." in text
    assert "“We now expect fiscal 2027 AI semiconductor revenue of about $135 billion.”" in brief
    assert cli("brief").out == brief
    assert cli("brief", "--check", TODAY, "--format", "json").rows == []

    ingest(cli, tmp_path, "raised.csv", RAISED.format(150, 0))
    moved = cli("brief", "--check", TODAY, "--format", "json").rows
    assert ("about $135B", "$150B", 11.11) in [
        (row["quoted"], row["now"], row["change_pct"]) for row in moved
    ]


def test_check_lists_what_has_moved_and_no_more_and_writes_nothing(cli, home, tmp_path):
    cli("brief")
    kept = (home.root / "briefs.jsonl").read_bytes()
    ingest(cli, tmp_path, "restated.csv", RESTATED.format("3300.0"))
    result = cli("brief", "--check", TODAY, "--format", "json")
    moved = {row["figure_id"]: row for row in result.rows}
    revenue = moved["arista.revenue.FY2026Q3"]
    assert (revenue["quoted_value"], revenue["value"], revenue["change_pct"]) == (3657.6e6, 3300e6, -9.78)
    assert "arista.deferred_revenue_coverage_quarters.FY2026Q3" in moved
    assert "arista.deferred_revenue.FY2026Q3" not in moved
    assert f"{len(moved)} figures quoted in the brief of {TODAY} have moved" in result.err
    assert (home.root / "briefs.jsonl").read_bytes() == kept
    assert f"The latest kept: {TODAY}" in cli("brief", "--check", "2026-12-24").err


def test_a_slight_move_is_told_but_does_not_lead(cli, tmp_path):
    ingest(cli, tmp_path, "restated.csv", RESTATED.format("3643.0"))
    brief = cli("brief").out
    assert brief.splitlines()[2].startswith("**Ethernet has")
    assert re.search(r"Arista, restated.+now \$3.643B, from \$3.658B", brief)


def test_news_runs_from_an_earlier_days_brief_and_a_cut_between_reports_leads(cli, home, tmp_path):
    ingest(cli, tmp_path, "restated.csv", RESTATED.format("3300.0"))
    # As if a brief of the day before had told that restatement.
    brief_log(home).append(KeptBrief(at=datetime.now(UTC), day=TODAY - timedelta(1), figures=[]))
    ingest(cli, tmp_path, "cut.csv", RAISED.format(100, 0))
    text = body_of(cli("brief").out)
    assert "**Broadcom cut its guidance for FY2027. The news lowers our 2027 outlook" in text
    assert "It cut FY2027 AI revenue guidance to $100B from about $115B." in text
    assert "restated" not in text
