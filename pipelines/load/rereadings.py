"""A text that the user gives again, with another quarter or date, is read only as it was last given."""

from collections.abc import Sequence

from warehouse.records.grouping import grouped
from warehouse.stores.archive import MANUAL_SOURCE, Document

READING = "reading"
"""In a document's `meta`: how many times its text has been given. The first has none."""


def speaker_of(document: Document) -> str | None:
    return document.vendor or document.meta.get("publisher")


def is_given_as(document: Document, speaker: str | None) -> bool:
    """Whether the user gave it, and not as another speaker's words."""
    named = speaker_of(document)
    return document.source == MANUAL_SOURCE and (named == speaker or not (named and speaker))


def last_readings(documents: Sequence[Document]) -> list[Document]:
    replaced = {
        id(earlier)
        for copies in grouped(documents, lambda document: document.sha256).values()
        for position, document in enumerate(copies)
        if READING in document.meta
        for earlier in copies[:position]
        if is_given_as(earlier, speaker_of(document))
    }
    return [document for document in documents if id(document) not in replaced]
