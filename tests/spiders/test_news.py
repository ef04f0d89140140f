import gzip
from itertools import pairwise

import pytest

from spiders.crawler import SPIDERS, scrapy_settings
from tests.spiders.invented import FEED, SITE, crawl_source, feed, page, stored
from tests.spiders.web import CONTACT, redirect, reply, with_etag
from warehouse.catalog import load_catalog
from warehouse.catalog.sources import load_sources
from warehouse.home.settings import Settings
from warehouse.stores.archive import Archive

ROBOTS = f"{SITE}/robots.txt"
ONE, TWO, THREE = (f"{SITE}/news/{name}" for name in ("one", "two", "three"))


def sitemap(tag, *entries):
    root = "urlset" if tag == "url" else "sitemapindex"
    rows = "".join(f"<{tag}><loc>{url}</loc><lastmod>{day}</lastmod></{tag}>" for url, day in entries)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</{root}>'.encode()


def test_rss_and_atom_pages_are_stored_with_their_title_and_date_and_other_hosts_left_alone(home, web):
    web[FEED] = feed(f"{ONE}#top", "https://elsewhere.example.com/story")
    web[f"{SITE}/atom"] = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Invented entry</title>'
        '<link href="/news/two"/><updated>2026-04-05T10:00:00Z</updated></entry></feed>'
    )
    web[ONE], web[TWO] = page("One"), page("Two")
    attempt = crawl_source(home, web, feeds=[FEED, f"{SITE}/atom"], vendor="arista")
    articles = [document for document in Archive(home).documents() if document.kind == "article"]
    assert [(each.url, each.vendor, each.meta["title"], each.meta["published_on"]) for each in articles] == [
        (ONE, "arista", "Invented headline", "2026-03-03"),
        (TWO, "arista", "Invented entry", "2026-04-05"),
    ]
    assert (attempt.state, attempt.new, len(web.urls)) == ("ok", 4, 4)
    assert "another host" in attempt.notes[0]


def test_a_listing_is_followed_by_pattern_through_redirects_on_the_sites_own_hosts(home, web):
    hrefs = [
        "one",
        "/about",
        "https://files.example.com/news/a.pdf",
        "mailto:x@example.com",
        "https://[",
        "one#b",
    ]
    web[f"{SITE}/list"] = redirect("/news/")
    web[f"{SITE}/news/"] = page("".join(f'<a href="{href}">x</a>' for href in hrefs))
    web[ONE] = redirect("https://www.news.example.com/news/one")
    web["https://www.news.example.com/news/one"] = page()
    web["https://files.example.com/news/a.pdf"] = b"%PDF-1.7 invented %%EOF"
    entry = {"listings": [f"{SITE}/list"], "link_pattern": "/news/.+", "hosts": ["files.example.com"]}
    assert crawl_source(home, web, **entry).state == "ok"
    assert stored(home, "article") == [ONE, "https://files.example.com/news/a.pdf"]


def test_sitemaps_nest_and_the_page_limit_takes_the_newest_and_leaves_the_rest_for_next_time(home, web):
    top, inner = f"{SITE}/sitemap.xml", f"{SITE}/posts.xml.gz"
    web[top] = sitemap("sitemap", (inner, "2026-03-01"), (top, "2026-01-01"))
    pages = [(ONE, "2026-01-01"), (TWO, "2026-03-01"), (THREE, "2026-02-01"), (f"{SITE}/jobs", "2026-04-01")]
    web[inner] = gzip.compress(sitemap("url", *pages))
    web[ONE] = web[TWO] = web[THREE] = page()
    entry = {"sitemaps": [top], "link_pattern": "/news/", "max_pages": 2}
    assert "limit of 2" in crawl_source(home, web, **entry).notes[0]
    assert stored(home, "article") == [TWO, THREE]
    assert crawl_source(home, web, **entry).notes == ()
    assert stored(home, "article") == [TWO, THREE, ONE]


def test_requests_are_conditional_and_a_corrected_page_is_kept_beside_the_first(home, web):
    web[FEED] = with_etag(feed(ONE, TWO, THREE), '"feed"')
    web[ONE], web[TWO], web[THREE] = with_etag(page("First"), '"1"'), with_etag(page(), '"2"'), page()
    crawl_source(home, web, feeds=[FEED])
    web[ONE] = with_etag(page("Corrected"), '"1b"')
    web.seen.clear()
    attempt = crawl_source(home, web, feeds=[FEED])
    asked = {seen.url: seen.headers.get("If-None-Match") for seen in web.seen}
    assert asked == {ROBOTS: None, FEED: '"feed"', ONE: '"1"', TWO: '"2"'}
    assert (attempt.state, attempt.new, attempt.unchanged) == ("ok", 1, 3)
    assert stored(home) == [FEED, ONE, TWO, THREE, ONE]


def test_a_page_is_fetched_again_when_its_feed_gives_it_a_new_date(home, web):
    web[FEED] = [feed(ONE), feed(ONE, published="Wed, 04 Mar 2026 09:00:00 GMT")]
    web[ONE] = [page("First"), page("Corrected")]
    crawl_source(home, web, feeds=[FEED])
    crawl_source(home, web, feeds=[FEED])
    assert stored(home, "article") == [ONE, ONE]


def test_robots_txt_is_obeyed_with_its_delay_and_after_a_redirect(home, web):
    web[ROBOTS] = "User-agent: Fabricscope\nCrawl-delay: 0.5\nDisallow: /news/two\n"
    web[FEED] = feed(ONE, TWO, THREE)
    web[ONE], web[TWO], web[THREE] = page(), page(), redirect("/news/two")
    attempt = crawl_source(home, web, feeds=[FEED])
    assert web.urls == [FEED, ONE, THREE]
    assert (attempt.state, attempt.notes) == (
        "ok",
        ("Pages not fetched because robots.txt forbids them: 2.",),
    )
    assert max(later.at - earlier.at for earlier, later in pairwise(web.seen[1:])) > 0.4


@pytest.mark.parametrize(
    ("robots", "words"),
    [("User-agent: *\nDisallow: /\n", "forbidden by robots.txt"), (reply(503), "HTTP 503")],
)
def test_a_site_that_is_closed_or_cannot_say_is_not_crawled(home, web, robots, words):
    web[ROBOTS], web[FEED] = robots, feed(ONE)
    attempt = crawl_source(home, web, feeds=[FEED])
    assert words in attempt.problems[0]
    assert (attempt.state, web.urls) == ("failed", [])


def test_a_source_that_yields_nothing_is_broken_not_quiet(home, web):
    web[FEED], web[f"{SITE}/list"] = feed(), page('<a href="/about">About</a>')
    attempt = crawl_source(home, web, feeds=[FEED], listings=[f"{SITE}/list"], link_pattern="/news/")
    assert attempt.state == "broken"
    assert attempt.problems == (
        f"{FEED}: the feed has no entries",
        f"{SITE}/list: yields nothing: no link matches the pattern /news/",
    )


def test_the_time_limit_ends_a_crawl_and_says_so(home, web):
    web[FEED] = feed(*(f"{SITE}/{number}" for number in range(30)))
    attempt = crawl_source(home, web, {"request_delay_seconds": 0.5}, feeds=[FEED], max_minutes=0.02)
    assert "time limit" in attempt.problems[-1]
    assert len(web.urls) < 10


def test_every_shipped_source_has_a_spider_and_every_spider_is_polite():
    settings = scrapy_settings(Settings(contact=f"Zoë\r\n{CONTACT}"))
    assert {source.kind for source in load_sources(load_catalog()).values()} <= set(SPIDERS)
    assert settings["USER_AGENT"] == f"Fabricscope Zoe {CONTACT}"
    assert settings["ROBOTSTXT_OBEY"]
    assert not any(settings[f"{name}_ENABLED"] for name in ("COOKIES", "TELNETCONSOLE", "REMOTE_CONTROL"))
    assert {scheme for scheme, handler in settings["DOWNLOAD_HANDLERS"].items() if handler} == {
        "http",
        "https",
    }
    assert all(set(spider.custom_settings or {}) <= {"DOWNLOAD_DELAY"} for spider in SPIDERS.values())
