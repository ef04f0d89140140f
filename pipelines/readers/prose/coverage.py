"""What a results document gave of its vendor's key lines, and the warnings that follow."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from pipelines.readers.documents.article import Article
from pipelines.readers.prose.findings import Doubt, FoundFigure

NO_REVENUE = (
    "it looks like a report of results, but gave no revenue. "
    "Check that it is whole, and that its vendor and quarter are right"
)
_RESULTS = re.compile(
    r"\b(?:quarter|q[1-4]|fiscal|full.year)\b.{0,60}\b(?:results|earnings)\b"
    r"|\b(?:earnings|conference) call\b|\bresults for\b|\bcfo commentary\b",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"\b(?:date (?:of|for)|to (?:announce|report|host|release)|sets|schedules)\b", re.IGNORECASE
)
_LONG_TEXT = 5000


def is_results(article: Article) -> bool:
    """A results release or a call, as opposed to product news, a notice of the date or a short excerpt."""
    if _NOTICE.search(article.title):
        return False
    is_long = sum(len(block.text) for block in article.blocks) > _LONG_TEXT
    return bool(_RESULTS.search(" ".join(article.opening) if is_long or not article.title else article.title))


class LineOutcome(NamedTuple):
    metric: str
    is_guidance: bool
    outcome: Literal["found", "listed", "not_found"]


def line_outcomes(items: Sequence[FoundFigure | Doubt], key_lines: Sequence[str]) -> Iterator[LineOutcome]:
    def lines(kind: type) -> set[tuple[object, bool]]:
        keys = (item.key for item in items if isinstance(item, kind) and item.key)
        return {(key.get("metric"), key.get("basis") == "guidance") for key in keys}

    found, listed = lines(FoundFigure), lines(Doubt)
    for line in ((metric, is_guidance) for is_guidance in (False, True) for metric in key_lines):
        yield LineOutcome(*line, "found" if line in found else "listed" if line in listed else "not_found")
