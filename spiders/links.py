"""The links in a feed, a sitemap, a listing page or a filing's index. Any other body raises a Fault."""

import io
import re
import time
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin

import feedparser
from lxml import etree
from parsel import Selector

from spiders import bodies, edgar
from spiders.faults import CUT_OFF, Barren, Transient

_FEED_END = re.compile(rb"</(?:\w+:)?(?:rss|feed|RDF)\s*>")


class Link(NamedTuple):
    url: str
    """Empty if it is malformed."""
    title: str = ""
    published_on: str = ""
    updated: str = ""
    """The site's own stamp for the page's last change."""


class Sitemap(NamedTuple):
    pages: list[Link]
    sitemaps: list[Link]


class Attachment(NamedTuple):
    name: str
    type: str


def feed_links(content: bytes, base: str = "") -> list[Link]:
    """One for each entry of an RSS or Atom feed."""
    bodies.require_content(content)
    # Given bare bytes, feedparser would first try them as a file's name.
    feed = feedparser.parse(io.BytesIO(content), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise bodies.unexpected(content, "a feed")
    if feed.bozo and not _FEED_END.search(content):
        raise Transient(CUT_OFF)
    if not feed.entries:
        raise Barren("the feed has no entries")
    links = []
    for entry in map(dict, feed.entries):
        published, updated = entry.get("published_parsed"), entry.get("updated_parsed")
        links.append(
            Link(
                _absolute(base, entry.get("link", "")),
                " ".join(entry.get("title", "").split()),
                _stamp(published or updated)[:10],
                _stamp(updated or published),
            )
        )
    return links


def sitemap_links(content: bytes, base: str = "") -> Sitemap:
    bodies.require_content(content)
    if bodies.is_html(content):
        raise bodies.unexpected(content, "a sitemap")
    try:
        root = etree.fromstring(content.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise Transient("the sitemap is cut off or damaged") from error
    if etree.QName(root).localname not in ("urlset", "sitemapindex"):
        raise bodies.unexpected(content, "a sitemap")

    def newest_first(tag: str) -> list[Link]:
        links = [
            Link(
                _absolute(base, entry.findtext("{*}loc") or ""),
                updated=(entry.findtext("{*}lastmod") or "").strip(),
            )
            for entry in root.iterfind(f"{{*}}{tag}")
        ]
        return sorted(links, key=lambda link: link.updated, reverse=True)

    return Sitemap(newest_first("url"), newest_first("sitemap"))


def listing_links(content: bytes, base: str = "") -> list[Link]:
    page = _page(content)
    base = _absolute(base, page.xpath("//base/@href").get("")) or base
    return [Link(_absolute(base, href)) for href in page.xpath("//a/@href").getall()]


def attachments(content: bytes) -> list[Attachment]:
    """The files that a filing's index lists."""
    found = []
    for row in _page(content).xpath("//tr[td[3]//a and td[4]]"):
        name = row.xpath("td[3]//a/@href").get("").rpartition("/")[2]
        if edgar.is_file_name(name):
            found.append(Attachment(name, row.xpath("normalize-space(td[4])").get("").upper()))
    if not found:
        raise bodies.unexpected(content, "a filing's index")
    return found


def _page(content: bytes) -> Selector:
    bodies.require_content(content)
    return Selector(body=content, type="html")


def _absolute(base: str, href: str) -> str:
    with suppress(ValueError):
        return urldefrag(urljoin(base, href.strip())).url.replace(" ", "%20") if href.strip() else ""
    return ""


def _stamp(moment: time.struct_time | None) -> str:
    return "{:04d}-{:02d}-{:02d}T{:02d}:{:02d}:{:02d}Z".format(*moment) if moment else ""
