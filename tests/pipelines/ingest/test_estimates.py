"""Sets of estimates, from rows and forms. All figures are invented."""

from datetime import date

import pytest

from pipelines.ingest.files import Options, Upload, plan_intake
from pipelines.ingest.forms import read_form
from pipelines.readers.tables.findings import RefusedError
from tests.pipelines.readers.tables.saving import problems_of, records_of
from tests.support import inputs_of
from warehouse.records.entered import VendorFigure
from warehouse.settle.estimates import latest_estimates

HEADER = "vendor,metric,period,value,basis,published_on,source\n"
LEVELS = "SELECT * FROM vendor_quarterly WHERE vendor = 'arista' ORDER BY ALL"


def row(value, made_on, period="FY2027Q1"):
    return f"arista,revenue,{period},{value},estimate,{made_on},Invented\n"


def test_the_latest_version_stands_the_earlier_is_kept_and_no_level_moves(cli, built_home, tmp_path):
    before, file = cli.sql(LEVELS), tmp_path / "estimates.csv"
    file.write_text(HEADER + row("$3.1B", "2026-11-01") + row("$2.2B", "2025-01-01", "FY2025Q2"))
    assert "2 new" in cli("ingest", file).err
    file.write_text(HEADER + row("$3.3B", "2026-12-01"))
    assert "1 new, 0 duplicate, 1 superseded" in cli("ingest", file).err
    assert "1 new, 0 duplicate, 0 superseded" in cli("ingest", file, "--estimates", "Consensus").err

    found = cli.sql("SELECT * EXCLUDE figure_id FROM estimates WHERE fiscal_period = 'FY2027Q1' ORDER BY 1")
    assert [list(item.values()) for item in found] == [
        [name, "2026-12-01", "arista", "revenue", "FY2027Q1", 3.3e9, "USD"] for name in ("consensus", "mine")
    ]
    assert cli.sql("SELECT value FROM estimate_versions WHERE NOT is_current") == [{"value": 3.1e9}]
    assert cli.sql(LEVELS) == before


def test_a_set_can_be_read_as_it_stood_on_a_day():
    inputs = inputs_of(*records_of(HEADER + row("$3.3B", "2026-12-01") + row("$3.1B", "2026-11-01")))
    for day, values in ((None, [3.3e9]), (date(2026, 11, 30), [3.1e9]), (date(2026, 10, 1), [])):
        assert [item.figure.value for item in latest_estimates(inputs, day).values()] == values


def test_a_table_with_no_basis_is_all_estimates_once_a_set_is_named():
    text = "vendor,metric,period,value,source\narista,revenue,3Q26,3100,Me\narista,revenue,1Q29E,5,Me"
    records = records_of(text, estimates="consensus", unit="$M")
    assert [(item.kind, item.estimate_set, item.unit) for item in records] == [
        ("estimate", "consensus", "usd_million")
    ] * 2
    assert "Set basis to estimate" in problems_of(text, unit="$M")


def test_a_form_enters_an_estimate_and_refuses_a_rate():
    answers = {
        "vendor": "arista",
        "metric": "revenue",
        "period": "FY2028",
        "basis": "estimate",
        "source": "Me",
    }
    record = read_form(inputs_of(), VendorFigure, answers | {"value": "$20B", "estimate_set": "bull"}).record
    assert (record.kind, record.estimate_set, record.published_on) == ("estimate", "bull", "2026-12-25")
    with pytest.raises(RefusedError, match="an estimate is an amount"):
        read_form(inputs_of(), VendorFigure, answers | {"value": "20%", "measure": "growth_yoy"})


def test_an_estimate_is_checked_as_any_figure_is():
    with pytest.raises(RefusedError, match="cannot be negative"):
        plan_intake(inputs_of(), [Upload("e.csv", (HEADER + row("-$3B", "2026-12-01")).encode())], Options())


@pytest.mark.parametrize("style", ["csv", "json"])
def test_printed_estimates_read_back(cli, tmp_path, style):
    file = tmp_path / "estimates.csv"
    file.write_text(HEADER + row("$3.1B", "2026-11-01"))
    printed = cli("ingest", file, "--estimates", "bull", "--dry-run", "--format", style).out
    assert records_of(printed, f"printed.{style}") == records_of(file.read_text(), estimates="bull")
