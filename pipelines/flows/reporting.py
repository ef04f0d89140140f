"""However a run ends, it is logged for `status`, and the webhook is told."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime

from pipelines.console import say
from pipelines.flows.messages import Message
from pipelines.flows.steps import Outcome, OverlapError, only_refresh
from pipelines.flows.webhook import post
from warehouse.home.folder import Home
from warehouse.home.settings import webhook_settings
from warehouse.stores.run_log import Run, RunKind, as_killed, logged_runs, run_lock, run_log

_FAILED = {
    "refresh": "the refresh failed, and the last warehouse stands.",
    "poll": "the poll of the feeds failed, and the last warehouse stands.",
    "schedule": "the schedule is down, and nothing is being refreshed.",
}


def reported(home: Home, kind: RunKind, work: Callable[[], Outcome]) -> Outcome:
    """Do the work as the only run. A poll tells the webhook only of an error: its gaps can wait."""
    run = Run(kind=kind, started_at=datetime.now(UTC), state="running")
    with ExitStack() as locks:
        try:
            locks.enter_context(only_refresh(home))
            locks.enter_context(run_lock(home))
            _close_killed(home)
            run_log(home).append(run)
            outcome = work()
        except OverlapError:
            raise
        except Exception as error:
            _fail(home, run, error)
            raise
        ending = {"state": outcome.state, "detail": outcome.headline, "brief_fault": outcome.brief_fault}
        _log(home, run := run.model_copy(update=ending))
        if kind == "refresh":
            _tell(home, run, Message(outcome.state, outcome.headline, outcome.problems, outcome.brief))
    return outcome


@contextmanager
def reporting_failure(home: Home, kind: RunKind) -> Iterator[None]:
    """Around what can fail outside a run, such as reading the settings before it."""
    try:
        yield
    except Exception as error:
        report_failure(home, kind, error)
        raise


def report_failure(home: Home, kind: RunKind, error: Exception) -> None:
    # A supervisor starts a failed schedule again and again, and one message is enough.
    told = [(run.kind, run.detail, run.webhook_fault) for run in logged_runs(home)[-1:] if run.webhook_tried]
    if kind != "schedule" or told != [(kind, str(error), None)]:
        _fail(home, Run(kind=kind, started_at=datetime.now(UTC), state="running"), error)


def log_schedule_start(home: Home) -> None:
    _log(home, Run(kind="schedule", started_at=datetime.now(UTC), state="ok"))


def report_killed(home: Home) -> None:
    """Tell of a run whose process is gone, once. The lock's timeout, while a run is alive, is an OSError."""
    with suppress(OSError), run_lock(home).acquire(blocking=False):
        _close_killed(home)


def report_crash(home: Home, kind: RunKind, due: datetime) -> None:
    """Prefect says that the run that was due then has died, perhaps before it could log its start."""
    if not any(run.kind == kind and run.started_at >= due for run in logged_runs(home)):
        killed = as_killed(Run(kind=kind, started_at=due, state="running"))
        _log(home, killed)
        _tell_failure(home, killed)
    report_killed(home)


def _close_killed(home: Home) -> None:
    for killed in [as_killed(run) for run in logged_runs(home) if run.state == "running"]:
        # If this cannot be logged it is not told, or it would be told at every look.
        run_log(home).append(killed)
        _tell_failure(home, killed)


def _fail(home: Home, run: Run, error: Exception) -> None:
    failed = run.model_copy(update={"state": "failed", "detail": str(error) or type(error).__name__})
    _log(home, failed)
    _tell_failure(home, failed)


def _tell_failure(home: Home, run: Run) -> None:
    _tell(home, run, Message("failed", _FAILED[run.kind], (run.detail,)))


def _tell(home: Home, run: Run, message: Message) -> None:
    settings = webhook_settings(home)
    if not settings.webhook:
        return
    if fault := post(settings, settings.webhook, message):
        say(f"Warning: the webhook was not told: {fault}.")
    _log(home, run.model_copy(update={"webhook_tried": True, "webhook_fault": fault}))


def _log(home: Home, run: Run) -> None:
    """A full disk must not keep the news from the webhook."""
    try:
        run_log(home).append(run)
    except OSError as error:
        say(f"Warning: how this run ended could not be logged: {error}.")
