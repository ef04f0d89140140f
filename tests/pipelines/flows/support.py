"""Refreshes without Prefect, an invented release, and a look at processes."""

import shutil
import subprocess
from contextlib import contextmanager

from pipelines.brief import write_brief
from pipelines.flows.plan import plan_crawls
from pipelines.flows.steps import Outcome, conclude, crawl_source, read_inbox, refreshing
from pipelines.load.rebuild import rebuild
from tests.spiders.invented import FEED, SITE, feed, page
from tests.support import FABRICSCOPE, require
from warehouse.database.query import query

RELEASE = f"{SITE}/news/invented-release"
SHARE_SENTENCE = (
    "Ethernet made up more than 61 percent of switch revenue for AI back-end networks in 1Q 2024, "
    "according to a new report from Dell'Oro Group. All of this is invented."
)


def refresh(home, sources=(), vendors=()):
    return run_steps(home, plan_crawls(home, sources, vendors))


def run_steps(home, jobs=()):
    """What the flow's tasks do, in their order."""
    with refreshing(home):
        attempts = [attempt for job in jobs for attempt in crawl_source(job)]
        outcome = Outcome.of(attempts, read_inbox(home))
        rebuild(home)
        return conclude(outcome, lambda: write_brief(home))


def serve_release(web):
    web[FEED], web[RELEASE] = feed(RELEASE), page(SHARE_SENTENCE)


def acme_revenue(home):
    """As published: reading it rebuilds nothing."""
    sql = "SELECT quarter, value FROM vendor_quarterly WHERE vendor = 'acme' AND metric = 'revenue'"
    return {row["quarter"]: row["value"] for row in query(home.warehouse, sql)}


@contextmanager
def started(log, *arguments, **options):
    """The real command, with its standard error in the file `log`."""
    with (
        log.open("w") as file,
        subprocess.Popen([*FABRICSCOPE, *arguments], stderr=file, **options) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def descendants(process, depth=9):
    """The IDs of its children, of theirs, and so on down to that depth."""
    parents, family = _parents(), {process.pid}
    for _ in range(depth):
        family |= {pid for pid, parent in parents.items() if parent in family}
    return family - {process.pid}


def still_running(pids):
    return pids & set(_parents())


def _parents():
    require(shutil.which("ps"), "ps is not on PATH")
    listing = subprocess.run(["ps", "-Ao", "pid=,ppid=,stat="], capture_output=True, text=True, check=True)
    rows = map(str.split, listing.stdout.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}
