"""A refresh in plain functions: crawl, read the inbox, build, write the brief."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from filelock import FileLock, Timeout

from pipelines.brief import write_brief
from pipelines.console import say
from pipelines.ingest.inbox import take_inbox
from pipelines.load.rebuild import rebuild
from spiders.job import Job, how_to_set_contact
from spiders.launch import crawl
from warehouse.errors import EXIT_INCOMPLETE, FabricscopeError
from warehouse.home.files import TEMPORARY_SUFFIX
from warehouse.home.folder import Home
from warehouse.stores.crawl_log import Attempt, attempt_log, log_refresh_start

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


class Steps:
    """The steps of one refresh, in order. The Prefect flow overrides them to run each as a task."""

    def __init__(self, home: Home, tell: Tell = say) -> None:
        self.home, self.tell = home, tell

    def run(self, jobs: list[Job] | None) -> Outcome:
        """With no jobs, for want of a contact, everything but the crawl is done."""
        with only_refresh(self.home):
            _sweep(self.home)
            log_refresh_start(self.home)
            problems = [how_to_set_contact(self.home)] if jobs is None else self.crawl_all(jobs)
            problems += self.read_inbox()
            self.build()
            try:
                brief = self.write_brief()
            except (FabricscopeError, OSError) as error:
                brief = None
                problems.append(f"The brief could not be written: {error}")
        outcome = Outcome(tuple(problems), brief)
        self.tell(outcome.headline)
        for problem in problems:
            self.tell(f"  {problem}")
        return outcome

    def crawl_all(self, jobs: list[Job]) -> list[str]:
        return [problem for job in jobs for problem in self.crawl(job)]

    def crawl(self, job: Job) -> list[str]:
        """What could not be fetched. Each vendor's result is logged as it comes, and so survives a kill."""
        problems: list[str] = []
        self.tell(f"{job.slug}: crawling {job.source.name}")
        for attempt in crawl(job, lambda progress: self.tell(f"{job.slug}: {progress}")):
            attempt_log(self.home).append(attempt)
            self.tell(f"{_subject(attempt)}: {attempt.state} ({attempt.summary})")
            problems += [f"{_subject(attempt)}: {problem}" for problem in attempt.problems]
        return problems

    def read_inbox(self) -> list[str]:
        taken = take_inbox(self.home)
        for line in taken.lines:
            self.tell(f"inbox: {line}")
        return [f"inbox: refused {refusal}" for refusal in taken.refused]

    def build(self) -> None:
        self.tell("Building the warehouse")
        rebuild(self.home)

    def write_brief(self) -> str:
        brief = write_brief(self.home)
        self.tell(f"Wrote the brief: {brief.markdown_path}")
        return brief.markdown


def _subject(attempt: Attempt) -> str:
    return (
        attempt.source if attempt.vendor in (None, attempt.source) else f"{attempt.source} {attempt.vendor}"
    )


@contextmanager
def only_refresh(home: Home) -> Iterator[None]:
    """Held while a refresh runs. The system frees it if the process dies; its holder may take it again."""
    lock = FileLock(home.lock("refresh"), is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise FabricscopeError("Another refresh is already running, so this one did not start.") from None
    try:
        yield
    finally:
        lock.release()


def _sweep(home: Home) -> None:
    """Remove what a killed crawl left half written."""
    for leftover in home.archive.glob(f"objects/*/.*{TEMPORARY_SUFFIX}"):
        with suppress(FileNotFoundError):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                leftover.unlink()
