from datetime import UTC, datetime

import pytest

from pipelines.commands._status_report import COLUMNS
from warehouse.stores.crawl_log import Attempt, attempt_log

pytestmark = pytest.mark.usefixtures("built_home")


def test_status_cuts_a_long_list_short_but_names_every_kind_of_fault(home, cli):
    gaps = [f"https://example.com/{number}: HTTP 404 Not Found" for number in range(20)]
    problems = (*gaps, "https://example.com/last: a redirect loop")
    attempt_log(home).append(Attempt(source="idc", at=datetime.now(UTC), state="failed", problems=problems))
    brief, rows = cli("status"), cli("status", "--format", "json").rows
    assert brief.status == 0 and "FABRICSCOPE_CONTACT" in brief.err
    assert all(
        words in brief.out for words in ("1 failed", "and 15 more", "a redirect loop", "never complete")
    )
    assert gaps[-1] not in brief.out and gaps[-1] in cli("status", "--all").out
    assert [row["detail"] for row in rows if row["source"] == "idc"] == ["\n".join(problems)]
    assert all(list(row) == COLUMNS for row in rows)


def test_status_lists_a_failed_check_and_a_stale_assumption(cli, tmp_path):
    (tmp_path / "figure.csv").write_text(
        "vendor,metric,period,value,unit,source\narista,revenue,FY2025Q2,2500,usd_million,Invented\n"
    )
    (tmp_path / "link.csv").write_text(
        "vendor,line,supplier,from_quarter,low_pct,mid_pct,high_pct,set_on,basis,rationale\n"
        "nvidia,nvlink_revenue,credo,2024Q1,1,2,3,2020-01-01,judgement,Invented\n"
    )
    result = cli("ingest", tmp_path / "figure.csv", tmp_path / "link.csv")
    assert result.status == 0, result.err
    rows = cli("status", "--format", "json").rows
    assert any(row["section"] == "check" and "2025Q2" in row["subject"] for row in rows)
    assert any(row["section"] == "assumption" and "2020-01-01" in row["detail"] for row in rows)


def test_status_says_why_a_filer_has_no_quarters(cli, corpus):
    assert cli("vendor", "add", "tsmc", "--cik", 1046179, "--name", "TSMC").status == 0
    assert cli("ingest", corpus / "saved" / "odd" / "CIK0001046179-ifrs.json").status == 0
    assert any(
        "quarter" in row["detail"]
        for row in cli("status", "--format", "json").rows
        if row["vendor"] == "tsmc"
    )
