"""The one place where a request leaves the machine, so that none can skip the mirror.

Scrapy's default handler cannot use the certificates of Windows or macOS, nor reach a proxy over TLS.
"""

import asyncio

import httpx
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from spiders.base import spider_of
from spiders.faults import CUT_OFF, Fault, Halted, Transient, network_fault, too_large
from spiders.network import proxy_for, tls_context
from warehouse.errors import InputError
from warehouse.home.settings import Settings


class Transport(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pools: dict[httpx.URL | None, httpx.AsyncHTTPTransport] = {}

    @property
    def _settings(self) -> Settings:
        return spider_of(self.crawler).job.settings

    async def download_request(self, request: Request) -> Response:
        mirror, seconds = self._settings.mirror, self._settings.request_timeout_seconds
        url = f"{mirror.rstrip('/')}/{request.url.partition('://')[2]}" if mirror else request.url
        proxy = None
        try:
            proxy = self.proxy(url)
            headers = [(name, value) for name, values in request.headers.items() for value in values]
            pool, asked = self._pool(proxy), httpx.Request("GET", url, headers=headers)
            async with asyncio.timeout(seconds):
                return await self._read(request, await pool.handle_async_request(asked))
        except TimeoutError as error:
            raise Transient(f"timed out after {seconds:g} s") from error
        except InputError as error:
            raise Halted(str(error)) from error
        except (httpx.InvalidURL, ValueError) as error:
            raise Fault(f"not a usable address: {error}") from error
        except (httpx.TransportError, OSError) as error:
            raise network_fault(error, proxy) from error

    def proxy(self, url: str) -> httpx.Proxy | None:
        return None if self._settings.mirror else proxy_for(url)

    def _pool(self, proxy: httpx.Proxy | None) -> httpx.AsyncHTTPTransport:
        key = proxy.url if proxy else None
        if key not in self._pools:
            self._pools[key] = httpx.AsyncHTTPTransport(verify=tls_context(), proxy=proxy)
        return self._pools[key]

    async def _read(self, request: Request, reply: httpx.Response) -> Response:
        body, limit = bytearray(), self._settings.max_download_bytes
        try:
            async for chunk in reply.aiter_raw():
                body += chunk
                if len(body) > limit:
                    raise too_large(limit)
        except httpx.TransportError as error:
            raise Transient(CUT_OFF) from error
        finally:
            await reply.aclose()
        has_length = "Content-Length" in reply.headers or "Transfer-Encoding" in reply.headers
        return Response(
            request.url,
            status=reply.status_code,
            headers=Headers(reply.headers.raw),
            body=bytes(body),
            flags=[] if has_length else ["partial"],
        )

    async def close(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()
