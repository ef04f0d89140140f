"""Cut a paragraph into sentences."""

import re

from pipelines.readers.documents.dates import without_dateline
from pipelines.readers.words import SHORT_MONTHS, any_of

LONGEST = 1200
"""More characters than this are a list or a table that has lost its shape."""
_END = re.compile(r"""[.!?]["')\]]*\s+(?=["'(\[]?[A-Z0-9$])""")
_MONTH = any_of(map(str.title, SHORT_MONTHS))
_ABBREVIATION = re.compile(
    rf"(?:\b(?:Inc|Corp|Ltd|Co|Calif|Mass|No|no|Nos|vs|approx|Mr|Ms|Mrs|Dr|St|{_MONTH})"
    r"|\b[A-Za-z]\.[A-Za-z]|(?<![\d.])(?<!\d\s)(?<![/&-])\b[A-Z])$"
)


def split_sentences(paragraph: str) -> list[str]:
    text = without_dateline(paragraph)
    sentences, start = [], 0
    for end in _END.finditer(text):
        if not _ABBREVIATION.search(text[max(start, end.start() - 12) : end.start()]):
            sentences.append(text[start : end.end()].strip())
            start = end.end()
    return [sentence for sentence in (*sentences, text[start:].strip()) if sentence]


def statements(paragraph: str) -> list[str]:
    """The sentences that can state a figure. A question states none."""
    sentences = split_sentences(paragraph)
    return [text for text in sentences if len(text) <= LONGEST and not text.rstrip('"').endswith("?")]
