"""A publisher or a newsroom: its feeds, sitemaps and listing pages, and the pages that they link to."""

import re
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta

from spiders import bodies, links
from spiders.base import SourceSpider, costs_only
from spiders.faults import Barren, Forbidden
from spiders.fetcher import conditions_for
from spiders.links import Link
from spiders.tally import Tally

_MAX_SITEMAPS = 20
_CORRECTIONS_COME_WITHIN = timedelta(days=30)


class NewsSpider(SourceSpider):
    name = "news"

    async def crawl(self) -> AsyncIterator[Tally]:
        source = self.job.source
        tally = Tally(self.job.slug, source.vendor)
        found: dict[str, Link] = {}
        for urls, find in (
            (source.feeds, self._from_feed),
            (source.sitemaps, self._from_sitemap),
            (source.listings, self._from_listing),
        ):
            for url in urls:
                with costs_only(tally, url):
                    for link in await find(tally, url):
                        found.setdefault(link.url, link)
        if source.fetch_pages:
            await self._fetch_pages(tally, list(found.values()))
        yield tally

    async def _from_feed(self, tally: Tally, url: str) -> list[Link]:
        copy = await self.fetch(tally, url, "feed", links.feed_links)
        entries = self._matching(links.feed_links(copy.content, copy.url))
        own = [link for link in entries if self.fetcher.is_own(link.url)]
        if self.job.source.fetch_pages and (elsewhere := len(entries) - len(own)):
            tally.notes.append(
                f"Feed entries kept without their page, which is on another host: {elsewhere}."
            )
        return own

    async def _from_listing(self, tally: Tally, url: str) -> list[Link]:
        copy = await self.fetch(tally, url, "listing", links.listing_links)
        return self._matching(self._own(links.listing_links(copy.content, copy.url)))

    async def _from_sitemap(self, tally: Tally, url: str) -> list[Link]:
        pages, nested = await self._read_sitemap(tally, url)
        seen = {url}
        while waiting := [link.url for link in self._own(nested) if link.url not in seen]:
            if len(seen) > _MAX_SITEMAPS:
                tally.notes.append(f"Only the newest {_MAX_SITEMAPS} sitemaps under {url} were read.")
                break
            seen.add(waiting[0])
            with costs_only(tally, waiting[0]):
                sitemap = await self._read_sitemap(tally, waiting[0])
                pages += sitemap.pages
                nested += sitemap.sitemaps
        return self._matching(self._own(sorted(pages, key=lambda link: link.updated, reverse=True)))

    async def _read_sitemap(self, tally: Tally, url: str) -> links.Sitemap:
        copy = await self.fetch(tally, url, "listing", links.sitemap_links)
        return links.sitemap_links(copy.content, copy.url)

    def _own(self, found: list[Link]) -> list[Link]:
        starts = {url.rstrip("/") for url in self.job.source.addresses}
        return [
            link for link in found if self.fetcher.is_own(link.url) and link.url.rstrip("/") not in starts
        ]

    def _matching(self, found: list[Link]) -> list[Link]:
        pattern = self.job.source.link_pattern or ""
        if matching := [link for link in found if re.search(pattern, link.url)]:
            return matching
        raise Barren(f"yields nothing: no link matches the pattern {pattern}")

    async def _fetch_pages(self, tally: Tally, found: list[Link]) -> None:
        found = [link for link in found if link.url not in self.job.source.addresses]
        archived = {link for link in found if self.stored(link.url)}
        gaps = [link for link in found if link not in archived]
        doubtful = [link for link in found if link in archived and self._may_have_changed(link)]
        limit = self.job.source.max_pages
        chosen = [*gaps, *doubtful][:limit]
        tally.unchanged += len(archived - set(chosen))
        if len(gaps) > limit:
            tally.notes.append(
                f"Pages left for the next refresh by the limit of {limit}: {len(gaps) - limit}."
            )
        forbidden = [link for link in chosen if not await self._fetch_page(tally, link)]
        if forbidden and len(forbidden) == len(chosen) and not archived and not self.job.source.feeds:
            tally.fail(self.job.source.addresses[0], Barren("yields nothing: robots.txt forbids its pages"))
        elif forbidden:
            tally.notes.append(f"Pages not fetched because robots.txt forbids them: {len(forbidden)}.")

    async def _fetch_page(self, tally: Tally, link: Link) -> bool:
        """False if robots.txt forbids it, which is the site's right and no fault."""
        meta = {"title": link.title, "published_on": link.published_on, "updated": link.updated}
        with costs_only(tally, link.url):
            try:
                await self.fetch(tally, link.url, "article", bodies.prose, meta)
            except Forbidden:
                return False
        return True

    def _may_have_changed(self, link: Link) -> bool:
        """The site says so; or the page is recent, and a conditional request can ask at no cost."""
        first, last = self.versions[link.url][0], self.versions[link.url][-1]
        if link.updated and link.updated != last.meta.get("updated", link.updated):
            return True
        is_recent = datetime.now(UTC) - first.fetched_at < _CORRECTIONS_COME_WITHIN
        return is_recent and bool(conditions_for(last.meta))
