from datetime import datetime

import pytest
import time_machine
from pytest import approx

from pipelines.edits.entry import enter
from tests.outlook_support import guided, mids
from tests.support import TODAY, inputs_of, stated
from warehouse.database.query import query
from warehouse.outlook.capex import capex_intensity, soaring
from warehouse.outlook.figures import OutlookFigures
from warehouse.outlook.forward import outlook_of
from warehouse.records.periods import quarter_index


def test_the_starter_data_gives_the_next_quarters_and_meets_the_guided_year(shipped_data):
    # As of one day, so that the amounts hold as later data ships.
    outlook = outlook_of(inputs_of(starter=True).published_by(TODAY))
    nvidia, arista = (mids(outlook, vendor, "revenue") for vendor in ("nvidia", "arista"))
    assert (nvidia["2026Q4"], arista["2026Q4"]) == approx((136_800, 4_210), rel=0.002)
    assert sum(arista[f"2027Q{n}"] for n in (1, 2, 3, 4)) == approx(18_500)


def test_the_backtest_halves_the_error_of_guidance(shipped_home):
    (score,) = query(shipped_home.warehouse, "FROM backtest_score WHERE metric = 'revenue'")
    assert score["quarters"] >= 15 and score["projected_error_pct"] <= score["guided_error_pct"] / 2


@pytest.mark.parametrize(
    "faults",
    [
        "FROM vendor_quarterly WHERE status = 'projected'",
        "FROM money_map WHERE status = 'projected'",
        "FROM outlook JOIN vendor_quarterly USING (vendor, metric, quarter)",
        "FROM outlook WHERE status <> 'projected' OR NOT mid_usd BETWEEN low_usd AND high_usd",
        """FROM (SELECT scenario, quarter, vendor AS seller, sum(mid_usd) AS usd FROM outlook
            WHERE tier = 'direct' GROUP BY ALL) AS lines
        FULL JOIN (SELECT scenario, quarter, seller, sum(mid_usd) AS usd FROM fabric_outlook
            GROUP BY ALL) AS map
        USING (scenario, quarter, seller) WHERE coalesce(abs(lines.usd - map.usd) > 1, true)""",
        "FROM outlook_vs_forecasts WHERE market NOT SIMILAR TO '.*ai_cluster_optics|ai_backend.*switch'",
    ],
)
def test_the_views_agree_and_no_projection_is_an_actual(starter_warehouse, faults):
    assert query(starter_warehouse, faults) == []


def test_a_guide_that_outruns_capex_makes_the_outlook_suspect(shipped_data):
    def warning(*rows):
        outlook = outlook_of(inputs_of(*rows, starter=True).published_by(TODAY))
        quarters = quarter_index("2026Q3"), quarter_index("2027Q4")
        network = {quarter: OutlookFigures(outlook).grand_total(quarter) for quarter in quarters}
        return soaring(list(capex_intensity(outlook, network)), 1.5)

    assert warning() is None
    assert "suspect" in warning(guided("nvidia", "revenue", "FY2028", 1_500_000, published_on="2026-12-20"))


def test_every_row_that_is_printed_says_that_it_is_projected(read):
    for options in ((), ("--by", "year"), ("--vendor", "NVDA", "--scenario", "high")):
        rows = read("outlook", *options, "--format", "json").rows
        assert {row["status"] for row in rows} == {"projected"}
    assert "projected in 1 of 4 quarters" in read("outlook", "--by", "year").out


def test_the_drivers_are_ranked_for_a_seller(read):
    rows = read("outlook", "--vendor", "broadcom", "--rank", "2029", "--format", "json").rows
    swings = {row["driver"]: row["at_high_usd"] - row["at_low_usd"] for row in rows}
    assert rows[0]["driver"] == "growth_beyond_guidance"
    assert swings["scale_up_to_ethernet"] > 0 > swings["nvidia_share_of_moved"]


def test_co_packaged_optics_take_a_quarter_of_the_ports_in_one_command(read, starter_warehouse):
    (optics,) = query(starter_warehouse, "FROM money_map WHERE quarter = '2026Q3' AND layer = 'optics'")
    rows = read("scenario", "--cpo", "25", "--format", "json").rows
    assert rows[-1]["buyer_spend_change_usd"] == approx(-0.25 * optics["mid_usd"])
    assert sum(row["kept_change_usd"] for row in rows) == approx(-0.25 * 0.45 * optics["mid_usd"])
    *same, total = read("scenario", "--cpo", "25", "--format", "json", "--total").rows
    assert (same, total["vendor"], list(total)) == (rows, "total", list(rows[0]))
    for column in ("buyer_spend_change_usd", "revenue_change_usd", "gross_profit_change_usd"):
        assert total[column] == approx(sum(row[column] or 0 for row in rows))
    assert read("scenario", "--scale-up", "120").status == 2


def test_a_file_of_drivers_and_an_estimate_are_entered_and_the_drivers_reset(cli, built_home, tmp_path):
    def optics():
        rows = cli("outlook", "--by", "year", "--format", "json").rows
        return next(row["mid_usd"] for row in rows if (row["period"], row["part"]) == ("2029", "either"))

    before, drivers, estimates = optics(), tmp_path / "drivers.csv", tmp_path / "mine.csv"
    listed = cli("drivers", "list", "--format", "csv").out
    # pandas writes a year so, in a column that has empty cells.
    drivers.write_text(listed.replace("2029,6.0,18.0,35.0", "2029.0,6,60,70"))
    estimates.write_text(
        "vendor,metric,period,value,basis,source\narista,revenue,FY2027,$20.35B,estimate,Invented example\n"
    )
    assert cli("ingest", drivers, estimates).status == 0
    assert optics() < 0.8 * before
    first = cli("outlook", "--beside", "estimates", "--format", "json").rows[0]
    assert (first["guided"], first["projected"], first["gap_pct"]) == approx((18.5e9, 18.5e9, 10))
    assert "Took back 1 of your rows" in cli("drivers", "reset").err
    refused = cli("drivers", "set", "cpo_share_of_ports", "--mid", "150", "--why", "Invented example")
    assert refused.status == 2 and "from 0 to 100" in refused.err


@pytest.mark.parametrize(
    "options",
    [(), ("--beside", "estimates"), ("--beside", "forecasts"), ("--vendor", "NVDA", "--rank", "2028")],
)
def test_every_view_of_the_outlook_names_guidance_that_is_older_than_the_results(cli, built_home, options):
    rows = [stated("nvidia", "revenue", "FY2027Q4", 118000, published_on="2027-02-24")]
    rows += [guided("nvidia", "revenue", "FY2028", 700000, published_on="2026-11-18")]
    with time_machine.travel(datetime(2027, 2, 25, 12)):
        enter(built_home, rows, file=None)
        assert "NVIDIA's revenue: its guidance for FY2028" in cli("outlook", *options).err
