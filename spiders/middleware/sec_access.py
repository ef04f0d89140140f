"""The SEC's rules of fair access, kept in files so that they hold across processes and runs."""

import asyncio
import os
import time
from datetime import datetime
from pathlib import Path
from typing import Self

from filelock import FileLock
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from spiders.base import spider_of
from spiders.edgar import is_block, is_sec
from spiders.faults import Blocked
from warehouse.home.folder import Home

BLOCK_SECONDS = 600
# Counted from the end of the last reply, so no delay on the way can bunch more than five into a second.
GAP_SECONDS = 0.205


class SecAccess:
    """Each moment is a file's time of last change, which no kill or full disk can leave half written."""

    def __init__(self, home: Home) -> None:
        lock = home.lock("sec")
        self._lock = FileLock(lock, thread_local=False)
        self._last_reply = lock.with_name("sec-last-reply")
        self._last_block = lock.with_name("sec-last-block")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        access = cls(spider_of(crawler).job.home)
        crawler.signals.connect(access.end_turn, signals.request_left_downloader)
        return access

    async def process_request(self, request: Request) -> None:
        """Wait until one request may be sent. Raises Blocked while a block lasts."""
        if not is_sec(request.url):
            return
        await self._gap()  # First with the lock free, so that another process gets its turn.
        await asyncio.to_thread(self._lock.acquire)
        await self._gap()
        if _seconds_left(self._last_block, BLOCK_SECONDS):
            self._lock.release()
            raise self._blocked()
        _mark(self._last_reply)  # If the pace cannot be recorded, nothing is sent.

    def end_turn(self) -> None:
        if self._lock.is_locked:
            _mark(self._last_reply)
            self._lock.release(force=True)

    def process_exception(self, request: Request, exception: Exception) -> None:
        self.end_turn()  # The request may have failed before it reached the downloader.

    def process_response(self, request: Request, response: Response) -> Response:
        if is_sec(request.url) and is_block(response.status, response.body):
            _mark(self._last_block)
            raise self._blocked()
        return response

    async def _gap(self) -> None:
        await asyncio.sleep(_seconds_left(self._last_reply, GAP_SECONDS))

    def _blocked(self) -> Blocked:
        until = datetime.fromtimestamp(self._last_block.stat().st_mtime + BLOCK_SECONDS).astimezone()
        return Blocked(
            f"The SEC has blocked requests from here. None is sent before {until:%Y-%m-%d %H:%M:%S %Z}, "
            "as each would prolong the block. If it comes back, check the contact setting."
        )


def _mark(path: Path) -> None:
    path.touch()
    now = time.time()
    os.utime(path, (now, now))


def _seconds_left(mark: Path, period: float) -> float:
    if not mark.exists():
        return 0
    if mark.stat().st_mtime > time.time() + 1:
        _mark(mark)  # The clock was set back.
    return max(0, mark.stat().st_mtime + period - time.time())
