"""Scrapy's settings, the same for every source, and the run of one spider."""

import unicodedata
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess

from spiders.archiving import ArchivedCopies, ArchivePipeline
from spiders.base import SourceSpider
from spiders.files import MonthlyRevenueSpider, RatesSpider
from spiders.job import Job
from spiders.middleware.compression import Compression
from spiders.middleware.redirects import Redirects
from spiders.middleware.retries import Retries
from spiders.middleware.robots import ROBOT_NAME, Robots
from spiders.middleware.sec_access import SecAccess
from spiders.news import NewsSpider
from spiders.sec import SecSpider, TickerSpider
from spiders.top500 import Top500Spider
from spiders.transport import Transport
from warehouse.home.settings import Settings

SPIDERS: dict[str, type[SourceSpider]] = {
    spider.name: spider
    for spider in (MonthlyRevenueSpider, NewsSpider, RatesSpider, SecSpider, TickerSpider, Top500Spider)
}


def scrapy_settings(settings: Settings) -> dict[str, Any]:
    return {
        "USER_AGENT": _user_agent(settings.contact or ""),
        "DEFAULT_REQUEST_HEADERS": {"Accept": "*/*", "Accept-Encoding": "gzip, deflate"},
        "ROBOTSTXT_OBEY": True,
        "DOWNLOAD_DELAY": settings.request_delay_seconds,
        "DOWNLOAD_DELAY_JITTER": 0,
        "DOWNLOAD_MAXSIZE": settings.max_download_bytes,
        "DOWNLOAD_HANDLERS": {"http": Transport, "https": Transport}
        | dict.fromkeys(("data", "file", "ftp", "s3")),
        # A request goes down this list, and its reply comes back up.
        "DOWNLOADER_MIDDLEWARES": {
            ArchivedCopies: 10,
            Robots: 100,
            Retries: 550,
            SecAccess: 570,
            Compression: 590,
            Redirects: 600,
        }
        | {ours.__base__: None for ours in (Robots, Retries, Compression, Redirects)},
        "ITEM_PIPELINES": {ArchivePipeline: 100},
        # One request at a time, in order, and none while a reply is being handled: so none is in flight
        # when a block arrives, and an empty scheduler means that everything so far is done.
        "CONCURRENT_REQUESTS": 1,
        "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 0,
        "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
        "RETRY_PRIORITY_ADJUST": 1,
        "RETRY_HTTP_CODES": [408, 429, *range(500, 1000)],
        "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",
        "METAREFRESH_ENABLED": False,
        "REFERER_ENABLED": False,
        # These two would drop a request without a word.
        "DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter",
        "URLLENGTH_LIMIT": 0,
        "HTTPPROXY_ENABLED": False,  # `Transport` chooses the proxy.
        # Cookies download a list of suffixes, and the two consoles open ports that run Python.
        "COOKIES_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "LOG_LEVEL": "ERROR",
    }


def _user_agent(contact: str) -> str:
    plain = unicodedata.normalize("NFKD", contact).encode("ascii", "ignore").decode()
    return " ".join([ROBOT_NAME, *plain.split()])


def run(orders: str) -> None:
    job = Job.model_validate_json(orders)
    settings = scrapy_settings(job.settings)
    if job.probe:
        del settings["DOWNLOADER_MIDDLEWARES"][ArchivedCopies]
        settings |= {"ITEM_PIPELINES": {}, "RETRY_TIMES": 0}
    process = AsyncCrawlerProcess(settings)
    process.crawl(SPIDERS[job.spider or job.source.kind], job=job)
    process.start(install_signal_handlers=False)
