"""The Prefect flows. Import this inside `hosting.api.prefect_api`: Prefect reads its settings on import."""

from datetime import UTC, datetime
from typing import Any, cast

from prefect import Flow, flow, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.client.orchestration import get_client
from prefect.client.schemas.objects import FlowRun, State
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.runtime import flow_run
from prefect.states import Cancelled, Completed, Failed
from prefect.task_runners import ThreadPoolTaskRunner

from pipelines.brief import Brief, write_brief
from pipelines.console import say
from pipelines.flows.catch_up import covered_until, mark_covered, polled_until
from pipelines.flows.plan import plan_crawls, plan_poll
from pipelines.flows.reporting import report_crash, report_failure, reported
from pipelines.flows.steps import (
    Outcome,
    OverlapError,
    conclude,
    crawl_source,
    problems_of,
    read_inbox,
    refreshing,
)
from pipelines.load.rebuild import rebuild
from spiders.job import Job, how_to_set_contact
from spiders.launch import stop_crawls
from warehouse.errors import FabricscopeError
from warehouse.home.folder import Home
from warehouse.stores.crawl_log import Attempt
from warehouse.stores.run_log import RunKind

_CRAWLS_AT_ONCE = 4
_DRAIN_SECONDS = 60
_CAUGHT_UP = "A later run has already caught up."


@task(name="crawl", task_run_name="crawl {job.slug}", cache_policy=NO_CACHE, persist_result=False)
def crawl(job: Job) -> Any:
    attempts = crawl_source(job, _tell)
    problems = [problem for attempt in attempts for problem in problems_of(attempt)]
    return _completed(attempts, "; ".join(problems[:3]), incomplete=bool(problems))


@task(name="read the inbox", cache_policy=NO_CACHE, persist_result=False)
def inbox() -> list[str]:
    return read_inbox(Home.open(), _tell)


@task(name="build", cache_policy=NO_CACHE, persist_result=False)
def build() -> None:
    _tell("Building the warehouse")
    rebuild(Home.open())


@task(name="write the brief", cache_policy=NO_CACHE, persist_result=False)
def brief() -> Brief:
    return write_brief(Home.open())


def _refresh(home: Home, jobs: list[Job] | None) -> Outcome:
    """With no jobs, for want of a contact, everything but the crawl is done."""
    with refreshing(home):
        attempts = _crawl_all(jobs or [])
        problems = ([how_to_set_contact(home)] if jobs is None else []) + inbox()
        build()
        return conclude(Outcome.of(attempts, problems), brief, _tell)


def _crawl_all(jobs: list[Job]) -> list[Attempt]:
    try:
        futures = [crawl.submit(job) for job in jobs]
        return [attempt for future in futures for attempt in future.result()]
    except BaseException:
        stop_crawls()
        raise


def _tell(line: str) -> None:
    say(line)
    get_run_logger().info(line)


def _completed(data: object, message: str, *, incomplete: bool) -> State[Any]:
    return Completed(name="Incomplete" if incomplete else "Completed", message=message, data=data)


def _published(outcome: Outcome) -> State[Any]:
    return _completed(outcome, outcome.headline, incomplete=bool(outcome.problems))


@flow(name="fabricscope-refresh", task_runner=ThreadPoolTaskRunner(_CRAWLS_AT_ONCE), persist_result=False)
def refresh_flow(sources: list[str] | None = None, vendors: list[str] | None = None) -> State[Any]:
    """Crawl each source, read the inbox, build the warehouse and write the brief."""
    home = Home.open()
    return _published(_refresh(home, plan_crawls(home, sources or (), vendors or ())))


def _poll(home: Home) -> Outcome:
    """It logs no refresh's start, so "what changed" still counts from the weekly refresh."""
    outcome = Outcome.of(_crawl_all(plan_poll(home)))
    build()
    return outcome


def _report_crash(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    kind: RunKind = "poll" if flow.name == scheduled_poll.name else "refresh"
    report_crash(Home.open(), kind, flow_run.expected_start_time or datetime.now(UTC))


def _is_covered(until: datetime | None) -> bool:
    """Runs that piled up during downtime collapse into one."""
    return until is not None and flow_run.scheduled_start_time <= until


def _failed(error: Exception) -> State[Any]:
    _tell(f"Error: {error}")
    return Failed(message=str(error))


@flow(
    name="fabricscope-scheduled-refresh",
    task_runner=ThreadPoolTaskRunner(_CRAWLS_AT_ONCE),
    persist_result=False,
    on_crashed=[_report_crash],
)
def scheduled_refresh() -> State[Any]:
    """A whole refresh, reported to the webhook."""
    home, began = Home.open(), datetime.now(UTC)
    if _is_covered(covered_until(home)):
        return Cancelled(name="Skipped", message=_CAUGHT_UP)
    try:
        state = _published(reported(home, "refresh", lambda: _refresh(home, plan_crawls(home))))
    except (FabricscopeError, OSError) as error:
        if isinstance(error, OverlapError):
            report_failure(home, "refresh", error)
        state = _failed(error)
    mark_covered(home, began)
    return state


@flow(
    name="fabricscope-poll-feeds",
    task_runner=ThreadPoolTaskRunner(_CRAWLS_AT_ONCE),
    persist_result=False,
    on_crashed=[_report_crash],
)
def scheduled_poll() -> State[Any]:
    """Fetch the feeds and their pages between refreshes, before items drop out of them."""
    home = Home.open()
    if _is_covered(polled_until(home)):
        return Cancelled(name="Skipped", message=_CAUGHT_UP)
    try:
        return _published(reported(home, "poll", lambda: _poll(home)))
    except OverlapError as error:
        return Cancelled(name="Skipped", message=str(error))
    except (FabricscopeError, OSError) as error:
        return _failed(error)


def run_refresh(sources: list[str], vendors: list[str]) -> Outcome:
    require_api()
    try:
        # Prefect hands back the data of the state that a flow returns.
        return cast(Outcome, refresh_flow(sources, vendors))
    finally:
        # Left until this process exits, they would be sent to a server that has stopped, for minutes.
        APILogWorker.drain_all(timeout=_DRAIN_SECONDS)
        EventsWorker.drain_all(timeout=_DRAIN_SECONDS)


def require_api() -> None:
    client = get_client(sync_client=True)
    if error := client.api_healthcheck():
        raise FabricscopeError(
            f"The Prefect server at {client.api_url} does not answer: {error}. "
            "Without PREFECT_API_URL, Fabricscope starts one of its own."
        )
