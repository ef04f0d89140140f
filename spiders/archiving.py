"""The archive's two sides in a crawl: an item pipeline that fills it, and a middleware that draws on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from spiders.base import Page, header, spider_of

_VALIDATORS = {"etag": ("ETag", "If-None-Match"), "last_modified": ("Last-Modified", "If-Modified-Since")}


def conditions_for(meta: Mapping[str, str]) -> dict[str, str]:
    """The headers that ask for a stored document only if it has changed."""
    return {name: meta[key] for key, (_, name) in _VALIDATORS.items() if key in meta}


@dataclass
class _Component:
    crawler: Crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class ArchivePipeline(_Component):
    def process_item(self, item: Page) -> Page:
        """Store the page if it differs from our copy."""
        spider, response = spider_of(self.crawler), item.response
        wanted = response.meta["wanted"]
        if "cached" in response.flags or response.body == spider.stored(wanted.url):
            wanted.tally.unchanged += 1
            return item
        meta = dict(wanted.meta or {})
        if spider.conditional:
            meta |= {key: header(response, name) for key, (name, _) in _VALIDATORS.items()}
        document = spider.archive.store(
            response.body,
            kind=wanted.kind,
            source=spider.job.slug,
            vendor=wanted.tally.vendor,
            url=wanted.url,
            meta={key: value for key, value in meta.items() if value},
        )
        spider.versions[wanted.url].append(document)
        wanted.tally.new += 1
        return item


class ArchivedCopies(_Component):
    """Our copy is the reply, where the address never changes or the site says that it has not."""

    def process_request(self, request: Request) -> Response | None:
        spider, wanted = spider_of(self.crawler), request.meta.get("wanted")
        if not wanted or not (ours := spider.stored(wanted.url)):
            return None
        if wanted.never_changes:
            wanted.tally.unasked += 1
            return Response(request.url, body=ours, flags=["cached"])
        if spider.conditional and (conditions := conditions_for(spider.versions[wanted.url][-1].meta)):
            request.headers.update(conditions)
            request.meta["our_copy"] = ours
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status == 304:
            return Response(response.url, body=request.meta["our_copy"], flags=["cached"])
        return response
