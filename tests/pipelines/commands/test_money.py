import csv
import io

import pytest

from pipelines.edits.entry import enter
from tests.money_support import BILLION, nvidia

pytestmark = pytest.mark.usefixtures("built_home")
INFINIBAND_UP = nvidia("infiniband_revenue", 16, 36, 40)
NVLINK_DOWN = nvidia("nvlink_revenue", 20, 22, 35)
INFINIBAND = "SELECT mid_usd FROM who_gets_paid WHERE quarter = '2026Q2' AND fabric = 'infiniband'"


def test_paid_prints_each_estimate_with_its_range(read):
    result = read("paid", "--quarter", "2026Q1")
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    for expected in (
        "InfiniBand NVIDIA InfiniBand revenue $4.29B $2.65B to $5.35B estimated",
        "Ethernet NVIDIA Spectrum-X revenue $5.48B $4.72B to $6.83B estimated",
        "Ethernet Arista AI back-end revenue $433M $325M to $596M estimated",
    ):
        assert any(line.startswith(expected) for line in lines), expected
    assert "no Ethernet estimate for Accton, Dell, HPE, Huawei or Nokia" in result.err


def test_paid_keeps_suppliers_out_of_buyer_spend(read):
    spend, kept, exposure = (
        read("paid", "--view", view, "--format", "json").rows for view in ("spend", "kept", "exposure")
    )
    assert {(row["quarter"], row["tier"]) for row in spend} == {("2026Q2", "direct")}
    assert sum(row["mid_usd"] for row in kept) == pytest.approx(sum(row["mid_usd"] for row in spend))
    assert "ethernet_silicon_revenue" in {row["line"] for row in exposure}


def test_paid_says_what_is_provisional_missing_or_unknown(read):
    assert "Provisional: NVIDIA" in read("paid", "--quarter", "2026q3", "--view", "totals").err
    result = read("paid", "--view", "gross-profit")
    assert "company-wide margin" in result.err and "Innolight" in result.err
    assert "unknown" in next(line for line in result.out.splitlines() if "Eoptolink" in line)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["paid", "--quarter", "soon"], "is not a quarter"),
        (["paid", "--quarter", "2019Q1"], "There is no estimate for 2019Q1"),
        (["scenario", "--points", "40"], "InfiniBand holds 33.6 points"),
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
    assert (rows[-1]["vendor"], round(rows[-1]["revenue_change_usd"] / BILLION, 2)) == ("nvidia", -1.35)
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
    rows["nvlink_revenue"] |= {"low_pct": 20, "mid_pct": 22, "rationale": "Invented example"}
    assert ingest().status == 0
    assert round(cli.sql(INFINIBAND)[0]["mid_usd"] / BILLION, 2) == 6.29
    (check,) = cli.sql(
        "FROM checks WHERE name = 'estimate_within_bounds' AND subject = 'nvidia infiniband_revenue' "
        "AND quarter = '2026Q2'"
    )
    assert not check["passed"]
    assert all(words in check["detail"] for words in ("about 33.3%", "2.6x", "more than $10B", "18%"))

    assert "Took back 2" in cli("assumptions", "reset", "--vendor", "nvidia").err
    assert round(cli.sql(INFINIBAND)[0]["mid_usd"] / BILLION, 2) == 4.54


def test_a_reset_that_would_pass_100_percent_is_refused(cli, home):
    enter(home, [INFINIBAND_UP, NVLINK_DOWN], file=None)
    result = cli("assumptions", "reset", "--line", "nvlink_revenue")
    assert result.status == 2 and "110%" in result.err
    assert "Took back 1" in cli("assumptions", "reset", "--line", "infiniband_revenue").err
