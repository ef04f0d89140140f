"""The brief in a few sentences of plain text, for a chat message."""

import re

from pipelines.brief.document import BriefDocument, Paragraph
from pipelines.brief.render import UNVERIFIED_MARK

_SENTENCES = 3
_SENTENCE_END = re.compile(rf"(?:(?<=\.)|(?<=\.{UNVERIFIED_MARK}))\s+(?=[A-Z])")


def summary(document: BriefDocument) -> str:
    """Its first finding and the sentences that follow. Footnotes go, but not the mark of weak evidence."""
    blocks = (block for section in document.sections for block in section.blocks)
    if (first := next((block for block in blocks if isinstance(block, Paragraph)), None)) is None:
        return ""
    text = "".join(
        part if isinstance(part, str) else UNVERIFIED_MARK * (part.evidence == "unverified")
        for part in first.text
    )
    sentences = _SENTENCE_END.split(re.sub(f"{UNVERIFIED_MARK}+", UNVERIFIED_MARK, text))
    words = " ".join([first.lead or "", *sentences[:_SENTENCES]]).strip()
    return f"{words} ({UNVERIFIED_MARK} unverified)" if UNVERIFIED_MARK in words else words
