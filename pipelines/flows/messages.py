"""What a webhook is sent: Slack's, Discord's or Teams' own form with a summary, or all of our fields."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from pipelines.brief import Brief
from warehouse.home.settings import WebhookFormat

_PROBLEMS_IN_TEXT = 10
_PROBLEMS_IN_CHAT = 3
_LINE_LENGTH = 400
# Discord refuses more than 2,000 characters, and Slack splits a message at 4,000.
_CHAT_LENGTH = 2000
# In Slack, `<!channel>` in a headline from outside would call everyone.
_SLACK_MARKUP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_DISCORD_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]")
_DISCORD_SUPPRESS_EMBEDS = 4
_ADDRESSES: dict[WebhookFormat, str] = {
    # Discord takes Slack's form at an address that ends in /slack.
    "slack": r"hooks\.slack(-gov)?\.com/.*|([\w-]+\.)?discord(app)?\.com/api/.*/slack/?",
    "discord": r"([\w-]+\.)?discord(app)?\.com/api/.*",
    "teams": r"[\w.-]+\.(webhook\.office\.com|logic\.azure\.com|api\.powerplatform\.com)/.*",
}


@dataclass(frozen=True)
class Message:
    status: str
    """`ok`, `incomplete` or `failed`."""
    headline: str
    problems: tuple[str, ...] = ()
    brief: Brief | None = None


def format_for(address: str) -> WebhookFormat:
    parts = urlsplit(address)
    place = f"{parts.hostname}{parts.path}"
    return next((name for name, pattern in _ADDRESSES.items() if re.fullmatch(pattern, place)), "json")


def payload(form: WebhookFormat, message: Message) -> dict[str, object]:
    match form:
        case "slack":
            return {"text": _cut(_summary(message).translate(_SLACK_MARKUP), _CHAT_LENGTH), "mrkdwn": False}
        case "discord":
            return {
                "content": _cut(_DISCORD_MARKUP.sub(r"\\\g<0>", _summary(message)), _CHAT_LENGTH),
                "allowed_mentions": {"parse": []},
                "flags": _DISCORD_SUPPRESS_EMBEDS,
            }
        case "teams":
            return _adaptive_card(_cut(_summary(message), _CHAT_LENGTH))
        case "json":
            brief = message.brief.markdown if message.brief else None
            text = "\n".join([*_outcome_lines(message, _PROBLEMS_IN_TEXT), "", brief or ""]).strip()
            return {
                "status": message.status,
                "text": text.translate(_SLACK_MARKUP),
                "problems": list(message.problems),
                "brief": brief,
            }


def _outcome_lines(message: Message, most: int) -> list[str]:
    lines = [f"Fabricscope: {message.headline}", *(f"- {problem}" for problem in message.problems[:most])]
    if (rest := len(message.problems) - most) > 0:
        lines.append(f"- and {rest} more: see `fabricscope status`")
    return lines


def _summary(message: Message) -> str:
    lines = [_cut(line, _LINE_LENGTH) for line in _outcome_lines(message, _PROBLEMS_IN_CHAT)]
    if brief := message.brief:
        lines += ["", brief.summary, f"The whole brief: {brief.html_path.name}"]
    return "\n".join(lines)


def _cut(text: str, length: int) -> str:
    """At a space, so that no figure and no escape is left half written."""
    return text if len(text) <= length else f"{text[: length - 2].rpartition(' ')[0]} …"


def _adaptive_card(text: str) -> dict[str, object]:
    # A TextRun, unlike a TextBlock, is never read as Markdown.
    body = [
        {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": line}]}
        for line in text.splitlines()
        if line
    ]
    card = {
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": body,
    }
    attachment = {
        "contentType": "application/vnd.microsoft.card.adaptive",
        "contentUrl": None,
        "content": card,
    }
    return {"type": "message", "attachments": [attachment]}
