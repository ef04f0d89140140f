"""`--period` means the same whether a flag or the text says whose words these are. All are invented."""

import pytest

from pipelines.ingest.files import Options, Upload, plan_intake
from pipelines.load.gather import gather
from tests.pipelines.readers.prose.support import feed, lines, read
from tests.support import inputs_of
from warehouse.errors import InputError
from warehouse.records.proposals import Proposal

CALL = "{} earnings call. Invented.\n\nRevenue was $22.3 billion."
SHARES = "IDC on Ethernet switches. Invented.\n\nCisco held 30% of the Ethernet switch market."


def periods(text, **options):
    intake = plan_intake(inputs_of(), [Upload("text.txt", text.encode())], Options(is_prose=True, **options))
    return [row["period"] for row in intake.found()]


@pytest.mark.parametrize(
    ("vendor", "given", "period"),
    [
        ("NVIDIA", "CY2026Q3", "FY2027Q3"),
        ("NVIDIA", "Q3 FY27", "FY2027Q3"),
        ("NVIDIA", "1H CY26", "FY2027H1"),
        ("Cisco", "CY2026Q3", "FY2027Q1"),
        ("Arista", "CY2026Q3", "FY2026Q3"),
        ("Arista", "3Q26", "FY2026Q3"),
    ],
)
def test_a_period_is_placed_in_the_vendors_year(vendor, given, period):
    call = CALL.format(vendor)
    assert periods(call, period=given) == periods(call, period=given, vendor=vendor) == [period]


@pytest.mark.parametrize(
    ("text", "given", "cause"),
    [
        (CALL.format("NVIDIA"), "3Q26", "NVIDIA's fiscal year is not the calendar year"),
        (CALL.format("Arista"), "CY2025-CY2026", "covers a year at most"),
        (SHARES, "FY2026Q3", "takes a calendar period"),
    ],
)
def test_a_period_that_does_not_fit_the_speaker_is_refused(text, given, cause):
    with pytest.raises(InputError, match=cause):
        periods(text, period=given)


def test_a_research_firm_keeps_the_calendar_quarter():
    assert periods(SHARES, period="CY2026Q3") == periods(SHARES, period="3Q26") == ["2026Q3"]


def test_each_item_of_a_feed_has_its_own_vendors_quarter():
    items = [(f"{vendor} invents results", "Revenue was $5 billion.") for vendor in ("NVIDIA", "Cisco")]
    assert lines(read(feed(*items, organisation="Wire"), is_feed=True, period="CY2026Q3")) == [
        "revenue FY2027Q3 5 usd_billion",
        "revenue FY2027Q1 5 usd_billion",
    ]


def test_a_vendor_with_no_calendar_cannot_take_a_calendar_quarter(cli, home, tmp_path):
    home.catalog.mkdir()
    (home.catalog / "acme.toml").write_text('[vendors.acme]\nname = "Acme"\n')
    (tmp_path / "call.txt").write_text(CALL.format("Acme"))
    assert (
        "Acme's fiscal calendar is not known"
        in cli("ingest", tmp_path / "call.txt", "--period", "CY26Q3").err
    )


def test_the_archive_keeps_the_calendar_quarter(cli, home, tmp_path):
    (tmp_path / "call.txt").write_text(CALL.format("NVIDIA"))
    assert cli("ingest", tmp_path / "call.txt", "--period", "CY2026Q3").status == 0
    assert [item.record.record.period for item in gather(home).of(Proposal)] == ["FY2027Q3"]


def test_a_stored_period_with_no_mark_stays_fiscal():
    assert lines(read(CALL.format("NVIDIA"), period="2027Q3")) == ["revenue FY2027Q3 22.3 usd_billion"]
