import csv
import io
from datetime import datetime

import pytest
import time_machine

from pipelines.edits.entry import enter
from tests.money_support import BILLION, nvidia, published

pytestmark = pytest.mark.usefixtures("built_home")
INFINIBAND_UP = nvidia("infiniband_revenue", 16, 36, 40)
NVLINK_DOWN = nvidia("nvlink_revenue", 20, 21, 35)
INFINIBAND = "SELECT mid_usd FROM who_gets_paid WHERE quarter = '2026Q2' AND fabric = 'infiniband'"


def test_paid_prints_each_estimate_with_its_range(read):
    result = read("paid", "--quarter", "2026Q1")
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    for expected in (
        "InfiniBand NVIDIA InfiniBand revenue $4.",
        "Ethernet Other sellers AI back-end revenue $",
        "Either fabric Optics makers AI optics revenue $",
    ):
        assert any(line.startswith(expected) and "assumed; base" in line for line in lines), expected
    assert "compare sellers on switches alone" in result.err


def test_market_prints_the_switches_of_the_map(read):
    mapped, switches = (
        read("paid", "--view", "map", "--format", "json").rows,
        read("market", "--format", "json").rows,
    )
    assert {row["figure_id"] for row in mapped if row["layer"] == "switches"} == {
        row["figure_id"] for row in switches
    }
    assert "Ethernet NVIDIA 1 (tied) 25% $1.64B" in " ".join(read("market").out.split())


def test_a_report_moves_the_market_is_named_by_explain_and_can_be_undone(cli, home):
    before = cli("market", "--format", "json").rows
    enter(home, [published("ethernet", "share", "2026Q3", 80, qualifier="about")], file=None)
    (moved,) = [row for row in cli("market", "--format", "json").rows if row["fabric"] == "infiniband"]
    assert 16 <= moved["share_pct"] <= 24.001 and "about 80%" in cli("explain", moved["figure_id"]).out
    assert cli("ledger", "undo", "1").status == 0
    assert cli("market", "--format", "json").rows == before


def test_a_pool_can_be_entered_by_file_and_reset(cli, tmp_path):
    text = "Pool,From quarter,Low,Mid,High,Reconcile,Rationale\n"
    text += "Optics,2026Q3,100%,120%,150%,no,Invented example\n"
    (tmp_path / "pools.csv").write_text(text)
    assert cli("ingest", tmp_path / "pools.csv").status == 0
    rows = cli("assumptions", "list", "--quarter", "2026Q3", "--format", "json").rows
    assert [row["reconciled_pct"] for row in rows if row["pool"] == "optics"] == [pytest.approx(120)]
    assert "your edit" in cli("paid", "--view", "map").out
    assert "Took back 1" in cli("assumptions", "reset", "--all").err


def test_paid_keeps_suppliers_out_of_buyer_spend(read):
    spend, kept, exposure = (
        read("paid", "--quarter", "2026Q2", "--view", view, "--format", "json").rows
        for view in ("spend", "kept", "exposure")
    )
    assert {(row["quarter"], row["tier"]) for row in spend} == {("2026Q2", "direct")}
    assert sum(row["mid_usd"] for row in kept) == pytest.approx(sum(row["mid_usd"] for row in spend))
    assert "ethernet_silicon_revenue" in {row["line"] for row in exposure}


def test_paid_says_what_is_provisional_missing_or_unknown(read):
    assert "Provisional: NVIDIA" in read("paid", "--quarter", "2026q3", "--view", "totals").err
    result = read("paid", "--view", "gross-profit", "--quarter", "2026Q2")
    assert "company-wide margin" in result.err and "Innolight" in result.err
    assert "unknown" in next(line for line in result.out.splitlines() if "Eoptolink" in line)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["paid", "--quarter", "soon"], "is not a quarter"),
        (["paid", "--quarter", "2019Q1"], "There is no estimate for 2019Q1"),
        (["scenario", "--points", "40"], "InfiniBand holds 30.5 points"),
        (["scenario", "--sensitivity", "token-ring"], "no total called 'token-ring'"),
        (["scenario", "--sensitivity", "all", "--points", "5"], "moves no spend"),
        (["assumptions", "list", "--vendor", "nobody"], "nobody"),
        (["assumptions", "reset"], "Say what to reset"),
    ],
)
def test_bad_usage_is_refused_with_its_reason(read, arguments, reason):
    result = read(*arguments)
    assert (result.status, result.out) == (2, "") and reason in result.err


def test_scenario_shows_who_gains_and_what_matters_most(read):
    rows = read("scenario", "--points", 10, "--nvidia-share", 0, "--format", "json").rows
    assert sum(row["kept_change_usd"] for row in rows) == pytest.approx(0, abs=1)
    assert (rows[-1]["vendor"], round(rows[-1]["revenue_change_usd"] / BILLION, 2)) == ("nvidia", -1.88)
    assert "Broadcom" in read("scenario").out
    assert (
        "Spectrum-X"
        in read("scenario", "--sensitivity", "ethernet", "--format", "json").rows[0]["assumption"]
    )


def test_an_edit_by_file_is_stored_fails_its_check_and_can_be_reset(cli, tmp_path):
    listed = cli(
        "assumptions",
        "list",
        "--vendor",
        "NVDA",
        "--quarter",
        "2026Q2",
        "--kind",
        "allocation",
        "--format",
        "csv",
    )
    rows = {row["line"]: row for row in csv.DictReader(io.StringIO(listed.out))}

    def ingest():
        with (tmp_path / "mine.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows["nvlink_revenue"]))
            writer.writeheader()
            writer.writerows(rows.values())
        return cli("ingest", tmp_path / "mine.csv")

    rows["infiniband_revenue"] |= {"mid_pct": 36, "high_pct": 40, "rationale": "Invented example"}
    refused = ingest()
    assert refused.status == 2 and "passes 100%" in refused.err
    rows["nvlink_revenue"] |= {"low_pct": 20, "mid_pct": 21, "rationale": "Invented example"}
    assert ingest().status == 0
    assert round(cli.sql(INFINIBAND)[0]["mid_usd"] / BILLION, 2) == 6.29
    (broken,) = cli.sql("FROM evidence_fit WHERE is_broken_by_edit AND kind = 'split'")
    assert "about a third" in broken["words"] and "Set aside: NVIDIA: NVLink" in cli("market").err

    assert "Took back 2" in cli("assumptions", "reset", "--vendor", "nvidia").err
    assert round(cli.sql(INFINIBAND)[0]["mid_usd"] / BILLION, 2) == 4.86


def test_a_reset_that_would_pass_100_percent_is_refused(cli, home):
    enter(home, [INFINIBAND_UP, NVLINK_DOWN], file=None)
    result = cli("assumptions", "reset", "--line", "nvlink_revenue")
    assert result.status == 2 and "111%" in result.err
    assert "Took back 1" in cli("assumptions", "reset", "--line", "infiniband_revenue").err


def test_the_commands_say_that_the_record_is_out_of_date_and_keep_it_out_of_their_rows(cli):
    commands = [["paid"], ["market"], ["outlook"], ["outlook", "--vendor", "arista", "--rank", "2028"]]
    assert "out of date" not in cli("paid").err
    with time_machine.travel(datetime(2027, 4, 1, 12)):
        for result in (cli(*command, "--format", "json") for command in commands):
            assert "out of date: we lack the main sellers' results after 2026Q3." in result.err
            assert result.status == 0 and result.rows and "out of date" not in result.out
