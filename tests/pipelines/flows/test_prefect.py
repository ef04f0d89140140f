"""The real commands with a real Prefect server. Each start is slow, so each test tells a longer story."""

import json
import os
import socket
import subprocess
import time
import urllib.error
import urllib.request
from datetime import UTC, datetime, timedelta

import pytest

from pipelines.flows.catch_up import covered_until, mark_covered
from spiders import edgar
from tests.pipelines.flows.support import (
    acme_revenue,
    descendants,
    serve_release,
    started,
    still_running,
)
from tests.spiders.invented import add_filer, company_facts, filed, report
from tests.spiders.web import hang, reply, wait_for
from tests.support import FABRICSCOPE
from warehouse.catalog import load_catalog
from warehouse.home.folder import Home
from warehouse.stores.crawl_log import refresh_times


def run(*arguments, **options):
    return subprocess.run([*FABRICSCOPE, *arguments], capture_output=True, text=True, timeout=900, **options)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def ask(port, path, **body):
    data = json.dumps(body).encode() if body else None
    request = urllib.request.Request(
        f"http://127.0.0.1:{port}{path}", data, {"Content-Type": "application/json"}
    )
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for tries_left in reversed(range(20)):
        try:
            with opener.open(request, timeout=120) as response:
                return json.load(response) if body else response.read().decode()
        except urllib.error.HTTPError as error:
            # Prefect answers 503 while its database is locked, and its own client tries again too.
            if error.code != 503 or not tries_left:
                raise
            time.sleep(1)
    return None


def states(port, kind="flow_runs"):
    return {row["name"]: row["state_name"] for row in ask(port, f"/api/{kind}/filter", limit=200)}


def test_a_killed_refresh_leaves_no_process_and_the_next_goes_on_from_there(home, web, tmp_path):
    add_filer(web, 1, (1, "10-Q"), (2, "10-Q"))
    web[filed(2)], web[filed(1)] = report(), [hang, report()]
    (home.root / "prefect").mkdir()
    (home.root / "prefect" / "prefect.db").write_bytes(b"damaged" * 1000)
    with started(tmp_path / "log", "refresh", "--vendor", "acme") as process:
        wait_for(lambda: filed(1) in web.urls or process.poll() is not None, "the crawl")
        children = descendants(process)
        overlap = run("refresh", "--vendor", "acme")
    assert len(children) >= 2, (tmp_path / "log").read_text()
    assert overlap.returncode == 1 and "already running" in overlap.stderr
    wait_for(lambda: not still_running(children), "its children to end")

    (tmp_path / "warehouse").mkdir()
    (tmp_path / "warehouse" / "__init__.py").write_text("raise SystemExit('the wrong package')")
    result = run("refresh", "--vendor", "acme", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stderr.splitlines()[-1] == "Published, with every source complete."
    assert "past runs is damaged" in (tmp_path / "log").read_text() and " | " not in result.stderr
    assert (web.urls.count(filed(2)), acme_revenue(home)) == (1, {"2025Q1": 100e6})


def test_the_schedule_fires_publishes_stops_cleanly_and_catches_up_with_one_run(
    home, web, tmp_path, monkeypatch
):
    port, log = free_port(), tmp_path / "log"
    monkeypatch.setenv("FABRICSCOPE_WEBHOOK", f"{web.address}/hook")
    web["https://hook"] = reply(204)
    serve_release(web)
    for cik in (cik for vendor in load_catalog().vendors.values() for cik in vendor.ciks):
        add_filer(web, cik)
    # A sixth field counts seconds, so there is no minute to wait for.
    with started(log, "schedule", "--cron", "* * * * * */10", "--port", str(port)) as schedule:
        wait_for(lambda: web.times("https://hook") or schedule.poll() is not None, "a scheduled run")
        assert acme_revenue(home) == {"2025Q1": 100e6}, log.read_text()
        wait_for(lambda: "Completed" in states(port).values(), "Prefect to show the run")
        wait_for(
            lambda: any(name.startswith("write the brief") for name in states(port, "task_runs")), "tasks"
        )
        assert {"crawl sec", "crawl news"} < set(states(port, "task_runs"))
        assert "<title>Prefect" in ask(port, "/")
        children = descendants(schedule)
        schedule.terminate()
        assert schedule.wait(300) == 0
    wait_for(lambda: not still_running(children), "its children to end")
    assert json.loads(next(seen.body for seen in web.seen if seen.body))["status"] == "ok"

    # Three years down, on a yearly schedule, and then a late run such as a crash leaves in Prefect.
    long_ago, before = datetime.now(UTC) - timedelta(days=3 * 365), len(refresh_times(home))
    mark_covered(home, long_ago)
    web[edgar.company_facts_url(1)] = company_facts(1, {1: 100e6, 2: 120e6})
    yearly = f"0 0 1 {(datetime.now(UTC).month + 5) % 12 + 1} *"
    with started(log, "schedule", "--cron", yearly, "--port", str(port)) as schedule:
        wait_for(lambda: covered_until(home) > long_ago or schedule.poll() is not None, "the catch-up")
        assert acme_revenue(home) == {"2025Q1": 100e6, "2025Q2": 120e6}, log.read_text()
        (deployment,) = ask(port, "/api/deployments/filter", limit=9)
        late = {"type": "SCHEDULED", "state_details": {"scheduled_time": long_ago.isoformat()}}
        ask(port, f"/api/deployments/{deployment['id']}/create_flow_run", state=late, name="late")
        wait_for(lambda: states(port)["late"] == "Skipped", "the late run to be skipped")
        assert len(refresh_times(home)) == before + 1

        # The same server stands in for a user's own.
        other = Home.open(tmp_path / "other")
        settings = {"FABRICSCOPE_HOME": str(other.root), "PREFECT_API_URL": f"http://127.0.0.1:{port}/api"}
        web.seen.clear()
        no_contact = {"FABRICSCOPE_CONTACT": "", "FABRICSCOPE_WEBHOOK": f"{web.address}/other"}
        web["https://other"] = reply(204)
        result = run("refresh", env=os.environ | settings | no_contact)
        assert result.returncode == 3 and "Starting Prefect" not in result.stderr
        # With no contact nothing is crawled, but the rest is done.
        assert [seen.url for seen in web.seen] == ["https://other"]
        message = json.loads(web.seen[0].body)
        assert "FABRICSCOPE_CONTACT" in message["problems"][0] and message["brief"]
        assert other.warehouse.exists()
        assert "Incomplete" in states(port).values()
        children = descendants(schedule)
    wait_for(lambda: not still_running(children), "a killed schedule's children to end")


@pytest.mark.parametrize(
    ("cron", "zone", "words"),
    [
        ("weekly", "UTC", "five fields"),
        ("0 6 31 2 *", "UTC", "ever fires"),
        ("0 6 * * 1", "Mars", "not a time zone"),
    ],
)
def test_a_bad_timetable_exits_2(cron, zone, words):
    result = run("schedule", "--cron", cron, env=os.environ | {"FABRICSCOPE_TIMEZONE": zone})
    assert result.returncode == 2 and words in result.stderr


def test_a_port_in_use_or_a_server_that_does_not_answer_is_a_clear_error(web):
    busy = run("schedule", "--port", web.address.rpartition(":")[2])
    assert busy.returncode == 1 and "is in use" in busy.stderr
    silent = run("refresh", "--vendor", "acme", env=os.environ | {"PREFECT_API_URL": f"{web.address}/api"})
    assert silent.returncode == 1 and "does not answer" in silent.stderr
