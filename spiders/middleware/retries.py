"""Scrapy's retries, with pauses, `Retry-After`, a time limit, and a check of the body."""

import asyncio
import time
from collections import Counter
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.retry import RetryMiddleware
from scrapy.http import Response
from scrapy.settings import BaseSettings

from spiders import bodies, edgar
from spiders.addresses import site_of
from spiders.base import header, spider_of
from spiders.faults import Fault, Halted, Missing, Refused, Transient, proxy_refusal

# After so many addresses in a row have failed every try, the site is down, and each gets one try.
_FAILURES_OF_A_SITE_THAT_IS_DOWN = 5


class Retries(RetryMiddleware):
    """Lets only a sound reply through. For any other the request's errback gets a Fault."""

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._began = time.monotonic()
        self._not_before: dict[str, float] = {}
        self._closed: dict[str, Halted] = {}
        self._failures_in_a_row: Counter[str] = Counter()

    async def process_request(self, request: Request) -> None:
        site, minutes = site_of(request.url), spider_of(self.crawler).job.source.max_minutes
        if site in self._closed:
            raise self._closed[site]
        start = max(time.monotonic(), self._not_before.get(site, 0))
        if start > self._began + minutes * 60:
            raise Halted(f"The time limit of {minutes:g} minutes ran out; the next refresh goes on.")
        await asyncio.sleep(start - time.monotonic())

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        if "cached" in response.flags:
            return response
        try:
            if response.status == 200:
                _require_sound(request, response)
            elif response.status != 304 or "our_copy" not in request.meta:
                raise self._refusal(response)
        except Transient as fault:
            return self._again(request, fault)
        except Refused as refusal:
            self._closed[site_of(request.url)] = refusal
            raise
        self._failures_in_a_row[site_of(request.url)] = 0
        return response

    def process_exception(
        self, request: Request, exception: Exception, spider: Spider | None = None
    ) -> Request | None:
        if isinstance(exception, Transient):
            return self._again(request, exception)
        if isinstance(exception, Refused):  # A wrong password, sent again and again, locks the account.
            self._closed[site_of(request.url)] = exception
        return None

    def _again(self, request: Request, fault: Transient) -> Request:
        site, tried = site_of(request.url), request.meta.get("retry_times", 0) + 1
        is_down = self._failures_in_a_row[site] >= _FAILURES_OF_A_SITE_THAT_IS_DOWN
        if not is_down and (retry := self._retry(request, fault)):
            self._hold_off(site, spider_of(self.crawler).job.settings.retry_pause_seconds * 2 ** (tried - 1))
            return retry
        self._failures_in_a_row[site] += 1
        raise Transient(f"{fault} (tried {tried} times)" if tried > 1 else str(fault)) from fault

    def _refusal(self, response: Response) -> Fault:
        status, site = response.status, site_of(response.url)
        reason = f"HTTP {status} {responses.get(status, '')}".strip()
        if status in (404, 410):
            return Missing(reason)
        if status == 407:
            return proxy_refusal(str(status))
        if status == 403 and edgar.is_sec(response.url):
            return _forbidden_at_the_sec(response)
        if status not in self.retry_http_codes:
            return Fault(reason)
        wait = retry_after(header(response, "Retry-After"))
        if wait > spider_of(self.crawler).job.settings.max_retry_after_seconds:
            self._closed[site] = Halted(
                f"{response.url}: {reason} with Retry-After {wait:.0f} s, "
                "so this site is left alone until the next refresh"
            )
            return self._closed[site]
        self._hold_off(site, wait)
        return Transient(reason)

    def _hold_off(self, site: str, seconds: float) -> None:
        self._not_before[site] = max(self._not_before.get(site, 0), time.monotonic() + seconds)


def _forbidden_at_the_sec(response: Response) -> Fault:
    """Its block has been ruled out by now."""
    if edgar.is_missing_file(response.body):
        return Missing("HTTP 403, the SEC's reply for a missing file")
    title = bodies.title_of(response.body)
    page = f'a page that is not the SEC\'s, "{title}"' if title else "a reply that is not the SEC's"
    return Refused(
        f"{site_of(response.url)}: HTTP 403 with {page}. A web filter may be in the way: "
        f"ask for {' and '.join(edgar.HOSTS)} to be allowed."
    )


def _require_sound(request: Request, response: Response) -> None:
    if "dataloss" in response.flags:
        raise Transient("the compressed body is cut off or damaged")
    if "partial" in response.flags:
        bodies.require_closed_markup(response.body)
    if wanted := request.meta.get("wanted"):
        wanted.check(response.body)


def retry_after(text: str) -> float:
    """Seconds to wait, from a count or a date. Zero if the header is absent or makes no sense."""
    if text.isdecimal():
        return float(text)
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return 0
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
