"""A publisher or a newsroom: its feeds, sitemaps and listing pages, and the pages that they link to."""

import re
from datetime import UTC, datetime, timedelta

from scrapy.http import Response

from spiders import bodies, links
from spiders.archiving import conditions_for
from spiders.base import Output, Page, Recovery, Requests, SourceSpider, Wanted
from spiders.faults import Barren, Fault, Forbidden
from spiders.links import Link, Sitemap
from spiders.page_text import is_bot_wall

_MAX_SITEMAPS = 20
_CORRECTIONS_COME_WITHIN = timedelta(days=30)


class NewsSpider(SourceSpider):
    name = "news"

    def requests(self) -> Requests:
        source, tally = self.job.source, self.tally
        self._found: dict[str, Link] = {}
        for url in source.feeds:
            # A wire's other headlines are not this source's words, so its feed is only a list of links.
            wanted = Wanted(tally, url, "listing" if source.wire else "feed", links.feed_links)
            yield self.request(wanted, self.parse_feed)
        for url in source.sitemaps:
            yield from self._sitemaps(url)
        for url in source.listings:
            yield self.request(Wanted(tally, url, "listing", links.listing_links), self.parse_listing)
        if source.fetch_pages:
            yield from self._pages()

    def stored(self, url: str) -> bytes | None:
        """A wall that was once stored as the page is a gap too."""
        ours = super().stored(url)
        return None if ours and bodies.is_html(ours) and is_bot_wall(ours) else ours

    def parse_feed(self, response: Response) -> Output:
        yield Page(response)
        entries = self._matching(response.meta["wanted"].url, links.feed_links(response.body, response.url))
        own = [link for link in entries if self.is_own(link.url)]
        if self.job.source.fetch_pages and (elsewhere := len(entries) - len(own)):
            self.tally.notes.append(
                f"Feed entries kept without their page, which is on another host: {elsewhere}."
            )
        self._keep(own)

    def parse_listing(self, response: Response) -> Output:
        yield Page(response)
        own = self._own(links.listing_links(response.body, response.url))
        self._keep(self._matching(response.meta["wanted"].url, own))

    def parse_sitemap(self, response: Response, read: list[Sitemap]) -> Output:
        yield Page(response)
        read.append(links.sitemap_links(response.body, response.url))

    def _sitemaps(self, top: str) -> Requests:
        read: list[Sitemap] = []
        seen: set[str] = set()
        waiting = [top]
        while waiting and len(seen) <= _MAX_SITEMAPS:
            seen.add(waiting[0])
            wanted = Wanted(self.tally, waiting[0], "listing", links.sitemap_links)
            yield self.request(wanted, self.parse_sitemap, read=read)
            waiting = [link.url for each in read for link in self._own(each.sitemaps) if link.url not in seen]
        if waiting:
            self.tally.notes.append(f"Only the newest {_MAX_SITEMAPS} sitemaps under {top} were read.")
        if read:
            pages = self._own([link for each in read for link in each.pages])
            self._keep(self._matching(top, sorted(pages, key=lambda link: link.updated, reverse=True)))

    def _own(self, found: list[Link]) -> list[Link]:
        starts = {url.rstrip("/") for url in self.job.source.addresses}
        return [link for link in found if self.is_own(link.url) and link.url.rstrip("/") not in starts]

    def _matching(self, url: str, found: list[Link]) -> list[Link]:
        pattern = self.job.source.link_pattern or ""
        matching = [link for link in found if re.search(pattern, link.url)]
        if not matching and not self.job.source.wire:
            self.tally.fail(url, Barren(f"yields nothing: no link matches the pattern {pattern}"))
        return matching

    def _keep(self, found: list[Link]) -> None:
        for link in found:
            self._found.setdefault(link.url, link)

    def _pages(self) -> Requests:
        tally = self.tally
        found = [link for link in self._found.values() if link.url not in self.job.source.addresses]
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
        forbidden: list[Fault] = []
        recover: Recovery = {Forbidden: forbidden.append}  # That is the site's right, and no fault.
        for link in chosen:
            meta = {"title": link.title, "published_on": link.published_on, "updated": link.updated}
            yield self.request(Wanted(tally, link.url, "article", bodies.prose, meta, recover=recover))
        if forbidden and len(forbidden) == len(chosen) and not archived and not self.job.source.feeds:
            tally.fail(self.job.source.addresses[0], Barren("yields nothing: robots.txt forbids its pages"))
        elif forbidden:
            tally.notes.append(f"Pages not fetched because robots.txt forbids them: {len(forbidden)}.")

    def _may_have_changed(self, link: Link) -> bool:
        """The site says so; or the page is recent, and a conditional request can ask at no cost."""
        first, last = self.versions[link.url][0], self.versions[link.url][-1]
        if link.updated and link.updated != last.meta.get("updated", link.updated):
            return True
        is_recent = datetime.now(UTC) - first.fetched_at < _CORRECTIONS_COME_WITHIN
        return is_recent and bool(conditions_for(last.meta))
