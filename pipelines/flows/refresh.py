"""The Prefect flows. Import this inside `orchestrator.prefect_api`: Prefect reads its settings on import."""

from datetime import UTC, datetime
from typing import Any, cast

from prefect import flow, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.client.orchestration import get_client
from prefect.client.schemas.objects import State
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.runtime import flow_run
from prefect.states import Cancelled, Completed, Failed
from prefect.task_runners import ThreadPoolTaskRunner

from pipelines.console import say
from pipelines.flows.catch_up import covered_until, mark_covered
from pipelines.flows.plan import plan_crawls
from pipelines.flows.steps import Outcome, Steps
from pipelines.flows.webhook import report_failure, reported
from spiders.job import Job
from spiders.launch import stop_crawls
from warehouse.errors import FabricscopeError
from warehouse.home.folder import Home
from warehouse.home.settings import load_settings

_CRAWLS_AT_ONCE = 4
_DRAIN_SECONDS = 60
_TASK: dict[str, Any] = {"cache_policy": NO_CACHE, "persist_result": False}


class _Tasks(Steps):
    def __init__(self) -> None:
        super().__init__(Home.open(), _tell)

    def crawl_all(self, jobs: list[Job]) -> list[str]:
        futures = [task(name=f"crawl {job.slug}", **_TASK)(self._crawl_task).submit(job) for job in jobs]
        try:
            return [problem for future in futures for problem in future.result()]
        except BaseException:
            stop_crawls()
            raise

    def _crawl_task(self, job: Job) -> Any:
        problems = self.crawl(job)
        return _completed(problems, "; ".join(problems[:3]), incomplete=bool(problems))

    def read_inbox(self) -> list[str]:
        return task(name="read the inbox", **_TASK)(super().read_inbox)()

    def build(self) -> None:
        task(name="build", **_TASK)(super().build)()

    def write_brief(self) -> str:
        return task(name="write the brief", **_TASK)(super().write_brief)()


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
    steps = _Tasks()
    return _published(steps.run(plan_crawls(steps.home, sources or (), vendors or ())))


def _report_crash(*_: object, **__: object) -> None:
    report_failure(load_settings(Home.open()), "Its process was stopped before it finished.")


@flow(
    name="fabricscope-scheduled-refresh",
    task_runner=ThreadPoolTaskRunner(_CRAWLS_AT_ONCE),
    persist_result=False,
    on_crashed=[_report_crash],
)
def scheduled_refresh() -> State[Any]:
    """A whole refresh, reported to the webhook. Runs that piled up during downtime collapse into one."""
    steps, began = _Tasks(), datetime.now(UTC)
    covered = covered_until(steps.home)
    if covered and flow_run.scheduled_start_time <= covered:
        return Cancelled(name="Skipped", message="A later run has already caught up.")
    try:
        outcome = reported(load_settings(steps.home), lambda: steps.run(plan_crawls(steps.home)))
        state = _published(outcome)
    except (FabricscopeError, OSError) as error:
        _tell(f"Error: {error}")
        state = Failed(message=str(error))
    mark_covered(steps.home, began)
    return state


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
