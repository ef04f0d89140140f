"""What a refresh fetched stays news until a brief has told it. All data is invented."""

from datetime import UTC, datetime, timedelta

import time_machine

from pipelines.flows.plan import plan_crawls
from pipelines.flows.steps import crawl_source, refreshing
from pipelines.load.changes import read_changes
from tests.pipelines.flows.support import refresh, run_steps


def news(home):
    return {item.subject for item in read_changes(home, None).items}


def test_a_refresh_that_died_after_its_crawl_is_announced_by_the_next_one(home, web):
    run_steps(home)
    with time_machine.travel(datetime.now(UTC) + timedelta(days=7)):
        # All that a kill after the crawl leaves: the start and the files, but no warehouse and no brief.
        with refreshing(home):
            assert any(crawl_source(job)[0].new for job in plan_crawls(home, ["sec"], ["acme"]))
        outcome = refresh(home, ["sec"], ["acme"])
        assert "Acme" in outcome.brief.markdown.partition("## What changed")[2].partition("\n## ")[0]
        assert news(home) == {"acme"}
        run_steps(home)
        assert news(home) == {"acme"}
    with time_machine.travel(datetime.now(UTC) + timedelta(days=14)):
        run_steps(home)
        assert news(home) == set()
