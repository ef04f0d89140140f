import json

import pytest

from pipelines.flows.steps import Outcome
from pipelines.flows.webhook import reported
from tests.spiders.web import redirect, reply
from warehouse.errors import FabricscopeError
from warehouse.home.settings import Settings

HOOK = "https://hook/secret-token"


@pytest.fixture
def settings(web):
    web[HOOK] = reply(204)
    return Settings(webhook=f"{web.address}/hook/secret-token")


def test_a_good_run_sends_its_brief(web, settings):
    reported(settings, lambda: Outcome((), "# Invented <!channel>"))
    (message,) = [json.loads(seen.body) for seen in web.seen]
    assert (message["status"], message["problems"], message["brief"]) == ("ok", [], "# Invented <!channel>")
    assert message["text"].endswith("# Invented &lt;!channel&gt;")


def test_an_incomplete_run_sends_its_problems(web, settings):
    problems = tuple(f"gap {number}" for number in range(12))
    reported(settings, lambda: Outcome(problems, None))
    message = json.loads(web.seen[0].body)
    assert (message["status"], message["problems"]) == ("incomplete", list(problems))
    assert "and 2 more" in message["text"]


def test_a_failed_run_sends_its_reason_and_still_fails(web, settings):
    def fail():
        raise FabricscopeError("invented failure")

    web[HOOK] = [reply(503), reply(204)]
    with pytest.raises(FabricscopeError):
        reported(settings, fail)
    assert [json.loads(seen.body)["problems"] for seen in web.seen] == [["invented failure"]] * 2


@pytest.mark.parametrize(("answer", "tries"), [(reply(500), 3), (reply(404), 1), (redirect("/moved"), 1)])
def test_a_webhook_that_fails_is_a_warning_that_keeps_its_address_secret(
    web, settings, capsys, answer, tries
):
    web[HOOK] = answer
    assert reported(settings, lambda: Outcome((), None)).exit_status == 0
    warning = capsys.readouterr().err
    assert "the webhook was not told: HTTP" in warning and "secret-token" not in warning
    assert web.urls == [HOOK] * tries
