"""How each refresh and poll ended. No build reads this log, so it is true even when nothing can be built."""

from typing import Literal

from filelock import FileLock
from pydantic import AwareDatetime, BaseModel

from warehouse.home.folder import Home
from warehouse.stores.archive import Log

RunKind = Literal["refresh", "poll", "schedule"]
"""A run of the kind `schedule` is the schedule's own start, or its failure."""
RunState = Literal["running", "ok", "incomplete", "failed", "killed"]


class Run(BaseModel):
    """Logged anew at each change; the last line for a `started_at` holds."""

    kind: RunKind
    started_at: AwareDatetime
    state: RunState
    detail: str = ""
    brief_fault: str | None = None
    webhook_tried: bool = False
    webhook_fault: str | None = None


def run_log(home: Home) -> Log[Run]:
    return Log(home.root / "runs.jsonl", Run, home.lock("runs"))


def run_lock(home: Home) -> FileLock:
    """Held from a run's first line to its last. The system frees it if the process dies."""
    return FileLock(home.lock("running"))


def logged_runs(home: Home) -> list[Run]:
    """In the order in which they last changed. One that was killed may still say `running`."""
    newest_first: dict[object, Run] = {}
    for run in reversed(list(run_log(home).read())):
        newest_first.setdefault(run.started_at, run)
    return list(reversed(newest_first.values()))


def as_killed(run: Run) -> Run:
    detail = f"It began on {run.started_at:%Y-%m-%d at %H:%M} UTC, and was killed before it finished."
    return run.model_copy(update={"state": "killed", "detail": detail})


def runs(home: Home) -> list[Run]:
    """As `logged_runs`, but a run whose process is gone says `killed`."""
    try:
        with run_lock(home).acquire(blocking=False):
            logged = logged_runs(home)
    except TimeoutError:
        return logged_runs(home)
    except OSError:  # Where no lock can be taken, nothing can be running.
        logged = logged_runs(home)
    return [as_killed(run) if run.state == "running" else run for run in logged]
