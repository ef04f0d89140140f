"""The real commands with a real Prefect server. Its database is slow to make, so there is one long story."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pipelines.flows.catch_up import covered_until, mark_covered
from spiders import edgar
from tests.pipelines.flows.support import (
    acme_revenue,
    descendants,
    serve_release,
    started,
    still_running,
)
from tests.spiders.invented import FEED, SITE, add_filer, company_facts, feed, filed, page, report, stored
from tests.spiders.web import hang, reply, wait_for
from tests.support import FABRICSCOPE
from warehouse.catalog import load_catalog
from warehouse.home.folder import Home
from warehouse.stores.crawl_log import refresh_times

MANUAL = Path(__file__).parents[3] / "docs" / "operating.md"
LONG_AGO = datetime(2023, 12, 1, tzinfo=UTC)
ENDINGS = ("Completed", "Incomplete", "Skipped", "Failed", "Crashed")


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


def deployments(port):
    return {row["name"]: row for row in ask(port, "/api/deployments/filter", limit=9)}


def start_run(port, deployment, name, due=None):
    state = {"type": "SCHEDULED", "state_details": {"scheduled_time": (due or datetime.now(UTC)).isoformat()}}
    path = f"/api/deployments/{deployments(port)[deployment]['id']}/create_flow_run"
    ask(port, path, state=state, name=name)


def final_state(port, name):
    def ended():
        time.sleep(0.5)  # Each look costs the server time that the run needs.
        return (state := states(port)[name]) in ENDINGS and state

    return wait_for(ended, f"the run {name} to end")


def messages(web, hook="hook"):
    return [json.loads(seen.body) for seen in web.seen if seen.url == f"https://{hook}"]


def another_home(web, tmp_path, name):
    """With no contact, so that nothing is crawled, and with a webhook of its own."""
    web[f"https://{name}"] = reply(204)
    home = Home.open(tmp_path / name)
    settings = {"HOME": str(home.root), "CONTACT": "", "WEBHOOK": f"{web.address}/{name}"}
    return home, os.environ | {f"FABRICSCOPE_{key}": value for key, value in settings.items()}


def test_refreshes_the_schedule_and_a_work_pool(home, web, tmp_path, monkeypatch):
    port, log = free_port(), tmp_path / "log"
    monkeypatch.setenv("FABRICSCOPE_WEBHOOK", f"{web.address}/hook")
    # Making a work pool has Prefect's server look for a list of worker types, which must not leave loopback.
    monkeypatch.setenv("https_proxy", web.address)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    web["https://hook"] = reply(204)
    a_killed_refresh_leaves_no_process_and_the_next_goes_on_from_there(home, web, tmp_path)

    serve_release(web)
    for cik in (cik for vendor in load_catalog().vendors.values() for cik in vendor.ciks):
        add_filer(web, cik)
    web[edgar.company_facts_url(1)] = company_facts(1, {1: 100e6, 2: 120e6})
    the_schedule_fires_publishes_and_stops_cleanly(home, web, port, log)

    # Three years down, on a yearly schedule.
    mark_covered(home, LONG_AGO)
    before = len(refresh_times(home))
    web[edgar.company_facts_url(1)] = company_facts(1, {3: 150e6})
    yearly = f"0 0 1 {(datetime.now(UTC).month + 5) % 12 + 1} *"
    with started(log, "schedule", "--cron", yearly, "--port", str(port)) as schedule:
        wait_for(lambda: covered_until(home) > LONG_AGO or schedule.poll() is not None, "the catch-up")
        assert acme_revenue(home) == {"2025Q1": 100e6, "2025Q2": 120e6, "2025Q3": 150e6}, log.read_text()
        assert "old" not in states(port) and "Completed" in states(port).values()
        start_run(port, "weekly", "late", LONG_AGO)
        assert final_state(port, "late") == "Skipped"
        a_poll_fetches_the_feeds_alone(home, web, port)
        assert len(refresh_times(home)) == before + 1
        a_killed_scheduled_run_reaches_the_webhook(web, port, schedule)
        a_refresh_uses_the_users_own_server(web, tmp_path, port)
        the_manuals_work_pool_runs_a_refresh(web, tmp_path, port)
        children = descendants(schedule)
    wait_for(lambda: not still_running(children), "a killed schedule's children to end")
    assert [message["status"] for message in messages(web)] == ["failed"]


def a_killed_refresh_leaves_no_process_and_the_next_goes_on_from_there(home, web, tmp_path):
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
    assert [message["status"] for message in messages(web)] == ["failed", "ok"]


def the_schedule_fires_publishes_and_stops_cleanly(home, web, port, log):
    web.seen.clear()
    # A sixth field counts seconds, so there is no minute to wait for.
    with started(log, "schedule", "--cron", "* * * * * */30", "--port", str(port)) as schedule:
        wait_for(lambda: messages(web) or schedule.poll() is not None, "a scheduled run")
        assert acme_revenue(home) == {"2025Q1": 100e6, "2025Q2": 120e6}, log.read_text()
        wait_for(lambda: list(states(port).values()).count("Completed") >= 2, "Prefect to show the run")
        wait_for(lambda: "crawl news" in states(port, "task_runs"), "its tasks")
        assert any(name.startswith("write the brief") for name in states(port, "task_runs"))
        assert "crawl sec" in states(port, "task_runs") and "<title>Prefect" in ask(port, "/")
        old = {"type": "SCHEDULED", "state_details": {"scheduled_time": LONG_AGO.isoformat()}}
        ask(port, "/api/flow_runs/", flow_id=deployments(port)["weekly"]["flow_id"], name="old", state=old)
        assert "old" in states(port)
        children = descendants(schedule)
        schedule.terminate()
        assert schedule.wait(300) == 0
    wait_for(lambda: not still_running(children), "its children to end")
    assert messages(web)[0]["status"] == "ok"


def a_poll_fetches_the_feeds_alone(home, web, port):
    assert [each["schedule"]["cron"] for each in deployments(port)["daily"]["schedules"]] == ["0 12 * * *"]
    web.seen.clear()
    web[FEED], web[f"{SITE}/tuesday"] = feed(f"{SITE}/tuesday"), page()
    start_run(port, "daily", "poll")
    assert final_state(port, "poll") == "Completed"
    assert web.urls == [FEED, f"{SITE}/tuesday"] and f"{SITE}/tuesday" in stored(home)


def a_killed_scheduled_run_reaches_the_webhook(web, port, schedule):
    web.seen.clear()
    web[FEED], standing = hang, descendants(schedule, depth=1)
    start_run(port, "weekly", "killed")
    wait_for(lambda: FEED in web.urls, "the crawl")
    for pid in descendants(schedule, depth=2) - standing:
        os.kill(pid, signal.SIGKILL)
    wait_for(lambda: messages(web), "the webhook")
    assert "was killed" in messages(web)[0]["problems"][0]
    assert final_state(port, "killed") == "Crashed"


def a_refresh_uses_the_users_own_server(web, tmp_path, port):
    other, environment = another_home(web, tmp_path, "other")
    asked = len(web.seen)
    result = run("refresh", env=environment | {"PREFECT_API_URL": f"http://127.0.0.1:{port}/api"})
    assert result.returncode == 3 and "Starting Prefect" not in result.stderr
    # With no contact nothing is crawled, but the rest is done.
    assert [seen.url for seen in web.seen[asked:]] == ["https://other"]
    (message,) = messages(web, "other")
    assert "FABRICSCOPE_CONTACT" in message["problems"][0] and message["brief"]
    assert other.warehouse.exists()
    assert "Incomplete" in states(port).values()


def the_manuals_work_pool_runs_a_refresh(web, tmp_path, port):
    pooled, environment = another_home(web, tmp_path, "pooled")
    (recipe,) = re.findall(r"```sh\n(export PREFECT_API_URL.*?)```", MANUAL.read_text(), re.DOTALL)
    recipe = recipe.replace("https://prefect.example.com", f"http://127.0.0.1:{port}")
    recipe = recipe.replace("/var/lib/fabricscope", str(pooled.root))
    environment |= {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PREFECT_HOME": str(tmp_path / "prefect"),
    }
    log, command = tmp_path / "worker.log", ["bash", "-ec", recipe]
    with (
        log.open("w") as file,
        subprocess.Popen(
            command, env=environment, cwd=tmp_path, stdout=file, stderr=file, start_new_session=True
        ) as shell,
    ):
        try:
            wait_for(lambda: shell.poll() is not None or "daily-in-a-pool" in deployments(port), "the pool")
            assert shell.poll() is None, log.read_text()
            start_run(port, "weekly-in-a-pool", "pooled")
            assert final_state(port, "pooled") == "Incomplete", log.read_text()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    assert pooled.warehouse.exists() and messages(web, "pooled")[0]["brief"]


def test_a_bad_timetable_exits_2():
    result = run("schedule", "--cron", "weekly")
    assert result.returncode == 2 and "five fields" in result.stderr


def test_a_port_in_use_or_a_server_that_does_not_answer_is_a_clear_error(web):
    busy = run("schedule", "--port", web.address.rpartition(":")[2])
    assert busy.returncode == 1 and "is in use" in busy.stderr
    silent = run("refresh", "--vendor", "acme", env=os.environ | {"PREFECT_API_URL": f"{web.address}/api"})
    assert silent.returncode == 1 and "does not answer" in silent.stderr
