"""What the schedule asks of Prefect, with no server."""

from datetime import UTC, datetime, timedelta

import pytest

from pipelines.flows.catch_up import mark_covered
from pipelines.flows.hosting.api import prefect_settings
from pipelines.flows.hosting.schedule import runner_orders, timetables_of
from pipelines.flows.plan import plan_poll
from pipelines.flows.reporting import reported
from pipelines.flows.steps import Outcome
from warehouse.errors import InputError
from warehouse.home.settings import Settings


def orders(home, cron=None, **settings):
    with prefect_settings(home):
        return runner_orders(home, timetables_of(Settings(**{"timezone": "UTC"} | settings), cron), "here")


@pytest.mark.parametrize(
    ("settings", "crons"),
    [
        ({}, {"weekly": "0 6 * * 1", "daily": "0 12 * * *"}),
        ({"cron": "30 5 * * 2"}, {"weekly": "30 5 * * 2", "daily": "0 12 * * *"}),
        ({"poll_cron": "Off"}, {"weekly": "0 6 * * 1"}),
    ],
)
def test_the_refresh_is_weekly_and_the_poll_daily(home, settings, crons):
    with prefect_settings(home):
        timetables = timetables_of(Settings(**settings), None)
    assert {name: timetable.cron for name, timetable in timetables.items()} == crons


@pytest.mark.parametrize(("days_down", "missed"), [(0, None), (2, "daily"), (20, "weekly")])
def test_one_run_catches_up_after_downtime(home, days_down, missed):
    mark_covered(home, datetime.now(UTC) - timedelta(days=days_down))
    assert orders(home)["missed"] == missed
    reported(home, "poll", lambda: Outcome(()))
    assert orders(home)["missed"] == ("weekly" if missed == "weekly" else None)


def test_a_poll_is_of_the_sources_with_feeds_and_needs_a_contact(home, web, monkeypatch):
    assert [job.slug for job in plan_poll(home)] == ["news"]
    monkeypatch.delenv("FABRICSCOPE_CONTACT")
    assert plan_poll(home) == []


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"cron": "0 6 31 2 *"}, "ever fires"),
        ({"poll_cron": "daily"}, "five fields"),
        ({"timezone": "Mars"}, "not a time zone"),
    ],
)
def test_a_bad_timetable_is_bad_input(home, settings, words):
    with pytest.raises(InputError, match=words):
        orders(home, **settings)
