import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from pipelines.flows.plan import plan_crawls
from spiders import edgar
from spiders.launch import crawl
from spiders.tickers import fetch_ticker_file
from tests.spiders.invented import (
    BLOCK_PAGE,
    INSTANCE,
    MISSING_FILE,
    accession,
    add_filer,
    company_facts,
    crawl_sec,
    filed,
    filing_columns,
    filing_index,
    filing_list,
    page,
    report,
    stored,
)
from tests.spiders.web import CONTACT, gzipped, reply, serving
from warehouse.errors import FabricscopeError, InputError
from warehouse.home.folder import Home
from warehouse.home.settings import Settings
from warehouse.stores.archive import Archive

OLDER = "https://data.sec.gov/submissions/older.json"
TICKERS = json.dumps({"0": {"cik_str": 1, "ticker": "ACME", "title": "Invented"}}).encode()


def index(number):
    return edgar.filing_index_url(1, accession(number))


def serve_a_filer(web):
    files = [
        {"name": "older.json", "filingTo": "2022-06-01"},
        {"name": "oldest.json", "filingTo": "2021-12-31"},
    ]
    recent = [(1, "10-Q"), (2, "10-K"), (3, "10-K/A"), (4, "10-Q"), (5, "10-Q"), (6, "DEF 14A")]
    current = [(7, "8-K", "2025-04-20", "2.02,9.01"), (8, "8-K", "2025-04-21", "5.02")]
    add_filer(web, 1, *recent, *current, files=files)
    add_filer(web, 2)
    web[OLDER] = json.dumps(filing_columns((9, "10-K", "2022-01-01"), (10, "10-Q", "2021-12-31")))
    web[filed(1)] = gzipped(report())
    web[filed(2)], web[filed(2, "report_htm.xml")] = report(3, "dei"), INSTANCE
    web[filed(3)] = report(2, "dei")
    web[filed(4)], web[filed(4, "report_htm.xml")] = page(), INSTANCE
    web[filed(5)], web[filed(5, "facts.xml")] = page(), INSTANCE
    web[index(5)] = filing_index(**{"report.htm": "10-Q", "facts.xml": "EX-101.INS"})
    web[index(7)] = filing_index(
        **{
            "report.htm": "8-K",
            "pr.htm": "EX-99.1",
            "cfo.htm": "EX-99.2",
            "deal.htm": "EX-10.1",
            "a.jpg": "EX-99.3",
        }
    )
    web[filed(7, "pr.htm")], web[filed(7, "cfo.htm")], web[filed(9)] = (
        page("Results"),
        page("Notes"),
        report(),
    )


@pytest.fixture(scope="module")
def twice(tmp_path_factory):
    """One filer with a former CIK, crawled twice."""
    home = Home.open(tmp_path_factory.mktemp("sec"))
    with serving() as web:
        serve_a_filer(web)
        first = crawl_sec(home, web, {"acme": [1, 2]})["acme"]
        seen, web.seen = web.seen, []
        documents = Archive(home).documents()
        second = crawl_sec(home, web, {"acme": [1, 2]})["acme"]
    return SimpleNamespace(home=home, first=first, second=second, seen=seen, documents=documents, web=web)


def test_reports_since_the_setting_are_stored_with_an_instance_where_the_primary_falls_short(twice):
    assert twice.first.problems == ()
    assert set(stored(twice.home, "filing")) == {
        *map(filed, (1, 2, 3, 9)),
        filed(2, "report_htm.xml"),
        filed(4, "report_htm.xml"),
        filed(5, "facts.xml"),
    }


def test_a_buyer_costs_one_request(home, web, monkeypatch):
    for name, value in web.environment.items():
        monkeypatch.setenv(name, value)
    add_filer(web, 1326801, (1, "10-Q"))
    (job,) = plan_crawls(home, ["sec"], ["Meta"])
    assert [(attempt.vendor, attempt.state) for attempt in crawl(job)] == [("meta", "ok")]
    assert web.urls == [edgar.company_facts_url(1326801)]


def test_only_an_earnings_8k_gives_releases_and_only_its_readable_exhibit_99s(twice):
    assert stored(twice.home, "release") == [filed(7, "pr.htm"), filed(7, "cfo.htm")]
    assert index(8) not in [seen.url for seen in twice.seen]


def test_every_cik_is_fetched_facts_first_and_older_pages_only_as_far_back_as_needed(twice):
    assert stored(twice.home)[:2] == [edgar.company_facts_url(1), edgar.company_facts_url(2)]
    assert stored(twice.home, "filing_list") == [edgar.filing_list_url(1), OLDER, edgar.filing_list_url(2)]


def test_a_filing_keeps_its_real_address_its_bytes_and_what_the_list_said(twice):
    (document,) = [document for document in twice.documents if document.url == filed(1)]
    assert (document.source, document.vendor) == ("sec", "acme")
    assert Archive(twice.home).read(document) == report()
    assert document.meta == {
        "accession": accession(1),
        "form": "10-Q",
        "filed_on": "2025-05-01",
        "report_date": "2025-03-31",
    }


def test_a_second_run_fetches_no_stored_filing_and_logs_nothing_unchanged(twice):
    assert [url for url in twice.web.urls if "/Archives/" in url] == [filed(3, "report_htm.xml")]
    assert (twice.second.state, twice.second.new) == ("ok", 0)
    assert Archive(twice.home).documents() == twice.documents


def test_every_request_names_the_contact_and_accepts_compression(twice):
    assert {seen.headers["User-Agent"] for seen in twice.seen} == {f"Fabricscope {CONTACT}"}
    assert {seen.headers["Accept-Encoding"] for seen in twice.seen} == {"gzip, deflate"}


@pytest.mark.usefixtures("real_crawls")
def test_the_secs_hosts_together_see_at_most_five_requests_a_second_even_from_two_processes(home, web):
    for cik in range(1, 7):
        add_filer(web, cik)
    web[edgar.TICKERS_URL] = [reply(500), reply(500), TICKERS]
    with ThreadPoolExecutor() as pool:
        tickers = pool.submit(fetch_ticker_file, home, Settings(**web.settings | {"retry_pause_seconds": 0}))
        crawl_sec(home, web, {"acme": list(range(1, 7))})
    times = [seen.at for seen in web.seen]
    assert tickers.result() == TICKERS
    assert len(times) == 17
    assert min(sixth - first for first, sixth in zip(times, times[5:], strict=False)) > 1


def test_a_missing_file_or_an_error_page_costs_only_itself(home, web):
    add_filer(web, 1, (1, "10-Q"), (2, "10-Q"), (3, "10-Q"), (4, "10-Q"), (5, "10-Q"), (6, "10-K"))
    web[filed(1)] = reply(403, MISSING_FILE)
    web[filed(2)] = page(title="SEC.gov | File Unavailable")
    web[filed(3)] = page("Back soon")
    web[filed(4)] = report()[:-30]
    web[filed(5)] = report()
    web[filed(6)] = report(3, "dei")
    web[edgar.company_facts_url(2)] = company_facts(2)
    attempts = crawl_sec(home, web, {"acme": [1], "unlisted": [2]})
    problems = dict(problem.split(": ", 1) for problem in attempts["acme"].problems)
    assert list(problems) == [filed(6, "report_htm.xml"), *map(filed, (4, 3, 2, 1))]
    assert "missing file" in problems[filed(1)] and "File Unavailable" in problems[filed(2)]
    assert stored(home, "filing") == [filed(6), filed(5)]
    assert edgar.company_facts_url(2) in stored(home)
    assert {attempt.state for attempt in attempts.values()} == {"incomplete"}


@pytest.mark.parametrize(
    "block", [gzipped(BLOCK_PAGE, 403), reply(429), reply(200, BLOCK_PAGE)], ids=["403", "429", "200"]
)
def test_a_block_stops_every_sec_request_at_once_and_is_never_stored(home, web, block):
    for cik in (1, 2, 3):
        add_filer(web, cik)
    web[edgar.company_facts_url(2)] = block
    attempts = crawl_sec(home, web, {"first": [1], "second": [2], "third": [3]})
    assert web.seen[-1].url == edgar.company_facts_url(2) and len(web.urls) == 2
    assert stored(home) == [edgar.company_facts_url(1)]
    assert [(attempt.state, len(attempt.problems)) for attempt in attempts.values()] == [("blocked", 1)] * 3


def test_a_block_lasts_ten_minutes_across_runs(home, web):
    def ago(seconds):
        os.utime(home.lock("sec").with_name("sec-last-block"), (time.time() - seconds,) * 2)

    add_filer(web, 1)
    web["https://data.sec.gov/robots.txt"] = [reply(403, BLOCK_PAGE), reply(404)]
    crawl_sec(home, web, {"acme": [1]})
    ago(500)
    with pytest.raises(FabricscopeError, match="has blocked requests"):
        fetch_ticker_file(home, Settings(**web.settings))
    assert len(web.seen) == 1
    ago(601)
    assert crawl_sec(home, web, {"acme": [1]})["acme"].state == "ok"


def test_a_damaged_or_lost_copy_and_a_gap_that_a_shorter_list_hides_are_fetched_again(home, web):
    add_filer(web, 1, (1, "10-Q"), (2, "10-Q"), (3, "10-Q"), (4, "10-Q"))
    for number in (1, 2, 3):
        web[filed(number)] = report(200 + number)
    crawl_sec(home, web, {"acme": [1]})
    archive = Archive(home)
    copies = {document.url: document for document in archive.documents()}
    archive.path(copies[filed(1)]).write_bytes(b"damaged")
    archive.path(copies[filed(2)]).unlink()
    web[edgar.filing_list_url(1)], web[filed(4)] = filing_list(1, (3, "10-Q")), report()
    web.seen.clear()
    assert crawl_sec(home, web, {"acme": [1]})["acme"].state == "ok"
    assert [url for url in web.urls if "/Archives/" in url] == [filed(4), filed(2), filed(1)]
    assert all(map(archive.is_intact, archive.documents()))


def test_a_filer_with_no_facts_is_broken_not_quiet(home, web):
    add_filer(web, 1)
    web[edgar.company_facts_url(1)] = b'{"cik": "0000000001", "entityName": "", "facts": {}}'
    assert crawl_sec(home, web, {"acme": [1]})["acme"].state == "broken"


@pytest.mark.parametrize(
    ("contact", "words"), [(None, "No contact is set"), ("Just A Name", "no e-mail address")]
)
def test_nothing_is_sent_without_a_proper_contact(home, web, contact, words):
    with pytest.raises(InputError, match=words):
        fetch_ticker_file(home, Settings(contact=contact, mirror=web.address))
    assert web.seen == []
