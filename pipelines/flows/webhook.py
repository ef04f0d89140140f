"""Tell the user's webhook how a refresh ended. Its address is a secret, and is never printed."""

import time
from collections.abc import Callable
from typing import Literal

import httpx
import orjson

from pipelines.console import say
from pipelines.flows.steps import Outcome
from spiders.faults import network_fault
from spiders.network import client_for, proxy_for
from warehouse.errors import InputError
from warehouse.figures.wording import web_link
from warehouse.home.settings import Settings

_TRIES = 3
_PROBLEMS_IN_TEXT = 10
_CHAT_MARKUP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def reported(settings: Settings, refresh: Callable[[], Outcome]) -> Outcome:
    """Run the refresh, and post its result or its failure."""
    try:
        outcome = refresh()
    except Exception as error:
        report_failure(settings, str(error) or type(error).__name__)
        raise
    problems = list(outcome.problems)
    lines = [f"- {problem}" for problem in problems[:_PROBLEMS_IN_TEXT]]
    if len(problems) > _PROBLEMS_IN_TEXT:
        lines.append(f"- and {len(problems) - _PROBLEMS_IN_TEXT} more: see `fabricscope status`")
    text = "\n".join([f"Fabricscope: {outcome.headline}", *lines, "", outcome.brief or ""]).strip()
    _post(settings, "incomplete" if problems else "ok", text, problems, outcome.brief)
    return outcome


def report_failure(settings: Settings, reason: str) -> None:
    text = f"Fabricscope: the refresh failed, and the last warehouse stands. {reason}"
    _post(settings, "failed", text, [reason], None)


def _post(
    settings: Settings,
    status: Literal["ok", "incomplete", "failed"],
    text: str,
    problems: list[str],
    brief: str | None,
) -> None:
    if not settings.webhook:
        return
    # In a chat, `<!channel>` in a headline from outside would call everyone.
    message = {"status": status, "text": text.translate(_CHAT_MARKUP), "problems": problems, "brief": brief}
    if failure := _deliver(settings, settings.webhook, orjson.dumps(message)):
        say(f"Warning: the webhook was not told: {failure}.")


def _deliver(settings: Settings, url: str, body: bytes) -> str | None:
    """Why it failed, if it did."""
    if not web_link(url):
        return "its address must start with https:// or http://"
    headers = {"Content-Type": "application/json", "User-Agent": "Fabricscope"}
    for tried in range(_TRIES):
        time.sleep(settings.retry_pause_seconds * tried)
        try:
            # A redirect is a failure: following it would turn the POST into a GET, and lose the message.
            with client_for(url, settings.request_timeout_seconds) as client:
                reply = client.post(url, content=body, headers=headers)
        except InputError as error:
            return str(error).rstrip(".")
        except httpx.TimeoutException:
            failure = "timed out"
        except httpx.TransportError as error:
            failure = str(network_fault(error, proxy_for(url))).rstrip(".")
        except (httpx.InvalidURL, httpx.DecodingError, ValueError) as error:
            return type(error).__name__  # Its message may quote the address.
        else:
            if reply.is_success:
                return None
            failure = f"HTTP {reply.status_code}"
            if reply.status_code < 500 and reply.status_code != 429:
                break
    return failure
