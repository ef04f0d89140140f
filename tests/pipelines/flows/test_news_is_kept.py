"""What a refresh fetched stays news until a brief has told it. All data is invented."""

import os
import signal
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest
import time_machine

from pipelines.load.changes import read_changes
from tests.pipelines.flows import support
from tests.pipelines.flows.support import acme_revenue, refresh, run_steps
from tests.spiders.forks import fork
from tests.spiders.invented import stored
from tests.spiders.web import wait_for
from warehouse import starter
from warehouse.home.folder import Home
from warehouse.stores.brief_log import brief_log


def news(home):
    return {item.subject for item in read_changes(home, None).items}


def refresh_until_the_build(starter_folder, now, crawled):
    def wait_for_the_kill(_home):
        crawled.touch()
        signal.pause()

    starter.FOLDER = starter_folder
    with time_machine.travel(now), patch.object(support, "rebuild", wait_for_the_kill):
        refresh(Home.open(), ["sec"], ["acme"])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_refresh_that_is_killed_after_its_crawl_is_announced_by_the_next_one(home, web, tmp_path):
    run_steps(home)
    briefs, crawled = brief_log(home).path.read_bytes(), tmp_path / "crawled"
    with time_machine.travel(datetime.now(UTC) + timedelta(days=7)):
        process = fork(refresh_until_the_build, starter.FOLDER, datetime.now(UTC), crawled)
        try:
            wait_for(lambda: crawled.exists() or not process.is_alive(), "the crawl")
        finally:
            process.kill()
            process.join()
        assert process.exitcode == -signal.SIGKILL
        assert stored(home, "company_facts")
        assert (acme_revenue(home), brief_log(home).path.read_bytes()) == ({}, briefs)
        outcome = refresh(home, ["sec"], ["acme"])
        assert "Acme" in outcome.brief.markdown.partition("## What changed")[2].partition("\n## ")[0]
        assert news(home) == {"acme"}
        run_steps(home)
        assert news(home) == {"acme"}
    with time_machine.travel(datetime.now(UTC) + timedelta(days=14)):
        run_steps(home)
        assert news(home) == set()
