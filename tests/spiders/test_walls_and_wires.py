import pytest

from spiders import bodies
from spiders.faults import Fault
from tests.spiders.invented import FEED, SITE, crawl_source, feed, page, stored
from warehouse.catalog import load_catalog
from warehouse.catalog.sources import load_sources
from warehouse.stores.archive import Archive

SOURCES = load_sources(load_catalog())
WALLS = [
    b'<html><body><iframe src="/_Incapsula_Resource?x=1"></iframe></body></html>',
    b'<html><head><script src="https://a.token.awswaf.com/challenge.js"></script></head><body></body></html>',
    page("Verify you are human by completing the action below.", "news.example.com"),
    page("Something about your browser made us think you were a bot.", "Pardon Our Interruption"),
    page("Please enable JS and disable any ad blocker"),
    page("This site is blocked by your firm's policy."),
]


@pytest.mark.parametrize("wall", WALLS)
def test_a_wall_is_no_article_but_an_article_may_hold_its_words(wall):
    with pytest.raises(Fault, match="a check for robots"):
        bodies.prose(wall)
    bodies.prose(wall.replace(b"</body>", b"<p>An invented sentence.</p>" * 60 + b"</body>"))


def test_a_wall_is_not_stored_and_one_that_was_is_asked_for_again(home, web):
    url = f"{SITE}/one"
    web[FEED], web[url] = feed(url), [WALLS[0], page()]
    Archive(home).store(WALLS[1], kind="article", source="news", url=url)
    (problem,) = crawl_source(home, web, feeds=[FEED]).problems
    assert "a check for robots" in problem and stored(home, "article") == [url]
    assert crawl_source(home, web, feeds=[FEED]).new == 1


def crawl_shipped(home, web, slug):
    return crawl_source(home, web, **SOURCES[slug].model_dump(exclude={"name"}))


def test_a_wire_gives_only_the_firms_pages_and_may_have_none(home, web):
    (url,), wire = SOURCES["delloro_wire"].feeds, "https://www.prnewswire.com/news-releases"
    ours, other = f"{wire}/invented-according-to-delloro-group-1.html", f"{wire}/invented-2.html"
    web[url], web[ours] = [feed(other), feed(ours, other)], page()
    assert [crawl_shipped(home, web, "delloro_wire").state for _ in range(2)] == ["ok", "ok"]
    assert (stored(home, "article"), stored(home, "feed")) == ([ours], [])


@pytest.mark.parametrize(
    ("slug", "link"),
    [
        ("delloro_newsroom", "https://www.delloro.com/newsroom/invented/?article_lang=en"),
        ("idc", "https://my.idc.com/getdoc.jsp?containerId=prUS1"),
        ("lightcounting", "https://www.lightcounting.com/newsletter/en/invented-1"),
        ("ualink", "https://ualinkconsortium.org/news/invented/"),
        ("coherent", "https://www.globenewswire.com/news-release/invented.html"),
    ],
)
def test_a_shipped_source_follows_the_links_that_its_site_gives(home, web, slug, link):
    for url in SOURCES[slug].addresses:
        web[url] = (
            feed(link) if SOURCES[slug].feeds else page(f'<a href="{link}">a</a><a href="/about">b</a>')
        )
    web[link] = page()
    assert (crawl_shipped(home, web, slug).state, stored(home, "article")) == ("ok", [link])


@pytest.mark.parametrize(("slug", "pages"), [("broadcom", 10), ("credo", 2), ("dell", 4)])
def test_a_real_feeds_pages_are_asked_for(home, web, corpus, slug, pages):
    (path,) = (corpus / "feeds").glob(f"{slug}-*")
    web[SOURCES[slug].feeds[0]] = path.read_bytes()
    crawl_shipped(home, web, slug)
    assert (stored(home, "feed"), len(web.urls)) == (list(SOURCES[slug].feeds), 1 + pages)
