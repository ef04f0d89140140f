"""The forms, as functions of the address; and delivery, to a server on loopback."""

import json
from pathlib import Path

import pytest

from pipelines.brief import Brief
from pipelines.flows.messages import Message, format_for, payload
from pipelines.flows.webhook import post
from tests.spiders.web import redirect, reply
from warehouse.home.settings import Settings

HOOK = "https://hook/secret-token"
HOSTILE = "<!channel> @everyone [a](b) & more"
BRIEF = Brief(f"# Invented {HOSTILE}", Path("b.md"), Path("b.html"), f"Ethernet leads. {HOSTILE}")
GOOD = Message("ok", "Published.", (), BRIEF)


@pytest.mark.parametrize(
    ("address", "form"),
    [
        ("https://hooks.slack.com/services/T0/B0/invented", "slack"),
        ("https://HOOKS.slack-gov.com:443/services/T0/B0/invented", "slack"),
        ("https://discord.com/api/webhooks/1/invented?thread_id=2", "discord"),
        ("https://ptb.discordapp.com/api/v10/webhooks/1/invented", "discord"),
        ("https://discord.com/api/webhooks/1/invented/slack", "slack"),
        ("https://invented.webhook.office.com/webhookb2/1", "teams"),
        ("https://prod-00.westus.logic.azure.com:443/workflows/1/triggers/manual?sig=x", "teams"),
        ("https://default0.00.environment.api.powerplatform.com/powerautomate/automations/1", "teams"),
        ("https://example.com/hooks.slack.com/services", "json"),
        ("https://hooks.slack.com.example.com/services", "json"),
        ("https://notdiscord.com/api/webhooks/1", "json"),
    ],
)
def test_the_form_follows_from_the_address(address, form):
    assert format_for(address) == form


def test_each_chat_gets_the_summary_in_its_own_form_and_outside_text_stays_text():
    assert payload("slack", GOOD) == {
        "text": "Fabricscope: Published.\n\nEthernet leads. &lt;!channel&gt; @everyone [a](b) &amp; more\n"
        "The whole brief: b.html",
        "mrkdwn": False,
    }
    discord = payload("discord", GOOD)
    assert r"Ethernet leads. \<!channel\> @everyone \[a\](b)" in discord["content"]
    assert discord["allowed_mentions"] == {"parse": []}
    teams = payload("teams", GOOD)
    (attachment,) = teams["attachments"]
    assert (teams["type"], attachment["contentType"]) == (
        "message",
        "application/vnd.microsoft.card.adaptive",
    )
    assert attachment["content"]["type"] == "AdaptiveCard"
    assert attachment["content"]["body"][1]["inlines"] == [{"type": "TextRun", "text": BRIEF.summary}]


def test_no_chat_gets_more_than_it_takes():
    brief = Brief("x" * 69_000, Path("b.md"), Path("b.html"), "<&> " * 3000)
    message = Message("incomplete", "Incomplete.", ("a_long *gap* " * 500,) * 200, brief)
    assert len(payload("slack", message)["text"]) <= 4000
    assert len(payload("discord", message)["content"]) <= 2000
    assert len(json.dumps(payload("teams", message))) < 28_000
    assert all("and 197 more" in str(payload(form, message)) for form in ("slack", "discord", "teams"))


def test_any_other_address_gets_all_of_the_fields():
    sent = payload("json", GOOD)
    assert sent | {"text": ""} == {"status": "ok", "text": "", "problems": [], "brief": BRIEF.markdown}
    assert sent["text"].endswith("# Invented &lt;!channel&gt; @everyone [a](b) &amp; more")
    problems = [f"gap {number}" for number in range(12)]
    sent = payload("json", Message("incomplete", "Incomplete.", tuple(problems)))
    assert (sent["problems"], sent["brief"], "and 2 more" in sent["text"]) == (problems, None, True)


@pytest.mark.parametrize("form", [None, "slack", "discord", "teams"])
def test_a_message_arrives_in_the_form_that_is_set_after_a_retry(web, form):
    web[HOOK] = [reply(503), reply(204)]
    assert post(Settings(webhook_format=form), f"{web.address}/hook/secret-token", GOOD) is None
    assert [json.loads(seen.body) for seen in web.seen] == [payload(form or "json", GOOD)] * 2


@pytest.mark.parametrize(("answer", "tries"), [(reply(500), 3), (reply(404), 1), (redirect("/moved"), 1)])
def test_a_failure_says_why_and_keeps_the_address_secret(web, answer, tries):
    web[HOOK] = answer
    fault = post(Settings(), f"{web.address}/hook/secret-token", GOOD)
    assert fault.startswith("HTTP") and "secret-token" not in fault
    assert web.urls == [HOOK] * tries
