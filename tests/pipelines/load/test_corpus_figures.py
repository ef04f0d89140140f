"""The readers against real SEC files."""

import csv

import pytest

from pipelines.ingest.sec import recognise
from pipelines.load.rebuild import build_file
from pipelines.maintenance.regenerate_starter import regenerate
from pipelines.readers.sec.xbrl import read_xbrl
from tests.filings import archive_corpus
from warehouse.catalog import load_catalog
from warehouse.database.query import query
from warehouse.errors import InputError
from warehouse.home.folder import Home
from warehouse.records.extracted import FiledFact
from warehouse.starter import starter_path

NVIDIA = "web/www.sec.gov/Archives/edgar/data/1045810"


@pytest.fixture(scope="module")
def corpus_home(corpus, tmp_path_factory):
    home = Home.open(tmp_path_factory.mktemp("corpus"))
    archive_corpus(home, corpus)
    build_file(home, home.warehouse, starter=False)
    return home


def test_every_expected_value_is_reproduced_without_the_starter_data(corpus, corpus_home):
    rows = query(corpus_home.warehouse, "FROM vendor_quarterly")
    found = {(row["vendor"], row["metric"], str(row["period_end"])): row for row in rows}
    expected = list(csv.DictReader((corpus / "expected.csv").read_text().splitlines()))
    assert len(expected) == 450
    for line in expected:
        row = found[line["vendor"], line["metric"], line["period_end"]]
        assert row["value"] == pytest.approx(float(line["value"]), rel=0.0002), line
        assert (row["evidence"], row["status"]) == ("filed", line["status"] or row["status"]), line


def test_the_starter_data_holds_what_the_readers_take_from_the_corpus(corpus_home, tmp_path, shipped_data):
    assert regenerate(corpus_home, tmp_path / "facts.csv") > 5000
    assert set((tmp_path / "facts.csv").read_text().splitlines()) <= set(
        starter_path(FiledFact).read_text().splitlines()
    )


def test_a_filing_that_the_company_facts_lack_is_a_failed_check(corpus, cli):
    files = [
        corpus / "web/data.sec.gov/submissions/CIK0000002488.json",
        corpus / "saved/earlier/CIK0000002488_2024-01-31.json",
    ]
    assert cli("ingest", *files).status == 0
    rows = cli.sql(
        "SELECT passed, max(quarter) AS last FROM checks WHERE name = 'filing_in_company_facts' GROUP BY 1"
    )
    assert {row["passed"]: row["last"] for row in rows} == {True: "2023Q4", False: "2025Q4"}


def test_an_inline_report_and_its_instance_hold_the_same_facts(corpus):
    inline, instance = (
        read_xbrl(path.read_bytes()) for path in sorted(corpus.glob(f"{NVIDIA}/*/nvda-20240128*"))
    )
    assert len(inline.facts) > 1000
    assert set(inline.facts) == set(instance.facts)


def test_one_saved_filing_gives_a_first_quarter_with_no_filing_date(corpus, cli, tmp_path):
    (path,) = corpus.glob(f"{NVIDIA}/*/nvda-20250727.htm")
    (tmp_path / "download").write_bytes(path.read_bytes())
    assert cli("ingest", tmp_path / "download").status == 0
    assert cli("build", "--no-starter", "--output", tmp_path / "own.duckdb").status == 0
    sql = "FROM vendor_quarterly WHERE metric = 'networking_revenue' AND fiscal_period = 'FY2026Q1'"
    (row,) = query(tmp_path / "own.duckdb", sql)
    assert (row["value"], row["status"], row["published_on"]) == (4_957e6, "derived", None)


def test_an_annual_only_ifrs_filer_gets_no_quarters_and_status_says_why(corpus, cli):
    assert cli("vendor", "add", "tsmc", "--cik", 1046179, "--name", "TSMC").status == 0
    assert cli("ingest", corpus / "saved/odd/CIK0001046179-ifrs.json").status == 0
    assert cli.sql("FROM vendor_quarterly WHERE vendor = 'tsmc'") == []
    years = cli.sql(
        "SELECT DISTINCT unit, length(fiscal_period) AS size FROM vendor_statements WHERE vendor = 'tsmc'"
    )
    assert years == [{"unit": "TWD", "size": len("FY2024")}]
    assert "annual-only filer (form 20-F, IFRS)" in cli("status").out


def test_a_real_amendment_without_financials_and_an_empty_reply_hold_no_figures(corpus, cli):
    for slug, cik, name in (
        ("tesla", 1318605, "amendment-without-financials.htm"),
        ("empty", 2110, "CIK0000002110-empty.json"),
    ):
        assert "vendor add" in cli("ingest", corpus / "saved/odd" / name).err
        cli("vendor", "add", slug, "--cik", cik)
        result = cli("ingest", "--dry-run", "--format", "json", corpus / "saved/odd" / name)
        assert (result.status, result.rows) == (0, [])


def test_a_saved_error_page_is_never_taken_as_data(corpus):
    pages = list((corpus / "saved/errors").iterdir())
    assert len(pages) == 5
    for page in pages:
        with pytest.raises(InputError, match="holds no data"):
            recognise(page.read_bytes(), page.name, load_catalog())
