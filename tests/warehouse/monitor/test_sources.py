from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from tests.support import inputs_of
from warehouse.catalog import load_catalog
from warehouse.catalog.sources import load_sources
from warehouse.errors import InputError
from warehouse.monitor.sources import health_tables
from warehouse.records.provenance import Sourced
from warehouse.stores.crawl_log import Attempt, attempt_log, attempt_rows
from warehouse.stores.inputs import Notice


def attempt(day, state="ok", **columns):
    at = datetime(2026, 12, day, 12, tzinfo=UTC)
    return Sourced(Attempt(source="sec", vendor="amd", at=at, state=state, **columns), "archive", at)


def health(*rows, notices=(), today=date(2026, 12, 25)):
    (table,) = health_tables(replace(inputs_of(*rows, today=today), notices=notices))
    return {(row.source, row.vendor): row for row in table.rows}


def test_sources_that_never_ran_or_are_off_are_listed_too():
    rows = health()
    assert (rows["sec", "amd"].state, rows["sec", "amd"].last_attempt_at) == ("never_run", None)
    assert rows["nvidia", "nvidia"].state == "off" and "terms" in rows["nvidia", "nvidia"].detail
    assert ("sec", "huawei") not in rows


def test_the_last_attempt_gives_the_state_and_earlier_ones_the_last_success():
    gap = {"problems": ("https://example.com/a: HTTP 500",)}
    row = health(
        attempt(1, new=1), attempt(8, "incomplete", unchanged=1, **gap), attempt(15, "failed", **gap)
    )["sec", "amd"]
    assert (row.state, row.detail, row.problems) == ("failed", "https://example.com/a: HTTP 500", 1)
    assert [row.last_success_at.day, row.last_fetched_at.day, row.last_attempt_at.day] == [1, 8, 15]


def test_a_success_goes_stale_after_two_missed_weeks():
    assert [health(attempt(day, new=1))["sec", "amd"].state for day in (5, 15)] == ["stale", "ok"]


def test_a_readers_fault_needs_attention_and_a_fact_of_life_only_shows():
    yearly, unread = (
        Notice("sec", "amd", "reports once a year", False),
        Notice("manual", None, "a.htm: damaged"),
    )
    rows = health(attempt(24, new=1), notices=(yearly, unread, unread))
    assert rows["sec", "amd"].state == "ok" and "once a year" in rows["sec", "amd"].detail
    assert (rows["manual", None].state, rows["manual", None].problems) == ("incomplete", 1)


def test_a_damaged_line_of_the_log_is_named_and_costs_only_itself(home):
    log = attempt_log(home)
    log.append(attempt(24, new=1).record)
    log.path.write_bytes(b"damaged\n" + log.path.read_bytes())
    rows = health(*attempt_rows(home))
    assert rows["sec", "amd"].state == "ok"
    assert "line 1 of attempts.jsonl" in rows["archive", None].detail


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("", "feeds, sitemaps or listings"),
        ('feeds = ["example.com/feed"]', "https://"),
        ('listings = ["https://example.com/"]', "needs a link_pattern"),
        ('listings = ["https://example.com/"]\nlink_pattern = "("', "not a regular expression"),
        ('feeds = ["https://example.com/"]\nvendor = "nobody"', "not in the catalog: nobody"),
        ('feed = "https://example.com/"', "own.feed"),
    ],
)
def test_a_bad_source_entry_names_its_fault(home, entry, words):
    home.catalog.mkdir()
    (home.catalog / "own.toml").write_text(f'[sources.own]\nname = "Invented"\n{entry}\n')
    with pytest.raises(InputError, match=words):
        load_sources(load_catalog(home))
