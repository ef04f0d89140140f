"""Run a crawl as a child process, since Scrapy runs only once in each. This side never imports Scrapy."""

import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import IO

from spiders.children import Child, child_process
from spiders.job import Job, Report, require_crawl_settings
from warehouse.errors import FabricscopeError
from warehouse.stores.crawl_log import Attempt

# A spider minds its own time limit; this much later it is taken to have hung.
_OVERRUN_SECONDS = 120
_running: set[Child] = set()


def crawl(job: Job, progress: Callable[[str], None] | None = None) -> Iterator[Attempt]:
    """One attempt for each of the job's vendors, as it ends, even if the spider crashes."""
    require_crawl_settings(job.home, job.settings)
    waiting = list(job.vendors)
    with tempfile.TemporaryFile() as errors:
        for report in _reports(job, errors):
            if report.disk_error:
                raise FabricscopeError(f"The archive could not be written: {report.disk_error}")
            if report.progress and progress:
                progress(report.progress)
            if report.attempt:
                waiting.remove(report.attempt.vendor)
                yield report.attempt
        errors.seek(0)
        last_words = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
    for vendor in waiting:
        problem = f"the crawl stopped early: {last_words or 'it was interrupted'}"
        yield Attempt(
            source=job.slug, vendor=vendor, at=datetime.now(UTC), state="failed", problems=(problem,)
        )


def stop_crawls() -> None:
    """End the crawls that other threads of this process are waiting for."""
    for child in list(_running):
        child.kill()


def _reports(job: Job, errors: IO[bytes]) -> Iterator[Report]:
    with child_process("spiders", job.model_dump_json(), stdout=subprocess.PIPE, stderr=errors) as child:
        limit = job.source.max_minutes * 60 + job.settings.request_timeout_seconds + _OVERRUN_SECONDS
        timer = threading.Timer(limit, child.kill)
        timer.daemon = True
        timer.start()
        _running.add(child)
        try:
            for line in child.stdout or ():
                if line.endswith(b"\n"):
                    yield Report.model_validate_json(line)
        finally:
            timer.cancel()
            _running.discard(child)
