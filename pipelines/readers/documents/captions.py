"""Timed captions to running text. A caption ends wherever its seconds do, often in the middle of a figure."""

import re

_TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
_TIMING = re.compile(
    rf"^(?:\d{{1,5}}\r?\n)?[ \t]*[\[(]?{_TIME}(?: ?(?:-{{1,2}}>?|–) ?{_TIME})?[\])]?(?=\s|$)(?! ?[AP]\.?M\b)",
    re.MULTILINE,
)
_FEWEST_CAPTIONS = 2
_MOST_LINES_A_CAPTION = 4


def without_timings(text: str) -> str:
    """Any other text comes back as it is."""
    captions = _TIMING.split(text)
    lines = sum(1 for line in text.splitlines() if line.strip())
    if len(captions) - 1 < max(_FEWEST_CAPTIONS, lines / _MOST_LINES_A_CAPTION):
        return text
    return " ".join(" ".join(captions).split())
