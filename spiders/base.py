"""What every spider shares: its requests, its item, and the count of how each address fared."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from spiders.addresses import site_of
from spiders.faults import Fault
from spiders.job import Job, Report
from spiders.tally import Tally
from warehouse.figures.wording import web_link
from warehouse.stores.archive import MANUAL_SOURCE, Archive, Document, DocumentKind, UnreadableDocumentError

Requests = Iterator[Request | None]
Recovery = Mapping[type[Fault], Callable[[Fault], Request | None]]


@dataclass(frozen=True)
class Wanted:
    """An address to be archived. Its request carries this through redirects and retries."""

    tally: Tally
    url: str
    kind: DocumentKind
    check: Callable[[bytes], object]
    """Raises a Fault for a body that must not be stored."""
    meta: Mapping[str, str] | None = None
    never_changes: bool = False
    """No request is sent for it if we hold a sound copy."""
    recover: Recovery | None = None
    """What to do about a kind of fault, in place of counting it."""


@dataclass(frozen=True)
class Page:
    """The item: a whole reply that passed its check."""

    response: Response


Output = Iterator[Page | Request | None]


class SourceSpider(Spider, ABC):
    conditional = True
    """Whether to trust the site's word that an address has not changed."""

    def __init__(self, job: Job, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.job, self.archive, self._crashed = job, Archive(job.home), False
        self.sites = {site_of(url) for url in self.own_addresses()}
        self.tallies = {vendor: Tally(job.slug, vendor) for vendor in job.vendors}
        self.versions: dict[str, list[Document]] = defaultdict(list)
        for document in self.archive.documents():
            if document.url and document.source != MANUAL_SOURCE:
                self.versions[document.url].append(document)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        for signal in (signals.spider_error, signals.item_error):
            crawler.signals.connect(spider.crash, signal)
        return spider

    @abstractmethod
    def requests(self) -> Requests:
        """The start requests. Each is done with, and all that it led to, before the next is drawn."""

    async def start(self) -> AsyncIterator[Request]:
        for request in islice(filter(None, self.requests()), 1 if self.job.probe else None):
            yield request
            await self.crawler.signals.wait_for(signals.scheduler_empty)
            if self._crashed:
                return
        for vendor in list(self.tallies):
            self.finish(vendor)

    def request(
        self, wanted: Wanted, callback: Callable[..., Output] | None = None, **cb_kwargs: Any
    ) -> Request | None:
        """None for an address that cannot be asked for, which is counted as a fault."""
        try:
            return Request(
                wanted.url, callback, errback=self.failed, meta={"wanted": wanted}, cb_kwargs=cb_kwargs
            )
        except ValueError as error:
            wanted.tally.fail(wanted.url, Fault(f"not a usable address: {error}"))
            return None

    def parse(self, response: Response, **_: Any) -> Output:
        yield Page(response)

    def failed(self, failure: Failure) -> Request | None:
        """A fault costs only its own address."""
        fault, wanted = failure.value, failure.request.meta["wanted"]  # type: ignore[attr-defined]
        if not isinstance(fault, Fault):
            self.crash(failure)
            failure.raiseException()
        recover: Recovery = wanted.recover or {}
        if type(fault) in recover:
            return recover[type(fault)](fault)
        wanted.tally.fail(wanted.url, fault)
        return None

    def crash(self, failure: Failure) -> None:
        """Scrapy would log the error and go on, and the source would pass for complete."""
        self._crashed = True
        if isinstance(error := failure.value, OSError):
            self.report(Report(disk_error=error.strerror or str(error)))

    def finish(self, vendor: str | None) -> None:
        self.report(Report(attempt=self.tallies.pop(vendor).attempt()))

    def report(self, report: Report) -> None:
        print(report.model_dump_json(exclude_defaults=True), flush=True)

    @property
    def tally(self) -> Tally:
        """Of a source that covers one vendor, or none."""
        return self.tallies[self.job.vendors[0]]

    def own_addresses(self) -> list[str]:
        """An address on each site that may be asked."""
        return [*self.job.source.addresses, *(f"https://{host}/" for host in self.job.source.hosts)]

    def is_own(self, url: str) -> bool:
        return bool(web_link(url)) and site_of(url) in self.sites

    def read(self, document: Document) -> bytes | None:
        try:
            return self.archive.read(document)
        except UnreadableDocumentError:
            return None

    def stored(self, url: str) -> bytes | None:
        """Our latest copy. One that is damaged or missing is a gap, like one never fetched."""
        return self.read(self.versions[url][-1]) if self.versions[url] else None


def spider_of(crawler: Crawler) -> SourceSpider:
    assert isinstance(crawler.spider, SourceSpider)
    return crawler.spider


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace").strip()
