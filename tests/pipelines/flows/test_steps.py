"""A refresh's logic, without Prefect."""

import pytest
from filelock import FileLock

from pipelines.flows.plan import plan_crawls
from spiders import edgar
from tests.pipelines.flows import support
from tests.pipelines.flows.support import RELEASE, acme_revenue, refresh, serve_release
from tests.spiders.invented import FEED, company_facts, feed, stored
from tests.spiders.web import CONTACT, reply, serving
from warehouse.errors import FabricscopeError
from warehouse.stores.crawl_log import refresh_times


def test_the_whole_way_from_a_feed_to_an_accepted_figure_with_its_link(home, web, cli):
    linked = f"SELECT subject, period, qualifier, value FROM market_figures WHERE source_url = '{RELEASE}'"
    serve_release(web)
    assert refresh(home, ["news"]).exit_status == 0
    (proposal,) = cli("review", "list", "--format", "json").rows
    assert "1 waiting" in cli("status").out
    assert cli.sql(linked) == []
    assert cli("review", "accept", proposal["id"]).status == 0
    assert cli.sql(linked) == [
        {"subject": "ethernet", "period": "2024Q1", "qualifier": "more_than", "value": 61}
    ]


def test_a_shorter_reply_and_then_a_failed_one_lose_no_history(home, web, cli):
    web[edgar.company_facts_url(1)] = [
        company_facts(1, {1: 100e6, 2: 120e6}),
        company_facts(1, {3: 150e6}),
        reply(500),
    ]
    outcomes = [refresh(home, vendors=["Acme"]) for _ in range(3)]
    assert acme_revenue(home) == {"2025Q1": 100e6, "2025Q2": 120e6, "2025Q3": 150e6}
    assert [outcome.exit_status for outcome in outcomes] == [0, 0, 3]
    (health,) = cli.sql("FROM source_health WHERE vendor = 'acme'")
    assert (health["state"], health["needs_attention"], health["problems"]) == ("incomplete", True, 1)
    assert health["last_success_at"] < health["last_attempt_at"]
    assert len(refresh_times(home)) == 3


def test_a_proposal_outlives_its_place_in_the_feed(home, web, cli):
    serve_release(web)
    refresh(home, ["news"])
    web[FEED] = feed("https://elsewhere.example.com/story")
    refresh(home, ["news"])
    assert len(cli("review", "list", "--format", "json").rows) == 1


def test_the_corpus_publishes_lists_its_gaps_exits_3_and_is_not_downloaded_twice(
    home, corpus, monkeypatch, capsys
):
    with serving(corpus / "web") as web:
        for name, value in web.environment.items():
            monkeypatch.setenv(name, value)
        first, told = refresh(home, ["sec"]), capsys.readouterr().err
        filings, asked = set(stored(home, "filing")), set(web.urls)
        web.seen.clear()
        second = refresh(home, ["sec"], ["nvidia", "amd"])
    assert (first.exit_status, second.exit_status) == (3, 3), told
    assert home.warehouse.exists() and len(filings) == 18
    assert [url for url in asked - set(stored(home)) if f"{url}: HTTP 404" not in told] == []
    assert not filings & set(web.urls)


def test_a_refused_inbox_file_or_a_failed_brief_makes_the_run_incomplete(home, monkeypatch):
    def fail(_):
        raise FabricscopeError("invented failure")

    monkeypatch.setattr(support, "write_brief", fail)
    (home.inbox / "notes.csv").write_bytes(b"\x00\x01")
    outcome = support.run_steps(home)
    assert outcome.exit_status == 3
    assert "notes.csv" in outcome.problems[0] and "invented failure" in outcome.problems[1]


def test_a_second_refresh_says_so_and_exits_1(home, cli):
    with FileLock(home.lock("refresh")):
        result = cli("refresh")
    assert result.status == 1 and "Another refresh is already running" in result.err
    assert refresh_times(home) == ()


@pytest.mark.parametrize(
    ("contact", "arguments", "words"),
    [
        ("", ["--source", "sec"], "FABRICSCOPE_CONTACT"),
        ("", ["--vendor", "nvidia"], "FABRICSCOPE_CONTACT"),
        ("A name alone", [], "no e-mail address"),
        (CONTACT, ["--source", "edgar"], "There are: sec"),
        (CONTACT, ["--vendor", "nvidai"], "nvidai"),
        (CONTACT, ["--source", "nvidia"], "switched off"),
        (CONTACT, ["--vendor", "huawei"], "no CIK and no feed"),
        (CONTACT, ["--source", "top500", "--vendor", "amd"], "nothing of AMD in top500"),
    ],
)
def test_bad_usage_exits_2_and_sends_nothing(cli, monkeypatch, contact, arguments, words):
    with serving() as web:
        monkeypatch.setenv("FABRICSCOPE_MIRROR", web.address)
        monkeypatch.setenv("FABRICSCOPE_CONTACT", contact)
        result = cli("refresh", *arguments)
    assert (result.status, web.seen) == (2, [])
    assert words in result.err


def test_a_vendor_means_its_filings_and_its_newsroom(home, monkeypatch):
    monkeypatch.setenv("FABRICSCOPE_CONTACT", CONTACT)
    jobs = plan_crawls(home, vendors=["ANET"])
    assert [(job.slug, job.vendors) for job in jobs] == [("sec", ("arista",)), ("arista", ("arista",))]
    assert "nvidia" not in [job.slug for job in plan_crawls(home)]
