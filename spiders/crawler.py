"""Scrapy's settings, the same for every source, and the run of one spider."""

import unicodedata
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess

from spiders.base import SourceSpider
from spiders.job import Job
from spiders.news import NewsSpider
from spiders.robots import ROBOT_NAME, Robots
from spiders.sec import SecSpider, TickerSpider
from spiders.top500 import Top500Spider
from spiders.transport import Transport
from warehouse.home.settings import Settings

SPIDERS: dict[str, type[SourceSpider]] = {
    spider.name: spider for spider in (NewsSpider, SecSpider, TickerSpider, Top500Spider)
}


def scrapy_settings(settings: Settings) -> dict[str, Any]:
    return {
        "USER_AGENT": _user_agent(settings.contact or ""),
        "DEFAULT_REQUEST_HEADERS": {"Accept": "*/*", "Accept-Encoding": "gzip, deflate"},
        "ROBOTSTXT_OBEY": True,
        "DOWNLOAD_DELAY": settings.request_delay_seconds,
        "DOWNLOAD_DELAY_JITTER": 0,
        "DOWNLOAD_TIMEOUT": settings.request_timeout_seconds,
        "DOWNLOAD_MAXSIZE": settings.max_download_bytes,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_HANDLERS": {"http": Transport, "https": Transport}
        | dict.fromkeys(("data", "file", "ftp", "s3")),
        "DOWNLOADER_MIDDLEWARES": {
            "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
            Robots: 100,
        },
        # A proxy is chosen by the real address, which says nothing about the way to a mirror.
        "HTTPPROXY_ENABLED": not settings.mirror,
        # The fetcher does these. Scrapy's own retry at once, and take a cut-off gzip body as whole.
        "RETRY_ENABLED": False,
        "REDIRECT_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        "COMPRESSION_ENABLED": False,
        # Cookies download a list of suffixes, and the two consoles open ports that run Python.
        "COOKIES_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "LOG_LEVEL": "ERROR",
    }


def _user_agent(contact: str) -> str:
    plain = unicodedata.normalize("NFKD", contact).encode("ascii", "ignore").decode()
    return " ".join([ROBOT_NAME, *plain.split()])


def run(job: Job) -> None:
    process = AsyncCrawlerProcess(scrapy_settings(job.settings))
    process.crawl(SPIDERS[job.spider or job.source.kind], job=job)
    process.start(install_signal_handlers=False)
