"""The one place where a request leaves the machine, so that none can skip the mirror."""

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.http import Response

from spiders.base import spider_of


class Transport(HTTP11DownloadHandler):
    async def download_request(self, request: Request) -> Response:
        mirror = spider_of(self.crawler).job.settings.mirror
        url = f"{mirror.rstrip('/')}/{request.url.partition('://')[2]}" if mirror else request.url
        response = await super().download_request(request.replace(url=url))
        return response.replace(url=request.url)
