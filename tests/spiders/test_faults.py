"""Every network fault, against a real server. One crawl meets them all, and a second finds them mended."""

import gzip
import tempfile
import zlib
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise
from types import SimpleNamespace

import pytest

from spiders import edgar
from spiders.crawler import run
from spiders.job import Job
from spiders.middleware.retries import retry_after
from spiders.news import NewsSpider
from tests.spiders.forks import CAN_FORK, fork
from tests.spiders.invented import (
    FEED,
    SITE,
    add_filer,
    company_facts,
    crawl_sec,
    crawl_source,
    feed,
    page,
    stored,
)
from tests.spiders.web import endless, gzipped, hang, redirect, reply, reset, serving
from warehouse.catalog.sources import Source
from warehouse.home.folder import Home
from warehouse.home.settings import Settings
from warehouse.stores.crawl_log import attempt_log

TOO_LARGE = "larger than the limit of 1 MB"
# The answer, what the user is told, and how often it is asked for.
FAULTS = {
    "500": (reply(500, page()), "HTTP 500", 3),
    "503": (reply(503, page()), "HTTP 503", 3),
    "404": (reply(404, page()), "HTTP 404", 1),
    "401": (reply(401, page()), "HTTP 401", 1),
    "206": (reply(206, page()), "HTTP 206", 1),
    "unasked-304": (reply(304), "HTTP 304", 1),
    "reset": (reset, "the connection was reset", 3),
    "cut-off": (reply(200, page(), length=5000), "cut off", 3),
    "cut-off-with-no-length": (reply(200, page()[:-20], length=False), "cut off", 3),
    "cut-off-gzip": (reply(200, gzip.compress(page())[:-12], Content_Encoding="gzip"), "cut off", 3),
    "cut-off-deflate": (reply(200, zlib.compress(page())[:-8], Content_Encoding="deflate"), "cut off", 3),
    "damaged-gzip": (
        reply(200, gzip.compress(page())[:-8] + bytes(8), Content_Encoding="gzip"),
        "damaged",
        3,
    ),
    "unasked-encoding": (reply(200, page(), Content_Encoding="br"), "which was not asked for", 1),
    "cut-off-pdf": (b"%PDF-1.7 invented", "cut off", 3),
    "empty": (reply(200), "an empty reply", 3),
    "error-page-as-200": (page(title="503 Service Unavailable"), "an HTML error page", 3),
    "image": (b"\x89PNG\r\n\x1a\n\x00\x00", "neither a page", 1),
    "loop": (redirect("/loop"), "a redirect loop", 1),
    "other-host": (redirect("https://elsewhere.example.com/page"), "redirects to another host", 1),
    "other-scheme": (redirect("ftp://news.example.com/page"), "which was not followed", 1),
    "malformed-redirect": (redirect("https://[/page"), "malformed address", 1),
    "oversized": (b"x" * 2_000_000, TOO_LARGE, 1),
    "endless": (endless, TOO_LARGE, 1),
    "inflates-past-the-limit": (gzipped(b"x" * 50_000_000), TOO_LARGE, 1),
    "compressed-over-and-over": (
        gzipped(gzip.compress(gzip.compress(gzip.compress(page())))),
        "compressed over and over",
        1,
    ),
}


@pytest.fixture(scope="module")
def bad_day(tmp_path_factory):
    home = Home.open(tmp_path_factory.mktemp("bad-day"))
    # A good page follows each bad one: a site on which everything fails is given fewer tries.
    urls = [f"{SITE}/{name}{suffix}" for name in FAULTS for suffix in ("", "-good")]
    with serving() as web:
        for url in urls:
            web[url] = page()
        for name, (answer, *_) in FAULTS.items():
            web[f"{SITE}/{name}"] = answer
        web[FEED] = feed(*urls)
        first = crawl_source(home, web, {"max_download_mb": 1}, feeds=[FEED], max_pages=100)
        day = SimpleNamespace(home=home, first=first, asked=web.urls, stored=stored(home))
        web.seen.clear()
        for url in urls:
            web[url] = page()
        day.second = crawl_source(home, web, feeds=[FEED])
        day.asked_again = web.urls
    return day


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_retried_if_that_helps_named_and_never_stored(bad_day, name):
    url, (_, words, tries) = f"{SITE}/{name}", FAULTS[name]
    (problem,) = [problem for problem in bad_day.first.problems if problem.startswith(f"{url}: ")]
    assert words in problem
    assert bad_day.asked.count(url) == tries
    assert url not in bad_day.stored
    assert f"{url}-good" in bad_day.stored


def test_no_request_leaves_the_sources_own_host(bad_day):
    assert all(url.startswith(SITE) for url in bad_day.asked)


def test_the_next_run_fetches_just_the_gaps(bad_day):
    assert bad_day.asked_again == [FEED, *(f"{SITE}/{name}" for name in FAULTS)]
    assert (bad_day.first.state, bad_day.second.state) == ("incomplete", "ok")


def test_status_names_every_fault(bad_day, home, cli):
    attempt_log(home).append(bad_day.first.model_copy(update={"source": "ultra_ethernet"}))
    shown, in_full = cli("status").out, cli("status", "--all").out
    assert len(bad_day.first.problems) == len(FAULTS)
    assert [problem for problem in bad_day.first.problems if problem not in in_full] == []
    assert f"{SITE}/500: HTTP 500" in shown


def test_a_time_out_is_retried_and_named(home, web):
    web[FEED] = hang
    attempt = crawl_source(home, web, {"request_timeout_seconds": 0.7}, feeds=[FEED])
    assert attempt.problems == (f"{FEED}: timed out after 0.7 s (tried 3 times)",)
    assert (attempt.state, stored(home)) == ("failed", [])


def test_retries_back_off_and_a_passing_fault_leaves_no_trace(home, web):
    web[FEED] = [reply(500), reset, feed(f"{SITE}/one")]
    attempt = crawl_source(home, web, {"retry_pause_seconds": 0.3}, feeds=[FEED], fetch_pages=False)
    first, second = (later - earlier for earlier, later in pairwise(web.times(FEED)))
    assert first >= 0.3 and second >= 0.6
    assert (attempt.state, stored(home)) == ("ok", [FEED])


def test_html_or_half_a_document_where_json_was_due_costs_only_that_vendor(home, web):
    for cik in (1, 2, 3, 4):
        add_filer(web, cik)
    web[edgar.company_facts_url(1)] = page()
    web[edgar.company_facts_url(2)] = company_facts(2)[:-9]
    web[edgar.company_facts_url(3)] = company_facts(4)
    attempts = crawl_sec(home, web, {"html": [1], "half": [2], "swapped": [3], "sound": [4]})
    assert "HTML where JSON was due" in attempts["html"].problems[0]
    assert "cut off" in attempts["half"].problems[0]
    assert "another filer" in attempts["swapped"].problems[0]
    assert attempts["sound"].state == "ok"
    assert stored(home, "company_facts") == [edgar.company_facts_url(4)]


def test_retry_after_is_honoured(home, web):
    web[FEED] = [reply(429, Retry_After="1"), feed(f"{SITE}/one")]
    attempt = crawl_source(home, web, feeds=[FEED], fetch_pages=False)
    first, second = web.times(FEED)
    assert second - first >= 1
    assert attempt.state == "ok"


def test_a_retry_after_past_the_cap_leaves_the_site_alone_for_this_run(home, web):
    web[FEED] = feed(f"{SITE}/one", f"{SITE}/two")
    web[f"{SITE}/one"] = reply(503, Retry_After="86400")
    (problem,) = crawl_source(home, web, feeds=[FEED]).problems
    assert "Retry-After 86400 s" in problem
    assert web.urls == [FEED, f"{SITE}/one"]


def test_retry_after_may_be_a_date_or_nonsense():
    assert 3000 < retry_after(format_datetime(datetime.now(UTC) + timedelta(hours=1))) <= 3600
    assert [retry_after(text) for text in ("", "soon", "-5", "Mon, 01 Jan 2001 00:00:00 GMT")] == [0] * 4


def test_a_site_that_is_down_is_not_hammered(home, web):
    urls = [f"{SITE}/{number}" for number in range(8)]
    web[FEED] = feed(*urls)
    for url in urls:
        web[url] = reply(500)
    assert len(crawl_source(home, web, feeds=[FEED]).problems) == 8
    assert [web.urls.count(url) for url in urls] == [3] * 5 + [1] * 3


def test_an_address_that_cannot_be_asked_for_costs_only_itself(home, web):
    web[FEED], bad = feed(f"{SITE}/one"), "https://news.example.com:99999/feed"
    attempt = crawl_source(home, web, feeds=[bad, FEED], fetch_pages=False)
    assert attempt.problems[0].startswith(f"{bad}: not a usable address")
    assert stored(home) == [FEED]


@pytest.mark.skipif(not CAN_FORK, reason="needs fork")
def test_an_error_in_a_spider_does_not_pass_for_a_complete_crawl(home, web):
    web[FEED] = feed(f"{SITE}/one")
    source = Source(name="Invented", feeds=[FEED])
    job = Job(root=home.root, settings=Settings(**web.settings), slug="news", source=source)
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        fork(crawl_with_a_bug, job, stdout=out, stderr=errors).join()
        out.seek(0), errors.seek(0)
        assert out.read() == b""  # With no attempt reported, `launch.crawl` gives the last error.
        assert errors.read().splitlines()[-1].startswith(b"TypeError")


def crawl_with_a_bug(job):
    NewsSpider._keep = None
    run(job.model_dump_json())


def test_a_refused_connection_is_named(home):
    with serving() as web:
        web[FEED] = feed()
    (problem,) = crawl_source(home, web, feeds=[FEED]).problems
    assert "the connection was refused" in problem
