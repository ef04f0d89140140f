"""Post a message to the user's webhook. Its address is a secret, and is never printed."""

import time

import httpx
import orjson

from pipelines.flows.messages import Message, format_for, payload
from spiders.faults import network_fault
from spiders.network import client_for, proxy_for
from warehouse.errors import InputError
from warehouse.figures.wording import web_link
from warehouse.home.settings import Settings

_TRIES = 3


def post(settings: Settings, url: str, message: Message) -> str | None:
    """Why it failed, if it did."""
    if not web_link(url):
        return "its address must start with https:// or http://"
    body = orjson.dumps(payload(settings.webhook_format or format_for(url), message))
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
