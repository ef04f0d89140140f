"""robots.txt, fetched like any page. Scrapy alone takes a server's error page as leave to crawl."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.robotstxt import ProtegoRobotParser, RobotParser
from scrapy.utils.httpobj import urlparse_cached

from spiders.base import spider_of
from spiders.faults import Fault, Forbidden, Halted, Transient

ROBOT_NAME = "Fabricscope"


class Robots(RobotsTxtMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._rules: dict[str, RobotParser | Halted] = {}

    async def robot_parser(self, request: Request) -> RobotParser:
        address = urlparse_cached(request)
        url = f"{address.scheme}://{address.netloc}/robots.txt"
        if url not in self._rules:
            self._rules[url] = await self._read(url)
        rules = self._rules[url]
        if isinstance(rules, Halted):
            raise rules
        slot = self.crawler.engine.downloader.slots.get(address.hostname or "")
        if slot and (delay := rules.crawl_delay(ROBOT_NAME)):
            longest = spider_of(self.crawler).job.settings.max_retry_after_seconds
            slot.delay = max(slot.delay, min(delay, longest))
        return rules

    def process_request_2(self, rp: RobotParser | None, request: Request) -> None:
        if rp and not rp.allowed(request.url, ROBOT_NAME):
            raise Forbidden("forbidden by robots.txt")

    async def _read(self, url: str) -> RobotParser | Halted:
        """As RFC 9309 has it: a site without the file is open, and one that fails to serve it is closed."""
        request = Request(url, meta={"dont_obey_robotstxt": True})
        try:
            content = (await self.crawler.engine.download_async(request)).body
        except Halted as halt:
            return halt
        except Transient as fault:
            return Halted(f"{url}: {fault}, so nothing else was asked of this host")
        except Fault:
            content = b""
        return ProtegoRobotParser(content, self.crawler.spider)
