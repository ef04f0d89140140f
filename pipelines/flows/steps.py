"""What a refresh's tasks do, in plain functions that need no Prefect."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass

from filelock import FileLock, Timeout

from pipelines.brief import Brief
from pipelines.console import say
from pipelines.ingest.inbox import take_inbox
from spiders.job import Job
from spiders.launch import crawl
from warehouse.errors import EXIT_INCOMPLETE, FabricscopeError
from warehouse.home.files import TEMPORARY_SUFFIX
from warehouse.home.folder import Home
from warehouse.stores.crawl_log import attempt_log, log_refresh_start

Tell = Callable[[str], None]
# Older than this, a half-written file belongs to no running `ingest`.
_ABANDONED_AFTER_SECONDS = 3600


@dataclass(frozen=True)
class Outcome:
    """Of a refresh that published."""

    problems: tuple[str, ...]
    brief: str | None

    @property
    def exit_status(self) -> int:
        return EXIT_INCOMPLETE if self.problems else 0

    @property
    def headline(self) -> str:
        count = len(self.problems)
        if not count:
            return "Published, with every source complete."
        return f"Published, but incomplete: {count} {'problem' if count == 1 else 'problems'}."


@contextmanager
def refreshing(home: Home) -> Iterator[None]:
    """Around the steps of one refresh."""
    with only_refresh(home):
        _sweep(home)
        log_refresh_start(home)
        yield


def crawl_source(job: Job, tell: Tell = say) -> list[str]:
    """What could not be fetched. Each vendor's result is logged as it comes, and so survives a kill."""
    problems: list[str] = []
    tell(f"{job.slug}: crawling {job.source.name}")
    for attempt in crawl(job, lambda progress: tell(f"{job.slug}: {progress}")):
        attempt_log(job.home).append(attempt)
        subject = job.slug if attempt.vendor in (None, job.slug) else f"{job.slug} {attempt.vendor}"
        tell(f"{subject}: {attempt.state} ({attempt.summary})")
        problems += [f"{subject}: {problem}" for problem in attempt.problems]
    return problems


def read_inbox(home: Home, tell: Tell = say) -> list[str]:
    taken = take_inbox(home)
    for line in taken.lines:
        tell(f"inbox: {line}")
    return [f"inbox: refused {refusal}" for refusal in taken.refused]


def conclude(problems: list[str], write_brief: Callable[[], Brief], tell: Tell = say) -> Outcome:
    """The warehouse is published by now, so a brief that fails is only one more problem."""
    try:
        brief = write_brief()
        tell(f"Wrote the brief: {brief.markdown_path}")
        outcome = Outcome(tuple(problems), brief.markdown)
    except (FabricscopeError, OSError) as error:
        outcome = Outcome((*problems, f"The brief could not be written: {error}"), None)
    tell(outcome.headline)
    for problem in outcome.problems:
        tell(f"  {problem}")
    return outcome


def only_refresh(home: Home) -> AbstractContextManager[object]:
    """Held while a refresh runs. The system frees it if the process dies; its holder may take it again."""
    try:
        return FileLock(home.lock("refresh"), is_singleton=True).acquire(blocking=False)
    except Timeout:
        raise FabricscopeError("Another refresh is already running, so this one did not start.") from None


def _sweep(home: Home) -> None:
    """Remove what a killed crawl left half written."""
    for leftover in home.archive.glob(f"objects/*/.*{TEMPORARY_SUFFIX}"):
        with suppress(FileNotFoundError):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                leftover.unlink()
