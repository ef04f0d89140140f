"""No failure unseen: however a run ends, `status` and the webhook say so."""

import io
import json
import os
import signal
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from pipelines.flows.attention import faults, last_refresh
from pipelines.flows.reporting import log_schedule_start, report_crash, report_killed, reported
from pipelines.flows.steps import Outcome
from tests.pipelines.flows.support import refresh, run_steps
from tests.spiders.forks import CAN_FORK, fork
from tests.spiders.web import reply
from warehouse.errors import FabricscopeError
from warehouse.home.folder import Home
from warehouse.stores.crawl_log import Attempt, attempt_log

HOOK = "https://hook/secret-token"


@pytest.fixture
def told(home, web):
    """Gives the messages that the webhook in `config.toml` has had."""
    web[HOOK] = reply(204)
    home.config.write_text(f'webhook = "{web.address}/hook/secret-token"\n')
    return lambda: [json.loads(seen.body) for seen in web.seen if seen.url == HOOK]


def succeed(home, kind="refresh"):
    return reported(home, kind, lambda: Outcome(()))


def fail(home, kind="refresh"):
    def work():
        raise FabricscopeError("invented failure")

    with pytest.raises(FabricscopeError):
        reported(home, kind, work)


def be_killed():
    reported(Home.open(), "refresh", lambda: os.kill(os.getpid(), signal.SIGKILL))


def named(home):
    return [(fault.subject, fault.state) for fault in faults(home)]


def test_a_good_run_is_told_with_its_brief_and_needs_nobody(home, told, cli):
    outcome = reported(home, "refresh", lambda: run_steps(home))
    assert [(each["status"], each["brief"]) for each in told()] == [("ok", outcome.brief.markdown)]
    result = cli("status", "--check")
    assert result.status == 0 and "Last refresh: ok, begun 2026-12-25" in result.out


@pytest.mark.skipif(not CAN_FORK, reason="needs POSIX signals")
@pytest.mark.parametrize("notice", [report_killed, succeed], ids=["by the schedule", "by the next run"])
def test_a_killed_run_is_named_and_told_once(home, told, cli, notice):
    fork(be_killed).join()
    result = cli("status", "--check")
    assert result.status == 3 and "The last refresh: killed" in result.out
    assert cli("status").status == 0 and told() == []
    notice(home)
    report_killed(home)
    (message,) = [each for each in told() if each["status"] == "failed"]
    assert "was killed" in message["problems"][0]
    succeed(home)
    assert named(home) == []


def test_a_run_that_is_alive_is_not_taken_for_killed(home, told):
    def work():
        report_killed(home)
        assert (last_refresh(home).state, named(home), told()) == ("running", [], [])
        return Outcome(())

    assert reported(home, "refresh", work).exit_status == 0


def test_a_run_that_died_before_its_first_line_is_told_once(home, told):
    due = datetime.now(UTC)
    report_crash(home, "refresh", due)
    report_crash(home, "refresh", due)
    assert (len(told()), named(home)) == (1, [("The last refresh", "killed")])


def test_a_refused_file_is_named_until_it_is_gone_and_a_lost_brief_until_the_next(home, cli):
    (home.inbox / "notes.csv").write_bytes(b"\x00\x01")
    home.briefs.write_text("A file in the folder's place.")
    reported(home, "refresh", lambda: run_steps(home))
    result = cli("status", "--check", "--format", "json")
    assert result.status == 3
    assert [(row["subject"], row["state"]) for row in result.rows if row["section"] == "fault"] == [
        ("The brief", "not written"),
        ("The inbox file notes.csv", "refused"),
    ]
    succeed(home)
    assert named(home) == [("The inbox file notes.csv", "refused")]
    (home.inbox / "refused" / "notes.csv").unlink()
    assert cli("status", "--check").status == 0


def test_a_dead_webhook_is_named_without_its_address_until_a_message_arrives(home, web, told, cli, capsys):
    web[HOOK] = [reply(404), reply(204)]
    assert succeed(home).exit_status == 0
    assert "the webhook was not told: HTTP 404" in capsys.readouterr().err
    succeed(home, "poll")
    result = cli("status", "--check")
    assert result.status == 3 and "The webhook: dead" in result.out and "HTTP 404" in result.out
    assert "secret-token" not in result.out + (home.root / "runs.jsonl").read_text()
    succeed(home)
    assert named(home) == []


def test_a_stale_source_needs_a_person(home, web, cli):
    attempt_log(home).append(Attempt(source="news", at=datetime.now(UTC) - timedelta(days=16), state="ok"))
    result = cli("status", "--check")
    assert result.status == 3 and "1 stale" in result.out


@pytest.mark.parametrize(
    ("file", "typo"),
    [
        ("config.toml", 'contcat = "x"'),
        ("config.toml", 'contact = "unclosed'),
        ("config.toml", 'webhook_format = "slak"'),
        ("catalog/own.toml", "[vendors.acme"),
    ],
)
def test_a_typo_in_the_settings_or_the_catalog_reaches_the_webhook(home, told, cli, file, typo):
    path = home.root / file
    path.write_text(f"{typo}\n{path.read_text()}")
    assert cli("refresh").status == 2
    (message,) = told()
    assert message["status"] == "failed" and path.name in message["problems"][0]
    result = cli("status", "--check")
    assert result.status == 3 and "The last refresh: failed" in result.out + result.err


def test_bad_usage_is_no_run(home, told, cli):
    assert cli("refresh", "--source", "edgar").status == 2
    assert (told(), last_refresh(home)) == ([], None)


def test_a_schedule_that_cannot_start_is_told_once_however_often_it_is_restarted(home, told):
    from pipelines.flows.hosting.schedule import keep_schedule

    home.config.write_text(f"{home.config.read_text()}corn = 1\n")
    for _ in range(3):
        with pytest.raises(FabricscopeError, match="corn"):
            keep_schedule(home, None, 0)
    assert (len(told()), named(home)) == (1, [("The schedule", "failed")])
    log_schedule_start(home)
    assert named(home) == []


def test_a_poll_is_told_only_when_it_fails_and_never_hides_a_failed_refresh(home, told):
    fail(home)
    fail(home, "poll")
    assert named(home) == [("The last poll of the feeds", "failed"), ("The last refresh", "failed")]
    succeed(home, "poll")
    assert named(home) == [("The last refresh", "failed")]
    assert [each["problems"] for each in told()] == [["invented failure"]] * 2


def test_a_log_that_cannot_be_written_does_not_keep_the_failure_from_the_webhook(home, told):
    (home.root / "runs.jsonl").mkdir()
    with pytest.raises(OSError):
        succeed(home)
    assert [each["status"] for each in told()] == ["failed"]


def test_a_refresh_that_reached_nothing_has_failed_and_does_not_move_the_last_fetch(home, web, told, cli):
    edition = "https://lists.example.com/{year}{month}.xlsx"
    (home.catalog / "lists.toml").write_text(
        f'sources.lists = {{ name = "Lists", kind = "top500", edition_url = "{edition}", '
        'first_edition = "2025-06" }\n'
    )
    with zipfile.ZipFile(workbook := io.BytesIO(), "w") as file:
        file.writestr("invented.xml", "")
    web[edition.format(year=2025, month="06")] = workbook.getvalue()
    assert reported(home, "refresh", lambda: refresh(home, ["lists"])).state == "incomplete"
    health = "SELECT state, last_fetched_at FROM source_health WHERE source = 'lists'"
    (before,) = cli.sql(health)
    web[edition.format(year=2025, month="06")] = reply(500)
    outcome = reported(home, "refresh", lambda: refresh(home, ["lists"]))
    assert (outcome.exit_status, told()[-1]["status"]) == (3, "failed")
    assert named(home) == [("The last refresh", "failed")]
    assert before["last_fetched_at"] and cli.sql(health) == [before | {"state": "failed"}]
