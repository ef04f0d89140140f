"""Tracking an invented filer, with no code."""

import json

import pytest

from tests.filings import CIK, company_facts, context, filing, inline, number
from warehouse.stores.archive import Archive

pytestmark = pytest.mark.usefixtures("built_home")
YEAR = filing("2024-05-20", "10-K", {"2023-04-01 2024-03-31": 402}, fiscal_year=2024)
NINE_MONTHS = filing(
    "2024-02-05", "10-Q", {"2023-10-01 2023-12-31": 101, "2023-04-01 2023-12-31": 291}, fiscal_year=2024
)
REPORT = inline(
    number("101") + number("31", "line"),
    context("q", "2023-10-01 2023-12-31")
    + context("line", "2023-10-01 2023-12-31", product="acme:SwitchesMember"),
)


@pytest.fixture
def save(tmp_path):
    def write(content, name="saved"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


@pytest.fixture
def acme(cli, save):
    assert cli("vendor", "add", "acme", "--cik", CIK, "--name", 'Acme "Invented" Inc').status == 0
    assert cli("ingest", save(company_facts(YEAR, NINE_MONTHS), "facts"), save(REPORT, "report")).status == 0


def test_a_new_filer_gets_its_own_calendar_and_a_line_can_be_mapped(cli, acme):
    assert {
        "vendor": "acme",
        "name": 'Acme "Invented" Inc',
        "ticker": None,
        "cik": CIK,
        "year_ends": "March",
    } in cli("vendor", "list", "--format", "json").rows
    (member,) = cli("vendor", "members", "acme", "--format", "json").rows
    assert (member["member"], member["metric"], member["value"]) == ("acme:SwitchesMember", None, 31e6)
    assert (
        "Did you mean acme:SwitchesMember"
        in cli("vendor", "map", "acme", "acme:SwitchMember", "networking_revenue").err
    )
    assert cli("vendor", "map", "acme", "SwitchesMember", "networking_revenue").status == 0
    rows = cli.sql(
        "SELECT metric, fiscal_period, quarter, value, published_on "
        "FROM vendor_quarterly WHERE vendor = 'acme' ORDER BY ALL"
    )
    assert [tuple(row.values()) for row in rows] == [
        ("networking_revenue", "FY2024Q3", "2023Q4", 31e6, "2024-02-05"),
        ("revenue", "FY2024Q3", "2023Q4", 101e6, "2024-02-05"),
        ("revenue", "FY2024Q4", "2024Q1", 111e6, "2024-05-20"),
    ]


def test_a_shorter_reply_loses_no_history_and_a_damaged_file_costs_only_itself(cli, acme, save, home):
    cli("ingest", save(company_facts(YEAR)))
    archive = Archive(home)
    (report,) = (document for document in archive.documents() if document.kind == "filing")
    archive.path(report).write_bytes(b"damaged")
    assert cli.sql("SELECT sum(value) AS total FROM vendor_quarterly WHERE vendor = 'acme'") == [
        {"total": 212e6}
    ]
    assert "is damaged" in cli("status").out


def test_a_ticker_is_looked_up_in_the_secs_file(cli, save):
    assert "FABRICSCOPE_CONTACT" in cli("vendor", "add", "acme", "--ticker", "acme.b").err
    cli(
        "ingest",
        save(json.dumps({"0": {"cik_str": CIK, "ticker": "ACME-B", "title": "Acme (invented)"}}).encode()),
    )
    assert "has no NONE" in cli("vendor", "add", "acme", "--ticker", "none").err
    assert f"Acme (invented) (CIK {CIK})" in cli("vendor", "add", "acme", "--ticker", "acme.b").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["acme"], "--cik N or --ticker"),
        (["../acme", "--cik", CIK], "cannot be a slug"),
        (["acme", "--cik", 1045810], "tracked already, as nvidia"),
        (["nvidia", "--cik", CIK], "tracked already"),
        (["acme", "--cik", 0], "is not a CIK"),
        (["acme", "--cik", CIK, "--name", "Arista Networks"], "already means arista"),
    ],
)
def test_a_bad_vendor_is_refused_and_nothing_is_stored(cli, home, arguments, message):
    result = cli("vendor", "add", *arguments)
    assert (result.status, message in result.err, home.catalog.exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[vendors.acme\n", "not valid TOML"),
        ("[vendor.acme]\n", "no section is called [vendor]"),
        ('[vendors.acme]\nname = "Acme"\ncick = 1\n', "vendors.acme.cick"),
        ('[vendors.nvidia.members]\nswitches = ["a:B"]\n', "not in the catalog: switches"),
    ],
)
def test_a_fault_in_the_users_catalog_is_named(cli, home, text, message):
    home.catalog.mkdir()
    (home.catalog / "own.toml").write_text(text)
    result = cli("build")
    assert (result.status, message in result.err) == (2, True)
