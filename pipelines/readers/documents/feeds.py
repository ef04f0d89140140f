"""An RSS or Atom feed to one article an item."""

import io
from datetime import date
from typing import Any

import feedparser

from pipelines.readers.documents.article import Article, tidy
from pipelines.readers.documents.dates import parse_date
from pipelines.readers.documents.pages import read_fragment
from warehouse.errors import InputError
from warehouse.figures.wording import web_link

_CUT_OFF = ("...", "[...]")


def read_feed(content: bytes) -> list[Article]:
    try:
        # Given bytes or text, feedparser may take them for a path or an address to open.
        feed = feedparser.parse(io.BytesIO(content), sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, LookupError, OverflowError, AssertionError, AttributeError) as error:
        raise InputError(f"it is a feed that cannot be read: {error}") from error
    if feed.bozo and not feed.entries:
        raise InputError(f"it is a feed that cannot be read: {feed.bozo_exception}")
    return [_article(entry, tidy(feed.feed.get("title", ""))) for entry in feed.entries]


def _article(entry: Any, channel: str) -> Article:
    texts = [part.get("value", "") for part in entry.get("content", [])] or [entry.get("summary", "")]
    article = read_fragment(max(texts, key=len))
    if article.blocks and article.blocks[-1].text.endswith(_CUT_OFF):
        # "$1" may be the start of "$1.5 billion", so the unfinished sentence goes.
        whole, stop, _ = article.blocks.pop().text.rstrip(".[]").rpartition(". ")
        article.blocks += read_fragment(whole + stop).blocks
    article.title = " ".join(block.text for block in read_fragment(entry.get("title", "")).blocks)
    article.url = web_link(entry.get("link", "").strip())
    article.site = channel
    article.author = tidy(entry.get("author") or entry.get("source", {}).get("title", ""))
    article.published = _published(entry)
    return article


def _published(entry: Any) -> date | None:
    # A plain copy, since feedparser's own mapping answers for one name with another, and warns.
    entry = dict(entry)
    name = "published" if "published" in entry else "updated"
    # The day as it was written comes first: the parsed time is in UTC, which may be the next day.
    parsed = entry.get(f"{name}_parsed")
    return parse_date(entry.get(name, "")) or (
        parse_date("{}-{:02}-{:02}".format(*parsed)) if parsed else None
    )
