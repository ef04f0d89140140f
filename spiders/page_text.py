"""What a page's own words say that it is."""

import re

from parsel import Selector

# Real articles carry the same scripts, and may speak of robots. A wall says little else.
_MOST_WORDS_ON_A_WALL = 150
_LARGEST_WALL_BYTES = 400_000
_WALL_WORDS = re.compile(
    r"(?:verif\w+|confirm\w*|prove|sure) (?:that )?you(?: are|['’]re) (?:a |not a )?(?:human|robot|bot)"
    r"|are you a (?:robot|human)|human verification|checking (?:your browser|if the site connection)"
    r"|(?:enable|turn on|requires?) (?:javascript|js|cookies)\b|javascript is (?:disabled|required)"
    r"|pardon our interruption|request unsuccessful|unusual (?:traffic|activity) from|security checkpoint"
    r"|access (?:to this \w+ )?(?:is |has been )(?:denied|blocked)|requested url was rejected"
    r"|you have been blocked|(?:site|page) (?:is |has been )?blocked|complete the (?:captcha|security check)",
    re.IGNORECASE,
)
_CHALLENGE = re.compile(
    rb"_Incapsula_Resource|_cf_chl|captcha-delivery|px-captcha|awswaf|bm-verify|sgcaptcha|sucuri_cloudproxy",
    re.IGNORECASE,
)
_MOST_WORDS_BESIDE_A_CHALLENGE = 30
_SHOWN = "//text()[not(ancestor::script or ancestor::style or ancestor::noscript)]"

_PERIOD = r"(?:quarter(?:ly)?|Q[1-4]|[1-4]Q\d*|half[- ]year|interim|full[- ]year|(?:three|six|nine) months)"
_REPORT = r"(?:results|report|earnings|financial statements)"
_RESULTS = re.compile(
    rf"\b{_PERIOD}\b.{{0,80}}\b{_REPORT}|\b{_REPORT}\b.{{0,80}}\b{_PERIOD}\b", re.IGNORECASE
)
_REVENUE = re.compile(r"\b(?:revenues?|net sales)\b.{0,80}?\d[.,]\d", re.IGNORECASE)
_OPENING_CHARACTERS = 8000


def _words(content: bytes) -> list[str]:
    return " ".join(Selector(body=content, type="html").xpath(_SHOWN).getall()).split()


def is_bot_wall(page: bytes) -> bool:
    """A challenge or a refusal that came with the status of a success."""
    if len(page) > _LARGEST_WALL_BYTES:
        return False
    words = _words(page)
    if len(words) <= _MOST_WORDS_BESIDE_A_CHALLENGE and _CHALLENGE.search(page):
        return True
    return len(words) <= _MOST_WORDS_ON_A_WALL and bool(_WALL_WORDS.search(" ".join(words)))


def holds_results(document: bytes) -> bool:
    """It opens as a period's report does, and gives revenue. A PDF cannot be judged here, and so may."""
    if document.startswith(b"%PDF"):
        return True
    text = " ".join(_words(document))
    return bool(_RESULTS.search(text[:_OPENING_CHARACTERS]) and _REVENUE.search(text))
