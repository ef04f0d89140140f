"""What a refresh's tasks do, in plain functions that need no Prefect."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace

from filelock import FileLock, Timeout

from pipelines.brief import Brief
from pipelines.console import say
from pipelines.ingest.inbox import take_inbox
from pipelines.readers.tables.findings import counted
from spiders.job import Job
from spiders.launch import crawl
from warehouse.errors import EXIT_INCOMPLETE, FabricscopeError
from warehouse.home.files import TEMPORARY_SUFFIX
from warehouse.home.folder import Home
from warehouse.stores.crawl_log import Attempt, attempt_log, log_refresh_start
from warehouse.stores.run_log import RunState

Tell = Callable[[str], None]
# Older than this, a half-written file belongs to no running `ingest`.
_ABANDONED_AFTER_SECONDS = 3600


class OverlapError(FabricscopeError):
    """Another refresh is running."""


@dataclass(frozen=True)
class Outcome:
    """Of a run that published."""

    problems: tuple[str, ...]
    reached_nothing: bool = False
    brief: Brief | None = None
    brief_fault: str | None = None

    @classmethod
    def of(cls, attempts: Sequence[Attempt], other_problems: Sequence[str] = ()) -> "Outcome":
        gaps = [problem for attempt in attempts for problem in problems_of(attempt)]
        return cls((*gaps, *other_problems), bool(gaps) and not any(each.reached for each in attempts))

    @property
    def state(self) -> RunState:
        return "failed" if self.reached_nothing else "incomplete" if self.problems else "ok"

    @property
    def exit_status(self) -> int:
        return EXIT_INCOMPLETE if self.problems else 0

    @property
    def headline(self) -> str:
        if not self.problems:
            return "Published, with every source complete."
        problems = counted(len(self.problems), "problem")
        if self.reached_nothing:
            return f"Nothing could be fetched from any source ({problems}). What was stored is published."
        return f"Published, but incomplete: {problems}."


@contextmanager
def refreshing(home: Home) -> Iterator[None]:
    """Around the steps of one refresh."""
    with only_refresh(home):
        _sweep(home)
        log_refresh_start(home)
        yield


def crawl_source(job: Job, tell: Tell = say) -> list[Attempt]:
    """Each vendor's result is logged as it comes, and so survives a kill."""
    attempts = []
    tell(f"{job.slug}: crawling {job.source.name}")
    for attempt in crawl(job, lambda progress: tell(f"{job.slug}: {progress}")):
        attempt_log(job.home).append(attempt)
        tell(f"{_subject(attempt)}: {attempt.state} ({attempt.summary})")
        attempts.append(attempt)
    return attempts


def problems_of(attempt: Attempt) -> list[str]:
    return [f"{_subject(attempt)}: {problem}" for problem in attempt.problems]


def _subject(attempt: Attempt) -> str:
    return (
        attempt.source if attempt.vendor in (None, attempt.source) else f"{attempt.source} {attempt.vendor}"
    )


def read_inbox(home: Home, tell: Tell = say) -> list[str]:
    taken = take_inbox(home)
    for line in taken.lines:
        tell(f"inbox: {line}")
    return [f"inbox: refused {refusal}" for refusal in taken.refused]


def conclude(outcome: Outcome, write_brief: Callable[[], Brief], tell: Tell = say) -> Outcome:
    """The warehouse is published by now, so a brief that fails is only one more problem."""
    try:
        brief = write_brief()
        tell(f"Wrote the brief: {brief.markdown_path}")
        outcome = replace(outcome, brief=brief)
    except (FabricscopeError, OSError) as error:
        fault = f"The brief could not be written: {error}"
        outcome = replace(outcome, problems=(*outcome.problems, fault), brief_fault=fault)
    tell(outcome.headline)
    for problem in outcome.problems:
        tell(f"  {problem}")
    return outcome


def only_refresh(home: Home) -> AbstractContextManager[object]:
    """Held while a refresh runs. The system frees it if the process dies; its holder may take it again."""
    try:
        return FileLock(home.lock("refresh"), is_singleton=True).acquire(blocking=False)
    except Timeout:
        raise OverlapError("Another refresh is already running, so this one did not start.") from None


def _sweep(home: Home) -> None:
    """Remove what a killed crawl left half written."""
    for leftover in home.archive.glob(f"objects/*/.*{TEMPORARY_SUFFIX}"):
        with suppress(FileNotFoundError):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                leftover.unlink()
