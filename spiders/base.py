"""What every spider shares: fetch an address, keep it if it is news, and count the outcome."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from scrapy import Spider

from spiders.faults import Fault
from spiders.fetcher import Fetcher, conditions_for
from spiders.job import Job, Report
from spiders.tally import Tally
from warehouse.stores.archive import MANUAL_SOURCE, Archive, Document, DocumentKind, UnreadableDocumentError

Check = Callable[[bytes], object]


class Copy(NamedTuple):
    url: str
    content: bytes


class SourceSpider(Spider, ABC):
    conditional = True
    """Whether to trust the site's word that an address has not changed."""

    def __init__(self, job: Job, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.job = job
        self.archive = Archive(job.home)
        self.versions: dict[str, list[Document]] = defaultdict(list)
        for document in self.archive.documents():
            if document.url and document.source != MANUAL_SOURCE:
                self.versions[document.url].append(document)

    @abstractmethod
    def crawl(self) -> AsyncIterator[Tally]:
        """A tally for each of the job's vendors, as it is finished."""

    def own_addresses(self) -> list[str]:
        """An address on each site that may be asked."""
        return [*self.job.source.addresses, *(f"https://{host}/" for host in self.job.source.hosts)]

    @cached_property
    def fetcher(self) -> Fetcher:
        return Fetcher(self.crawler, self.job, self.own_addresses())

    async def start(self) -> AsyncIterator[Any]:
        try:
            async for tally in self.crawl():
                self.report(Report(attempt=tally.attempt()))
        except OSError as error:
            self.report(Report(disk_error=error.strerror or str(error)))
        return
        yield  # Scrapy wants a generator, though each request is awaited and none is left to schedule.

    def report(self, report: Report) -> None:
        print(report.model_dump_json(exclude_defaults=True), flush=True)

    def read(self, document: Document) -> bytes | None:
        try:
            return self.archive.read(document)
        except UnreadableDocumentError:
            return None

    def stored(self, url: str) -> bytes | None:
        """Our latest copy. One that is damaged or missing is a gap, like one never fetched."""
        return self.read(self.versions[url][-1]) if self.versions[url] else None

    async def fetch(
        self, tally: Tally, url: str, kind: DocumentKind, check: Check, meta: Mapping[str, str] | None = None
    ) -> Copy:
        """Ask the site, and store the reply if it differs from our copy. Raises a Fault."""
        ours = self.stored(url)
        conditions = conditions_for(self.versions[url][-1].meta) if ours and self.conditional else {}
        reply = await self.fetcher.fetch(url, check, conditions)
        content = reply.content or ours or b""
        if content == ours:
            tally.unchanged += 1
            return Copy(reply.url, content)
        details = {key: value for key, value in (meta or {}).items() if value}
        document = self.archive.store(
            content,
            kind=kind,
            source=self.job.slug,
            vendor=tally.vendor,
            url=url,
            meta=details | (reply.meta if self.conditional else {}),
        )
        self.versions[url].append(document)
        tally.new += 1
        return Copy(reply.url, content)

    async def fetch_once(
        self, tally: Tally, url: str, kind: DocumentKind, check: Check, meta: Mapping[str, str] | None = None
    ) -> bytes:
        """For an address whose content never changes: no request is sent if we hold it."""
        if ours := self.stored(url):
            tally.unchanged += 1
            return ours
        return (await self.fetch(tally, url, kind, check, meta)).content


@contextmanager
def costs_only(tally: Tally, url: str) -> Iterator[None]:
    """A fault inside is counted against this address, and the crawl goes on."""
    try:
        yield
    except Fault as fault:
        tally.fail(url, fault)
