"""`brief`, `changes` and `watch`, from the files that a user gives. Every figure in them is invented."""

import json
import re
from functools import partial

import pytest

from tests.pipelines.brief import support
from tests.support import TODAY

pytestmark = pytest.mark.usefixtures("built_home")
ALLOCATION = """\
vendor,base,line,fabric,network,layer,tier,from_quarter,low_pct,mid_pct,high_pct,set_on,rationale
arista,revenue,ai_backend_revenue,ethernet,scale_out,switch_system,direct,2026Q1,12,20,25,{today},Invented
"""
RESTATED = """vendor,metric,period,value,unit,published_on,source
cisco,revenue,FY2027Q1,18000,usd_million,2026-12-10,Invented amendment
"""
SIGNAL = """published_on,publisher,topic,reading,summary,source
{today},delloro,infiniband_demand,new_clusters,Most orders are for new sites.,Invented note
"""
TOTAL = "SELECT mid_usd FROM fabric_totals WHERE quarter = '2026Q3' AND fabric = 'ethernet'"


def company_facts():
    """A 10-Q that gives to the last digit a revenue that was known only as $3,657.6M."""
    filing = {"accn": "0001596532-26-999999", "form": "10-Q", "filed": "2026-11-04", "fy": 2026}
    fact = {"start": "2026-07-01", "end": "2026-09-30", "val": 3_657_640_000, **filing}
    revenue = {"RevenueFromContractWithCustomerExcludingAssessedTax": {"units": {"USD": [fact]}}}
    return json.dumps({"cik": 1596532, "entityName": "Invented", "facts": {"us-gaap": revenue}})


@pytest.fixture
def ingest(cli, tmp_path):
    return partial(support.ingest, cli, tmp_path)


def test_a_filing_a_restatement_and_an_edit_are_each_named_and_add_up(cli, ingest):
    [before] = cli.sql(TOTAL)
    ingest("facts.json", company_facts())
    ingest("restated.csv", RESTATED)
    ingest("allocation.csv", ALLOCATION.format(today=TODAY))
    [after] = cli.sql(TOTAL)

    causes = {row["label"]: row["cause"] for row in cli("changes", "--format", "json").rows}
    assert causes["Arista revenue, FY2026Q3"] == "new_data"
    assert causes["Cisco revenue, FY2027Q1"] == "restatement"
    assert causes["Arista: AI back-end revenue as a share of Revenue, from 2026Q1"] == "user_edit"

    [row] = cli.sql("FROM total_changes WHERE quarter = '2026Q3' AND fabric = 'ethernet'")
    effects = [row["new_data_usd"], row["restatement_usd"], row["user_edit_usd"]]
    assert 0 < effects[0] < 40_000 and effects[1] < -1e6 and effects[2] > 3_657_640_000 * 0.035
    assert sum(effects) == row["change_usd"] == round(after["mid_usd"] - before["mid_usd"])

    table, brief = cli("changes").out, cli("brief").out
    assert all(cause in table for cause in ("new data", "restatement", "user edit"))
    leads = re.findall(r"^- \*\*(.+?)\.\*\*", brief, re.MULTILINE)
    assert leads[:2] == ["Our assumptions", "Cisco, restated"]
    assert "Cisco revenue, FY2027Q1: now $18.00B, from $18.52B" in brief
    assert not cli.sql("FROM what_changed WHERE figure_id NOT IN (SELECT figure_id FROM figures)")


def test_a_new_clusters_signal_moves_the_first_rule_and_the_briefs_sentence(cli, ingest):
    before = cli("watch", "--format", "json").rows[0]
    assert before["state"] in ("not_met", "no_data")
    assert "**InfiniBand wins new clusters again?** No sign yet." in cli("brief").out
    ingest("signal.csv", SIGNAL.format(today=TODAY))
    assert cli("watch", "--format", "json").rows[0]["state"] == "watch"
    assert "InfiniBand wins new clusters again: watch (1 met, 2 needed)" in cli("watch").out
    brief = cli("brief").out
    assert (
        "**InfiniBand wins new clusters again?** Not yet (1 of 2 signs): InfiniBand demand is said" in brief
    )
    assert "is read as new clusters: Most orders are for new sites." in brief


def test_the_commands_on_a_fresh_install(cli, home):
    result = cli("brief", "--since", "2026-11-10")
    [markdown], [html] = home.briefs.glob("*.md"), home.briefs.glob("*.html")
    assert result.out == markdown.read_text(encoding="utf-8")
    assert str(markdown) in result.err and str(html) in result.err
    assert html.with_suffix(".docx").name == "brief-2026-12-25-since-2026-11-10.docx" in result.err
    assert "## What changed since 2026-11-10\n\n- **NVIDIA.** In FY2027Q3, " in result.out

    nothing = cli("changes", "--format", "csv")
    assert nothing.out.startswith("cause,action,topic,") and len(nothing.out.splitlines()) == 1
    assert "Nothing changed since the starter data" in nothing.err
    totals = cli("changes", "--since", "2026-11-10", "--totals", "--format", "json").rows
    assert {row["fabric"]: row["action"] for row in totals}["infiniband"] == "revised"

    assert len(cli("watch", "--evidence", "--format", "json").rows) == 10
    awaited = {(row["kind"], row["name"]) for row in cli("watch", "--due", "--format", "json").rows}
    assert {("vendor", "NVIDIA"), ("publisher", "Dell'Oro"), ("promise", "Arista")} <= awaited


@pytest.mark.parametrize(
    "arguments",
    [
        ("brief", "--since", "last week"),
        ("brief", "--check", "2026-12-01"),
        ("brief", "--check", "2026-12-25", "--since", "2026-12-01"),
        ("brief", "--format", "csv"),
        ("changes", "--since", "2026-02-30"),
        ("watch", "--due", "--evidence"),
    ],
)
def test_bad_usage_is_refused_and_writes_nothing(cli, home, arguments):
    assert cli(*arguments).status == 2
    assert not home.briefs.exists()
