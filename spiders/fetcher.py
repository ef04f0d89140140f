"""Fetch one address: follow redirects on the source's own sites, judge the reply, retry where it helps."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from spiders import bodies, edgar
from spiders.addresses import redirect_target, site_of
from spiders.faults import NETWORK_ERRORS, Fault, Halted, Missing, Transient, network_fault
from spiders.job import Job
from spiders.sec_access import SecAccess
from warehouse.figures.wording import web_link

TRIES = 3
_MAX_REDIRECTS = 10
# After so many addresses in a row have failed every try, the site is down, and each gets one try.
_FAILURES_OF_A_SITE_THAT_IS_DOWN = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_VALIDATORS = {"etag": ("ETag", "If-None-Match"), "last_modified": ("Last-Modified", "If-Modified-Since")}


class Reply(NamedTuple):
    url: str
    """Where the redirects ended."""
    content: bytes | None
    """None if the site says that our copy is current."""
    meta: dict[str, str]


def conditions_for(meta: Mapping[str, str]) -> dict[str, str]:
    """The headers that ask for a stored document only if it has changed."""
    return {header: meta[key] for key, (_, header) in _VALIDATORS.items() if key in meta}


class Fetcher:
    """Spiders await each request before they make the next, so none is in flight when a block arrives."""

    def __init__(self, crawler: Crawler, job: Job, addresses: Iterable[str]) -> None:
        self.sec = SecAccess(job.home)
        self._crawler, self._settings = crawler, job.settings
        self._sites = {site_of(url) for url in addresses}
        self._minutes = job.source.max_minutes
        self._deadline = time.monotonic() + self._minutes * 60
        self._not_before: dict[str, float] = {}
        self._closed: dict[str, Halted] = {}
        self._failures_in_a_row: Counter[str] = Counter()

    def is_own(self, url: str) -> bool:
        return bool(web_link(url)) and site_of(url) in self._sites

    async def fetch(
        self,
        url: str,
        check: Callable[[bytes], object],
        conditions: Mapping[str, str] | None = None,
        *,
        obey_robots: bool = True,
    ) -> Reply:
        """Raises a Fault unless a whole body came, which `check` let pass."""
        site = site_of(url)
        tries = 1 if self._failures_in_a_row[site] >= _FAILURES_OF_A_SITE_THAT_IS_DOWN else TRIES
        tried = 0
        while True:
            tried += 1
            try:
                reply = await self._follow(url, conditions or {}, obey_robots)
                if reply.content is not None:
                    check(reply.content)
            except Transient as fault:
                if tried == tries:
                    self._failures_in_a_row[site] += 1
                    raise Transient(f"{fault} (tried {tried} times)" if tried > 1 else str(fault)) from fault
                self._hold_off(site, self._settings.retry_pause_seconds * 2 ** (tried - 1))
            else:
                self._failures_in_a_row[site] = 0
                return reply

    async def robots_file(self, url: str) -> bytes:
        reply = await self.fetch(url, lambda _: None, obey_robots=False)
        return reply.content or b""

    async def _follow(self, url: str, conditions: Mapping[str, str], obey_robots: bool) -> Reply:
        visited = [url]
        while True:
            response = await self._send(url, conditions, obey_robots)
            location = _header(response, "Location")
            if response.status not in _REDIRECTS or not location:
                return self._judge(response, bool(conditions))
            try:
                url = redirect_target(url, location, self._settings.mirror, self._sites)
            except ValueError as error:
                raise Fault(f"redirects to a malformed address, {location[:100]!r}") from error
            if not self.is_own(url):
                raise Fault(f"redirects to another host, {url[:200]}, which was not followed")
            if url in visited or len(visited) > _MAX_REDIRECTS:
                raise Fault("a redirect loop")
            visited.append(url)

    async def _send(self, url: str, conditions: Mapping[str, str], obey_robots: bool) -> Response:
        site = site_of(url)
        if site in self._closed:
            raise self._closed[site]
        start = max(time.monotonic(), self._not_before.get(site, 0))
        if start > self._deadline:
            raise Halted(f"The time limit of {self._minutes:g} minutes ran out; the next refresh goes on.")
        await asyncio.sleep(start - time.monotonic())
        try:
            request = Request(url, headers=dict(conditions), meta={"dont_obey_robotstxt": not obey_robots})
            return await self._crawler.engine.download_async(request)
        except NETWORK_ERRORS as error:
            raise network_fault(error, self._settings) from error
        except ValueError as error:
            raise Fault(f"not a usable address: {error}") from error

    def _judge(self, response: Response, conditional: bool) -> Reply:
        status, at_sec = response.status, edgar.is_sec(response.url)
        if status == 304 and conditional:
            return Reply(response.url, None, {})
        if at_sec and status == 429:
            raise self.sec.note_block()
        content = bodies.decoded(response.body, _header(response, "Content-Encoding"), self._settings)
        if at_sec and edgar.is_block(status, content):
            raise self.sec.note_block()
        if status != 200:
            raise self._refusal(response, at_sec)
        if "partial" in response.flags:
            bodies.require_closed_markup(content)
        meta = {key: _header(response, header) for key, (header, _) in _VALIDATORS.items()}
        return Reply(response.url, content, {key: value for key, value in meta.items() if value})

    def _refusal(self, response: Response, at_sec: bool) -> Fault:
        status, site = response.status, site_of(response.url)
        reason = f"HTTP {status} {responses.get(status, '')}".strip()
        if status in (404, 410) or (at_sec and status == 403):
            return Missing(reason if status != 403 else "HTTP 403, the SEC's reply for a missing file")
        if status < 500 and status not in (408, 429):
            return Fault(reason)
        wait = retry_after(_header(response, "Retry-After"))
        if wait > self._settings.max_retry_after_seconds:
            self._closed[site] = Halted(
                f"{response.url}: {reason} with Retry-After {wait:.0f} s, "
                "so this site is left alone until the next refresh"
            )
            return self._closed[site]
        self._hold_off(site, wait)
        return Transient(reason)

    def _hold_off(self, site: str, seconds: float) -> None:
        self._not_before[site] = max(self._not_before.get(site, 0), time.monotonic() + seconds)


def retry_after(header: str) -> float:
    """Seconds to wait, from a count or a date. Zero if the header is absent or makes no sense."""
    if header.isdecimal():
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return 0
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


def _header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace").strip()
