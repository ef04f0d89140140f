"""Keep the schedule running: a Prefect server unless the user has one, and a runner, until told to stop."""

import time
from datetime import UTC, datetime

import orjson
from filelock import FileLock, Timeout

from pipelines.console import say
from pipelines.flows.catch_up import covered_until, mark_covered
from pipelines.flows.hosting.api import Api, prefect_api, prefect_settings
from pipelines.flows.plan import plan_crawls
from spiders.children import Child, child_process
from spiders.job import how_to_set_contact
from warehouse.errors import FabricscopeError
from warehouse.home.folder import Home
from warehouse.home.settings import load_settings


def keep_schedule(home: Home, cron: str | None, port: int) -> None:
    """Ends only by an interrupt, or by an error if a child dies, so that a supervisor can start it anew."""
    settings = load_settings(home)
    if plan_crawls(home) is None:
        say(f"Warning: every run will skip the crawl. {how_to_set_contact(home)}")
    try:
        only_schedule = FileLock(home.lock("schedule")).acquire(blocking=False)
    except Timeout:
        raise FabricscopeError(f"A schedule is already running for {home.root}.") from None
    with only_schedule, prefect_settings(home):
        from pipelines.flows.hosting.timetable import Timetable

        timetable = Timetable.checked(settings.cron if cron is None else cron, settings.timezone)
        covered = covered_until(home)
        if covered is None:
            mark_covered(home, datetime.now(UTC))
        with prefect_api(home, port) as api:
            now = datetime.now(UTC)
            where = api.url.removesuffix("/api") if api.server else "your Prefect server"
            orders = {
                "cron": timetable.cron,
                "timezone": timetable.timezone,
                "catch_up": covered is not None and timetable.next_after(covered) <= now,
                "ready": f'Scheduled "{timetable.cron}" ({timetable.timezone}); the next run is on '
                f"{timetable.next_after(now):%A %Y-%m-%d at %H:%M}. Runs show at {where}. Ctrl-C stops it.",
            }
            folder = home.root / "prefect"
            with child_process(
                "pipelines.flows.hosting.runner", orjson.dumps(orders).decode(), cwd=folder
            ) as runner:
                _watch(api, runner)


def _watch(api: Api, runner: Child) -> None:
    while runner.poll() is None:
        if api.server and api.server.poll() is not None:
            raise FabricscopeError("Prefect's server has stopped, so the schedule has too.")
        time.sleep(0.5)
    raise FabricscopeError(f"The schedule's runner has stopped, with status {runner.returncode}.")
