"""The SEC's rules of fair access, kept in files so that they hold across processes and runs."""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from spiders.faults import Blocked
from warehouse.home.folder import Home

BLOCK_SECONDS = 600
# Counted from the end of the last reply, so no delay on the way can bunch more than five into a second.
GAP_SECONDS = 0.205
_POLL_SECONDS = 0.05


class SecAccess:
    """Each moment is a file's time of last change, which no kill or full disk can leave half written."""

    def __init__(self, home: Home) -> None:
        lock = home.lock("sec")
        self._lock = FileLock(lock)
        self._last_reply = lock.with_name("sec-last-reply")
        self._last_block = lock.with_name("sec-last-block")

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until one request may be sent. Raises Blocked while a block lasts."""
        while wait := self._try_turn():
            await asyncio.sleep(wait)
        try:
            if _seconds_left(self._last_block, BLOCK_SECONDS):
                raise self._blocked()
            try:
                yield
            finally:
                _mark(self._last_reply)
        finally:
            self._lock.release()

    def note_block(self) -> Blocked:
        _mark(self._last_block)
        return self._blocked()

    def _try_turn(self) -> float:
        """Zero with the lock held, or else how long to wait."""
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return _POLL_SECONDS
        if wait := _seconds_left(self._last_reply, GAP_SECONDS):
            self._lock.release()
        return wait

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
