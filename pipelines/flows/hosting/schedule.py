"""Keep the schedule running: a Prefect server unless the user has one, and a runner, until told to stop."""

import time
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import orjson
from filelock import FileLock, Timeout

from pipelines.console import say
from pipelines.flows.catch_up import covered_until, mark_covered, polled_until
from pipelines.flows.hosting.api import Api, prefect_api, prefect_settings
from pipelines.flows.plan import plan_crawls
from pipelines.flows.reporting import log_schedule_start, report_killed, reporting_failure
from spiders.children import Child, child_process
from spiders.job import how_to_set_contact
from warehouse.errors import FabricscopeError
from warehouse.home.folder import Home
from warehouse.home.settings import Settings, load_settings

if TYPE_CHECKING:
    from pipelines.flows.hosting.timetable import Timetable

_RUNNER = "pipelines.flows.hosting.runner"
_LOOK_SECONDS = 5
_TIDY_SECONDS = 24 * 3600


def keep_schedule(home: Home, cron: str | None, port: int) -> None:
    """Ends only by an interrupt, or by an error if a child dies, so that a supervisor can start it anew."""
    try:
        only_schedule = FileLock(home.lock("schedule")).acquire(blocking=False)
    except Timeout:
        raise FabricscopeError(f"A schedule is already running for {home.root}.") from None
    with only_schedule, reporting_failure(home, "schedule"):
        settings = load_settings(home)
        if plan_crawls(home) is None:
            say(f"Warning: every run will skip the crawl. {how_to_set_contact(home)}")
        with prefect_settings(home):
            timetables = timetables_of(settings, cron)
            if covered_until(home) is None:
                mark_covered(home, datetime.now(UTC))
            with prefect_api(home, port) as api:
                where = api.url.removesuffix("/api") if api.server else "your Prefect server"
                orders = orjson.dumps(runner_orders(home, timetables, where)).decode()
                log_schedule_start(home)
                with child_process(_RUNNER, orders, cwd=home.root / "prefect") as runner:
                    _watch(home, api, runner)


def timetables_of(settings: Settings, cron: str | None) -> dict[str, "Timetable"]:
    """By the name of the deployment: `weekly` is the refresh, and `daily` the poll."""
    from pipelines.flows.hosting.timetable import Timetable

    crons = {"weekly": settings.cron if cron is None else cron}
    if settings.poll_cron.strip().lower() != "off":
        crons["daily"] = settings.poll_cron
    return {name: Timetable.checked(each, settings.timezone) for name, each in crons.items()}


def runner_orders(home: Home, timetables: dict[str, "Timetable"], where: str) -> dict[str, object]:
    now, weekly, daily = datetime.now(UTC), timetables["weekly"], timetables.get("daily")
    served = {"weekly": covered_until(home), "daily": polled_until(home)}
    missed = (name for name, each in timetables.items() if each.next_after(served[name] or now) <= now)
    polls = f' Feeds are polled at "{daily.cron}".' if daily else ""
    return {
        "crons": {name: each.cron for name, each in timetables.items()},
        "timezone": weekly.timezone,
        # A refresh fetches the feeds too, so one run always catches up.
        "missed": next(missed, None),
        "ready": f'Scheduled "{weekly.cron}" ({weekly.timezone}); the next run is on '
        f"{weekly.next_after(now):%A %Y-%m-%d at %H:%M}.{polls} Runs show at {where}. Ctrl-C stops it.",
    }


def _watch(home: Home, api: Api, runner: Child) -> None:
    from pipelines.flows.hosting.history import forget_old_runs

    tidied = time.monotonic()
    while runner.poll() is None:
        if api.server and api.server.poll() is not None:
            raise FabricscopeError("Prefect's server has stopped, so the schedule has too.")
        if api.server and time.monotonic() - tidied > _TIDY_SECONDS:
            forget_old_runs(api.url)
            tidied = time.monotonic()
        report_killed(home)
        time.sleep(_LOOK_SECONDS)
    raise FabricscopeError(f"The schedule's runner has stopped, with status {runner.returncode}.")
